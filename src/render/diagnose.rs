//! The documents of `diagnose` and `hunt`.

use super::blocks::blocks;
use super::document::{Document, Extent, Headline, Listed, Section, Step, Tone, Verbatim};
use super::layout::Layout;
use super::phrases;
use crate::answer::{DiagnoseAnswer, HealthAnswer, HuntAnswer, Tried};
use crate::model::{Cause, Counts, Decision, Factor};
use crate::text::{count, percent};

/// So that the answer fits a screen.
const TRACE_LINES: usize = 8;

impl Layout for DiagnoseAnswer {
    fn document(&self, extent: Extent) -> Document<'_> {
        let (tone, first, second) = match self.cause {
            Cause::NotReproduced => (Tone::Plain, "Look for longer:", None),
            Cause::Unknown => (Tone::Doubtful, "Reproduce it:", Some("Verify a fix:")),
            _ => (Tone::Bad, "Reproduce it:", Some("Verify a fix:")),
        };
        let commands = [(Some(first), &self.reproduce), (second, &self.verify)].into_iter();
        let commands = commands.filter_map(|(label, line)| {
            Some(Step { label: label?.into(), text: Verbatim::Command(line) })
        });
        let counts = self.counts().map(|(label, counts)| format!("{} {label}", share(counts)));
        let evidence = format!("It failed {}.", Vec::from_iter(counts).join(", and "));
        Document {
            headline: Headline::Finding {
                tone,
                title: self.cause.to_string().replace('_', " ").to_uppercase(),
                sentence: &self.reason,
            },
            notes: self.notes(),
            sections: vec![
                Section::Steps { title: "Next", steps: commands.collect() },
                Section::Remark {
                    title: "Evidence",
                    text: Some(evidence).filter(|_| self.with.runs > 0),
                },
                Section::Steps { title: "The failure", steps: Vec::from_iter(self.trace(extent)) },
                Section::problems(&self.problems, extent),
            ],
        }
    }
}

impl DiagnoseAnswer {
    fn counts(&self) -> impl Iterator<Item = (&String, Counts)> {
        self.labels.iter().zip([self.with].into_iter().chain(self.without))
    }

    fn notes(&self) -> Vec<String> {
        let (starts, time) = (count(self.starts, "start"), phrases::duration(self.seconds));
        let mut notes = vec![format!(
            "Diagnosed {} in {starts} of {} and {time}.",
            self.id,
            self.runner.unwrap_or("the command")
        )];
        // Beside a cause, what else was tried is only noise.
        if self.without.is_none() && !self.tried.is_empty() {
            let tried =
                |Tried { factor, counts }: &Tried| format!("{} {}", words(*factor), share(*counts));
            notes.push(format!(
                "Failures by what was tried: {}.",
                Vec::from_iter(self.tried.iter().map(tried)).join(", ")
            ));
        }
        if !self.not_varied.is_empty() {
            let factors = Vec::from_iter(self.not_varied.iter().map(|factor| words(*factor)));
            notes.push(format!("Could not vary: {}.", factors.join(", ")));
        }
        notes
    }

    fn trace(&self, extent: Extent) -> Option<Step<'_>> {
        let trace = self.details.as_deref().or(self.message.as_deref())?.trim_matches('\n');
        let (most, line_ends) = (
            extent.limit.unwrap_or(0).max(TRACE_LINES),
            trace.match_indices('\n').map(|(at, _)| at),
        );
        // Python ends with what went wrong, and other languages start with it.
        let shown = match self.file.as_ref().is_some_and(|file| file.ends_with(".py")) {
            true => line_ends.rev().nth(most - 1).map_or(trace, |at| &trace[at + 1..]),
            false => line_ends.clone().nth(most - 1).map_or(trace, |at| &trace[..at]),
        };
        let mut label = phrases::file_and_line(self.file.as_deref(), self.line)
            .unwrap_or("Its last run".into());
        label.extend((shown.len() < trace.len()).then_some(" (--limit shows more lines)"));
        Some(Step { label, text: Verbatim::Trace(shown) })
    }
}

impl Layout for HuntAnswer {
    fn overview(&self) -> Option<&HealthAnswer> {
        self.flaky.overview()
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let mut document = self.flaky.document(extent);
        document.notes.extend(self.seed.map(|seed| format!("The seed was {seed}.")));
        let blocks = blocks(self.failures.iter().collect(), extent);
        document.sections.extend([
            Section::Ids {
                title: "Named, but not executed",
                ids: Listed::first(extent.rows(), &self.not_executed, |id| id),
            },
            Section::Failures { title: "Failures", tone: Tone::Bad, blocks },
        ]);
        let runs = count(self.flaky.runs_analyzed, "run");
        if let Some(rate) = self.ruled_out_rate {
            let text = format!(
                "No failure in {runs}, which rules out a rate of {} or more, with 95% confidence.",
                percent(rate)
            );
            document.headline = Headline::Totals { is_red: false, text };
        } else if let Some(Decision::Fail) = self.decision {
            let failed = self
                .flaky
                .tests
                .iter()
                .filter(|test| test.failure_count + test.retry_count > 0)
                .count();
            let text = match (failed, self.not_executed.len()) {
                (0, 0) => "The check fails: a run did not finish cleanly.".into(),
                (0, names) => {
                    format!("The check fails: {} did not execute.", count(names, "named test"))
                }
                _ => format!("The check fails: {} failed in {runs}.", count(failed, "test")),
            };
            document.headline = Headline::Totals { is_red: true, text };
        }
        document
    }
}

fn share(Counts { runs, failures }: Counts) -> String {
    format!("{failures} of {runs}")
}

fn words(factor: Factor) -> String {
    factor.to_string().replace('_', " ")
}
