//! `go test -json`: an event on each line, of packages and tests that run side by side.

mod package;

use std::collections::BTreeMap;

use foldhash::HashSet;

use self::package::Package;
use super::builder::Builder;
use super::error::Cause;
use super::format::{Format, Read};
use super::lines::{Lines, check_for_xml_report};
use super::source::Source;
use super::tail::Tail;
use super::values;
use crate::model::{Code, Outcome, Problem};
use crate::runners::go::Event;
use crate::text::brief;

pub const FORMAT: Format = Format {
    name: "go test -json",
    extensions: &["json", "jsonl"],
    is_start: |start| is_own_line(start.text),
    read: Read::Text(read),
    openings: &[],
    insides: &[],
};

fn is_own_line(text: &[u8]) -> bool {
    text.starts_with(b"FAIL\t") || Event::may_start(text)
}

struct Reader<'b> {
    builder: &'b mut Builder,
    formats: &'b [Format],
    /// Those that have not ended.
    packages: BTreeMap<String, Package>,
    /// The end of what the compiler has said, since the last build that failed.
    build_output: Tail,
    /// The packages that a line outside the events says have failed.
    said_to_fail: Vec<String>,
}

/// Stops at the first line that is not Go's, unless a package is still running.
fn read(source: &mut Source, builder: &mut Builder, formats: &[Format]) -> Result<(), Cause> {
    let mut reader = Reader {
        builder,
        formats,
        packages: BTreeMap::new(),
        build_output: Tail::default(),
        said_to_fail: Vec::new(),
    };
    let mut lines = Lines::new(source);
    while !reader.packages.is_empty() || is_own_line(lines.ahead()?) {
        let Some(line) = lines.next()? else { break };
        match Event::parse(line.text) {
            Some(event) => reader.take(&event)?,
            None if line.is_unended && Event::is_cut(line.text) => {
                return Err(Cause::CutOff("inside an event"));
            }
            None if Event::is_damaged(line.text) => {
                return Err(Cause::Malformed("the event before this is damaged".into()));
            }
            None => reader.take_plain_line(line.text)?,
        }
    }
    for (name, package) in reader.packages {
        package.end(reader.builder, None);
        let message = format!(
            "package {} never ended: go test was stopped, or the file is cut off",
            brief(&name)
        );
        reader.builder.problem(Problem::new(Code::Interrupted, message));
    }
    check_failures_are_shown(&reader.said_to_fail, reader.builder);
    Ok(())
}

fn check_failures_are_shown(packages: &[String], builder: &mut Builder) {
    let report = &builder.report;
    let red = report.cases.iter().filter(|case| case.is_red());
    let shown: HashSet<&str> = red.map(|case| report.scope(case).owner()).collect();
    let unexplained = packages.iter().find(|package| !shown.contains(package.as_str()));
    if let Some(package) = unexplained.filter(|_| !builder.has_problem(Code::SuiteError)) {
        builder.failed_outside(&format!("package {}", brief(package)), "");
    }
}

impl Reader<'_> {
    fn take(&mut self, event: &Event) -> Result<(), Cause> {
        if !event.is_surely_gos() && !self.builder.is_confirmed() {
            return Ok(());
        }
        self.builder.confirm()?;
        if self.builder.report.started.is_none() {
            self.builder.saw_time(values::timestamp(&event.time));
        }
        match &*event.action {
            "build-output" => self.build_output.push(event.output.as_bytes()),
            "build-fail" => {
                let output = std::mem::take(&mut self.build_output).text(str::to_owned);
                let mut said =
                    output.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
                self.failed_to_build(&event.import_path, said.next().unwrap_or(""));
            }
            "pass" | "fail" | "skip" if event.test.is_empty() => {
                let package = self.packages.remove(&*event.package);
                self.builder.add_seconds(event.elapsed.and_then(values::checked_seconds));
                let package = package.unwrap_or_else(|| Package::new(&event.package, self.builder));
                let is_known =
                    !event.failed_build.is_empty() && self.builder.has_problem(Code::SuiteError);
                package.end(self.builder, Some(event.action != "fail" || is_known));
            }
            _ => match self.packages.get_mut(&*event.package) {
                Some(package) => package.take(event, self.builder)?,
                None => {
                    self.builder.count(Outcome::Passed)?;
                    let mut package = Package::new(&event.package, self.builder);
                    package.take(event, self.builder)?;
                    self.packages.insert(event.package.to_string(), package);
                }
            },
        }
        Ok(())
    }

    /// Before Go 1.24, only such a line shows that a package does not compile.
    fn take_plain_line(&mut self, line: &str) -> Result<(), Cause> {
        check_for_xml_report(line, self.formats, self.builder);
        let Some(rest) = line.strip_prefix("FAIL\t") else { return Ok(()) };
        let failed = rest.strip_suffix(" [build failed]");
        if let Some(package) = failed.or_else(|| rest.strip_suffix(" [setup failed]")) {
            self.builder.confirm()?;
            self.failed_to_build(package, "");
        } else if let Some((package, _time)) = rest.split_once('\t') {
            // Plain `go test` prints this too, so it does not show that the text is a report.
            self.said_to_fail.push(values::label(package).into_owned());
        }
        Ok(())
    }

    fn failed_to_build(&mut self, package: &str, cause: &str) {
        let package = brief(&values::label(package.split(' ').next().unwrap_or(package)));
        let message = match brief(&values::label(cause)) {
            cause if cause.is_empty() => format!("package {package} does not build"),
            cause => format!("package {package} does not build: {cause}"),
        };
        self.builder.problem(Problem::new(Code::SuiteError, message));
    }
}
