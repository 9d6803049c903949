//! What the runners' exit codes add to their reports, and when a rerun is too old to count.

use crate::support::{Project, stamped};

#[test]
fn each_directory_accounts_for_one_exit_code() {
    let project = Project::new();
    project.report("s/1/a.xml", "F--").report("s/1/more/b.xml", "-F-").report("s/2/c.xml", "--P");
    project.report("again.xml", "PF");
    for paths in ["s/*", "s/**/*.xml", "s"] {
        let flags = "--one-run --min-tests 3 --max-failures 1 --rerun again.xml --exit-code 1";
        let gate = |second| project.gate(&format!("{paths} {flags} --exit-code {second}"));
        assert_eq!([gate(0), gate(1)], ["pass", "fail runner_failed"], "{paths}");
    }
}

#[test]
fn gotestsums_root_errors_are_warnings_only_if_it_exited_with_0() {
    let project = Project::new();
    let xml = Project::samples().read("runners/gotestsum/build-failure.xml");
    project.write("go.xml", &xml).write("other.xml", xml.replace("go.version", "java.version"));
    project.write("failed.xml", xml.replacen("failures=\"0\"", "failures=\"1\"", 1));
    assert_eq!(project.gate("go.xml --exit-code 0"), "pass unexplained_failures");
    for red in ["go.xml", "other.xml --exit-code 0", "failed.xml --exit-code 0"] {
        assert_eq!(project.gate(red), "fail unexplained_failures", "{red}");
    }
}

#[test]
fn mochas_number_of_failures_is_no_signal() {
    let project = Project::new();
    let gate = |suite: &str, code| {
        let cases = "<testcase name='t'><failure/></testcase>".repeat(130);
        project.write("r.xml", format!("<testsuite name='{suite}'>{cases}</testsuite>"));
        project.gate(&format!("r.xml --exit-code {code} --max-failures 130 --min-tests 130"))
    };
    assert_eq!(gate("Root Suite", 130), "pass");
    assert_eq!([gate("Root Suite", 137), gate("other", 130)], ["fail interrupted"; 2]);
}

#[test]
fn a_rerun_from_before_the_run_clears_nothing() {
    let project = Project::new();
    project.write("now.xml", stamped("FP", "2026-03-02T12:00:00.900Z"));
    for (letters, time, wanted) in [
        ("P", "2026-03-02T12:00:00", "pass"),
        ("P", "2026-03-02T11:59:59", "fail max_failures stale_rerun"),
        ("-P", "2024-03-02T12:00:00", "fail max_failures"),
    ] {
        project.write("again.xml", stamped(letters, time));
        assert_eq!(project.gate("now.xml --rerun again.xml"), wanted, "{time}");
    }
}

#[test]
fn a_rerun_of_another_commit_clears_nothing() {
    let project = Project::new();
    project.report("now.xml", "F").report("again.xml", "P");
    project.run("record again.xml --into h --commit a").success();
    assert_eq!(project.gate("now.xml --rerun h --commit a"), "pass");
    assert_eq!(project.gate("now.xml --rerun h --commit b"), "fail max_failures stale_rerun");
}

#[test]
fn with_one_code_for_each_path_each_belongs_to_its_path() {
    let project = Project::new();
    project.report("s/1/a.xml", "F--").report("s/1/b.xml", "-P-").report("s/2/c.xml", "--P");
    for shard in 1..=2 {
        project.run(&format!("record s/{shard} --into parts/{shard} --run-id 7")).success();
    }
    let gate =
        |arguments: &str| project.gate(&format!("{arguments} --min-tests 2 --max-failures 1"));
    for paths in ["s/1 s/2", "s/1/a.xml s/2/c.xml", "s/1/*.xml s/2/*.xml", "parts/1 parts/2"] {
        for flag in ["", "--one-run"] {
            let gate = |codes| gate(&format!("{paths} {flag} {codes}"));
            assert_eq!(gate("--exit-code 1 --exit-code 0"), "pass", "{paths}");
            assert_eq!(gate("--exit-code 0 --exit-code 1"), "fail runner_failed", "{paths}");
        }
    }
    assert_eq!(gate("s/2 s/1 --exit-code 0 --exit-code 1"), "pass");
    assert_eq!(gate("s/1 s/1 --exit-code 1 --exit-code 1"), "fail runner_failed");
    let answer = project.json("record s/1 s/2 --exit-code 0 --exit-code 1 --into h");
    assert_eq!(answer["problems"][0]["report"], "s/2");
    assert_eq!(gate("h"), "fail runner_failed");
}

#[test]
fn a_guess_at_successive_runs_does_not_give_one_legs_code_to_another() {
    let project = Project::new();
    project.report("linux.xml", "PP").report("mac.xml", "FP");
    let gate = "linux.xml mac.xml --exit-code 1 --exit-code 0 --min-tests 2 --max-failures 1";
    project.refuses(&format!("gate {gate}"), "--one-run");
    assert_eq!(project.gate(&format!("{gate} --runs")), "pass");
}
