//! Evidence counts only if it is about the same test.

use crate::support::{Project, each, report};

/// A case for each `suite/name=letter`.
fn cases(tests: &str) -> String {
    let case = |test: &str| {
        let (suite, rest) = test.split_once('/').unwrap();
        let (name, letter) = rest.rsplit_once('=').unwrap();
        let child = match letter {
            "F" => "<failure message='timed out'/>",
            "S" => "<skipped/>",
            _ => "",
        };
        format!(
            "<testsuite name='{suite}'><testcase classname='c' name='{name}' file='{suite}.py'>{child}</testcase></testsuite>"
        )
    };
    tests.split(' ').map(case).collect()
}

fn gate(now: &str, other: &str, flags: &str) -> String {
    let project = Project::new();
    project.write("now.xml", cases(now)).write("other.xml", cases(other) + "\n");
    let words = project.gate(&format!("now.xml {flags}")).replace(" repeated_id", "");
    words.replace(" max_failures", "")
}

#[test]
fn only_the_test_itself_clears_a_failure() {
    for (now, rerun, wanted) in [
        ("api/t=F web/t=P", "api/t=P", "pass"),
        ("api/t=F web/t=P", "api/t=P web/t=S", "pass"),
        ("api/t=F web/t=P", "web/t=P", "fail"),
        ("api/t=F web/t=F", "api/t=P api/t=P", "fail"),
        ("api/t=F", "web/t=P", "fail"),
        ("api/t=F api/t=P", "api/t=S api/t=P", "fail"),
        ("api/t=F api/t=P", "api/t=P api/t=P", "pass"),
        ("s/t(A@4f1c09ab)=F", "s/t(A@74a14482)=P", "pass"),
        ("s/t(A@4f1c09ab)=F s/t(A@1b6d3586)=P", "s/t(A@74a14482)=P", "fail"),
        ("s/t(A@4f1c09ab)=F", "s/t(A@74a14482)=P s/t(A@1b6d3586)=S", "fail"),
        ("s/t(A@4f1c09ab)=F s/t(A@1b6d3586)=P", "s/t(A@4f1c09ab)=P", "pass"),
    ] {
        assert_eq!(gate(now, rerun, "--rerun other.xml"), wanted, "{now} then {rerun}");
    }
}

#[test]
fn only_the_test_itself_is_preexisting_or_present() {
    for (now, baseline, wanted) in [
        ("api/t=F web/t=P", "api/t=F web/t=P", "pass"),
        ("api/t=F web/t=P", "api/t=P web/t=F", "fail"),
        ("api/t=F api/t=P", "api/t=P api/t=F", "fail"),
        ("api/t=P", "api/t=P web/t=P", "fail max_missing"),
        ("moved/t=P", "api/t=P", "fail max_missing"),
        ("s/t(A@4f1c09ab)=F", "s/t(A@74a14482)=F", "pass"),
    ] {
        let flags = "--baseline other.xml --excuse preexisting --max-missing 0";
        assert_eq!(gate(now, baseline, flags), wanted, "{now} after {baseline}");
    }
}

#[test]
fn a_flaky_test_does_not_excuse_another_with_its_id() {
    let project = Project::new();
    for (run, letter) in "PFPPFPP".chars().enumerate() {
        project.write(&format!("runs/{run}.xml"), cases(&format!("api/t={letter} web/t=P")));
        project.run(&format!("record runs/{run}.xml --into h --run-id {run}")).success();
    }
    project.write("now.xml", cases("api/t=F web/t=F"));
    for history in ["runs", "h"] {
        let answer = project.json(&format!("gate now.xml --history {history} --excuse flaky"));
        assert_eq!(each(&answer["excused"], "history"), ["PFPPFPPF"]);
        assert_eq!(each(&answer["failures"], "history"), ["PPPPPPPF"]);
    }
}

#[test]
fn a_name_with_an_address_in_it_keeps_its_history() {
    let project = Project::new();
    for (run, letter) in "PFPFP".chars().enumerate() {
        project.write(&format!("runs/{run}.xml"), cases(&format!("s/t(A@4f1c09a{run})={letter}")));
    }
    let flaky = project.json("flaky runs");
    assert_eq!(each(&flaky["tests"], "id"), ["c::t(A@4f1c09a4)"]);
    assert_eq!(each(&flaky["tests"], "history"), ["PFPFP"]);
    assert_eq!(project.json("explain c::t(A@4f1c09a4) runs")["failures"][0]["count"], 2);
    project.write("now.xml", cases("s/t(A@77d2e310)=F"));
    assert_eq!(project.gate("now.xml --history runs --excuse flaky"), "pass");
}

#[test]
fn only_a_pass_after_the_last_failure_is_a_retry() {
    for (now, wanted) in [
        ("s/t=F s/t=F s/t=P", "pass"),
        ("s/t=F s/t=P s/t=S", "pass"),
        ("s/t=P s/t=F", "fail"),
        ("s/t=F s/t=P s/t=F", "fail"),
        ("api/t=F web/t=P", "fail"),
    ] {
        assert_eq!(gate(now, now, "--repeats retries"), wanted, "{now}");
    }
}

#[test]
fn a_quarantine_can_name_one_of_the_tests_that_share_an_id() {
    let project = Project::new();
    project.write("r/api.xml", cases("api/t=S")).write("r/web.xml", cases("web/t=F"));
    for (narrowing, wanted) in [
        ("", "pass shared_id"),
        ("suite = 'web'", "pass"),
        ("file = './web.*'", "pass"),
        ("report = '*web.xml'", "pass"),
        ("suite = 'api'", "fail max_failures"),
        ("file = 'api.py'", "fail max_failures"),
        ("report = '*api.xml'", "fail max_failures"),
    ] {
        project.write(
            "mcp-qa.toml",
            format!("[[quarantine]]\ntest = 'c::t'\nreason = 'r'\n{narrowing}"),
        );
        assert_eq!(project.gate("r"), wanted, "{narrowing}");
    }
}

