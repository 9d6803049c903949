//! What the test runners' own exit codes say. Some failures leave no trace in any report.

use std::ffi::OsStr;
use std::path::Path;

use foldhash::HashSet;

use crate::model::{Code, Level, Problem, Report, Run};
use crate::text::count;

/// One of the paths that the user gave.
pub struct GivenPath {
    pub name: String,
    /// The files and directories that it matched, as reports number them.
    pub parts: HashSet<usize>,
}

pub struct Exits<'a> {
    pub codes: &'a [i64],
    /// If there is one code for each of these, each code belongs to its path.
    pub given_paths: &'a [GivenPath],
    /// How many files and directories the run's paths matched.
    pub matched_paths: usize,
    /// How many reruns hold a failure, and so may have an exit code of their own.
    pub red_reruns: usize,
}

impl<'a> Exits<'a> {
    pub fn of_one_runner(codes: &'a [i64]) -> Self {
        Self { codes, given_paths: &[], matched_paths: 1, red_reruns: 0 }
    }

    /// For an attempt that is not judged by itself. Its empty directory is dropped later, and so could not
    /// fail the build in the code's place.
    pub fn add_unless_explained(&self, run: &mut Run) {
        let explains = |it: &Problem| it.level == Level::Deny && it.code != Code::EmptyReport;
        if !run.problems.iter().any(explains) {
            self.add_to(run);
        }
    }

    /// Adds the codes, and the problems that they show, to a run that has had no rerun yet.
    pub fn add_to(&self, run: &mut Run) {
        let Some(code) = self.codes.iter().find(|code| **code != 0) else {
            let problems = run.reports.iter_mut().flat_map(|report| &mut report.problems);
            let yielding =
                problems.filter(|problem| problem.yields_to_exit_code && !self.codes.is_empty());
            yielding.for_each(|problem| problem.level = Level::Warn);
            return run.info.exit_codes.extend(self.codes);
        };
        let problems = if self.codes.len() > 1 && self.codes.len() == self.given_paths.len() {
            self.path_by_path(run)
        } else {
            vec![signal(self.codes, run.reports.iter()), self.unexplained(run, *code)]
        };
        run.problems.extend(problems.into_iter().flatten());
        run.info.exit_codes.extend(self.codes);
        // A gate that recorded the run decided without these codes.
        run.info.recorded.iter_mut().for_each(|recorded| recorded.decision = None);
    }

    /// Only a path's own reports can explain its code.
    fn path_by_path(&self, run: &Run) -> Vec<Option<Problem>> {
        let problems = |(code, path): (&i64, &GivenPath)| {
            let reports = || run.reports.iter().filter(|report| path.parts.contains(&report.part));
            let finding = format!("{} here (codes go with paths in order)", no_test_failed(*code));
            let unexplained = (!reports().any(Report::is_red)).then(|| runner_failed(&finding));
            [signal(&[*code], reports()), unexplained]
                .map(|problem| Some(problem?.in_report(&path.name)))
        };
        let failed = self.codes.iter().zip(self.given_paths).filter(|(code, _)| **code != 0);
        failed.flat_map(problems).collect()
    }

    /// Each code that is not 0 needs a failure of its own: one shard's cannot stand for another's.
    fn unexplained(&self, run: &Run, code: i64) -> Option<Problem> {
        let failed = self.codes.iter().filter(|code| **code != 0).count();
        let red: Vec<&Report> = run.reports.iter().filter(|report| report.is_red()).collect();
        let (explained, noun, spare) = if self.codes.len() == self.matched_paths {
            (distinct(red.iter().map(|report| report.part)), "matched path", 0)
        } else if let Some(depth) = self.depth_of_shards(run) {
            (distinct(red.iter().map(|report| folder(report, depth))), "folder", 0)
        } else {
            (red.len(), "report", self.red_reruns)
        };
        let finding = if red.is_empty() {
            no_test_failed(code)
        } else if failed > explained + spare {
            format!(
                "{} failed, but tests failed in only {}",
                count(failed, "runner"),
                count(explained, noun)
            )
        } else {
            return None;
        };
        Some(runner_failed(&finding))
    }

    /// The depth at which the reports lie in as many folders as there are codes.
    fn depth_of_shards(&self, run: &Run) -> Option<usize> {
        let deepest = run.reports.iter().map(|report| folder(report, usize::MAX).len()).max()?;
        (1..=deepest).find(|depth| {
            distinct(run.reports.iter().map(|report| folder(report, *depth))) == self.codes.len()
        })
    }
}

fn signal<'r>(codes: &[i64], reports: impl Iterator<Item = &'r Report>) -> Option<Problem> {
    // A crash on Windows is a negative number, which some shells show unsigned.
    let is_signal = |code: &&i64| matches!(**code, ..0 | 129..=159 | 0x8000_0000..);
    let mut counts: Vec<i64> = reports.map(failures_in_exit_code).collect();
    if codes.len() == 1 {
        counts = vec![counts.iter().sum()];
    }
    let code = codes.iter().filter(is_signal).find(|code| {
        counts.iter().position(|count| count == *code).map(|at| counts.swap_remove(at)).is_none()
    })?;
    let message = format!("the runner was killed by a signal or crashed (exit code {code})");
    Some(Problem::new(Code::Interrupted, message))
}

fn no_test_failed(code: i64) -> String {
    format!("the runner exited with {code}, but no test failed")
}

fn runner_failed(finding: &str) -> Problem {
    let advice = "look in the log for a load error, a hook or a coverage threshold";
    Problem::new(Code::RunnerFailed, format!("{finding}: {advice}"))
}

/// The first components of a report's folder.
fn folder(report: &Report, depth: usize) -> Vec<&OsStr> {
    Path::new(&report.source).parent().into_iter().flatten().take(depth).collect()
}

/// How many of a report's failures its runner counts in its exit code.
fn failures_in_exit_code(report: &Report) -> i64 {
    let red = report.cases.iter().filter(|case| case.is_red());
    red.filter(|case| report.scope(case).runner.quirks().exits_with_failure_count).count() as i64
}

fn distinct<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> usize {
    items.collect::<HashSet<_>>().len()
}
