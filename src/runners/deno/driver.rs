//! `deno test`, through its JUnit report.

use std::collections::BTreeSet;

use serde_json::json;

use crate::model::Selector;
use crate::runners::driver::{
    Abilities, AttemptContext, Discovery, Driver, Files, LONGEST_PATTERN, Launch, ListedCase,
    Listen, NotedTest, Notes, Obstacle, Takes, TestOrder, WayIn, WithoutTests, list_cases, literal,
    review_notes, split_id,
};
use crate::text::clean;

const REPORT: &str = "results/deno.xml";
const OUTPUT: [&str; 1] = ["--junit-path"];

pub const DRIVER: Driver = Driver {
    name: "deno",
    way_in: WayIn::Path(&["deno"]),
    recognise: |words| matches!(words, ["deno", "test", ..]).then_some(2),
    idle_flags: &["--help", "-h", "--no-run"],
    without_tests: WithoutTests::Fails { own_code: None },
    failure_codes: 1..=1,
    endless_flags: &["--watch"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(translate),
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    order: TestOrder::Shuffled(|seed| vec![format!("--shuffle={seed}")]),
    discovery: Discovery::Id(|id| {
        vec![Selector::new("", &Vec::from_iter(split_id(id).1.split(" > ")))]
    }),
    ..Abilities::NONE
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let arguments = &mut launch.arguments;
    match arguments.value(&OUTPUT) {
        Some("-") => launch.prints = Some(context.folder.join(REPORT)),
        theirs => launch.copy = theirs.map(|theirs| (context.folder.join(REPORT), theirs.into())),
    }
    arguments.remove(&OUTPUT, Takes::Value);
    if context.options.to_the_end {
        arguments.remove(&["--fail-fast"], Takes::Nothing);
    }
    arguments.add(format!("--junit-path={}", context.path(REPORT)));
    // An error outside the tests shows only there.
    launch.listen = Listen::Output;
    launch.reports.push(context.results());
    Ok(())
}

/// A filter matches no step, so it selects whole tests.
fn select(launch: &mut Launch, tests: &[Selector], _: AttemptContext) -> Result<(), Obstacle> {
    let names = tests.iter().filter_map(|test| test.names.first());
    let names =
        BTreeSet::from_iter(names.map(|name| literal(name, |code| format!("\\x{{{code:x}}}"))));
    let filter = format!("--filter=/^(?:{})$/", Vec::from_iter(names).join("|"));
    if filter.len() > LONGEST_PATTERN {
        return Err("the names are too long for one command".into());
    }
    launch.arguments.remove(&["--filter"], Takes::Value);
    launch.arguments.remove(&["--coverage", "--coverage-threshold"], Takes::Nothing);
    launch.arguments.add(filter);
    Ok(())
}

fn translate(context: AttemptContext, launch: &Launch, exit_code: i64) -> Files {
    let Some(cases) = list_cases(&context.machine.read_large(&context.folder.join(REPORT))) else {
        return Vec::new();
    };
    let mut notes = Notes { ended: true, root: Some((".".into(), "/".into())), ..Notes::default() };
    let mut tests: Vec<&ListedCase> = Vec::new();
    for case in &cases {
        let (classname, name) = (case.get("classname"), case.get("name"));
        // A step is named after its test, and listed after all the tests of its file.
        let is_its_test = |test: &&ListedCase| {
            name.strip_prefix(test.get("name")).is_some_and(|rest| rest.starts_with(" > "))
        };
        let of_file = tests.iter().copied().rev().take_while(|test| test.suites == case.suites);
        let test = name.contains(" > ").then(|| of_file.into_iter().find(is_its_test)).flatten();
        let test = test.unwrap_or_else(|| *tests.push_mut(case));
        let shared_code =
            Some(format!("{:?} {}:{}", test.suites, test.get("line"), test.get("col")));
        let selector = Selector {
            shared_code,
            ..Selector::new(&test.suites.concat(), &[test.get("name"), name])
        };
        notes.tests.push(NotedTest {
            classname: classname.into(),
            name: name.into(),
            selector,
            ..NotedTest::default()
        });
    }
    let console = clean(&context.console(), &[]).into_owned();
    let uncaught = console.lines().find(|line| line.ends_with(" (uncaught error)"));
    notes.errors.extend(uncaught.filter(|_| exit_code != 0).map(String::from));
    let doubts = [
        (launch.arguments.has(&["--fail-fast"]), "deno stops at a failure"),
        (launch.arguments.has(&["--coverage-threshold"]), "a coverage threshold may fail deno too"),
        // Its filter leaves these out, and `only` fails a run whose tests pass.
        (
            !launch.arguments.has(&["--filter"]) && console.contains(" filtered out"),
            "`only` may fail deno too",
        ),
    ];
    let has_failure =
        cases.iter().any(|case| case.result.as_deref().is_some_and(|it| it != "skipped"));
    notes.left_out =
        doubts.iter().find(|(holds, _)| *holds && has_failure).map(|(_, why)| (*why).into());
    vec![("results/deno.notes", json!(notes).to_string())]
}
