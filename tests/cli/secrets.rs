//! No output shows a secret, and masking changes no verdict. All of these secrets are made up.

use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::mcp::Agent;
use crate::support::{Project, each};

const VARIABLES: &str = "API_TOKEN=vq-81kz-Tmw4-xr77 BILLING=Ue3Wj8Nd5Yc1Ho6Rb9Sg2Kf7Pz4Lt0Ai";

/// A secret, and what stands before and behind it.
const SECRETS: [[&str; 3]; 6] = [
    ["", "vq-81kz-Tmw4-xr77", ""],
    ["", "Ue3Wj8Nd5Yc1Ho6Rb9Sg2Kf7Pz4Lt0Ai", ""],
    ["ghp_", "Zx4Cv8Bn2Mq6Wd0Er5Ty9Ui3Op7As1Df8Gh2", ""],
    ["db://shop:", "jw5!Kq9$Lv2", "@host"],
    ["Authorization: Basic ", "c2hvcDp6cTk0", ""],
    ["-----BEGIN PRIVATE KEY----- ", "Xk2Jv7Qw9Zp4Mb6", " -----END PRIVATE KEY-----"],
];

/// The name of a file, and a report in which each `§` is a text field.
const FORMATS: [(&str, &str); 8] = [
    (
        "junit.xml",
        "<testsuite name='§' file='§' errors='9'><error message='§'>§</error>\
         <testcase classname='§' name='§' file='§' status='§'><failure type='§' message='§'>§</failure></testcase>\
         <testcase name='a'><failure>§</failure><system-out>§</system-out></testcase>\
         <testcase name='b'><failure/><system-err>§</system-err></testcase>\
         <testcase name='c'><flakyFailure message='§'><stackTrace>§</stackTrace></flakyFailure></testcase>\
         <testcase name='§'><skipped message='§'/></testcase><testcase name='§' time='9'/></testsuite>",
    ),
    (
        "r.trx",
        "<TestRun><Results><UnitTestResult testId='1' testName='§' dataRowInfo='§' outcome='Failed'><Output>\
         <StdOut>§</StdOut><ErrorInfo><Message>§</Message><StackTrace>§</StackTrace></ErrorInfo></Output>\
         </UnitTestResult></Results><TestDefinitions><UnitTest id='1'><TestMethod className='§' codeBase='§'/>\
         </UnitTest></TestDefinitions><ResultSummary outcome='§'><RunInfos><RunInfo><Text>§</Text></RunInfo>\
         </RunInfos></ResultSummary></TestRun>",
    ),
    (
        "nunit.xml",
        "<test-run><test-suite type='Assembly' name='§' result='Failed' site='TearDown'><failure><message>§\
         </message></failure><test-case name='§' fullname='x' classname='§' result='Failed'><failure><message>§\
         </message><stack-trace>§</stack-trace></failure></test-case><test-case name='a' result='Failed'>\
         <output>§</output></test-case></test-suite></test-run>",
    ),
    (
        "xunit.xml",
        "<assemblies><assembly name='§' failed='9'><error type='§' name='§'><message>§</message></error>\
         <test name='§' type='§' source-file='§' result='Fail'><failure exception-type='§'><message>§</message>\
         <stack-trace>§</stack-trace></failure></test></assembly></assemblies>",
    ),
    (
        "testng.xml",
        "<testng-results><suite><test name='§'><class name='§'><test-method name='§' test-instance-name='§' \
         status='FAIL'><params><param><value>§</value></param></params><exception class='§'><message>§</message>\
         <full-stacktrace>§</full-stacktrace></exception></test-method><test-method name='§' is-config='true' \
         status='FAIL'/></class></test></suite></testng-results>",
    ),
    (
        "ctrf.json",
        r#"{"results": {"tests": [{"name": "§", "suite": ["§"], "filePath": "§", "browser": "§", "line": 1,
           "status": "failed", "message": "§", "trace": "§"}, {"name": "a", "status": "failed", "stdout": ["§"]}]}}"#,
    ),
    (
        "go.jsonl",
        r#"{"Action":"run","Package":"p","Test":"TestA"}
{"Action":"output","Package":"p","Test":"TestA","Output":"§"}
{"Action":"fail","Package":"p","Test":"TestA"}
{"Action":"fail","Package":"§","Test":"§"}
{"Action":"output","Package":"q","Output":"§"}
{"Action":"fail","Package":"q"}
{"Action":"build-output","ImportPath":"r","Output":"§"}
{"Action":"build-fail","ImportPath":"§"}
"#,
    ),
    (
        "r.tap",
        "TAP version 14\n    not ok 1 - §\n      ---\n      name: §\n      message: §\n      at: §\n      got: §\n      \
         ...\n    ok 2 - a # SKIP §\n    1..2\nnot ok 1 - §\nnot ok 2 - b\n# §\nBail out! §\n",
    ),
];

