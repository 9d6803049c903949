//! Go's events, printed as `go test` would have printed them without `-json`.

use std::collections::BTreeMap;

use super::event::Event;
use super::names::enclosing_tests;
use crate::runners::driver::Reprint;

#[derive(Default)]
struct Test {
    /// Its `--- FAIL` line.
    heading: String,
    output: String,
    /// Those that failed, as they are to be shown.
    subtests: String,
}

#[derive(Default)]
struct Package {
    running: BTreeMap<String, Test>,
    /// What is shown only if the package fails.
    held: String,
}

pub struct Console {
    is_verbose: bool,
    packages: BTreeMap<String, Package>,
    has_failed: bool,
}

impl Console {
    pub fn new(is_verbose: bool) -> Self {
        Self { is_verbose, packages: BTreeMap::new(), has_failed: false }
    }
}

impl Reprint for Console {
    fn line(&mut self, line: &str, shown: &mut String) {
        let Some(event) = Event::parse(line) else {
            self.has_failed |= line.starts_with("FAIL\t");
            return shown.push_str(line);
        };
        self.has_failed |= event.action == "fail";
        if self.is_verbose || event.package.is_empty() {
            return shown.push_str(&event.output);
        }
        let package = self.packages.entry(event.package.to_string()).or_default();
        match (&*event.action, &*event.test) {
            ("output", "")
                if ["ok  \t", "?   \t"].iter().any(|start| event.output.starts_with(start)) =>
            {
                shown.push_str(&event.output);
            }
            ("output", "") if event.output.starts_with("FAIL\t") => {
                package.flush(shown);
                shown.push_str(&event.output);
            }
            ("output", "") => package.held.push_str(&event.output),
            ("output", test) => package.hold(test, &event.output),
            ("fail", "") => package.flush(shown),
            ("pass" | "skip", "") => drop(self.packages.remove(&*event.package)),
            ("fail", test) => package.fail(test, shown),
            ("pass" | "skip", test) => drop(package.running.remove(test)),
            _ => {}
        }
    }

    fn end(&mut self, shown: &mut String) {
        self.packages.values_mut().for_each(|package| package.flush(shown));
        if self.has_failed {
            shown.push_str("FAIL\n");
        }
    }
}

impl Package {
    fn hold(&mut self, name: &str, text: &str) {
        // A subtest's own name may hold a slash too.
        let indent = "    ".repeat(
            enclosing_tests(name).filter(|parent| self.running.contains_key(*parent)).count(),
        );
        let test = self.running.entry(name.to_owned()).or_default();
        if text.trim_start().starts_with("--- FAIL: ") {
            test.heading = format!("{indent}{}", text.trim_start());
        } else if !text.starts_with("=== ") {
            // Only what a test logs is indented, and not what it prints.
            test.output.extend([if text.starts_with("    ") { &indent } else { "" }, text]);
        }
    }

    /// A subtest is shown under its parent, once that has failed too.
    fn fail(&mut self, name: &str, shown: &mut String) {
        let Test { heading, output, subtests } = self.running.remove(name).unwrap_or_default();
        let parent =
            enclosing_tests(name).filter(|parent| self.running.contains_key(*parent)).last();
        let to = parent
            .and_then(|parent| self.running.get_mut(parent))
            .map_or(shown, |parent| &mut parent.subtests);
        to.extend([heading, output, subtests]);
    }

    /// Shows all that is held, as for a test that never ended.
    fn flush(&mut self, shown: &mut String) {
        let tests = std::mem::take(&mut self.running).into_values();
        shown.extend(tests.flat_map(|test| [test.heading, test.output, test.subtests]));
        shown.push_str(&std::mem::take(&mut self.held));
    }
}
