//! A package that is running, and its tests.

use foldhash::HashMap;

use crate::formats::builder::Builder;
use crate::formats::error::Cause;
use crate::formats::excerpt::{Excerpt, bounded_message};
use crate::formats::fault::fault;
use crate::formats::values;
use crate::model::{Attempt, Code, Fault, Outcome, Problem, Runner};
use crate::runners::Symptoms;
use crate::runners::go::Event;
use crate::text::{Masked, brief};

/// gotestsum's message for every failure. With it, both reports give the same signature.
const FAILED: &str = "Failed";

pub struct Package {
    name: String,
    scope: usize,
    running: HashMap<String, Running>,
    started: usize,
    has_failed_test: bool,
    /// How many more of its tests have failed than its output says.
    unprinted_failures: isize,
    /// What belongs to no running test.
    output: Excerpt,
    /// Whether the test binary's last line was a bare `PASS`, or else a bare `FAIL`.
    verdict: Option<bool>,
    /// `go test` printed its own line for it.
    has_summary: bool,
}

struct Running {
    number: usize,
    output: Option<Excerpt>,
    /// Before Go 1.20, a test whose output lacks its last line end gets no event for its end.
    printed_pass: bool,
}

impl Package {
    pub fn new(name: &str, builder: &mut Builder) -> Self {
        let name = values::label(name).into_owned();
        Self {
            scope: builder.scope(Runner::Go, &name, &name, ""),
            name,
            running: HashMap::default(),
            started: 0,
            has_failed_test: false,
            unprinted_failures: 0,
            output: Excerpt::new(),
            verdict: None,
            has_summary: false,
        }
    }

