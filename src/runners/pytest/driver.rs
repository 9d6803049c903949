//! pytest, through a plugin that variables load.

use crate::model::Selector;
use crate::runners::driver::{
    AttemptContext, Driver, Ended, Launch, Obstacle, Reporting, Review, review_notes,
};

const PLUGIN: &str = "mcp_qa_pytest";
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

pub struct PytestDriver;

impl Driver for PytestDriver {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["pytest" | "py.test" | "pytest-3", ..]).then_some(1)
    }

    fn reporting(&self) -> Reporting {
        Reporting::ByVariables
    }

    fn endless_flags(&self) -> &'static [&'static str] {
        &["--looponfail", "-f"]
    }

    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
        launch.add_hook("mcp_qa_pytest.py", include_str!("mcp_qa_pytest.py"), context);
        launch.add_to("PYTHONPATH", PATH_SEPARATOR, &context.folder.to_string_lossy(), context);
        launch.add_to("PYTEST_PLUGINS", ',', PLUGIN, context);
        Ok(())
    }

    fn select(
        &self,
        launch: &mut Launch,
        tests: &[Selector],
        _: AttemptContext,
    ) -> Result<(), Obstacle> {
        launch.select(tests);
        Ok(())
    }

    fn review(&self, ended: Ended) -> Review {
        review_notes(ended)
    }
}
