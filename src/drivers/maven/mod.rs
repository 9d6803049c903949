//! Maven, through the reports of Surefire and Failsafe.

mod console;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use self::console::Console;
use super::arguments::{Arguments, Takes};
use super::driver::{Driver, Ended, Failed, Obstacle};
use super::findings::Findings;
use super::launch::{Launch, Listen};
use super::setting::Setting;
use crate::model::{Outcome, Report};

/// Makes Maven go on to its later modules and phases, and exit with 0, after a failed test.
const GO_ON: &str = "-Dmaven.test.failure.ignore";
/// After these, going on publishes nothing.
const SAFE_GOALS: [&str; 7] =
    ["clean", "validate", "compile", "test-compile", "test", "package", "verify"];
const FLAGS_WITH_VALUE: &str = "-f --file -pl --projects -P --activate-profiles -T --threads -s --settings -gs \
    --global-settings -rf --resume-from -D --define -t --toolchains -b --builder -l --log-file --color";
pub struct Maven;

impl Driver for Maven {
    fn name(&self) -> &'static str {
        "maven"
    }

    fn recognise(&self, words: &[&str]) -> Option<usize> {
        matches!(words, ["mvn" | "mvnw" | "mvnd", ..]).then_some(1)
    }

    fn prepare(&self, launch: &mut Launch, setting: Setting) -> Result<(), Obstacle> {
        let project = project(&launch.arguments);
        launch.reports = ["surefire", "failsafe"]
            .map(|plugin| project.join(format!("**/{plugin}-reports/TEST-*.xml")))
            .into();
        if setting.to_the_end && may_go_on(launch, setting) {
            launch.arguments.discard(&[GO_ON], Takes::Nothing);
            launch.arguments.add(format!("{GO_ON}=true"));
            launch.arguments.add("-Dsurefire.skipAfterFailureCount=0");
        }
        launch.listen = Listen::Output;
        Ok(())
    }

    fn narrow(&self, launch: &mut Launch, _: Setting, failed: Failed) -> Result<(), Obstacle> {
        if !launch.arguments.has(&[GO_ON])
            || !goals(&launch.arguments).iter().all(|goal| SAFE_GOALS.contains(goal))
        {
            return Err("the goals do more than build and test".into());
        }
        let arguments = &mut launch.arguments;
        arguments.remove(&["clean", "-Dtest", "-Dit.test"], Takes::Nothing)?;
        let is_integration = |report: &Report| report.source.contains("failsafe-reports");
        match selection(failed, |report| !is_integration(report))? {
            // Surefire has no switch of its own: `skipTests` stops Failsafe too.
            none if none.is_empty() => arguments.add("-Dtest=NoTestIsRerunHere"),
            tests => arguments.add(format!("-Dtest={tests}")),
        }
        match selection(failed, is_integration)? {
            none if none.is_empty() => arguments.add("-DskipITs=true"),
            tests => arguments.add(format!("-Dit.test={tests}")),
        }
        for plugin in ["surefire.", "failsafe.", "it."] {
            arguments.add(format!("-D{plugin}failIfNoSpecifiedTests=false"));
        }
        arguments.add("-DfailIfNoTests=false");
        arguments.add("-Djacoco.skip=true");
        Ok(())
    }

    fn review(&self, ended: Ended, findings: &mut Findings) {
        findings.problems.extend(Console::read(ended).problem(ended));
        let folders =
            ended.run.reports.iter().filter_map(|report| Path::new(&report.source).parent());
        findings.own_files.extend(folders.collect::<BTreeSet<_>>().into_iter().map(Path::to_owned));
        if !ended.has_failure() {
            return;
        }
        let pom = ended.setting.machine.read(&project(&ended.launch.arguments).join("pom.xml"));
        let is_set_up = |name: &str, class: &str| {
            ["", "initializationError", "classMethod", class].contains(&name)
        };
        if ended.exit_code != 0 {
            findings.left_out = Some("Maven stopped before its last module and phase".into());
        } else if pom.is_some_and(|pom| pom.contains("skipAfterFailureCount")) {
            findings.left_out = Some("skipAfterFailureCount may have skipped tests".into());
        } else if ended
            .failures()
            .any(|(report, case)| is_set_up(case.name(ended.ids), report.scope(case).owner()))
        {
            findings.left_to_rerun = Some("a class failed before its tests ran".into());
        }
    }
}

/// The folder of the POM.
fn project(arguments: &Arguments) -> &Path {
    let mut words = arguments.all().skip_while(|word| !matches!(*word, "-f" | "--file"));
    let pom = Path::new(words.nth(1).or_else(|| arguments.value(&["--file"])).unwrap_or(""));
    pom.parent().filter(|_| pom.extension().is_some_and(|end| end == "xml")).unwrap_or(pom)
}

fn goals(arguments: &Arguments) -> Vec<&str> {
    let (mut words, mut goals) = (arguments.all(), Vec::new());
    while let Some(word) = words.next() {
        if FLAGS_WITH_VALUE.split(' ').any(|flag| flag == word) {
            words.next();
        } else if !word.starts_with('-') {
            goals.push(word);
        }
    }
    goals
}

/// Going on must not publish a red build, or hide a crash in a log that we do not see.
fn may_go_on(launch: &Launch, setting: Setting) -> bool {
    let (machine, goals) = (setting.machine, goals(&launch.arguments));
    let config = machine.read(&project(&launch.arguments).join(".mvn/maven.config"));
    let others = [config, machine.variable("MAVEN_ARGS")].map(Option::unwrap_or_default).join(" ");
    let mut words = launch.arguments.all().chain(others.split_whitespace());
    !launch.is_hidden
        && !goals.is_empty()
        && goals.iter().all(|goal| SAFE_GOALS.contains(goal))
        && !words.any(|word| word == "-l" || word.starts_with("--log-file"))
}

/// `a.B#c+d,a.E`, for the failures in the reports that are `wanted`.
fn selection(failed: Failed, wanted: impl Fn(&Report) -> bool) -> Result<String, Obstacle> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$.".contains(c))
    };
    // `None` stands for the whole class.
    let mut classes: BTreeMap<&str, Option<BTreeSet<&str>>> = BTreeMap::new();
    for report in failed.run.reports.iter().filter(|report| wanted(report)) {
        // TestNG skips the tests that depend on a failed one, and may not say so.
        let has_skips = report.cases.iter().any(|case| case.outcome() == Outcome::Skipped);
        for case in report.cases.iter().filter(|case| case.is_red()) {
            let class = Some(report.scope(case).owner()).filter(|class| is_name(class));
            let class = class.ok_or("a failed class has a display name, which selects nothing")?;
            let method = case
                .name(failed.ids)
                .split(['(', '[', '{'])
                .next()
                .filter(|name| is_name(name) && !name.contains('.'));
            match (classes.entry(class).or_insert(Some(BTreeSet::new())), method) {
                (Some(methods), Some(method)) if !has_skips => drop(methods.insert(method)),
                (methods, _) => *methods = None,
            }
        }
    }
    let select = |(class, methods): (&str, Option<BTreeSet<&str>>)| match methods {
        Some(methods) => format!("{class}#{}", Vec::from_iter(methods).join("+")),
        None => class.to_owned(),
    };
    Ok(classes.into_iter().map(select).collect::<Vec<_>>().join(","))
}