    pub fn take(&mut self, event: &Event, builder: &mut Builder) -> Result<(), Cause> {
        match &*event.action {
            "run" => self.start(event, builder)?,
            "output" if is_cached_summary(&event.output) && event.test.is_empty() => {
                builder.report.scopes[self.scope].is_cached = true;
            }
            "output" => self.print(event),
            "pass" | "bench" => self.finish(event, Outcome::Passed, builder)?,
            "skip" => self.finish(event, Outcome::Skipped, builder)?,
            "fail" => self.finish(event, Outcome::Failed, builder)?,
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, event: &Event, builder: &mut Builder) -> Result<(), Cause> {
        self.started += 1;
        let test = Running { number: self.started, output: None, printed_pass: false };
        // `-count` repeats a benchmark without ending it.
        let earlier = self.running.insert(event.test.to_string(), test);
        if let Some(earlier) = earlier.filter(|_| !is_benchmark(&event.test)) {
            self.add(&event.test, Outcome::Errored, None, earlier.output, builder);
        }
        // A test that never ends is an error.
        builder.count(Outcome::Errored)
    }

    fn finish(
        &mut self,
        event: &Event,
        outcome: Outcome,
        builder: &mut Builder,
    ) -> Result<(), Cause> {
        self.unprinted_failures += isize::from(outcome.is_red());
        let test = self.running.remove(&*event.test);
        match test {
            Some(_) if outcome == Outcome::Passed => builder.tally.count_pass(),
            Some(_) => {}
            None => builder.count(outcome)?,
        }
        let seconds = event.elapsed.and_then(values::checked_seconds);
        self.add(&event.test, outcome, seconds, test.and_then(|test| test.output), builder);
        Ok(())
    }

    /// `has_passed` is `None` if the package never ended.
    pub fn end(mut self, builder: &mut Builder, has_passed: Option<bool>) {
        let output = std::mem::replace(&mut self.output, Excerpt::new()).finish().0.map(own_lines);
        let got_to_end = has_passed == Some(true) || self.verdict.is_some();
        // Before Go 1.20, what a test prints is taken for results. The binary's own verdict is not misled.
        let is_green =
            has_passed == Some(true) && self.verdict == Some(true) && self.unprinted_failures <= 0;
        if is_green && self.has_failed_test {
            builder.report.cases.retain(|case| case.scope as usize != self.scope || !case.is_red());
        }
        let mut unended: Vec<_> = std::mem::take(&mut self.running).into_iter().collect();
        unended.sort_unstable_by_key(|(_, test)| test.number);
        let mut unexplained = Some(output.original());
        for (name, test) in unended {
            // A benchmark that passes gets no event for it.
            if is_green || got_to_end && (is_benchmark(&name) || test.printed_pass) {
                self.add(&name, Outcome::Passed, None, None, builder);
            } else {
                let mut text = test.output.unwrap_or_else(Excerpt::new);
                text.push_raw(unexplained.take().unwrap_or_default().as_bytes());
                self.add(&name, Outcome::Errored, None, Some(text), builder);
            }
        }
        if has_passed != Some(false) {
            return;
        }
        let what = format!("package {}", brief(&self.name));
        if !self.has_failed_test {
            builder.failed_outside(&what, &output);
        } else if self.has_summary && self.verdict.is_none() {
            let message = format!("the test binary of {what} died before its last test had ended");
            builder.problem_unless_known(Problem::new(Code::Interrupted, message));
        }
    }

    fn print(&mut self, event: &Event) {
        let text = &*event.output;
        if event.test.is_empty() && matches!(text.trim_end(), "PASS" | "FAIL") {
            self.verdict = Some(text.starts_with("PASS"));
        }
        // The line may be that of a parent, or of a sibling.
        if let Some((_, end)) =
            text.rsplit_once("--- PASS: ").filter(|(before, _)| !before.is_empty())
            && let Some(test) =
                end.split_once(" (").and_then(|(name, _)| self.running.get_mut(name))
        {
            test.printed_pass = true;
        }
        self.unprinted_failures -= isize::from(text.trim_start().starts_with("--- FAIL: "));
        self.has_summary |= text.starts_with("FAIL\t");
        match self.running.get_mut(&*event.test) {
            // Most tests print only Go's own two lines, and need no memory for them.
            Some(Running { output: None, .. }) if is_frame(text) => {}
            Some(test) => {
                test.output.get_or_insert_with(Excerpt::new).push_raw(text.as_bytes());
            }
            None if is_frame(text) => {}
            None => self.output.push_raw(text.as_bytes()),
        }
    }

    fn add(
        &mut self,
        name: &str,
        outcome: Outcome,
        seconds: Option<f64>,
        output: Option<Excerpt>,
        builder: &mut Builder,
    ) {
        let name = values::label(name);
        self.has_failed_test |= outcome.is_red();
        let mut faults = Vec::new();
        if outcome != Outcome::Passed {
            let (details, signs) = output.map(Excerpt::finish).unwrap_or_default();
            let fault = faults.push_mut(describe(outcome, details, &name));
            let symptoms = Symptoms { runner: Runner::Go, fault, signs: &signs };
            if let Some((code, what)) = (Runner::Go.quirks().problem)(&symptoms) {
                let id = brief(&format!("{}::{name}", self.name));
                builder.problem(Problem::new(code, format!("{what} {id}")));
            }
        }
        builder.add_test(self.scope, &name, Attempt::new(outcome, seconds, faults));
    }
}

/// Go has no message apart from a test's output, so the lines that say something stand for one.
fn describe(outcome: Outcome, details: Masked, test: &str) -> Fault {
    let mut fault = fault(false, "", FAILED.into(), details, test);
    fault.is_skip = outcome == Outcome::Skipped;
    fault.has_no_complaint &= outcome == Outcome::Failed;
    fault.message = match std::mem::take(&mut fault.cause_in_body) {
        said if !said.is_empty() || fault.is_skip => bounded_message(said),
        _ if outcome == Outcome::Errored => "the test started, and never ended".into(),
        _ => FAILED.into(),
    };
    fault
}

/// A package's output, without the lines that `go test` ends it with.
fn own_lines(output: &str) -> String {
    let is_ending = |line: &str| {
        matches!(line, "PASS" | "FAIL") || line.starts_with("FAIL\t") || line.starts_with("ok  \t")
    };
    output.lines().filter(|line| !is_ending(line)).flat_map(|line| [line, "\n"]).collect()
}

fn is_cached_summary(line: &str) -> bool {
    line.starts_with("ok  \t") && line.contains("\t(cached)")
}

fn is_frame(line: &str) -> bool {
    line.starts_with("=== ")
        || ["--- PASS: ", "--- SKIP: "].iter().any(|end| line.trim_start().starts_with(end))
}

fn is_benchmark(name: &str) -> bool {
    name.starts_with("Benchmark")
}
