//! `gate --record`, and what a recording knows of how its run ended.

use std::time::{Duration, SystemTime};

use predicates::str::contains;

use crate::support::{Project, each, stamped};

#[test]
fn the_folder_is_the_history_and_keeps_what_was_decided() {
    let mut project = Project::new();
    let mut verdicts = Vec::new();
    for (number, letters) in ["PP", "FP", "PP", "PP", "FP"].into_iter().enumerate() {
        project.build(number, "main").report("r.xml", letters);
        verdicts.push(project.gate("r.xml --record h --keep 4 --excuse flaky"));
    }
    assert_eq!(verdicts, ["pass no_history", "fail max_failures", "pass", "pass", "pass"]);
    assert_eq!(
        each(&project.json("flaky h")["runs"], "decision"),
        ["fail", "pass", "pass", "pass"]
    );
    assert_eq!(each(&project.json("explain t0 h")["runs"], "excuse"), ["", "", "", "flaky"]);
}

#[test]
fn a_recording_keeps_each_attempts_time_and_where_a_test_failed() {
    let project = Project::new();
    project.write(
        "now.xml",
        "<testcase name='t' time='30'><failure>tests/a.py:3: E</failure></testcase>",
    );
    project.write("again.xml", "<testcase name='t' time='2'/>");
    let judged = project.json("gate now.xml --rerun again.xml --record h");
    let recorded = project.json(&format!("parse {}", judged["recorded"].as_str().unwrap()));
    for test in [&judged["retried"][0], &recorded["retried"][0]] {
        assert_eq!([&test["time_seconds"], &test["rerun_seconds"]], [30.0, 2.0]);
        assert_eq!(format!("{}:{}", test["file"], test["line"]), "\"tests/a.py\":3");
    }
}

#[test]
fn recorded_shards_remember_how_they_ended() {
    let mut project = Project::new();
    project.build(1, "main").report("1.xml", "P-").report("2.xml", "-F");
    project.run("gate 1.xml --exit-code 0 --record parts").success();
    project.run("record 2.xml --exit-code 1 --into parts").success();
    assert_eq!(project.gate("parts --max-failures 1"), "fail unverified_exit");
    assert_eq!(project.gate("parts --max-failures 1 --min-tests 2"), "pass");
    // The same bytes as the first shard's.
    project.run("gate 1.xml --exit-code 3 --record parts").code(1);
    assert_eq!(project.gate("parts --max-failures 1 --min-tests 2"), "fail runner_failed");
}

#[test]
fn failing_to_record_is_a_warning_and_recording_is_only_a_flag() {
    let project = Project::new();
    project.report("r.xml", "P").write("taken", "").write("ci.toml", "[gate]\nrecord = 'h'");
    project.run("gate r.xml --record taken/h").success().stderr(contains("was not recorded"));
    project.run("gate r.xml --record taken/h --deny not_recorded").code(1);
    project.refuses("gate r.xml --config ci.toml", "unknown field `record`");
    project.refuses("gate r.xml --keep 3", "--record");
    project.refuses("gate r.xml --runs --record h", "contradict");
}

#[test]
fn a_runners_wrong_clock_does_not_reorder_the_history() {
    let mut project = Project::new();
    for (number, (letter, year)) in [("P", 2099), ("F", 2026), ("S", 2001)].into_iter().enumerate()
    {
        project
            .build(number, "main")
            .write("r.xml", stamped(letter, &format!("{year}-01-01T00:00:00")));
        project.run("record r.xml --into h").success();
    }
    assert_eq!(each(&project.json("flaky h")["tests"], "history"), ["PFS"]);
    let imported = Project::new();
    imported
        .write("r.xml", stamped("P", "2099-01-01T00:00:00"))
        .run("record r.xml --into h")
        .success();
    assert!(each(&imported.json("flaky h")["runs"], "timestamp")[0] < "2099");
}

#[test]
fn keep_spares_the_new_recording_and_the_attempts_of_a_kept_build() {
    let project = Project::new();
    let record = |year: usize, flags: &str| {
        project.write("r.xml", stamped("P", &format!("{year}-01-01T00:00:00")));
        project.json(&format!("record r.xml --into h --keep 1 {flags}"))["removed"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(
        [record(2020, "--run-id 7"), record(2021, "--run-id 7 --attempt 2"), record(2010, "")],
        [0; 3]
    );
    assert_eq!(record(2022, ""), 3);
}

#[test]
fn record_reports_what_the_folder_already_holds() {
    let project = Project::new();
    project.report("r.xml", "P").run("record r.xml --into h --branch topic").success();
    assert_eq!(project.json("record r.xml --into h --branch main")["branch"], "topic");
}

#[test]
fn only_an_old_partial_file_is_removed() {
    let project = Project::new();
    project.report("r.xml", "P").write("h/.partial-old", "").write("h/.partial-new", "");
    let old = std::fs::File::options().write(true).open(project.path("h/.partial-old")).unwrap();
    old.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    drop(old);
    project.run("record r.xml --into h").success();
    assert_eq!(
        ["old", "new"].map(|age| project.path(&format!("h/.partial-{age}")).exists()),
        [false, true]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn keep_works_in_a_folder_whose_name_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let (project, folder) = (Project::new(), std::ffi::OsStr::from_bytes(b"h\xff"));
    for run in 0..3 {
        let mut record = project
            .report("r.xml", "P")
            .command(&format!("record r.xml --keep 1 --run-id {run} --into"));
        assert!(record.arg(folder).output().unwrap().status.success());
    }
    assert_eq!(project.files_in(folder).len(), 1);
}

#[test]
fn a_shard_that_its_own_gate_passed_is_not_doubted_again() {
    let mut project = Project::new();
    project.build(1, "main").report("1.xml", "FP").report("again.xml", "P").report("2.xml", "--P");
    project
        .run("gate 1.xml --rerun again.xml --exit-code 1 --min-tests 2 --record parts")
        .success();
    project.run("record 2.xml --exit-code 0 --into parts").success();
    assert_eq!(project.gate("parts"), "pass");
}

#[test]
fn a_recorded_pass_does_not_vouch_for_an_exit_code_that_came_later() {
    let project = Project::new();
    project.report("r.xml", "PF").run("gate r.xml --max-failures 1 --record parts").success();
    assert_eq!(project.gate("parts --max-failures 1"), "pass");
    assert_eq!(project.gate("parts --max-failures 1 --exit-code 1"), "fail unverified_exit");
}
