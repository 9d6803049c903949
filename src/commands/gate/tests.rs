//! A simulated repository, built many times over with every mishap that CI has.
//!
//! Each build has two shards, which record their parts, and a job that judges and records them.
//! All failures have one message, so that no signature can save the gate.

use std::cell::Cell;
use std::fs;

use jiff::{SignedDuration, Timestamp};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use tempfile::TempDir;

use super::{GateRequest, RecordTo, gate};
use crate::answer::GateAnswer;
use crate::commands::{Context, RecordRequest, record};
use crate::config::{AskedExcuse, Paths};
use crate::input::Workspace;
use crate::model::{Build, CiRun, Decision};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flaky,
    /// Stable until a commit on main breaks it, which happens once.
    BrokenOnMain,
    /// Stable on main, but broken and mended again and again by changes.
    BrokenByChanges,
}

/// Each shard's tests: suite, name and kind. `#` is an address, which differs in every run.
const SHARDS: [[(&str, &str, Kind); 3]; 2] = [
    [
        ("api", "health", Kind::Flaky),
        ("api", "pays", Kind::BrokenByChanges),
        ("web", "health", Kind::BrokenOnMain),
    ],
    [
        ("db", "opens(Pool@#)", Kind::Flaky),
        ("db", "saves(Row@#)", Kind::BrokenOnMain),
        ("job", "health", Kind::BrokenByChanges),
    ],
];

/// Main, a pull request, one from a fork's own main, and a branch that is built without a target.
const BRANCHES: [(&str, Option<&str>); 4] =
    [("main", None), ("topic", Some("main")), ("main", Some("main")), ("spike", None)];

#[derive(Clone, Debug)]
struct Commit {
    number: usize,
    branch: usize,
    /// Whether each shard's stable test is broken.
    broken: [bool; 2],
    attempts: u32,
}

#[derive(Clone, Debug)]
struct Event {
    branch: usize,
    /// Breaks, or mends, the stable test of each shard.
    toggles: [bool; 2],
    /// Builds an earlier commit again instead, in these shards only.
    retry: Option<(Index, [bool; 2])>,
    /// Its build is slow, and ends after the next one.
    is_overtaken: bool,
    flakes: [bool; 2],
    /// The shard that is killed after its first test.
    killed: Option<usize>,
    /// A passing report of long ago is given as a rerun.
    has_stale_rerun: bool,
    clock_error_in_days: i64,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let sometimes = prop::bool::weighted;
    let code = (select(&[0, 0, 0, 0, 1, 2, 3][..]), [sometimes(0.2), sometimes(0.2)]);
    let turn = (
        prop::option::weighted(
            0.2,
            (any::<Index>(), select(&[[true, false], [false, true], [true; 2]][..])),
        ),
        sometimes(0.15),
    );
    let mishaps = (
        [sometimes(0.3), sometimes(0.3)],
        prop::option::weighted(0.1, 0..2_usize),
        sometimes(0.1),
        select(&[0, 0, 0, 0, 0, 0, -900, 900][..]),
    );
    let event =
        (code, turn, mishaps).prop_map(|((branch, toggles), (retry, is_overtaken), mishaps)| {
            let (flakes, killed, has_stale_rerun, clock_error_in_days) = mishaps;
            Event {
                branch,
                toggles,
                retry,
                is_overtaken,
                flakes,
                killed,
                has_stale_rerun,
                clock_error_in_days,
            }
        });
    vec(event, 24)
}

struct Repository {
    folder: TempDir,
    /// Its runner stops at the first failure.
    fails_fast: bool,
    commits: Vec<Commit>,
    builds: i64,
}

impl Repository {
    fn commit(&mut self, event: &Event) -> usize {
        let on_branch = || self.commits.iter().filter(|commit| commit.branch == event.branch);
        let broken = [0, 1].map(|shard| {
            let is_broken = on_branch().next_back().is_some_and(|last| last.broken[shard]);
            // A test that breaks a second time in the same way has flaked, for all that can be known.
            let stays_mended =
                event.branch == 0 && !is_broken && on_branch().any(|commit| commit.broken[shard]);
            is_broken != (event.toggles[shard] && !stays_mended)
        });
        self.commits.push(Commit {
            number: 1000 + self.commits.len(),
            branch: event.branch,
            broken,
            attempts: 0,
        });
        self.commits.len() - 1
    }

