//! `go test`, through its JSON events.

use std::collections::{BTreeMap, BTreeSet};

use super::console::{Console, Signs};
use super::packages::{self, Sources};
use super::race::data_race;
use crate::model::{Completion, Selector};
use crate::runners::driver::{
    AttemptContext, CONSOLE, Driver, Ended, Launch, Listen, Obstacle, Reporting, Review, Takes,
    literal,
};

/// Windows takes no command that is much longer.
const LONGEST_PATTERN: usize = 24 << 10;
const RUN: [&str; 3] = ["-run", "--run", "-test.run"];
const FAIL_FAST: [&str; 3] = ["-failfast", "--failfast", "-test.failfast"];
const PROFILES: [&str; 6] =
    ["-coverprofile", "-cpuprofile", "-memprofile", "-blockprofile", "-mutexprofile", "-trace"];

pub const DRIVER: Driver = Driver {
    name: "go",
    recognise: |words| matches!(words, ["go", "test", ..]).then_some(2),
    reporting: Reporting::ToSharedPlace,
    failure_code: 1,
    endless_flags: &[],
    prepare,
    select,
    translate: None,
    review,
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let arguments = &mut launch.arguments;
    if !arguments.has(&["-json", "--json"]) {
        let is_verbose = arguments.has(&["-v", "--v", "-test.v", "-bench", "-fuzz", "-list"]);
        launch.reprint = Some(Box::new(Console::new(is_verbose)));
        arguments.add("-json");
    }
    if context.options.to_the_end {
        arguments.discard(&FAIL_FAST, Takes::Nothing);
        arguments.add("-failfast=false");
    }
    if context.options.without_cache && !arguments.has(&["-count", "--count"]) {
        arguments.add("-count=1");
    }
    launch.listen = Listen::Output;
    launch.reports.push(context.folder.join(CONSOLE));
    Ok(())
}

/// Selects whole top-level tests: a parent that stops early hides subtests that never ran.
fn select(launch: &mut Launch, tests: &[Selector], _: AttemptContext) -> Result<(), Obstacle> {
    let packages: BTreeSet<&str> = tests.iter().map(|test| &*test.container).collect();
    let tests: BTreeSet<&String> = tests.iter().filter_map(|test| test.names.first()).collect();
    let tests: Vec<_> =
        tests.into_iter().map(|test| literal(test, |code| format!("\\x{{{code:x}}}"))).collect();

    let arguments = &mut launch.arguments;
    let theirs = arguments.value(&RUN).unwrap_or("");
    let subtests = theirs.find('/').map_or("", |at| &theirs[at..]);
    let pattern = format!("-run=^(?:{})${subtests}", tests.join("|"));
    // Otherwise the packages are run with the user's own selection.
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

fn review(ended: Ended) -> Review {
    // Only a failure is rerun, so the other packages' files need not be read.
    let failed =
        BTreeSet::from_iter(ended.failures().map(|(report, case)| report.scope(case).owner()));
    let sources = |package| (package, Sources::of(package, ended.context.machine));
    let sources: BTreeMap<&str, Sources> = failed.into_iter().map(sources).collect();
    let selectors = ended.selectors(|package, name| Selector {
        // `TestMain` may check, once every test has passed, what any of them left behind.
        group: sources.get(package).filter(|it| it.has_main).map(|_| package.to_owned()),
        ..Selector::new(package, &Vec::from_iter(name.split('/')))
    });
    let cases = ended.run.cases().zip(selectors.iter().flatten());
    let failures =
        Vec::from_iter(cases.filter(|(case, _)| case.is_red()).map(|(_, test)| test.clone()));
    let signs = if failures.is_empty() { Signs::default() } else { Signs::find(ended) };
    let completion = completion(ended, failures, &sources, &signs);
    let profiles = PROFILES.iter().filter_map(|flag| ended.launch.arguments.value(&[flag]));
    Review {
        problems: Vec::from_iter(signs.has_race.then(data_race)),
        own_files: profiles.map(Into::into).collect(),
        ..Review::new(completion, selectors)
    }
}

fn completion(
    ended: Ended,
    failures: Vec<Selector>,
    sources: &BTreeMap<&str, Sources>,
    signs: &Signs,
) -> Completion {
    let (arguments, context) = (&ended.launch.arguments, ended.context);
    let in_variable =
        context.machine.variable("GOFLAGS").is_some_and(|flags| flags.contains("-failfast"));
    let after_end = arguments.rest.iter().any(|word| word.contains("failfast"));
    if failures.is_empty() {
        return Completion::Complete;
    } else if after_end || !context.options.to_the_end && (in_variable || arguments.has(&FAIL_FAST))
    {
        return Completion::left_out("go test stops at a failure");
    } else if arguments.has(&["-bench", "--bench", "-fuzz", "--fuzz"]) {
        return Completion::left_out("benchmarks and fuzzing start only after the tests pass");
    }
    let doubt = failures.iter().find_map(|test| match sources.get(&*test.container)? {
        Sources { main_asks_for_result: true, .. } => {
            Some("TestMain may check more once the tests pass")
        }
        Sources { parent_asks_for_result: true, .. } if test.names.len() > 1 => {
            Some("a test may stop at a failed subtest")
        }
        _ => None,
    });
    let spoke = signs
        .main_spoke_after_failure
        .then_some("TestMain printed something after a test had failed");
    match spoke.or(doubt) {
        Some(why) => Completion::Outstanding { tests: failures, why: why.into() },
        None => Completion::Complete,
    }
}
