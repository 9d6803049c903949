//! JUnit's tags to cases and problems: what each element means where it stands.

use super::element::Element;
use super::suite::Suite;
use crate::formats::builder::Builder;
use crate::formats::error::Cause;
use crate::formats::excerpt::Excerpt;
use crate::formats::fault::fault;
use crate::formats::values;
use crate::formats::xml::{Content, Handler, Scanner, Tag};
use crate::model::{Code, Notes, Outcome, Problem, Role, Scope};
use crate::runners::{self, Repeat, Symptoms};
use crate::text::brief;

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Suite,
    Case,
    Fault,
    /// Inside a fault, as `stackTrace` is.
    FaultPart,
    Output,
    Other,
}

struct OpenCase {
    /// Its index in the report.
    index: usize,
    notes: Notes,
    /// The worst that its children say.
    outcome: Option<Outcome>,
    nameless: bool,
    todo: bool,
    flaked: bool,
    reran: bool,
}

struct OpenFault {
    role: Role,
    kind: String,
    message: String,
    text: Excerpt,
}

struct Reader<'b> {
    builder: &'b mut Builder,
    open: Vec<Open>,
    /// The innermost suite, and those around it.
    suite: Suite,
    outer_suites: Vec<Suite>,
    cases: Vec<OpenCase>,
    faults: Vec<OpenFault>,
    /// The `classname` and `class` of the last scope, unless a suite has begun or ended since.
    scope_key: Option<(String, String)>,
    comment_counts_failures: bool,
}

/// Reads the root that starts here.
pub fn read(scanner: &mut Scanner, builder: &mut Builder) -> Result<(), Cause> {
    let mut reader = Reader {
        builder,
        open: Vec::new(),
        suite: Suite::default(),
        outer_suites: Vec::new(),
        cases: Vec::new(),
        faults: Vec::new(),
        scope_key: None,
        comment_counts_failures: false,
    };
    scanner.root(&mut reader)?;
    reader.builder.add_seconds(reader.suite.seconds());
    if reader.comment_counts_failures && !reader.builder.report.is_red() {
        let message = "the closing comment counts a failure that no case shows: \
                           look in the runner's log for a parent test that failed";
        reader.builder.problem(Problem::new(Code::UnexplainedFailures, message));
    }
    Ok(())
}

impl Handler for Reader<'_> {
    /// Surefire lists dozens of properties in each report.
    #[inline]
    fn ignores(&self, tag: &[u8]) -> bool {
        tag.starts_with(b"property ")
    }

    fn content(&mut self) -> Content<'_> {
        match (self.open.last(), self.faults.last_mut()) {
            (Some(Open::Fault | Open::FaultPart), Some(fault)) => Content::Kept(&mut fault.text),
            (Some(Open::Output), _) => Content::Skipped,
            _ => Content::Structure,
        }
    }

    fn open(&mut self, tag: &Tag, is_empty: bool) -> Result<(), Cause> {
        let parent = self.open.last().copied();
        let in_fault = matches!(parent, Some(Open::Fault | Open::FaultPart));
        let in_failure = in_fault && self.faults.last().is_some_and(|f| f.role == Role::Failure);
        let opened = match Element::of(tag)? {
            Element::Case => self.open_case(tag, is_empty)?,
            element @ (Element::Suite | Element::Suites) => Some(self.open_suite(tag, element)?),
            Element::Output => Some(Open::Output),
            _ if parent == Some(Open::Output) => Some(Open::Output),
            element @ (Element::Failure | Element::Error) if !in_failure => {
                Some(self.open_fault(tag, element)?)
            }
            _ if in_fault => Some(Open::FaultPart),
            Element::Other => Some(Open::Other),
            _ if self.cases.is_empty() => Some(Open::Output),
            element => Some(self.open_fault(tag, element)?),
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
        self.comment_counts_failures |= runners::all().any(|r| r.comment_counts_failures(text));
    }
}

