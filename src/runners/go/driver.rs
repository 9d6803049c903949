//! `go test`, through its JSON events.

use std::collections::BTreeSet;
use std::path::Path;

use super::console::Console;
use super::race::{data_race, says_data_race};
use super::{order, packages};
use crate::model::{Completion, Selector};
use crate::runners::driver::{
    Abilities, Arguments, AttemptContext, CONSOLE, Discovery, Driver, Ended, LONGEST_PATTERN,
    Launch, Listen, LookUp, Obstacle, Reprint, Review, Takes, TestOrder, WayIn, WithoutTests,
    literal, readable_pattern, split_id,
};

const RUN: [&str; 3] = ["-run", "--run", "-test.run"];
const COUNT: [&str; 2] = ["-count", "--count"];
const FAIL_FAST: [&str; 3] = ["-failfast", "--failfast", "-test.failfast"];
const BEYOND_TESTS: [&str; 5] = ["-bench", "--bench", "-test.bench", "-fuzz", "--fuzz"];
const PROFILES: [&str; 6] =
    ["-coverprofile", "-cpuprofile", "-memprofile", "-blockprofile", "-mutexprofile", "-trace"];

pub const DRIVER: Driver = Driver {
    name: "go",
    way_in: WayIn::Path(&["go"]),
    recognise,
    idle_flags: &["-c", "--c", "-n", "-list", "--list", "-h", "-help", "--help"],
    without_tests: WithoutTests::Passes,
    failure_codes: 1..=1,
    endless_flags: &[],
    prepare,
    select,
    reprint,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review,
};

const ABILITIES: Abilities = Abilities {
    order: TestOrder::AsSelected,
    repeats: true,
    selects_subtests: true,
    has_workers: true,
    discovery: Discovery::Id(|id| {
        let (package, name) = split_id(id);
        vec![Selector::new(package, &Vec::from_iter(name.split('/')))]
    }),
    own_arguments: |mut command| {
        let test = command.only_test()?;
        command.arguments.remove(&[&RUN[..], &COUNT].concat(), Takes::Value);
        packages::replace(&mut command.arguments, &[&test.container]);
        command.with(["-count=1", "-run", &exact_pattern(test)])
    },
    ..Abilities::NONE
};

fn recognise(words: &[&str]) -> Option<usize> {
    match words {
        ["go", "test", ..] => Some(2),
        ["go", "-C" | "--C", _, "test", ..] => Some(4),
        ["go", folder, "test", ..] if folder.starts_with("-C=") => Some(3),
        _ => None,
    }
}

fn reprint(arguments: &Arguments, variable: &LookUp) -> Option<Box<dyn Reprint>> {
    let mut arguments = arguments.clone();
    arguments.own.extend(variable("GOFLAGS").iter().flat_map(|it| it.split(' ')).map(String::from));
    let is_verbose = arguments.has(&["-v", "--v", "-test.v", "-bench", "-fuzz"]);
    (!arguments.has(&["-json", "--json"])).then(|| Box::new(Console::new(is_verbose)) as _)
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let arguments = &mut launch.arguments;
    if !arguments.has(&["-json", "--json"]) {
        arguments.add("-json");
    }
    if context.options.to_the_end {
        arguments.remove(&FAIL_FAST, Takes::Nothing);
        arguments.add("-failfast=false");
    }
    if context.options.without_cache && !arguments.has(&COUNT) {
        arguments.add("-count=1");
    }
    if let Some(seed) =
        context.random_seed().filter(|_| arguments.value(&["-shuffle"]) == Some("on"))
    {
        arguments.add(format!("-shuffle={seed}"));
    }
    launch.listen = Listen::Output;
    launch.reports.push(context.folder.join(CONSOLE));
    Ok(())
}

/// A rerun selects whole top-level tests: a parent that stops early hides subtests that never ran.
fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    let mut packages =
        Vec::from_iter(BTreeSet::from_iter(tests.iter().map(|test| &*test.container)));
    if context.is_exact() {
        packages.sort_by_cached_key(|package| {
            tests.iter().rposition(|test| test.container == *package)
        });
        launch.arguments.remove(&COUNT, Takes::Value);
        order::follow(launch, tests, context);
        let pattern = format!("-run={}", Vec::from_iter(tests.iter().map(exact_pattern)).join("|"));
        if pattern.len() <= LONGEST_PATTERN {
            launch.arguments.remove(&RUN, Takes::Value);
            launch.arguments.add(pattern);
            packages::replace(&mut launch.arguments, &packages);
            return Ok(());
        }
    }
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
        arguments.remove(&RUN, Takes::Value);
        arguments.add(pattern);
    }
    if !arguments.has(&COUNT) {
        arguments.add("-count=1");
    }
    packages::replace(arguments, &packages);
    Ok(())
}

/// Go takes `A/b|C` for two alternatives, each with its own subtests.
fn exact_pattern(test: &Selector) -> String {
    Vec::from_iter(test.names.iter().map(|name| format!("^{}$", readable_pattern(name)))).join("/")
}

fn review(ended: Ended) -> Review {
    // Only a failure is rerun, so Go need not be asked about the other packages.
    let failed =
        BTreeSet::from_iter(ended.failures().map(|(report, case)| report.scope(case).owner()));
    let with_main = &failed - &packages::without_test_main(&failed, ended);
    let selectors = ended.selectors(|package, name| {
        let names = Vec::from_iter(name.split('/'));
        Selector {
            // `TestMain` may check, once every test has passed, what any of them left behind.
            group: with_main.contains(package).then(|| package.to_owned()),
            shared_code: names.first().map(|test| format!("{package} {test}")),
            ..Selector::new(package, &names)
        }
    });
    let cases = ended.run.cases().zip(selectors.iter().flatten());
    let failures = Vec::from_iter(cases.filter(|(case, _)| case.is_red()).map(|(_, test)| test));
    let mut has_race = false;
    if !failures.is_empty() {
        ended.read_console(&mut |line| has_race |= says_data_race(line));
    }
    let completion = completion(ended, &failures);
    let words = Arguments::new(&ended.launch.words());
    let profiles = PROFILES.iter().filter_map(|flag| words.value(&[flag]));
    Review {
        problems: Vec::from_iter(has_race.then(data_race)),
        own_files: profiles
            .map(|file| Path::new(words.value(&["-C", "--C"]).unwrap_or("")).join(file))
            .collect(),
        may_be_empty: words.has(&BEYOND_TESTS),
        ..Review::new(completion, selectors)
    }
}

fn completion(ended: Ended, failures: &[&Selector]) -> Completion {
    let (arguments, context) = (&ended.launch.arguments, ended.context);
    let in_variable =
        context.machine.variable("GOFLAGS").is_some_and(|flags| flags.contains("-failfast"));
    let after_end = arguments.rest.iter().any(|word| word.contains("failfast"));
    if failures.is_empty() {
        return Completion::Complete;
    } else if after_end || !context.options.to_the_end && (in_variable || arguments.has(&FAIL_FAST))
    {
        return Completion::left_out("go test stops at a failure");
    } else if arguments.has(&BEYOND_TESTS) {
        return Completion::left_out("benchmarks and fuzzing start only after the tests pass");
    }
    let tests =
        Vec::from_iter(failures.iter().copied().filter(|test| test.group.is_some()).cloned());
    let why = "the package may have a TestMain that checks more once its tests pass".into();
    if tests.is_empty() {
        Completion::Complete
    } else {
        Completion::Outstanding { tests, why, is_only_check: true }
    }
}
