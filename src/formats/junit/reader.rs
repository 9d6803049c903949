//! JUnit's tags to cases and problems: what each element means where it stands.

use std::sync::LazyLock;

use super::case::OpenCase;
use super::element::Element;
use super::suite::Suite;
use crate::formats::builder::{Builder, bounded};
use crate::formats::error::Cause;
use crate::formats::excerpt::Excerpt;
use crate::formats::fault::{explain_fault, fault, needs_output};
use crate::formats::output::Output;
use crate::formats::values::{self, Status};
use crate::formats::xml::{Content, Handler, Place, Tag};
use crate::model::{Code, Location, Outcome, Problem, Report, Runner, Scope};
use crate::runners::{self, Repeat, Symptoms, is_source_file, path_in};
use crate::text::{Masked, brief};

/// The names of the properties that give a runner away.
static TELLING: LazyLock<Vec<&str>> =
    LazyLock::new(|| runners::all().filter_map(|runner| runner.property).collect());

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Suite,
    Case,
    Fault,
    /// Inside a fault, as `stackTrace` is.
    FaultPart,
    CaseOutput(usize),
    FaultOutput(usize),
    SuiteOutput(usize),
    /// Its text is passed over.
    Unread,
    Other,
}

struct OpenFault {
    element: Element,
    seconds: Option<f64>,
    kind: String,
    message: Masked,
    text: Excerpt,
    /// A retry holds its own output.
    output: Output,
}

pub struct Reader<'b> {
    builder: &'b mut Builder,
    open: Vec<Open>,
    /// The innermost suite, and those around it.
    pub suite: Suite,
    outer_suites: Vec<Suite>,
    cases: Vec<OpenCase>,
    faults: Vec<OpenFault>,
    /// That of the open case.
    output: Output,
    /// The last scope's `classname`, `class` and `file`, unless a suite has begun or ended since.
    scope_key: Option<[String; 3]>,
    comment_counts_failures: bool,
    /// It reads a [`Piece`], and so refuses all but cases and what lies inside them.
    is_for_piece: bool,
}

/// Some neighbouring cases of a suite, which were read apart from the rest of the report.
pub struct Piece {
    builder: Builder,
    suite: Suite,
    scope_key: Option<[String; 3]>,
    comment_counts_failures: bool,
    /// Some text was not properly escaped.
    pub repaired: bool,
}

impl Piece {
    /// Reads `text` as if it stood at `place`, directly in `suite`. `None` if it holds anything whose
    /// meaning depends on the rest of the report.
    pub fn read(text: &[u8], place: Place, suite: &Suite) -> Option<Self> {
        let mut builder = Builder::new();
        let (open, suite) = (vec![Open::Suite], suite.for_piece());
        let mut reader = Reader { open, suite, is_for_piece: true, ..Reader::new(&mut builder) };
        let repaired = place.read(text, &mut reader).ok()?;
        let Reader { suite, scope_key, comment_counts_failures, .. } = reader;
        let stands_alone = builder.has_only_cases() && suite.disputed.is_empty();
        stands_alone.then_some(Self {
            builder,
            suite,
            scope_key,
            comment_counts_failures,
            repaired,
        })
    }
}

impl<'b> Reader<'b> {
    pub fn new(builder: &'b mut Builder) -> Self {
        builder.report.is_other_format = false;
        Self {
            builder,
            open: Vec::new(),
            suite: Suite::default(),
            outer_suites: Vec::new(),
            cases: Vec::new(),
            faults: Vec::new(),
            output: Output::default(),
            scope_key: None,
            comment_counts_failures: false,
            is_for_piece: false,
        }
    }

    /// Whether it stands directly in a suite, and inside no case or fault.
    pub fn is_between_cases(&self) -> bool {
        self.open.last() == Some(&Open::Suite) && self.cases.is_empty() && self.faults.is_empty()
    }

    /// Goes on as if it had read `piece` itself.
    pub fn append(&mut self, piece: Piece) -> Result<(), Cause> {
        self.suite.add_piece(&piece.suite, &piece.builder.report.cases);
        if self.scope_key.is_some() {
            // A class that goes on in the piece keeps one scope: the piece's equal one takes its index.
            let first = piece.builder.report.scopes.first();
            self.builder.report.scopes.pop_if(|last| first == Some(last));
        }
        self.scope_key = piece.scope_key;
        self.comment_counts_failures |= piece.comment_counts_failures;
        self.builder.append(piece.builder)
    }

