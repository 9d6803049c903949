//! TestNG's `testng-results.xml`.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::error::Cause;
use super::excerpt::Excerpt;
use super::fault_text::{FaultText, Part};
use super::format::{Format, Read};
use super::pending_tests::HeldAttempt;
use super::values;
use super::xml::{Content, Elements, Scanner, Tag, walk};
use crate::model::{Attempt, Code, Outcome, Problem, Runner};
use crate::runners::steady_spelling;
use crate::text::brief;

pub const FORMAT: Format = Format {
    name: "TestNG",
    extensions: &["xml"],
    is_start: |start| start.root == b"testng-results",
    read: Read::Xml(read),
    openings: &["<testng-results"],
    insides: &["</test-method"],
};

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// The root, a `suite` or a `test`.
    Group,
    Class,
    Method,
    Parameters,
    Parameter,
    Value,
    Exception,
    Text(Part),
    Other,
}

struct OpenMethod {
    name: String,
    instance: String,
    parameters: Vec<String>,
    outcome: Outcome,
    seconds: Option<f64>,
    is_configuration: bool,
    is_marked_retried: bool,
    has_provider: bool,
    fault_text: FaultText,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Test,
    FailedAttempt,
    /// A skip with an exception, which is how older versions show a failed attempt.
    AttemptIfRepeated,
}

struct Method {
    name: String,
    role: Role,
    attempt: HeldAttempt,
}

struct Reader<'b> {
    builder: &'b mut Builder,
    /// The name of the `test` element. Each may run the same classes.
    group: String,
    class: String,
    /// They wait for the end of the class, since attempts are not always in order.
    ended: Vec<Method>,
    methods: Vec<OpenMethod>,
    value: Option<Excerpt>,
    declared_failures: usize,
    failures: usize,
}

fn read(scanner: &mut Scanner, builder: &mut Builder) -> Result<(), Cause> {
    let (group, class, ended, methods, value) = Default::default();
    let mut reader =
        Reader { builder, group, class, ended, methods, value, declared_failures: 0, failures: 0 };
    walk(scanner, &mut reader)?;
    reader.close_class();
    reader.builder.check_count("the report", reader.declared_failures, reader.failures);
    Ok(())
}

impl Elements for Reader<'_> {
    type Open = Open;

    fn open(&mut self, parent: Option<Open>, tag: &Tag) -> Result<Open, Cause> {
        let name = || Ok::<_, Cause>(tag.label(tag.values(&["name"])?[0]).into_owned());
        Ok(match (parent, tag.local_name()) {
            (None, _) => {
                self.declared_failures = values::count(tag.values(&["failed"])?[0]).unwrap_or(0);
                Open::Group
            }
            (Some(Open::Text(_) | Open::Value), _) => Open::Other,
            (_, "test-method") => self.open_method(tag)?,
            (Some(Open::Group), "suite") => {
                let [started, duration] = tag.values(&["started-at", "duration-ms"])?;
                // A zone's abbreviation, such as IST, does not say which zone it is.
                self.builder
                    .saw_time(started.and_then(|raw| values::timestamp(raw.split(' ').next()?)));
                self.builder.add_seconds(duration.and_then(values::milliseconds));
                Open::Group
            }
            (Some(Open::Group), "test") => {
                self.group = name()?;
                Open::Group
            }
            (Some(Open::Group), "class") => {
                self.class = name()?;
                Open::Class
            }
            (Some(Open::Method), "params") => Open::Parameters,
            (Some(Open::Parameters), "param") => Open::Parameter,
            (Some(Open::Parameter), "value") => Open::Value,
            (Some(Open::Method), "exception") => {
                let kind = tag.label(tag.values(&["class"])?[0]);
                if let Some(method) = self.methods.last_mut() {
                    method.fault_text.kind = kind.into_owned();
                }
                Open::Exception
            }
            (Some(Open::Exception), "message") => Open::Text(Part::Message),
            (Some(Open::Exception), "full-stacktrace") => Open::Text(Part::Trace),
            _ => Open::Other,
        })
    }

    fn close(&mut self, element: Open) {
        match (element, self.methods.last_mut()) {
            (Open::Class, _) => self.close_class(),
            (Open::Method, _) => self.close_method(),
            (Open::Parameter, Some(method)) => {
                let value = self.value.take().map_or("null".into(), |value| value.finish().0);
                method.parameters.push(value.original().replace('\n', " "));
            }
            _ => {}
        }
    }

    fn content(&mut self, element: Open) -> Content<'_> {
        match (element, self.methods.last_mut()) {
            (Open::Text(part), Some(method)) => method.fault_text.content(part),
            (Open::Value, _) => Content::Kept(self.value.get_or_insert_with(Excerpt::new)),
            (Open::Group | Open::Class | Open::Method, _) => Content::Structure,
            _ => Content::Skipped,
        }
    }
}

