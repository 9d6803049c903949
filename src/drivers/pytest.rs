//! pytest, through a plugin that variables load.

use super::driver::{Driver, Failed, Obstacle};
use super::launch::Launch;
use super::setting::Setting;

const PLUGIN: &str = "mcp_qa_pytest";
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

pub struct Pytest;

impl Driver for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["pytest" | "py.test" | "pytest-3", ..]).then_some(1)
    }

    fn needs_no_arguments(&self) -> bool {
        true
    }

    fn endless_flags(&self) -> &'static [&'static str] {
        &["--looponfail", "-f"]
    }

    fn prepare(&self, launch: &mut Launch, setting: Setting) -> Result<(), Obstacle> {
        launch.add_hook("mcp_qa_pytest.py", include_str!("hooks/mcp_qa_pytest.py"), setting);
        let folder = setting.folder.display().to_string();
        for (name, ours, separator) in
            [("PYTHONPATH", &*folder, PATH_SEPARATOR), ("PYTEST_PLUGINS", PLUGIN, ',')]
        {
            let theirs =
                setting.machine.variable(name).map(|theirs| format!("{theirs}{separator}"));
            launch.variables.push((name, theirs.unwrap_or_default() + ours));
        }
        Ok(())
    }

    fn narrow(&self, launch: &mut Launch, _: Setting, failed: Failed) -> Result<(), Obstacle> {
        launch.select(failed.notes);
        Ok(())
    }
}
