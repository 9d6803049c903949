//! pytest, through a plugin that variables load.

use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, WayIn, WithoutTests, review_notes,
    select_by_hook,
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
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    has_hash_seed: true,
    own_arguments: |command| {
        let tests = Vec::from_iter(command.tests.iter().flat_map(|test| test.names.clone()));
        // pytest runs a test once, however often it is named.
        let is_repeated = tests.iter().enumerate().any(|(at, test)| tests[..at].contains(test));
        Some([command.without_tests?, &tests].concat()).filter(|_| !is_repeated)
    },
    ..Abilities::OF_HOOK
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_python_hook(include_str!("finder.py"), context);
    launch.add_file("plugin.py", include_str!("mcp_qa_pytest.py"));
    launch.add_to("PYTEST_PLUGINS", ',', PLUGIN, context);
    Ok(())
}
