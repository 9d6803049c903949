//! `node --test`, through a reporter beside the user's own.

use std::collections::BTreeSet;

use crate::model::{Runner, Selector};
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Ended, LONGEST_PATTERN, Launch, Obstacle, Review, Takes,
    WayIn, WithoutTests, report_of_hook, review_notes, script_literal, select_by_hook,
};

/// Node leaves such a folder out of its coverage.
const EXITS: &str = "node_modules/exits.cjs";
const REPORTER: [&str; 1] = ["--test-reporter"];
const DESTINATION: [&str; 1] = ["--test-reporter-destination"];
/// Those whose value may be the next word, which is then no file.
const FLAGS_WITH_VALUE: &str = "-r --require --import --loader --experimental-loader -C --conditions --env-file \
    --env-file-if-exists --disable-warning --test-reporter --test-reporter-destination --test-name-pattern \
    --test-skip-pattern --test-concurrency --test-timeout --test-shard --test-isolation --test-global-setup \
    --test-coverage-include --test-coverage-exclude --test-coverage-lines --test-coverage-branches \
    --test-coverage-functions";

pub const DRIVER: Driver = Driver {
    name: "node",
    way_in: WayIn::Path(&["node"]),
    recognise: |words| {
        let ["node", rest @ ..] = words else { return None };
        rest[..flags(rest)].contains(&"--test").then_some(1)
    },
    idle_flags: &["--help", "-h", "--version", "-v"],
    without_tests: WithoutTests::MayBeUnseen,
    failure_codes: 1..=1,
    endless_flags: &["--watch"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(|context, _, _| report_of_hook(Runner::Node, context)),
    review,
};

const ABILITIES: Abilities = Abilities { has_random_seed: true, ..Abilities::NONE };

/// How many of the words come ahead of the files.
fn flags(words: &[&str]) -> usize {
    let is_value = |index: usize| {
        index > 0 && FLAGS_WITH_VALUE.split(' ').any(|flag| flag == words[index - 1])
    };
    (0..words.len())
        .find(|index| !words[*index].starts_with('-') && !is_value(*index))
        .unwrap_or(words.len())
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.seed_node(context);
    let version =
        context.machine.ask(&[launch.start[0].clone(), "--version".into()]).unwrap_or_default();
    let major = version
        .trim_start_matches('v')
        .split('.')
        .next()
        .and_then(|it| it.parse().ok())
        .unwrap_or(0);
    if major < 20 {
        // Its reporters are not told of files and lines.
        return Ok(());
    }
    launch.add_hook("reporter.cjs", include_str!("reporter.cjs"), context);
    launch.add_file(EXITS, include_str!("exits.cjs"));
    launch.add_file("usual.cjs", include_str!("usual.cjs"));
    let in_variable = context.machine.variable("NODE_OPTIONS").unwrap_or_default();
    let is_given = |flag: &[&str]| {
        launch.arguments.has(flag) || in_variable.split([' ', '=']).any(|word| word == flag[0])
    };
    // Each reporter needs a destination as soon as there are two.
    let mut ours = Vec::new();
    if !is_given(&REPORTER) {
        ours.push(format!("--test-reporter={}", file_url(&context.path("usual.cjs"))));
    }
    if !is_given(&DESTINATION) {
        ours.push("--test-reporter-destination=stdout".into());
    }
    ours.push(format!("--require={}", context.path(EXITS)));
    ours.push(format!("--test-reporter={}", file_url(&context.path("reporter.cjs"))));
    ours.push(format!("--test-reporter-destination={}", context.path("reporter.log")));
    let end = flags(&Vec::from_iter(launch.arguments.all()));
    launch.arguments.own.splice(end..end, ours);
    Ok(())
}

fn file_url(path: &str) -> String {
    let escaped =
        path.replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace('\\', "/");
    format!("file:///{}", escaped.trim_start_matches('/'))
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    select_by_hook(launch, tests, context)?;
    let arguments = &mut launch.arguments;
    let mut files = arguments.own.split_off(flags(&Vec::from_iter(arguments.all())));
    // From version 21 on, each is a glob. A test that a helper declares does not say which file runs it.
    let names_no_file =
        |file: &str| file.is_empty() || file.contains(['[', '{', '(', '*', '?', '!']);
    if !tests.iter().any(|test| names_no_file(&test.container)) {
        files = BTreeSet::from_iter(tests.iter().map(|test| test.container.clone()))
            .into_iter()
            .collect();
    }
    arguments.remove(&["--experimental-test-coverage"], Takes::Nothing);
    arguments.remove(
        &[
            "--test-shard",
            "--test-coverage-lines",
            "--test-coverage-branches",
            "--test-coverage-functions",
        ],
        Takes::Value,
    );
    // Version 20 matches only a test's own name, so a subtest is selected with its parents.
    let names = BTreeSet::from_iter(
        tests.iter().flat_map(|test| &test.names).map(|name| script_literal(name)),
    );
    let pattern = format!("--test-name-pattern=^(?:{})$", Vec::from_iter(names).join("|"));
    if pattern.len() <= LONGEST_PATTERN {
        arguments.remove(&["--test-name-pattern"], Takes::Value);
        arguments.add(pattern);
    }
    arguments.own.extend(files);
    Ok(())
}

fn review(ended: Ended) -> Review {
    let mut review = review_notes(ended);
    let words = Vec::from_iter(ended.launch.arguments.all().flat_map(|word| word.splitn(2, '=')));
    let files = words.windows(2).filter(|pair| pair[0] == DESTINATION[0]).map(|pair| pair[1]);
    let is_users = |file: &&str| {
        !["stdout", "stderr"].contains(file) && !file.starts_with(&ended.context.path(""))
    };
    review.own_files.extend(files.filter(is_users).map(Into::into));
    review
}
