//! PHPUnit, through its JUnit report.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::model::{Case, Completion, Outcome, Report, Selector};
use crate::runners::driver::{
    Abilities, Arguments, AttemptContext, Discovery, Driver, Ended, Files, Launch, Obstacle,
    Review, Takes, TestOrder, WayIn, WithoutTests, literal,
};

const REPORT: &str = "phpunit.xml";
const LOG: [&str; 1] = ["--log-junit"];
const ROW: &str = " with data set ";

/// Version 9 writes a risky test as an error, whether or not that fails the run.
static RISKY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#"<error type="PHPUnit\\Framework\\(Risky\w*|\w*Cover\w*Exception|\w*CoveredCodeError|OutputError)"[^<]*</error>"#;
    RegexBuilder::new(pattern).unicode(false).build().ok()
});

pub const DRIVER: Driver = Driver {
    name: "phpunit",
    way_in: WayIn::Path(&["php", "phpunit"]),
    recognise,
    idle_flags: &[
        "--version",
        "--help",
        "-h",
        "--check-version",
        "--atleast-version",
        "--list-tests",
        "--list-suites",
        "--list-groups",
        "--list-test-files",
        "--list-tests-xml",
        "--warm-coverage-cache",
        "--generate-configuration",
        "--migrate-configuration",
    ],
    without_tests: WithoutTests::WritesNothing,
    // The second is for tests that end in an error.
    failure_codes: 1..=2,
    endless_flags: &[],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(translate),
    review,
};

const ABILITIES: Abilities = Abilities {
    order: TestOrder::Shuffled(|seed| {
        vec!["--order-by=random".into(), format!("--random-order-seed={seed}")]
    }),
    discovery: Discovery::Id(|id| {
        let method = id.split(ROW).next().unwrap_or(id).replace('.', "\\");
        vec![Selector { shared_code: Some(method), ..Selector::default() }]
    }),
    ..Abilities::NONE
};

fn recognise(words: &[&str]) -> Option<usize> {
    let ["php", rest @ ..] = words else { return (words.first() == Some(&"phpunit")).then_some(1) };
    let is_value = |index: usize| index > 0 && ["-d", "-c"].contains(&rest[index - 1]);
    let script =
        (0..rest.len()).find(|index| !rest[*index].starts_with('-') && !is_value(*index))?;
    (Path::new(rest[script]).file_stem()? == "phpunit").then_some(script + 2)
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let arguments = &mut launch.arguments;
    // Ours takes the place of the one in the config too.
    let (folder, config) = config(arguments, context);
    let configured = config
        .split_once("<junit ")
        .and_then(|(_, rest)| rest.split_once("outputFile=\"")?.1.split('"').next());
    let theirs =
        arguments.value(&LOG).map(PathBuf::from).or(configured.map(|file| folder.join(file)));
    launch.copy = theirs.map(|theirs| (context.folder.join(REPORT), theirs));
    arguments.remove(&LOG, Takes::Value);
    if context.options.to_the_end {
        arguments.own.retain(|word| !word.starts_with("--stop-on-"));
    }
    arguments.own.insert(0, format!("--log-junit={}", context.path(REPORT)));
    if context.options.is_rerun() {
        // With the first attempt's results, it could put the tests in another order.
        arguments.own.insert(0, "--do-not-cache-result".into());
    }
    launch.reports.push(context.results());
    Ok(())
}

fn select(launch: &mut Launch, tests: &[Selector], _: AttemptContext) -> Result<(), Obstacle> {
    let exactly = |name: &str| literal(name, |code| format!("\\x{{{code:x}}}"));
    let methods = tests.iter().flat_map(|test| &test.shared_code).map(|method| exactly(method));
    let methods = Vec::from_iter(BTreeSet::from_iter(methods)).join("|");
    launch.arguments.remove(&["--filter"], Takes::Value);
    launch
        .arguments
        .own
        .splice(..0, [format!("--filter=/^(?:{methods})(?:\\s.*)?$/su"), "--no-coverage".into()]);
    Ok(())
}

/// Where a risky test fails PHPUnit, its exit code says so.
fn translate(context: AttemptContext, _: &Launch, _: i64) -> Files {
    let Some(file) =
        context.machine.list(context.folder).into_iter().find(|file| file.ends_with(REPORT))
    else {
        return Vec::new();
    };
    let report = context.machine.read_large(&file);
    let passed = RISKY
        .as_ref()
        .map_or(report.as_bytes().into(), |risky| risky.replace_all(report.as_bytes(), b""));
    // The counts in its suites would now be too high. The exit code shows an error that no case does.
    vec![(
        "results/phpunit.xml",
        String::from_utf8_lossy(&passed).replace(" errors=\"", " errors-with-risky=\""),
    )]
}

fn review(ended: Ended) -> Review {
    // A test that depends on another is skipped by itself, so such a class is rerun whole.
    let files =
        BTreeSet::from_iter(ended.failures().map(|(report, case)| &*report.scope(case).file));
    let has_chain = |file: &str| {
        ended
            .context
            .machine
            .read(file.as_ref())
            .is_none_or(|code| code.to_lowercase().contains("depends"))
    };
    let is_chained = BTreeMap::from_iter(files.into_iter().map(|file| (file, has_chain(file))));
    let selector = |(report, case): (&Report, &Case)| {
        let (scope, name) = (report.scope(case), case.name(ended.ids));
        let method = name.split(ROW).next().unwrap_or(name);
        (!scope.class.is_empty()).then(|| Selector {
            group: (is_chained.get(&*scope.file) == Some(&true)).then(|| scope.class.to_string()),
            shared_code: Some(format!("{}::{method}", scope.class)),
            ..Selector::new(&scope.class, &[name])
        })
    };
    let selectors = Vec::from_iter(ended.run.cases_by_report().map(selector));
    let mut skips =
        ended.run.cases().zip(&selectors).filter(|(case, _)| case.outcome() == Outcome::Skipped);
    let has_skipped_dependent =
        skips.any(|(_, test)| test.as_ref().is_some_and(|it| it.group.is_some()));

    let (arguments, (_, config)) =
        (&ended.launch.arguments, config(&ended.launch.arguments, ended.context));
    let is_set = |flag: &str, setting: &str| {
        let mut values =
            config.split(setting).skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
        values.any(|value| value == "true") || arguments.all().any(|word| word.starts_with(flag))
    };
    let doubt = match () {
        _ if !ended.has_failure() => None,
        _ if is_set("--stop-on-", "stopOn") => Some("PHPUnit is set to stop at a failure"),
        _ if is_set("--fail-on-", "failOn") => {
            Some("PHPUnit is set to fail for more than failed tests")
        }
        _ => has_skipped_dependent.then_some("tests that may depend on a failed one were skipped"),
    };
    Review::new(Completion::Complete.or_left_out(doubt), selectors)
}

/// The config's folder and its text, which is empty if there is none.
fn config(arguments: &Arguments, context: AttemptContext) -> (PathBuf, String) {
    let given = Path::new(arguments.value(&["-c", "--configuration"]).unwrap_or(""));
    let usual =
        ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"].map(|name| given.join(name));
    let read = |file: PathBuf| Some((file.parent()?.to_owned(), context.machine.read(&file)?));
    [given.to_owned()].into_iter().chain(usual).find_map(read).unwrap_or_default()
}
