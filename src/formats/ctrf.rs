//! CTRF, the Common Test Report Format: one JSON object with `results.tests`.

use super::builder::Builder;
use super::complaint::{Complaint, Part};
use super::error::Cause;
use super::format::{Format, Read};
use super::json::{Json, Kind};
use super::source::Source;
use super::values::{self, Status};
use crate::model::{Attempt, Code, Location, Named, Outcome, Problem, Runner};
use crate::text::brief;

pub const FORMAT: Format = Format {
    name: "CTRF",
    extensions: &["json"],
    is_start: |start| start.text.iter().find(|byte| !b" \t".contains(byte)) == Some(&b'{'),
    read: Read::Text(read),
    openings: &[],
    insides: &[],
};

/// The keys of a report, and of its `results`, that are not read.
const OTHER_KEYS: &str =
    "$schema specVersion reportId runId timestamp generatedBy extra insights baseline environment";

struct Reader<'b> {
    builder: &'b mut Builder,
    runner: Runner,
    /// It says that it is CTRF.
    is_named: bool,
    has_tests: bool,
    /// Whether its results have a `tool`, and a `summary`.
    has_parts: [bool; 2],
    /// It has a key that CTRF does not.
    is_foreign: bool,
    /// How many tests are `failed`, and how many `other`, by the summary and by the list.
    declared: [usize; 2],
    shown: [usize; 2],
}

/// A test, or one of its attempts. Its strings are used again for the next.
#[derive(Default)]
struct Test {
    name: String,
    suite: String,
    file: String,
    browser: String,
    status: String,
    raw_status: String,
    seconds: Option<f64>,
    line: Option<u32>,
    was_retried: bool,
    complaint: Complaint,
    attempts: Vec<Test>,
}

fn read(source: &mut Source, builder: &mut Builder) -> Result<(), Cause> {
    let (runner, is_named, has_tests, has_parts, is_foreign, declared, shown) = Default::default();
    let mut reader =
        Reader { builder, runner, is_named, has_tests, has_parts, is_foreign, declared, shown };
    let result = Json::new(source).object(|json, key| reader.field(json, key));
    let Reader { builder, is_named, has_tests, has_parts, is_foreign, .. } = reader;
    let is_named = is_named || has_parts == [true; 2];
    match result {
        Ok(()) if has_tests => {
            for (declared, shown) in reader.declared.into_iter().zip(reader.shown) {
                builder.check_count("the report", declared, shown);
            }
            Ok(())
        }
        Ok(()) if is_named => Err(Cause::Malformed("the report has no `results.tests`".into())),
        Err(cut @ (Cause::CutOff(_) | Cause::TooDeep)) if !is_foreign => Err(cut),
        Err(damage) if !is_foreign && has_parts.contains(&true) => Err(damage),
        Err(Cause::Malformed(_) | Cause::CutOff(_) | Cause::TooDeep) if !is_named && !has_tests => {
            Ok(())
        }
        other => other,
    }
}

