//! A change has no hand in the runs that excuse it.

use crate::support::{Project, each, stamped};

const FLAKY: &str = "P F P P F P";

fn excused(project: &Project, letters: &str) -> String {
    let answer = project.report("now.xml", letters).json("gate now.xml --history h --excuse flaky");
    each(&answer["excused"], "name").join(" ")
}

#[test]
fn a_pull_request_or_a_new_branch_cannot_make_its_own_excuse() {
    for change in ["main>main", "topic>main", "topic"] {
        let mut project = Project::new();
        project.builds(1, "main", "PP PF PP PP PF PP").builds(7, change, "FP PP FP PP");
        assert_eq!(excused(project.build(11, change), "FF"), "t1", "{change}");
        assert_eq!(excused(project.build(11, "main"), "FF"), "t1", "{change}");
        project.builds(11, change, "PF PF");
        assert_eq!(excused(project.build(13, change), "PF"), "", "{change}");
        assert_eq!(excused(project.build(13, "main"), "PF"), "t1", "{change}");
    }
}

#[test]
fn the_ci_names_the_default_branch_and_a_long_lived_branch_is_its_own() {
    let mut project = Project::new();
    project.builds(1, "develop", "P P P").builds(4, "release", FLAKY).build(99, "release");
    assert_eq!(excused(&project, "F"), "");
    project.write("event.json", r#"{"repository": {"default_branch": "develop"}}"#);
    assert_eq!(excused(project.set("GITHUB_EVENT_PATH=event.json"), "F"), "");
    project.builds(10, "release", &format!("{FLAKY} {FLAKY} P P")).build(99, "release");
    assert_eq!(excused(&project, "F"), "t0");
}

#[test]
fn a_pass_on_older_code_does_not_turn_a_regression_into_a_flake() {
    let mut project = Project::new();
    project.builds(1, "main", "P P P F").build(3, "main").set("GITHUB_RUN_ATTEMPT=2");
    project.report("r.xml", "P").run("record r.xml --into h").success();
    assert_eq!(excused(project.build(5, "main"), "F"), "");

    let mut overtaken = Project::new();
    overtaken.builds(1001, "main", "P P P").builds(1005, "main", "F").builds(1004, "main", "P");
    assert_eq!(excused(overtaken.build(1006, "main"), "F"), "");
}

#[test]
fn three_reds_on_a_commit_that_once_passed_are_a_regression() {
    let project = Project::new();
    let mut classes = Vec::new();
    for (run, letter) in "PPPPFFF".chars().enumerate() {
        project.report("r.xml", &letter.to_string());
        project.run(&format!("record r.xml --into h --commit a --run-id {run}")).success();
        classes.push(project.json("flaky h")["tests"][0]["classification"].clone());
    }
    assert_eq!(classes[5..], ["flaky", "regressed"]);
}

#[test]
fn the_baseline_is_the_newest_finished_run_and_is_named() {
    let mut project = Project::new();
    project.builds(1, "main", "PPPP").builds(2, "main>main", "P");
    project
        .build(3, "main")
        .report("r.xml", "P")
        .run("gate r.xml --exit-code 137 --record h")
        .code(1);
    project.build(4, "main").run("record r.xml --exit-code 1 --into h").success();
    project.build(5, "topic>main").report("now.xml", "PP");
    let answer = project.json("gate now.xml --baseline h");
    assert_eq!(answer["missing"], serde_json::json!(["m::t2", "m::t3"]));
    assert_eq!(answer["baseline_commit"], format!("{:040x}", 1));
    assert!(project.path(answer["baseline"].as_str().unwrap()).is_file());
    assert!(project.stdout("gate now.xml --baseline h").contains(" 00000000 main."));
}

#[test]
fn a_first_build_is_recorded_though_it_has_no_baseline() {
    let mut project = Project::new();
    project
        .build(1, "main")
        .report("r.xml", "P")
        .refuses("gate r.xml --baseline h --record h", "h: no such");
    assert_eq!(project.build(2, "main").gate("r.xml --baseline h --record h"), "pass");
}

#[test]
fn a_baseline_of_its_own_is_pointed_out() {
    let mut project = Project::new();
    project.report("now.xml", "F").report("base/copy.xml", "F").report("base/other.xml", "-P");
    assert_eq!(project.gate("now.xml --baseline base --excuse preexisting"), "pass own_baseline");
    project.builds(1, "main", "F");
    let gate = "now.xml --baseline h --excuse preexisting";
    assert_eq!(project.build(2, "topic>main").gate(gate), "pass");
    assert_eq!(project.build(2, "main").gate(gate), "pass own_baseline");
    assert_eq!(project.gate("now.xml --baseline h"), "fail max_failures");
}

#[test]
fn a_history_whose_order_is_in_doubt_excuses_nothing() {
    let project = Project::new();
    for (run, letter) in FLAKY.split(' ').enumerate() {
        project.write(
            &format!("runs/{run}.xml"),
            stamped(letter, &format!("2021-03-0{}T09:00:00", 9 - run)),
        );
    }
    project.write("now.xml", stamped("F", "2021-04-01T09:00:00"));
    let gate = |flags| project.gate(&format!("now.xml --history runs --excuse flaky {flags}"));
    assert_eq!(gate(""), "pass");
    for odd in ["", "2999-01-01T00:00:00"] {
        project.write("runs/7.xml", stamped("P", odd));
        assert_eq!([gate(""), gate("--order path")], ["fail max_failures unordered_runs", "pass"]);
    }
    project.report("runs/7.xml", "P").refuses("gate runs/* --runs", "--order path");
    assert_eq!(each(&project.json("flaky runs")["problems"], "code"), ["unordered_runs"]);
}

#[test]
fn other_builds_recordings_do_not_stand_in_for_this_ones_reports() {
    let mut project = Project::new();
    project.builds(1, "main", "F P").build(3, "main");
    project.refuses("gate h*", "only recordings of other builds");
    project.refuses("gate h* --record h", "only the folder of --record");
    assert_eq!(project.gate("h* --runs"), "pass");
    assert_eq!(project.build(1, "main").gate("h*"), "fail max_failures");
    assert_eq!(project.build(3, "main").report("hot.xml", "P").gate("h* --record h"), "pass");
}

#[test]
fn a_recording_of_another_variant_is_not_dropped_in_silence() {
    let project = Project::new();
    project.report("red.xml", "F").report("green.xml", "P");
    let recorded = project.json("record red.xml --into h --variant windows");
    project.refuses(
        &format!("gate green.xml {} --one-run", recorded["file"].as_str().unwrap()),
        "variant windows",
    );
    assert_eq!(project.gate("green.xml h --one-run"), "pass other_recordings");
}

#[test]
fn another_forks_pass_does_not_end_a_red_streak() {
    let mut project = Project::new();
    project.builds(1, "main", FLAKY);
    for (number, (request, letter)) in (7..).zip([(7, "F"), (7, "F"), (8, "P"), (7, "")]) {
        project
            .build(number, "main>main")
            .set(&format!("GITHUB_HEAD_REF=main GITHUB_REF_NAME={request}/merge"));
        if !letter.is_empty() {
            project.report("r.xml", letter).run("record r.xml --into h").success();
        }
    }
    assert_eq!(excused(&project, "F"), "");
}

#[test]
fn a_default_branch_that_the_ci_does_not_name_is_known_by_its_twenty_builds() {
    let mut project = Project::new();
    project.builds(1, "develop", &"PP PF PP PP PP ".repeat(4));
    project.builds(21, "topic", "FP PP FP PP");
    for branch in ["develop", "topic", "spike"] {
        assert_eq!(excused(project.build(99, branch), "FF"), "t1", "{branch}");
        let answer = project.json("gate now.xml --baseline h");
        assert_eq!(answer["baseline_commit"], format!("{:040x}", 20));
    }
}

#[test]
fn a_change_that_was_built_first_is_not_taken_for_the_default_branch() {
    let mut project = Project::new();
    project.builds(1, "topic", "FP PP FP PP FP PP PP").builds(8, "develop", "PP PF PP PP PF PP");
    for branch in ["topic", "on-topic", "develop"] {
        assert_eq!(excused(project.build(99, branch), "FF"), "", "{branch}");
    }
    let answer = project.json("gate now.xml --history h");
    assert_eq!(each(&answer["problems"], "code"), ["no_history"]);
    assert!(each(&answer["problems"], "message")[0].contains("--history-branch"));
    project.refuses("gate now.xml --baseline h", "--history-branch");
    project.report("green.xml", "PP");
    for (flags, verdict) in [
        ("", "pass no_history"),
        ("--max-flaky-rate 0.1", "fail no_history"),
        ("--max-flaky-rate 0.1 --allow no_history", "pass no_history"),
    ] {
        assert_eq!(project.gate(&format!("green.xml --history h {flags}")), verdict);
    }
    project.write("mcp-qa.toml", "[gate]\nhistory_branch = 'develop'");
    assert_eq!(excused(&project, "FF"), "t1");
}

#[test]
fn a_recording_that_cannot_be_read_is_not_one_of_twenty_builds() {
    let mut project = Project::new();
    project.builds(1, "main", "P P P").build(4, "topic");
    // It is long enough for its header to outlast the loss of its end.
    let recorded = project.report("r.xml", &"P".repeat(900)).json("record r.xml --into h");
    project.builds(5, "topic", &format!("{FLAKY} {FLAKY} {FLAKY} P")).build(99, "topic");
    project.report("now.xml", "F");
    let decisions = || {
        ["", "--last 12"].map(|last| {
            project.json(&format!("gate now.xml --history h --excuse flaky {last}"))["decision"]
                .clone()
        })
    };
    let baseline = || project.json("gate now.xml --baseline h")["baseline_commit"].clone();
    assert_eq!(decisions(), ["pass"; 2]);
    assert_eq!(baseline(), format!("{:040x}", 23));
    let file = recorded["file"].as_str().unwrap();
    let bytes = std::fs::read(project.path(file)).unwrap();
    project.write(file, &bytes[..bytes.len() - 20]);
    assert_eq!(decisions(), ["fail"; 2]);
    assert_eq!(baseline(), format!("{:040x}", 3));
}

#[test]
fn a_build_of_newer_code_is_never_the_baseline() {
    let gate = "now.xml --baseline h --excuse preexisting";
    let mut project = Project::new();
    project.builds(1003, "main", "F").report("now.xml", "F");
    project.build(1002, "topic>main").refuses(&format!("gate {gate}"), "newer code");
    assert_eq!(
        project.builds(1001, "main", "P").build(1002, "topic>main").gate(gate),
        "fail max_failures"
    );
    assert_eq!(
        project
            .builds(7, "main", "P")
            .builds(1004, "main", "F")
            .build(1002, "topic>main")
            .gate(gate),
        "fail max_failures"
    );

    // These run ids are too short to go by, so the build's first attempt must date its code.
    for branch in ["main", "topic>main"] {
        let mut project = Project::new();
        project.builds(1, "main", "P").builds(2, branch, "F").builds(3, "main", "F");
        for again in ["GITHUB_RUN_ATTEMPT=1", "GITHUB_RUN_ATTEMPT=2"] {
            project.build(2, branch).set(again).report("now.xml", "F");
            assert_eq!(project.gate(gate), "fail max_failures", "{branch} {again}");
        }
    }
}

#[test]
fn a_pull_requests_reds_count_in_the_merge_queue_however_often_it_enters() {
    let mut project = Project::new();
    project.builds(1000, "release", "P F P P F P P").builds(1010, "main", "P P P");
    project.set("GITHUB_EVENT_NAME=merge_group").report("r.xml", "F");
    for (number, wanted) in [(1020, "pass"), (1021, "pass"), (1022, "fail max_failures")] {
        project.build(number, &format!("gh-readonly-queue/release/pr-7-{number}"));
        assert_eq!(project.gate("r.xml --record h --excuse flaky"), wanted);
    }
}

#[test]
fn a_flake_is_not_excused_if_its_red_cannot_be_recorded() {
    let project = Project::new();
    project.runs("P F P P F P P").report("r.xml", "F").write("taken", "");
    let gate =
        |folder| project.gate(&format!("r.xml --history runs --excuse flaky --record {folder}"));
    assert_eq!([gate("h"), gate("taken/h")], ["pass", "fail not_recorded"]);
}

#[test]
fn teamcity_names_its_branches_in_files() {
    let mut project = Project::new();
    project.set("TEAMCITY_VERSION=1 TEAMCITY_BUILD_PROPERTIES_FILE=build").report("r.xml", "P");
    project
        .write("build", "teamcity.build.id=77\r\nteamcity.configuration.properties.file=a\\=b\r\n");
    for (parameters, wanted) in [
        ("teamcity.build.branch.is_default=false\nteamcity.build.branch=a/b", "a/b"),
        ("teamcity.build.branch=<default>\nteamcity.build.vcs.branch.Shop=refs/heads/dev", "dev"),
        ("teamcity.build.branch=pull/7\nteamcity.pullRequest.source.branch=fix\\#1", "fix#1"),
    ] {
        let answer =
            project.write("a=b", parameters).json(&format!("record r.xml --into {wanted}"));
        assert_eq!([&answer["branch"], &answer["run_id"]], [wanted, "77"]);
    }
}
