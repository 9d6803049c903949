//! The tools: their descriptions, which are prompts, and the checking of their arguments.

use std::sync::Arc;

use rmcp::model::{JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::page::{self, Paging, Truncate};
use super::schema;
use crate::commands::{self, Context};
use crate::text::Masked;

type Run = dyn Fn(JsonObject, &Context) -> Result<Value, String> + Send + Sync;

#[derive(Clone)]
pub struct Tool {
    pub listing: rmcp::model::Tool,
    required: &'static [&'static str],
    run: Arc<Run>,
}

pub struct Spec {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub required: &'static [&'static str],
    /// The result's lists that are paged.
    pub lists: &'static [&'static str],
}

const PARSE: Spec = Spec {
    name: "parse_junit",
    title: "Read a test run",
    description: "Reads the reports of one test run (JUnit XML, TRX, NUnit, xUnit.net, TestNG, CTRF, \
        go test -json or TAP) and lists what happened, without judging it. With no `path` it gives \
        the newest recorded build, with its `decision`, `reasons`, excuses and findings: start here to ask why the \
        last run failed. Use it to see which tests failed, where and why, what was skipped and what was slow. For a pass or \
        fail verdict, or to know whether a failure is a known flake, use quality_gate; for many runs, \
        flakiness_report. Returns exact `totals`, then `failures` and `errors` (id, message, details, \
        file, line), `groups` of failures that share a cause, `skipped`, `retried`, `slowest`, and \
        `problems` with the reports themselves.",
    required: &[],
    lists: &["problems", "failures", "errors", "groups", "retried", "skipped", "slowest"],
};

const FLAKY: Spec = Spec {
    name: "flakiness_report",
    title: "Find flaky tests",
    description: "Classifies every test over successive runs as regressed, broken, new_failure, flaky, \
        recovered, insufficient_data or stable. Use it to find a suite's flaky or broken tests. For one \
        test's messages use explain_test; to judge a build use quality_gate. Shards of one run are not \
        runs: give each run its own file or directory. Returns an exact `summary` by class, and `tests`, \
        worst first, each with its `history` (a letter per run, oldest first), failure rate and a \
        one-sentence `reason`. `class` lists only some classes. For costs and owners use suite_health.",
    required: &[],
    lists: &["problems", "tests", "runs"],
};

const GATE: Spec = Spec {
    name: "quality_gate",
    title: "Judge a build",
    description: "Passes or fails a build from its test reports, exactly as `mcp-qa gate` does in CI, with the \
        rules and quarantine of mcp-qa.toml. Start here if you have a red build's reports, and give `history` if there are \
        earlier runs: each failure then comes with its class (flaky, new_failure, regressed, broken) \
        beside its message, file and line. Only to list a run use parse_junit; for one test's past use \
        explain_test. Returns `decision`, `reasons`, `totals`, unexcused `failures`, their `groups` by \
        cause, `excused` failures and `problems`. A failed gate is a normal result. Nothing is excused \
        unless `excuse` or the config asks. If the reports could be matrix legs or successive runs and \
        that changes the verdict, the error asks for `one_run` or `runs`.",
    required: &["path"],
    lists: &["problems", "failures", "groups", "excused", "missing", "slowdowns", "retried"],
};

const EXPLAIN: Spec = Spec {
    name: "explain_test",
    title: "Explain one test",
    description: "Shows one test over successive runs. Use it after quality_gate or flakiness_report, to see \
        whether a test always fails in the same way, and since which run or commit. For all tests use \
        flakiness_report. Returns its `classification`, `history` and `reason`; its own `file` and \
        `owners`; `since` and `last_pass`, the runs between which its trouble began; `failures`, each \
        different way it failed, most recent first, with file and line; and `runs`, oldest first, with \
        outcome, message and duration (`last` keeps only the newest). Commits come only from a `record` \
        folder, which keeps traces (`details`) only outside CI. `diagnose` is a shell command that finds a flake's cause. If `test` \
        matches several tests, the error lists their ids.",
    required: &["test"],
    lists: &["problems", "failures", "runs"],
};

