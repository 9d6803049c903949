//! What the paths are: shards, matrix legs or successive runs, and in which order.

use assert_cmd::Command;

use crate::support::{Project, each, report};

#[test]
fn reports_of_different_tests_are_one_run_in_which_every_failure_counts() {
    let project = Project::new();
    project.runs("FP---- --PP-- ----PP");
    assert_eq!(project.json("gate runs/*.xml")["read_as"], "one_run");
    assert_eq!(project.gate("runs/*.xml"), "fail max_failures");
    assert_eq!(each(&project.json("flaky runs")["problems"], "code"), ["unrelated_runs"]);
}

#[test]
fn a_guess_never_decides_a_build() {
    let project = Project::new();
    project.report("legs/linux.xml", "PF").report("legs/windows.xml", "PP");
    project.refuses("gate legs/*.xml", "--one-run");
    project.refuses("gate legs/*.xml --max-flaky-rate 0.5", "--runs");
    assert_eq!(project.gate("legs/*.xml --one-run"), "fail max_failures repeated_id");
    assert_eq!(project.gate("legs"), "fail max_failures repeated_id");
    assert_eq!(project.gate("legs/*.xml --runs"), "pass");
}

#[test]
fn numbered_paths_and_a_flaky_rate_are_no_guess() {
    let project = Project::new();
    project.runs("PP PF PP PP");
    assert_eq!(project.gate("runs/*.xml --max-flaky-rate 0.5"), "pass");
    project.write("mcp-qa.toml", "[gate]\nmax_flaky_rate = 0.5");
    project.refuses("gate runs/*.xml", "--one-run");
}

#[test]
fn a_shard_that_wrote_nothing_is_noticed() {
    let project = Project::new();
    project.report("s/1/r.xml", "P-").report("s/2/r.xml", "-P").write("s/3/log.txt", "killed");
    assert_eq!(project.gate("s/* --one-run --min-parts 3"), "fail min_parts empty_report");
    assert_eq!([project.gate("s/*"), project.gate("s/* --one-run")], ["fail empty_report"; 2]);
    assert_eq!(project.gate("s/* --allow empty_report"), "pass empty_report");
    // Inside a directory that holds reports, it may be any folder.
    assert_eq!(project.gate("s"), "pass");

    project.write("s/3/coverage.xml", "<coverage/>").write("s/3/go.json", "");
    for paths in ["s/*", "s/1 s/2 s/3"] {
        let verdict = project.gate(&format!("{paths} --one-run"));
        assert_eq!(verdict, "fail empty_report empty_report not_a_report", "{paths}");
    }
    assert_eq!(project.gate("s"), "pass empty_report not_a_report");
    project.write("s/3/r.xml", "<testsuite/>");
    assert!(project.gate("s/* --one-run").starts_with("pass"));
}

#[test]
fn a_dead_shard_is_recorded_beside_the_same_reports() {
    let project = Project::new();
    project.report("s/1/r.xml", "P").run("record s/* --into h --run-id 1").success();
    project.write("s/2/log.txt", "killed").run("record s/* --into h --run-id 1").success();
    assert_eq!(project.gate("h"), "fail empty_report");
}

#[test]
fn runs_are_grouped_by_the_first_component_that_differs() {
    let project = Project::new();
    project.report("r/9/a/x.xml", "P-").report("r/9/y.XML", "-F").report("r/10/a/x.xml", "FP");
    for path in ["r", "r/*", "r/*/**/*.[xX]*"] {
        let answer = project.json(&format!("flaky {path}"));
        assert_eq!(each(&answer["tests"], "history"), ["PF", "FP"], "{path}");
    }
}

