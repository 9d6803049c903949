//! vitest, through a reporter.

use crate::model::Selector;
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, LONGEST_PATTERN, Launch, Obstacle, Takes, WayIn,
    WithoutTests, readable_pattern, review_notes, script_literal, select_by_hook,
};

const HOOK: &str = "vitest.mjs";
const NAME_FLAGS: [&str; 3] = ["-t", "--testNamePattern", "--test-name-pattern"];
const COVERAGE_FLAGS: [&str; 3] = ["--coverage", "--coverage.enabled", "--no-coverage"];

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
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    own_arguments: |mut command| {
        command.arguments.remove(&NAME_FLAGS, Takes::Value);
        command.arguments.remove(&COVERAGE_FLAGS, Takes::OptionalValue);
        command.arguments.own.retain(|word| word != "run" && word != "--run");
        let test = command.only_test_beside(&[])?;
        let titles = Vec::from_iter(test.names.iter().map(|title| readable_pattern(title)));
        let (file, pattern) =
            (command.relative(&test.container), format!("^ ?{}$", titles.join(" (> )?")));
        command.with(["--run", "--coverage.enabled=false", "-t", &pattern, &file])
    },
    ..Abilities::OF_HOOK
};

fn recognise(words: &[&str]) -> Option<usize> {
    match words {
        ["vitest", "bench" | "list" | "init", ..] => None,
        ["vitest", ..] => Some(1),
        _ => None,
    }
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.add_file("vitest-setup.mjs", include_str!("vitest-setup.mjs"));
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
    arguments.remove(&COVERAGE_FLAGS, Takes::OptionalValue);
    if context.is_exact() {
        arguments.remove(
            &["--fileParallelism", "--file-parallelism", "--no-file-parallelism"],
            Takes::OptionalValue,
        );
        arguments.add("--no-file-parallelism");
    }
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
        arguments.remove(&NAME_FLAGS, Takes::Value);
        arguments.add(pattern);
    }
    let mut files: Vec<_> = tests.iter().map(|test| &test.container).collect();
    files.dedup();
    files.into_iter().for_each(|file| arguments.add(file));
    Ok(())
}
