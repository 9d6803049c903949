//! From the files that attempts write to the verdict, with a script in place of processes.

use std::path::Path;
use std::sync::Mutex;
use std::{fs, io};

use serde_json::json;
use tempfile::TempDir;

use super::{RunRequest, run};
use crate::commands::{Context, HuntRequest, hunt};
use crate::execute::process::{Exit, Job, Stop};
use crate::execute::{
    CommandExecutor, CommandRequest, Executor, Meet, Options, RunnerCommand, Start,
};
use crate::input::Workspace;
use crate::model::{Build, Confirm, Level};
use crate::strategies::Hunt;

/// Plays one word for each attempt: a letter for each test (`P`, `F`, `S`, or `-` for absent), and
/// then the exit code. `u` notes a test that never ran, `e` an error outside the tests, `n` a hook that writes no notes, `x` a report
/// that is cut off, and `t` a time-out. With no letter for a test, it writes nothing.
struct Script {
    attempts: Mutex<Vec<&'static str>>,
    /// `w` for each attempt of the whole command, and `n` for a narrowed one.
    kinds: Mutex<String>,
}

/// That of an attempt of pytest.
pub fn hook_folder(job: &Job) -> Option<&Path> {
    job.variables.iter().find(|(name, _)| name == "PYTHONPATH")?.1.as_deref().map(Path::new)
}

/// Plays a command whose steps are joined by `&&`. Each is `pytest`, `FOLDER/pytest`, or another program.
pub fn start_runners(job: Job, executor: &dyn Executor, meet: &Meet) -> io::Result<Exit> {
    let mut exit = Exit::default();
    for step in job.words[0].split(" && ") {
        exit = match step.strip_suffix("pytest") {
            Some(folder) => {
                let command = RunnerCommand::new("pytest", &["pytest".into()], 1).unwrap();
                let directory = job.directory.join(folder);
                let process_id = u32::from(step != job.words[0]);
                Exit {
                    code: meet(Start { command, directory, process_id }, executor),
                    ..Exit::default()
                }
            }
            None => executor.execute(Job::new(vec![step.into()], &job.directory))?,
        };
        if exit.code != 0 {
            break;
        }
    }
    Ok(exit)
}

impl CommandExecutor for Script {
    fn execute_and_meet(&self, job: Job, _: Options, meet: &Meet) -> io::Result<Exit> {
        start_runners(job, self, meet)
    }
}

