//! Maven, through the reports of Surefire and Failsafe.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{console, goals, order};
use crate::model::{Case, Completion, Outcome, Report, Selector};
use crate::runners::driver::{
    Abilities, Arguments, AttemptContext, Discovery, Driver, Ended, Launch, Listen, Obstacle,
    Review, Takes, TestOrder, WayIn, WithoutTests, split_id,
};

const SUREFIRE: &str = "surefire";
const FAILSAFE: &str = "failsafe";
/// Makes Maven go on to its later modules and phases, and exit with 0, after a failed test.
const GO_ON: &str = "-Dmaven.test.failure.ignore";

pub const DRIVER: Driver = Driver {
    name: "maven",
    way_in: WayIn::Path(&["mvn", "mvnw", "mvnd"]),
    recognise,
    idle_flags: &["-DskipTests", "-Dmaven.test.skip", "-v", "--version", "-h", "--help"],
    without_tests: WithoutTests::WritesNothing,
    failure_codes: 1..=1,
    endless_flags: &[],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: goals::after_tests,
    translate: None,
    review,
};

const ABILITIES: Abilities = Abilities {
    order: TestOrder::ByContainer,
    has_workers: true,
    discovery: Discovery::Id(|id| {
        let (class, name) = split_id(id);
        vec![Selector { task: SUREFIRE.into(), ..Selector::new(class, &[name]) }]
    }),
    own_arguments: |mut command| {
        let test = command.only_test().filter(|test| test.task == SUREFIRE)?;
        let tests = format!("-Dtest={}", selection(std::slice::from_ref(test), SUREFIRE).ok()?);
        command.arguments.remove(&["-Dtest"], Takes::Nothing);
        let is_plain = goals::only_test(&command.arguments);
        // The other modules have no such test. The first flag is for Surefire 2.
        command
            .with([&tests, "-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"])
            .filter(|_| is_plain)
    },
    ..Abilities::NONE
};

fn recognise(words: &[&str]) -> Option<usize> {
    let ["mvn" | "mvnw" | "mvnd", rest @ ..] = words else { return None };
    let arguments = Arguments::new(&Vec::from_iter(rest.iter().map(|word| word.to_string())));
    goals::run_tests(&arguments).then_some(1)
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    if context.options.is_rerun() {
        goals::stop_before_install(&mut launch.arguments);
        if !goals::only_build_and_test(&launch.arguments) {
            return Err(
                "its goals may publish something: give them to a second mvn, after the tests"
                    .into(),
            );
        }
    }
    let project = project(&launch.arguments);
    launch.reports = [SUREFIRE, FAILSAFE]
        .map(|plugin| project.join(format!("**/{plugin}-reports/TEST-*.xml")))
        .into();
    if context.options.to_the_end && may_go_on(launch, context) {
        launch.arguments.remove(&[GO_ON], Takes::Nothing);
        launch.arguments.add(format!("{GO_ON}=true"));
        launch.arguments.add("-Dsurefire.skipAfterFailureCount=0");
        launch.arguments.add("-Dfailsafe.skipAfterFailureCount=0");
    }
    if context.options.without_cache {
        // The build cache extension would restore a module's results instead of running its tests.
        launch.arguments.add("-Dmaven.build.cache.enabled=false");
    }
    if launch.arguments.has(&[GO_ON]) {
        launch.listen = Listen::Output;
    }
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    if !launch.arguments.has(&[GO_ON]) {
        return Err("Maven's log is out of sight".into());
    }
    let arguments = &mut launch.arguments;
    arguments.remove(&["clean", "-Dtest", "-Dit.test"], Takes::Nothing);
    match selection(tests, SUREFIRE)? {
        // Surefire has no switch of its own: `skipTests` stops Failsafe too.
        none if none.is_empty() => arguments.add("-Dtest=NoTestIsRerunHere"),
        tests => arguments.add(format!("-Dtest={tests}")),
    }
    match selection(tests, FAILSAFE)? {
        none if none.is_empty() => arguments.add("-DskipITs=true"),
        tests => arguments.add(format!("-Dit.test={tests}")),
    }
    for plugin in ["surefire.", "failsafe.", "it."] {
        arguments.add(format!("-D{plugin}failIfNoSpecifiedTests=false"));
    }
    arguments.add("-DfailIfNoTests=false");
    arguments.add("-Djacoco.skip=true");
    if context.is_exact() {
        order::follow(launch, tests, context);
    }
    Ok(())
}

fn review(ended: Ended) -> Review {
    let selectors = ended.run.reports.iter().flat_map(|report| {
        // TestNG skips the tests that depend on a failed one, and may not say so.
        let has_skips = report.cases.iter().any(|case| case.outcome() == Outcome::Skipped);
        report.cases.iter().map(move |case| {
            let test = selector(report, case, ended);
            Some(Selector { group: has_skips.then(|| test.container.clone()), ..test })
        })
    });
    let selectors: Vec<_> = selectors.collect();
    let folders = ended.run.reports.iter().filter_map(|report| Path::new(&report.source).parent());
    Review {
        problems: Vec::from_iter(console::problem(ended)),
        own_files: BTreeSet::from_iter(folders).into_iter().map(Path::to_owned).collect(),
        ..Review::new(completion(ended, &selectors), selectors)
    }
}

