//! CTRF, the Common Test Report Format: one JSON object with `results.tests`.

use std::borrow::Cow;

use foldhash::HashMap;

use super::builder::Builder;
use super::error::Cause;
use super::fault_text::{FaultText, Part};
use super::format::{Format, Read};
use super::json::{Json, Kind};
use super::source::Source;
use super::values::{self, Status};
use crate::model::{Attempt, Code, Location, Named, Outcome, Problem, Runner, Scope};
use crate::runners::class_prefix;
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
    seen: Seen,
    /// The last test's place, and the scope that it makes.
    last: Option<([Vec<u8>; 4], usize)>,
    /// xUnit.net's assemblies, by the ids that its tests give as their `suite`.
    assemblies: HashMap<Vec<u8>, String>,
}

/// What the object has shown so far. Any JSON object is read, so this tells whether it is a report.
#[derive(Default)]
struct Seen {
    /// It says that it is CTRF.
    is_named: bool,
    has_tests: bool,
    has_tool: bool,
    has_summary: bool,
    /// It has a key that CTRF does not.
    is_foreign: bool,
    /// How many tests are `failed`, and how many `other`, by the summary and by the list.
    declared: [usize; 2],
    shown: [usize; 2],
}

/// A test, or one of its attempts. Its buffers are used again for the next.
#[derive(Default)]
struct Test {
    name: Vec<u8>,
    /// Its suite, its file, its browser and its `extra.type`.
    place: [Vec<u8>; 4],
    status: Vec<u8>,
    raw_status: Vec<u8>,
    seconds: Option<f64>,
    line: Option<u32>,
    was_retried: bool,
    fault_text: FaultText,
    attempts: Vec<Test>,
}

