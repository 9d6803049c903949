//! The real binary as an MCP server, on its standard input and output.

use std::collections::BTreeSet;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::support::Project;

pub struct Agent(RunningService<RoleClient, ()>);

impl Agent {
    pub async fn start(project: &Project, arguments: &str) -> Self {
        let command = tokio::process::Command::from(project.command(arguments));
        Self(().serve(TokioChildProcess::new(command).unwrap()).await.unwrap())
    }

    pub async fn call(&self, tool: &'static str, arguments: Value) -> Result<Value, String> {
        let arguments = serde_json::from_value(arguments).unwrap();
        let result = self.0.call_tool(CallToolRequestParams::new(tool).with_arguments(arguments));
        let result = result.await.unwrap();
        result.structured_content.ok_or_else(|| result.content[0].as_text().unwrap().text.clone())
    }
}

#[tokio::test]
async fn the_tools_give_the_answers_and_the_errors_of_the_commands() {
    let samples = Project::samples();
    let agent = Agent::start(&samples, "mcp").await;
    for (tool, arguments, command) in [
        ("parse_junit", json!({"path": "failures.xml"}), "parse failures.xml"),
        ("flakiness_report", json!({"path_glob": "runs", "last": 4}), "flaky runs --last 4"),
        ("explain_test", json!({"test": "card", "path_glob": "runs"}), "explain card runs"),
        ("suite_health", json!({"path_glob": "runs"}), "health runs"),
        (
            "flakiness_report",
            json!({"path_glob": "runs", "class": ["flaky"]}),
            "flaky runs --class flaky",
        ),
        (
            "quality_gate",
            json!({"path": "failures.xml", "history": "runs", "excuse": ["flaky"], "exit_code": [1]}),
            "gate failures.xml --history runs --excuse flaky --exit-code 1",
        ),
    ] {
        assert_eq!(agent.call(tool, arguments).await, Ok(samples.json(command)));
    }
    let error = agent.call("quality_gate", json!({"path": "malformed.xml"})).await.unwrap_err();
    error.lines().for_each(|line| samples.refuses("gate malformed.xml", line));
}

#[tokio::test]
async fn every_flag_that_judges_is_an_argument() {
    let samples = Project::samples();
    let tools = Agent::start(&samples, "serve").await.0.list_all_tools().await.unwrap();
    let only_on_one_side =
        "help color format output json all ci mask record keep path path_glob test offset";
    let shared = |name: &String| !only_on_one_side.split(' ').any(|other| other == name);
    assert_eq!(tools.len(), 5);
    for (tool, command) in tools.iter().zip(["parse", "flaky", "gate", "explain", "health"]) {
        let help = samples.stdout(&format!("{command} --help"));
        let flags =
            help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        let flags: BTreeSet<_> = flags.map(|flag| flag.replace('-', "_")).filter(shared).collect();
        let arguments = tool.input_schema["properties"].as_object().unwrap().keys().cloned();
        assert_eq!(flags, arguments.filter(shared).collect(), "{command}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_root_confines_every_path_and_streams_are_refused() {
    let project = Project::new();
    project.report("root/in.xml", "P").report("out.xml", "P").write("out.toml", "");
    std::fs::create_dir(project.path("root/links")).unwrap();
    std::os::unix::fs::symlink("../../out.xml", project.path("root/links/a.xml")).unwrap();
    let agent = Agent::start(&project, "mcp --root root").await;
    assert!(agent.call("quality_gate", json!({"path": "in.xml"})).await.is_ok());
    for (argument, path) in [
        ("path", "../out.xml"),
        ("path", "../*.xml"),
        ("path", "links"),
        ("rerun", "links/a.xml"),
        ("baseline", "../out.xml"),
        ("history", "../gone"),
        ("config", "../out.toml"),
    ] {
        let mut arguments = json!({"path": "in.xml"});
        arguments[argument] = path.into();
        let error = agent.call("quality_gate", arguments).await.unwrap_err();
        assert!(error.contains("outside"), "{argument} {path}: {error}");
    }
    let unconfined = Agent::start(&project, "mcp").await;
    for stream in ["-", "/dev/null"] {
        let error = unconfined.call("parse_junit", json!({"path": stream})).await.unwrap_err();
        assert!(error.contains("pipes and devices cannot be read"), "{error}");
    }
}

#[test]
fn the_server_exits_quietly_when_its_input_ends() {
    Project::samples().run("mcp").success().stdout("").stderr("");
}

#[tokio::test]
async fn a_suites_health_fits_an_agent_however_many_owners_there_are() {
    let project = Project::new();
    let owners: String = (0..600).map(|team| format!(" @shop/team-{team}")).collect();
    let (green, red) = ("P".repeat(300), "F".repeat(300));
    project
        .runs(&format!("{green} {green} {red}"))
        .write("m.py", "")
        .write("CODEOWNERS", format!("*{owners}"));
    let agent = Agent::start(&project, "mcp").await;
    for (tool, arguments) in [
        ("suite_health", json!({"path_glob": "runs"})),
        ("explain_test", json!({"test": "m::t0", "path_glob": "runs"})),
        ("quality_gate", json!({"path": "runs/3.xml"})),
    ] {
        let result = agent.call(tool, arguments).await.unwrap().to_string();
        assert!(result.len() < 8192 && result.contains("@shop/team-0"), "{tool}: {}", result.len());
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_tests_file_is_not_looked_for_behind_a_link_that_leaves_the_root() {
    let project = Project::new();
    project
        .write("out/lib.rs", "")
        .write("root/Cargo.toml", "[package]\nname = 'm'")
        .report("root/r.xml", "F");
    std::os::unix::fs::symlink("../out", project.path("root/src")).unwrap();
    let agent = Agent::start(&project, "mcp --root root").await;
    let health = agent.call("suite_health", json!({"path_glob": "r.xml"})).await.unwrap();
    assert_eq!(
        (&health["tests"][0]["id"], health["tests"][0].get("file")),
        (&json!("m::t0"), None)
    );
}
