//! jest, through its own JSON.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::{Code, Problem, Selector};
use crate::runners::driver::{
    AttemptContext, Driver, Ended, Files, Launch, Listen, NotedTest, Notes, Obstacle, RESULTS,
    Reporting, Review, Takes, review_notes, script_literal, select_by_hook,
};
use crate::text::{brief, clean, tidy_path};

const OUTPUT: &str = "jest.json";
const FILTER: &str = "jest-filter.cjs";
const OUTPUT_FLAGS: [&str; 2] = ["--outputFile", "--output-file"];
/// What jest prints for an error after a test has ended. It then exits with 1, but its results do
/// not show the error.
const LATE_ERRORS: [&str; 2] = ["Cannot log after tests are done", "has been torn down"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Output {
    num_runtime_error_test_suites: usize,
    was_interrupted: bool,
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
}

pub const DRIVER: Driver = Driver {
    name: "jest",
    recognise,
    reporting: Reporting::ByArguments,
    failure_code: 1,
    endless_flags: &["--watch", "--watchAll", "--watch-all"],
    prepare,
    select,
    translate: Some(translate),
    review,
};

fn recognise(words: &[&str]) -> Option<usize> {
    match words {
        ["jest", ..] => Some(1),
        ["react-scripts" | "craco", "test", ..] => Some(2),
        _ => None,
    }
}

fn prepare(launch: &mut Launch, context: AttemptContext) -> Result<(), Obstacle> {
    let theirs = launch.arguments.value(&OUTPUT_FLAGS);
    launch.copy = theirs.map(|theirs| (context.folder.join(OUTPUT), theirs.into()));
    launch.arguments.remove(&OUTPUT_FLAGS, Takes::Value)?;
    // A jest that bails out writes no results at all.
    launch.arguments.discard(&["--bail", "-b"], Takes::OptionalValue);
    for flag in ["--bail=0", "--watch=false", "--watchAll=false", "--json"] {
        launch.arguments.add(flag);
    }
    launch.arguments.add(format!("--outputFile={}", context.path(OUTPUT)));
    launch.reports.push(context.folder.join(RESULTS));
    // A missed coverage threshold shows only there.
    launch.listen = Listen::Errors;
    Ok(())
}

fn select(
    launch: &mut Launch,
    tests: &[Selector],
    context: AttemptContext,
) -> Result<(), Obstacle> {
    select_by_hook(launch, tests, context)?;
    launch.files.push((FILTER, include_str!("jest-filter.cjs").to_owned()));
    launch.variables.push(("JEST_JUNIT_OUTPUT_FILE", context.path("jest-junit.xml")));
    let arguments = &mut launch.arguments;
    arguments.remove(&["--shard", "--filter"], Takes::Value)?;
    arguments.remove(&["-t", "--testNamePattern", "--test-name-pattern"], Takes::Value)?;
    arguments
        .discard(&["--coverage", "--collectCoverage", "--collect-coverage"], Takes::OptionalValue);
    // The user's reports and coverage stay those of the first attempt.
    if arguments.remove(&["--reporters"], Takes::Values).is_ok() {
        arguments.add("--reporters=default");
    }
    arguments.add("--coverage=false");
    arguments.add(format!("--filter={}", context.path(FILTER)));
    let titles: Vec<_> =
        tests.iter().flat_map(|test| &test.names).map(|title| script_literal(title)).collect();
    arguments.add(format!("--testNamePattern=^(?:{})$", titles.join("|")));
    Ok(())
}

fn translate(context: AttemptContext) -> Files {
    let text = context.machine.read_large(&context.folder.join(OUTPUT));
    let Ok(output) = serde_json::from_str::<Output>(&without_lone_surrogates(&text)) else {
        return Vec::new();
    };
    let (mut tests, mut notes) =
        (Vec::new(), Notes { ended: !output.was_interrupted, ..Notes::default() });
    for file in &output.test_results {
        let path = Path::new(&file.name);
        let path = path.strip_prefix(context.machine.working_directory()).unwrap_or(path);
        let path = tidy_path(&path.to_string_lossy());
        tests.extend(file.assertion_results.iter().map(|test| test.as_ctrf(&path)));
        notes.tests.extend(file.assertion_results.iter().map(|test| NotedTest {
            classname: path.clone(),
            name: test.full_name.clone(),
            selector: Selector::new(&file.name, &[&test.full_name]),
            is_unreached: false,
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
        ("results/jest.notes", json!(notes).to_string()),
    ]
}

fn review(ended: Ended) -> Review {
    let (mut review, mut missed, mut has_late_error) = (review_notes(ended), None, false);
    // Jest prints these whole, and indents what a test prints.
    ended.read_console(&mut |line| {
        let line = clean(line, &[]);
        let is_missed = line.starts_with("Jest: ")
            && (line.contains("threshold") || line.contains("Coverage data"));
        if is_missed && missed.is_none() {
            missed = Some(brief(&line));
        }
        // Node ends the report of a crash with its version.
        has_late_error |=
            LATE_ERRORS.iter().any(|sign| line.contains(sign)) || line.starts_with("Node.js v");
    });
    let missed = missed.filter(|_| ended.exit_code != 0);
    review.problems.extend(missed.map(|line| Problem::new(Code::SuiteError, line)));
    // The failed test itself may be to blame, as after a time-out.
    let went_on = "something went on after its test had ended, which can fail jest too";
    review.doubt((has_late_error && ended.has_failure()).then_some(went_on));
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
