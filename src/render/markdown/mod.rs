//! Markdown for a pull request comment or a CI summary: the verdict first, long text folded away.

mod page;

use self::page::{Page, code, prose};
use super::blocks::{Block, blocks};
use super::{Extent, phrases};
use crate::answer::{
    ExplainAnswer, FlakyAnswer, GateAnswer, ParseAnswer, Problem, RecordAnswer, Test,
};
use crate::model::{Decision, Level};
use crate::policy::Status;
use crate::text::{brief, count};

const LONGEST_MESSAGE: usize = 600;
const LONGEST_DETAILS: usize = 20 << 10;

pub trait Markdown {
    fn write(&self, page: &mut Page);

    fn markdown(&self, extent: Extent) -> String {
        let mut page = Page::new(extent);
        self.write(&mut page);
        page.finish()
    }
}

impl Markdown for GateAnswer {
    fn write(&self, page: &mut Page) {
        page.push(match self.decision {
            Decision::Pass => "## ✅ PASS: quality gate",
            Decision::Fail => "## ❌ FAIL: quality gate",
        });
        let totals = phrases::totals(self.totals, self.time_seconds);
        page.push(&format!("**{totals}.** {}", prose(&phrases::gate_source(self))));
        let checks = self.checks.iter().map(|check| {
            let mark = match check.status {
                Status::Fail => "❌",
                Status::Pass => "✅",
                Status::NotApplied => "➖",
            };
            format!("- {mark} {}: {}\n", code(check.rule), prose(&check.sentence))
        });
        page.push(&checks.collect::<String>());
        problems(page, &self.problems);
        failures(page, self.failures.iter());
        if !self.excused.is_empty() {
            page.section("Excused", self.excused.len());
            let (shown, hidden) = page.extent.cut(&self.excused);
            shown.iter().for_each(|test| failure(page, &Block { shown: vec![test], total: 1 }));
            page.more(hidden);
        }
        if !self.missing.is_empty() {
            page.section("Missing since the baseline", self.missing.len());
            page.list(&self.missing, |id| code(id));
        }
        folded_tests(page, "Passed on retry", &self.retried);
    }
}

impl Markdown for ParseAnswer {
    fn write(&self, page: &mut Page) {
        let is_red = self.totals.failed + self.totals.errored > 0
            || self.problems.iter().any(|p| p.level == Level::Deny);
        page.push(&format!(
            "## {} {}",
            if is_red { "❌" } else { "✅" },
            phrases::totals(self.totals, self.time_seconds)
        ));
        page.push(&prose(&phrases::parse_source(self)));
        problems(page, &self.problems);
        failures(page, self.failures.iter().chain(&self.errors));
        folded_tests(page, "Passed on retry", &self.retried);
        folded_tests(page, "Skipped", &self.skipped);
        if !self.slowest.is_empty() {
            let time = |test: &Test| test.time_seconds.map(phrases::duration).unwrap_or_default();
            page.folded("Slowest", |page| {
                page.table(["Time", "Test"], &self.slowest, |test| [time(test), code(&test.id)])
            });
        }
    }
}

impl Markdown for FlakyAnswer {
    fn write(&self, page: &mut Page) {
        page.push(&format!("## {}", phrases::flaky_totals(self)));
        page.push(&prose(&phrases::flaky_source(self)));
        problems(page, &self.problems);
        let tests = phrases::notable(self, page.extent.all);
        page.table(["Class", "Recent runs", "Test", "Why"], &tests, |test| {
            [
                phrases::class(test.classification),
                code(&phrases::strip(&test.history)),
                code(&test.id),
                prose(&test.reason),
            ]
        });
        if !tests.is_empty() {
            page.push(&format!("Oldest first: {}", code(phrases::LEGEND)));
        }
    }
}

impl Markdown for ExplainAnswer {
    fn write(&self, page: &mut Page) {
        page.push(&format!("## {}: {}", code(&self.id), phrases::class(self.classification)));
        page.push(&format!("{} {}", code(&phrases::strip(&self.history)), prose(&self.reason)));
        problems(page, &self.problems);
        let (shown, hidden) = page.extent.cut(&self.failures);
        for failure in shown {
            let location = phrases::file_and_line(failure.file.as_deref(), failure.line);
            let location =
                location.map(|location| format!(" at {}", code(&location))).unwrap_or_default();
            page.push(&format!("**Failed in {}**{location}", count(failure.count, "run")));
            message(page, &failure.message, failure.details.as_deref());
        }
        page.more(hidden);
        page.section("Runs, newest first", self.runs.len());
        let runs: Vec<_> = self.runs.iter().rev().collect();
        page.table(["Run", "Outcome", "Time", "Message"], &runs, |run| {
            let time = run.time_seconds.map(phrases::duration).unwrap_or_default();
            let message = run.message.as_deref().map(|text| code(&brief(text))).unwrap_or_default();
            [code(&phrases::run_label(run)), phrases::run_outcome(run), time, message]
        });
    }
}

impl Markdown for RecordAnswer {
    fn write(&self, page: &mut Page) {
        phrases::recorded(self).iter().for_each(|line| page.push(&prose(line)));
        problems(page, &self.problems);
    }
}

fn problems(page: &mut Page, problems: &[Problem]) {
    if !problems.is_empty() {
        page.section("Problems", problems.len());
        page.list(problems, |problem| {
            let mark = if problem.level == Level::Deny { "❌" } else { "⚠️" };
            format!("{mark} {}: {}", code(&problem.code.to_string()), prose(&problem.sentence()))
        });
    }
}

fn failures<'a>(page: &mut Page, tests: impl Iterator<Item = &'a Test> + Clone) {
    let (blocks, hidden) = blocks(tests.clone(), page.extent);
    if hidden + blocks.len() > 0 {
        page.section("Failures", tests.count());
        blocks.iter().for_each(|block| failure(page, block));
        page.more(hidden);
    }
}

fn failure(page: &mut Page, block: &Block) {
    let first = block.shown[0];
    if block.total == 1 {
        page.push(&format!("**{}**{}", code(&first.id), about(first)));
    } else {
        page.push(&format!("**{}**", phrases::one_cause(block.total)));
        page.list(&block.shown, |test| format!("{}{}", code(&test.id), about(test)));
        page.more(block.total - block.shown.len());
    }
    if let Some(headline) = first.headline() {
        message(page, headline, first.details.as_deref());
    }
}

/// Where a test failed, and what is known of its past.
fn about(test: &Test) -> String {
    let mut text = phrases::location(test)
        .map(|location| format!(" at {}", code(&location)))
        .unwrap_or_default();
    if let (Some(history), Some(class)) = (&test.history, test.classification) {
        text += &format!(" · {} {}", code(&phrases::strip(history)), phrases::class(class));
    }
    if let Some(reason) = &test.reason {
        text += &format!(" · {}", prose(reason));
    }
    text
}

fn message(page: &mut Page, headline: &str, details: Option<&str>) {
    page.fenced(headline, LONGEST_MESSAGE);
    let whole = details.filter(|details| *details != headline);
    if let Some(whole) = whole.or((headline.len() > LONGEST_MESSAGE).then_some(headline)) {
        page.folded("Details", |page| page.fenced(whole, LONGEST_DETAILS));
    }
}

fn folded_tests(page: &mut Page, title: &str, tests: &[Test]) {
    let item = |test: &Test| match test.headline() {
        Some(headline) => format!("{}: {}", code(&test.id), code(&brief(headline))),
        None => code(&test.id),
    };
    if !tests.is_empty() {
        page.folded(&format!("{title} ({})", tests.len()), |page| page.list(tests, item));
    }
}
