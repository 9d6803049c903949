//! The conditions of an experiment that need no driver: variables, fresh folders and a busy machine.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::machine::Executor;
use super::process::{Job, Load};
use crate::runners::driver::{Conditions, Place};

/// Toolchains keep their packages and caches in the home folder, and must still find them.
const IN_HOME: [(&str, &str); 8] = [
    ("CARGO_HOME", ".cargo"),
    ("RUSTUP_HOME", ".rustup"),
    ("GOPATH", "go"),
    ("GOCACHE", ".cache/go-build"),
    ("PYTHONUSERBASE", ".local"),
    ("GRADLE_USER_HOME", ".gradle"),
    ("NUGET_PACKAGES", ".nuget/packages"),
    ("PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright"),
];
/// What points into the home folder, if it is set.
const HOME_PARTS: [&str; 4] =
    ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

/// The machine is busy for as long as the result is kept.
pub fn apply(
    conditions: Conditions,
    job: &mut Job,
    scratch: &Path,
    executor: &dyn Executor,
) -> io::Result<Option<Load>> {
    let variables = &mut job.variables;
    let mut set = |name: &str, value: String| variables.push((name.into(), Some(value)));
    conditions.hash_seed.inspect(|seed| set("PYTHONHASHSEED", seed.to_string()));
    conditions.time_zone.inspect(|zone| set("TZ", (*zone).into()));
    if let Some((place, number)) = conditions.fresh {
        let folder = fresh_folder(scratch, number);
        fs::create_dir_all(&folder)?;
        let path = folder.display().to_string();
        let (names, property): (&[&str], _) = match place {
            Place::Home => (&["HOME", "USERPROFILE"], None),
            _ => (&["TMPDIR", "TMP", "TEMP"], Some("java.io.tmpdir")),
        };
        names.iter().for_each(|name| set(name, path.clone()));
        if let Some(property) = property {
            let theirs = executor.variable("JAVA_TOOL_OPTIONS").unwrap_or_default();
            set("JAVA_TOOL_OPTIONS", format!("{theirs} \"-D{property}={path}\""));
        } else if let Some(home) = executor.variable("HOME") {
            let unset = IN_HOME.iter().filter(|(name, _)| executor.variable(name).is_none());
            let folders = unset.map(|(name, folder)| (name, Path::new(&home).join(folder)));
            folders
                .filter(|(_, folder)| folder.is_dir())
                .for_each(|(name, it)| set(name, it.display().to_string()));
            variables.extend(HOME_PARTS.map(|name| (name.into(), None)));
        }
    }
    conditions.is_busy.then(Load::start).transpose()
}

/// The one before it is no longer needed, and may be large.
pub fn fresh_folder(scratch: &Path, number: usize) -> PathBuf {
    let _ = fs::remove_dir_all(scratch.join(format!("fresh-{}", number.wrapping_sub(1))));
    scratch.join(format!("fresh-{number}"))
}
