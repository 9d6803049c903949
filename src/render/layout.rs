//! Which sections each answer has, and what goes into them.

use super::blocks::blocks;
use super::document::{
    Block, Cell, Column, Document, Extent, Figure, Headline, Listed, Section, Step, Table,
    TableKind, Tone, Verbatim,
};
use super::junit::Merged;
use super::phrases;
use crate::analysis::Letters;
use crate::answer::{
    ExplainAnswer, FlakyAnswer, GateAnswer, HealthAnswer, ParseAnswer, RecordAnswer, RunAnswer,
    RunOutcome, Slowdown, SplitAnswer, Test, Totals,
};
use crate::model::{Decision, Level};
use crate::text::{Masked, some_of};

/// One for each of many failures would be the same command again and again.
const MOST_COMMANDS: usize = 5;

pub trait Layout {
    fn document(&self, extent: Extent) -> Document<'_>;

    /// What a page shows large.
    fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }

    /// The page of a whole suite is drawn from this, and not from the document's sections.
    fn overview(&self) -> Option<&HealthAnswer> {
        None
    }

    /// Only an answer about one run can be written as JUnit.
    fn merged(&self) -> Option<Merged<'_>> {
        None
    }
}

impl Layout for GateAnswer {
    fn figures(&self) -> Vec<Figure> {
        figures(self.totals, Some(self.excused.len()), self.time_seconds)
    }

    fn merged(&self) -> Option<Merged<'_>> {
        Some(Merged { whole: &self.whole, checks: &self.checks, problems: &self.problems })
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let excused =
            without_echoes(&self.excused, extent, |test| Block { shown: vec![test], total: 1 });
        Document {
            headline: Headline::Verdict {
                decision: self.decision,
                grounds: phrases::gate_grounds(self),
                totals: phrases::totals(self.totals, self.time_seconds),
            },
            notes: vec![phrases::gate_source(self)],
            sections: vec![
                Section::Rules(self.checks.iter().collect()),
                Section::problems(&self.problems, extent),
                failures(self.failures.iter().collect(), extent),
                Section::Failures { title: "Excused", tone: Tone::Doubtful, blocks: excused },
                Section::Ids {
                    title: "Missing since the baseline",
                    ids: listed(&self.missing, extent, |id| id),
                },
                slowdowns(&self.slowdowns, extent),
                retried(&self.retried, extent),
            ],
        }
    }
}

impl Layout for RunAnswer {
    fn figures(&self) -> Vec<Figure> {
        self.gate.figures()
    }

    fn merged(&self) -> Option<Merged<'_>> {
        self.gate.merged()
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let mut document = self.gate.document(extent);
        let commands =
            self.gate.failures.iter().filter_map(|test| Some((&test.id, test.diagnose()?)));
        let step = |(id, line): (&Masked, _)| Step {
            label: id.to_string(),
            text: Verbatim::Command(line),
        };
        document.sections.push(Section::Steps {
            title: "Find the cause",
            steps: commands.take(MOST_COMMANDS).map(step).collect(),
        });
        document
    }
}

impl Layout for ParseAnswer {
    fn figures(&self) -> Vec<Figure> {
        let excused =
            self.failures.iter().chain(&self.errors).filter(|test| test.excuse.is_some()).count();
        figures(self.totals, Some(excused).filter(|excused| *excused > 0), self.time_seconds)
    }

