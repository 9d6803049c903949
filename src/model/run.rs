//! Reports, the runs that they make up, and where a run came from.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{Case, Decision, Problem, Scope, TestId};
use crate::text::Masked;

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
    /// The same, only if it holds a timestamp, which no second execution would write again.
    pub stamped_digest: Option<u64>,
    /// Which of the files and directories that the paths matched it came from.
    pub part: usize,
    /// It was read from a format other than JUnit XML, and so may be a second copy.
    pub is_other_format: bool,
    /// The suite hooks that ran after its last test, or all of them if it has none. They are noted
    /// on reading, since a run's outline is made without its tests' names.
    pub closing_hooks: BTreeSet<TestId>,
}

impl Report {
    /// `numbers` holds the new number of each id.
    pub fn renumber(&mut self, numbers: &[TestId]) {
        self.cases.iter_mut().for_each(|case| case.id = numbers[case.id.index()]);
        self.closing_hooks = self.closing_hooks.iter().map(|id| numbers[id.index()]).collect();
    }

    pub fn is_red(&self) -> bool {
        self.cases.iter().any(Case::is_red)
    }

    /// A copy with just this one of its cases.
    pub fn only(&self, case: &Case) -> Self {
        let (scopes, mut case) = (vec![self.scope(case).clone()], case.clone());
        case.scope = 0;
        Self { source: self.source.clone(), cases: vec![case], scopes, ..Self::default() }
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

    pub fn cases_where(&self, wanted: impl Fn(&Case) -> bool) -> Vec<(&Report, &Case)> {
        self.cases_by_report().filter(|(_, case)| wanted(case)).collect()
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
    /// See [`Build::is_branch_local`].
    pub is_branch_local: bool,
    /// The branch that its pull request would be merged into.
    pub target: Option<String>,
    /// The number of the pull request. The branches of two forks may have one name.
    pub pull_request: Option<String>,
    pub ci_run: Option<CiRun>,
    /// Those of its runners, as far as they are known.
    pub exit_codes: Vec<i64>,
    /// A command exited with 0 though a test failed, so that code does not show that it finished. Only
    /// older recordings say it like this, and newer ones by the problem `left_out`.
    pub is_exit_masked: bool,
    /// Its runners were told to pass without tests. A recording does not keep this.
    pub may_be_empty: bool,
    /// The test command as it is shown, if mcp-qa ran it.
    pub command: Option<String>,
    /// Equal for the rounds of one hunt. They tested the same code, and none of them is a build.
    pub hunt: Option<String>,
    /// That hunt gave each round another order.
    pub is_shuffled: bool,
    pub recorded: Option<Recorded>,
}

impl RunInfo {
    /// The time by which it is ordered.
    pub fn time(&self) -> Option<Timestamp> {
        self.recorded.as_ref().and_then(|recorded| recorded.ordered).or(self.started)
    }

    pub fn run_id(&self) -> Option<&str> {
        self.ci_run.as_ref().map(|run| run.id.as_str())
    }

    pub fn attempt(&self) -> Option<u32> {
        self.ci_run.as_ref().map(|run| run.attempt)
    }

    pub fn variant(&self) -> Option<&str> {
        self.recorded.as_ref()?.variant.as_deref()
    }

    /// That of the gate that recorded it.
    pub fn decision(&self) -> Option<Decision> {
        self.recorded.as_ref()?.decision
    }

    pub fn is_build(&self) -> bool {
        self.hunt.is_none()
    }

    /// Whether both are known to be of one build, in whichever attempt.
    pub fn is_same_build(&self, other: &Self) -> bool {
        self.run_id().is_some() && self.run_id() == other.run_id()
    }

    pub fn is_same_commit(&self, other: &Self) -> bool {
        self.commit.is_some() && self.commit == other.commit
    }

    /// Whether both are known to be of one commit, or of one build.
    pub fn is_same_code(&self, other: &Self) -> bool {
        self.is_same_commit(other) || self.is_same_build(other)
    }

    /// What people know it by. A recording's name is only a hash.
    pub fn label(&self) -> String {
        let Some(started) = self.started.filter(|_| self.recorded.is_some()) else {
            return self.source.clone();
        };
        let mut label = started.strftime("%F %R").to_string();
        label.extend(self.commit.iter().map(|commit| format!(" {commit:.8}")));
        label.extend(self.branch.iter().map(|branch| format!(" {branch}")));
        label
    }

    pub fn set_build(&mut self, build: &Build) {
        let Build { commit, branch, target, pull_request, ci_run, .. } = build.clone();
        (self.commit, self.branch, self.ci_run) = (commit, branch, ci_run);
        (self.target, self.pull_request) = (target, pull_request);
        self.is_branch_local = build.is_branch_local;
    }

    pub fn build(&self) -> Build {
        let Self { commit, branch, target, pull_request, ci_run, .. } = self.clone();
        let is_branch_local = self.is_branch_local;
        Build { commit, branch, is_branch_local, target, pull_request, ci_run, ..Build::default() }
    }

    /// Takes in what is known of another part of the same run.
    pub fn add_part(&mut self, part: &Self) {
        let time = self.time().into_iter().chain(part.time()).min();
        self.started = self.started.into_iter().chain(part.started).min();
        // A part whose runners all exited with 0 needed no gate to vouch for it.
        let vouched = |run: &Self| {
            let is_clean = !run.is_exit_masked
                && !run.exit_codes.is_empty()
                && run.exit_codes.iter().all(|code| *code == 0);
            run.decision().ok_or(is_clean)
        };
        let decision = match [vouched(self), vouched(part)] {
            both if both.contains(&Ok(Decision::Fail)) => Some(Decision::Fail),
            [Ok(_), Ok(_) | Err(true)] | [Err(true), Ok(_)] => Some(Decision::Pass),
            _ => None,
        };
        self.exit_codes.extend(&part.exit_codes);
        self.is_exit_masked |= part.is_exit_masked;
        self.may_be_empty &= part.may_be_empty;
        // No command of one shard runs the tests of all.
        self.command.take_if(|command| part.command.as_ref() != Some(command));
        if let Some(whole) = &mut self.recorded {
            let part = part.recorded.as_ref();
            whole.ordered = time.filter(|time| Some(*time) != self.started);
            whole.content = whole.content.wrapping_add(part.map_or(0, |part| part.content));
            whole.decision = decision;
            whole.reasons.extend(part.iter().flat_map(|part| part.reasons.clone()));
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CiRun {
    pub id: String,
    /// Counts from 1.
    pub attempt: u32,
}

/// What is known only of a recorded run.
#[derive(Clone, Debug, PartialEq)]
pub struct Recorded {
    /// Equal for two copies of one recording.
    pub key: u128,
    /// [`Run::content`] of the reports that it was made from.
    pub content: u128,
    pub variant: Option<String>,
    pub at: Timestamp,
    /// Stands in for its time if the clock was behind a run that the folder already held.
    pub ordered: Option<Timestamp>,
    /// That of the gate that recorded it.
    pub decision: Option<Decision>,
    /// Why that gate failed it.
    pub reasons: Vec<Masked>,
}

/// What a CI system, or the user, says about the build at hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    pub is_in_ci: bool,
    pub default_branch: Option<String>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// Git gave the branch outside CI, where it only labels the run: one person's runs all count.
    pub is_branch_local: bool,
    /// The branch that a pull request would be merged into.
    pub target: Option<String>,
    /// The number of the pull request. The branches of two forks may have one name.
    pub pull_request: Option<String>,
    pub ci_run: Option<CiRun>,
}
