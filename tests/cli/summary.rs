//! How the log of `run` ends.

use crate::run::command;
use crate::support::Project;

/// What follows the runner's own output.
fn summary(project: &Project, flags: &str, steps: &str) -> String {
    let output = command(project, &format!("run --record h {flags}"), steps).output().unwrap();
    String::from_utf8(output.stdout).unwrap().rsplit("chatter\n").next().unwrap().into()
}

#[test]
fn a_green_build_ends_in_six_lines_however_much_was_let_through() {
    let project = Project::new();
    assert_eq!(summary(&project, "", "PP"), "\n2 tests: 2 passed\n✓ PASS  every rule holds\n");
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t1*'\nreason = 'r'\n[[quarantine]]\ntest = 'x'\nreason = 'r'\nexpires = 2020-01-01");
    let flags = "--allow left_out --max-failures 9";
    let steps = format!("{}{}", "RF".repeat(5), "F".repeat(10));
    let shown = summary(&project, flags, &steps);
    assert_eq!(shown.lines().count(), 6, "{shown}");
    assert!(
        ["passed on retry", "warn ", "11 failures excused"].iter().all(|it| shown.contains(it)),
        "{shown}"
    );
    assert!(summary(&project, &format!("{flags} --limit 30"), &steps).contains("m::t19"));
}

#[test]
fn a_red_build_ends_in_fifty_lines_that_say_each_thing_once() {
    let project = Project::new();
    summary(&project, "", &"P".repeat(60));
    let shown = summary(&project, "--reruns 2", &"FXEP".repeat(15));
    assert!(shown.lines().count() <= 50 && shown.ends_with("✗ FAIL  45 tests failed\n"), "{shown}");
    assert!(shown.contains("Not rerun: 45 failed tests, because --rerun-limit is 20."), "{shown}");
    assert_eq!(shown.matches("For each of").count(), 1, "{shown}");
    assert!(!shown.contains("max_failures"), "{shown}");
}

#[test]
fn a_problem_points_to_its_entry() {
    let project = Project::new();
    let shown = summary(&project, "", "nothing");
    assert!(
        shown.contains("mcp-qa lookup missing_report no_tests")
            && shown.contains("results are missing"),
        "{shown}"
    );
    assert!(project.stdout("lookup missing_report").contains("Remedy: Look for a crash"));
}
