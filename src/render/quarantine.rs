//! The layout of `quarantine`, and of an entry wherever it is listed.

use super::document::{Document, Extent, Headline, Listed, Section, Task, Tone};
use super::layout::Layout;
use crate::answer::{Change, QuarantineAnswer, QuarantineEntry};
use crate::policy::quarantine::{CLEAN_PASSES, QuarantineStatus};
use crate::text::{brief, count};

impl Layout for QuarantineAnswer {
    fn document(&self, extent: Extent) -> Document<'_> {
        let config = self.config.as_deref().unwrap_or_default();
        let Some(change) = self.change else {
            let place = self
                .config
                .as_ref()
                .map_or(": there is no config file".into(), |file| format!(" in {file}"));
            let tasks = Listed::first(
                extent.limit.unwrap_or(usize::MAX),
                &self.quarantine,
                quarantine_task,
            );
            return Document {
                headline: Headline::Summary {
                    tone: Tone::Plain,
                    text: count(tasks.total, "quarantine") + &place,
                },
                notes: Vec::new(),
                sections: vec![
                    Section::problems(&self.problems, extent),
                    Section::Tasks { title: "Quarantines", tasks },
                ],
            };
        };
        let note = |entry: &QuarantineEntry| {
            let narrowed: String =
                narrowing(entry).map(|pattern| format!(" ({pattern})")).collect();
            let (test, until) = (format!("{}{narrowed}", entry.test), until(entry));
            let over = if entry.status.is_some() { ", which is already past" } else { "" };
            match change {
                Change::Added => format!("Quarantined {test} in {config}, {until}{over}."),
                Change::Renewed => {
                    format!("Renewed the quarantine of {test} in {config}, {until}{over}.")
                }
                Change::Removed => format!("Removed the quarantine of {test} from {config}."),
            }
        };
        let made = self.is_new_file.then(|| format!("There was no {config}, so it is new."));
        let others = self
            .overlapping
            .iter()
            .map(|pattern| format!("Another entry still matches it: {pattern}"));
        let notes = self.quarantine.iter().map(note).chain(made).chain(others).collect();
        Document { headline: Headline::None, notes, sections: Vec::new() }
    }
}

fn narrowing(entry: &QuarantineEntry) -> impl Iterator<Item = String> {
    let patterns = [("suite", &entry.suite), ("file", &entry.file), ("report", &entry.report)];
    patterns.into_iter().filter_map(|(key, pattern)| Some(format!("{key} {}", pattern.as_ref()?)))
}

fn until(entry: &QuarantineEntry) -> String {
    entry.expires.as_ref().map_or("with no end".into(), |day| format!("until {day}"))
}

pub fn quarantine_task(entry: &QuarantineEntry) -> Task<'_> {
    let until = until(entry);
    let (tone, why) = match entry.status {
        Some(QuarantineStatus::Expired) => (Tone::Bad, format!("held {until}")),
        Some(QuarantineStatus::Unused) => (Tone::Doubtful, "matches no recent test".into()),
        Some(QuarantineStatus::Releasable) => {
            (Tone::Good, format!("passed {CLEAN_PASSES} times in a row"))
        }
        Some(QuarantineStatus::Broken) => (Tone::Bad, "hides a test that keeps failing".into()),
        Some(QuarantineStatus::Active) | None => (Tone::Quiet, until),
    };
    let costs = [why].into_iter().chain(narrowing(entry)).chain(entry.owner.clone());
    Task {
        name: (*entry.test).into(),
        label: entry.status.map_or("quarantined".into(), |status| status.to_string()),
        tone,
        history: None,
        costs: costs.chain([brief(&entry.reason)]).collect(),
        facts: Vec::new(),
        owners: &entry.all_owners,
        commands: Vec::from_iter(entry.next_step.as_deref()),
    }
}
