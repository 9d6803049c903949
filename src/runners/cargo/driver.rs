//! `cargo test`, through its console: on stable Rust it writes nothing else.

use std::collections::BTreeSet;

use super::console::{self, DOCTESTS};
use crate::model::{Runner, Selector};
use crate::runners::driver::{
    Abilities, Arguments, AttemptContext, Discovery, Driver, Files, Launch, Listen, Obstacle,
    Reprint, Takes, WayIn, WithoutTests, ends_of_id, files_of_notes, review_notes,
};

const QUIET: [&str; 2] = ["-q", "--quiet"];

pub const DRIVER: Driver = Driver {
    name: "cargo",
    way_in: WayIn::Path(&["cargo"]),
    recognise,
    idle_flags: &["--no-run", "--help", "-h", "--message-format"],
    without_tests: WithoutTests::Passes,
    failure_codes: 101..=101,
    endless_flags: &[],
    prepare,
    select,
    reprint: |_, _| Some(Box::new(WithoutMessages)),
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(translate),
    review: review_notes,
};

const ABILITIES: Abilities = Abilities {
    has_workers: true,
    discovery: Discovery::Id(ends_of_id),
    own_arguments: |command| {
        let test = command.only_test().filter(|test| test.task != DOCTESTS)?;
        let mut arguments = command.arguments;
        narrow(&mut arguments, std::slice::from_ref(test)).ok().map(|()| arguments.words())
    },
    ..Abilities::NONE
};

fn recognise(words: &[&str]) -> Option<usize> {
    let ["cargo", rest @ ..] = words else { return None };
    let is_value =
        |index: usize| index > 0 && ["--color", "--config", "-Z"].contains(&rest[index - 1]);
    let flags = (0..rest.len())
        .take_while(|index| rest[*index].starts_with(['+', '-']) || is_value(*index))
        .count();
    let ["test" | "t", arguments @ ..] = &rest[flags..] else { return None };
    // These ask the test binaries for something else, or for a format that a later step may read.
    let is_other =
        |word: &&str| ["--list", "--help"].contains(word) || word.starts_with("--format");
    (!arguments.iter().any(is_other)).then_some(flags + 2)
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    // A quiet cargo names neither its binaries nor their tests.
    for words in [&mut launch.start, &mut launch.arguments.own, &mut launch.arguments.rest] {
        words.retain(|word| !QUIET.contains(&&**word));
        words
            .iter_mut()
            .filter(|word| ["-qr", "-rq"].contains(&word.as_str()))
            .for_each(|word| *word = "-r".into());
    }
    launch.variables.push(("CARGO_TERM_QUIET", "false".into()));
    // It says which package and target each binary is of.
    launch.arguments.add("--message-format=json-render-diagnostics");
    if context.options.to_the_end && !launch.arguments.has(&["--no-fail-fast"]) {
        launch.arguments.add("--no-fail-fast");
    }
    launch.listen = Listen::Both;
    launch.reports.push(context.results());
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    launch.variables.extend(context.is_exact().then(|| ("RUST_TEST_THREADS", "1".into())));
    narrow(&mut launch.arguments, tests)
}

/// The packages stay as they are, since another choice of them could build with other features.
fn narrow(arguments: &mut Arguments, tests: &[Selector]) -> Result<(), Obstacle> {
    let targets = BTreeSet::from_iter(tests.iter().map(|test| &*test.task));
    let has_doctests = targets.contains(DOCTESTS);
    if has_doctests && targets.len() > 1 {
        return Err("cargo cannot select doctests together with other tests".into());
    }
    let all = ["--lib", "--bins", "--tests", "--examples", "--benches", "--all-targets", DOCTESTS];
    // A selector that is guessed from an id has no target.
    if !targets.contains("") {
        arguments.remove(&all, Takes::Nothing);
        arguments.remove(&["--bin", "--test", "--example", "--bench"], Takes::Value);
        targets.into_iter().for_each(|target| arguments.add(target));
    }
    if arguments.rest.is_empty() {
        arguments.rest.push("--".into());
    }
    if !has_doctests && !arguments.rest.iter().any(|word| word == "--exact") {
        arguments.rest.push("--exact".into());
    }
    // rustdoc splits a filter at its spaces, so a doctest is selected by its file.
    let names = tests.iter().filter_map(|test| test.names.first()?.split(' ').next());
    arguments.rest.extend(BTreeSet::from_iter(names).into_iter().map(String::from));
    Ok(())
}

fn translate(context: AttemptContext, launch: &Launch, exit_code: i64) -> Files {
    let mut notes = console::read(&context.console(), exit_code == 0);
    if exit_code != 0 && !launch.arguments.has(&["--no-fail-fast"]) && !notes.tests.is_empty() {
        notes.left_out = Some("cargo stops at the first binary that fails".into());
    }
    files_of_notes(Runner::Cargo, notes, context)
}

/// Leaves out the messages that only the driver asked for.
struct WithoutMessages;

impl Reprint for WithoutMessages {
    fn line(&mut self, line: &str, shown: &mut String) {
        shown.push_str(if console::is_message(line) { "" } else { line });
    }

    fn end(&mut self, _: &mut String) {}
}
