//! `split`.

use predicates::str::contains;
use serde_json::json;

use crate::support::{Project, each};

#[test]
fn units_are_dealt_by_their_usual_time_in_whatever_order_they_come() {
    let project = Project::new();
    for (run, outlier) in [2, 500, 2].into_iter().enumerate() {
        let case =
            |(name, time)| format!("<testcase classname='t.{name}' name='x' time='{time}'/>");
        let cases = [("a", 3), ("a", 4), ("b", 4), ("c", outlier)].map(case).concat();
        project.write(&format!("runs/{run}.xml"), format!("<testsuite>{cases}</testsuite>"));
    }
    let plan = project.json("split t/a.py t/b.py t/c.py t/new.py --shards 2 --history runs");
    let shards = json!([
        {"units": ["t/a.py", "t/c.py"], "seconds": 9.0},
        {"units": ["t/b.py", "t/new.py"], "seconds": 8.0},
    ]);
    assert_eq!((&plan["shards"], &plan["unknown"]), (&shards, &json!(["t/new.py"])));
    let second = "split t/new.py t/c.py t/b.py t/a.py t/b.py --shards 2 --index 2 --history runs";
    assert_eq!(project.stdout(second), "t/b.py\nt/new.py\n");
}

#[test]
fn a_missing_or_damaged_history_loses_no_unit() {
    let project = Project::new();
    project.write("damaged/1.xml", "<testsuite");
    for (history, codes) in
        [("absent", &["no_history"][..]), ("damaged", &["unreadable_history", "no_history"])]
    {
        let plan = project.json(&format!("split a b c --shards 2 --history {history}"));
        assert_eq!(
            [&plan["shards"][0]["units"], &plan["shards"][1]["units"]],
            [&json!(["a", "c"]), &json!(["b"])]
        );
        assert_eq!(each(&plan["problems"], "code"), codes);
    }
    project
        .run("split a --shards 2 --index 2 --history absent")
        .success()
        .stdout("")
        .stderr(contains("is empty"));
    project
        .refuses("split a --shards 2 --index 3 --history absent", "--index 3 is beyond --shards 2");
}
