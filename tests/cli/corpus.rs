//! Reports that real runners wrote, against what really happened. See `testdata/README.md`.

use serde_json::Value;

use crate::support::{Project, each};

fn expectations(file: &str) -> Vec<Value> {
    serde_json::from_str(&Project::samples().read(file)).unwrap()
}

fn check_folder(folder: &str) {
    let samples = Project::samples();
    for expected in expectations(&format!("{folder}/expected.json")) {
        let path = format!("{folder}/{}", expected["file"].as_str().unwrap());
        let output = samples.command(&format!("gate {path} --json")).output().unwrap();
        let code = Value::from(output.status.code());
        assert!(expected["gate"].as_array().unwrap().contains(&code), "{path} gave {code}");
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let total = |outcome: &str| answer["totals"][outcome].as_u64().unwrap();
        for (outcome, count) in expected["totals"].as_object().into_iter().flatten() {
            let found =
                if outcome == "red" { total("failed") + total("errored") } else { total(outcome) };
            assert_eq!(found, *count, "{path}: {outcome}");
        }
        if let Some(seconds) = expected.get("time_seconds") {
            assert_eq!(answer["time_seconds"], *seconds, "{path}");
        }
        if let Some(problem) = expected["problem"].as_str() {
            assert!(each(&answer["problems"], "code").contains(&problem), "{path}: {answer}");
        }
    }
}

#[test]
fn runners_reports_are_counted_and_judged_rightly() {
    check_folder("runners");
}

#[test]
fn reports_in_other_formats_are_too() {
    check_folder("formats");
}

#[test]
fn reports_that_broke_other_readers_are_too() {
    check_folder("reported");
}

#[test]
fn a_failed_run_whose_report_looks_green_fails_by_its_exit_code() {
    let mut looked_green = 0;
    for expected in expectations("runners/expected.json") {
        let (file, code) = (expected["file"].as_str().unwrap(), &expected["runner_exit_code"]);
        let plain = Project::samples().command(&format!("gate runners/{file}")).output().unwrap();
        if code != 0 && plain.status.success() {
            looked_green += 1;
            let told = Project::samples().gate(&format!("runners/{file} --exit-code {code}"));
            assert!(told.starts_with("fail") && told.contains("runner_failed"), "{file}: {told}");
        }
    }
    let docs = Project::samples().read("../docs/reports.md");
    assert!(docs.contains(&format!("\n{looked_green} pass a plain")), "{looked_green}");
}

#[test]
fn repeats_fold_only_on_request_and_only_where_they_can_be_retries() {
    let samples = Project::samples();
    let go = "runners/gotestsum/rerun-flaky-only.xml";
    assert_eq!(samples.gate(go), "fail max_failures repeated_id");
    assert_eq!(samples.gate(&format!("{go} --repeats retries")), "pass");
    for runner in ["jest", "mocha", "node20", "vitest"] {
        let totals = |flags| {
            samples.json(&format!("parse runners/{runner}/same-title.xml {flags}"))["totals"]
                .clone()
        };
        assert_eq!(totals("--repeats retries"), totals(""), "{runner}");
    }
}

#[test]
fn real_histories_read_as_they_were_scripted() {
    for suite in ["histories/pytest", "histories/sharded"] {
        let answer = Project::samples().json(&format!("flaky {suite}"));
        let rows = |tests: &Value| {
            let rows = each(tests, "id").into_iter().zip(each(tests, "history"));
            rows.map(|(id, history)| format!("{id} {history}"))
                .collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(rows(&answer["tests"]), rows(&expectations(&format!("{suite}.json")).into()));
    }
}

#[test]
fn each_runners_failure_has_its_place() {
    let runners = "googletest jest mocha nextest node20 phpunit playwright pytest vitest";
    let places = runners.split(' ').map(|runner| {
        let answer = Project::samples().json(&format!("gate runners/{runner}/plain.xml"));
        let test = &answer["failures"][0];
        format!("{runner}: {} at {}:{}\n", test["id"], test["file"], test["line"])
    });
    insta::assert_snapshot!(places.collect::<String>());
}

/// Whether `got` has all that is `wanted`. It may have more fields, and a list more entries.
fn holds(got: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(fields) => fields.iter().all(|(name, value)| holds(&got[name], value)),
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().all(|(index, item)| holds(&got[index], item))
        }
        _ => got == wanted,
    }
}

#[test]
fn cases_in_the_shape_of_bug_reports_get_their_answers() {
    let samples = Project::samples();
    for case in expectations("cases/expected.json") {
        let arguments = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let folder = samples.path(&format!("cases/{}", case["name"].as_str().unwrap()));
        let output =
            samples.command("").args(arguments).arg("--json").current_dir(folder).output().unwrap();
        assert!(case["exit"].as_array().unwrap().contains(&output.status.code().into()), "{case}");
        let answer = serde_json::from_slice(&output.stdout).unwrap_or_default();
        assert!(holds(&answer, &case["expect"]), "{case}: {answer}");
    }
}
