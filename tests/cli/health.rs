//! `health`, and what `flaky` and `explain` share with it.

use serde_json::{Value, json};

use crate::support::{Project, each, report};

/// Judges and records a build for each word of `runs`. Each takes 60 s, and each test 2 s.
fn gated(config: &str, runs: &str) -> Project {
    let mut project = Project::new();
    project.write("mcp-qa.toml", config).write("m.py", "").write("CODEOWNERS", "*.py @shop");
    for (letters, number) in runs.split_whitespace().zip(1..) {
        let timed = report(letters, "time='60'").replace("<testcase ", "<testcase time='2' ");
        let commit = format!("{number:x}").repeat(8);
        project.build(number, "main").write("r.xml", timed);
        project.stdout(&format!("gate r.xml --record h --min-tests 1 --commit {commit}"));
    }
    project
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

fn quarantine(test: &str, more: &str) -> String {
    format!("[[quarantine]]\ntest = '{test}'\nreason = 'known'\n{more}\n")
}

#[test]
fn tests_are_ranked_by_the_builds_that_they_turned_red() {
    // Regressed, flaky, retried, quarantined, stable and deleted.
    let runs = "PPPPPF PFPPPP PPRPP- PPPFP- FFPPP- FPPFP- FPPPP-";
    let project = gated(&quarantine("m::t3", ""), runs);
    let health = project.json("health h");
    assert_eq!(health["builds"], json!({"green": 2, "red": 5, "rescued": 2}));
    let tests = &health["tests"];
    assert_eq!(each(tests, "id"), ["m::t0", "m::t1", "m::t3", "m::t2"]);
    assert_eq!(column(tests, "red_builds"), json!([3, 2, 0, 0]));
    // The two share one build. The retry's time is not in its report.
    assert_eq!(column(tests, "seconds_lost"), json!([156.0, 94.0, 4.0, null]));
    assert_eq!(column(tests, "quarantined"), json!([false, false, true, false]));
    assert_eq!([&tests[0]["since"]["run_id"], &tests[0]["last_pass"]["run_id"]], ["5", "4"]);
    let steps = [
        "git log 44444444..55555555",
        "mcp-qa quarantine add m::t1 --reason 'Flaky: failed in 2 of 7 runs'",
        "mcp-qa explain m::t3 h",
        "mcp-qa explain m::t2 h",
    ];
    assert_eq!(each(tests, "next_step"), steps);
    let owner = json!({"owner": "@shop", "tests": 4, "red_builds": 4, "seconds_lost": 254.0});
    assert_eq!(health["owners"], json!([owner]));
    assert!(
        project.stdout("health h --format markdown").contains("**Red builds by owner:** `@shop` 4")
    );

    let explained = project.json("explain t0 h");
    assert_eq!((&explained["file"], &explained["owners"]), (&json!("m.py"), &json!(["@shop"])));
    assert_eq!(explained["since"], tests[0]["since"]);
    let flaky = project.json("flaky h --class flaky");
    assert_eq!(column(&flaky["tests"], "quarantined"), json!([false, true, false]));
    assert_eq!(
        (&flaky["summary"]["stable"], &flaky["runs"][0]["run_id"]),
        (&json!(1), &json!("1"))
    );
}

#[test]
fn plain_reports_and_released_recordings_give_less_and_guess_nothing() {
    let project = Project::new();
    let health = project.runs("P F P R -").json("health runs");
    assert_eq!(health["builds"], json!({"green": 3, "red": 2, "rescued": 1}));
    let test = health["tests"][0].as_object().unwrap();
    assert!(["seconds_lost", "trend", "file"].iter().all(|field| !test.contains_key(*field)));
    assert_eq!(test["since"], json!({"source": "runs/2.xml"}));
    assert!(Project::samples().json("health recorded/v1")["builds"]["red"].as_u64() > Some(0));
}

#[test]
fn no_quarantine_is_proposed_that_would_excuse_other_tests() {
    let project = Project::new();
    for (run, child) in ["", "<failure/>", "", "<failure/>", ""].iter().enumerate() {
        let cases = format!(
            "<testsuite><testcase classname='m' name='a*'>{child}</testcase>\
             <testcase classname='m' name='b' file='1.py'>{child}</testcase>\
             <testcase classname='m' name='b' file='2.py'/></testsuite>"
        );
        project.write(&format!("runs/{run}.xml"), cases);
    }
    let steps = ["mcp-qa explain 'm::a*' runs", "mcp-qa explain m::b runs"];
    assert_eq!(each(&project.json("health runs")["tests"], "next_step"), steps);
    let narrowed = ["1.py", "3.py"].map(|file| quarantine("m::b", &format!("file = '{file}'")));
    let health = project.write("mcp-qa.toml", narrowed.concat()).json("health runs");
    let remove = "mcp-qa quarantine remove m::b --file 3.py";
    assert_eq!(each(&health["quarantine"], "next_step"), [remove, ""]);
}

#[test]
fn each_quarantine_has_the_first_status_that_holds() {
    let project = Project::new();
    project.runs(&format!("FPPP PPRP {}PFPP PFPP PFPP", "PPPP ".repeat(16)));
    let entries = ["m::t2", "m::t1", "m::t0", "m::gone", "m::t*"].map(|test| quarantine(test, ""));
    project.write("mcp-qa.toml", entries.concat() + &quarantine("m::t3", "expires = 2020-01-01"));
    let listed = &project.json("health runs")["quarantine"];
    assert_eq!(each(listed, "test"), ["m::t3", "m::gone", "m::t0", "m::t1", "m::t*", "m::t2"]);
    let statuses = ["expired", "unused", "releasable", "broken", "broken", "active"];
    assert_eq!(each(listed, "status"), statuses);
    let without_tests = project.write("empty.xml", "<testsuite/>").json("health empty.xml");
    assert_eq!(each(&without_tests["quarantine"], "status").concat(), "expired");
}

#[test]
fn a_broken_config_stops_health_but_only_warns_flaky() {
    let project = Project::new();
    project.runs("P F P").write("mcp-qa.toml", "[gate");
    project.refuses("health runs", "mcp-qa.toml: line 1");
    assert_eq!(each(&project.json("flaky runs")["problems"], "code"), ["unreadable_config"]);
}

#[test]
fn a_shared_id_has_the_owners_and_the_quarantine_of_the_test_that_fails() {
    let project = Project::new();
    project.write("CODEOWNERS", "a.py @steady\nb.py @flaky");
    for (run, child) in ["", "<failure/>", "", "<failure/>", ""].iter().enumerate() {
        let cases = format!(
            "<testcase name='t' file='a.py'/><testcase name='t' file='b.py'>{child}</testcase>"
        );
        project.write(&format!("runs/{run}.xml"), format!("<testsuite>{cases}</testsuite>"));
    }
    assert_eq!(project.json("explain t runs")["owners"], json!(["@flaky"]));
    for (file, is_quarantined) in [("a.py", false), ("b.py", true)] {
        project.write("mcp-qa.toml", quarantine("t", &format!("file = '{file}'")));
        let test = &project.json("health runs")["tests"][0];
        assert_eq!(
            (&test["owners"], &test["quarantined"]),
            (&json!(["@flaky"]), &json!(is_quarantined))
        );
    }
}

#[test]
fn no_command_revives_an_entry_for_another_suite() {
    let project = Project::new();
    project
        .runs("P F P F P")
        .write("mcp-qa.toml", quarantine("m::t0", "suite = 'windows'\nexpires = 2020-01-01"));
    let step = "mcp-qa explain --same-commit m::t0 runs --last 5";
    assert_eq!(project.json("health runs --same-commit --last 5")["tests"][0]["next_step"], step);
}

#[test]
fn a_go_parent_is_left_to_its_subtest_and_a_red_without_a_test_is_named() {
    let project = Project::new();
    for (run, child) in ["", "<failure message='Failed'/>", "", "<failure message='Failed'/>", ""]
        .iter()
        .enumerate()
    {
        let cases = ["TestA/sub", "TestA"]
            .map(|name| format!("<testcase classname='p' name='{name}'>{child}</testcase>"));
        project.write(
            &format!("runs/{run}.xml"),
            format!("<testsuite>{}</testsuite>", cases.concat()),
        );
    }
    let table = project.write("runs/5.xml", "<testsuite/>").stdout("health runs");
    assert!(
        table.contains("Fix first (1)") && table.contains("quarantine add p::TestA/sub"),
        "{table}"
    );
    assert!(table.contains("1 build failed on a rule or a problem"), "{table}");
}

#[test]
fn an_attempt_that_reruns_only_one_shard_leaves_the_other_red() {
    let mut project = Project::new();
    project.builds(1, "main", "PP PP FF");
    for attempt in 2..=6 {
        project
            .report("r.xml", "-P")
            .run(&format!("record r.xml --into h --attempt {attempt}"))
            .success();
    }
    let health = project.json("health h");
    assert_eq!(health["builds"], json!({"green": 2, "red": 6, "rescued": 0}));
    assert_eq!(each(&health["tests"], "id"), ["m::t0", "m::t1"]);
    project.report("r.xml", "P-").run("record r.xml --into h --attempt 7").success();
    assert_eq!(project.json("health h")["builds"]["green"], 3);
}

#[test]
fn health_warns_of_a_test_that_is_always_retried_and_of_owners_that_it_cannot_read() {
    let project = Project::new();
    project.runs("PR PR PR PR PR").write("CODEOWNERS", vec![b'#'; 17 << 20]);
    assert_eq!(
        each(&project.json("health runs")["problems"], "code"),
        ["always_retried", "unreadable_config"]
    );
    assert_eq!(project.gate("runs/5.xml"), "pass");
    assert_eq!(each(&project.json("flaky runs")["tests"], "classification"), ["flaky", "stable"]);
}

#[test]
fn a_folder_that_holds_only_a_placeholder_has_no_builds_yet() {
    let project = Project::new();
    assert_eq!(project.write("h/.gitkeep", "").json("health h")["runs_analyzed"], 0);
    project.write("h/notes.txt", "").run("health h").code(2);
}

#[test]
fn each_of_many_failures_keeps_its_own_location_and_owners() {
    let project = Project::new();
    project.write("CODEOWNERS", "t0.py @team0\nt1.py @team1\nt2.py @team2");
    let numbers = || (1..=4500).map(|number| (number, number % 3));
    let case = |(number, file)| {
        format!(
            "<testcase name='t{number}' file='t{file}.py'>\
             <failure>t{file}.py:{number}: AssertionError</failure></testcase>"
        )
    };
    let cases: String = numbers().map(case).collect();
    project.write("r.xml", format!("<testsuite>{cases}</testsuite>"));
    let answer = project.json("gate r.xml");
    let lines = numbers().map(|(number, _)| json!(number));
    let owners = numbers().map(|(_, file)| json!([format!("@team{file}")]));
    assert_eq!(column(&answer["failures"], "line"), Value::from_iter(lines));
    assert_eq!(column(&answer["failures"], "owners"), Value::from_iter(owners));
}

#[test]
fn a_slow_test_names_the_commit_at_which_it_slowed() {
    let mut project = Project::new();
    for (seconds, build) in [[1; 12].as_slice(), &[9, 1, 8, 9, 9]].concat().into_iter().zip(1..) {
        project
            .build(build, "main")
            .write("r.xml", format!("<testcase name='t' time='{seconds}'/>"));
        project.run(&format!("record r.xml --into h --commit {build:08}")).success();
    }
    let slow = &project.json("health h")["slowdowns"][0];
    assert_eq!(
        [&slow["since"]["commit"], &slow["next_step"]],
        ["00000015", "git log 00000014..00000015"]
    );
}
