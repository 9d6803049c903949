//! CTest, through its JUnit report.

use std::path::Path;

use serde_json::Value;

use crate::model::{Case, Code, Fault, Problem};
use crate::runners::driver::{
    AttemptContext, Driver, Ended, Failed, Findings, Launch, Listen, Obstacle, Takes,
};
use crate::text::brief;

/// Why it skips a test whose set-up test failed.
pub const FIXTURE_FAILED: &str = "Fixture dependency failed";
const REPORT: &str = "ctest.xml";
/// With these it may stop early, do more than test, or keep quiet about its errors.
const OPAQUE_FLAGS: [&str; 13] = [
    "--stop-on-failure",
    "--stop-time",
    "-Q",
    "--quiet",
    "-D",
    "--dashboard",
    "-T",
    "--test-action",
    "-M",
    "-S",
    "--script",
    "-SP",
    "--build-and-test",
];

pub struct CtestDriver;

impl Driver for CtestDriver {
    fn name(&self) -> &'static str {
        "ctest"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["ctest", ..]).then_some(1)
    }

    fn failure_code(&self) -> i64 {
        8
    }

    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
        let arguments = &mut launch.arguments;
        let build = Path::new(arguments.value(&["--test-dir"]).unwrap_or(""));
        let theirs = arguments.value(&["--output-junit"]).map(|theirs| build.join(theirs));
        launch.copy = theirs.map(|theirs| (context.folder.join(REPORT), theirs));
        arguments.remove(&["--output-junit"], Takes::Value)?;
        if context.to_the_end {
            arguments.discard(&["--stop-on-failure"], Takes::Nothing);
        }
        arguments.add("--output-junit");
        arguments.add(context.path(REPORT));
        launch.reports.push(context.folder.join(REPORT));
        // A command that fails after the tests shows only there.
        launch.listen = Listen::Errors;
        Ok(())
    }

    fn narrow(&self, launch: &mut Launch, _: AttemptContext, _: Failed) -> Result<(), Obstacle> {
        launch.arguments.add("--rerun-failed");
        Ok(())
    }

    fn review(&self, ended: Ended, findings: &mut Findings) {
        ended.read_console(&mut |line| {
            if line.starts_with("Problem executing ") && findings.problems.is_empty() {
                findings
                    .problems
                    .push(Problem::new(Code::SuiteError, format!("CTest says: {}", line.trim())));
            }
        });
        if !ended.has_failure() {
            return;
        }
        let (arguments, machine) = (&ended.launch.arguments, ended.context.machine);
        let presets =
            ["CMakePresets.json", "CMakeUserPresets.json"].map(|file| machine.read(file.as_ref()));
        let includes_more = |text: &str| {
            serde_json::from_str::<Value>(text)
                .ok()
                .is_none_or(|file| file.get("include").is_some())
        };
        let may_stop = |text: &String| text.contains("stopOnFailure") || includes_more(text);
        // CTest fails for any skip that a test did not ask for, which a failed test would hide.
        let is_unasked = |skip: &&Fault| {
            skip.is_skip
                && !skip.message.original().starts_with("SKIP_")
                && skip.message.original() != FIXTURE_FAILED
        };
        let is_known = ended
            .run
            .reports
            .iter()
            .flat_map(|report| &report.problems)
            .any(|problem| problem.code == Code::NotRun);
        if let Some(skip) =
            ended.run.cases().flat_map(Case::faults).find(is_unasked).filter(|_| !is_known)
        {
            findings.problems.push(Problem::new(
                Code::NotRun,
                format!("CTest could not run a test: {}", brief(&skip.message)),
            ));
        }
        if let Some(flag) = OPAQUE_FLAGS.iter().find(|flag| arguments.has(&[flag])) {
            findings.left_out = Some(format!("ctest {flag} does not show that it got to the end"));
        } else if arguments.has(&["--preset"]) && presets.iter().flatten().any(may_stop) {
            findings.left_out = Some("the preset may stop at a failure".into());
        }
    }
}