#[test]
fn runs_are_ordered_by_time_only_if_all_have_one() {
    let project = Project::new();
    project.write("r/1.xml", report("F", "timestamp='2026-03-02T09:00:00-05:00'"));
    project.write("r/2.xml", report("P", "timestamp='2026-03-02T10:00:00Z'"));
    let history =
        |flags: &str| project.json(&format!("flaky r {flags}"))["tests"][0]["history"].clone();
    assert_eq!([history(""), history("--order path"), history("--last 1")], ["PF", "FP", "F"]);
    project.report("r/3.xml", "S");
    assert_eq!(history(""), "FPS");
    project.refuses("flaky r --order time", "no timestamp");
}

#[test]
fn a_file_is_read_once_and_its_name_is_never_a_glob() {
    let project = Project::new();
    project.report("r/[a].xml", "F").report("r/a.xml", "-P");
    assert_eq!(project.json("parse r/[a].xml")["totals"]["failed"], 1);
    assert_eq!(project.json("parse r ./r/a.xml r/*.xml")["totals"]["tests"], 2);
}

#[cfg(unix)]
#[test]
fn a_symlink_loop_is_skipped() {
    let project = Project::new();
    project.report("r/deep/a.xml", "P");
    std::os::unix::fs::symlink("..", project.path("r/deep/up")).unwrap();
    for path in ["r", "r/**/*.xml"] {
        assert_eq!(project.json(&format!("parse {path}"))["totals"]["tests"], 1);
    }
}

#[test]
fn a_dash_is_standard_input() {
    let mut gate = Command::from_std(Project::samples().command("gate -"));
    gate.write_stdin(report("PF", "")).assert().code(1);
    gate.write_stdin(report("PP", "")).assert().code(0);
}

#[test]
fn matrix_legs_are_no_history() {
    let project = Project::new();
    for build in 1..=3 {
        for (leg, letter) in [("linux", "P"), ("mac", "F"), ("windows", "P")] {
            project.report(&format!("runs/{build}/{leg}.xml"), letter);
        }
    }
    project.report("now.xml", "F");
    for (history, wanted) in [
        ("runs/1*", "FF"),
        ("runs/1*/*.xml", "FF"),
        ("runs/1 --history runs/2 --history runs/3", "FFFF"),
        ("runs/1 --history ./runs/1", "PFPF"),
    ] {
        let answer = project.json(&format!("gate now.xml --history {history}"));
        assert_eq!(each(&answer["failures"], "history"), [wanted], "{history}");
    }
}

#[test]
fn what_macos_adds_to_an_archive_is_no_report() {
    let project = Project::new();
    project.report("r/a.xml", "P").write("r/._a.xml", "\0\x05").write("r/__MACOSX/._a.xml", "\0");
    assert_eq!([project.gate("r"), project.gate("r/*")], ["pass", "pass"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_stops_the_gate_but_not_its_history() {
    for (link, paths) in [
        ("b.xml", ["r", "r/*.xml"]),
        ("shard", ["r", "r/*/*.xml"]),
        ("shard", ["r/*", "r/**/*.xml"]),
    ] {
        let project = Project::new();
        project.report("r/a.xml", "P").report("r/1/a.xml", "P").report("now.xml", "P");
        std::os::unix::fs::symlink("../gone", project.path("r").join(link)).unwrap();
        for path in paths {
            project.refuses(&format!("gate {path}"), &format!("{link}: it is a link to nothing"));
            assert_eq!(
                project.gate(&format!("now.xml --history {path}")),
                "pass unreadable_history"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_never_waited_for_in_a_history_or_as_the_config() {
    let project = Project::new();
    project.runs("P").report("now.xml", "P");
    assert!(project.program("mkfifo", "runs/2.xml").status().unwrap().success());
    assert_eq!(project.gate("now.xml --history runs"), "pass unreadable_history");
    assert_eq!(project.gate("now.xml --history runs/2.xml"), "pass unreadable_history no_history");
    project.refuses("gate runs", "2.xml: it is a pipe");
    project.refuses("gate now.xml --config runs/2.xml", "not a regular file");
    let mut piped = Command::from_std(project.command("gate now.xml --config /dev/stdin"));
    piped.write_stdin("[gate]\nmin_tests = 2").assert().code(1);
}