/// Any offset, but mostly one at which a cut of ours falls into the secret.
fn offsets() -> impl Strategy<Value = usize> {
    let cuts = vec![80, 150, 200, 300, 500, 600, 1 << 10, 4 << 10, 8 << 10, 12 << 10];
    let near_cut = (prop::sample::select(cuts), 0..70_usize).prop_map(|(cut, short)| cut - short);
    prop_oneof![1 => 0..20_usize, 1 => 0..700_usize, 4 => near_cut]
}

/// Each has a secret, this far from its start and from its end.
fn fields() -> impl Strategy<Value = Vec<String>> {
    let filler = |length: usize| "so it is ".chars().cycle().take(length).collect::<String>();
    let field = (prop::sample::select(&SECRETS), offsets(), offsets());
    let field = field.prop_map(move |(secret, before, after)| {
        format!("{} {} {}", filler(before), secret.concat(), filler(after))
    });
    prop::collection::vec(field, 20)
}

/// All that the commands and the tools print, write and record for these reports.
async fn every_output(project: &Project, paths: &str) -> String {
    let files = "--output out/a.html --output out/a.md --output out/a.json --limit 999";
    let mut all = Vec::new();
    for command in [
        format!("parse {paths} {files} --output out/a.xml"),
        format!("gate {paths} --record history {files} --output out/a.xml"),
        format!("health history {files}"),
        format!("flaky history --all {files}"),
        format!("explain so history {files}"),
        format!("explain p::TestA history {files}"),
    ] {
        let output = project.command(&command).output().unwrap();
        assert!(output.status.code() != Some(2) || command.starts_with("explain so"), "{output:?}");
        all.extend([output.stdout, output.stderr].concat());
        for entry in
            ["out", "history"].iter().flat_map(|folder| project.path(folder).read_dir()).flatten()
        {
            let bytes = std::fs::read(entry.unwrap().path()).unwrap();
            if flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut all).is_err() {
                all.extend(bytes);
            }
        }
    }
    let mut all = String::from_utf8(all).unwrap();
    let agent = Agent::start(project, "mcp").await;
    for tool in ["parse_junit", "quality_gate"] {
        all += &agent.call(tool, json!({"path": paths, "limit": 99})).await.unwrap().to_string();
    }
    all + &project.read("summary")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 8,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_piece_of_a_secret_reaches_any_output(fields in prop::collection::vec(fields(), FORMATS.len())) {
        let mut project = Project::new();
        project.set(VARIABLES).set("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary");
        for ((name, template), fields) in FORMATS.iter().zip(fields) {
            let report = fields.iter().fold(template.to_string(), |text, field| text.replacen('§', field, 1));
            assert!(!report.contains('§'));
            project.write(&format!("reports/{name}"), report);
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let all = runtime.block_on(every_output(&project, "reports"));
        // Wrapping puts white space and a margin into a line.
        let all = all.replace([' ', '\n', '│'], "");
        assert!(all.contains("soitis***"));
        for [_, secret, _] in SECRETS {
            for piece in (8..=secret.len()).map(|end| &secret[end - 8..end]) {
                let place = all.find(piece).map(|at| &all[all.floor_char_boundary(at.saturating_sub(60))..all.ceil_char_boundary(at + 60)]);
                assert_eq!(place, None);
            }
        }
    }
}

fn write_report(project: &Project, cases: &[(&str, &str)]) {
    let case = |(name, child): &(&str, &str)| {
        format!("<testcase classname='m' name='{name}'>{child}</testcase>")
    };
    project.write(
        "r.xml",
        format!("<testsuite>{}</testsuite>", cases.iter().map(case).collect::<String>()),
    );
}

#[test]
fn a_flake_keeps_its_history_whether_or_not_its_secret_is_known() {
    let failure = "<failure type='No-vq-81kz-Tmw4-xr77' message='refused vq-81kz-Tmw4-xr77'/>";
    for (recorded_with, judged_with) in [("", VARIABLES), (VARIABLES, ""), (VARIABLES, VARIABLES)] {
        let mut project = Project::new();
        project.set(recorded_with);
        for (run, letter) in "PPFPPPFPPFPPF".chars().enumerate() {
            write_report(
                &project,
                &[("in[vq-81kz-Tmw4-xr77]", if letter == 'F' { failure } else { "" })],
            );
            if run < 12 {
                project.run(&format!("record r.xml --into h --run-id {run}")).success();
            }
        }
        project.set("API_TOKEN= BILLING=").set(judged_with);
        let answer = project.json("gate r.xml --history h --excuse flaky");
        assert_eq!(each(&answer["excused"], "history"), ["PPFPPPFPPFPPF"]);
        project.set(VARIABLES);
        let explained = project.json("explain m::in[***] h");
        assert_eq!(
            (&explained["id"], &explained["failures"][0]["message"]),
            (&json!("m::in[***]"), &json!("refused ***"))
        );
        assert_eq!(project.json("explain m::in[vq-81kz-Tmw4-xr77] h"), explained);
    }
}

