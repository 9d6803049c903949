//! `go test`, through its JSON events.

mod console;
mod packages;

use std::collections::BTreeSet;

use self::console::Console;
use super::arguments::{Takes, literal};
use super::driver::{Driver, Ended, Failed, Obstacle};
use super::findings::Findings;
use super::launch::{Launch, Listen};
use super::setting::{CONSOLE, Setting};
use crate::model::{Code, Problem};

const TESTS_FAILED: i64 = 1;
/// Windows takes no command that is much longer.
const LONGEST_PATTERN: usize = 24 << 10;
const RUN: [&str; 3] = ["-run", "--run", "-test.run"];
const FAIL_FAST: [&str; 3] = ["-failfast", "--failfast", "-test.failfast"];
const PROFILES: [&str; 6] =
    ["-coverprofile", "-cpuprofile", "-memprofile", "-blockprofile", "-mutexprofile", "-trace"];

pub struct Go;

impl Driver for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["go", "test", ..]).then_some(2)
    }

    fn prepare(&self, launch: &mut Launch, setting: Setting) -> Result<(), Obstacle> {
        let arguments = &mut launch.arguments;
        if !arguments.has(&["-json", "--json"]) {
            let is_verbose = arguments.has(&["-v", "--v", "-test.v", "-bench", "-fuzz", "-list"]);
            launch.reprint = Some(Box::new(Console::new(is_verbose)));
            arguments.add("-json");
        }
        if setting.to_the_end {
            arguments.discard(&FAIL_FAST, Takes::Nothing);
            arguments.add("-failfast=false");
        }
        if setting.is_hunt && !arguments.has(&["-count", "--count"]) {
            arguments.add("-count=1");
        }
        launch.listen = Listen::Output;
        launch.reports.push(setting.folder.join(CONSOLE));
        Ok(())
    }

    /// Reruns whole top-level tests: a parent that stops early hides subtests that never ran.
    fn narrow(
        &self,
        launch: &mut Launch,
        setting: Setting,
        failed: Failed,
    ) -> Result<(), Obstacle> {
        let packages: BTreeSet<&str> = failed.tests().map(|(package, _)| package).collect();
        // `TestMain` may check, once every test has passed, what any of them left behind.
        let has_main = |package: &&&str| {
            packages::tests_mention(package, "func TestMain(", setting.machine) != Some(false)
        };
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
        let (arguments, machine) = (&ended.launch.arguments, ended.setting.machine);
        findings
            .own_files
            .extend(PROFILES.iter().filter_map(|flag| arguments.value(&[flag])).map(Into::into));
        if !ended.has_failure() {
            return;
        }
        findings.problems.extend(ended.unless_exit_code(TESTS_FAILED));
        let signs = console::Signs::find(ended);
        if signs.has_race {
            let message = "the race detector found a data race, which no rerun disproves";
            findings.problems.push(Problem::new(Code::DataRace, message));
        }
        let in_variable =
            machine.variable("GOFLAGS").is_some_and(|flags| flags.contains("-failfast"));
        let after_end = arguments.rest.iter().any(|word| word.contains("failfast"));
        if after_end || !ended.setting.to_the_end && (in_variable || arguments.has(&FAIL_FAST)) {
            findings.left_out = Some("go test stops at a failure".into());
        }
        let packages: BTreeSet<&str> =
            ended.failures().map(|(report, case)| report.scope(case).owner()).collect();
        let checks_leaks = |package: &&str| {
            packages::tests_mention(package, ".VerifyTestMain(", machine) == Some(true)
        };
        if signs.main_spoke_after_failure {
            findings.left_to_rerun =
                Some("TestMain printed something after a test had failed".into());
        } else if packages.iter().any(checks_leaks) {
            findings.left_to_rerun = Some("goleak checks only a package whose tests pass".into());
        }
    }
}
