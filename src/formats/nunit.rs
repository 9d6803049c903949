//! NUnit's own XML, in versions 2 and 3.

use super::builder::Builder;
use super::error::Cause;
use super::fault_text::{FaultText, Part};
use super::format::{Format, Read, Start};
use super::values;
use super::xml::{Content, Elements, Scanner, Tag, walk};
use crate::model::{Code, Outcome, Problem, Runner};
use crate::text::brief;

pub const FORMAT: Format = Format {
    name: "NUnit",
    extensions: &["xml"],
    is_start,
    read: Read::Xml(read),
    openings: &["<test-run", "<test-results"],
    insides: &["</test-case", "</test-suite"],
};

fn is_start(start: &Start) -> bool {
    matches!(start.root, b"test-run" | b"test-results")
        || start.text.starts_with(b"<test-suite type=")
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// The root, a suite or a case.
    Node,
    FailureOrReason,
    Text(Part),
    Results,
    Other,
}

struct Node {
    /// A case's scope. `None` for a suite.
    scope: Option<usize>,
    name: String,
    outcome: Outcome,
    seconds: Option<f64>,
    fault_text: FaultText,
    failed_in_tear_down: bool,
    declared_failures: usize,
    /// The reader's two counts, when it started.
    red_before: (usize, usize),
    /// The time of the suites and cases directly inside.
    inner_seconds: Option<f64>,
}

struct Reader<'b> {
    builder: &'b mut Builder,
    open: Vec<Node>,
    assembly: String,
    red_cases: usize,
    /// Those whose failure no case explains.
    red_suites: usize,
}

fn read(scanner: &mut Scanner, builder: &mut Builder) -> Result<(), Cause> {
    let (open, assembly) = Default::default();
    walk(scanner, &mut Reader { builder, open, assembly, red_cases: 0, red_suites: 0 })
}

impl Elements for Reader<'_> {
    type Open = Open;

    fn open(&mut self, parent: Option<Open>, tag: &Tag) -> Result<Open, Cause> {
        Ok(match (parent, tag.local_name()) {
            (Some(Open::Text(_)), _) => Open::Other,
            (_, "test-case") => self.open_node(tag, true)?,
            (None, _) | (_, "test-suite") => self.open_node(tag, false)?,
            (Some(Open::Node), "results") => Open::Results,
            (Some(Open::Node), "failure") => {
                let passed = self.open.last_mut().filter(|node| node.outcome == Outcome::Passed);
                // A suite that passed with warnings may hold one.
                if let Some(case) = passed.filter(|node| node.scope.is_some()) {
                    case.outcome = Outcome::Failed;
                    self.builder.tally.count_failure()?;
                }
                Open::FailureOrReason
            }
            (Some(Open::Node), "reason") => Open::FailureOrReason,
            (Some(Open::Node), "output") => Open::Text(Part::Output(0)),
            (Some(Open::FailureOrReason), "message") => Open::Text(Part::Message),
            (Some(Open::FailureOrReason), "stack-trace") => Open::Text(Part::Trace),
            _ => Open::Other,
        })
    }

    fn close(&mut self, element: Open) {
        let Some(node) = self.open.pop_if(|_| element == Open::Node) else { return };
        let seconds = node.seconds.or(node.inner_seconds);
        match self.open.last_mut() {
            Some(outer) => values::add_seconds(&mut outer.inner_seconds, seconds),
            None => self.builder.add_seconds(seconds),
        }
        let Some(scope) = node.scope else { return self.close_suite(node) };
        self.red_cases += usize::from(node.outcome.is_red());
        let attempt = node.fault_text.into_attempt(node.outcome, node.seconds, &node.name);
        self.builder.add_test(scope, &node.name, attempt);
    }

    fn content(&mut self, element: Open) -> Content<'_> {
        match (element, self.open.last_mut()) {
            (Open::Text(part), Some(node)) => node.fault_text.content(part),
            (Open::Node | Open::Results, _) => Content::Structure,
            _ => Content::Skipped,
        }
    }
}

