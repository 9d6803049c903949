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

#[derive(Default)]
pub struct Console {
    crash: Option<String>,
    other_failure: Option<String>,
    /// The failures and errors in the summaries of all modules.
    failed_tests: usize,
    /// How many times a plugin said that it had any.
    failed_executions: usize,
}

impl Console {
    pub fn read(ended: Ended) -> Self {
        let mut console = Self::default();
        ended.read_console(&mut |line| {
            let line = clean(line, &[]);
            for (found, signs) in
                [(&mut console.crash, &CRASHES[..]), (&mut console.other_failure, &OTHER_FAILURES)]
            {
                if found.is_none() && signs.iter().any(|sign| line.contains(sign)) {
                    *found = Some(format!("Maven says: {}", brief(&line)));
                }
            }
            console.failed_tests =
                console.failed_tests.saturating_add(failures_in_summary(&line).unwrap_or(0));
            console.failed_executions += usize::from(line.contains("There are test failures"));
        });
        console
    }

    /// What it shows and the reports do not, as when a module writes them elsewhere.
    pub fn problem(self, ended: Ended) -> Option<Problem> {
        if let Some(crash) = self.crash {
            return Some(Problem::new(Code::Interrupted, crash));
        } else if ended.exit_code != 0 {
            return None;
        }
        let folders: BTreeSet<_> =
            ended.failures().map(|(report, _)| Path::new(&report.source).parent()).collect();
        let read = ended.failures().count();
        let unread = (self.failed_tests > read || self.failed_executions > folders.len()).then(|| {
            let read = count(read, "failure");
            format!("Maven's log shows more than the {read} in surefire-reports and failsafe-reports: give --report")
        });
        self.other_failure
            .or(unread)
            .map(|message| Problem::new(Code::UnexplainedFailures, message))
    }
}

/// From `Tests run: 4, Failures: 1, Errors: 0, Skipped: 0`. The line of one class has its time too.
fn failures_in_summary(line: &str) -> Option<usize> {
    let (_, counts) = line.split_once("Tests run: ").filter(|_| !line.contains("Time elapsed"))?;
    let number = |name| {
        counts.split(", ").find_map(|count| count.strip_prefix(name)?.trim().parse::<usize>().ok())
    };
    Some(number("Failures: ")?.saturating_add(number("Errors: ")?))
}