impl Executor for Script {
    fn execute(&self, job: Job) -> io::Result<Exit> {
        let word = self.attempts.lock().unwrap().remove(0);
        let (letters, code) = word.split_at(word.len() - 1);
        let cases = letters.chars().enumerate().filter_map(|(number, letter)| {
            let child = [('P', ""), ('F', "<failure message='no'/>"), ('S', "<skipped/>")]
                .into_iter()
                .find(|c| c.0 == letter)?
                .1;
            Some(format!("<testcase classname='m' name='t{number}'>{child}</testcase>"))
        });
        let end = if word.contains('x') { "" } else { "</testsuite>" };
        let report = format!("<testsuite>{}{end}", cases.collect::<String>());
        let hook = hook_folder(&job);
        let is_narrowed = hook.is_some_and(|folder| folder.join("selection.json").exists());
        self.kinds.lock().unwrap().push(if is_narrowed { 'n' } else { 'w' });
        if letters.contains(['P', 'F', 'S', '-']) {
            let folder = hook.map_or(job.directory.clone(), |folder| folder.join("results"));
            let errors = Vec::from_iter(word.contains('e').then_some("a threshold"));
            let tests = letters.chars().enumerate().map(|(number, letter)| {
                let name = format!("t{number}");
                json!({"classname": "m", "name": name, "selector": {"names": [name]}, "is_unreached": letter == 'u'})
            });
            let notes = json!({"ended": true, "tests": Vec::from_iter(tests), "errors": errors, "root": [".", "."]});

            fs::write(folder.join("out.xml"), report)?;
            if !word.contains('n') {
                fs::write(folder.join("out.notes"), notes.to_string())?;
            }
        }
        let stop = word.contains('t').then_some(Stop::TimedOut);
        Ok(Exit { code: code.parse().unwrap(), stop, ..Exit::default() })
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

/// phpunit is read through its report.
fn play<T>(
    program: &str,
    attempts: &'static str,
    quarantine: &str,
    act: impl FnOnce(CommandRequest, &Script, &Context) -> T,
) -> (T, String) {
    let folder = TempDir::new().unwrap();
    if !quarantine.is_empty() {
        let config = format!("[[quarantine]]\ntest = '{quarantine}'\nreason = 'known'");
        fs::write(folder.path().join("mcp-qa.toml"), config).unwrap();
    }
    let workspace = Workspace::at(folder.path().into());
    let context =
        Context { workspace, now: jiff::Timestamp::now(), build: Build::default(), watch: &() };
    let reports = Vec::from_iter((program == "phpunit").then(|| "out.xml".into()));
    let script =
        Script { attempts: Mutex::new(attempts.split(' ').collect()), kinds: Mutex::default() };
    let result = act(
        CommandRequest { words: vec![program.into()], reports, ..CommandRequest::default() },
        &script,
        &context,
    );
    assert_eq!(*script.attempts.lock().unwrap(), [""; 0], "attempts were left over");
    (result, script.kinds.into_inner().unwrap())
}

/// With two unconfirmed reruns of at most two failures: the kinds of attempt, the decision and the denials.
#[track_caller]
fn check(program: &str, quarantine: &str, cases: &[(&'static str, &str)]) {
    for (attempts, wanted) in cases {
        let (answer, kinds) = play(program, attempts, quarantine, |command, script, context| {
            let mut request =
                RunRequest { command, reruns: 2, rerun_limit: 2, ..RunRequest::default() };
            request.gate.settings.confirm = Some(Confirm::Never);
            run(&request, script, context).unwrap()
        });
        let denials = answer.gate.problems.iter().filter(|problem| problem.level == Level::Deny);
        let denials: String = denials.map(|problem| format!(" {}", problem.code)).collect();
        assert_eq!(format!("{kinds} {}{denials}", answer.gate.decision), *wanted, "{attempts}");
    }
}

#[test]
fn only_what_still_fails_is_rerun() {
    check(
        "pytest",
        "",
        &[
            ("PP0", "w pass"),
            ("FF1 PF1 -P0", "wnn pass"),
            ("FP1 F1 F1", "wnn fail"),
            ("FFF1", "w fail"),
            // A test that fails only in a rerun is a failure too.
            ("FP1 PF1 -F1", "wnn fail"),
        ],
    );
}

#[test]
fn quarantined_failures_do_not_use_up_the_rerun_limit() {
    check("pytest", "m::t0", &[("FFF1 FPP1 F1", "wnn pass"), ("FFFF1", "w fail")]);
}

#[test]
fn nothing_is_rerun_when_a_problem_fails_the_build_anyway() {
    check(
        "pytest",
        "",
        &[
            ("FPe1", "w fail suite_error"),
            ("FPt1", "w fail interrupted"),
            ("PP1", "w fail runner_failed"),
            ("PPu0", "w fail interrupted"),
            ("FPx1", "w fail no_tests missing_report"),
            ("0", "w fail no_tests missing_report"),
        ],
    );
}

#[test]
fn a_rerun_in_doubt_clears_nothing() {
    check(
        "pytest",
        "",
        &[
            ("FP1 -0", "wn fail"),
            ("FP1 S0", "wn fail"),
            ("FP1 P1", "wn fail runner_failed"),
            ("FP1 Pe0", "wn fail suite_error"),
            ("FP1 Pt0", "wn fail interrupted"),
            ("FP1 0", "wn fail missing_report"),
        ],
    );
}

#[test]
fn tests_that_never_ran_take_the_whole_command() {
    check(
        "pytest",
        "",
        &[("Fu1 PP0", "ww pass"), ("Fu1 PF1 -P0", "wwn pass"), ("Fu1 PF1 -F1", "wwn fail")],
    );
    check(
        "pytest",
        "m::t0",
        &[
            ("FP1 F1 F1", "wnn pass"),
            ("Fu1 Fu1 Fu1", "www fail left_out"),
            ("Fu1 -0", "ww fail left_out"),
        ],
    );
}

#[test]
fn a_hook_that_says_nothing_is_not_trusted() {
    check(
        "pytest",
        "m::t0",
        &[("FPn1 FPn1 FPn1", "www fail unverified_exit"), ("FPn1 PPn0", "ww pass")],
    );
}

#[test]
fn any_other_command_has_finished_only_if_it_passes() {
    check(
        "phpunit",
        "",
        &[("F1 PP0", "ww pass"), ("FP1 PF1 FP1", "www fail"), ("FP1 0", "ww fail missing_report")],
    );
    for attempts in ["FP1 FP1 FP1", "FP0 FP0 FP0", "FP1 FP1 FP0", "FP0 FP1 FP1"] {
        check("phpunit", "m::t0", &[(attempts, "www fail left_out")]);
    }
    check("phpunit", "", &[("FP0 PP0", "ww pass")]);
}

#[test]
fn a_rerun_that_selects_only_the_last_failures_does_not_show_that_the_run_finished() {
    check("phpunit", "", &[("PF1 -P0", "ww fail left_out"), ("FF1 PP0", "ww pass")]);
}

#[test]
fn a_later_step_runs_once_and_only_if_the_gate_would_pass() {
    check(
        "pytest && deploy",
        "m::t1",
        &[
            ("FP1 P0 0", "wnw pass"),
            ("PF1 -F1 -F1 0", "wnnw pass"),
            ("FP1 F1 F1", "wnn fail"),
            ("PP0 3", "ww fail runner_failed"),
            ("Pu0", "w fail interrupted"),
        ],
    );
}

#[test]
fn a_pass_in_one_invocation_clears_nothing_in_another() {
    check("pytest && pytest", "", &[("P0 F1 F1 F1", "wwnn fail"), ("F1 P0 P0", "wnw pass")]);
    check(
        "pytest && pytest",
        "",
        &[("P0 0", "ww fail missing_report"), ("-5", "w fail no_tests runner_failed")],
    );
}

#[test]
fn a_short_id_names_a_test_in_another_folder_only_if_no_other_fits() {
    check(
        "a/pytest && b/pytest",
        "m::t1",
        &[("PF1 -F1 -F1 P0", "wnnw pass"), ("PF1 -F1 -F1 PP0", "wnnw fail")],
    );
    check(
        "a/pytest && b/pytest",
        "a.m::t1",
        &[("PF1 -F1 -F1 PP0", "wnnw pass"), ("PP0 PF1 -F1 -F1", "wwnn fail")],
    );
    check("pytest && a/pytest", "m::t0", &[("P0 F1 F1 F1", "wwnn fail")]);
}

#[test]
fn a_command_that_starts_no_runner_is_one_test_that_nothing_excuses() {
    check("make", "", &[("0", "w pass"), ("2 0", "ww pass"), ("2 2 2", "www fail")]);
    check("make", "*", &[("2 2 2", "www fail left_out")]);
    // Once a rerun has got to a runner, the command is not repeated.
    check("lint && pytest", "", &[("1 0 P0", "www pass"), ("1 0 F1 F1 F1", "wwwnn fail")]);
}

#[test]
fn a_hunt_goes_on_after_a_run_that_died_unless_it_is_the_first() {
    let hunted = |attempts: &'static str| {
        let rounds = Hunt { times: attempts.split(' ').count(), ..Hunt::default() };
        play("pytest", attempts, "", |command, script, context| {
            hunt(&HuntRequest { command, hunt: rounds, ..HuntRequest::default() }, script, context)
        })
        .0
    };
    let answer = hunted("PF1 1 FF1 PF1").unwrap().flaky;
    assert_eq!((answer.summary.flaky, answer.summary.broken, answer.runs_analyzed), (1, 1, 3));
    assert_eq!(answer.problems[0].report.as_deref(), Some("run 2"));
    assert!(hunted("1").unwrap_err().message().contains("the first run executed no test"));
}