#[test]
fn tests_that_differ_only_in_their_secrets_stay_apart() {
    let project = Project::new();
    let [first, second] = ["t[db://u:first1@h]", "t[db://u:second2@h]"];
    write_report(&project, &[(first, "<failure/>")]);
    project.run("record r.xml --into h").success();
    write_report(&project, &[(first, "<failure/>"), ("other", "")]);
    assert_eq!(project.gate("r.xml --baseline h --excuse preexisting"), "pass");
    write_report(&project, &[(second, "<failure/>")]);
    assert_eq!(project.gate("r.xml --baseline h --excuse preexisting"), "fail max_failures");
    for (test, verdict) in [(first, "pass"), (second, "fail max_failures quarantine_unused")] {
        project.write("mcp-qa.toml", format!("[[quarantine]]\ntest = 'm::{test}'\nreason = 'r'"));
        assert_eq!(project.gate("h"), verdict);
    }
}

#[test]
fn suites_that_differ_only_in_their_secrets_stay_apart() {
    let project = Project::new();
    let write = |file: &str, suites: &[(&str, &str)]| {
        let suites = suites.iter().map(|(password, child)| {
            let case = format!("<testcase classname='m' name='t'>{child}</testcase>");
            format!("<testsuite name='db://u:{password}@h'>{case}</testsuite>")
        });
        project.write(file, format!("<testsuites>{}</testsuites>", String::from_iter(suites)));
    };
    write("now.xml", &[("first1", "<failure/>"), ("second2", "")]);
    write("other.xml", &[("first1", ""), ("second2", "<failure/>")]);
    write("second.xml", &[("second2", "")]);
    let passes = |flags: &str| project.gate(&format!("now.xml {flags}")).starts_with("pass");
    assert!(passes("--baseline now.xml --excuse preexisting"));
    assert!(!passes("--baseline other.xml --excuse preexisting"));
    assert!(!passes("--rerun second.xml"));
}

#[test]
fn a_masked_id_in_the_quarantine_is_no_wildcard() {
    let mut project = Project::new();
    project
        .set(VARIABLES)
        .write("mcp-qa.toml", "[[quarantine]]\ntest = 'm::in[***]'\nreason = 'r'");
    for (test, excused) in [("in[vq-81kz-Tmw4-xr77]", true), ("in[guest]", false)] {
        write_report(&project, &[(test, "<failure/>"), ("other", "")]);
        assert_eq!(project.gate("r.xml").starts_with("pass"), excused, "{test}");
    }
}

#[test]
fn a_flag_or_the_config_names_one_more_variable() {
    let mut project = Project::new();
    write_report(&project, &[("t", "<failure message='got 4711'/>")]);
    project.set("PIN=4711");
    let message = |command| project.json(command)["failures"][0]["message"].clone();
    assert_eq!(
        [message("parse r.xml"), message("parse r.xml --mask PIN")],
        ["got 4711", "got ***"]
    );
    project.write("mcp-qa.toml", "[gate]\nmask = ['PIN']");
    assert_eq!(["parse r.xml", "gate r.xml", "explain t r.xml"].map(message), ["got ***"; 3]);
}

#[cfg(unix)]
#[test]
fn what_a_command_sets_is_shown_nowhere() {
    let project = Project::new();
    write_report(&project, &[("t", "<failure message='opensesame99 and hq7-option'/>")]);
    project.write("test.sh", "cp r.xml out.xml; exit 1");
    let command = "env DOOR=opensesame99 sh test.sh --api-key hq7-option";
    let shown = project.stdout(&format!("run --report out.xml --json -- {command}"));
    let answer: serde_json::Value = serde_json::from_str(&shown).unwrap();
    assert_eq!(answer["run"], "env DOOR=*** sh test.sh --api-key ***");
    assert_eq!(answer["failures"][0]["message"], "*** and ***");
    assert!(!shown.contains("opensesame"), "{shown}");
    project.refuses("run --report out.xml -- DOOR=open sh", "DOOR=*** could not be started");
    project.refuses("run API_TOKEN=opensesame99 sh test.sh", "API_TOKEN=***");
}

/// Seals and signatures are stored, so today's must equal those in the sample.
#[test]
fn a_masked_recording_still_recognises_its_test_and_its_failure() {
    let (project, sample) = (Project::new(), crate::support::testdata().join("recorded/v1-masked"));
    let judge = |kind: &str| {
        let failure = format!("<failure type='{kind}' message='refused vq-81kz-Tmw4-xr77'/>");
        write_report(&project, &[("in[vq-81kz-Tmw4-xr77]", &failure)]);
        project.gate(&format!("r.xml --excuse preexisting --baseline {}", sample.display()))
    };
    assert_eq!([judge("No-vq-81kz-Tmw4-xr77"), judge("No-***")], ["pass", "fail max_failures"]);
    let skipped = &Project::samples().json("parse recorded/v1-masked")["skipped"];
    assert_eq!(each(skipped, "message"), ["it depends on a test that failed"]);
}
