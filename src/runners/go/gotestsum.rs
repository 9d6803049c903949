//! `go test` behind gotestsum, which stays in charge of the first attempt and of its own reruns.

use super::console::Console;
use super::driver::DRIVER as GO;
use crate::runners::driver::{
    Abilities, Arguments, AttemptContext, CONSOLE, Driver, Ended, Launch, Obstacle, Review, Takes,
    WayIn,
};

const JSON_FILE: [&str; 1] = ["--jsonfile"];

pub const DRIVER: Driver = Driver {
    way_in: WayIn::Path(&["gotestsum"]),
    recognise: |words| {
        (words.first() == Some(&"gotestsum") && words.get(1) != Some(&"tool")).then_some(1)
    },
    idle_flags: &["--version", "--help", "-h", "--raw-command"],
    endless_flags: &["--watch"],
    prepare,
    reprint: |_, _| Some(Box::new(Console::new(false))),
    review,
    abilities: Abilities { own_arguments: |_| None, ..GO.abilities },
    ..GO
};

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    // Its reports, and the command that it runs after the tests, belong to the first attempt.
    if context.options.is_rerun() {
        *launch = as_go_test(launch, context);
        return (GO.prepare)(launch, context);
    }
    let arguments = &mut launch.arguments;
    let theirs = arguments.value(&JSON_FILE).map(String::from);
    let theirs = theirs.or_else(|| context.machine.variable("GOTESTSUM_JSONFILE"));
    launch.copy = theirs.map(|theirs| (context.folder.join(CONSOLE), theirs.into()));
    arguments.remove(&JSON_FILE, Takes::Value);
    arguments.own.insert(0, format!("--jsonfile={}", context.path(CONSOLE)));
    if context.options.without_cache {
        launch.add_to("GOFLAGS", ' ', "-count=1", context);
    }
    launch.has_own_reruns = launch.arguments.has(&["--rerun-fails"]);
    launch.reports.push(context.folder.join(CONSOLE));
    Ok(())
}

fn review(ended: Ended) -> Review {
    if ended.context.options.is_rerun() {
        return (GO.review)(ended);
    }
    // Nothing has told it to go on after a failure.
    let mut context = ended.context;
    context.options.to_the_end = false;
    let mut review =
        (GO.review)(Ended { launch: &as_go_test(ended.launch, context), context, ..ended });
    let stops = ended.has_failure() && ended.launch.arguments.has(&["--max-fails"]);
    review.doubt(stops.then_some("gotestsum may have stopped at --max-fails"));
    review
}

/// The `go test` that it starts.
fn as_go_test(launch: &Launch, context: AttemptContext) -> Launch {
    let Arguments { own, rest } = &launch.arguments;
    let mut arguments = Arguments::new(rest.get(1..).unwrap_or_default());
    let is_package = |word: &&String| word.starts_with('.');
    let packages = launch.arguments.value(&["--packages"]).map(String::from);
    match packages.or_else(|| context.machine.variable("TEST_DIRECTORY")) {
        Some(packages) => arguments.own.extend(packages.split_whitespace().map(String::from)),
        None if rest.is_empty() => match own.iter().rev().take_while(is_package).count() {
            0 => arguments.add("./..."),
            count => arguments.own.extend_from_slice(&own[own.len() - count..]),
        },
        None => {}
    }
    Launch { start: vec!["go".into(), "test".into()], arguments, ..Launch::default() }
}