    /// After the end of the root.
    pub fn finish(self) {
        self.builder.add_seconds(self.suite.seconds());
        if self.comment_counts_failures && !self.builder.report.is_red() {
            let message = "the closing comment counts a failure that no case shows: \
                           look in the runner's log for a parent test that failed";
            self.builder.problem(Problem::new(Code::UnexplainedFailures, message));
        }
    }
}

impl Handler for Reader<'_> {
    /// Surefire lists dozens of properties in each report, and few tell anything.
    #[inline]
    fn ignores(&self, tag: &[u8]) -> bool {
        let name = tag.strip_prefix(b"property name=\"");
        let starts =
            |name: &[u8], start: &[u8]| name.first() == start.first() && name.starts_with(start);
        name.is_some_and(|name| !TELLING.iter().any(|telling| starts(name, telling.as_bytes())))
    }

    fn content(&mut self) -> Content<'_> {
        match (self.open.last(), self.faults.last_mut()) {
            (Some(Open::Fault | Open::FaultPart), Some(fault)) => Content::Kept(&mut fault.text),
            (Some(Open::CaseOutput(stream)), _) => Content::End(&mut self.output.0[*stream]),
            (Some(Open::SuiteOutput(stream)), _) => Content::End(&mut self.suite.output.0[*stream]),
            (Some(Open::FaultOutput(stream)), Some(fault)) => {
                Content::End(&mut fault.output.0[*stream])
            }
            (Some(Open::Unread), _) => Content::Skipped,
            _ => Content::Structure,
        }
    }

    fn open(&mut self, tag: &Tag, is_empty: bool) -> Result<(), Cause> {
        let parent = self.open.last().copied();
        let in_fault = matches!(parent, Some(Open::Fault | Open::FaultPart));
        let in_failure = in_fault && self.faults.last().is_some_and(|f| f.element.is_failure());
        let element = Element::of(tag)?;
        if self.is_for_piece && !element.fits_in_piece(self.cases.is_empty()) {
            return Err(Cause::Malformed("a piece holds more than cases".into()));
        }
        let opened = match element {
            Element::Case => self.open_case(tag, is_empty)?,
            Element::Suite | Element::Suites => Some(self.open_suite(tag, element)?),
            Element::Output(stream) => Some(self.open_output(stream, parent)),
            Element::Properties => Some(Open::Unread),
            Element::Property => Some(self.open_property(tag)),
            _ if matches!(
                parent,
                Some(
                    Open::CaseOutput(_)
                        | Open::FaultOutput(_)
                        | Open::SuiteOutput(_)
                        | Open::Unread
                )
            ) =>
            {
                parent
            }
            Element::Failure | Element::Error if !in_failure => {
                Some(self.open_fault(tag, element)?)
            }
            _ if in_fault => Some(Open::FaultPart),
            Element::Other => Some(Open::Other),
            _ if self.cases.is_empty() => Some(Open::Unread),
            _ => Some(self.open_fault(tag, element)?),
        };
        if let Some(opened) = opened {
            self.open.push(opened);
            if is_empty {
                self.close();
            }
        }
        Ok(())
    }

    fn close(&mut self) {
        match self.open.pop() {
            Some(Open::Suite) => self.close_suite(),
            Some(Open::Case) => self.close_case(),
            Some(Open::Fault) => self.close_fault(),
            _ => {}
        }
    }

    fn comment(&mut self, text: &str) {
        self.comment_counts_failures |= runners::all().any(|r| (r.comment_counts_failures)(text));
    }
}

