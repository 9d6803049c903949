//! `--output`, and the merged JUnit report.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Project, each, testdata};

#[test]
fn one_judgement_is_written_in_each_format_as_it_would_be_printed() {
    let project = Project::new();
    project.report("r.xml", "PFX");
    let formats = [("json", "json"), ("md", "markdown"), ("xml", "junit"), ("html", "html")];
    let flags = formats.map(|(extension, _)| format!(" --output new/a.{extension}")).concat();
    assert_eq!(project.stdout(&format!("gate r.xml{flags}")), project.stdout("gate r.xml"));
    for (extension, format) in formats {
        assert_eq!(
            project.read(&format!("new/a.{extension}")),
            project.stdout(&format!("gate r.xml --format {format}"))
        );
    }
    project.refuses("gate r.xml --output a.pdf", "a.pdf");
    project.refuses("gate r.xml --output r.xml/a.md", "could not be written");
    project.refuses("flaky r.xml --output a.xml", "gate, run or parse");
}

#[test]
fn no_input_is_written_over_and_no_output_becomes_one() {
    let project = Project::new();
    project.report("r.xml", "F").runs("P P").write("mcp-qa.toml", "[gate]\nhistory = 'runs'");
    let before = project.read("r.xml");
    for arguments in [
        "gate r.xml --output ./r.xml",
        "gate r.xml --output new/../r.xml",
        "parse . --output new.xml",
        "gate r.xml --output runs/3.xml",
        "parse *.xml --output new.xml",
    ] {
        project.refuses(arguments, "is one of the inputs");
    }
    assert_eq!(project.read("r.xml"), before);
    assert!(!project.path("new.xml").exists() && !project.path("runs/3.xml").exists());
    for _ in 0..2 {
        assert_eq!(project.gate("runs/1.xml --output runs/answer.json"), "pass");
    }
}

