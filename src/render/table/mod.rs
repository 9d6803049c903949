//! Tables for a terminal. What matters most is at the bottom, next to the prompt.

mod page;
mod sections;

pub use page::Terminal;

use self::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use super::{Extent, phrases};
use crate::answer::{
    ExplainAnswer, FlakyAnswer, GateAnswer, ParseAnswer, RecordAnswer, RunOutcome,
};
use crate::model::{Decision, Level};
use crate::policy::Status;
use crate::text::{brief, count};

const SLOWEST: usize = 5;

pub trait Table {
    fn write(&self, page: &mut Page);

    fn table(&self, terminal: Terminal, extent: Extent) -> String {
        let mut page = Page::new(terminal, extent);
        self.write(&mut page);
        page.finish()
    }
}

impl Table for ParseAnswer {
    fn write(&self, page: &mut Page) {
        page.line("", &phrases::parse_source(self), DIM);
        let slowest = self.slowest.iter().take(page.extent.limit.unwrap_or(SLOWEST));
        let time = |seconds| format!("{:>7}", phrases::duration(seconds));
        let slowest: Vec<_> = slowest
            .map(|test| (Vec::from_iter(test.time_seconds.map(time)), test.id.clone()))
            .collect();
        if !slowest.is_empty() {
            page.heading("Slowest");
            page.table(&[], slowest);
        }
        sections::listed(page, "Skipped", "-", &self.skipped);
        sections::listed(page, "Passed on retry", "R", &self.retried);
        sections::failures(page, self.failures.iter().chain(&self.errors));
        sections::problems(page, &self.problems);
        let is_red = self.totals.failed + self.totals.errored > 0
            || self.problems.iter().any(|p| p.level == Level::Deny);
        let mark = if is_red { page.paint("✗ ", RED) } else { page.paint("✓ ", GREEN) };
        page.gap();
        page.line(&mark, &phrases::totals(self.totals, self.time_seconds), BOLD);
    }
}

impl Table for GateAnswer {
    fn write(&self, page: &mut Page) {
        page.line("", &phrases::gate_source(self), DIM);
        sections::listed(page, "Passed on retry", "R", &self.retried);
        if !self.missing.is_empty() {
            page.heading(&format!("Missing since the baseline ({})", self.missing.len()));
            let (shown, hidden) = page.extent.cut(&self.missing);
            shown.iter().for_each(|id| page.line("  - ", id, PLAIN));
            page.more("  ", hidden);
        }
        if !self.excused.is_empty() {
            page.heading(&format!("Excused ({})", self.excused.len()));
            let (shown, hidden) = page.extent.cut(&self.excused);
            for test in shown {
                sections::failure(page, &format!("  {} ", page.paint("~", YELLOW)), test);
                page.gap();
            }
            page.more("  ", hidden);
        }
        sections::failures(page, self.failures.iter());
        sections::problems(page, &self.problems);
        page.heading("Rules");
        let rules = self.checks.iter().map(|check| {
            let status = match check.status {
                Status::Fail => page.paint("fail", RED),
                Status::Pass => page.paint("pass", GREEN),
                Status::NotApplied => page.paint("n/a", DIM),
            };
            (vec![status, check.rule.to_string()], check.sentence.replace('\n', " "))
        });
        page.table(&[], rules.collect());
        page.gap();
        page.line("", &phrases::totals(self.totals, self.time_seconds), PLAIN);
        let verdict = match self.decision {
            Decision::Pass => page.paint("✓ PASS", GREEN.bold()),
            Decision::Fail => page.paint("✗ FAIL", RED.bold()),
        };
        page.line(&format!("{verdict}  "), &phrases::gate_grounds(self), BOLD);
    }
}

impl Table for FlakyAnswer {
    fn write(&self, page: &mut Page) {
        page.line("", &phrases::flaky_source(self), DIM);
        let tests = phrases::notable(self, page.extent.all);
        let (shown, hidden) = page.extent.cut(&tests);
        let rows = shown.iter().map(|test| {
            let failed = format!("{}/{}", test.failure_count, test.runs_executed);
            let cells = vec![
                sections::class(page, test.classification),
                sections::strip(page, &test.history),
                failed,
            ];
            (cells, test.id.replace('\n', " "))
        });
        let rows = rows.collect();
        page.gap();
        page.table(&["Class", "Runs", "Failed", "Test"], rows);
        page.more("  ", hidden);
        if !shown.is_empty() {
            page.gap();
            page.line("  ", &format!("Oldest first:  {}", phrases::LEGEND), DIM);
        }
        sections::problems(page, &self.problems);
        page.gap();
        let worst =
            self.tests.first().map_or(PLAIN, |test| sections::class_style(test.classification));
        page.line("", &phrases::flaky_totals(self), worst.bold());
    }
}

impl Table for ExplainAnswer {
    fn write(&self, page: &mut Page) {
        page.line("", &self.id, BOLD);
        page.gap();
        let earlier = self.runs.len().saturating_sub(page.extent.rows());
        page.more("  ", earlier);
        let rows = self.runs[earlier..].iter().map(|run| {
            let style = match run.outcome {
                RunOutcome::Failed | RunOutcome::Errored => RED,
                RunOutcome::Retried => YELLOW,
                RunOutcome::Passed => GREEN,
                RunOutcome::Skipped | RunOutcome::Absent => DIM,
            };
            let time = run.time_seconds.map(phrases::duration).unwrap_or_default();
            let message = run
                .message
                .as_deref()
                .map(|text| format!("\n│ {}", brief(text)))
                .unwrap_or_default();
            (
                vec![page.paint(&phrases::run_outcome(run), style), time],
                phrases::run_label(run) + &message,
            )
        });
        page.table(&["Outcome", "Time", "Run"], rows.collect());
        if !self.failures.is_empty() {
            page.heading("How it failed, most recent first");
        }
        let (shown, hidden) = page.extent.cut(&self.failures);
        for failure in shown {
            let location = phrases::file_and_line(failure.file.as_deref(), failure.line);
            let lead = format!(
                "  In {}{}",
                count(failure.count, "run"),
                if location.is_some() { ", at " } else { "" }
            );
            page.line(&lead, &location.unwrap_or_default(), CYAN);
            page.quote("  ", &failure.message);
        }
        page.more("  ", hidden);
        sections::problems(page, &self.problems);
        page.gap();
        let lead = format!(
            "{}  {}  ",
            sections::strip(page, &self.history),
            sections::class(page, self.classification)
        );
        page.line(&lead, &self.reason, PLAIN);
    }
}

impl Table for RecordAnswer {
    fn write(&self, page: &mut Page) {
        phrases::recorded(self).iter().for_each(|line| page.line("", line, PLAIN));
        sections::problems(page, &self.problems);
    }
}
