//! pytest, through a plugin that variables load.

use crate::runners::driver::{
    AttemptContext, Driver, Launch, Obstacle, WayIn, WithoutTests, review_notes, select_by_hook,
};

const PLUGIN: &str = "mcp_qa_pytest";
const NAMES: [&str; 3] = ["pytest", "py.test", "pytest-3"];

pub const DRIVER: Driver = Driver {
    name: "pytest",
    way_in: WayIn::Python(&NAMES),
    recognise: |words| NAMES.contains(words.first()?).then_some(1),
    idle_flags: &[
        "--version",
        "-V",
        "--help",
        "-h",
        "--collect-only",
        "--co",
        "--collectonly",
        "--fixtures",
        "--funcargs",
        "--fixtures-per-test",
        "--markers",
        "--setup-plan",
        "--setup-only",
        "--cache-show",
    ],
    without_tests: WithoutTests::Fails { own_code: Some(5) },
    failure_codes: 1..=1,
    endless_flags: &["--looponfail", "-f"],
    prepare,
    select: select_by_hook,
    reprint: |_, _| None,
    after_tests: |_, _| false,
    translate: None,
    review: review_notes,
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_python_hook(include_str!("finder.py"), context);
    launch.files.push(("plugin.py", include_str!("mcp_qa_pytest.py").into()));
    launch.add_to("PYTEST_PLUGINS", ',', PLUGIN, context);
    Ok(())
}