/// Its names are its method with its signature, and then its row. A class's own entry has none.
fn selector(report: &Report, case: &Case, ended: Ended) -> Selector {
    let (class, name) = (report.scope(case).owner(), case.name(ended.ids));
    // A signature may hold brackets too, as in `adds(int[])[1]`.
    let row = name
        .rfind(")[")
        .or(name.rfind("}["))
        .map(|end| end + 1)
        .or(name.find('[').filter(|_| name.ends_with(']')));
    let names = match row {
        _ if is_class_entry(class, name) => vec![],
        Some(row) => vec![&name[..row], &name[row..]],
        None => vec![name],
    };
    let task = if report.source.contains("failsafe-reports") { FAILSAFE } else { SUREFIRE };
    // Display names do not show which rows share a method, so any in the class may.
    let method = Some(method(name)).filter(|method| is_name(method)).unwrap_or("");
    let shared_code = (!names.is_empty()).then(|| format!("{task} {class}#{method}"));
    let is_heading = names.len() < 2;
    Selector { task: task.into(), shared_code, is_heading, ..Selector::new(class, &names) }
}

fn completion(ended: Ended, selectors: &[Option<Selector>]) -> Completion {
    // A POM's own value wins over ours, in the module and in each of its parents.
    let folders = BTreeSet::from_iter(
        ended.failures().flat_map(|(report, _)| Path::new(&report.source).ancestors()),
    );
    let mut poms = folders
        .into_iter()
        .filter_map(|folder| ended.context.machine.read(&folder.join("pom.xml")));
    if !ended.has_failure() {
        return Completion::Complete;
    } else if ended.exit_code != 0 {
        return Completion::left_out("Maven stopped before its last module and phase");
    } else if poms.any(|pom| pom.contains("skipAfterFailureCount")) {
        return Completion::left_out("skipAfterFailureCount may have skipped tests");
    }
    let is_ahead_of_tests = |(case, test): &(&Case, &Selector)| {
        let name = case.name(ended.ids);
        let own_frame = format!(".{}(", method(name));
        // A source of parameters throws before the method is entered.
        let is_source = name.ends_with(['}', ')'])
            && !case.faults().any(|fault| fault.details.original().contains(&own_frame));
        test.names.is_empty() || is_source && case.outcome() == Outcome::Errored
    };
    let failures =
        ended.run.cases().zip(selectors.iter().flatten()).filter(|(case, _)| case.is_red());
    let tests = Vec::from_iter(failures.filter(is_ahead_of_tests).map(|(_, test)| test.clone()));
    let why = "a class or a source of parameters failed before its tests ran".into();
    if tests.is_empty() {
        Completion::Complete
    } else {
        Completion::Outstanding { tests, why, is_only_check: false }
    }
}

/// How Surefire names a failure of the class itself, as in `@BeforeAll`.
fn is_class_entry(class: &str, name: &str) -> bool {
    ["", "initializationError", "classMethod", class].contains(&name)
}

/// `adds` for `adds{String}[1]`.
fn method(name: &str) -> &str {
    name.split(['(', '[', '{']).next().unwrap_or(name)
}

/// Whether it can be a class's or a method's own name, and not only a display name.
fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$.".contains(c))
}

/// The folder of the POM.
fn project(arguments: &Arguments) -> &Path {
    let mut words = arguments.all().skip_while(|word| !matches!(*word, "-f" | "--file"));
    let pom = Path::new(words.nth(1).or_else(|| arguments.value(&["--file"])).unwrap_or(""));
    pom.parent().filter(|_| pom.extension().is_some_and(|end| end == "xml")).unwrap_or(pom)
}

/// Going on must not publish a red build, or hide a crash in a log that we do not see.
fn may_go_on(launch: &Launch, context: AttemptContext) -> bool {
    let machine = context.machine;
    let config = machine.read(&project(&launch.arguments).join(".mvn/maven.config"));
    let others = [config, machine.variable("MAVEN_ARGS")].map(Option::unwrap_or_default).join(" ");
    let mut words = launch.arguments.all().chain(others.split_whitespace());
    goals::only_build_and_test(&launch.arguments)
        && !words.any(|word| word == "-l" || word.starts_with("--log-file"))
}

/// `a.B#c+d,a.E`, for the tests of one plugin.
fn selection(tests: &[Selector], plugin: &str) -> Result<String, Obstacle> {
    // `None` stands for the whole class.
    let mut classes: BTreeMap<&str, Option<BTreeSet<&str>>> = BTreeMap::new();
    for test in tests.iter().filter(|test| test.task == plugin) {
        if !is_name(&test.container) {
            return Err("a failed class has a display name, which selects nothing".into());
        }
        let method = test.names.first().map(|name| method(name)).filter(|method| is_name(method));
        match (classes.entry(&test.container).or_insert(Some(BTreeSet::new())), method) {
            (Some(methods), Some(method)) if test.group.is_none() => drop(methods.insert(method)),
            (methods, _) => *methods = None,
        }
    }
    let select = |(class, methods): (&str, Option<BTreeSet<&str>>)| match methods {
        Some(methods) => format!("{class}#{}", Vec::from_iter(methods).join("+")),
        None => class.to_owned(),
    };
    Ok(classes.into_iter().map(select).collect::<Vec<_>>().join(","))
}