fn read(source: &mut Source, builder: &mut Builder, _: &[Format]) -> Result<(), Cause> {
    let (runner, seen, last, assemblies) = Default::default();
    let mut reader = Reader { builder, runner, seen, last, assemblies };
    let result = Json::new(source).object(|json, key| reader.field(json, key));
    let Seen { is_named, has_tests, has_tool, has_summary, is_foreign, declared, shown } =
        reader.seen;
    let is_named = is_named || has_tool && has_summary;
    match result {
        Ok(()) if has_tests => {
            for (declared, shown) in declared.into_iter().zip(shown) {
                builder.check_count("the report", declared, shown);
            }
            Ok(())
        }
        Ok(()) if is_named => Err(Cause::Malformed("the report has no `results.tests`".into())),
        Err(cut @ (Cause::CutOff(_) | Cause::TooDeep)) if !is_foreign => Err(cut),
        Err(damage) if !is_foreign && (has_tool || has_summary) => Err(damage),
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
                let mut name = Vec::new();
                json.name(&mut name)?;
                self.seen.is_named = name.eq_ignore_ascii_case(b"CTRF");
                if self.seen.is_named { self.builder.confirm() } else { Ok(()) }
            }
            (b"results", Kind::Object) => json.object(|json, key| self.results_field(json, key)),
            _ => self.skip(json, key),
        }
    }

    fn results_field(&mut self, json: &mut Json, key: &[u8]) -> Result<(), Cause> {
        self.seen.has_tool |= key == b"tool";
        self.seen.has_summary |= key == b"summary";
        match (key, json.kind()?) {
            (b"tool", Kind::Object) => json.object(|json, key| {
                let mut name = Vec::new();
                json.name(&mut name)?;
                if key == b"name" {
                    self.runner = Runner::from_name(&label(&name)).unwrap_or_default();
                }
                Ok(())
            }),
            (b"summary", Kind::Object) => self.summary(json),
            (b"extra", Kind::Object) => json.object(|json, key| match (key, json.kind()?) {
                (b"suites", Kind::Array) => json.array(|json| self.assembly(json)),
                _ => json.skip(),
            }),
            (b"tests", Kind::Array) => {
                self.seen.has_tests = true;
                self.builder.confirm()?;
                let mut test = Test::default();
                json.array(|json| {
                    test.read(json, self.builder, true)?;
                    let hides_failure = test.was_retried && test.attempts.is_empty();
                    self.builder.count(if hides_failure {
                        Outcome::Failed
                    } else {
                        test.outcome()
                    })?;
                    self.add(&mut test);
                    Ok(())
                })
            }
            _ => self.skip(json, key),
        }
    }

    fn skip(&mut self, json: &mut Json, key: &[u8]) -> Result<(), Cause> {
        self.seen.is_foreign |= !OTHER_KEYS.split(' ').any(|known| known.as_bytes() == key);
        json.skip()
    }

    fn summary(&mut self, json: &mut Json) -> Result<(), Cause> {
        let (mut start, mut stop) = (None, None);
        json.object(|json, key| {
            let number = json.number()?;
            match key {
                b"failed" => self.seen.declared[0] = number.unwrap_or(0.0) as usize,
                b"other" => self.seen.declared[1] = number.unwrap_or(0.0) as usize,
                b"start" => start = number,
                b"stop" => stop = number,
                _ => {}
            }
            Ok(())
        })?;
        let [start, stop] = [start, stop].map(|time| values::timestamp(&time?.to_string()));
        self.builder.saw_time(start);
        self.builder.add_seconds(values::seconds_between(start, stop));
        Ok(())
    }

    fn assembly(&mut self, json: &mut Json) -> Result<(), Cause> {
        if json.kind()? != Kind::Object {
            return json.skip();
        }
        let [mut id, mut path, mut framework] = Default::default();
        json.object(|json, key| match key {
            b"id" => json.name(&mut id),
            b"filePath" => json.name(&mut path),
            b"targetFramework" => json.name(&mut framework),
            _ => json.skip(),
        })?;
        if is_generated(&id) {
            self.builder.count(Outcome::Passed)?;
            self.assemblies.insert(id, values::assembly_suite(&label(&path), &label(&framework)));
        }
        Ok(())
    }

    fn scope(&mut self, place: &[Vec<u8>; 4]) -> usize {
        // Comparing an empty string with memcmp is very slow on some processors.
        let same = |(a, b): (&Vec<u8>, &Vec<u8>)| a.len() == b.len() && (a.is_empty() || a == b);
        if let Some((_, scope)) =
            self.last.as_ref().filter(|(last, _)| last.iter().zip(place).all(same))
        {
            return *scope;
        }
        let [suite, file, browser, class] = place.each_ref().map(|part| label(part));
        // As in its JUnit report, a test of Node's outside any suite has only its name.
        let owner = if suite.is_empty() && self.runner != Runner::Node { &file } else { &suite };
        let assembly = self.assemblies.get(&place[0]);
        let scope = if assembly.is_some() || !class.is_empty() && is_generated(&place[0]) {
            self.builder.scope(Runner::Dotnet, &class, assembly.map_or("", |name| name), &file)
        } else {
            self.builder.scope(self.runner, owner, &browser, &file)
        };
        self.last = Some((place.clone(), scope));
        scope
    }

    fn add(&mut self, test: &mut Test) {
        let (outcome, name, scope) = (test.outcome(), &*label(&test.name), self.scope(&test.place));
        let name = match &self.builder.report.scopes[scope] {
            Scope { runner: Runner::Dotnet, classname, .. } if is_generated(&test.place[0]) => {
                &name[class_prefix(name, classname)..]
            }
            _ => name,
        };
        self.seen.shown[0] += usize::from(outcome.is_red());
        self.seen.shown[1] += usize::from(test.status == b"other");
        if outcome != Outcome::Passed && values::status(&label(&test.raw_status)) == Status::Stopped
        {
            let message = format!("the run was cut short in {}", brief(name));
            self.builder.problem(Problem::new(Code::Interrupted, message));
        }
        let failed = test.attempts.drain(..).filter(|attempt| attempt.outcome().is_red());
        let mut earlier: Vec<_> = failed
            .map(|made| made.fault_text.into_attempt(Outcome::Failed, made.seconds, name))
            .collect();
        if earlier.is_empty() && test.was_retried && outcome == Outcome::Passed {
            // Some reporters put the last failure's message on the test itself.
            let said = std::mem::take(&mut test.fault_text);
            earlier.push(match said.has_message() {
                true => said.into_attempt(Outcome::Failed, None, name),
                false => Attempt::bare(Outcome::Failed, None),
            });
        }
        let last = std::mem::take(&mut test.fault_text).into_attempt(outcome, test.seconds, name);
        let case = self.builder.add_test(scope, name, last);
        if !earlier.is_empty() {
            case.add_earlier_attempts(earlier);
        }
        let [_, file, ..] = &test.place;
        if !case.attempts().is_empty() && !file.is_empty() && test.line.is_some() {
            let (file, line) = (label(file).into_owned(), test.line);
            case.full_result_mut().location = Some(Location { file, line, is_final: false });
        }
    }
}

