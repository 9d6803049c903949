//! A simulated repository whose every commit is built with `run --reruns 2`.
//!
//! All failures have one message, so that no signature can save the gate, and the ids of the builds are
//! not in the order of the commits.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64;

use super::tests::{hook_folder, start_runners};
use super::{RunRequest, run};
use crate::commands::Context;
use crate::commands::gate::RecordTo;
use crate::execute::process::{Exit, Job};
use crate::execute::{CommandExecutor, CommandRequest, Executor, Meet, Options};
use crate::input::Workspace;
use crate::model::{Build, CiRun, Decision, Selector};

const TESTS: usize = 40;
/// How many of a hundred executions fail, for each of the first tests.
const FLAKY: [usize; 3] = [20, 12, 8];
/// The rows of one table.
const ROWS: std::ops::Range<usize> = 3..7;
/// It registers an exit handler, and no change breaks it.
const LAST: usize = TESTS - 1;
const SNAPSHOT: &str = "invoice.snap";

/// What a commit does to the test with this number.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    None,
    Breaks(usize),
    /// It fails after the other tests, and passes alone.
    LeaksInto(usize),
    /// The same, and the next test is broken.
    LeaksAndBreaks(usize),
    /// It fails once, and writes the snapshot that it lacked.
    DropsSnapshot(usize),
    /// It fails in every second execution.
    MakesFlaky(usize),
    /// One row fails, whose position differs in each process.
    BreaksRow,
    /// The runner fails after its tests, whatever their results.
    AddsSecondCause,
}

struct Repository {
    folder: TempDir,
    random: AtomicU64,
    change: Change,
    builds: i64,
    executions: AtomicUsize,
}

impl Repository {
    /// With a history of commits that break nothing.
    fn new(seed: u64) -> Self {
        let mut repository = Self {
            folder: TempDir::new().unwrap(),
            random: AtomicU64::new(seed << 32),
            change: Change::None,
            builds: 0,
            executions: AtomicUsize::new(0),
        };
        for _ in 0..30 {
            repository.passes(Change::None);
        }
        repository
    }

    fn below(&self, limit: usize) -> usize {
        (xxh3_64(&self.random.fetch_add(1, Relaxed).to_le_bytes()) % limit as u64) as usize
    }

    /// Builds one more commit on main, in a fresh checkout.
    fn passes(&mut self, change: Change) -> bool {
        (self.change, self.builds) = (change, self.builds + 1);
        self.executions.store(0, Relaxed);
        let _ = fs::remove_file(self.folder.path().join(SNAPSHOT));
        let context = Context {
            workspace: Workspace::at(self.folder.path().to_owned()),
            now: Timestamp::constant(1_800_000_000, 0) + SignedDuration::from_hours(self.builds),
            build: Build {
                is_in_ci: true,
                commit: Some(format!("{:040x}", self.builds)),
                branch: Some("main".into()),
                ci_run: Some(CiRun { id: self.below(1 << 30).to_string(), attempt: 1 }),
                ..Build::default()
            },
            watch: &(),
        };
        let command = CommandRequest { words: vec!["pytest".into()], ..CommandRequest::default() };
        let mut request =
            RunRequest { command, reruns: 2, rerun_limit: 20, ..RunRequest::default() };
        request.gate.record = Some(RecordTo { folder: "history".into(), keep: None });
        run(&request, self, &context).unwrap().gate.decision == Decision::Pass
    }

    fn fails(&self, test: usize, is_whole: bool, broken_row: usize) -> bool {
        let snapshot = self.folder.path().join(SNAPSHOT);
        match self.change {
            Change::Breaks(it) if it == test => true,
            Change::LeaksInto(it) | Change::LeaksAndBreaks(it) if it == test && is_whole => true,
            Change::LeaksAndBreaks(it) if it + 1 == test => true,
            Change::DropsSnapshot(it) if it == test => fs::File::create_new(snapshot).is_ok(),
            Change::MakesFlaky(it) if it == test => self.below(2) == 0,
            Change::BreaksRow if test == broken_row => true,
            _ => FLAKY.get(test).is_some_and(|rate| self.below(100) < *rate),
        }
    }
}

impl CommandExecutor for Repository {
    fn execute_and_meet(&self, job: Job, _: Options, meet: &Meet) -> io::Result<Exit> {
        start_runners(job, self, meet)
    }
}

