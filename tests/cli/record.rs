//! The history folder.

use std::io::{Read, Write};

use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, each, report};

/// Records a run that started on this day of March.
fn record(project: &Project, day: usize, letters: &str, flags: &str) -> Value {
    project.write("r.xml", report(letters, &format!("timestamp='2026-03-{day:02}T09:00:00Z'")));
    project.json(&format!("record r.xml --into h {flags}"))
}

fn histories(project: &Project, flags: &str) -> String {
    let answer = project.json(&format!("flaky h {flags}"));
    let mut rows: Vec<_> =
        each(&answer["tests"], "id").into_iter().zip(each(&answer["tests"], "history")).collect();
    rows.sort_unstable();
    rows.into_iter().map(|row| row.1).collect::<Vec<_>>().join(" ")
}

fn files(project: &Project) -> usize {
    project.files_in("h").len()
}

/// The folder was written by format version 1, and must never be written again.
#[test]
fn version_1_opens_whole() {
    let samples = Project::samples();
    let opened = ["flaky", "explain test_card_payment", "parse --variant rich"]
        .map(|command| samples.stdout(&format!("{command} recorded/v1 --json")));
    insta::assert_snapshot!(opened.concat());
}

/// The same, with the optional fields that `gate --record` writes.
#[test]
fn version_1_from_the_gate_opens_whole() {
    let samples = Project::samples();
    let opened = ["flaky", "explain test_two_coupons", "parse --variant rich"]
        .map(|command| samples.stdout(&format!("{command} recorded/v1-gate --json")));
    insta::assert_snapshot!(opened.concat());
    let compared = samples.json("gate runs/run_05.xml --baseline recorded/v1-gate");
    let baseline = samples.json(&format!("parse {}", compared["baseline"].as_str().unwrap()));
    assert_eq!(baseline["retried"][0]["rerun_seconds"], 0.851);
    let flutter = "cases/flutter-cause-in-output/report.xml --variant rich --excuse preexisting";
    let answer = samples.json(&format!("gate {flutter} --baseline recorded/v1-gate"));
    assert_eq!(each(&answer["excused"], "name"), ["turns", "clicks", "glows"]);
}

/// The same, with the optional fields that `run --record` writes.
#[test]
fn version_1_with_findings_and_cached_results_opens_whole() {
    let (samples, folder) = (Project::samples(), "recorded/v1-findings");
    let tests = &samples.json(&format!("flaky {folder}"))["tests"];
    assert_eq!(each(tests, "classification"), ["new_failure", "flaky", "recovered", "stable"]);
    assert_eq!([&tests[0]["finding"], &tests[1]["finding"]], ["order_dependent", "unconfirmed"]);
    let schema = samples.json(&format!("explain test_schema {folder}"));
    assert_eq!(schema["runs"][0]["finding"], "changed_checkout");
    assert_eq!(samples.json(&format!("flaky {folder} --variant go"))["tests"][0]["history"], "P-");
    assert_eq!(
        samples.gate(&format!("{folder} --excuse flaky")),
        "fail max_failures max_flaky_rate"
    );
    for command in ["gate", "flaky", "health", "explain test_is_empty"] {
        for format in ["table", "markdown", "html"] {
            let shown = samples.command(&format!("{command} {folder} --format {format}")).output();
            let shown = String::from_utf8(shown.unwrap().stdout).unwrap();
            let words = Vec::from_iter(shown.split_whitespace()).join(" ");
            assert!(words.contains("fails with the others, passes alone"), "{command}, {format}");
        }
    }
}

/// Signatures and content hashes are stored, so today's must equal those of version 1.
#[test]
fn version_1_still_recognises_its_reports_and_their_failures() {
    let flags = "--history recorded/v1 --excuse flaky";
    assert_eq!(
        Project::samples().json(&format!("gate runs/run_05.xml {flags}"))["runs_analyzed"],
        5
    );
    let answer = Project::samples().json(&format!("gate failures.xml {flags}"));
    assert_eq!(each(&answer["excused"], "name"), ["test_card_payment"]);
}

