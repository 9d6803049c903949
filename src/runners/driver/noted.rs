//! Results that come within a hook's notes, for the runners that write no report of use.

use serde_json::{Value, json};

use super::context::AttemptContext;
use super::launch::Files;
use super::notes::{NotedResult, Notes, read_notes};
use crate::model::{Named, Runner};

/// The report for the notes that a hook wrote. There is none if it never got to its end.
pub fn report_of_hook(runner: Runner, context: AttemptContext) -> Files {
    let all = Vec::from_iter(read_notes(context).into_iter().filter(|notes| notes.ended));
    // Beside the reports that a hook has taken from a cache, an empty one would only raise a warning.
    let files = context.machine.list(&context.results());
    let is_all_cached = all.iter().all(|notes| notes.tests.is_empty())
        && files.iter().any(|file| file.extension().is_some_and(|end| end == "xml"));
    Vec::from_iter((!all.is_empty() && !is_all_cached).then(|| report(runner, &all, context)))
}

/// The files that a hook would have written, for `notes` that a driver has made.
pub fn files_of_notes(runner: Runner, notes: Notes, context: AttemptContext) -> Files {
    let text = json!(notes).to_string();
    vec![report(runner, &[notes], context), ("results/driver.notes", text)]
}

fn report(runner: Runner, all: &[Notes], context: AttemptContext) -> (&'static str, String) {
    let tests = all.iter().flat_map(|notes| &notes.tests).filter_map(|noted| {
        let mut test = as_ctrf(noted.result.as_ref()?);
        (test["suite"], test["name"]) = (json!(noted.classname), json!(noted.name));
        Some(test)
    });
    let results =
        json!({"tool": {"name": runner.name()}, "summary": {}, "tests": Vec::from_iter(tests)});
    // Without times, two runs would have the same bytes, and a history would keep only one.
    ("results/noted.json", json!({"reportId": context.path(""), "results": results}).to_string())
}

fn as_ctrf(result: &NotedResult) -> Value {
    json!({
        "status": result.status,
        "message": result.message,
        "trace": result.trace,
        "duration": result.seconds.map(|seconds| seconds * 1e3),
        "filePath": result.file,
        "line": result.line,
        "retryAttempts": Vec::from_iter(result.earlier.iter().map(as_ctrf)),
    })
}
