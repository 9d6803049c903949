//! GitHub Actions, the places of failures, and report text that tries to be more than text.

use predicates::str::contains;

use crate::support::{Project, report};

fn on_github() -> Project {
    let mut project = Project::new();
    project.set("GITHUB_ACTIONS=true GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary");
    project
}

fn failure(text: &str) -> String {
    format!("<testcase classname='com.acme.CartTest' name='t'><failure>{text}</failure></testcase>")
}

#[test]
fn github_gets_annotations_a_summary_and_outputs() {
    let project = on_github();
    project
        .write("r.xml", Project::samples().read("errors_and_skips.xml"))
        .write("summary", "Mine\n");
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = '*invoice'\nreason = 'No database'");
    let assert = project.run("gate r.xml --json").code(1);
    serde_json::from_slice::<serde_json::Value>(&assert.get_output().stdout).unwrap();
    let annotations = String::from_utf8_lossy(&assert.get_output().stderr).into_owned();
    insta::assert_snapshot!(
        [annotations, project.read("outputs"), project.read("summary")].join("\n")
    );
}

#[test]
fn github_hears_nothing_when_told_so_and_an_error_when_there_is_one() {
    let project = on_github();
    project.report("r.xml", "F").run("gate r.xml --ci none").code(1).stderr("");
    project.refuses("gate gone.xml", "::error title=mcp-qa could not judge");
    assert_eq!(project.read("outputs"), "decision=error\n");
}

#[test]
fn at_most_ten_errors_are_annotated() {
    let causes = ('a'..='z').map(|letter| failure(&format!("cause {letter}")));
    let assert = on_github().write("r.xml", causes.collect::<String>()).run("gate r.xml");
    assert.stderr(contains("::error ").count(10));
}

#[test]
fn the_summary_stays_within_its_limit() {
    let project = on_github();
    let taken = (1 << 20) - 3000;
    project.write("summary", " ".repeat(taken)).write("r.xml", report(&"F".repeat(500), ""));
    project.run("gate r.xml --limit 500").code(1);
    assert!((taken + 1..=1 << 20).contains(&project.read("summary").len()));
}

#[test]
fn failing_to_tell_github_is_only_a_warning() {
    let project = on_github();
    project.report("r.xml", "P").write("summary/is-a-folder", "");
    project.run("gate r.xml").success().stderr(contains("warning: could not add"));
}

#[test]
fn a_place_is_made_relative_where_the_file_is_found() {
    let project = Project::new();
    project.write("web/cart.test.js", "\n".repeat(9));
    project.write("api/src/test/java/com/acme/CartTest.java", "");
    for (trace, wanted) in [
        (
            "at f (/agent/7/node_modules/a/b.js:1:1)\nat g (/agent/7/web/cart.test.js:4:2)",
            "web/cart.test.js:4",
        ),
        ("at g (/agent/7/web/cart.test.js:400:2)", "/agent/7/web/cart.test.js:400"),
        (
            "at org.junit.Assert.fail(Assert.java:89)\nat com.acme.CartTest.t(CartTest.java:12)",
            "api/src/test/java/com/acme/CartTest.java:12",
        ),
        ("at org.junit.Assert.fail(Assert.java:89)", ":null"),
    ] {
        let test = &project.write("r.xml", failure(trace)).json("parse r.xml")["failures"][0];
        assert_eq!(format!("{}:{}", test["file"].as_str().unwrap_or(""), test["line"]), wanted);
    }
}

#[test]
fn a_go_file_is_found_by_the_end_of_its_package() {
    let project = Project::new();
    project.write("r.xml", Project::samples().read("runners/gotestsum/plain.xml"));
    let file = || project.json("parse r.xml")["failures"][0].get("file").cloned();
    assert_eq!(file(), None);
    project.write("a/a_test.go", "\n".repeat(99));
    assert_eq!(file(), Some("a/a_test.go".into()));
}

#[test]
fn report_text_stays_text_in_every_format() {
    let text = "x\n::add-mask::a\r::error::b ##[group]c ##vso[task.complete]d <img src=e> \
                [f](//g) \u{9b}2J \u{202e}h ``` | i";
    let escaped = text.replace('<', "&lt;").replace('\n', "&#10;").replace('\r', "&#13;");
    let xml = format!(
        "<testcase name='{escaped}'><failure message='{escaped}'>{escaped}</failure></testcase>"
    );
    let project = on_github();
    project.write("runs/1.xml", &xml).write("runs/2.xml", &xml).write("runs/3.xml", &xml);
    for command in ["parse", "flaky", "gate --runs", "explain x"] {
        for format in ["table", "markdown", "json"] {
            let shown = project.stdout(&format!("{command} runs --format {format}"));
            assert!(shown.contains("add-mask"), "{command} {format}: {shown}");
            assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")), "{shown}");
            for live in ["##[", "##vso[", "\r", "\u{9b}", "\u{202e}"] {
                assert!(!shown.contains(live), "{live} in {shown}");
            }
        }
    }
    let stderr = project.command("gate runs/1.xml").output().unwrap().stderr;
    let annotations = String::from_utf8(stderr).unwrap();
    assert!(annotations.lines().count() == 1 && !annotations.contains("##["), "{annotations}");
    let decoded = &project.json("parse runs/1.xml")["failures"][0]["message"];
    assert!(decoded.as_str().unwrap().contains("##[group]c ##vso[task.complete]d <img src=e>"));
    insta::assert_snapshot!(project.stdout("parse runs/1.xml --format markdown"));
}

#[test]
fn an_error_quotes_a_path_as_text() {
    Project::new().refuses("gate ##[group]\x1b[2J", "##\\[group]\\u{1b}");
}

#[test]
fn a_path_from_a_subfolder_is_found_if_only_one_has_it() {
    let project = Project::new();
    project.write("r.xml", failure("billing/test_b.py:4: AssertionError"));
    let file = || project.json("parse r.xml")["failures"][0]["file"].clone();
    project.write("py/billing/test_b.py", "\n".repeat(9));
    assert_eq!(file(), "py/billing/test_b.py");
    project.write("old/billing/test_b.py", "\n".repeat(9));
    assert_eq!(file(), "billing/test_b.py");
}

#[test]
fn a_vitest_time_out_is_in_the_file_that_its_classname_names() {
    let case = "<testcase classname='tests/a.test.js' name='t'><failure>Test timed out
                ❯ node_modules/@vitest/runner/dist/index.js:1:1</failure></testcase>";
    let project = Project::new();
    project.write("r.xml", format!("<testsuites name='vitest tests'>{case}</testsuites>"));
    assert_eq!(project.json("parse r.xml")["failures"][0]["file"], "tests/a.test.js");
}

#[test]
fn one_rule_says_whether_this_is_github() {
    for (value, is_github) in [("true", true), ("1", true), ("False", false), ("", false)] {
        let mut project = on_github();
        project.set(&format!("GITHUB_ACTIONS={value} GITHUB_RUN_ID=7")).report("r.xml", "P");
        project.run("gate r.xml").success();
        let has_build = project.json("record r.xml --into h")["run_id"] == "7";
        assert_eq!([project.path("outputs").exists(), has_build], [is_github; 2], "{value}");
    }
}
