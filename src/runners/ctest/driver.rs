//! CTest, through its JUnit report.

use std::path::Path;

use serde_json::Value;

use crate::model::{Case, Code, Completion, Problem, Selector};
use crate::runners::driver::{
    Abilities, AttemptContext, Discovery, Driver, Ended, Launch, Listen, Obstacle, Review, Takes,
    WayIn, WithoutTests, ends_of_id,
};
use crate::text::brief;

/// Why it skips a test whose set-up test failed.
pub const FIXTURE_FAILED: &str = "Fixture dependency failed";
const REPORT: &str = "ctest.xml";
/// With these it may stop early, or keep quiet about its errors.
const OPAQUE_FLAGS: [&str; 4] = ["--stop-on-failure", "--stop-time", "-Q", "--quiet"];
/// With these it may also build, or submit its results.
const DASHBOARD_FLAGS: [&str; 9] =
    ["-D", "--dashboard", "-T", "--test-action", "-M", "-S", "--script", "-SP", "--build-and-test"];

pub const DRIVER: Driver = Driver {
    name: "ctest",
    way_in: WayIn::Path(&["ctest"]),
    recognise: |words| matches!(words, ["ctest", ..]).then_some(1),
    idle_flags: &[
        "-N",
        "--show-only",
        "--version",
        "--help",
        "-h",
        "--print-labels",
        "--list-presets",
    ],
    without_tests: WithoutTests::WritesNothing,
    failure_codes: 8..=8,
    endless_flags: &[],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: None,
    review,
};

const ABILITIES: Abilities =
    Abilities { has_workers: true, discovery: Discovery::Id(ends_of_id), ..Abilities::NONE };

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let arguments = &mut launch.arguments;
    let build = Path::new(arguments.value(&["--test-dir"]).unwrap_or(""));
    let theirs = arguments.value(&["--output-junit"]).map(|theirs| build.join(theirs));
    launch.copy = theirs.map(|theirs| (context.folder.join(REPORT), theirs));
    arguments.remove(&["--output-junit"], Takes::Value);
    if context.options.to_the_end {
        arguments.remove(&["--stop-on-failure"], Takes::Nothing);
    }
    arguments.add("--output-junit");
    arguments.add(context.path(REPORT));
    launch.reports.push(context.folder.join(REPORT));
    // A command that fails after the tests shows only there.
    launch.listen = Listen::Errors;
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    if let Some(flag) = DASHBOARD_FLAGS.iter().find(|flag| launch.arguments.has(&[flag])) {
        return Err(format!("ctest {flag} may do more than test"));
    }
    if context.is_exact() {
        launch.arguments.own.extend(["-j", "1"].map(String::from));
    }
    // Each of these would widen the selection, or take its place.
    launch.arguments.remove(&["--rerun-failed"], Takes::Nothing);
    launch.arguments.remove(&["-U", "--union"], Takes::Value);
    let names =
        Vec::from_iter(tests.iter().flat_map(|test| &test.names).map(|name| literal_name(name)));
    // A range of numbers, which a preset may give too, would count only the selected tests.
    for word in ["-R", &format!("^({})$", names.join("|")), "-I", ",,"] {
        launch.arguments.add(word);
    }
    Ok(())
}

fn review(ended: Ended) -> Review {
    let selectors = ended.selectors(|_, name| Selector::new("", &[name]));
    let mut review = Review::new(completion(ended), selectors);
    ended.read_console(&mut |line| {
        if line.starts_with("Problem executing ") && review.problems.is_empty() {
            let message = format!("CTest says: {}", line.trim());
            review.problems.push(Problem::new(Code::SuiteError, message));
        }
    });
    review.problems.extend(unasked_skip(ended));
    review
}

/// CTest's expressions know no other escape than a backslash.
fn literal_name(name: &str) -> String {
    let escape = |sign: char| sign.is_ascii_punctuation().then_some('\\').into_iter().chain([sign]);
    name.chars().flat_map(escape).collect()
}

fn completion(ended: Ended) -> Completion {
    let (arguments, machine) = (&ended.launch.arguments, ended.context.machine);
    let includes_more = |text: &str| {
        serde_json::from_str::<Value>(text).ok().is_none_or(|file| file.get("include").is_some())
    };
    let may_stop = |text: String| text.contains("stopOnFailure") || includes_more(&text);
    let presets = ["CMakePresets.json", "CMakeUserPresets.json"].into_iter();
    let mut presets = presets.filter_map(|file| machine.read(file.as_ref()));
    match OPAQUE_FLAGS.iter().chain(&DASHBOARD_FLAGS).find(|flag| arguments.has(&[flag])) {
        _ if !ended.has_failure() => Completion::Complete,
        Some(flag) => {
            Completion::left_out(format!("ctest {flag} does not show that it got to the end"))
        }
        None if arguments.has(&["--preset"]) && presets.any(may_stop) => {
            Completion::left_out("the preset may stop at a failure")
        }
        None => Completion::Complete,
    }
}

/// CTest fails for any skip that a test did not ask for, which a failed test would hide.
fn unasked_skip(ended: Ended) -> Option<Problem> {
    let is_unasked = |message: &str| !message.starts_with("SKIP_") && message != FIXTURE_FAILED;
    let mut skips = ended.run.cases().flat_map(Case::faults).filter(|fault| fault.is_skip);
    let skip = skips.find(|skip| is_unasked(skip.message.original()))?;
    let mut known = ended.run.reports.iter().flat_map(|report| &report.problems);
    (ended.has_failure() && known.all(|problem| problem.code != Code::NotRun)).then(|| {
        Problem::new(Code::NotRun, format!("CTest could not run a test: {}", brief(&skip.message)))
    })
}
