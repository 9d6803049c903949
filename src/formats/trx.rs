//! TRX, which `dotnet test` and Visual Studio write.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::builder::Builder;
use super::error::Cause;
use super::fault_text::{FaultText, Part};
use super::format::{Format, Read};
use super::pending_tests::PendingTests;
use super::values::{self, is_among};
use super::xml::{Content, Elements, Scanner, Tag, walk};
use crate::model::{Code, Outcome, Problem, Runner};
use crate::runners::{class_prefix, only_repeats_failure, says_run_was_aborted};
use crate::text::{Masked, brief};

pub const FORMAT: Format = Format {
    name: "TRX",
    extensions: &["trx"],
    is_start: |start| start.root == b"TestRun",
    read: Read::Xml(read),
    openings: &["<TestRun"],
    insides: &["</UnitTestResult", "</TestRun"],
};

/// The last three are not in TRX's schema, but other tools write TRX too.
const SKIPS: [&str; 5] = ["NotExecuted", "Inconclusive", "Skipped", "Ignored", "NotRun"];

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Root,
    Results,
    Result,
    /// The `Output` of a result, or the `ErrorInfo` in it.
    Output,
    Text(Part),
    Definitions,
    /// With the hash of its id.
    Definition(u64),
    Summary,
    RunInfo,
    RunInfoText,
    Other,
}

struct OpenResult {
    /// The hash of its definition's id.
    definition: u64,
    name: String,
    outcome: Outcome,
    is_not_runnable: bool,
    seconds: Option<f64>,
    fault_text: FaultText,
    /// How many tests, and how many red ones, came before it.
    before: (usize, usize),
}

struct Reader<'b> {
    builder: &'b mut Builder,
    open: Vec<OpenResult>,
    tests: PendingTests<u64>,
    scopes: HashMap<u64, usize>,
    /// The last definition's assembly, and the suite that it makes.
    last_assembly: (String, String),
    /// The red results, with those that only hold others.
    red_results: usize,
    summary: Summary,
}

/// What the report says of the run as a whole.
#[derive(Default)]
struct Summary {
    declared_failures: usize,
    outcome: Option<String>,
    seconds: Option<f64>,
    run_info: FaultText,
    /// What the first `RunInfo` that is an error says, unless it is about a failed test.
    first_error: Option<Masked>,
}

fn read(scanner: &mut Scanner, builder: &mut Builder) -> Result<(), Cause> {
    let (open, tests, scopes, last_assembly, summary) = Default::default();
    let mut reader =
        Reader { builder, open, tests, scopes, last_assembly, red_results: 0, summary };
    walk(scanner, &mut reader)?;
    reader.check_summary();
    let Reader { builder, tests, scopes, summary, .. } = reader;
    builder.add_seconds(summary.seconds);
    tests.add_to(builder, |builder, definition, name| {
        let scope = scopes.get(&definition).copied();
        let scope = scope.unwrap_or_else(|| builder.scope(Runner::Dotnet, "", "", ""));
        (scope, &name[class_prefix(name, &builder.report.scopes[scope].classname)..])
    })
}