#[test]
fn a_recording_reads_like_its_report_and_holds_no_captured_output() {
    let project = Project::new();
    let xml = report("PRFES", "").replacen("</", "<system-out>hunter2</system-out></", 3);
    let xml = xml.replace("classname='m'", "classname='m' file='m.py' line='7' time='0.5'");
    let recorded = project.write("r.xml", xml).json("record r.xml --into h");
    let (from_xml, from_folder) = (project.json("parse r.xml"), project.json("parse h"));
    assert_eq!(each(&from_folder["failures"], "file"), ["m.py"]);
    for field in ["totals", "slowest", "failures", "errors", "retried", "groups"] {
        assert_eq!(from_xml[field], from_folder[field], "{field}");
    }
    let file = std::fs::File::open(project.path(recorded["file"].as_str().unwrap())).unwrap();
    let mut json = String::new();
    GzDecoder::new(file).read_to_string(&mut json).unwrap();
    assert!(json.contains("\"outcomes\":\"PRFES\"") && !json.contains("hunter2"));
}

#[test]
fn a_problem_survives_recording() {
    let project = Project::new();
    project.write("r.xml", report("P", "errors='1'")).run("record r.xml --into h").success();
    assert_eq!(project.gate("h"), "fail unexplained_failures");
}

#[test]
fn the_same_recording_is_added_once() {
    let project = Project::new();
    let flags = ["--commit a", "--commit a", "--commit b", "--commit b --run-id 7"];
    assert_eq!(
        flags.map(|flags| record(&project, 1, "P", flags)["added"].clone()),
        [true, false, true, true]
    );
    assert_eq!(files(&project), 3);
}

#[test]
fn parallel_shards_of_one_build_are_one_run() {
    let mut project = Project::new();
    project.set("GITLAB_CI=true CI_PIPELINE_ID=7").runs("P-- -F- --P");
    let start =
        |shard| project.command(&format!("record runs/{shard}.xml --into h --keep 1 --json"));
    let writers =
        [1, 2, 3].map(|shard| start(shard).stdout(std::process::Stdio::null()).spawn().unwrap());
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    assert_eq!(histories(&project, ""), "P F P");
}

#[test]
fn keep_removes_only_our_oldest_runs_of_each_variant() {
    let project = Project::new();
    project.write("h/notes.txt", "mine").write("h/bad.mcp-qa.json.gz", "not ours");
    record(&project, 1, "S", "--variant mac");
    record(&project, 4, "P", "");
    record(&project, 2, "F", "");
    assert_eq!(record(&project, 3, "R", "--keep 2")["removed"].as_array().unwrap().len(), 1);
    assert_eq!([histories(&project, ""), histories(&project, "--variant mac")], ["RP", "S"]);
    assert_eq!(files(&project), 5);
    project.refuses("flaky h --variant linux", "no run was recorded as variant linux");
}

