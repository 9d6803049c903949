//! Reports, the runs that they make up, and where a run came from.

use jiff::Timestamp;

use super::{Case, Problem, Scope, TestId};

/// The results in one file.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub source: String,
    pub cases: Vec<Case>,
    pub scopes: Vec<Scope>,
    pub problems: Vec<Problem>,
    pub seconds: Option<f64>,
    pub started: Option<Timestamp>,
    /// A hash of the file's bytes, where the command needs one.
    pub digest: u128,
    /// Which of the files and directories that the paths matched it came from.
    pub part: usize,
}

impl Report {
    /// `numbers` holds the new number of each id.
    pub fn renumber(&mut self, numbers: &[TestId]) {
        self.cases.iter_mut().for_each(|case| case.id = numbers[case.id.index()]);
    }

    pub fn is_red(&self) -> bool {
        self.cases.iter().any(Case::is_red)
    }

    pub fn scope(&self, case: &Case) -> &Scope {
        &self.scopes[case.scope as usize]
    }
}

/// Which of a run's cases is meant. Unlike a reference, it can be kept beside the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CaseIndex {
    pub report: usize,
    pub case: usize,
}

/// One execution of a suite, in any number of reports.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub info: RunInfo,
    pub reports: Vec<Report>,
    /// Problems that belong to none of the reports.
    pub problems: Vec<Problem>,
}

impl Run {
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.reports.iter().flat_map(|report| &report.cases)
    }

    pub fn cases_by_report(&self) -> impl Iterator<Item = (&Report, &Case)> {
        let reports = self.reports.iter();
        reports.flat_map(|report| report.cases.iter().map(move |case| (report, case)))
    }

    /// The cases that are `wanted`, in order.
    pub fn find(&self, wanted: impl Fn(&Case) -> bool) -> Vec<CaseIndex> {
        let mut found = Vec::new();
        for (report, Report { cases, .. }) in self.reports.iter().enumerate() {
            let indexes = (0..cases.len()).filter(|case| wanted(&cases[*case]));
            found.extend(indexes.map(|case| CaseIndex { report, case }));
        }
        found
    }

    pub fn at(&self, index: CaseIndex) -> (&Report, &Case) {
        let report = &self.reports[index.report];
        (report, &report.cases[index.case])
    }

    pub fn case_mut(&mut self, index: CaseIndex) -> &mut Case {
        &mut self.reports[index.report].cases[index.case]
    }

    /// Removes the other cases, after which earlier indexes no longer hold.
    pub fn retain(&mut self, keep: impl Fn(CaseIndex) -> bool) {
        for (report, Report { cases, .. }) in self.reports.iter_mut().enumerate() {
            let mut indexes = 0..;
            cases.retain(|_| indexes.next().is_some_and(|case| keep(CaseIndex { report, case })));
        }
    }

    pub fn seconds(&self) -> Option<f64> {
        let known = self.reports.iter().filter_map(|report| report.seconds);
        known.reduce(|sum, seconds| sum + seconds)
    }

    /// Identifies the reports' bytes, whatever their paths and order.
    pub fn content(&self) -> u128 {
        let digests = self.reports.iter().map(|report| report.digest);
        digests.fold(0, u128::wrapping_add)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunInfo {
    /// The file or directory that stands for the run.
    pub source: String,
    pub started: Option<Timestamp>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The branch that its pull request would be merged into.
    pub target: Option<String>,
    pub ci_run: Option<CiRun>,
    pub recorded: Option<Recorded>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CiRun {
    pub id: String,
    /// Counts from 1.
    pub attempt: u32,
}

/// What is known only of a run that `record` wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    /// Equal for two copies of one recording.
    pub key: u128,
    /// [`Run::content`] of the reports that it was made from.
    pub content: u128,
    pub variant: Option<String>,
    pub at: Timestamp,
}

/// What a CI system, or the user, says about the build at hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The branch that a pull request would be merged into.
    pub target: Option<String>,
    pub ci_run: Option<CiRun>,
}