impl Reader<'_> {
    fn open_output(&mut self, stream: usize, parent: Option<Open>) -> Open {
        let suite_cases =
            self.builder.report.cases.get(self.suite.first_case..).unwrap_or_default();
        match (parent, self.cases.last(), suite_cases) {
            (Some(Open::Case), Some(case), _) => {
                self.output.0[stream].is_needed = case.lacks_cause();
                Open::CaseOutput(stream)
            }
            (Some(Open::Fault), ..) => {
                self.faults
                    .last_mut()
                    .into_iter()
                    .for_each(|fault| fault.output.0[stream].is_needed = true);
                Open::FaultOutput(stream)
            }
            (Some(Open::Suite), None, [] | [_]) if suite_cases.iter().all(needs_output) => {
                self.suite.output.0[stream].is_needed = !suite_cases.is_empty();
                Open::SuiteOutput(stream)
            }
            _ => Open::Unread,
        }
    }

    fn open_property(&mut self, tag: &Tag) -> Open {
        if let Ok([name @ Some(_)]) = tag.values(&["name"]) {
            let known = self.suite.runner_by_property;
            self.suite.runner_by_property = known.or_recognise(|runner| runner.property == name);
        }
        Open::Unread
    }

    fn open_suite(&mut self, tag: &Tag, element: Element) -> Result<Open, Cause> {
        let suite = self.suite.child(tag, element, self.builder.report.cases.len())?;
        self.builder.saw_time(suite.started);
        self.outer_suites.push(std::mem::replace(&mut self.suite, suite));
        self.scope_key = None;
        Ok(Open::Suite)
    }

    fn close_suite(&mut self) {
        let outer = self.outer_suites.pop().unwrap_or_default();
        let mut suite = std::mem::replace(&mut self.suite, outer);
        self.scope_key = None;
        suite.settle_disputes(&mut self.builder.report.cases);
        self.suite.add(&mut suite);
        self.suite.pass_on_file(&suite, self.builder.report.cases.len() > suite.first_case);
        if self.builder.report.cases.len() == suite.first_case + 1 {
            suite.output.explain(self.builder, suite.first_case);
        }
        if suite.runner == Runner::Unknown
            && suite.runner_by_property != Runner::Unknown
            && !suite.is_root
        {
            let Report { cases, scopes, .. } = &mut self.builder.report;
            for case in cases.iter().skip(suite.first_case) {
                scopes[case.scope as usize].runner = suite.runner_by_property;
            }
        }
        if let Some(problem) = suite.unexplained() {
            // A header that only sums up its suites repeats their problem.
            self.builder.problem_unless_known(problem);
        }
        if suite.unfinished {
            let message = "the runner was interrupted in the middle of a test";
            self.builder.problem(Problem::new(Code::Interrupted, message));
        }
        if suite.runner.quirks().repeat == Repeat::SameTest {
            self.builder.fold(suite.fold(self.builder.report.cases.len()));
        }
    }

    /// `None` for a case that has passed and ended, as most have.
    fn open_case(&mut self, tag: &Tag, is_empty: bool) -> Result<Option<Open>, Cause> {
        let keys =
            &["name", "classname", "time", "class", "status", "result", "file", "line", "flaky"];
        let [name, classname, time, class, status, result, file, line, flaky] = tag.values(keys)?;
        let name = tag.label(name);
        self.enter_scope(tag, [classname, class, file].map(Option::unwrap_or_default));
        let seconds = time.and_then(values::seconds);
        self.suite.unfinished = false;
        if self.cases.is_empty() {
            self.suite.add_seconds(seconds);
        }
        let index = self.builder.add_case(&name, Outcome::Passed, seconds);
        let outcome = self.status(tag, status, index).max(self.status(tag, result, index));
        self.builder.count(outcome)?;
        if is_empty && outcome == Outcome::Passed && !name.is_empty() && flaky.is_none() {
            return Ok(None);
        }
        let line = line.and_then(|line| line.trim().parse::<u32>().ok());
        let line = line.map(|line| line.saturating_add(self.suite.runner.quirks().line_offset));
        let file = Some(tag.label(file).into_owned()).filter(|file| !file.is_empty());
        let location = file.map(|file| Location {
            file,
            line: line.filter(|line| *line > 0),
            is_final: false,
        });
        let mut case = OpenCase::new(index, name.is_empty(), outcome, location);
        case.is_marked_flaky = flaky == Some("true");
        self.cases.push(case);
        Ok(Some(Open::Case))
    }

    /// The outcome that a `status` or `result` attribute gives the case at `index`.
    #[inline]
    fn status(&mut self, tag: &Tag, raw: Option<&str>, index: usize) -> Outcome {
        match raw {
            None | Some("run" | "completed" | "passed") => Outcome::Passed,
            Some(_) => self.unusual_status(tag, raw, index),
        }
    }

    #[cold]
    fn unusual_status(&mut self, tag: &Tag, raw: Option<&str>, index: usize) -> Outcome {
        let word = tag.label(raw);
        let (outcome, code, what) = match values::status(&word) {
            Status::Ended(outcome) => return outcome,
            Status::Stopped => (Outcome::Errored, Code::Interrupted, "so the run was cut short"),
            Status::Unknown => (Outcome::Passed, Code::UnknownStatus, "which is not a known one"),
        };
        let id = brief(&self.builder.ids.spelling(self.builder.report.cases[index].id));
        let message = format!("{id} has the status \"{}\", {what}", brief(&word));
        self.builder.problem(Problem::new(code, message));
        outcome
    }

    /// Starts a new scope, unless the last one has these raw attributes.
    #[inline]
    fn enter_scope(&mut self, tag: &Tag, key: [&str; 3]) {
        // Handing memcmp an empty string's dangling pointer is very slow on some processors.
        let same = |(a, b): (&String, &str)| a.len() == b.len() && (a.is_empty() || a == b);
        if self.scope_key.as_ref().is_some_and(|last| last.iter().zip(key).all(same)) {
            return;
        }
        self.scope_key = Some(key.map(str::to_owned));
        let [classname, class, file] = key.map(|raw| tag.label(Some(raw)));
        let is_file = file.is_empty()
            && self.suite.runner.quirks().classname_is_file
            && is_source_file(&classname);
        let file = if is_file { &classname } else { &file };
        let is_suites_better = |suites| path_in(suites).is_some() && path_in(file).is_none();
        let takes_suites = file.is_empty() || is_suites_better(&self.suite.file);
        let runner = self.suite.runner.or_recognise(|r| r.constant_classname == Some(&classname));
        self.builder.enter(Scope {
            classname: if runner == self.suite.runner { &*classname } else { "" }.into(),
            class: class.into(),
            suites: self.suite.path.clone(),
            project: self.suite.project.clone(),
            file: if takes_suites { self.suite.file.clone() } else { bounded(file) },
            runner,
            is_cached: false,
        });
    }

    fn close_case(&mut self) {
        let Some(open) = self.cases.pop() else { return };
        let cases = &mut self.builder.report.cases;
        let (index, is_nameless) = (open.index, open.is_nameless);
        self.suite.faults += usize::from(open.fails_by_status());
        let disputed = open.disputed();
        open.finish(&mut cases[index]);
        match disputed.filter(|_| cases[index].is_red()) {
            Some(disputed) => self.suite.disputed.push(disputed),
            None => self.suite.red_cases += usize::from(cases[index].is_red()),
        }
        self.output.explain(self.builder, index);
        let cases = &mut self.builder.report.cases;
        let is_blank =
            is_nameless && index + 1 == cases.len() && cases[index].attempts().is_empty();
        if is_blank && self.suite.runner.quirks().nameless_case_is_unfinished {
            cases.pop();
            self.suite.unfinished = true;
        }
    }

    fn open_fault(&mut self, tag: &Tag, element: Element) -> Result<Open, Cause> {
        let [kind, message, time] = tag.values(&["type", "message", "time"])?;
        self.builder.tally.count_failure()?;
        self.suite.faults += usize::from(element != Element::Skipped);
        self.faults.push(OpenFault {
            element,
            seconds: time.and_then(values::seconds),
            kind: tag.label(kind).into_owned(),
            message: tag.message(message),
            text: Excerpt::new(),
            output: Output::default(),
        });
        Ok(Open::Fault)
    }

    fn close_fault(&mut self) {
        let Some(open) = self.faults.pop() else { return };
        let (details, signs) = open.text.finish();
        let Builder { report, ids, .. } = &*self.builder;
        let case = self.cases.last().map(|owner| &report.cases[owner.index]);
        let name = case.map_or("", |case| case.name(ids));
        let mut fault =
            fault(open.element == Element::Skipped, &open.kind, open.message, details, name);
        if fault.lacks_cause {
            explain_fault(&mut fault, &open.output.texts(), name);
        }
        let (Some(case), Some(owner)) = (case, self.cases.last_mut()) else {
            return self.builder.failed_outside(&self.suite.describe(), fault.cause());
        };
        let symptoms = Symptoms { runner: self.suite.runner, fault: &fault, signs: &signs };
        // The runner outlived any attempt that it retried.
        let problem =
            open.element.outcome().and(runners::all().find_map(|r| (r.problem)(&symptoms)));
        if let Some((code, what)) = problem {
            let message = format!("{what} {}", brief(&ids.spelling(case.id)));
            self.builder.problem(Problem::new(code, message));
        }
        owner.add(open.element, open.seconds, fault);
    }
}
