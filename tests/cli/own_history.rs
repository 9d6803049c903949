//! The commands that need no path, and what a recording can tell of the last run.

use crate::support::{Project, each};

const TRACE: &str = "<testsuite><testcase name='a'><failure message='m'>at deep_frame (shop.js:3)</failure></testcase></testsuite>";

#[test]
fn without_a_path_the_configs_history_is_read_or_else_the_usual_folder() {
    let project = Project::new();
    project.refuses("flaky", "there is no .mcp-qa folder");
    assert!(project.json("quarantine list")["quarantine"].as_array().unwrap().is_empty());
    for (letters, folder) in [("P", ".mcp-qa"), ("PP", ".mcp-qa"), ("PPP", "other")] {
        project.report("r.xml", letters).run(&format!("gate r.xml --record {folder}")).success();
    }
    for runs in [2, 1] {
        for command in ["flaky", "health", "split m --shards 1"] {
            assert_eq!(project.json(command)["runs_analyzed"], runs, "{command}");
        }
        assert_eq!(project.json("explain t0")["history"], "P".repeat(runs));
        project.write("mcp-qa.toml", "[gate]\nhistory = 'other'");
    }
    project.refuses("gate", "required");
}

#[test]
fn parse_says_why_the_newest_build_failed() {
    let project = Project::new();
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t0'\nreason = 'known'");
    project.report("r.xml", "PP").run("gate r.xml --record .mcp-qa").success();
    project.report("r.xml", "FP").run("gate r.xml --record .mcp-qa --min-tests 3").code(1);
    let last = project.json("parse");
    assert_eq!(
        (&last["decision"], each(&last["failures"], "excuse")),
        (&"fail".into(), vec!["quarantine"])
    );
    assert_eq!(last["reasons"][0], "FAIL: 2 tests executed, at least 3 required");
}

#[test]
fn a_trace_is_kept_only_outside_ci() {
    for (variables, is_kept) in [("", true), ("CI=true", false)] {
        let mut project = Project::new();
        project.set(variables).write("r.xml", TRACE).run("gate r.xml --record .mcp-qa").code(1);
        assert_eq!(project.stdout("explain a --json").contains("deep_frame"), is_kept);
    }
}

#[test]
fn a_kept_trace_has_no_value_that_is_named_as_a_secret() {
    let project = Project::new();
    let trace = TRACE.replace("deep_frame", "deep_frame password = 'Kq7vT2mZx9'");
    project.write("r.xml", trace).run("gate r.xml --record .mcp-qa").code(1);
    let shown = project.stdout("explain a --json");
    assert!(shown.contains("deep_frame password") && !shown.contains("Kq7vT2mZx9"), "{shown}");
}