/// Whether a suite's name is a GUID or a hash. xUnit.net makes a new one for each run or machine.
fn is_generated(suite: &[u8]) -> bool {
    suite.len() >= 32 && suite.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
}

#[inline]
fn label(raw: &[u8]) -> Cow<'_, str> {
    values::label(simdutf8::basic::from_utf8(raw).unwrap_or_default())
}

impl Test {
    fn read(
        &mut self,
        json: &mut Json,
        builder: &mut Builder,
        may_have_attempts: bool,
    ) -> Result<(), Cause> {
        let Self { name, place, status, raw_status, .. } = self;
        [name, status, raw_status].into_iter().chain(place).for_each(Vec::clear);
        (self.seconds, self.line, self.was_retried) = (None, None, false);
        json.object(|json, key| {
            let [suite, file, browser, class] = &mut self.place;
            match key {
                b"name" => json.name(&mut self.name)?,
                b"status" => json.name(&mut self.status)?,
                b"rawStatus" => json.name(&mut self.raw_status)?,
                b"filePath" => json.name(file)?,
                b"browser" => json.name(browser)?,
                b"suite" if json.kind()? == Kind::Array => json.array(|json| {
                    suite.extend_from_slice(if suite.is_empty() { b"" } else { b" > " });
                    json.name(suite)
                })?,
                b"suite" => json.name(suite)?,
                b"extra" if json.kind()? == Kind::Object => json.object(|json, key| match key {
                    b"type" => json.name(class),
                    _ => json.skip(),
                })?,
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
                    json.array(|json| {
                        builder.count(Outcome::Failed)?;
                        self.attempts.push_mut(Self::default()).read(json, builder, false)
                    })?;
                }
                _ => json.skip()?,
            }
            Ok(())
        })
    }

    /// Reads a string, or an array of lines.
    fn text(&mut self, json: &mut Json, part: Part) -> Result<(), Cause> {
        if json.kind()? != Kind::Array {
            return json.text(|piece| self.fault_text.push(part, piece));
        }
        json.array(|json| {
            json.text(|piece| self.fault_text.push(part, piece))?;
            self.fault_text.push(part, b"\n");
            Ok(())
        })
    }

    fn outcome(&self) -> Outcome {
        let is_skip = || {
            matches!(&*self.raw_status, b"todo" | b"xfail" | b"xfailed")
                || values::status(&label(&self.raw_status)) == Status::Ended(Outcome::Skipped)
        };
        match &*self.status {
            b"passed" => Outcome::Passed,
            b"failed" => Outcome::Failed,
            b"skipped" | b"pending" => Outcome::Skipped,
            b"other" if is_skip() => Outcome::Skipped,
            _ => Outcome::Errored,
        }
    }
}