const HEALTH: Spec = Spec {
    name: "suite_health",
    title: "Find what to fix first",
    description: "Ranks a suite's flaky and broken tests by what they cost over successive runs. Use it to \
        decide what to fix first, who owns it, or which quarantines can end. To judge one build use \
        quality_gate; for one test's messages use explain_test. Returns `builds` (green, red, rescued); \
        `tests`, costliest first, each with `red_builds`, `seconds_lost`, `trend`, `since` (its first bad \
        run and commit), `file` and `owners`; `outages`; `slowdowns` in the newest run; `owners`; and `quarantine`, \
        each entry with its `status`. `next_step` and `diagnose` are shell commands to offer the user: this tool runs \
        nothing. Commits and excuses are known only from a `record` folder, and what is unknown is left out.",
    required: &[],
    lists: &["problems", "outages", "tests", "slowdowns", "owners", "quarantine"],
};

const EVERY_TOOL: &str = "Long lists are cut to fit 8 KB: `omitted` counts the rest, and `offset` and \
    `limit` reach it. A bad argument or an unreadable file is an error result that names it, the cause \
    and the next step.";

pub fn all() -> Vec<Tool> {
    vec![
        Tool::new(&PARSE, commands::parse),
        Tool::new(&FLAKY, commands::flaky),
        Tool::new(&GATE, commands::gate),
        Tool::new(&EXPLAIN, commands::explain),
        Tool::new(&HEALTH, commands::health),
    ]
}

impl Tool {
    pub fn new<Request, Answer>(
        spec: &Spec,
        command: fn(&Request, &Context) -> Result<Answer, commands::Error>,
    ) -> Self
    where
        Request: DeserializeOwned + JsonSchema + 'static,
        Answer: Serialize + Truncate + JsonSchema + 'static,
    {
        let description = format!("{} {EVERY_TOOL}", spec.description);
        let hints = ToolAnnotations::new()
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false);
        let listing =
            rmcp::model::Tool::new(spec.name, description, schema::input::<Request>(spec.required))
                .with_title(spec.title)
                .with_raw_output_schema(Arc::new(schema::output::<Answer>()))
                .with_annotations(hints);
        let lists = spec.lists;
        let run = move |arguments: JsonObject, context: &Context| {
            let paging: Paging = decode(&arguments)?;
            let answer = command(&decode(&arguments)?, context).map_err(|error| error.message())?;
            context.go_on().map_err(|error| error.message())?;
            page::of(answer, lists, paging).map_err(|error| error.to_string())
        };
        Self { listing, required: spec.required, run: Arc::new(run) }
    }

    /// The command's JSON, cut to size, or its error message.
    pub fn call(&self, mut arguments: JsonObject, context: &Context) -> Result<Value, String> {
        // Some clients send null for an argument that they leave out.
        arguments.retain(|_, value| !value.is_null());
        let known = self.listing.input_schema.get("properties").and_then(Value::as_object);
        let known: Vec<&str> =
            known.iter().flat_map(|known| known.keys().map(String::as_str)).collect();
        if let Some(unknown) = arguments.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(format!(
                "unknown argument `{}`\nThe arguments are: {}.",
                Masked::new(unknown).clipped(100),
                known.join(", ")
            ));
        }
        if let Some(missing) = self.required.iter().find(|name| !arguments.contains_key(**name)) {
            return Err(format!(
                "missing argument `{missing}`\nThis tool needs: {}.",
                self.required.join(", ")
            ));
        }
        (self.run)(arguments, context)
    }
}

/// Tries each argument alone first, since serde does not say which field it refused.
fn decode<T: DeserializeOwned>(arguments: &JsonObject) -> Result<T, String> {
    for (name, value) in arguments {
        if let Err(error) = T::deserialize(serde_json::json!({ name: value })) {
            return Err(format!(
                "argument `{name}`: {}\nCorrect it and call again.",
                Masked::from(error.to_string()).clipped(600)
            ));
        }
    }
    T::deserialize(arguments).map_err(|error| error.to_string())
}
