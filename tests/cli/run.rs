//! `run` and `hunt` with real processes. This test binary is the runner: see [`stand_in`].

use std::io::Read;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, each, report};

const STAND_IN: [&str; 4] = ["--ignored", "--exact", "--nocapture", "run::stand_in"];

fn start_stand_in(step: &str) {
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(STAND_IN).env("STEPS", step);
    // In a group of its own, as nextest's tests are.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut child, 0);
    #[expect(clippy::zombie_processes, reason = "it is meant to be left behind")]
    child.spawn().unwrap();
}

/// Takes the next of the `STEPS`: a report's letters, or a way to misbehave.
#[test]
#[ignore = "the other tests start it as their runner"]
#[expect(clippy::print_stdout)]
fn stand_in() {
    let Ok(steps) = env::var("STEPS") else { return };
    if steps == "child" {
        // It holds a lock for as long as it lives.
        let lock = fs::File::create("child.lock").unwrap();
        lock.lock().unwrap();
        fs::write("child.started", "").unwrap();
        return thread::sleep(Duration::from_secs(60));
    }
    let taken = fs::read_to_string("taken").unwrap_or_default();
    fs::write("taken", format!("{taken}.")).unwrap();
    let step = steps.split(',').nth(taken.len()).unwrap();
    println!("chatter");
    assert_eq!(std::io::stdin().read(&mut [0]).unwrap(), 0);
    if step != "nothing" {
        fs::write("out.xml", report(if step.starts_with("hang") { "P" } else { step }, ""))
            .unwrap();
    }
    if step == "hang" {
        start_stand_in("child");
    }
    if step.starts_with("hang") {
        thread::sleep(Duration::from_secs(60));
    }
    std::process::exit(i32::from(step.contains('F')));
}

/// `flags` are those of mcp-qa, from its command on.
pub fn command(project: &Project, flags: &str, steps: &str) -> Command {
    let _ = fs::remove_file(project.path("taken"));
    let mut command = project.command(&format!("{flags} --report out.xml --"));
    command.arg(env::current_exe().unwrap()).args(STAND_IN).env("STEPS", steps);
    command
}

pub fn answer(project: &Project, flags: &str, steps: &str) -> Value {
    serde_json::from_slice(
        &command(project, &format!("{flags} --json"), steps).output().unwrap().stdout,
    )
    .unwrap()
}

