//! What people and programs see.

use std::process::Stdio;

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use crate::support::{Project, each};

const COMMANDS: [(&str, &str); 7] = [
    ("health", "health histories/pytest"),
    ("parse", "parse errors_and_skips.xml"),
    ("flaky", "flaky histories/pytest"),
    ("explain", "explain card runs"),
    ("gate_green", "gate green.xml"),
    ("gate_runs", "gate runs/*.xml"),
    ("gate_history", "gate failures.xml --history runs --excuse flaky"),
];

/// A command is never wrapped, nor is the verdict, which is the last line.
fn fits_80_columns(text: &str) -> bool {
    let is_unwrapped =
        |line: &str| ["mcp-qa ", "✗ FAIL"].iter().any(|start| line.trim().starts_with(start));
    text.lines().all(|line| line.chars().count() <= 80 || is_unwrapped(line))
}

#[test]
fn every_command_in_every_format() {
    for (name, command) in COMMANDS {
        for format in ["table", "markdown", "json"] {
            let shown = Project::samples().stdout(&format!("{command} --format {format}"));
            assert!(format != "table" || fits_80_columns(&shown), "{shown}");
            insta::assert_snapshot!(format!("{name}_{format}"), shown);
        }
    }
}

#[test]
fn the_demo_runs_anywhere_and_is_what_the_commands_print() {
    let demo = Project::new().stdout("demo");
    for command in ["parse errors_and_skips.xml", "flaky runs/*.xml", "gate runs/*.xml"] {
        let printed = Project::samples().stdout(command);
        assert!(printed.contains("test_two_coupons") && demo.contains(&printed), "{command}");
    }
    let (_, health) = demo.split_once("$ mcp-qa health .mcp-qa").unwrap();
    assert!(health.contains("Fix first") && health.contains("releasable"), "{health}");
    assert!(fits_80_columns(health), "{health}");
}

#[test]
fn a_long_id_is_not_wrapped() {
    let project = Project::new();
    let name = format!("{}[the-end]", "test_something_".repeat(12));
    project.write("r.xml", format!("<testcase name='{name}'><failure/></testcase>"));
    let table = project.stdout("parse r.xml");
    assert!(table.contains(&name), "{table}");
}

#[test]
fn many_failures_of_one_cause_read_as_one_and_json_is_never_cut() {
    let project = Project::new();
    project.report("r.xml", &format!("X{}", "E".repeat(1000)));
    insta::assert_snapshot!(project.stdout("gate r.xml"));
    let answer = project.json("gate r.xml --limit 1");
    assert_eq!(each(&answer["groups"], "message"), ["no database", "wrong sum"]);
    assert_eq!(each(&answer["failures"], "id").len(), 1001);
}

#[test]
fn stable_tests_are_only_counted_unless_all_are_asked_for() {
    Project::samples().run("flaky runs").success().stdout(contains("test_login").not());
    Project::samples().run("flaky runs --all").stdout(contains("test_login"));
}

#[test]
fn colour_is_for_terminals_unless_forced() {
    let mut samples = Project::samples();
    samples.run("gate green.xml").success().stdout(contains("\x1b[").not());
    samples.run("gate green.xml --color always").stdout(contains("\x1b["));
    samples
        .set("CLICOLOR_FORCE=1 NO_COLOR=1")
        .run("gate green.xml")
        .success()
        .stdout(contains("\x1b[").not());
}

#[test]
fn a_closed_pipe_does_not_change_the_verdict() {
    for (report, code) in [("green.xml", 0), ("failures.xml", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut gate = Project::samples().command(&format!("gate {report}"));
        let output = gate.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(code), 0));
    }
}

#[test]
fn parallel_reading_gives_the_same_bytes() {
    let answer =
        |threads: &str| Project::samples().set(threads).stdout("flaky histories/sharded --json");
    assert_eq!(answer("RAYON_NUM_THREADS=1"), answer("RAYON_NUM_THREADS=8"));
}

#[test]
fn help_has_examples_and_completions_know_the_flags() {
    for command in ["", "parse", "flaky", "gate", "explain", "record", "mcp"] {
        Project::samples().run(&format!("{command} --help")).success().stdout(contains("Example"));
    }
    Project::samples().run("completions bash").success().stdout(contains("--max-flaky-rate"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_written_is_an_error_unless_the_gate_failed() {
    for (command, code) in
        [("parse green.xml --json", 2), ("gate green.xml", 2), ("gate failures.xml", 1)]
    {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = Project::samples().command(command).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("output is incomplete"));
    }
}

#[test]
fn a_test_that_flaked_only_in_retries_says_so_and_a_long_strip_shows_its_cut() {
    let project = Project::new();
    project.runs(&format!("{}R P R", "P ".repeat(18)));
    let table = project.stdout("flaky runs");
    let lines: Vec<_> =
        table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        lines[2..4],
        ["Class Runs Failed Retried Test", "flaky ….................R.R 2/21 m::t0"]
    );
}

#[test]
fn a_go_parent_is_counted_but_only_its_subtest_is_shown() {
    let gate = "gate runners/gotestsum/subtests.xml";
    let output = Project::samples().command(&format!("{gate} --ci github")).output().unwrap();
    let [table, annotations] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(table.contains("Failures (2)") && table.contains("Its parent test fails with it."));
    assert_eq!([table.matches("  ✗ ").count(), annotations.lines().count()], [1, 1]);
    assert_eq!(each(&Project::samples().json(gate)["failures"], "name").len(), 2);
}
