//! `go test`, through its JSON events.

use std::collections::{BTreeMap, BTreeSet};

use super::console::{Console, Signs};
use super::packages::{self, Sources};
use super::race::data_race;
use crate::runners::driver::{
    AttemptContext, CONSOLE, Driver, Ended, Failed, Findings, Launch, Listen, Obstacle, Takes,
    literal,
};

/// Windows takes no command that is much longer.
const LONGEST_PATTERN: usize = 24 << 10;
const RUN: [&str; 3] = ["-run", "--run", "-test.run"];
const FAIL_FAST: [&str; 3] = ["-failfast", "--failfast", "-test.failfast"];
const PROFILES: [&str; 6] =
    ["-coverprofile", "-cpuprofile", "-memprofile", "-blockprofile", "-mutexprofile", "-trace"];

pub struct GoDriver;

impl Driver for GoDriver {
    fn name(&self) -> &'static str {
        "go"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["go", "test", ..]).then_some(2)
    }

    fn prepare(&self, launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
        let arguments = &mut launch.arguments;
        if !arguments.has(&["-json", "--json"]) {
            let is_verbose = arguments.has(&["-v", "--v", "-test.v", "-bench", "-fuzz", "-list"]);
            launch.reprint = Some(Box::new(Console::new(is_verbose)));
            arguments.add("-json");
        }
        if context.to_the_end {
            arguments.discard(&FAIL_FAST, Takes::Nothing);
            arguments.add("-failfast=false");
        }
        if context.is_hunt && !arguments.has(&["-count", "--count"]) {
            arguments.add("-count=1");
        }
        launch.listen = Listen::Output;
        launch.reports.push(context.folder.join(CONSOLE));
        Ok(())
    }

    /// Reruns whole top-level tests: a parent that stops early hides subtests that never ran.
    fn narrow(
        &self,
        launch: &mut Launch,
        context: AttemptContext,
        failed: Failed,
    ) -> Result<(), Obstacle> {
        let packages: BTreeSet<&str> = failed.tests().map(|(package, _)| package).collect();
        // `TestMain` may check, once every test has passed, what any of them left behind.
        let has_main = |package: &&&str| Sources::of(package, context.machine).has_main;
        let whole: BTreeSet<_> = packages.iter().filter(has_main).collect();
        let in_whole = failed
            .run
            .cases_by_report()
            .filter(|(report, case)| whole.contains(&report.scope(case).owner()));
        let names = failed
            .tests()
            .map(|(_, name)| name)
            .chain(in_whole.map(|(_, case)| case.name(failed.ids)));
        let tests: BTreeSet<&str> = names.filter_map(|name| name.split('/').next()).collect();
        let tests: Vec<_> = tests
            .into_iter()
            .map(|test| literal(test, |code| format!("\\x{{{code:x}}}")))
            .collect();

        let arguments = &mut launch.arguments;
        let theirs = arguments.value(&RUN).unwrap_or("");
        let subtests = theirs.find('/').map_or("", |at| &theirs[at..]);
        let pattern = format!("-run=^(?:{})${subtests}", tests.join("|"));
        // Otherwise the failed packages are rerun with the user's own selection.
        if pattern.len() <= LONGEST_PATTERN
            && (subtests.is_empty() || !theirs.contains(['|', '[', '(']))
        {
            arguments.remove(&RUN, Takes::Value)?;
            arguments.add(pattern);
        }
        if !arguments.has(&["-count", "--count"]) {
            arguments.add("-count=1");
        }
        packages::replace(arguments, &packages);
        Ok(())
    }

    fn review(&self, ended: Ended, findings: &mut Findings) {
        let (arguments, machine) = (&ended.launch.arguments, ended.context.machine);
        findings
            .own_files
            .extend(PROFILES.iter().filter_map(|flag| arguments.value(&[flag])).map(Into::into));
        if !ended.has_failure() {
            return;
        }
        let signs = Signs::find(ended);
        findings.problems.extend(signs.has_race.then(data_race));
        let in_variable =
            machine.variable("GOFLAGS").is_some_and(|flags| flags.contains("-failfast"));
        let after_end = arguments.rest.iter().any(|word| word.contains("failfast"));
        if after_end || !ended.context.to_the_end && (in_variable || arguments.has(&FAIL_FAST)) {
            findings.left_out = Some("go test stops at a failure".into());
        } else if arguments.has(&["-bench", "--bench", "-fuzz", "--fuzz"]) {
            findings.left_out =
                Some("benchmarks and fuzzing start only after the tests pass".into());
        }
        // Each failed package, and whether a subtest failed in it.
        let mut packages: BTreeMap<&str, bool> = BTreeMap::new();
        for (report, case) in ended.failures() {
            *packages.entry(report.scope(case).owner()).or_default() |=
                case.name(ended.ids).contains('/');
        }
        let doubt = packages.into_iter().find_map(|(package, in_subtest)| {
            match Sources::of(package, machine) {
                Sources { main_asks_for_result: true, .. } => {
                    Some("TestMain may check more once the tests pass")
                }
                Sources { parent_asks_for_result: true, .. } if in_subtest => {
                    Some("a test may stop at a failed subtest")
                }
                _ => None,
            }
        });
        let spoke = signs
            .main_spoke_after_failure
            .then_some("TestMain printed something after a test had failed");
        findings.left_to_rerun = spoke.or(doubt).map(Into::into);
    }
}
