//! xUnit.net's own XML, in versions 1 to 3.

use super::builder::Builder;
use super::error::Cause;
use super::fault_text::{FaultText, Part};
use super::format::{Format, Read, Start};
use super::values;
use super::xml::{Content, Elements, Scanner, Tag, walk};
use crate::model::{Location, Outcome, Runner};
use crate::runners::class_prefix;
use crate::text::brief;

pub const FORMAT: Format = Format {
    name: "xUnit.net",
    extensions: &["xml"],
    is_start,
    read: Read::Xml(read),
    openings: &["<assemblies"],
    insides: &["</collection"],
};

/// Maven's descriptors and Windows' manifests are an `assembly` too.
fn is_start(start: &Start) -> bool {
    match start.root {
        b"assemblies" => true,
        b"assembly" => !["<assembly>", "xmlns", "manifestVersion"].iter().any(|s| start.holds(s)),
        _ => false,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Assembly,
    /// The root, a collection or a list of errors.
    Group,
    Test,
    /// Something that failed outside the tests.
    Error,
    Failure,
    Text(Part),
    Other,
}

/// A test or an error.
#[derive(Default)]
struct Entry {
    scope: usize,
    name: String,
    outcome: Outcome,
    seconds: Option<f64>,
    location: Option<Location>,
    fault_text: FaultText,
}

struct Reader<'b> {
    builder: &'b mut Builder,
    open: Vec<Entry>,
    assembly: String,
    /// The failed tests and the errors that the assembly declares, and those that it has shown.
    declared: [usize; 2],
    shown: [usize; 2],
}

fn read(scanner: &mut Scanner, builder: &mut Builder) -> Result<(), Cause> {
    let (open, assembly, declared, shown) = Default::default();
    walk(scanner, &mut Reader { builder, open, assembly, declared, shown })
}

impl Elements for Reader<'_> {
    type Open = Open;

    fn open(&mut self, parent: Option<Open>, tag: &Tag) -> Result<Open, Cause> {
        Ok(match (parent.unwrap_or(Open::Group), tag.local_name()) {
            (Open::Text(_), "message") => parent.unwrap_or(Open::Other),
            (Open::Text(_), _) => Open::Other,
            (_, "test") => self.open_test(tag)?,
            (Open::Group, "assembly") => self.open_assembly(tag)?,
            // Version 1 puts a fixture's failure straight into its class.
            (Open::Assembly | Open::Group, "error" | "failure") => self.open_error(tag)?,
            (Open::Assembly | Open::Group, _) => Open::Group,
            (Open::Test | Open::Error, "failure") => {
                let kind = tag.label(tag.values(&["exception-type"])?[0]);
                if let Some(entry) = self.open.last_mut() {
                    entry.fault_text.kind = kind.into_owned();
                    if entry.outcome == Outcome::Passed {
                        entry.outcome = Outcome::Failed;
                        self.builder.tally.count_failure()?;
                    }
                }
                Open::Failure
            }
            (Open::Failure | Open::Error, "message") | (Open::Test, "reason") => {
                Open::Text(Part::Message)
            }
            (Open::Failure, "stack-trace") => Open::Text(Part::Trace),
            (Open::Test, "output") => Open::Text(Part::Output(0)),
            _ => Open::Other,
        })
    }

    fn close(&mut self, element: Open) {
        if element == Open::Assembly {
            let what = format!("assembly \"{}\"", brief(&self.assembly));
            for (declared, shown) in self.declared.into_iter().zip(self.shown) {
                self.builder.check_count(&what, declared, shown);
            }
        }
        let Some(entry) = self.open.pop_if(|_| matches!(element, Open::Test | Open::Error)) else {
            return;
        };
        let Entry { scope, name, outcome, seconds, location, fault_text } = entry;
        if element == Open::Error {
            self.shown[1] += 1;
            return self.builder.failed_outside(&name, &fault_text.into_cause());
        }
        self.shown[0] += usize::from(outcome.is_red());
        let case =
            self.builder.add_test(scope, &name, fault_text.into_attempt(outcome, seconds, &name));
        if outcome.is_red() {
            case.full_result_mut().location = location;
        }
    }

    fn content(&mut self, element: Open) -> Content<'_> {
        match (element, self.open.last_mut()) {
            (Open::Text(part), Some(entry)) => entry.fault_text.content(part),
            (Open::Assembly | Open::Group | Open::Test, _) => Content::Structure,
            _ => Content::Skipped,
        }
    }
}

impl Reader<'_> {
    fn open_assembly(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let keys = &["name", "time", "start-rtf", "run-date", "run-time", "failed", "errors"];
        let [name, seconds, started, date, time, counts @ ..] = tag.values(keys)?;
        let framework = tag.label(tag.values(&["target-framework"])?[0]);
        self.assembly = values::assembly_suite(&tag.label(name), &framework);
        self.builder.saw_time(values::start_time(started, date, time));
        self.builder.add_seconds(seconds.and_then(values::seconds));
        (self.declared, self.shown) = (counts.map(|raw| values::count(raw).unwrap_or(0)), [0; 2]);
        Ok(Open::Assembly)
    }

    fn open_test(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let keys = &["name", "type", "result", "time", "source-file", "source-line"];
        let [name, class, result, time, file, line] = tag.values(keys)?;
        let (name, class, file) = (tag.label(name), tag.label(class), tag.label(file));
        let outcome = match result {
            Some("Pass") => Outcome::Passed,
            Some("Skip" | "NotRun") => Outcome::Skipped,
            Some("Fail") => Outcome::Failed,
            _ => Outcome::Errored,
        };
        self.builder.count(outcome)?;
        let line = line.and_then(|line| line.parse().ok()).filter(|line| *line > 0);
        let has_location = outcome.is_red() && !file.is_empty();
        self.open.push(Entry {
            scope: self.builder.scope(Runner::Dotnet, &class, &self.assembly, &file),
            name: name[class_prefix(&name, &class)..].to_owned(),
            outcome,
            seconds: time.and_then(values::seconds),
            location: has_location.then(|| Location { file: file.into(), line, is_final: false }),
            fault_text: FaultText::default(),
        });
        Ok(Open::Test)
    }

    fn open_error(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let name = match tag.values(&["type", "name"])?.map(|raw| brief(&tag.label(raw))) {
            [kind, _] if kind.is_empty() => "a fixture".to_owned(),
            [kind, name] if name.is_empty() => format!("the run ({kind})"),
            [kind, name] => format!("{name} ({kind})"),
        };
        self.open.push(Entry { name, outcome: Outcome::Errored, ..Entry::default() });
        Ok(Open::Error)
    }
}
