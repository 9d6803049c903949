//! What Maven prints. Once it is told to go on after failures, its exit code no longer shows them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::{Code, Problem};
use crate::runners::driver::Ended;
use crate::text::{brief, clean, count};

/// Only these lines show that a JVM died, which leaves no report for its class.
const CRASHES: [&str; 7] = [
    "The forked VM terminated",
    "a timeout or other error in the fork",
    "a timeout in the fork",
    "There was an error in the forked process",
    "Error occurred in starting fork",
    "Crashed tests:",
    "failOnFlakeCount is set",
];

/// How scalatest fails. Its plugin obeys Surefire's switch, and has reports of its own.
const OTHER_FAILURES: [&str; 3] = [" TEST FAILED ***", " TESTS FAILED ***", " ABORTED ***"];

const FAILED_EXECUTION: &str = "There are test failures";

/// What the log shows and the reports do not, as when a module writes them elsewhere.
pub fn problem(ended: Ended) -> Option<Problem> {
    let lines = own_lines(ended);
    let says = |signs: &[&str]| {
        let line = lines.iter().find(|line| signs.iter().any(|sign| line.contains(sign)))?;
        Some(format!("Maven says: {}", brief(line)))
    };
    if let Some(crash) = says(&CRASHES) {
        return Some(Problem::new(Code::Interrupted, crash));
    } else if ended.exit_code != 0 {
        return None;
    }
    let failed_tests =
        lines.iter().filter_map(|line| failures_in_summary(line)).fold(0, usize::saturating_add);
    let failed_executions = lines.iter().filter(|line| line.contains(FAILED_EXECUTION)).count();
    let folders: BTreeSet<_> =
        ended.failures().map(|(report, _)| Path::new(&report.source).parent()).collect();
    let read = ended.failures().count();
    let unread = (failed_tests > read || failed_executions > folders.len()).then(|| {
        let read = count(read, "failure");
        format!("Maven's log shows more than the {read} in surefire-reports and failsafe-reports: give --report")
    });
    says(&OTHER_FAILURES).or(unread).map(|message| Problem::new(Code::UnexplainedFailures, message))
}

/// Those that tell of a failure, but for what was printed between the start and the end of a class.
fn own_lines(ended: Ended) -> Vec<String> {
    let (mut lines, mut own, mut running, mut is_parallel) =
        (Vec::new(), 0, BTreeSet::new(), false);
    ended.read_console(&mut |line| {
        let line = clean(line, &[]);
        // Another module's summary may then come at any time.
        is_parallel |= line.contains("Builder implementation with a thread count");
        let class_ended =
            line.split_once("Time elapsed: ").and_then(|(_, end)| end.split_once(" in "));
        let mut signs = CRASHES.iter().chain(&OTHER_FAILURES).chain([&FAILED_EXECUTION]);
        if let Some(class) = line.strip_prefix("[INFO] Running ") {
            own = if running.is_empty() { lines.len() } else { own };
            running.insert(class.trim().to_owned());
        } else if class_ended.is_some_and(|(_, class)| running.remove(class.trim())) {
            lines.truncate(if running.is_empty() && !is_parallel { own } else { usize::MAX });
        } else if signs.any(|sign| line.contains(sign)) || failures_in_summary(&line) > Some(0) {
            lines.push(line.into_owned());
        }
    });
    lines
}

/// From `Tests run: 4, Failures: 1, Errors: 0, Skipped: 0`. The line of one class has its time too.
fn failures_in_summary(line: &str) -> Option<usize> {
    let (_, counts) = line.split_once("Tests run: ").filter(|_| !line.contains("Time elapsed"))?;
    let number = |name| {
        counts.split(", ").find_map(|count| count.strip_prefix(name)?.trim().parse::<usize>().ok())
    };
    Some(number("Failures: ")?.saturating_add(number("Errors: ")?))
}
