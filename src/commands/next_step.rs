//! Commands to paste into a POSIX shell. Where one would not do just what it says, there is none.

use std::path::Path;

use super::runs_request::RunsRequest;
use crate::analysis::{Class, History};
use crate::answer::RunMention;
use crate::execute::shown_with;
use crate::model::{Finding, Ids, Mark, Named, TestId};
use crate::policy::Quarantine;
use crate::render::guard::{defuse_brackets, one_line};
use crate::text::Masked;

/// Nobody reads a longer command before they run it.
const LONGEST: usize = 600;

#[derive(Clone, Copy)]
pub struct NextSteps<'a> {
    pub runs: &'a RunsRequest,
    /// The config file, if the user named one.
    pub config: Option<&'a Path>,
}

impl NextSteps<'_> {
    pub fn explain(&self, test: &str) -> Option<String> {
        let runs = self.runs;
        let paths: Option<Vec<&str>> = runs.path_glob.0.iter().map(|path| path.to_str()).collect();
        let paths = paths.filter(|paths| !paths.is_empty());
        let [last, min_runs] =
            [runs.last, runs.min_runs].map(|number| number.map(|number| number.get().to_string()));
        let flags = [
            ("--last", last.as_deref()),
            ("--min-runs", min_runs.as_deref()),
            ("--variant", runs.variant.as_deref()),
            ("--history-branch", runs.history_branch.as_deref()),
            ("--repeats", runs.repeats.map(Named::name)),
            ("--order", runs.order.map(Named::name)),
        ];
        let program =
            if runs.same_commit { "mcp-qa explain --same-commit" } else { "mcp-qa explain" };
        command(program, &[vec![test], paths?].concat(), &flags)
    }

    /// For a test that goes both ways, with the test command of its newest failure.
    pub fn diagnose(
        &self,
        test: TestId,
        class: Class,
        history: &History,
        ids: &Ids,
    ) -> Option<String> {
        let has_passed_since =
            history.finding(test).is_some_and(|found| found != Finding::ChangedCheckout);
        if class != Class::Flaky && !has_passed_since {
            return None;
        }
        // Anyone may open a pull request, and so choose its command.
        let runs = history
            .runs
            .iter()
            .filter(|run| run.info.target.is_none() && run.info.command.is_some());
        let telling =
            runs.max_by_key(|run| (run.mark(test) >= Mark::Retried, run.mark(test).is_execution()));
        let tail = telling.and_then(|run| run.info.command.as_deref()).unwrap_or("-- TEST_COMMAND");
        let paths = self.runs.path_glob.0.iter().map(|path| ("--history", path.to_str()));
        let flags = Vec::from_iter(paths.chain([("--variant", self.runs.variant.as_deref())]));
        diagnosis(&ids.spelling(test), &flags, tail)
    }

    /// Adds or renews the entry.
    pub fn quarantine(&self, entry: &Quarantine) -> Option<String> {
        self.edit("mcp-qa quarantine add", entry, Some(&entry.reason))
    }

    pub fn release(&self, entry: &Quarantine) -> Option<String> {
        self.edit("mcp-qa quarantine remove", entry, None)
    }

    fn edit(&self, program: &str, entry: &Quarantine, reason: Option<&str>) -> Option<String> {
        let flags = [
            ("--suite", entry.suite.as_deref()),
            ("--file", entry.file.as_deref()),
            ("--report", entry.report.as_deref()),
            ("--reason", reason),
            ("--owner", reason.and(entry.owner.as_deref())),
            ("--config", self.config.and_then(Path::to_str)),
        ];
        command(program, &[&entry.test], &flags)
    }
}

/// `tail` is as in `HuntLine`.
pub fn diagnosis(test: &str, flags: &[(&str, Option<&str>)], tail: &str) -> Option<String> {
    let start = command("mcp-qa diagnose", &[test], flags).filter(|_| !test.starts_with('-'))?;
    // A recording may have been written by anyone, so its text is only ever words.
    let line = format!("{start} {}", shown_with(&shlex::split(tail)?, &[]));
    Some(line).filter(|line| defuse_brackets(&one_line(line)) == *line)
}

/// Lists the commits between the two runs. One of them broke the test.
pub fn suspects(last_pass: &RunMention, first_red: &RunMention) -> Option<String> {
    let hash = |run: &RunMention| {
        let is_hash =
            |commit: &&String| commit.len() >= 7 && commit.bytes().all(|b| b.is_ascii_hexdigit());
        run.commit.as_ref().filter(is_hash).map(|commit| format!("{commit:.12}"))
    };
    let (good, bad) = (hash(last_pass)?, hash(first_red)?);
    (last_pass.commit != first_red.commit && good != bad).then(|| format!("git log {good}..{bad}"))
}

fn command(program: &str, operands: &[&str], flags: &[(&str, Option<&str>)]) -> Option<String> {
    let quote = |word: &str| {
        shlex::try_quote(word).ok().filter(|_| !Masked::new(word).is_masked()).map(String::from)
    };
    let flag = |(name, value): (&str, &str)| {
        Some(format!("{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quote(value)?))
    };
    let flags = flags.iter().filter_map(|(name, value)| Some((*name, (*value)?))).map(flag);
    let quoted = operands.iter().map(|operand| quote(operand));
    let words: Option<Vec<String>> = match operands.iter().any(|word| word.starts_with('-')) {
        true => flags.chain([Some("--".into())]).chain(quoted).collect(),
        false => quoted.chain(flags).collect(),
    };
    let command = format!("{program} {}", words?.join(" "));
    // What is shown of invisible characters and of a CI's commands is not what they are.
    Some(command).filter(|command| {
        command.len() <= LONGEST && defuse_brackets(&one_line(command)) == *command
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_the_very_words_or_there_is_no_command() {
        for test in ["a::b", "it's $(rm x) `y` \"z\" !! \\", "a b; c | d > e", "-x", "--config"] {
            let line = command("add", &[test], &[("--reason", Some("-r")), ("--owner", None)]);
            let words = shlex::split(&line.unwrap()).unwrap();
            let expected = match test.starts_with('-') {
                true => vec!["add", "--reason=-r", "--", test],
                false => vec!["add", test, "--reason=-r"],
            };
            assert_eq!(words, expected);
        }
        for test in ["a\nb", "a\tb", "a\u{202e}b", "##[error]", &"a".repeat(600)] {
            assert_eq!(command("add", &[test], &[]), None);
        }
    }
}