#[cfg(unix)]
fn wait_for(file: &std::path::Path) {
    let start = Instant::now();
    while !file.exists() {
        assert!(start.elapsed() < Duration::from_secs(30), "no {file:?}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn assert_child_is_gone(project: &Project) {
    let (lock, start) = (fs::File::open(project.path("child.lock")).unwrap(), Instant::now());
    while lock.try_lock().is_err() {
        assert!(start.elapsed() < Duration::from_secs(20), "the runner's child lives on");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn it_runs_reruns_gates_and_records() {
    let project = Project::new();
    let answer = answer(&project, "run --reruns 2 --record h", "F,PP");
    assert_eq!(
        (&answer["decision"], each(&answer["retried"], "id")),
        (&"pass".into(), vec!["m::t0"])
    );
    let attempts = answer["attempts"].as_array().unwrap().iter();
    let attempts: Vec<_> =
        attempts.map(|attempt| format!("{} {}", attempt["exit_code"], attempt["tests"])).collect();
    assert_eq!(attempts, ["1 1", "0 2"]);
    command(&project, "run --record h", "FP").assert().code(1);
    assert_eq!(each(&project.json("flaky h")["tests"], "history"), ["RF", "PP"]);
}

#[test]
fn the_runners_output_keeps_out_of_a_machines_way() {
    let project = Project::new();
    let told = contains("mcp-qa: Rerunning all tests for 1 failed test (1 of 1)");
    command(&project, "run --reruns 1", "F,P")
        .assert()
        .success()
        .stdout(contains("chatter"))
        .stderr(told);
    for flags in ["run --json", "run --format markdown"] {
        command(&project, flags, "P")
            .assert()
            .success()
            .stdout(contains("chatter").not())
            .stderr(contains("chatter"));
    }
}

#[test]
fn only_a_report_that_the_attempt_wrote_counts() {
    let project = Project::new();
    project.report("out.xml", "P").report("other.xml", "P");
    assert_eq!(
        each(&answer(&project, "run", "nothing")["problems"], "code"),
        ["no_tests", "missing_report"]
    );
    assert_eq!(
        each(&answer(&project, "run --report other.xml", "P")["problems"], "code"),
        ["missing_report"]
    );
    command(&project, "run --allow no_tests", "nothing").assert().success();
}

#[test]
fn a_bad_request_runs_nothing() {
    let project = Project::new();
    project.refuses("run", "<COMMAND>");
    project.refuses("run -- ./test.sh", "./test.sh could not be started");
    project.refuses("run --runner karma -- ./test.sh", "go, gradle, jest");
    project
        .refuses("run --report out.xml -- no-such-program", "no-such-program could not be started");
    for flags in [
        "run --excuse flaky",
        "run --baseline none",
        "run --timeout 0",
        "run --config none.toml",
        "hunt --times 0",
    ] {
        command(&project, flags, "P").assert().code(2).stdout("");
        assert!(!project.path("taken").exists(), "{flags}");
    }
}

#[test]
fn a_time_out_stops_all_that_the_command_started() {
    let project = Project::new();
    let answer = answer(&project, "run --timeout 3 --reruns 1", "hang");
    assert_eq!(
        each(&answer["problems"], "message"),
        ["the command was stopped after the time-out of 3 s"]
    );
    assert_eq!(answer["decision"], "fail");
    assert_child_is_gone(&project);
}

#[test]
#[cfg(unix)]
fn so_does_a_signal_and_no_temporary_file_is_left() {
    let stop_by = |signal| {
        let project = Project::new();
        fs::create_dir(project.path("tmp")).unwrap();
        let mut run = command(&project, "run", "hang");
        run.env("TMPDIR", project.path("tmp"))
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::null());
        let mut run = run.spawn().unwrap();
        wait_for(&project.path("child.started"));
        assert_eq!(project.path("tmp").read_dir().unwrap().count(), 1);
        Command::new("sh").args(["-c", &format!("kill {signal} {}", run.id())]).assert().success();
        assert_eq!(run.wait().unwrap().code(), Some(1));
        assert_child_is_gone(&project);
        assert_eq!(project.path("tmp").read_dir().unwrap().count(), 0);
    };
    // Each waits some seconds for the child.
    thread::scope(|scope| {
        scope.spawn(|| stop_by("-INT"));
        stop_by("-TERM");
    });
}

#[test]
fn a_hunt_hides_the_output_and_classifies_the_tests() {
    let project = Project::new();
    let hunt = command(&project, "hunt --times 3 --json", "PFP,FFP,PFP").assert().success();
    let answer: Value =
        serde_json::from_slice(&hunt.stderr(contains("chatter").not()).get_output().stdout)
            .unwrap();
    assert_eq!(each(&answer["tests"], "classification"), ["broken", "flaky", "stable"]);
    command(&project, "hunt", "nothing").assert().code(2).stderr(contains("chatter"));
}

#[test]
fn a_shard_that_left_no_report_fails_the_gate_over_all_shards() {
    let project = Project::new();
    command(&project, "run --record all --run-id 1", "PP").assert().success();
    assert_eq!(project.gate("all"), "pass");
    command(&project, "run --record all --run-id 1", "nothing").assert().code(1);
    assert_eq!(project.gate("all"), "fail missing_report empty_report");
}

#[test]
fn so_does_one_that_was_stopped_after_it_wrote_the_same_bytes_as_another() {
    let project = Project::new();
    command(&project, "run --record all --run-id 1", "P").assert().success();
    command(&project, "run --record all --run-id 1 --timeout 3", "hang alone").assert().code(1);
    assert_eq!(project.gate("all"), "fail interrupted");
}

#[test]
fn run_and_hunt_write_their_files() {
    let project = Project::new();
    command(&project, "run --reruns 1 --output all/junit.xml", "PF,PP").assert().success();
    assert_eq!(each(&project.json("parse all/junit.xml")["retried"], "id"), ["m::t1"]);
    command(&project, "run --output all/junit.xml", "nothing").assert().failure();
    assert!(project.gate("all/junit.xml").starts_with("fail"));
    command(&project, "run --output out.xml", "P")
        .assert()
        .code(2)
        .stderr(contains("one of the inputs"));
    command(&project, "hunt --times 3 --output hunt.html", "P,F,P").assert().success();
    assert!(project.read("hunt.html").contains("data-class=\"flaky\""));
}

#[test]
#[cfg(unix)]
fn a_recording_keeps_the_doubt_about_what_a_failure_kept_from_running() {
    let project = Project::new();
    project.report("stopped.xml", "F").report("green.xml", "-P");
    let run = |flags: &str, line: &str| {
        let mut run = project.command(&format!("run --report r.xml --run-id 7 {flags} -- sh -c"));
        run.arg(line).assert()
    };
    // This shard knows of no excuse, so it never asks whether the runner finished.
    run("--record parts", "cp stopped.xml r.xml | cat").code(1);
    run("--record parts", "cp green.xml r.xml").success();
    project.run("quarantine add m::t0 --reason slow").success();
    assert_eq!(project.gate("parts/* --min-tests 2"), "fail left_out");
    assert_eq!(project.gate("parts/* --allow left_out"), "pass left_out");
    run("--record alone", "cp stopped.xml r.xml | cat").code(1);
    assert_eq!(project.gate("alone/*"), "fail left_out");
}

#[test]
fn a_runner_beside_a_report_is_ignored_with_a_warning() {
    let warning = contains("--runner is ignored");
    command(&Project::new(), "run --runner pytest", "P").assert().success().stderr(warning);
}

#[test]
fn a_red_report_that_was_not_written_again_fails_a_command_that_passes() {
    let project = Project::new();
    let problems = |old: &str, flags: &str, steps| {
        project.write("old.xml", old);
        let _ = fs::remove_file(project.path("out.xml"));
        let answer = answer(&project, &format!("run --report *.xml {flags}"), steps);
        let mut words = vec![answer["decision"].as_str().unwrap()];
        words.extend(each(&answer["problems"], "code"));
        words.join(" ")
    };
    let red = report("-F", "");
    assert_eq!(problems(&red, "", "P"), "fail stale_report");
    assert_eq!(problems(&red, "--allow stale_report", "P"), "pass stale_report");
    assert_eq!(problems(&red, "", "PP"), "pass");
    assert_eq!(problems(&red, "", "PS"), "fail stale_report");
    assert_eq!(problems(&red, "", "F"), "fail");
    assert_eq!(problems(&red, "--max-failures 1 --min-tests 1", "F"), "fail left_out");
    assert_eq!(problems(&red, "--reruns 1", "F,P"), "fail stale_report");
    assert_eq!(problems(&red, "--reruns 1", "FP,P-P"), "pass");
    assert_eq!(problems(&red, "--allow no_tests", "nothing"), "fail stale_report no_tests");
    assert_eq!(problems(&report("-P", ""), "", "P"), "pass");
    assert_eq!(problems("<testsuite errors='1'/>", "", "P"), "fail stale_report");
    assert_eq!(problems("<testsuite", "", "P"), "pass");
}

#[test]
#[cfg(unix)]
fn a_directory_without_a_report_is_a_dead_shard_but_one_with_an_older_report_is_not() {
    let project = Project::new();
    project.report("green.xml", "P").write("s/1/log.txt", "").write("s/2/log.txt", "");
    let run = || project.run("run --report s/* -- cp green.xml s/1/r.xml");
    run().code(1).stdout(contains("empty_report"));
    project.report("s/2/r.xml", "-P");
    run().success();
}

/// `flags` are those of `run`, and `line` is given to a shell.
#[cfg(unix)]
fn shell(project: &Project, flags: &str, line: &str) -> Command {
    let mut command = project.command(&format!("run {flags} -- sh -c"));
    command.arg(line);
    command
}

#[test]
#[cfg(unix)]
fn a_command_that_starts_no_runner_is_judged_by_its_exit_code() {
    let project = Project::new();
    shell(&project, "", "true bats").assert().success().stdout(contains("--report-formatter"));
    shell(&project, "--reruns 1 --max-failures 1", "false").assert().code(1);
    shell(&project, "--runner pytest", "true").assert().code(1).stdout(contains("missing_report"));
    for _ in 0..2 {
        shell(&project, "--reruns 1 --record h", "rm tried || ! touch tried").assert().success();
    }
    assert_eq!(each(&project.json("flaky h")["tests"], "history"), ["RR"]);
}

#[test]
#[cfg(unix)]
fn a_command_gets_its_input_and_is_not_repeated_without_it() {
    let project = Project::new();
    project.write("script", "exit 1\n");
    let mut from_file = shell(&project, "--reruns 1", "sh");
    from_file.stdin(fs::File::open(project.path("script")).unwrap());
    from_file.assert().code(1).stderr(contains("has read its standard input"));
    let mut from_pipe = assert_cmd::Command::from_std(shell(&project, "--reruns 1", "sh"));
    from_pipe.write_stdin("exit 1\n").assert().code(1);
}

#[test]
#[cfg(unix)]
fn a_report_may_come_from_standard_output_or_from_a_child_that_ends_later() {
    let project = Project::new();
    let tap = "printf '1..2\\nok 1 - opens\\nnot ok 2 - closes\\n'";
    let shown = contains("ok 1 - opens").and(contains("1 passed, 1 failed"));
    shell(&project, "--report -", tap).assert().code(1).stdout(shown);
    project.report("green.xml", "P");
    shell(&project, "--report out.xml", ": >out.xml; (sleep 0.3; cp green.xml out.xml) &")
        .assert()
        .success();
}

#[test]
#[cfg(unix)]
fn a_rerun_need_not_write_a_green_report_again() {
    let project = Project::new();
    project.report("green.xml", "P").report("red.xml", "-PF").report("mended.xml", "-PP");
    let line = "if [ -e a.xml ]; then cp mended.xml b.xml; else cp green.xml a.xml; cp red.xml b.xml; false; fi";
    shell(&project, "--reruns 1 --report a.xml --report b.xml", line).assert().success();
}

#[test]
#[cfg(unix)]
fn a_shim_hands_on_past_a_version_manager_that_looks_on_the_path_too() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new();
    let manager = "#!/bin/sh\nIFS=:\nfor it in $PATH; do [ -x \"$it/go\" ] && [ \"$it/go\" != \"$0\" ] && exec \"$it/go\" \"$@\"; done\n";
    project.write("manager/go", manager).write("real/go", "#!/bin/sh\necho \"real $1\"\n");
    let folders = ["manager", "real"].map(|folder| project.path(folder));
    for folder in &folders {
        fs::set_permissions(folder.join("go"), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}:/bin", folders[0].display(), folders[1].display());
    shell(&project, "--timeout 20", "go 'v e t'")
        .env("PATH", path)
        .assert()
        .success()
        .stdout(contains("real v e t"));
}