#[test]
fn a_reruns_problem_names_its_file() {
    let project = Project::new();
    project.report("now.xml", "P").write("again.xml", "<testsuite errors='1'/>");
    assert_eq!(
        each(&project.json("gate now.xml --rerun again.xml")["problems"], "report"),
        ["again.xml"]
    );
}

#[test]
fn two_failures_with_one_title_are_not_one_flake() {
    let project = Project::new();
    let jest = |tests: &str| format!("<testsuites name='jest tests'>{}</testsuites>", cases(tests));
    for (run, letter) in "PFPPFPP".chars().enumerate() {
        project.write(&format!("runs/{run}.xml"), jest(&format!("s/t={letter} s/t=P")));
    }
    let gate =
        |tests| project.write("now.xml", jest(tests)).gate("now.xml --history runs --excuse flaky");
    assert_eq!(
        [gate("s/t=F s/t=P"), gate("s/t=F s/t=F")],
        ["pass repeated_id", "fail max_failures"]
    );
}

/// A suite, and after a colon a file, in which `c::t` has this letter. A test that passes follows.
fn in_origin(origin: &str, letter: char) -> String {
    let (suite, file) = origin.split_once(':').unwrap_or((origin, ""));
    let case = report(&letter.to_string(), &format!("name='{suite}'"));
    case.replace("name='t0'", &format!("name='t0' file='{file}'"))
        + "<testsuite name='s'><testcase classname='z' name='last'/></testsuite>"
}

/// What each way to compare runs says on whether a test of `ours` is that of `theirs`.
fn is_same_test(ours: &str, theirs: &str) -> [(&'static str, bool); 8] {
    let project = Project::new();
    for letter in "PFR".chars() {
        project.write(&format!("our{letter}.xml"), in_origin(ours, letter));
        project.write(&format!("their{letter}.xml"), in_origin(theirs, letter) + "\n");
    }
    for (run, letter) in "PFPPFPP".chars().enumerate() {
        project.run(&format!("record their{letter}.xml --into h --run-id {run}")).success();
    }
    project.run("record theirF.xml --into attempts --run-id 1").success();
    project.run("record ourP.xml --into attempts --run-id 1 --attempt 2").success();
    let passes = |arguments| project.gate(arguments).starts_with("pass");
    let history = project.json("gate ourF.xml --history h")["failures"][0]["history"].clone();
    [
        ("history", history == "PFPPFPPF"),
        ("flaky", passes("ourF.xml --history h --excuse flaky")),
        ("new flake", passes("ourR.xml --history h --max-new-flaky 0")),
        ("finished", passes("ourF.xml --history h --max-failures 1 --exit-code 1")),
        ("missing", passes("ourP.xml --baseline theirP.xml --max-missing 0")),
        ("preexisting", passes("ourF.xml --baseline theirF.xml --excuse preexisting")),
        ("rerun", passes("ourF.xml --rerun theirP.xml")),
        ("attempt", passes("attempts --one-run")),
    ]
}

#[test]
fn every_comparison_of_runs_agrees_on_which_test_is_the_same() {
    for (ours, theirs, wanted) in [
        ("shard 1", "shard 2", true),
        ("Chrome 131", "Chrome 132", true),
        ("Chrome", "Firefox", false),
        ("net8.0/Shop.dll", "Shop.dll", true),
        ("net8.0/Shop.dll", "net9.0/Shop.dll", false),
        ("Shop.dll", "Till.dll", false),
        ("s:a.py", "s", true),
        ("s:/agent1/a.py", "s:/agent2/a.py", true),
        ("s:api/a.py", "s:web/a.py", false),
    ] {
        for (comparison, found) in is_same_test(ours, theirs) {
            assert_eq!(found, wanted, "{comparison}: {ours} and {theirs}");
        }
    }
}

#[test]
fn whether_a_runner_finished_goes_by_tests_and_not_by_ids() {
    let gate = |runs: &[&str], flags: &str| {
        let project = Project::new();
        for (run, tests) in runs.iter().enumerate() {
            project.write(&format!("runs/{run}.xml"), cases(tests));
        }
        project.write("now.xml", cases("s/a=F api/t=P"));
        project.gate(&format!("now.xml --history runs --max-failures 1 --exit-code 1 {flags}"))
    };
    let all = "s/a=P api/t=P web/t=P job/t=P";
    assert_eq!(gate(&[all], ""), "fail unverified_exit");
    // The baseline lacks only one of them, and the history both.
    let limit = |most| format!("--baseline runs/1.xml --max-missing {most}");
    assert_eq!(gate(&[all, "s/a=F api/t=P web/t=P"], &limit(1)), "fail unverified_exit");
    assert_eq!(gate(&[all, "s/a=F api/t=P web/t=P"], &limit(2)), "pass");
    // A green run that still has the id may be another job's, and shows no deletion.
    assert_eq!(gate(&[all, "s/a=P api/t=P"], "--baseline runs/0.xml"), "fail unverified_exit");
    // A test that was moved is known in its new place from the first green run on.
    assert_eq!(gate(&["s/a=P old/t=P"], "--baseline runs/0.xml"), "fail unverified_exit");
    assert_eq!(gate(&["s/a=P old/t=P", "s/a=P api/t=P"], "--baseline runs/0.xml"), "pass");
}
