//! jest, through its own JSON.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::{Code, Problem, Selector};
use crate::runners::driver::{
    Abilities, AttemptContext, Driver, Ended, Files, LONGEST_PATTERN, Launch, NotedTest, Notes,
    Obstacle, RESULTS, Review, Takes, WayIn, WithoutTests, readable_pattern, review_notes,
    script_literal, select_by_hook,
};
use crate::text::{clean, tidy_path};

const OUTPUT: &str = "jest.json";
const NOTES: &str = "results/jest.notes";
const FILTER: &str = "jest-filter.cjs";
const OUTPUT_FLAGS: [&str; 2] = ["--outputFile", "--output-file"];
const NAME_FLAGS: [&str; 3] = ["-t", "--testNamePattern", "--test-name-pattern"];
const COVERAGE_FLAGS: [&str; 3] = ["--coverage", "--collectCoverage", "--collect-coverage"];
const FAILURE_CODE_FLAGS: [&str; 2] = ["--testFailureExitCode", "--test-failure-exit-code"];
/// Where the filter writes what it saw, if it was loaded to watch jest.
const SEEN: &str = "seen.json";
/// Those that the user gave.
const ARGUMENTS: &str = "arguments.json";

/// What fails jest beside its tests, and is not in its results.
#[derive(Deserialize)]
struct Seen {
    missed_threshold: bool,
    has_other_verdict: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Output {
    num_runtime_error_test_suites: usize,
    was_interrupted: bool,
    success: bool,
    start_time: f64,
    snapshot: Value,
    test_results: Vec<File>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    name: String,
    status: String,
    message: String,
    end_time: f64,
    assertion_results: Vec<Test>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Test {
    full_name: String,
    status: String,
    duration: Option<f64>,
    failure_messages: Option<Vec<String>>,
    invocations: Option<usize>,
    retry_reasons: Vec<Value>,
    location: Value,
}

pub const DRIVER: Driver = Driver {
    name: "jest",
    way_in: WayIn::Node(&[
        ("jest/bin/jest.js", "jest"),
        ("jest-cli/bin/jest.js", "jest"),
        ("react-scripts/bin/react-scripts.js", "react-scripts"),
        ("craco/dist/bin/craco.js", "craco"),
        ("craco/bin/craco.js", "craco"),
    ]),
    recognise,
    idle_flags: &[
        "--version",
        "-v",
        "--help",
        "-h",
        "--listTests",
        "--list-tests",
        "--showConfig",
        "--show-config",
        "--clearCache",
        "--clear-cache",
        "--init",
    ],
    without_tests: WithoutTests::Fails { own_code: None },
    failure_codes: 1..=1,
    endless_flags: &["--watch", "--watchAll", "--watch-all"],
    prepare,
    select,
    reprint: |_, _| None,
    abilities: ABILITIES,
    after_tests: |_, _| false,
    translate: Some(translate),
    review,
};

const ABILITIES: Abilities = Abilities {
    own_arguments: |mut command| {
        command.arguments.remove(&NAME_FLAGS, Takes::Value);
        command.arguments.remove(&COVERAGE_FLAGS, Takes::OptionalValue);
        let test = command.only_test_beside(&[])?;
        let (file, title) =
            (command.relative(&test.container), readable_pattern(test.names.first()?));
        command.with(["--coverage=false", "-t", &format!("^{title}$"), "--runTestsByPath", &file])
    },
    ..Abilities::OF_HOOK
};

fn recognise(words: &[&str]) -> Option<usize> {
    match words {
        ["jest", ..] => Some(1),
        ["react-scripts" | "craco", "test", ..] => Some(2),
        _ => None,
    }
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    launch.seed_node(context);
    if let Some(seed) = context.random_seed().filter(|_| launch.arguments.has(&["--randomize"])) {
        launch.arguments.remove(&["--seed"], Takes::Value);
        launch.arguments.add(format!("--seed={}", seed as i32));
    }
    launch.add_file(ARGUMENTS, json!(launch.arguments.words()).to_string());
    let theirs = launch.arguments.value(&OUTPUT_FLAGS);
    launch.copy = theirs.map(|theirs| (context.folder.join(OUTPUT), theirs.into()));
    let is_printed = theirs.is_none() && launch.arguments.has(&["--json"]);
    launch.prints = is_printed.then(|| context.folder.join(OUTPUT));
    launch.arguments.remove(&OUTPUT_FLAGS, Takes::Value);
    // A jest that bails out writes no results at all.
    launch.arguments.remove(&["--bail", "-b"], Takes::OptionalValue);
    for flag in
        ["--bail=0", "--watch=false", "--watchAll=false", "--testLocationInResults", "--json"]
    {
        launch.arguments.add(flag);
    }
    launch.arguments.add(format!("--outputFile={}", context.path(OUTPUT)));
    launch.reports.push(context.folder.join(RESULTS));
    if context.options.to_the_end {
        launch.arguments.remove(&FAILURE_CODE_FLAGS, Takes::Value);
        launch.arguments.add(format!("{}=0", FAILURE_CODE_FLAGS[0]));
    }
    // A filter is the one module that a flag can load into jest and that still lets the user's own work.
    launch.arguments.remove(&["--filter"], Takes::Value);
    launch.arguments.add(format!("--filter={}", context.path(FILTER)));
    launch.add_file(FILTER, include_str!("jest-filter.cjs"));
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    select_by_hook(launch, tests, context)?;
    if context.is_exact() {
        launch.add_file("jest-order.cjs", include_str!("jest-order.cjs"));
        launch.arguments.remove(&["--maxWorkers", "--max-workers", "-w"], Takes::Value);
        launch.arguments.remove(&["--runInBand", "--run-in-band", "-i"], Takes::Nothing);
        launch.arguments.add("--runInBand");
    }
    launch.variables.push(("JEST_JUNIT_OUTPUT_FILE", context.path("jest-junit.xml")));
    let arguments = &mut launch.arguments;
    arguments.remove(&["--shard"], Takes::Value);
    arguments.remove(&COVERAGE_FLAGS, Takes::OptionalValue);
    // The user's reports and coverage stay those of the first attempt.
    arguments.remove(&["--reporters"], Takes::Values);
    arguments.add("--reporters=default");
    arguments.add("--coverage=false");
    let titles: Vec<_> =
        tests.iter().flat_map(|test| &test.names).map(|title| script_literal(title)).collect();
    let pattern = format!("--testNamePattern=^(?:{})$", titles.join("|"));
    // Otherwise the files are run with the user's own selection.
    if pattern.len() <= LONGEST_PATTERN {
        arguments.remove(&NAME_FLAGS, Takes::Value);
        arguments.add(pattern);
    }
    Ok(())
}

fn translate(context: AttemptContext, _: &Launch, _: i64) -> Files {
    let text = context.machine.read_large(&context.folder.join(OUTPUT));
    let Ok(output) = serde_json::from_str::<Output>(&without_lone_surrogates(&text)) else {
        // Results that cannot be read may hold a failure, which the exit code may not show.
        let notes = Notes { held_back_code: true, ..Notes::default() };
        return Vec::from_iter((!text.is_empty()).then(|| (NOTES, json!(notes).to_string())));
    };
    let (ended, held_back_code) = (!output.was_interrupted, !output.success);
    let (mut tests, mut notes) = (Vec::new(), Notes { ended, held_back_code, ..Notes::default() });
    notes.root = Some((".".into(), "/".into()));
    for file in &output.test_results {
        let path = Path::new(&file.name);
        let path = path.strip_prefix(context.machine.working_directory()).unwrap_or(path);
        let path = tidy_path(&path.to_string_lossy());
        tests.extend(file.assertion_results.iter().map(|test| test.as_ctrf(&path)));
        notes.tests.extend(file.assertion_results.iter().map(|test| NotedTest {
            classname: path.clone(),
            name: test.full_name.clone(),
            selector: Selector {
                shared_code: Some(format!("{} {}", file.name, test.location)),
                ..Selector::new(&file.name, &[&test.full_name])
            },
            ..NotedTest::default()
        }));
        if file.status == "failed" && !file.has_failed_test() {
            let message = clean(&file.message, &[]).replace("● Test suite failed to run", "");
            notes.errors.push(format!("{path}: {}", message.trim().lines().next().unwrap_or("")));
        }
    }
    if output.num_runtime_error_test_suites > notes.errors.len() {
        notes.errors.push("a hook or a worker, which the log names".into());
    }
    let is_obsolete =
        ["unchecked", "filesRemoved"].iter().any(|count| output.snapshot[count].as_u64() > Some(0));
    if is_obsolete
        && output.test_results.iter().any(File::has_failed_test)
        && output.snapshot["failure"] == true
    {
        notes.left_out = Some("jest found obsolete snapshots, which may fail it too".into());
    }
    let stop = output.test_results.iter().map(|file| file.end_time).fold(0.0, f64::max);
    let results = json!({"tool": {"name": "jest"}, "summary": {"start": output.start_time, "stop": stop}, "tests": tests});
    vec![
        ("results/jest.json", json!({"results": results}).to_string()),
        (NOTES, json!(notes).to_string()),
    ]
}

fn review(ended: Ended) -> Review {
    let (mut review, context) = (review_notes(ended), ended.context);
    // The notes say only that jest would fail.
    review.held_back_code &= context.options.to_the_end;
    if review.held_back_code {
        let seen = context.machine.read_large(&context.folder.join(SEEN));
        let seen = serde_json::from_str::<Seen>(&seen).ok();
        let doubt = match seen {
            None => Some("mcp-qa could not see whether a reporter fails jest too"),
            Some(Seen { missed_threshold: true, .. }) => {
                let missed = "jest missed a coverage threshold, which the log names";
                review.problems.push(Problem::new(Code::SuiteError, missed));
                None
            }
            // The failed tests may be why it does.
            Some(seen) => seen.has_other_verdict.then_some("a reporter fails jest too"),
        };
        review.doubt(doubt.filter(|_| ended.has_failure()));
    }
    // The usual places of coverage and of jest-junit's report.
    review.own_files.extend(["coverage", "junit.xml"].map(Into::into));
    review
}

impl File {
    fn has_failed_test(&self) -> bool {
        self.assertion_results.iter().any(|test| test.status == "failed")
    }
}

impl Test {
    fn as_ctrf(&self, file: &str) -> Value {
        let attempt = |text: &str| {
            let message = text.split("\n    at ").next().unwrap_or(text);
            json!({"status": "failed", "message": message.strip_prefix("Error: ").unwrap_or(message), "trace": text})
        };
        let failures = self.failure_messages.iter().flatten().map(String::as_str);
        let earlier = self.retry_reasons.iter().filter_map(Value::as_str);
        let mut attempts: Vec<Value> = earlier.chain(failures).map(attempt).collect();
        let mut test = attempts.pop_if(|_| self.status == "failed").unwrap_or_else(|| json!({}));
        test["name"] = json!(self.full_name);
        test["filePath"] = json!(file);
        test["duration"] = json!(self.duration);
        test["retries"] = json!(self.invocations.unwrap_or(1).saturating_sub(1));
        test["retryAttempts"] = json!(attempts);
        test["status"] = json!(match &*self.status {
            "todo" | "disabled" => "skipped",
            status => status,
        });
        test
    }
}

/// JavaScript writes half of a character as an escape, which serde_json refuses. It writes whole
/// ones as they are.
fn without_lone_surrogates(json: &str) -> String {
    let pieces = json.split(r"\\").map(|piece| piece.replace(r"\ud", r"\uf"));
    pieces.collect::<Vec<_>>().join(r"\\")
}