impl Reader<'_> {
    fn open_method(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let keys = &[
            "name",
            "test-instance-name",
            "status",
            "duration-ms",
            "is-config",
            "retried",
            "data-provider",
        ];
        let [name, instance, status, duration, is_config, retried, provider] = tag.values(keys)?;
        let method = self.methods.push_mut(OpenMethod {
            name: tag.label(name).into_owned(),
            instance: tag.label(instance).into_owned(),
            parameters: Vec::new(),
            outcome: match status {
                Some("PASS") => Outcome::Passed,
                Some("SKIP") => Outcome::Skipped,
                Some("FAIL") => Outcome::Failed,
                _ => Outcome::Errored,
            },
            seconds: duration.and_then(values::milliseconds),
            is_configuration: is_config == Some("true"),
            is_marked_retried: retried == Some("true"),
            has_provider: provider.is_some(),
            fault_text: FaultText::default(),
        });
        self.builder.count(method.outcome)?;
        Ok(Open::Method)
    }

    fn close_method(&mut self) {
        let Some(method) = self.methods.pop() else { return };
        let OpenMethod { mut name, outcome, fault_text, .. } = method;
        self.failures += usize::from(outcome.is_red());
        if method.is_configuration {
            if outcome.is_red() {
                let what = format!("the configuration method {}.{name}", self.class);
                self.builder.failed_outside(&brief(&what), &fault_text.into_cause());
            }
            return;
        }
        // TestNG gives a `Throwable` to a test that it skips because another one failed.
        let threw = !["", "java.lang.Throwable"].contains(&&*fault_text.kind)
            && !fault_text.kind.contains("SkipException");
        let role = match outcome {
            Outcome::Skipped if method.is_marked_retried => Role::FailedAttempt,
            Outcome::Skipped if threw => Role::AttemptIfRepeated,
            _ => Role::Test,
        };
        if role == Role::AttemptIfRepeated && method.has_provider && method.parameters.is_empty() {
            let test = brief(&format!("{}.{name}", self.class));
            let message = format!("{test} was skipped, as its data provider or its set-up threw");
            self.builder.problem(Problem::new(Code::NotRun, message));
        }
        let is_own_name = method.instance.is_empty() || method.instance == name;
        if !method.parameters.is_empty() {
            name = format!("{name}({})", method.parameters.join(", "));
        }
        if !is_own_name {
            name = format!("{name} [{}]", method.instance);
        }
        let outcome = if role == Role::Test { outcome } else { Outcome::Failed };
        let attempt = HeldAttempt::new(fault_text.into_attempt(outcome, method.seconds, &name));
        self.ended.push(Method { name, role, attempt });
    }

    fn close_class(&mut self) {
        let (class, methods) = (std::mem::take(&mut self.class), std::mem::take(&mut self.ended));
        if methods.is_empty() {
            return;
        }
        let scope = self.builder.scope(Runner::Surefire, &class, &self.group, "");
        // A parameter may be a new object, with a new hash, in each attempt.
        let key = |name: &str| steady_spelling(name).unwrap_or_else(|| name.to_owned());
        let mut waiting: BTreeMap<String, Vec<Method>> = BTreeMap::new();
        let mut last_cases = BTreeMap::new();
        let has_attempts = methods.iter().any(|method| method.role != Role::Test);
        for method in methods {
            if method.role != Role::Test {
                waiting.entry(key(&method.name)).or_default().push(method);
                continue;
            }
            let index = self.builder.report.cases.len();
            let case = self.builder.add_test(scope, &method.name, method.attempt.into_attempt());
            if has_attempts && case.mark().is_execution() {
                if let Some(earlier) = waiting.remove(&key(&method.name)) {
                    case.add_earlier_attempts(attempts_of(earlier));
                }
                last_cases.insert(key(&method.name), index);
            }
        }
        for (key, attempts) in waiting {
            if let Some(index) = last_cases.get(&key) {
                self.builder.report.cases[*index].add_earlier_attempts(attempts_of(attempts));
            } else {
                attempts.into_iter().for_each(|method| method.add_alone(self.builder, scope));
            }
        }
    }
}

fn attempts_of(methods: Vec<Method>) -> Vec<Attempt> {
    methods.into_iter().map(|method| method.attempt.into_attempt()).collect()
}

impl Method {
    /// For an attempt that no last one followed.
    fn add_alone(mut self, builder: &mut Builder, scope: usize) {
        if self.role == Role::AttemptIfRepeated {
            self.attempt.outcome = Outcome::Skipped;
            self.attempt.faults.iter_mut().for_each(|fault| fault.is_skip = true);
        }
        builder.add_test(scope, &self.name, self.attempt.into_attempt());
    }
}
