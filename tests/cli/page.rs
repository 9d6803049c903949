//! What the HTML file holds. `tests/runners/browser` tries it in a browser.

use crate::support::Project;

#[test]
fn every_answer_has_a_page() {
    let project = Project::new();
    project.runs("PP FP PP").report("r.xml", "XP");
    std::fs::create_dir(project.path("new")).unwrap();
    for (command, shown) in [
        ("gate r.xml", "wrong sum"),
        ("parse r.xml", "wrong sum"),
        ("flaky runs", "timed out"),
        ("health runs", "1</span> stable</summary><pre>m::t1</pre>"),
        ("health runs/1.xml", "No test is failing"),
        ("health runs --last 2 --min-runs 9", "<b>0</b> Failing tests"),
        ("health r.xml", "<b>1</b> Failing tests"),
        ("flaky r.xml --class flaky", "none has a class that was asked for"),
        ("health new", "No builds yet"),
        ("explain t0 runs", "timed out"),
        ("record r.xml --into h", "2 tests: 1 passed, 1 failed"),
        ("quarantine add m::t0 --reason slow", "Quarantined m::t0"),
        ("quarantine list runs", "slow"),
        ("split a b --shards 2 --history runs", "2 units in 2 shards"),
    ] {
        let page = project.stdout(&format!("{command} --format html --limit 0"));
        assert!(page.starts_with("<!DOCTYPE html>") && page.contains(shown), "{command}");
    }
    project.run("demo --output demo.html").success();
    assert!(project.read("demo.html").contains("test_two_coupons"));
}

#[test]
fn a_page_in_a_ci_log_is_no_command() {
    let project = Project::new();
    project.write(
        "r.xml",
        "<testcase name='##[error]\u{202e}'><failure>x\n::error::y\n--- z</failure></testcase>",
    );
    let page = project.stdout("parse r.xml --format html");
    assert!(
        page.contains("error::y")
            && ["##[", "::error", "\n--- ", "\u{202e}"].iter().all(|text| !page.contains(text))
    );
}

#[test]
fn a_page_stays_small_and_says_what_it_leaves_out() {
    let project = Project::new();
    let trace = "at a.b(C.java:1)\n".repeat(100);
    for run in 0..3 {
        let case = |test: usize| {
            let cause: String =
                test.to_string().bytes().map(|digit| char::from(digit + b'a' - b'0')).collect();
            let fault = format!("<failure message='{cause}'>{trace}</failure>");
            format!("<testcase name='{}{test}'>{fault}</testcase>", "t".repeat(300))
        };
        project.write(
            &format!("runs/{run}.xml"),
            format!("<testsuite>{}</testsuite>", (0..4000).map(case).collect::<String>()),
        );
    }
    for command in ["health runs", "gate runs/2.xml"] {
        let page = project.stdout(&format!("{command} --format html"));
        let (before, _) = page.split_once(" more are left out").unwrap();
        let left_out: usize = before.rsplit('>').next().unwrap().parse().unwrap();
        assert_eq!(page.matches("class=\"name\"").count() + left_out, 4000, "{command}");
        assert!(page.len() < 3_000_000, "{command}: {}", page.len());
    }
}

#[test]
fn the_ids_of_a_large_green_suite_have_a_room_too() {
    let project = Project::new();
    let cases = (0..3000).map(|test| format!("<testcase name='{}{test}'/>", "t".repeat(300)));
    project.write("r.xml", format!("<testsuite>{}</testsuite>", cases.collect::<String>()));
    for command in ["health r.xml", "gate r.xml"] {
        let page = project.stdout(&format!("{command} --format html"));
        let (before, _) = page.split_once(" more are left out").unwrap();
        let left_out: usize = before.rsplit('>').next().unwrap().parse().unwrap();
        assert_eq!(page.matches(&"t".repeat(300)).count() + left_out, 3000, "{command}");
        assert!(page.len() < 450_000, "{command}: {}", page.len());
    }
}

#[test]
fn the_room_of_one_cause_counts_escaped_text() {
    let project = Project::new();
    let case = |test| {
        format!(
            "<testcase name='{}{test}'><failure message='m'>{}</failure></testcase>",
            "\"".repeat(900),
            "\"".repeat(2000)
        )
    };
    project.write(
        "r.xml",
        format!("<testsuite>{}</testsuite>", (0..1000).map(case).collect::<String>()),
    );
    let page = project.stdout("gate r.xml --format html");
    assert!(
        page.len() < 1_700_000 && page.contains("more with this cause are left out"),
        "{}",
        page.len()
    );
}