impl Elements for Reader<'_> {
    type Open = Open;

    fn open(&mut self, parent: Option<Open>, tag: &Tag) -> Result<Open, Cause> {
        let Some(parent) = parent else { return Ok(Open::Root) };
        Ok(match (parent, tag.local_name()) {
            (Open::Root, "Results") | (Open::Result, "InnerResults") => Open::Results,
            (Open::Results, _) => self.open_result(tag)?,
            (Open::Result, "Output") | (Open::Output, "ErrorInfo") => Open::Output,
            (Open::Output, "Message") => Open::Text(Part::Message),
            (Open::Output, "StackTrace") => Open::Text(Part::Trace),
            (Open::Output, "StdOut") => Open::Text(Part::Output(0)),
            (Open::Output, "StdErr") => Open::Text(Part::Output(1)),
            (Open::Root, "TestDefinitions") => Open::Definitions,
            (Open::Definitions, _) => Open::Definition(hash(tag.values(&["id"])?[0])),
            (Open::Definition(id), "TestMethod") => self.define(id, tag)?,
            (Open::Root, "Times") => self.read_times(tag)?,
            (Open::Root, "ResultSummary") => {
                self.summary.outcome = Some(tag.label(tag.values(&["outcome"])?[0]).into_owned());
                Open::Summary
            }
            (Open::Summary, "Counters") => {
                let counts = tag.values(&["failed", "error", "timeout", "aborted"])?;
                self.summary.declared_failures =
                    counts.into_iter().filter_map(values::count).fold(0, usize::saturating_add);
                Open::Other
            }
            (Open::Summary, "RunInfos") => Open::Summary,
            (Open::Summary, "RunInfo") => match tag.values(&["outcome"])? {
                [Some(outcome)] if ended_well(outcome) => Open::Other,
                _ => Open::RunInfo,
            },
            (Open::RunInfo, "Text") => Open::RunInfoText,
            (Open::Text(_) | Open::RunInfoText, _) => Open::Other,
            // Out of its place, it still must not pass unseen.
            (_, "UnitTestResult") => self.open_result(tag)?,
            _ => Open::Other,
        })
    }

    fn close(&mut self, element: Open) {
        match element {
            Open::Result => self.close_result(),
            Open::RunInfo => {
                let text = std::mem::take(&mut self.summary.run_info).into_cause();
                if says_run_was_aborted(text.original()) {
                    self.builder.problem(Problem::new(Code::Interrupted, brief(&text)));
                }
                if !only_repeats_failure(text.original()) {
                    self.summary.first_error.get_or_insert(text);
                }
            }
            _ => {}
        }
    }

    fn content(&mut self, element: Open) -> Content<'_> {
        match (element, self.open.last_mut()) {
            (Open::Text(part), Some(result)) => result.fault_text.content(part),
            (Open::RunInfoText, _) => self.summary.run_info.content(Part::Message),
            (Open::Root | Open::Results | Open::Result, _) => Content::Structure,
            _ => Content::Skipped,
        }
    }
}