#[test]
fn no_green_file_outlives_a_build_that_could_not_be_judged() {
    let project = Project::new();
    let gate = "gate r.xml --output out/a.xml --output out/a.json";
    project.report("r.xml", "P").run(gate).success();
    project.write("r.xml", "<testsuite").refuses(gate, "r.xml");
    assert!(!project.path("out/a.json").exists());
    assert_eq!(each(&project.json("gate out/a.xml")["failures"], "id"), ["mcp-qa::not_judged"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_written_is_an_error_unless_the_gate_failed() {
    let project = Project::new();
    std::os::unix::fs::symlink("/dev/full", project.path("full.md")).unwrap();
    for (letters, code, decision) in [("P", 2, "decision=error"), ("F", 1, "decision=fail")] {
        let mut gate =
            project.report("r.xml", letters).command("gate r.xml --output full.md --ci github");
        assert_eq!(gate.env("GITHUB_OUTPUT", letters).output().unwrap().status.code(), Some(code));
        assert!(project.read(letters).starts_with(decision));
    }
}

#[test]
fn the_merged_report_agrees_with_the_verdict() {
    let project = Project::new();
    project.write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::t2'\nreason = 'slow <&]]> sandbox'");
    project.report("r.xml", "PFXS").report("again.xml", "-P");
    let merged = |flags: &str| {
        project.stdout(&format!("gate r.xml --rerun again.xml --output out.xml --limit 0 {flags}"));
        project.json("parse out.xml")
    };
    let green = merged("--record h");
    let totals =
        json!({"tests": 4, "passed": 2, "failed": 0, "errored": 0, "skipped": 2, "retried": 1});
    assert_eq!(green["totals"], totals);
    assert_eq!(
        green["skipped"][0]["message"],
        "Excused. Quarantined: slow <&]]> sandbox\nwrong sum"
    );
    assert_eq!(green["retried"][0]["message"], "timed out");
    let red = merged("--min-tests 9 --exit-code 137");
    assert_eq!(each(&red["errors"], "id"), ["mcp-qa::min_tests", "mcp-qa::interrupted"]);
    // The recording's excuse was that of another gate.
    project.stdout("gate h --no-config --output out.xml");
    assert_eq!(each(&project.json("parse out.xml")["failures"], "id"), ["m::t2"]);
}

#[test]
fn a_failure_comes_ahead_of_a_pass_with_its_name() {
    let project = Project::new();
    let merged = project
        .report("a.xml", "PF")
        .report("b.xml", "FP")
        .stdout("parse a.xml b.xml --format junit");
    assert!(merged.rfind("<failure") < merged.find("name=\"t0\"/>"), "{merged}");
}

#[test]
fn odd_names_read_back_and_are_no_commands_to_a_ci_system() {
    let project = Project::new();
    let odd = "a &amp; &lt;b> &quot;c&quot; ##[error] \u{202e} \u{fffd} ::d";
    let case = format!(
        "<testcase classname='c' name='{odd}'><failure>x\n  ::error::y\n--- z</failure></testcase>"
    );
    let merged = project.write("r.xml", case).stdout("parse r.xml --format junit");
    assert!(
        ["##[", "::error", "\n--- ", "\u{202e}"].iter().all(|text| !merged.contains(text)),
        "{merged}"
    );
    let [before, after] = ["r.xml", "out.xml"]
        .map(|file| project.write("out.xml", &merged).json(&format!("parse {file}")));
    assert_eq!(before["failures"][0]["id"], after["failures"][0]["id"]);
    assert_eq!(before["failures"][0]["details"], after["failures"][0]["details"]);
}

#[test]
fn every_sample_reads_back_with_its_ids_and_outcomes() {
    let project = Project::new();
    let files = ["runners", "formats", "reported", "cases"]
        .map(|folder| walkdir::WalkDir::new(testdata().join(folder)));
    let mut compared = 0;
    for file in files.into_iter().flatten().flatten().filter(|entry| entry.file_type().is_file()) {
        fs::copy(file.path(), project.path("report")).unwrap();
        let output = project.command("gate report --json --output out.xml").output().unwrap();
        let Ok(answer) = serde_json::from_slice::<Value>(&output.stdout) else { continue };
        assert_eq!(project.json("gate out.xml")["decision"], answer["decision"], "{file:?}");
        let [before, after] = ["report", "out.xml"].map(|name| {
            let answer = project.json(&format!("flaky {name}"));
            let tests =
                each(&answer["tests"], "id").into_iter().zip(each(&answer["tests"], "history"));
            tests
                .filter(|(id, _)| !id.starts_with("mcp-qa::"))
                // JUnit XML cannot say that a pass came from a cache.
                .map(|(id, letter)| format!("{} {id}", letter.replace('-', "P")))
                .collect::<Vec<_>>()
        });
        assert_eq!(before, after, "{file:?}");
        compared += 1;
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn no_green_file_outlives_a_refused_command() {
    let mut project = Project::new();
    project.set("GITHUB_OUTPUT=github").report("r.xml", "P");
    let gate =
        "gate r.xml --ci github --output a.xml --output=a.html --output a.md --output a.json";
    for (mistake, config) in [
        ("--exit-code", ""),
        ("--output a.xml --exit-code", ""),
        ("--output r.xml", ""),
        ("--output r.xml/a.md", ""),
        ("", "[gate"),
    ] {
        project.write("mcp-qa.toml", "").run(gate).success();
        project.write("mcp-qa.toml", config).run(&format!("{gate} {mistake}")).code(2);
        assert!(project.read("a.xml").contains("not_judged"), "{mistake}");
        assert!(
            ["a.html", "a.md", "a.json"].iter().all(|file| !project.path(file).exists()),
            "{mistake}"
        );
        assert_eq!(
            project.read("github").ends_with("decision=error\n"),
            !mistake.ends_with("--exit-code")
        );
    }
}

#[test]
fn a_file_is_left_alone_while_it_may_be_an_input() {
    let project = Project::new();
    project
        .report("r.xml", "P")
        .report("base.xml", "F")
        .write("mcp-qa.toml", "[gate]\nbaseline = 'base.xml'\ntypo = 1");
    let before = project.read("base.xml");
    project.refuses("gate r.xml --output base.xml", "base.xml may be an input");
    project.refuses("gate r.xml --output base.xml --typo", "--typo");
    assert_eq!(project.read("base.xml"), before);
}

#[test]
fn a_file_of_someone_elses_is_replaced_only_by_an_answer() {
    let theirs = [
        ("a.md", "## Step 3: quality gate\n"),
        ("a.json", "{\n  \"schema_version\": 1,\n  \"hosts\": []\n}\n"),
        ("a.html", "<p>Mine</p>"),
        ("a.xml", "<testsuites name=\"pytest\"/>"),
        ("empty.md", ""),
    ];
    let project = Project::new();
    project.report("r.xml", "P").write("cut.xml", "<testsuite");
    for (name, content) in theirs {
        project.write(name, content);
        for mistake in ["missing.xml", "cut.xml", "r.xml --typo", "r.xml --output r.xml"] {
            project.run(&format!("gate --output {name} {mistake}")).code(2);
            assert_eq!(project.read(name), content, "{mistake}");
        }
        project.run(&format!("gate r.xml --output {name} --output new/{name}")).success();
        assert_eq!(project.read(name), project.read(&format!("new/{name}")));
    }
}

#[cfg(unix)]
#[test]
fn replacing_a_file_spares_its_hard_links_and_follows_a_symbolic_one() {
    let project = Project::new();
    let report = project.report("r.xml", "P").write("real.md", "mine").read("r.xml");
    fs::hard_link(project.path("r.xml"), project.path("a.xml")).unwrap();
    std::os::unix::fs::symlink("real.md", project.path("a.md")).unwrap();
    project.run("gate r.xml --output a.xml --output a.md").success();
    assert_eq!(project.read("r.xml"), report);
    assert!(project.read("real.md").contains("PASS") && project.path("a.md").is_symlink());
}

#[cfg(unix)]
#[test]
fn a_file_of_someone_elses_outlives_an_answer_that_does_not_fit() {
    let project = Project::new();
    project.report("r.xml", "P").write("out/a.html", "mine");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" gate r.xml --output out/a.html";
    let mut shell = project.program("sh", "-c");
    let output = shell.args([script, env!("CARGO_BIN_EXE_mcp-qa")]).output().unwrap();
    assert_eq!((output.status.code(), &*project.read("out/a.html")), (Some(2), "mine"));
    assert_eq!(project.files_in("out").len(), 1);
}

#[test]
fn no_commands_answer_outlives_its_refusal() {
    let project = Project::new();
    project.report("r.xml", "P").runs("P F");
    for command in [
        "parse r.xml",
        "flaky runs",
        "health runs",
        "explain t0 runs",
        "record r.xml --into h",
        "split a b --shards 2 --history runs",
        "quarantine list",
        "demo",
    ] {
        let command = format!("{command} --output a.md --output a.json --output a.html");
        project.run(&command).success();
        project.run(&format!("{command} --typo")).code(2);
        for file in ["a.md", "a.json", "a.html"] {
            assert!(!project.path(file).exists(), "{file} of {command}");
        }
    }
}
