//! A test keeps its history when its class or its file is moved.

use crate::support::{Project, each};

/// A case for each letter of each `class:names` or `class@file:names`. The capital of a name fails,
/// and a `!` makes the test before it pass on retry.
fn suite(groups: &str) -> String {
    let group = |group: &str| {
        let (place, names) = group.split_once(':').unwrap();
        let (class, file) = place.split_once('@').unwrap_or((place, ""));
        let case = |(at, name): (usize, &str)| {
            let child = match name.to_lowercase() == name {
                _ if names[at + 1..].starts_with('!') => "<flakyFailure message='timed out'/>",
                true => "",
                false => "<failure message='timed out'/>",
            };
            let name = name.to_lowercase();
            format!("<testcase classname='{class}' name='{name}' file='{file}'>{child}</testcase>")
        };
        names.match_indices(char::is_alphabetic).map(case).collect::<String>()
    };
    format!("<testsuite>{}</testsuite>", groups.split_whitespace().map(group).collect::<String>())
}

/// Seven runs of `before`, in which `a` flakes, and then those of `after`. The last is `now.xml` too.
fn history(before: &str, after: &[&str]) -> Project {
    let (project, red) = (Project::new(), before.replacen(":a", ":A", 1));
    let runs = [before, &red, before, before, &red, before, before];
    for (number, groups) in runs.iter().chain(after).enumerate() {
        let is_last = number + 1 == runs.len() + after.len();
        let name = if is_last { "now.xml".into() } else { format!("runs/{number}.xml") };
        project.write(&name, suite(groups)).write(&format!("all/{number}.xml"), suite(groups));
    }
    project.write("base.xml", suite(&red));
    project
}

#[test]
fn only_a_move_that_is_beyond_doubt_gives_an_excuse() {
    for (before, after, has_history, is_excused) in [
        ("old:abc k:xy", &["new:Abc k:xy"][..], true, true),
        ("old:abc k:xy", &["new:Abd k:xy"], true, true),
        ("old@1.py:abc k@k.py:xy", &["new@2.py:Abc k@k.py:xy"], true, true),
        ("c@1.js:ab d@1.js:c", &["c@2.js:Ab d@2.js:c"], true, true),
        ("old:abc k:xy", &["mid:abc k:xy", "new:Abc k:xy"], true, true),
        ("old:abc k:uvwxyz", &["", "k:u", "new:Abc k:uvwxyz"], true, true),
        // The names may be shared by chance.
        ("old:a k:xy", &["new:A k:xy"], true, false),
        ("old:abc k:abc", &["new:Abc k:abc"], true, false),
        ("old:ab", &["new:Abcde"], true, false),
        ("old:abc k:pqrstuvwxyz", &["new:Abc"], true, false),
        // It may be the first run of a sibling suite.
        ("old:abc", &["new:Abc"], true, false),
        // A copy, a split, a merge, too few names, and a later namesake.
        ("old:abc", &["new:Abc old:abc"], false, false),
        ("old:abc", &["new:Abc two:abc"], false, false),
        ("old:abc two:abc", &["new:Abc"], false, false),
        ("old:abcd", &["new:Abxy"], false, false),
        ("old:abc k:xy", &["k:xy", "new:Abc k:xy"], false, false),
        ("old:abc", &["new:abcD"], false, false),
    ] {
        let (project, case) = (history(before, after), format!("{before} to {after:?}"));
        let failure = &project.json("gate now.xml --history runs")["failures"][0];
        let letters = failure["history"].as_str().unwrap();
        assert_eq!(letters.starts_with("PFPPFPP"), has_history, "{case}");
        let flaky = project.gate("now.xml --history runs --excuse flaky");
        assert_eq!(flaky.starts_with("pass"), is_excused, "{case}");
        let preexisting = project.gate("now.xml --baseline base.xml --excuse preexisting");
        assert!(after.len() > 1 || preexisting.starts_with("pass") == is_excused, "{case}");
    }
}

#[test]
fn a_move_breaks_no_rule() {
    for (before, after) in [
        ("old@1.py:abc", "new@2.py:a!bc"),
        ("c@1.js:abc", "c@2.js:a!bc"),
        ("old:a k:x", "new:a! k:x"),
    ] {
        let rules = "--history runs --max-new-flaky 0 --baseline base.xml --max-missing 0";
        assert_eq!(history(before, &[after]).gate(&format!("now.xml {rules}")), "pass", "{after}");
    }
    let lost = history("old:abc", &["new:ab"]).json("gate now.xml --baseline base.xml");
    assert_eq!(lost["missing"], serde_json::json!(["old::c"]));
}

#[test]
fn a_runner_that_stopped_in_a_copy_has_not_shown_a_move() {
    let flags = "now.xml --history runs --max-failures 1 --exit-code 1";
    assert_eq!(history("old:abc", &["new:Abc"]).gate(flags), "pass");
    assert_eq!(history("old:abc", &["new:abC"]).gate(flags), "fail unverified_exit");
}

#[test]
fn a_history_shows_one_row_under_the_new_id_and_either_id_explains_it() {
    let project = history("old:abc", &["new:abc"]);
    let tests = &project.json("flaky all")["tests"];
    assert_eq!(each(tests, "id"), ["new::a", "new::b", "new::c"]);
    assert_eq!(tests[0]["history"], "PFPPFPPP");
    for test in ["new::a", "w::a", "old::a"] {
        let answer = project.json(&format!("explain {test} all"));
        assert_eq!((&answer["id"], &answer["failures"][0]["count"]), (&"new::a".into(), &2.into()));
        assert!(!each(&answer["runs"], "outcome").contains(&"absent"), "{test}");
    }
}

#[test]
fn a_quarantine_that_was_left_behind_excuses_nothing_and_gives_the_new_id() {
    let project = history("old:abc", &["new:Abc"]);
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'old::a'\nreason = 'r'");
    for flags in ["now.xml --history runs", "now.xml --baseline base.xml"] {
        assert_eq!(project.gate(flags), "fail max_failures quarantine_unused");
        let problems = &project.json(&format!("gate {flags}"))["problems"];
        assert!(each(problems, "message")[0].contains("is now new::a"), "{problems}");
    }
    assert!(project.stdout("quarantine list all --json").contains("quarantine add new::a"));
}

#[test]
fn a_pull_request_that_moves_a_flake_is_excused_twice_while_its_target_goes_on() {
    let mut project = Project::new();
    let on_main = "old:abc old:Abc old:abc old:abc old:Abc old:abc".split(' ');
    let builds = on_main.map(|tests| ("main", tests, None)).chain([
        ("topic>main", "new:Abc", Some("pass")),
        ("main", "old:abc", None),
        ("topic>main", "newer:Abc", Some("pass")),
        ("main", "old:abc", None),
        ("topic>main", "newer:Abc", Some("fail max_failures")),
        ("main", "newer:abc", None),
    ]);
    for ((branch, tests, wanted), number) in builds.zip(1000..) {
        project.build(number, branch).write("r.xml", suite(&format!("{tests} k:xy")));
        let found = project.gate("r.xml --record h --excuse flaky");
        assert!(wanted.is_none_or(|wanted| wanted == found), "{number}: {found}");
    }
    assert_eq!(project.json("explain newer::a h")["history"], "PFPPFP-PFPFP");
}