impl Reader<'_> {
    fn open_result(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let keys = &["testId", "testName", "outcome", "duration", "dataRowInfo", "startTime"];
        let [id, name, outcome, duration, row, started] = tag.values(keys)?;
        if self.builder.report.started.is_none() {
            self.builder.saw_time(started.and_then(values::timestamp));
        }
        let mut name = tag.label(name).into_owned();
        if row.is_some_and(|row| !row.is_empty()) {
            name = format!("{name} ({})", tag.label(row));
        }
        if let Some("Aborted" | "PassedButRunAborted") = outcome {
            let message = format!("the run was aborted in {}", brief(&name));
            self.builder.problem(Problem::new(Code::Interrupted, message));
        }
        let result = self.open.push_mut(OpenResult {
            definition: hash(id),
            name,
            is_not_runnable: outcome == Some("NotRunnable"),
            outcome: match outcome {
                Some(word) if is_among(word, &["Passed", "Pass"]) => Outcome::Passed,
                Some(word) if is_among(word, &["Failed", "Fail"]) => Outcome::Failed,
                Some("NotRunnable") => Outcome::Skipped,
                Some(word) if is_among(word, &SKIPS) => Outcome::Skipped,
                // Visual Studio leaves out `Error`, which is its default.
                _ => Outcome::Errored,
            },
            seconds: duration.and_then(time_span),
            fault_text: FaultText::default(),
            before: (self.tests.len(), self.tests.red),
        });
        self.builder.count(result.outcome)?;
        Ok(Open::Result)
    }

    fn close_result(&mut self) {
        let Some(result) = self.open.pop() else { return };
        let OpenResult { definition, name, outcome, seconds, fault_text, before, .. } = result;
        // MSTest says what is wrong with such a test. xUnit.net gives the same outcome, without an
        // error, to an explicit test that was not asked for.
        if result.is_not_runnable && fault_text.has_message() {
            let message = format!("{} could not be run", brief(&name));
            self.builder.problem(Problem::new(Code::NotRun, message));
        }
        self.red_results += usize::from(outcome.is_red());
        if self.tests.len() == before.0 {
            self.tests.push(definition, &name, fault_text.into_attempt(outcome, seconds, &name));
        } else if outcome.is_red() && self.tests.red == before.1 {
            self.builder.failed_outside(&brief(&name), &fault_text.into_cause());
        }
    }

    fn define(&mut self, id: u64, tag: &Tag) -> Result<Open, Cause> {
        let [class, assembly] = tag.values(&["className", "codeBase"])?.map(|raw| tag.label(raw));
        if *assembly != self.last_assembly.0 {
            self.last_assembly = (assembly.to_string(), suite_of(&assembly));
        }
        let suite = &self.last_assembly.1;
        let scope = self.builder.scope(Runner::Dotnet, without_assembly(&class), suite, "");
        self.scopes.insert(id, scope);
        Ok(Open::Other)
    }

    fn read_times(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let [start, finish] =
            tag.values(&["start", "finish"])?.map(|raw| raw.and_then(values::timestamp));
        self.builder.saw_time(start);
        self.summary.seconds = values::seconds_between(start, finish);
        Ok(Open::Other)
    }

    /// A test host that crashed may leave only passes.
    fn check_summary(&mut self) {
        self.builder.check_count("the report", self.summary.declared_failures, self.red_results);
        let cause = self.summary.first_error.take().unwrap_or_default();
        let message = match self.summary.outcome.as_deref() {
            // VSTest fails a run that logs an error, unless it was told to take errors for warnings.
            Some(outcome) if ended_well(outcome) => return,
            Some("Failed") if self.red_results > 0 && cause.is_empty() => return,
            Some("Failed") if self.builder.has_problem(Code::Interrupted) => return,
            Some("Failed") => return self.builder.failed_outside("the run", &cause),
            None => "the report does not say how the run ended".to_owned(),
            Some("") => brief(&format!("the run ended in an error. {cause}")),
            Some(other) => brief(&format!("the run's outcome is {other}. {cause}")),
        };
        self.builder.problem_unless_known(Problem::new(Code::Interrupted, message));
    }
}

/// Of a run. xUnit.net v3 has written `Complete`.
fn ended_well(outcome: &str) -> bool {
    is_among(outcome, &["Completed", "Complete", "Passed", "Warning"])
}

/// `net8.0/Shop.Tests.dll` tells apart the target frameworks, which share their ids.
fn suite_of(assembly: &str) -> String {
    let assembly = Masked::new(assembly);
    let (file, framework) = values::assembly_path(&assembly);
    let folder = framework.as_deref().or(assembly.rsplit(['/', '\\']).nth(1));
    folder.map_or_else(|| file.to_owned(), |folder| format!("{folder}/{file}"))
}

fn hash(id: Option<&str>) -> u64 {
    xxh3_64(id.unwrap_or("").as_bytes())
}

/// `Shop.Cart` for `Shop.Cart, Shop.Tests, Version=1.0`. Arguments have commas of their own.
fn without_assembly(class: &str) -> &str {
    let mut depth = 0_usize;
    let end = class.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'<' => depth += 1,
            b')' | b']' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        byte == b',' && depth == 0
    });
    &class[..end.unwrap_or(class.len())]
}

/// .NET's `hh:mm:ss.fffffff`, which days and a dot may precede.
fn time_span(raw: &str) -> Option<f64> {
    let (hours, rest) = raw.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':')?;
    let (days, hours) = hours.split_once('.').unwrap_or(("0", hours));
    let whole = |part: &str| part.parse::<u32>().ok().map(f64::from);
    let minutes = (whole(days)? * 24.0 + whole(hours)?) * 60.0 + whole(minutes)?;
    values::checked_seconds(minutes * 60.0 + values::seconds(seconds)?)
}
