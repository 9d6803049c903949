//! Playwright, through a reporter that a variable adds to the user's own.

use crate::model::Selector;
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Launch, Obstacle, Takes, WayIn, WithoutTests, review_notes,
};

const HOOK: &str = "playwright.cjs";
/// Playwright looks for its list of failures in its output folder, unless a variable names it.
const OUTPUT: &str = "output";
const LAST_RUN: &str = "output/.last-run.json";

pub const DRIVER: Driver = Driver {
    name: "playwright",
    way_in: WayIn::Node(&[
        ("playwright/cli.js", "playwright"),
        ("@playwright/test/cli.js", "playwright"),
    ]),
    recognise: |words| matches!(words, ["playwright", "test", ..]).then_some(2),
    idle_flags: &["--list", "--help", "-h"],
    without_tests: WithoutTests::Fails { own_code: None },
    failure_codes: 1..=1,
    endless_flags: &["--ui", "--ui-host", "--ui-port", "--debug"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review: review_notes,
};

const ABILITIES: Abilities =
    Abilities { has_random_seed: true, has_workers: true, ..Abilities::NONE };

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.seed_node(context);
    launch.add_hook(HOOK, include_str!("playwright.cjs"), context);
    launch.variables.push(("PW_TEST_REPORTER", context.path(HOOK)));
    // After a failure it would serve its HTML report until it is stopped.
    launch.variables.push(("PLAYWRIGHT_HTML_OPEN", "never".into()));
    if context.options.to_the_end {
        launch.arguments.remove(&["-x"], Takes::Nothing);
        launch.arguments.add("--max-failures=0");
    }
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    launch.arguments.remove(&["--shard"], Takes::Value);
    launch.arguments.remove(&["--last-failed-file"], Takes::Value);
    launch.arguments.remove(&["--add-reporter"], Takes::Value);
    if context.is_exact() {
        launch.arguments.remove(&["--workers", "-j"], Takes::Value);
        launch.arguments.add("--workers=1");
    }
    let ids = Vec::from_iter(tests.iter().flat_map(|test| &test.names));
    let last_run = serde_json::json!({"status": "failed", "failedTests": ids});
    launch.add_file(LAST_RUN, last_run.to_string());
    launch.variables.push(("PLAYWRIGHT_LAST_RUN_OUTPUT_FILE", context.path(LAST_RUN)));
    launch.arguments.add("--last-failed");
    // The user's reports, traces and screenshots stay those of the first attempt.
    launch.arguments.add(format!("--output={}", context.path(OUTPUT)));
    launch.arguments.add("--reporter=list");
    Ok(())
}