    /// `None` if the gate could not judge, which fails the build too.
    fn build(&mut self, index: usize, shards: [bool; 2], event: &Event) -> Option<GateAnswer> {
        self.commits[index].attempts += 1;
        self.builds += 1;
        let commit = &self.commits[index];
        let (branch, target) = BRANCHES[commit.branch];
        let hours = self.builds + 24 * event.clock_error_in_days;
        let context = Context {
            workspace: Workspace::at(self.folder.path().to_owned()),
            now: Timestamp::constant(1_800_000_000, 0) + SignedDuration::from_hours(hours),
            build: Build {
                is_in_ci: true,
                is_branch_local: false,
                default_branch: None,
                pull_request: None,
                commit: Some(format!("{:040x}", commit.number)),
                branch: Some(branch.into()),
                target: target.map(Into::into),
                ci_run: Some(CiRun { id: commit.number.to_string(), attempt: commit.attempts }),
            },
            watch: &(),
        };
        let parts = format!("parts/{}", commit.number);
        for shard in (0..2).filter(|shard| shards[*shard]) {
            let (report, exit_code) = self.run_shard(commit, shard, event, context.now);
            fs::write(self.folder.path().join("report.xml"), &report).unwrap();
            let stale = report
                .replace(FAILURE, "")
                .replace(&context.now.to_string(), "2019-01-01T00:00:00Z");
            fs::write(self.folder.path().join("rerun.xml"), stale).unwrap();
            let request = RecordRequest {
                paths: vec!["report.xml".into()],
                rerun: event.has_stale_rerun.then(|| "rerun.xml".into()).into_iter().collect(),
                into: parts.clone().into(),
                exit_code: vec![exit_code],
                ..RecordRequest::default()
            };
            record(&request, &context).unwrap();
        }
        let record = Some(RecordTo { folder: "history".into(), keep: None });
        let mut request =
            GateRequest { path: Paths(vec![parts.into()]), record, ..GateRequest::default() };
        request.settings.excuse = Some(vec![AskedExcuse::Flaky]);
        if commit.branch != 0 && self.builds % 2 == 0 {
            request.settings.excuse = Some(vec![AskedExcuse::Flaky, AskedExcuse::Preexisting]);
            request.settings.baseline = Some(Paths(vec!["history".into()]));
        }
        gate(&request, &context).ok()
    }

    fn run_shard(
        &self,
        commit: &Commit,
        shard: usize,
        event: &Event,
        now: Timestamp,
    ) -> (String, i64) {
        let breakable = if commit.branch == 0 { Kind::BrokenOnMain } else { Kind::BrokenByChanges };
        let (mut report, mut exit_code) = (String::new(), 0);
        for (suite, name, kind) in SHARDS[shard] {
            let fails = if kind == Kind::Flaky {
                event.flakes[shard]
            } else {
                kind == breakable && commit.broken[shard]
            };
            let name = name.replace('#', &format!("{:x}", 0x4f1c_0000 + self.builds));
            let case = format!(
                "<testcase classname='c' name='{name}'>{}</testcase>",
                if fails { FAILURE } else { "" }
            );
            report += &format!("<testsuite name='{suite}' timestamp='{now}'>{case}</testsuite>");
            exit_code = exit_code.max(i64::from(fails));
            if event.killed == Some(shard) {
                return (report, 137);
            } else if fails && self.fails_fast {
                break;
            }
        }
        (report, exit_code)
    }
}

const FAILURE: &str = "<failure message='timed out'/>";

#[test]
fn a_regression_of_a_stable_test_is_never_let_through() {
    let (regressions, rescued) = (Cell::new(0), Cell::new(0));
    let config = ProptestConfig {
        cases: 30,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 50,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let result = TestRunner::new(config).run(&(events(), any::<bool>()), |(events, fails_fast)| {
        let mut repository = Repository {
            folder: TempDir::new().unwrap(),
            fails_fast,
            commits: Vec::new(),
            builds: 0,
        };
        // Main is built before there is any change.
        let first = Event { branch: 0, retry: None, is_overtaken: false, ..events[0].clone() };
        let mut waiting: Vec<(usize, [bool; 2], &Event)> = Vec::new();
        for event in [&first].into_iter().chain(&events) {
            let retry =
                event.retry.map(|(index, shards)| (index.index(repository.commits.len()), shards));
            let retry = retry.filter(|(index, _)| repository.commits[*index].attempts > 0);
            let (index, shards) = retry.unwrap_or_else(|| (repository.commit(event), [true; 2]));
            waiting.push((index, shards, event));
            while let Some((index, shards, event)) = waiting.pop_if(|_| !event.is_overtaken) {
                let answer = repository
                    .build(index, shards, event)
                    .filter(|answer| answer.decision == Decision::Pass);
                let commit = &repository.commits[index];
                prop_assert!(
                    answer.is_none() || commit.broken == [false; 2],
                    "{commit:?}: {answer:#?}"
                );
                regressions.set(regressions.get() + usize::from(commit.broken != [false; 2]));
                rescued.set(
                    rescued.get()
                        + usize::from(answer.is_some_and(|answer| !answer.excused.is_empty())),
                );
            }
        }
        Ok(())
    });
    result.unwrap();
    // A gate that excused nothing would pass the test above, too.
    assert!(regressions.get() > 200 && rescued.get() > 20, "{regressions:?}, {rescued:?}");
}
