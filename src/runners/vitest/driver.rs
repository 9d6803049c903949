//! vitest, through a reporter.

use crate::model::Selector;
use crate::runners::driver::{
    AttemptContext, Driver, LONGEST_PATTERN, Launch, Obstacle, Takes, WayIn, WithoutTests,
    review_notes, script_literal, select_by_hook,
};

const HOOK: &str = "vitest.mjs";

pub const DRIVER: Driver = Driver {
    name: "vitest",
    way_in: WayIn::Node(&[("vitest/vitest.mjs", "vitest")]),
    recognise,
    idle_flags: &[
        "--version",
        "-v",
        "--help",
        "-h",
        "--clearCache",
        "--merge-reports",
        "--mergeReports",
    ],
    without_tests: WithoutTests::Fails { own_code: None },
    failure_codes: 1..=1,
    endless_flags: &["watch", "dev", "--watch", "-w", "--ui", "--standalone"],
    prepare,
    select,
    reprint: |_, _| None,
    after_tests: |_, _| false,
    translate: None,
    review: review_notes,
};

fn recognise(words: &[&str]) -> Option<usize> {
    match words {
        ["vitest", "bench" | "list" | "init", ..] => None,
        ["vitest", ..] => Some(1),
        _ => None,
    }
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_hook(HOOK, include_str!("vitest.mjs"), context);
    launch.arguments.add(format!("--reporter={}", context.path(HOOK)));
    // Before version 3, it watches even without a terminal.
    if !launch.arguments.has(&["--run"]) {
        launch.arguments.add("--run=true");
    }
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    select_by_hook(launch, tests, context)?;
    let arguments = &mut launch.arguments;
    arguments.remove(&["--shard"], Takes::Value);
    arguments.remove(&["--coverage", "--coverage.enabled", "--no-coverage"], Takes::OptionalValue);
    // A flag cannot be given twice. The reporter then turns the thresholds off instead.
    if !arguments.all().any(|word| word.contains("-coverage")) {
        arguments.add("--coverage.enabled=false");
    }
    // Versions differ in how they join titles.
    let pattern = |test: &Selector| {
        test.names
            .iter()
            .map(|title| script_literal(title))
            .collect::<Vec<_>>()
            .join(r"\s(?:\u003e\s)?")
    };
    let patterns: Vec<_> = tests.iter().map(pattern).collect();
    let pattern = format!(r"--testNamePattern=^\s?(?:{})$", patterns.join("|"));
    // Otherwise the files are run with the user's own selection.
    if pattern.len() <= LONGEST_PATTERN {
        arguments.remove(&["-t", "--testNamePattern", "--test-name-pattern"], Takes::Value);
        arguments.add(pattern);
    }
    let mut files: Vec<_> = tests.iter().map(|test| &test.container).collect();
    files.dedup();
    files.into_iter().for_each(|file| arguments.add(file));
    Ok(())
}