impl Reader<'_> {
    fn open_node(&mut self, tag: &Tag, is_case: bool) -> Result<Open, Cause> {
        let keys = &[
            "name",
            "fullname",
            "classname",
            "result",
            "label",
            "executed",
            "success",
            "duration",
            "time",
            "site",
        ];
        let [name, full_name, class, result, label, executed, success, duration, time, site] =
            tag.values(keys)?;
        let (name, full_name, class) = (tag.label(name), tag.label(full_name), tag.label(class));
        let (class, name) = match full_name.strip_suffix(&*name) {
            _ if !is_case => ("", &*name),
            _ if full_name.is_empty() => split_full_name(&name),
            Some(start) => (start.strip_suffix('.').unwrap_or(&class), &*name),
            None => (&*class, &*name),
        };
        if [result, label].contains(&Some("Cancelled")) {
            let message = format!("the run was cancelled in {}", brief(name));
            self.builder.problem_unless_known(Problem::new(Code::Interrupted, message));
        }
        let outcome = match result {
            Some(result) => outcome(result, label),
            None if is_false(executed) => Outcome::Skipped,
            None if is_false(success) => Outcome::Failed,
            // A case that says nothing at all has not been shown to pass.
            None if is_case && executed.or(success).or(time).is_none() => Outcome::Errored,
            None => Outcome::Passed,
        };
        self.builder.count(if is_case { outcome } else { Outcome::Passed })?;
        let declared_failures = if is_case { 0 } else { self.read_header(tag, name)? };
        self.open.push(Node {
            scope: is_case.then(|| self.builder.scope(Runner::Dotnet, class, &self.assembly, "")),
            name: name.to_owned(),
            outcome,
            seconds: duration.or(time).and_then(values::seconds),
            fault_text: FaultText::default(),
            failed_in_tear_down: site == Some("TearDown"),
            declared_failures,
            red_before: (self.red_cases, self.red_suites),
            inner_seconds: None,
        });
        Ok(Open::Node)
    }

    /// Reads what only a suite or the root has, and returns the failures that it declares.
    fn read_header(&mut self, tag: &Tag, name: &str) -> Result<usize, Cause> {
        let keys =
            &["type", "start-time", "date", "time", "failed", "failures", "errors", "invalid"];
        let [kind, started, date, time, counts @ ..] = tag.values(keys)?;
        if kind == Some("Assembly") {
            // Version 2 has the path in the name.
            let path = tag.label(tag.values(&["fullname"])?[0]);
            self.assembly = values::assembly_suite(if path.is_empty() { name } else { &path }, "");
        }
        if self.builder.report.started.is_none() {
            self.builder.saw_time(values::start_time(started, date, time));
        }
        Ok(counts.into_iter().filter_map(values::count).fold(0, usize::saturating_add))
    }

    /// A suite fails by itself if its tear-down does, or if its assembly cannot be loaded.
    fn close_suite(&mut self, suite: Node) {
        let red_cases = self.red_cases - suite.red_before.0;
        let describe = || match &*suite.name {
            "" => "the run".to_owned(),
            name => format!("suite \"{}\"", brief(name)),
        };
        if self.open.is_empty() {
            self.builder.check_count(&describe(), suite.declared_failures, red_cases);
        }
        if suite.outcome.is_red() {
            let (what, cause) = (describe(), suite.fault_text.into_cause());
            let is_explained = red_cases > 0 || self.red_suites > suite.red_before.1;
            if !is_explained || suite.failed_in_tear_down || cause.original().contains("TearDown :")
            {
                self.red_suites += 1;
                self.builder.failed_outside(&what, &cause);
            }
        }
    }
}

fn outcome(result: &str, label: Option<&str>) -> Outcome {
    // Unity writes `Failed(Child)` and `Skipped:Ignored`.
    match (result.split(['(', ':']).next().unwrap_or(result), label) {
        (_, Some("Error" | "Invalid" | "Cancelled")) => Outcome::Errored,
        ("Passed" | "Success" | "Warning", _) => Outcome::Passed,
        ("Skipped" | "Ignored" | "Inconclusive" | "Explicit", _) => Outcome::Skipped,
        ("Failed" | "Failure", _) => Outcome::Failed,
        _ => Outcome::Errored,
    }
}

fn is_false(value: Option<&str>) -> bool {
    value.is_some_and(|value| value.eq_ignore_ascii_case("false"))
}

/// Version 2 has only `Shop.Cart.Adds(1.5)`, and a class may have arguments too.
fn split_full_name(full: &str) -> (&str, &str) {
    let (mut depth, mut is_quoted, mut dot) = (0_usize, false, None);
    for (at, byte) in full.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'<' => depth += 1,
            b')' | b'>' => depth = depth.saturating_sub(1),
            // What follows a space is a description, which may hold a sentence.
            b' ' if depth == 0 && dot.is_some() => break,
            b'.' if depth == 0 => dot = Some(at),
            _ => {}
        }
    }
    dot.map_or(("", full), |at| (&full[..at], &full[at + 1..]))
}