impl Reader<'_> {
    fn open_suite(&mut self, tag: &Tag, element: Element) -> Result<Open, Cause> {
        let suite = self.suite.child(tag, element, self.builder.report.cases.len())?;
        self.builder.saw_time(suite.started);
        self.outer_suites.push(std::mem::replace(&mut self.suite, suite));
        self.scope_key = None;
        Ok(Open::Suite)
    }

    fn close_suite(&mut self) {
        let outer = self.outer_suites.pop().unwrap_or_default();
        let suite = std::mem::replace(&mut self.suite, outer);
        self.scope_key = None;
        self.suite.add_seconds(suite.seconds());
        self.suite.faults += suite.faults;
        if let Some(problem) = suite.unexplained() {
            // A header that only sums up its suites repeats their problem.
            self.builder.problem_unless_known(problem);
        }
        if suite.unfinished {
            let message = "the runner was interrupted in the middle of a test";
            self.builder.problem(Problem::new(Code::Interrupted, message));
        }
        if suite.runner.quirks().repeat() == Repeat::SameTest {
            self.builder.fold(suite.fold(self.builder.report.cases.len()));
        }
    }

    /// `None` for a case that has passed and ended, as most have.
    fn open_case(&mut self, tag: &Tag, is_empty: bool) -> Result<Option<Open>, Cause> {
        let keys = ["name", "classname", "time", "class", "status", "result", "file", "line"];
        let [name, classname, time, class, status, result, file, line] = tag.values(keys)?;
        let name = tag.label(name);
        self.enter_scope(tag, classname.unwrap_or(""), class.unwrap_or(""));
        let seconds = time.and_then(values::seconds);
        let outcome = values::outcome(status).max(values::outcome(result));
        self.suite.unfinished = false;
        if self.cases.is_empty() {
            self.suite.add_seconds(seconds);
        }
        let index = self.builder.add_case(&name, outcome, seconds);
        if is_empty && outcome == Outcome::Passed && !name.is_empty() {
            return Ok(None);
        }
        let line = line.and_then(|line| line.trim().parse::<u32>().ok());
        let line = line.map(|line| line.saturating_add(self.suite.runner.quirks().line_offset()));
        self.cases.push(OpenCase {
            index,
            notes: Notes {
                file: Some(tag.label(file).into_owned()).filter(|file| !file.is_empty()),
                line: line.filter(|line| *line > 0),
                ..Notes::default()
            },
            outcome: None,
            nameless: name.is_empty(),
            todo: false,
            flaked: false,
            reran: false,
        });
        Ok(Some(Open::Case))
    }

    /// Starts a new scope, unless the last one has these raw attributes.
    #[inline]
    fn enter_scope(&mut self, tag: &Tag, classname: &str, class: &str) {
        // Handing memcmp an empty string's dangling pointer is very slow on some processors.
        let same = |a: &str, b: &str| a.len() == b.len() && (a.is_empty() || a == b);
        if !self
            .scope_key
            .as_ref()
            .is_some_and(|key| same(&key.0, classname) && same(&key.1, class))
        {
            self.scope_key = Some((classname.to_owned(), class.to_owned()));
            let (classname, class) = (tag.label(Some(classname)), tag.label(Some(class)));
            let runner =
                self.suite.runner.or_recognise(|r| r.constant_classname() == Some(&classname));
            self.builder.enter(Scope {
                classname: if runner == self.suite.runner { &classname } else { "" }.into(),
                class: class.into(),
                suites: self.suite.path.clone(),
                project: self.suite.project.clone(),
                runner,
            });
        }
    }

    fn close_case(&mut self) {
        let Some(mut open) = self.cases.pop() else { return };
        let is_last = open.index + 1 == self.builder.report.cases.len();
        let case = &mut self.builder.report.cases[open.index];
        if open.outcome.is_none() && case.outcome.is_red() {
            self.suite.faults += 1;
        }
        case.outcome =
            if open.todo { Outcome::Skipped } else { open.outcome.unwrap_or(case.outcome) };
        if case.outcome == Outcome::Passed && open.reran && !open.flaked {
            // Runners write these attempts only for a test that never passed.
            case.outcome = Outcome::Failed;
            open.notes.faults.iter_mut().for_each(|fault| fault.role = Role::Failure);
        }
        case.retried = open.flaked && case.outcome == Outcome::Passed;
        if case.retried || case.outcome != Outcome::Passed {
            open.notes.faults.shrink_to_fit();
            case.notes = Some(Box::new(open.notes));
        } else if open.nameless
            && is_last
            && self.suite.runner.quirks().nameless_case_is_unfinished()
        {
            self.builder.report.cases.pop();
            self.suite.unfinished = true;
        }
    }

    fn open_fault(&mut self, tag: &Tag, element: Element) -> Result<Open, Cause> {
        let [kind, message] = tag.values(["type", "message"])?;
        let kind = brief(&tag.label(kind));
        let (role, outcome) = match element {
            Element::Failure => (Role::Failure, Some(Outcome::Failed)),
            Element::Error => (Role::Failure, Some(Outcome::Errored)),
            Element::Skipped => (Role::Skip, Some(Outcome::Skipped)),
            _ => (Role::Attempt, None),
        };
        self.suite.faults += usize::from(role != Role::Skip);
        if let Some(case) = self.cases.last_mut() {
            case.outcome = case.outcome.max(outcome);
            case.flaked |= element == Element::Flaky;
            case.reran |= element == Element::Rerun;
        }
        self.faults.push(OpenFault {
            role,
            kind,
            message: tag.message(message),
            text: Excerpt::new(),
        });
        Ok(Open::Fault)
    }

    fn close_fault(&mut self) {
        let Some(open) = self.faults.pop() else { return };
        let (details, signs) = open.text.finish();
        let Some(owner) = self.cases.last_mut() else {
            let fault = fault(open.role, open.kind, open.message, details, "");
            let message = match brief(fault.cause()).as_str() {
                "" => format!("{} failed outside any test", self.suite.describe()),
                cause => format!("{} failed outside any test: {cause}", self.suite.describe()),
            };
            return self.builder.problem(Problem::new(Code::SuiteError, message));
        };
        let case = &self.builder.report.cases[owner.index];
        let id = self.builder.ids.get(case.id);
        let name = self.builder.report.scope(case).name_in(id);
        let fault = fault(open.role, open.kind, open.message, details, name);
        let symptoms = Symptoms { runner: self.suite.runner, fault: &fault, signs: &signs };
        let problem = runners::all().find_map(|runner| runner.problem(&symptoms));
        owner.todo |= fault.role == Role::Skip && runners::all().any(|r| r.allows_failure(&fault));
        owner.notes.faults.push(fault);
        if let Some((code, what)) = problem {
            let message = format!("{what} {}", brief(id));
            self.builder.problem(Problem::new(code, message));
        }
    }
}
