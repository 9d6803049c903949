//! The layout of `health`, for the question "what do we fix first?".

use super::document::{Document, Extent, Headline, Listed, Section, Task, Tone};
use super::layout::Layout;
use super::phrases;
use super::quarantine::quarantine_task;
use crate::analysis::{BuildResult, Class, NOTABLE_SPEED_FACTOR, Trend};
use crate::answer::{Builds, HealthAnswer, HealthSlowdown, HealthTest};
use crate::policy::quarantine::QuarantineStatus;
use crate::text::count;

/// How many tests and how many of each other task fit one screen.
const TESTS: usize = 4;
const OTHERS: usize = 2;
const OWNERS: usize = 3;

impl Layout for HealthAnswer {
    fn overview(&self) -> Option<&HealthAnswer> {
        Some(self)
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let most = |usual| extent.limit.unwrap_or(usual);
        let open: Vec<_> = self
            .tests
            .iter()
            .filter(|test| test.classification != Class::Recovered && !test.only_echoes_subtests)
            .collect();
        let undecided = self
            .quarantine
            .iter()
            .filter(|entry| entry.status.is_some_and(|status| status != QuarantineStatus::Active));
        let undecided: Vec<_> = undecided.collect();
        let note = format!("{} {}.", source(self), phrases::classes(&self.summary));
        let tasks = |title, tasks| Section::Tasks { title, tasks };
        Document {
            headline: Headline::Summary { tone: Tone::Plain, text: builds(&self.builds) },
            notes: Vec::from_iter((!self.runs.is_empty()).then_some(note)),
            sections: vec![
                Section::problems(&self.problems, extent),
                tasks("Fix first", Listed::first(most(TESTS), &open, |test| test_task(test))),
                tasks(
                    "Slower than usual",
                    Listed::first(most(OTHERS), &self.slowdowns, slowdown_task),
                ),
                Section::Remark { title: "Other reds", text: other_reds(self) },
                Section::Remark { title: "Speed", text: speed(self) },
                tasks(
                    "Quarantines to decide",
                    Listed::first(most(OTHERS), &undecided, |entry| quarantine_task(entry)),
                ),
                Section::Remark { title: "Red builds by owner", text: owners(self, most(OWNERS)) },
            ],
        }
    }
}

/// Never 100 unless all are, nor 0 unless none is.
pub fn percent_green(Builds { green, red, .. }: &Builds) -> usize {
    (green * 100 / (green + red).max(1)).max(usize::from(*green > 0))
}

pub fn builds(builds: &Builds) -> String {
    if builds.green + builds.red == 0 {
        return "No builds yet".into();
    }
    let all = count(builds.green + builds.red, "build");
    let mut text = format!("{} of {all} green ({}%)", builds.green, percent_green(builds));
    if builds.rescued > 0 {
        text += &format!(", {} only through a retry or an excuse", builds.rescued);
    }
    text
}

pub fn source(answer: &HealthAnswer) -> String {
    let span = match &answer.runs[..] {
        [first, .., last] => {
            format!(", from {} to {}", phrases::run(&first.run), phrases::run(&last.run))
        }
        _ => String::new(),
    };
    let outages = answer.runs.iter().filter(|run| run.is_outage).count();
    let outages =
        if outages == 0 { String::new() } else { format!(", with {}", count(outages, "outage")) };
    format!("Read {}{span}{outages}.", count(answer.runs_analyzed, "run"))
}

pub fn speed(answer: &HealthAnswer) -> Option<String> {
    let factor = answer.speed_factor.filter(|factor| *factor >= NOTABLE_SPEED_FACTOR)?;
    Some(format!("In the newest run, most tests took at least {factor:.1} times as long as usual."))
}

/// No listed test explains these builds.
pub fn other_reds(answer: &HealthAnswer) -> Option<String> {
    let mut runs =
        answer.runs.iter().filter(|run| run.result == BuildResult::Red && !run.has_culprit);
    let builds = count(runs.clone().count(), "build");
    let newest = phrases::run(&runs.next_back()?.run);
    Some(format!(
        "{builds} failed on a rule or a problem, and not on a test. See the log of {newest}."
    ))
}

fn owners(answer: &HealthAnswer, most: usize) -> Option<String> {
    let costly: Vec<_> = answer.owners.iter().filter(|owner| owner.red_builds > 0).collect();
    let Listed { mut shown, hidden, .. } =
        Listed::first(most, &costly, |owner| format!("{} {}", owner.owner, owner.red_builds));
    shown.extend((hidden > 0).then(|| format!("and {hidden} more")));
    (!shown.is_empty()).then(|| shown.join(", "))
}

pub fn test_task(test: &HealthTest) -> Task<'_> {
    let setbacks = match (test.red_builds, test.failure_count) {
        (0, 0) => format!("retried in {}", count(test.retry_count, "run")),
        (0, failures) => format!("excused in {}", count(failures, "run")),
        (red, _) => count(red, "red build"),
    };
    let lost = test.seconds_lost.filter(|seconds| *seconds > 0.0);
    let lost = lost.map(|seconds| format!("{} lost", phrases::duration(seconds)));
    // A regression is always worse than before, so that is not said.
    let trend =
        test.trend.filter(|trend| *trend != Trend::Steady && test.classification == Class::Flaky);
    let facts = [
        test.finding.map(|finding| finding.plain_words().into()),
        phrases::since(test.classification, test.since.as_ref(), test.last_pass.as_ref()),
        trend.map(|trend| format!("getting {trend}")),
        test.quarantined.then(|| "quarantined".into()),
        phrases::owners(&test.owners),
    ];
    Task {
        name: &test.id,
        label: phrases::class(test.classification),
        tone: test.classification.into(),
        history: Some(&test.history),
        costs: [setbacks].into_iter().chain(lost).collect(),
        facts: facts.into_iter().flatten().collect(),
        owners: &test.owners,
        command: test.next_step.as_deref(),
    }
}

pub fn slowdown_task(slow: &HealthSlowdown) -> Task<'_> {
    let usual = format!("usually {}", phrases::duration(slow.test.usual_seconds));
    Task {
        name: &slow.test.id,
        label: phrases::duration(slow.test.seconds),
        tone: Tone::Doubtful,
        history: None,
        costs: [usual].into_iter().chain(phrases::owners(&slow.owners)).collect(),
        facts: Vec::new(),
        owners: &slow.owners,
        command: slow.next_step.as_deref(),
    }
}
