//! What is wrong with the evidence, rather than with one test.

use std::sync::Arc;

use super::enum_with_names;
use crate::text::Masked;

enum_with_names! {
    Code {
        NoTests = "no_tests",
        NoResults = "no_results",
        SuiteError = "suite_error",
        UnexplainedFailures = "unexplained_failures",
        Interrupted = "interrupted",
        NotRun = "not_run",
        RunnerFailed = "runner_failed",
        UnverifiedExit = "unverified_exit",
        MissingReport = "missing_report",
        LeftOut = "left_out",
        DataRace = "data_race",
        StaleRerun = "stale_rerun",
        StaleReport = "stale_report",
        UnsupportedFormat = "unsupported_format",
        UnreadFailure = "unread_failure",
        EmptyReport = "empty_report",
        NotAReport = "not_a_report",
        SecondCopy = "second_copy",
        OtherRecordings = "other_recordings",
        Repaired = "repaired",
        UnknownStatus = "unknown_status",
        RepeatedId = "repeated_id",
        UnreadableHistory = "unreadable_history",
        UnrelatedRuns = "unrelated_runs",
        UnorderedRuns = "unordered_runs",
        NoHistory = "no_history",
        OwnBaseline = "own_baseline",
        NotRecorded = "not_recorded",
        IgnoredCommit = "ignored_commit",
        QuarantineExpired = "quarantine_expired",
        QuarantineUnused = "quarantine_unused",
        SharedId = "shared_id",
        AlwaysRetried = "always_retried",
        UnreadableConfig = "unreadable_config",
        NotTried = "not_tried",
        OtherFailure = "other_failure",
    }
}

enum_with_names! {
    Level {
        Deny = "deny",
        Warn = "warn",
    }
}

impl Code {
    /// Why a build fails for it.
    pub fn plain_words(self) -> String {
        let words = match self {
            Self::NoTests => "no test ran",
            Self::SuiteError => "something failed outside the tests",
            Self::UnexplainedFailures => "a report counts more failures than it shows",
            Self::Interrupted => "the tests did not finish",
            Self::NotRun => "a test could not start",
            Self::RunnerFailed => "the command failed, but not for a test",
            Self::UnverifiedExit => "nothing shows that the tests finished",
            Self::MissingReport => "results are missing",
            Self::LeftOut => "a failure may have kept something from running",
            Self::DataRace => "the tests have a data race",
            Self::StaleRerun => "a rerun is older than its run",
            Self::StaleReport => "an old report shows a failure",
            Self::UnsupportedFormat => "some results cannot be read",
            Self::UnreadFailure => "a failure is missing from the reports",
            Self::EmptyReport => "a part of the run has no results",
            Self::NoHistory => "no earlier run counts as history",
            Self::NotRecorded => "the run could not be recorded",
            _ => {
                return format!("the problem \"{}\" is denied", self.to_string().replace('_', " "));
            }
        };
        words.into()
    }

    /// Doubt fails the gate, so only what is known to be harmless is a warning.
    pub fn default_level(self) -> Level {
        match self {
            Self::EmptyReport
            | Self::NoResults
            | Self::NotAReport
            | Self::Repaired
            | Self::UnknownStatus
            | Self::RepeatedId
            | Self::UnreadableHistory
            | Self::UnrelatedRuns
            | Self::NoHistory
            | Self::OwnBaseline
            | Self::NotRecorded
            | Self::IgnoredCommit
            | Self::UnorderedRuns
            | Self::OtherRecordings
            | Self::SecondCopy
            | Self::AlwaysRetried
            | Self::UnreadableConfig
            | Self::NotTried
            | Self::OtherFailure
            | Self::QuarantineExpired
            | Self::QuarantineUnused
            | Self::SharedId => Level::Warn,
            _ => Level::Deny,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub code: Code,
    pub level: Level,
    pub message: Masked,
    /// The file it was found in.
    pub report: Option<String>,
    /// It is only a warning if the runner is known to have exited with 0.
    pub yields_to_exit_code: bool,
    /// It is none if the JUnit XML beside its file shows each of these.
    pub unread_failures: Vec<UnreadFailure>,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<Masked>) -> Self {
        Self {
            code,
            level: code.default_level(),
            message: message.into(),
            report: None,
            yields_to_exit_code: false,
            unread_failures: Vec::new(),
        }
    }

    pub fn in_report(mut self, source: &str) -> Self {
        self.report = Some(source.to_owned());
        self
    }
}

/// A failure in a file whose results are not counted, but must be found in those that are.
/// Each build tool spells a test in its own way, so it comes with all that it may be called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnreadFailure {
    /// The first is the one to show.
    pub names: Vec<Arc<str>>,
    /// What may stand as its classname. Empty if it is in no class, and then anything may.
    pub classes: Vec<Arc<str>>,
    /// It is a class, or another group of tests, that failed by itself.
    pub is_container: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Finding, Named};

    #[test]
    fn every_code_and_finding_has_one_entry_in_the_docs_under_its_level() {
        let code = |code: &Code| (format!("Level `{}`", code.default_level()), code.to_string());
        let findings = Finding::ALL.iter().map(|it| ("Findings".to_owned(), it.to_string()));
        let mut wanted = Vec::from_iter(Code::ALL.iter().map(code).chain(findings));
        let mut entries = Vec::new();
        for section in include_str!("../../docs/problems.md").split("\n## ").skip(1) {
            let heading = |text: &str| text.lines().next().unwrap().to_owned();
            for entry in section.split("\n### ").skip(1) {
                assert!(entry.contains("- Example: ") && entry.contains("- Remedy: "), "{entry}");
                entries.push((heading(section), heading(entry)));
            }
        }
        wanted.sort();
        entries.sort();
        assert_eq!(entries, wanted);
    }
}
