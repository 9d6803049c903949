//! `mcp-qa.toml` and its quarantine.

use crate::support::Project;

fn quarantine(test: &str, expires: &str) -> String {
    format!("[[quarantine]]\ntest = '{test}'\nreason = 'slow'\nexpires = {expires}\n")
}

#[test]
fn flags_win_over_the_file() {
    let project = Project::new();
    project.report("now.xml", "PF").write("mcp-qa.toml", "[gate]\nmax_failures = 1");
    assert_eq!(project.json("gate now.xml")["config"], "mcp-qa.toml");
    assert_eq!(project.gate("now.xml"), "pass");
    assert_eq!(project.gate("now.xml --max-failures 0"), "fail max_failures");
    assert_eq!(project.gate("now.xml --no-config"), "fail max_failures");
}

#[test]
fn a_bad_file_is_never_ignored() {
    let project = Project::new();
    project.report("now.xml", "P").write("mcp-qa.toml", "[gate]\nmin_test = 1");
    project.refuses("gate now.xml", "mcp-qa.toml: line 2: unknown field `min_test`");
    project.refuses("gate now.xml --config other.toml", "other.toml");
}

#[test]
fn a_quarantine_holds_until_it_expires_or_is_switched_off() {
    let project = Project::new();
    let with = |config: String, flags: &str| {
        project
            .report("now.xml", "PF")
            .write("mcp-qa.toml", config)
            .gate(&format!("now.xml {flags}"))
    };
    assert_eq!(with(quarantine("*::t1", "2999-01-01"), ""), "pass");
    assert_eq!(with(quarantine("*::t1", "2999-01-01"), "--excuse none"), "fail max_failures");
    assert_eq!(with(quarantine("*::t1", "2020-01-01"), ""), "fail max_failures quarantine_expired");
    assert_eq!(with(quarantine("t1", "2999-01-01"), ""), "fail max_failures quarantine_unused");
}

#[test]
fn a_go_parent_follows_its_subtests_unless_it_has_a_complaint_of_its_own() {
    let project = Project::new();
    project.write("mcp-qa.toml", quarantine("*/slow", "2999-01-01"));
    let gate = |parent: &str, subtests: &[&str]| {
        let case = |name: &str, text: &str| {
            format!("<testcase name='{name}'><failure message='Failed'>{text}</failure></testcase>")
        };
        let subtests: String = subtests.iter().map(|name| case(name, "a_test.go:9: bad")).collect();
        project.write("go.xml", subtests + &case("T", parent)).gate("go.xml")
    };
    assert_eq!(gate("--- FAIL: T (0.00s)", &["T/slow"]), "pass");
    assert_eq!(gate("--- FAIL: T (0.00s)", &["T/slow", "T/sum"]), "fail max_failures");
    assert_eq!(gate("a_test.go:3: leak", &["T/slow"]), "fail max_failures");
}

#[test]
fn a_file_past_the_limit_is_refused_and_not_cut() {
    let project = Project::new();
    project.report("now.xml", "P").write("mcp-qa.toml", "# pad\n".repeat(3 << 20));
    project.refuses("gate now.xml", "larger than 16 MiB");
}

#[test]
fn a_quarantine_of_another_shards_test_is_not_unused() {
    let project = Project::new();
    project.write("mcp-qa.toml", quarantine("*::t1", "2999-01-01")).report("now.xml", "P");
    project.report("other.xml", "-P").run("record other.xml --into h --variant 2").success();
    assert_eq!(project.gate("now.xml --history h --variant 1"), "pass no_history");
    assert_eq!(project.runs("PP P P P P").gate("now.xml --history runs"), "pass");
    assert_eq!(
        project.runs("PP P P P P P").gate("now.xml --history runs"),
        "pass quarantine_unused"
    );
}