impl Reader<'_> {
    fn field(&mut self, json: &mut Json, key: &[u8]) -> Result<(), Cause> {
        match (key, json.kind()?) {
            (b"reportFormat", _) => {
                let mut name = String::new();
                json.label(&mut name)?;
                self.is_named = name.eq_ignore_ascii_case("CTRF");
                if self.is_named { self.builder.confirm() } else { Ok(()) }
            }
            (b"results", Kind::Object) => json.object(|json, key| self.results_field(json, key)),
            _ => self.skip(json, key),
        }
    }

    fn results_field(&mut self, json: &mut Json, key: &[u8]) -> Result<(), Cause> {
        self.has_parts[0] |= key == b"tool";
        self.has_parts[1] |= key == b"summary";
        match (key, json.kind()?) {
            (b"tool", Kind::Object) => json.object(|json, key| {
                let mut name = String::new();
                json.label(&mut name)?;
                if key == b"name" {
                    self.runner = Runner::from_name(&name).unwrap_or_default();
                }
                Ok(())
            }),
            (b"summary", Kind::Object) => self.summary(json),
            (b"tests", Kind::Array) => {
                self.has_tests = true;
                self.builder.confirm()?;
                let mut test = Test::default();
                json.array(|json| {
                    test.read(json, true)?;
                    self.add(&mut test);
                    Ok(())
                })
            }
            _ => self.skip(json, key),
        }
    }

    fn skip(&mut self, json: &mut Json, key: &[u8]) -> Result<(), Cause> {
        self.is_foreign |= !OTHER_KEYS.split(' ').any(|known| known.as_bytes() == key);
        json.skip()
    }

    fn summary(&mut self, json: &mut Json) -> Result<(), Cause> {
        let (mut start, mut stop) = (None, None);
        json.object(|json, key| {
            let number = json.number()?;
            match key {
                b"failed" => self.declared[0] = number.unwrap_or(0.0) as usize,
                b"other" => self.declared[1] = number.unwrap_or(0.0) as usize,
                b"start" => start = number,
                b"stop" => stop = number,
                _ => {}
            }
            Ok(())
        })?;
        let [start, stop] = [start, stop].map(|time| values::timestamp(&time?.to_string()));
        self.builder.saw_time(start);
        let time = start.zip(stop).map(|(start, stop)| stop.duration_since(start).as_secs_f64());
        self.builder.add_seconds(time.and_then(values::checked_seconds));
        Ok(())
    }

    fn add(&mut self, test: &mut Test) {
        let outcome = test.outcome();
        self.shown[0] += usize::from(outcome.is_red());
        self.shown[1] += usize::from(test.status == "other");
        if outcome != Outcome::Passed && values::status(&test.raw_status) == Status::Stopped {
            let message = format!("the run was cut short in {}", brief(&test.name));
            self.builder.problem(Problem::new(Code::Interrupted, message));
        }
        let name = &test.name;
        let failed = test.attempts.drain(..).filter(|attempt| attempt.outcome().is_red());
        let mut earlier: Vec<_> = failed
            .map(|made| made.complaint.into_attempt(Outcome::Failed, made.seconds, name))
            .collect();
        if earlier.is_empty() && test.was_retried && outcome == Outcome::Passed {
            // Some reporters put the last failure's message on the test itself.
            let said = std::mem::take(&mut test.complaint);
            earlier.push(match said.has_message() {
                true => said.into_attempt(Outcome::Failed, None, name),
                false => Attempt::new(Outcome::Failed, None, Vec::new()),
            });
        }
        let owner = if test.suite.is_empty() { &test.file } else { &test.suite };
        let scope = self.builder.scope(self.runner, owner, &test.browser, &test.file);
        let last = std::mem::take(&mut test.complaint).into_attempt(outcome, test.seconds, name);
        let case = self.builder.add_test(scope, name, last);
        if !earlier.is_empty() {
            case.add_earlier_attempts(earlier);
        }
        if !case.attempts().is_empty() && !test.file.is_empty() && test.line.is_some() {
            let (file, line) = (test.file.clone(), test.line);
            case.notes_mut().location = Some(Location { file, line, is_final: false });
        }
    }
}

impl Test {
    fn read(&mut self, json: &mut Json, may_have_attempts: bool) -> Result<(), Cause> {
        let Self { name, suite, file, browser, status, raw_status, .. } = self;
        [name, suite, file, browser, status, raw_status].into_iter().for_each(String::clear);
        (self.seconds, self.line, self.was_retried) = (None, None, false);
        json.object(|json, key| {
            match key {
                b"name" => json.label(&mut self.name)?,
                b"status" => json.label(&mut self.status)?,
                b"rawStatus" => json.label(&mut self.raw_status)?,
                b"filePath" => json.label(&mut self.file)?,
                b"browser" => json.label(&mut self.browser)?,
                b"suite" if json.kind()? == Kind::Array => json.array(|json| {
                    self.suite.push_str(if self.suite.is_empty() { "" } else { " > " });
                    json.label(&mut self.suite)
                })?,
                b"suite" => json.label(&mut self.suite)?,
                b"duration" => {
                    self.seconds = json.number()?.and_then(|ms| values::checked_seconds(ms / 1e3));
                }
                b"line" => self.line = json.number()?.map(|n| n as u32).filter(|line| *line > 0),
                b"flaky" | b"flake" | b"retries" | b"retry" => {
                    self.was_retried |= json.number()? > Some(0.0);
                }
                b"message" => self.text(json, Part::Message)?,
                b"trace" => self.text(json, Part::Trace)?,
                b"stdout" => self.text(json, Part::Output(0))?,
                b"stderr" => self.text(json, Part::Output(1))?,
                b"retryAttempts" if may_have_attempts && json.kind()? == Kind::Array => {
                    json.array(|json| self.attempts.push_mut(Self::default()).read(json, false))?;
                }
                _ => json.skip()?,
            }
            Ok(())
        })
    }

    /// Reads a string, or an array of lines.
    fn text(&mut self, json: &mut Json, part: Part) -> Result<(), Cause> {
        if json.kind()? != Kind::Array {
            return json.text(|piece| self.complaint.push(part, piece));
        }
        json.array(|json| {
            json.text(|piece| self.complaint.push(part, piece))?;
            self.complaint.push(part, b"\n");
            Ok(())
        })
    }

    fn outcome(&self) -> Outcome {
        let is_skip = || {
            matches!(&*self.raw_status, "todo" | "xfail" | "xfailed")
                || values::status(&self.raw_status) == Status::Ended(Outcome::Skipped)
        };
        match &*self.status {
            "passed" => Outcome::Passed,
            "failed" => Outcome::Failed,
            "skipped" | "pending" => Outcome::Skipped,
            "other" if is_skip() => Outcome::Skipped,
            _ => Outcome::Errored,
        }
    }
}