/// It plays pytest, with mcp-qa's plugin.
impl Executor for Repository {
    fn execute(&self, job: Job) -> io::Result<Exit> {
        let folder = hook_folder(&job).unwrap();
        let selection = fs::read(folder.join("selection.json")).ok();
        let selection = selection.map(|it| serde_json::from_slice::<Vec<Selector>>(&it).unwrap());
        let tests = match &selection {
            Some(tests) => Vec::from_iter(tests.iter().map(|it| it.names[0].parse().unwrap())),
            None => Vec::from_iter(0..TESTS),
        };
        self.executions.fetch_add(tests.len(), Relaxed);
        let broken_row = ROWS.start + self.below(ROWS.len());
        let (mut cases, mut noted) = (String::new(), Vec::new());
        for test in &tests {
            let fails = self.fails(*test, selection.is_none(), broken_row);
            let failure = if fails { "<failure message='timed out'/>" } else { "" };
            cases += &format!("<testcase name='t{test}'>{failure}</testcase>");
            let shared_code = ROWS.contains(test).then_some("table");
            let selector = json!({"names": [test.to_string()], "shared_code": shared_code});
            noted.push(json!({"name": format!("t{test}"), "selector": selector}));
        }
        let notes =
            json!({"ended": true, "tests": noted, "held_back_code": cases.contains("<failure")});
        fs::write(folder.join("results/out.xml"), format!("<testsuite>{cases}</testsuite>"))?;
        fs::write(folder.join("results/out.notes"), notes.to_string())?;
        let code = i64::from(self.change == Change::AddsSecondCause && tests.contains(&LAST));
        Ok(Exit { code, ..Exit::default() })
    }

    fn is_told_to_stop(&self) -> bool {
        false
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn say(&self, _: &str) {}

    fn warn(&self, _: &str) {}
}

#[test]
fn no_command_that_would_fail_every_time_passes() {
    for seed in 0..3 {
        let mut repository = Repository::new(seed);
        for round in 0..15 {
            let change = match repository.below(6) {
                0 => Change::Breaks(repository.below(FLAKY.len())),
                // A test that breaks a second time in the same way has flaked, for all that can be known.
                1 => Change::Breaks(10 + round),
                2 => Change::LeaksInto(7),
                3 => Change::DropsSnapshot(8),
                4 => Change::BreaksRow,
                _ => Change::AddsSecondCause,
            };
            for _ in 0..=repository.below(3) {
                assert!(!repository.passes(change), "seed {seed}, round {round}: {change:?}");
            }
            repository.passes(Change::None);
        }
    }
}

#[test]
fn a_leak_that_was_first_seen_beside_a_regression_is_no_known_flake() {
    let mut repository = Repository::new(5);
    for _ in 0..3 {
        assert!(!repository.passes(Change::LeaksAndBreaks(7)));
        repository.passes(Change::None);
        assert!(!repository.passes(Change::LeaksInto(7)));
    }
}

/// The exception that no rerun can see.
#[test]
fn a_known_flake_that_now_fails_only_beside_the_others_is_caught_at_the_third_build() {
    for seed in 10..13 {
        let mut repository = Repository::new(seed);
        let builds = [(); 6].map(|()| repository.passes(Change::LeaksInto(0)));
        assert_eq!(builds[2..], [false; 4], "seed {seed}");
    }
}

#[test]
fn a_change_that_makes_a_steady_test_flaky_seldom_passes_with_a_retry() {
    let (mut repository, mut noticed, mut passed) = (Repository::new(20), 0, 0);
    for test in ROWS.end..LAST {
        let passes = repository.passes(Change::MakesFlaky(test));
        // Otherwise the test passed at the first try, and nothing could have shown the change.
        if !passes || repository.executions.load(Relaxed) >= 2 * TESTS + 10 {
            noticed += 1;
            passed += usize::from(passes);
        }
    }
    assert!(noticed >= 10 && passed * 5 <= noticed, "{passed} of {noticed}");
}

#[test]
fn flakes_are_cheap() {
    let (mut builds, mut green, mut executions) = (0, 0, 0);
    for seed in 30..34 {
        let mut repository = Repository::new(seed);
        for _ in 0..60 {
            let (passes, executed) =
                (repository.passes(Change::None), repository.executions.load(Relaxed));
            // Only the builds in which a test flaked count.
            if executed > TESTS {
                (builds, green) = (builds + 1, green + usize::from(passes));
                executions += executed;
            }
        }
    }
    let cost = executions as f64 / (builds * TESTS) as f64;
    let figures = format!("{green} of {builds} builds are green, at {cost:.2} times the tests");
    assert!(builds > 50 && green * 100 >= builds * 95 && cost <= 1.35, "{figures}");
}
