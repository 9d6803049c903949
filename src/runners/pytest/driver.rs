//! pytest, through a plugin that variables load.

use crate::runners::driver::{
    AttemptContext, Driver, Launch, Obstacle, Reporting, review_notes, select_by_hook,
};

const PLUGIN: &str = "mcp_qa_pytest";
const PATH_SEPARATOR: char = if cfg!(windows) { ';' } else { ':' };

pub const DRIVER: Driver = Driver {
    name: "pytest",
    recognise: |words| matches!(words, ["pytest" | "py.test" | "pytest-3", ..]).then_some(1),
    reporting: Reporting::ByVariables,
    failure_code: 1,
    endless_flags: &["--looponfail", "-f"],
    prepare,
    select: select_by_hook,
    translate: None,
    review: review_notes,
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_hook("mcp_qa_pytest.py", include_str!("mcp_qa_pytest.py"), context);
    launch.add_to("PYTHONPATH", PATH_SEPARATOR, &context.folder.to_string_lossy(), context);
    launch.add_to("PYTEST_PLUGINS", ',', PLUGIN, context);
    Ok(())
}