    fn merged(&self) -> Option<Merged<'_>> {
        Some(Merged { whole: &self.whole, checks: &[], problems: &self.problems })
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let is_red = self.totals.failed + self.totals.errored > 0
            || self.problems.iter().any(|problem| problem.level == Level::Deny);
        let slowest = Table {
            kind: TableKind::Extra { title: "Slowest", enough: extent.limit.unwrap_or(5) },
            columns: ["Time", "Test"].map(Column::new).into(),
            rows: listed(&self.slowest, extent, |test| {
                vec![time(test.time_seconds), Cell::Name(test.id.clone())]
            }),
        };
        let totals = phrases::totals(self.totals, self.time_seconds);
        let (excused, failed): (Vec<_>, Vec<_>) =
            self.failures.iter().chain(&self.errors).partition(|test| test.excuse.is_some());
        let recorded =
            self.reasons.iter().flatten().map(|reason| reason.trim_start_matches("FAIL: "));
        let mut notes = vec![phrases::parse_source(self)];
        notes.extend(recorded.map(|reason| format!("It failed its gate: {reason}")));
        Document {
            headline: match self.decision {
                Some(Decision::Pass) => {
                    Headline::Totals { is_red: false, text: format!("{totals}. The build passed") }
                }
                Some(Decision::Fail) => {
                    Headline::Totals { is_red: true, text: format!("{totals}. The build failed") }
                }
                None => Headline::Totals { is_red, text: totals },
            },
            notes,
            sections: vec![
                Section::problems(&self.problems, extent),
                failures(failed, extent),
                Section::Failures {
                    title: "Excused",
                    tone: Tone::Doubtful,
                    blocks: blocks(excused, extent),
                },
                retried(&self.retried, extent),
                Section::OneLineTests {
                    title: "Skipped",
                    mark: "-",
                    tone: Tone::Quiet,
                    tests: listed(&self.skipped, extent, |test| test),
                },
                Section::Table(slowest),
            ],
        }
    }
}

impl Layout for FlakyAnswer {
    fn overview(&self) -> Option<&HealthAnswer> {
        self.overview.as_deref()
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let notable = phrases::notable(self, extent.all);
        let any_retried = notable.iter().take(extent.rows()).any(|test| test.retry_count > 0);
        let columns = vec![
            Column::new("Class"),
            Column { wide: Some("Recent runs"), narrow: Some("Runs") },
            Column { wide: None, narrow: Some("Failed") },
            Column { wide: None, narrow: any_retried.then_some("Retried") },
            Column::new("Test"),
            Column { wide: Some("Why"), narrow: None },
            Column { wide: None, narrow: Some("Finding") },
        ];
        let outages: Vec<_> = self.runs.iter().map(|run| run.outage).collect();
        let rows = listed(&notable, extent, |test| {
            let note = if test.quarantined { " (quarantined)" } else { "" };
            vec![
                Cell::Label(phrases::class(test.classification) + note, test.classification.into()),
                Cell::Strip(Letters::new(&test.history.marks(), &outages, |_| false).to_string()),
                share(test.failure_count, test.runs_executed),
                share(test.retry_count, test.runs_executed),
                Cell::Name(test.id.clone()),
                Cell::Sentence(test.reason.clone()),
                Cell::Quote(test.finding.map(|finding| finding.plain_words().into())),
            ]
        });
        let tone = self.tests.first().map_or(Tone::Plain, |worst| worst.classification.into());
        Document {
            headline: Headline::Summary { tone, text: phrases::classes(&self.summary) },
            notes: vec![phrases::flaky_source(self)],
            sections: vec![
                Section::problems(&self.problems, extent),
                Section::Table(Table { kind: TableKind::Histories, columns, rows }),
            ],
        }
    }
}

impl Layout for ExplainAnswer {
    fn document(&self, extent: Extent) -> Document<'_> {
        let newest_first: Vec<_> = self.runs.iter().rev().collect();
        let rows = listed(&newest_first, extent, |run| {
            let tone = match run.outcome {
                _ if run.outage => Tone::Quiet,
                _ if run.excuse.is_some() => Tone::Doubtful,
                RunOutcome::Failed | RunOutcome::Errored => Tone::Bad,
                RunOutcome::Retried => Tone::Doubtful,
                RunOutcome::Passed => Tone::Good,
                RunOutcome::Skipped | RunOutcome::Absent => Tone::Quiet,
            };
            vec![
                Cell::Name(run.label.clone()),
                Cell::Label(phrases::run_outcome(run), tone),
                time(run.time_seconds),
                Cell::Quote(run.message.clone()),
            ]
        });
        let diagnosis = self
            .diagnose
            .as_deref()
            .map(|line| Step { label: "Find the cause:".into(), text: Verbatim::Command(line) });
        let columns = ["Run", "Outcome", "Time", "Message"].map(Column::new).into();
        Document {
            headline: Headline::Test {
                id: &self.id,
                history: &self.history,
                class: self.classification,
                reason: &self.reason,
            },
            notes: phrases::background(self),
            sections: vec![
                Section::Steps { title: "Next", steps: Vec::from_iter(diagnosis) },
                Section::problems(&self.problems, extent),
                Section::DistinctFailures(listed(&self.failures, extent, |way| way)),
                Section::Table(Table { kind: TableKind::Timeline, columns, rows }),
            ],
        }
    }
}

