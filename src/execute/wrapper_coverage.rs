//! The data of c8 or nyc around a runner, which add up whatever each of its processes has covered.

use std::fs;
use std::path::PathBuf;

use foldhash::HashSet;

use crate::runners::driver::Machine;

pub struct WrapperCoverage {
    pub folder: PathBuf,
    /// What earlier steps of the command had written.
    before: HashSet<PathBuf>,
}

impl WrapperCoverage {
    /// `None` if there is no such wrapper.
    pub fn note(machine: &dyn Machine) -> Option<Self> {
        let of_nyc = || {
            let config: serde_json::Value =
                serde_json::from_str(&machine.variable("NYC_CONFIG")?).ok()?;
            Some(PathBuf::from(config["cwd"].as_str()?).join(config["tempDir"].as_str()?))
        };
        let folder =
            of_nyc().or_else(|| machine.variable("NODE_V8_COVERAGE").map(PathBuf::from))?;
        let folder = machine.working_directory().join(folder);
        Some(Self { before: machine.list(&folder).into_iter().collect(), folder })
    }

    /// Ahead of a whole rerun. A line that only a failure reached must not count towards a threshold.
    pub fn forget_attempts(&self, machine: &dyn Machine) {
        for file in machine.list(&self.folder).iter().filter(|file| !self.before.contains(*file)) {
            // A folder stays, and holds no coverage.
            let _ = fs::remove_file(file);
        }
    }
}
