//! Owners from CODEOWNERS, wherever a failure is shown.

use serde_json::json;

use crate::support::Project;

const REPORT: &str = "<testcase classname='tests.test_card' name='pays'>\
    <failure message='no'>tests/helpers.py:1: AssertionError</failure></testcase>";

fn shop(folder: &str) -> Project {
    let project = Project::new();
    for (file, text) in
        [("tests/test_card.py", "\n"), ("tests/helpers.py", "\n"), ("r.xml", REPORT)]
    {
        project.write(&format!("{folder}{file}"), text);
    }
    project
}

#[test]
fn a_failure_has_the_owners_of_its_own_file_and_markdown_pings_nobody() {
    let project = shop("");
    assert_eq!(project.json("gate r.xml")["failures"][0].get("owners"), None);
    project.write("CODEOWNERS", "* @second");
    project.write(".github/CODEOWNERS", "* @shop/pay @all\nhelpers.py @tools");
    let failure = &project.json("gate r.xml")["failures"][0];
    assert_eq!(failure["file"], "tests/helpers.py");
    assert_eq!(failure["owners"], json!(["@shop/pay", "@all"]));
    assert!(project.stdout("gate r.xml").contains("Owned by @shop/pay, @all"));
    assert!(
        project.stdout("gate r.xml --format markdown").contains("Owned by `@shop/pay`, `@all`")
    );
    let annotations = project.command("gate r.xml --ci github").output().unwrap().stderr;
    assert!(String::from_utf8(annotations).unwrap().contains("%0AOwned by @shop/pay, @all"));
}

#[test]
fn the_rules_start_from_the_repository_above_the_working_directory() {
    let project = shop("pay/");
    project.write(".git/HEAD", "").write(".gitlab/CODEOWNERS", "/tests/ @root\n/pay/tests/ @pay");
    let mut gate = project.command("gate r.xml");
    let table = gate.current_dir(project.path("pay")).output().unwrap().stdout;
    assert!(String::from_utf8(table).unwrap().contains("Owned by @pay\n"));
}

#[test]
fn a_file_attribute_that_is_no_path_still_leads_to_the_file_and_its_owners() {
    let project = Project::new();
    project.write("CODEOWNERS", "* @all\r/tests/ @cart\r").write("tests/CartTest.php", "\n\n\n");
    for file in ["tests/CartTest.php::it adds", "Cart (Tests\\Cart)::Adds", "undefined"] {
        let failure = "<failure>wrong sum\nat tests/CartTest.php:2</failure>";
        let case = format!(
            "<testcase classname='Tests.CartTest' name='t' file='{file}'>{failure}</testcase>"
        );
        let failure = &project.write("r.xml", case).json("gate r.xml")["failures"][0];
        assert_eq!(failure["file"], "tests/CartTest.php", "{file}");
        assert_eq!(failure["line"], 2, "{file}");
        assert_eq!(failure["owners"][0], "@cart", "{file}");
    }
}