impl Layout for RecordAnswer {
    fn document(&self, extent: Extent) -> Document<'_> {
        Document {
            headline: Headline::None,
            notes: phrases::recorded(self),
            sections: vec![Section::problems(&self.problems, extent)],
        }
    }
}

impl Layout for SplitAnswer {
    fn document(&self, extent: Extent) -> Document<'_> {
        let numbered: Vec<_> = self.shards.iter().zip(1_usize..).collect();
        let rows = listed(&numbered, extent, |(shard, number)| {
            let names = shard.units.iter().map(String::as_str);
            let label = |number: usize| Cell::Label(number.to_string(), Tone::Plain);
            let seconds = Some(shard.seconds).filter(|_| self.runs_analyzed > 0);
            vec![
                label(*number),
                time(seconds),
                label(shard.units.len()),
                Cell::Name(some_of(names, shard.units.len()).into()),
            ]
        });
        let unknown = if self.runs_analyzed > 0 { &self.unknown[..] } else { &[] };
        let columns = ["Shard", "Time", "Units", "Longest first"].map(Column::new).into();
        Document {
            headline: Headline::Summary { tone: Tone::Plain, text: phrases::split(self) },
            notes: Vec::new(),
            sections: vec![
                Section::problems(&self.problems, extent),
                Section::Table(Table { kind: TableKind::Titled("Shards"), columns, rows }),
                Section::Ids { title: "With no past", ids: listed(unknown, extent, |unit| unit) },
            ],
        }
    }
}

/// They add up to the run's tests.
fn figures(totals: Totals, excused: Option<usize>, seconds: Option<f64>) -> Vec<Figure> {
    let figures = [
        Some(Figure::count(
            "Failed",
            totals.failed + totals.errored - excused.unwrap_or(0),
            Tone::Bad,
        )),
        excused.map(|excused| Figure::count("Excused", excused, Tone::Doubtful)),
        Some(Figure::count("Passed on retry", totals.retried, Tone::Doubtful)),
        Some(Figure::count("Passed", totals.passed - totals.retried, Tone::Good)),
        Some(Figure::count("Skipped", totals.skipped, Tone::Plain)),
        seconds.map(|seconds| Figure::time("Duration", seconds)),
    ];
    figures.into_iter().flatten().collect()
}

fn listed<'a, E, T>(entries: &'a [E], extent: Extent, show: impl Fn(&'a E) -> T) -> Listed<T> {
    Listed::first(extent.rows(), entries, show)
}

/// A test that only echoes its subtests is counted, but not shown.
fn without_echoes<'a, T>(tests: &'a [Test], extent: Extent, show: fn(&'a Test) -> T) -> Listed<T> {
    let shown: Vec<_> = tests.iter().filter(|test| !test.only_echoes_subtests).collect();
    Listed { total: tests.len(), ..listed(&shown, extent, |test| show(test)) }
}

fn failures(tests: Vec<&Test>, extent: Extent) -> Section<'_> {
    Section::Failures { title: "Failures", tone: Tone::Bad, blocks: blocks(tests, extent) }
}

fn retried(tests: &[Test], extent: Extent) -> Section<'_> {
    let tests = without_echoes(tests, extent, |test| test);
    Section::OneLineTests { title: "Passed on retry", mark: "R", tone: Tone::Doubtful, tests }
}

fn slowdowns(tests: &[Slowdown], extent: Extent) -> Section<'_> {
    Section::Table(Table {
        kind: TableKind::Titled("Slower than usual"),
        columns: ["Now", "Usually", "Test"].map(Column::new).into(),
        rows: listed(tests, extent, |test| {
            vec![
                time(Some(test.seconds)),
                time(Some(test.usual_seconds)),
                Cell::Name(test.id.clone()),
            ]
        }),
    })
}

/// "2/5". A count of zero is left blank, so that the column beside it is read instead.
fn share(part: usize, whole: usize) -> Cell {
    Cell::Label(if part == 0 { String::new() } else { format!("{part}/{whole}") }, Tone::Plain)
}

fn time(seconds: Option<f64>) -> Cell {
    Cell::Label(seconds.map(phrases::duration).unwrap_or_default(), Tone::Plain)
}
