//! mocha, through a file that it requires.

use crate::model::{Runner, Selector};
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, Takes, WayIn, WithoutTests,
    readable_pattern, report_of_hook, review_notes, select_by_hook,
};

const HOOK: &str = "mocha.cjs";

pub const DRIVER: Driver = Driver {
    name: "mocha",
    way_in: WayIn::Node(&[
        ("mocha/bin/mocha.js", "mocha"),
        ("mocha/bin/mocha", "mocha"),
        ("mocha/bin/_mocha", "mocha"),
    ]),
    recognise: |words| {
        (words.first() == Some(&"mocha") && words.get(1) != Some(&"init")).then_some(1)
    },
    idle_flags: &[
        "--version",
        "-V",
        "--help",
        "-h",
        "--dry-run",
        "--list-interfaces",
        "--list-reporters",
    ],
    without_tests: WithoutTests::MayBeUnseen,
    // It is the number of failures.
    failure_codes: 1..=255,
    endless_flags: &["--watch", "-w"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(|context, _, _| report_of_hook(Runner::Mocha, context)),
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    own_arguments: |mut command| {
        command.arguments.remove(&["--grep", "-g", "--fgrep", "-f"], Takes::Value);
        command.arguments.remove(&["--invert", "-i"], Takes::Nothing);
        let title = command.only_test()?.names.join(" ");
        let title = readable_pattern(title.strip_prefix("Mocha Tests ").unwrap_or(&title));
        command.with(["--grep", &format!("^ ?{title}$")])
    },
    ..Abilities::OF_HOOK
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.seed_node(context);
    launch.add_hook(HOOK, include_str!("mocha.cjs"), context);
    launch.add_file("arguments.json", serde_json::json!(launch.arguments.words()).to_string());
    launch.arguments.add(format!("--require={}", context.path(HOOK)));
    if context.options.to_the_end {
        launch.arguments.remove(&["--bail", "-b"], Takes::OptionalValue);
        launch.arguments.add("--no-bail");
    }
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    // The hook selects in the process that has loaded the tests.
    launch.arguments.remove(&["--parallel", "-p"], Takes::OptionalValue);
    launch.arguments.add("--no-parallel");
    select_by_hook(launch, tests, context)
}
