//! vitest, through a reporter.

use serde::Deserialize;

use crate::runners::driver::{
    AttemptContext, Driver, Failed, Launch, Obstacle, Takes, script_literal,
};

const HOOK: &str = "vitest.mjs";

/// What the reporter notes of a failure.
#[derive(Deserialize)]
struct Test {
    file: String,
    /// Those of its suites, and then its own.
    titles: Vec<String>,
}

pub struct VitestDriver;

impl Driver for VitestDriver {
    fn name(&self) -> &'static str {
        "vitest"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        match words {
            ["vitest", "bench" | "list" | "init", ..] => None,
            ["vitest", ..] => Some(1),
            _ => None,
        }
    }

    fn needs_arguments_to_report(&self) -> bool {
        true
    }

    fn endless_flags(&self) -> &'static [&'static str] {
        &["watch", "dev", "--watch", "-w", "--ui", "--standalone"]
    }

    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
        launch.add_hook(HOOK, include_str!("vitest.mjs"), context);
        launch.arguments.add(format!("--reporter={}", context.path(HOOK)));
        // Before version 3, it watches even without a terminal.
        if !launch.arguments.has(&["--run"]) {
            launch.arguments.add("--run=true");
        }
        Ok(())
    }

    fn narrow(
        &self,
        launch: &mut Launch,
        _: AttemptContext,
        failed: Failed,
    ) -> Result<(), Obstacle> {
        let tests = failed.notes.failed.iter().map(Test::deserialize);
        let tests: Vec<Test> =
            tests.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        launch.select(failed.notes);
        let arguments = &mut launch.arguments;
        arguments.remove(&["--shard"], Takes::Value)?;
        arguments.remove(&["-t", "--testNamePattern", "--test-name-pattern"], Takes::Value)?;
        arguments
            .discard(&["--coverage", "--coverage.enabled", "--no-coverage"], Takes::OptionalValue);
        // A flag cannot be given twice. The reporter then turns the thresholds off instead.
        if !arguments.all().any(|word| word.contains("-coverage")) {
            arguments.add("--coverage.enabled=false");
        }
        // Versions differ in how they join titles.
        let pattern = |test: &Test| {
            test.titles
                .iter()
                .map(|title| script_literal(title))
                .collect::<Vec<_>>()
                .join(r"\s(?:\u003e\s)?")
        };
        let patterns: Vec<_> = tests.iter().map(pattern).collect();
        arguments.add(format!(r"--testNamePattern=^\s?(?:{})$", patterns.join("|")));
        let mut files: Vec<_> = tests.into_iter().map(|test| test.file).collect();
        files.dedup();
        files.into_iter().for_each(|file| arguments.add(file));
        Ok(())
    }
}
