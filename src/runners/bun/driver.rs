//! `bun test`, through its JUnit report, and through its console for the messages that the report lacks.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use crate::model::{Runner, Selector};
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Files, LONGEST_PATTERN, Launch, ListedCase, Listen,
    NotedResult, NotedTest, Notes, Obstacle, Takes, TestOrder, WayIn, WithoutTests, files_of_notes,
    list_cases, review_notes, script_literal,
};
use crate::text::clean;

const REPORT: &str = "bun.xml";
const OUTPUT: [&str; 1] = ["--reporter-outfile"];
const NO_TESTS: [&str; 3] = ["No tests found", "0 test files", "did not match any test files"];
/// What it calls a hook that failed.
const HOOK: &str = "(unnamed)";

pub const DRIVER: Driver = Driver {
    name: "bun",
    way_in: WayIn::Path(&["bun"]),
    recognise: |words| {
        let ["bun", rest @ ..] = words else { return None };
        let flags = rest.iter().take_while(|word| word.starts_with('-')).count();
        (rest.get(flags) == Some(&"test")).then_some(flags + 2)
    },
    idle_flags: &["--help", "-h"],
    without_tests: WithoutTests::Fails { own_code: None },
    failure_codes: 1..=1,
    endless_flags: &["--watch", "--hot"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(translate),
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    order: TestOrder::Shuffled(|seed| vec!["--randomize".into(), format!("--seed={seed}")]),
    ..Abilities::NONE
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let arguments = &mut launch.arguments;
    let configured = || Some(settings(context).get("reporter")?.get("junit")?.as_str()?.into());
    let theirs = arguments.value(&OUTPUT).map(PathBuf::from).or_else(configured);
    launch.copy = theirs.map(|theirs| (context.folder.join(REPORT), theirs));
    arguments.remove(&OUTPUT, Takes::Value);
    // It takes only one reporter, and dots would not say which test a message is of.
    arguments.remove(&["--reporter"], Takes::Value);
    // It writes no report if it bails out.
    arguments.remove(&["--bail"], Takes::OptionalValue);
    arguments.add("--reporter=junit");
    arguments.add(format!("--reporter-outfile={}", context.path(REPORT)));
    launch.listen = Listen::Errors;
    launch.reports.push(context.results());
    Ok(())
}

fn select(launch: &mut Launch, tests: &[Selector], _: AttemptContext) -> Result<(), Obstacle> {
    let titles =
        BTreeSet::from_iter(tests.iter().map(|test| script_literal(&test.names.join(" "))));
    let pattern = format!(r"--test-name-pattern=^\s?(?:{})$", Vec::from_iter(titles).join("|"));
    if pattern.len() > LONGEST_PATTERN {
        return Err("the titles are too long for one command".into());
    }
    launch.arguments.remove(&["-t", "--test-name-pattern", "--grep"], Takes::Value);
    launch.arguments.remove(&["--coverage"], Takes::Nothing);
    launch.arguments.add(pattern);
    Ok(())
}

fn translate(context: AttemptContext, _: &Launch, exit_code: i64) -> Files {
    let console = clean(&context.console(), &[]).into_owned();
    let is_empty = exit_code == 0 && NO_TESTS.iter().any(|words| console.contains(words));
    let listed = list_cases(&context.machine.read_large(&context.folder.join(REPORT)));
    let Some(cases) = listed.or(is_empty.then(Vec::new)) else { return Vec::new() };
    let mut notes = Notes { ended: true, own_files: vec!["coverage".into()], ..Notes::default() };
    let mut texts = texts_of_failures(&console);
    for case in &cases {
        let mut result = NotedResult::new(match case.result.as_deref() {
            None => "passed",
            Some("skipped") => "skipped",
            Some(_) => "failed",
        });
        (result.file, result.seconds) = (case.get("file").into(), case.get("time").parse().ok());
        if result.status == "failed" {
            let at = texts.iter().position(|(line, _)| line.contains(case.get("name")));
            result.trace = at.and_then(|at| texts.remove(at)).unwrap_or_default().1;
            result.message = message(&result.trace);
        }
        match case.get("name") {
            HOOK if result.status == "failed" => {
                notes.errors.push(format!("a hook in {}", result.file))
            }
            _ => notes.tests.push(noted(case, result)),
        }
    }
    // A file that does not load is not in the report.
    if exit_code != 0 && console.lines().any(|line| line == "# Unhandled error between tests") {
        notes.errors.push("an error between tests, which the log names".into());
    }
    if exit_code != 0
        && settings(context).contains_key("coverageThreshold")
        && notes.tests.iter().any(NotedTest::has_failed)
    {
        notes.left_out = Some("a coverage threshold may fail bun too".into());
    }
    files_of_notes(Runner::Bun, notes, context)
}

fn noted(case: &ListedCase, result: NotedResult) -> NotedTest {
    let (file, name) = (case.get("file"), case.get("name"));
    let titles = Vec::from_iter(case.suites.iter().skip(1).map(String::as_str).chain([name]));
    let shared_code = Some(format!("{file}:{}", case.get("line")));
    NotedTest {
        classname: Some(case.get("classname")).filter(|it| !it.is_empty()).unwrap_or(file).into(),
        name: name.into(),
        selector: Selector { shared_code, ..Selector::new(file, &titles) },
        result: Some(result),
        is_unreached: false,
    }
}

/// Each line that says that a test failed, and what was printed since the last test's.
fn texts_of_failures(console: &str) -> VecDeque<(&str, String)> {
    let (mut texts, mut text) = (VecDeque::new(), String::new());
    for line in console.lines() {
        if line.starts_with("(fail) ") || line.starts_with("✗ ") {
            texts.push_back((line, std::mem::take(&mut text)));
        } else if line.starts_with("(pass) ") || line.starts_with("✓ ") {
            text.clear();
        } else {
            text.extend([line, "\n"]);
        }
    }
    texts
}

/// What lies between the source that bun quotes and the stack.
fn message(text: &str) -> String {
    let lines = text.rsplit("^\n").next().unwrap_or(text).lines();
    let message =
        Vec::from_iter(lines.take_while(|line| !line.trim_start().starts_with("at "))).join("\n");
    message.trim().trim_start_matches("error: ").to_owned()
}

/// The `[test]` table of `bunfig.toml`.
fn settings(context: AttemptContext) -> toml::Table {
    let config = context
        .machine
        .read("bunfig.toml".as_ref())
        .and_then(|text| text.parse::<toml::Table>().ok());
    config.and_then(|mut config| config.remove("test")?.try_into().ok()).unwrap_or_default()
}
