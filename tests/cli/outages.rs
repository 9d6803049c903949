//! What the commands say of tests that failed together.

use serde_json::json;

use crate::support::{Project, each};

/// Text as one line, however it was wrapped.
fn words(text: String) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn an_outage_counts_against_no_test_in_any_command() {
    let project = Project::new();
    project.runs("PPPPPPP FPPPPPP RPPPPPP EEEEEER PPPPPPP FPPPPPP PPPPPPP");
    let (flaky, health) = (project.json("flaky runs"), project.json("health runs"));
    let reason =
        "Failed in 2 and passed only on retry in 1 of 6 runs, with 1 outage run set aside.";
    for test in [&flaky["tests"][0], &health["tests"][0]] {
        let counts = [&test["history"], &test["failure_count"], &test["retry_count"]];
        assert_eq!(counts, [&json!("PFRFPFP"), &json!(2), &json!(1)]);
    }
    assert_eq!([&flaky["tests"][0]["runs_executed"], &health["tests"][0]["red_builds"]], [6, 2]);
    assert_eq!(each(&health["tests"], "id"), ["m::t0"]);
    assert!(each(&health["tests"], "next_step")[0].ends_with("failed in 2 of 6 runs'"));
    assert_eq!(
        [&flaky["tests"][0]["reason"], &project.json("explain t0 runs")["reason"]],
        [reason; 2]
    );
    let table = words(project.stdout("flaky runs"));
    assert!(
        table.contains(".FRo.F. 2/6 1/6") && table.contains("o failed in an outage"),
        "{table}"
    );
    let table = words(project.stdout("explain t0 runs"));
    assert!(table.contains("In 3 runs │ timed out In 1 outage run │ no database"), "{table}");
    let table = words(project.stdout("health runs"));
    let line = "Outages: 1 run set aside. 6 tests failed from runs/4.xml until runs/5.xml.";
    assert!(table.contains(line), "{table}");

    for (test, history) in [("t1", "PPPFPPP"), ("t6", "PPPRPPP")] {
        let test = project.json(&format!("explain {test} runs"));
        assert_eq!([&test["history"], &test["classification"]], [history, "stable"]);
        assert_eq!(test["reason"], "Failed only in 1 outage run, and passed in its other 6 runs.");
    }
    project.report("now.xml", "EPPPPPP");
    let refused = &project.json("gate now.xml --history runs --excuse flaky")["failures"][0];
    assert_eq!(refused["reason"], "It is flaky, but has never flaked in this way.");
}

#[test]
fn failures_that_began_and_ended_with_commits_are_shown_as_that() {
    let project = Project::new();
    let record = |folder: &str, commits: [char; 6]| {
        let runs = "PPPPPP PPPPPP XXXXXP XXXXXP PPPPPP PPPPPP".split(' ');
        for ((letters, commit), build) in runs.zip(commits).zip(1..) {
            let flags = format!("--commit {} --run-id {build}", commit.to_string().repeat(8));
            project
                .report("r.xml", letters)
                .run(&format!("record r.xml --into {folder} {flags}"))
                .success();
        }
    };
    record("h", ['a', 'b', 'c', 'd', 'e', 'f']);
    let (test, health) = (project.json("explain t0 h"), project.json("health h"));
    assert_eq!(test["classification"], "recovered");
    let span = "from commit cccccccc until commit eeeeeeee.";
    assert_eq!(test["reason"], format!("Failed with many other tests {span}"));
    assert_eq!(health["summary"], project.json("flaky h")["summary"]);
    assert_eq!([&health["summary"]["recovered"], &health["summary"]["stable"]], [5, 1]);
    assert_eq!(each(&health["outages"], "next_step"), ["git log bbbbbbbb..cccccccc"]);
    assert!(words(project.stdout("health h")).contains(&format!("5 tests failed {span}")));

    // A commit that has also passed broke nothing.
    record("again", ['a', 'b', 'c', 'd', 'd', 'f']);
    assert_eq!(project.json("explain t0 again")["classification"], "stable");
    assert_eq!(each(&project.json("health again")["outages"], "next_step"), [""]);
}

#[test]
fn an_outage_that_goes_on_is_one_thing_to_fix() {
    // A regression, a test that has needed retries, those in the outage, and the rest.
    for (down, up, runs) in [(500, 0, 1), (500, 0, 4), (5, 3, 1), (20, 900, 2)] {
        let run =
            |first: &str, hit: &str| format!("{first}{}{} ", hit.repeat(down), "P".repeat(up));
        let before =
            [run("PP", "P"), run("PR", "P"), run("XP", "P"), run("XR", "P"), run("XP", "P")];
        let project = Project::new();
        project.runs(&(before.concat() + &run("XE", "E") + &run("XP", "E").repeat(runs - 1)));
        let table = words(project.stdout("health runs"));
        let line = format!("Fix first (3) {down} tests are failing together");
        assert!(
            table.contains(&line)
                && table.contains(&format!("{down} like \"no database\" · such as m::t2")),
            "{table}"
        );
        assert!(!table.contains("quarantine add"), "{table}");
        let health = project.json("health runs");
        assert_eq!([&health["outages"][0]["tests"], &health["outages"][0]["runs"]], [down, runs]);
        let tests = health["tests"].as_array().unwrap();
        assert_eq!(tests.iter().filter(|test| test["outage"] == 0).count(), down);
        assert_eq!(health["summary"], project.json("flaky runs")["summary"]);
    }
}

#[test]
fn quarantined_tests_do_not_hide_the_one_that_began_failing_with_them() {
    let project = Project::new();
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t1*'\nreason = 'r'");
    let run = |hit: &str| format!("{hit}{}{} ", "P".repeat(9), hit.repeat(10));
    let table =
        words(project.runs(&(run("P").repeat(3) + &run("F").repeat(3))).stdout("health runs"));
    assert!(table.contains("Fix first (11) m::t0 ") && !table.contains("together"), "{table}");
}

#[test]
fn tests_that_are_few_or_were_always_red_are_listed_one_by_one() {
    for (runs, tests) in [("PPPP PPPP FFFF", 4), ("FFFFFF FFFFFF FFFFFF", 6)] {
        let table = Project::new().runs(runs).stdout("health runs");
        assert!(table.contains(&format!("Fix first ({tests})")), "{table}");
    }
}

#[test]
fn an_outage_on_a_commit_that_has_passed_is_one_thing_to_fix() {
    let project = Project::new();
    for (letters, build) in ["PPPPPPP", "PPPPPPP", "EEEEEEP"].into_iter().zip(1..) {
        let record = format!("record r.xml --into h --commit aaaaaaaa --run-id {build}");
        project.report("r.xml", letters).run(&record).success();
    }
    let table = words(project.stdout("health h"));
    assert!(table.contains("Fix first (1) 6 tests are failing together"), "{table}");
}