#[test]
fn a_newer_format_is_named_and_left_alone() {
    let project = Project::new();
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(br#"{"format": "mcp-qa-run", "version": 2}"#).unwrap();
    project.write("h/next.mcp-qa.json.gz", packer.finish().unwrap());
    project.refuses("flaky h", "format version 2");
    record(&project, 1, "P", "--keep 1");
    project.run("flaky h --json").success().stdout(contains("next.mcp-qa.json.gz"));
    assert_eq!(files(&project), 2);
}

#[test]
fn a_failed_recording_leaves_nothing() {
    let project = Project::new();
    project.write("cut.xml", "<testsuite>").refuses("record cut.xml --into h", "cut off");
    assert!(!project.path("h").exists());
    project.report("r.xml", "P").refuses("record r.xml --into cut.xml", "cut.xml");
    assert_eq!(project.read("cut.xml"), "<testsuite>");
}

#[test]
fn one_commit_that_goes_both_ways_is_proof() {
    let class = |last_commit: &str| {
        let project = Project::new();
        for (day, (letters, commit)) in
            (1..).zip([("P", "a"), ("P", "b"), ("P", "c"), ("F", last_commit)])
        {
            record(&project, day, letters, &format!("--commit {commit}"));
        }
        project.json("flaky h")["tests"][0]["classification"].clone()
    };
    assert_eq!([class("c"), class("d")], ["flaky", "new_failure"]);
}

#[test]
fn a_rerun_is_recorded_as_a_retry() {
    let project = Project::new();
    record(project.report("again.xml", "P"), 1, "F", "--rerun again.xml");
    assert_eq!(histories(&project, ""), "R");
}

#[test]
fn a_branch_cannot_make_its_own_excuse_but_can_lose_one() {
    let verdict = |main: &str, topic: &str| {
        let mut project = Project::new();
        let runs = main.chars().map(|l| (l, "main")).chain(topic.chars().map(|l| (l, "topic")));
        for (day, (letter, branch)) in (1..).zip(runs) {
            record(&project, day, &letter.to_string(), &format!("--branch {branch}"));
        }
        project.set("GITHUB_ACTIONS=true GITHUB_BASE_REF=main GITHUB_HEAD_REF=topic");
        project.report("now.xml", "F").gate("now.xml --history h --excuse flaky")
    };
    assert_eq!(verdict("PPPP", "FPFP"), "fail max_failures");
    assert_eq!(verdict("PFPPFP", "F"), "pass");
    assert_eq!(verdict("PFPPFP", "FF"), "fail max_failures");
}

#[test]
fn an_earlier_attempt_neither_excuses_a_build_nor_vouches_for_it() {
    let mut project = Project::new();
    record(&project, 1, "PP", "--variant warm");
    project.set("GITHUB_ACTIONS=true GITHUB_SHA=abc GITHUB_RUN_ID=7 GITHUB_RUN_ATTEMPT=1");
    record(&project, 2, "F-", "--variant warm");
    record(&project, 2, "F-", "--variant cold");
    project.set("GITHUB_RUN_ATTEMPT=2").report("now.xml", "F-");
    assert_eq!(
        project.gate("now.xml --variant warm --baseline h --excuse preexisting"),
        "fail max_failures"
    );
    assert_eq!(
        project.gate("now.xml --variant cold --history h --max-failures 1 --exit-code 1"),
        "fail unverified_exit"
    );
}

#[test]
fn recordings_stand_in_for_no_build_and_may_be_legs() {
    let project = Project::new();
    record(&project, 1, "F", "");
    record(&project, 2, "P", "");
    project.refuses("gate h", "--one-run");
    assert_eq!(project.gate("h --runs"), "pass");
    project.write("reports/log.txt", "killed").refuses("gate [hr]*/ --runs", "holds no report");
}

#[test]
fn a_cause_in_the_output_is_recorded_only_as_a_hash() {
    let project = Project::new();
    let ctest = |name: &str, output: &str| {
        let case =
            format!("<testcase name='t'><failure/><system-out>{output}</system-out></testcase>");
        project.write(name, case + "<!--" + name + "-->");
    };
    ctest("base.xml", "token hunter");
    project.run("record base.xml --into h").success();
    assert!(!project.stdout("parse h --json").contains("hunter"));
    for (output, wanted) in [("token hunter", "pass"), ("wrong sum", "fail max_failures")] {
        ctest("now.xml", output);
        assert_eq!(project.gate("now.xml --baseline h --excuse preexisting"), wanted);
    }
}

#[test]
fn keep_counts_a_changes_own_runs_apart_from_the_default_branchs() {
    for change in ["topic>main", "main>main", "release"] {
        let mut project = Project::new();
        project.write("event.json", r#"{"repository": {"default_branch": "main"}}"#);
        project.set("GITHUB_EVENT_PATH=event.json");
        project.builds(1, change, "S F").builds(3, "main", "P P P");
        project
            .build(6, change)
            .report("r.xml", "F")
            .run("record r.xml --into h --keep 2")
            .success();
        let history = histories(&project, "");
        assert_eq!((&*history, files(&project)), ("FPPF", 4), "{change}");
        project.build(7, "main").run("record r.xml --into h --keep 2").success();
        assert_eq!((&*histories(&project, ""), files(&project)), ("FPFF", 4), "{change}");
    }
}

#[test]
fn keep_removes_no_run_of_another_branch() {
    // Outside CI, and in one that does not say which branch is the default.
    for variables in ["CI=", "CI=true CIRCLECI=true"] {
        let mut project = Project::new();
        project.set(variables);
        let branches = ["--branch main", "--branch topic", "", "--branch other"];
        for (day, branch) in (1..).zip(branches.iter().flat_map(|branch| [branch; 3])) {
            let answer = record(&project, day, "P", &format!("--keep 2 --run-id {day} {branch}"));
            assert_eq!(answer["removed"].as_array().unwrap().len(), usize::from(day % 3 == 0));
        }
        assert_eq!(files(&project), 8);
    }
}

#[test]
fn only_a_history_folder_that_we_make_is_ignored_by_git() {
    let project = Project::new();
    project.report("r.xml", "P").write("mine/notes.txt", "");
    for (command, folder) in [
        ("record r.xml --into a/b/c", "a/b/c"),
        ("record r.xml --into dot/.", "dot"),
        ("record r.xml --into d --output d/x.md", "d"),
        ("gate r.xml --record e --output ./e/pages/x.html", "e"),
        ("gate r.xml --record f/g --output f/x.xml", "f/g"),
    ] {
        project.run(command).success();
        assert_eq!(project.read(&format!("{folder}/.gitignore")), "*\n");
    }
    project.run("gate r.xml --record mine --output mine/x.md").success();
    project.run("record r.xml --into new/../mine").success();
    for folder in [".", "a", "a/b", "e/pages", "f", "mine", "new"] {
        assert!(!project.path(folder).join(".gitignore").exists(), "{folder}");
    }
}

#[test]
fn a_glob_over_a_history_folder_matches_only_its_recordings() {
    let project = Project::new();
    record(&project, 1, "P", "--exit-code 0");
    project.write("h/.partial-abc123", "cut");
    assert_eq!(project.gate("h/* --min-parts 1"), "pass");
    assert!(project.gate("h/* --min-parts 2").starts_with("fail"));
    assert_eq!(project.json("flaky h/**/*")["problems"], serde_json::json!([]));
}

#[test]
fn a_recording_that_is_passed_on_keeps_its_decision_unless_more_is_known() {
    let project = Project::new();
    project.report("r.xml", "FP");
    project.run("gate r.xml --exit-code 1 --max-failures 1 --min-tests 2 --record part").success();
    project.run("record part --into same").success();
    assert_eq!(project.gate("same --max-failures 1"), "pass");
    project.run("record part --into more --exit-code 0").success();
    assert_eq!(project.gate("more --max-failures 1"), "fail unverified_exit");
}

#[test]
fn a_small_recording_that_would_take_gigabytes_is_left_out() {
    let tests = 40_000;
    let group = serde_json::json!({
        "classname": "c".repeat(100_000), "names": vec![""; tests], "outcomes": "P".repeat(tests),
        "seconds": vec![0; tests],
    });
    let time = "2026-01-01T00:00:00Z";
    let recording = serde_json::json!({
        "format": "mcp-qa-run", "version": 1, "key": "1", "content": "1", "started": time,
        "recorded": time, "problems": [], "reports": [{"source": "r", "groups": [group]}],
    });
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(recording.to_string().as_bytes()).unwrap();
    let project = Project::new();
    project.write("h/a.mcp-qa.json.gz", packer.finish().unwrap()).report("r.xml", "P");
    assert_eq!(project.gate("r.xml --history h"), "pass unreadable_history no_history");
    project.refuses("gate h", "128 MiB");
}

/// Cuts the recording of this build off after its header.
fn damage(project: &Project, build: usize) {
    for file in project.files_in("h") {
        let mut json = String::new();
        GzDecoder::new(std::fs::File::open(&file).unwrap()).read_to_string(&mut json).unwrap();
        if json.contains(&format!("\"run_id\":\"{build}\"")) {
            let mut packer =
                GzEncoder::new(std::fs::File::create(&file).unwrap(), Default::default());
            packer.write_all(json.split("groups").next().unwrap().as_bytes()).unwrap();
        }
    }
}

#[test]
fn last_reads_no_older_recording_unless_a_newer_one_is_damaged() {
    let mut project = Project::new();
    project.builds(1, "main", "P F P S").builds(5, "topic>main", "F").builds(6, "other>main", "P");
    project.build(7, "topic>main").report("r.xml", "F");
    let read = |project: &Project| {
        let gate = project.json("gate r.xml --history h --last 2");
        let flaky = project.json("flaky h --history-branch main --last 2");
        let warnings = [&gate, &flaky].map(|answer| each(&answer["problems"], "code").len());
        format!("{} {} {warnings:?}", gate["failures"][0]["history"], flaky["tests"][0]["history"])
    };
    damage(&project, 1);
    damage(&project, 6);
    assert_eq!(read(&project), r#""PSF" "PS" [0, 0]"#);
    damage(&project, 4);
    assert_eq!(read(&project), r#""FPF" "FP" [3, 3]"#);
}

#[test]
fn last_does_not_change_whose_runs_count() {
    let mut project = Project::new();
    project.builds(1, "main", "S S").builds(3, "release", &"P ".repeat(20));
    let answer =
        project.build(30, "release").report("r.xml", "F").json("gate r.xml --history h --last 2");
    assert_eq!(answer["failures"][0]["history"], "PPF");
}

#[test]
fn a_long_red_baseline_is_read_back_to_its_last_green_run() {
    let mut project = Project::new();
    project.builds(1, "main", "PPP").builds(2, "main", &"FP ".repeat(25));
    project.build(30, "topic>main").report("r.xml", "FP");
    let flags = "r.xml --exit-code 1 --baseline h --excuse preexisting";
    assert_eq!(project.gate(flags), "fail unverified_exit");
}

#[test]
fn a_new_build_of_old_code_is_known_by_runs_that_are_not_read() {
    let mut project = Project::new();
    project
        .builds(1000, "main", "PP")
        .builds(1001, "main", &"PPP ".repeat(21))
        .builds(1022, "main", "PFP");
    project.build(1023, "main").set(&format!("GITHUB_SHA={:040x}", 1000)).report("r.xml", "PP");
    project.run("record r.xml --into h").success();
    project.build(1024, "topic>main").report("r.xml", "PF");
    for last in ["", "--last 5"] {
        let flags = format!("r.xml --exit-code 1 --baseline h --excuse preexisting {last}");
        assert_eq!(project.gate(&flags), "fail unverified_exit");
    }
}

#[test]
fn a_run_before_the_last_still_shows_that_two_ids_are_two_tests() {
    let mut project = Project::new();
    let named =
        |letters| report(letters, "").replace("t1", "t[0xaaaaaaaa]").replace("t2", "t[0xbbbbbbbb]");
    for (letters, build) in "PPP PP PF PP PP PF PP".split(' ').zip(1..) {
        project.build(build, "main").write("r.xml", named(letters));
        project.run("record r.xml --into h").success();
    }
    project.build(8, "main").write("r.xml", named("P-F"));
    assert_eq!(project.gate("r.xml --history h --last 6 --excuse flaky"), "fail max_failures");
}

#[test]
fn a_name_that_moves_on_is_no_commit() {
    let project = Project::new();
    let commit = |flags: &str| {
        let answer = record(&project, 1, "P", &format!("--commit {flags}"));
        (answer["commit"].is_string(), each(&answer["problems"], "code") == ["ignored_commit"])
    };
    assert_eq!(["abc", "first", "r1234", "v1.2"].map(commit), [(true, false); 4]);
    assert_eq!(["main", "origin/v2", "HEAD~1", "v2 --branch v2"].map(commit), [(false, true); 4]);
}

#[test]
fn a_regression_is_not_proven_flaky_by_a_branch_given_as_its_commit() {
    let project = Project::new();
    let gate = |(number, letter): (usize, char)| {
        let flags = format!("--record h --excuse flaky --commit main --run-id {number}");
        project.report("r.xml", &letter.to_string()).gate(&format!("r.xml {flags}"))
    };
    let decisions: Vec<_> = "PPPFFFPPF".chars().enumerate().map(gate).collect();
    assert_eq!(decisions[8], "fail max_failures ignored_commit");
}

#[test]
fn builds_with_one_timestamp_are_passed_on_in_their_order() {
    let project = Project::new();
    for (number, letter) in "PFFPFP".chars().enumerate() {
        project.write("r.xml", report(&letter.to_string(), "timestamp='2020-01-01T00:00:00Z'"));
        project.stdout(&format!("record r.xml --into h --run-id {number}"));
    }
    project.stdout("record h --into kept");
    assert_eq!(each(&project.json("flaky kept")["tests"], "history"), ["PFFPFP"]);
}

#[test]
fn recordings_of_several_builds_stay_apart() {
    let mut project = Project::new();
    project.builds(1, "main", "P").builds(2, "topic>main", "F");
    let copied = project.json("record h --into kept");
    assert_eq!([&copied["run_id"], &copied["branch"]], ["2", "topic"]);
    assert_eq!(each(&copied["problems"], "code"), ["other_recordings"]);
    assert_eq!(each(&project.json("flaky kept")["tests"], "history"), ["PF"]);
    assert_eq!(project.json("record h --into merged --run-id 3")["totals"]["tests"], 2);
}
