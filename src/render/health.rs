//! The layout of `health`, for the question "what do we fix first?".

use super::document::{Document, Extent, Headline, Listed, Section, Task, Tone};
use super::layout::Layout;
use super::phrases;
use super::quarantine::quarantine_task;
use crate::analysis::{BuildResult, Class, NOTABLE_SPEED_FACTOR, Trend};
use crate::answer::{Builds, HealthAnswer, HealthOutage, HealthSlowdown, HealthTest};
use crate::policy::quarantine::QuarantineStatus;
use crate::text::{brief, count};

/// How many tests and how many of each other task fit one screen.
const TESTS: usize = 4;
const OTHERS: usize = 2;
const OWNERS: usize = 3;

/// What is still to be fixed.
enum Open<'a> {
    Outage(&'a HealthOutage),
    Test(&'a HealthTest),
}

impl<'a> Open<'a> {
    fn task(&self) -> Task<'a> {
        match self {
            Self::Outage(outage) => outage_task(outage),
            Self::Test(test) => test_task(test),
        }
    }
}

impl Layout for HealthAnswer {
    fn overview(&self) -> Option<&HealthAnswer> {
        Some(self)
    }

    fn document(&self, extent: Extent) -> Document<'_> {
        let most = |usual| extent.limit.unwrap_or(usual);
        let ongoing = self.outages.iter().filter(|outage| outage.until.is_none()).map(Open::Outage);
        let tests = self.tests.iter().filter(|test| {
            test.classification != Class::Recovered
                && !test.only_echoes_subtests
                && test.outage.is_none()
        });
        let open: Vec<_> = ongoing.chain(tests.map(Open::Test)).collect();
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
                tasks("Fix first", Listed::first(most(TESTS), &open, Open::task)),
                tasks(
                    "Slower than usual",
                    Listed::first(most(OTHERS), &self.slowdowns, slowdown_task),
                ),
                Section::Remark { title: "Outages", text: past_outages(self) },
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
    format!("Read {}{span}.", count(answer.runs_analyzed, "run"))
}

pub fn speed(answer: &HealthAnswer) -> Option<String> {
    let factor = answer.speed_factor.filter(|factor| *factor >= NOTABLE_SPEED_FACTOR)?;
    Some(format!("In the newest run, most tests took at least {factor:.1} times as long as usual."))
}

fn past_outages(answer: &HealthAnswer) -> Option<String> {
    let mut over = answer.outages.iter().filter(|outage| outage.until.is_some());
    let runs = count(over.clone().map(|outage| outage.runs).sum(), "run");
    let newest = over.next()?;
    let lead = if over.next().is_some() { "In the last, " } else { "" };
    Some(format!(
        "{runs} set aside. {lead}{} failed {}.",
        count(newest.tests, "test"),
        span(newest)
    ))
}

fn span(HealthOutage { since, until, began_and_ended_with_commits, .. }: &HealthOutage) -> String {
    let commits = since.commit.as_ref().zip(until.as_ref().and_then(|run| run.commit.as_ref()));
    match (until, commits.filter(|_| *began_and_ended_with_commits)) {
        (None, _) => format!("since {}", phrases::run(since)),
        (_, Some((broke, mended))) => format!("from commit {broke:.8} until commit {mended:.8}"),
        (Some(until), None) => {
            format!("from {} until {}", phrases::run(since), phrases::run(until))
        }
    }
}

pub fn outage_task(outage: &HealthOutage) -> Task<'_> {
    let (verb, label, tone) = match outage.until {
        None => ("are failing", "outage or regression", Tone::Bad),
        Some(_) if outage.began_and_ended_with_commits => ("failed", "recovered", Tone::Good),
        Some(_) => ("failed", "outage", Tone::Quiet),
    };
    let said = outage.message.as_ref().zip(outage.message_count);
    let said = said.map(|(message, tests)| format!("{tests} like \"{}\"", brief(message)));
    let example = outage.example.as_ref().map(|test| format!("such as {}", brief(test)));
    Task {
        name: format!("{} {verb} together", count(outage.tests, "test")).into(),
        label: label.into(),
        tone,
        history: None,
        costs: [count(outage.runs, "run"), span(outage)]
            .into_iter()
            .chain(lost(outage.seconds_lost))
            .collect(),
        facts: said.into_iter().chain(example).collect(),
        owners: &[],
        commands: Vec::from_iter(outage.next_step.as_deref()),
    }
}

fn lost(seconds: Option<f64>) -> Option<String> {
    Some(format!("{} lost", phrases::duration(seconds.filter(|seconds| *seconds > 0.0)?)))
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
        (0, failures) if test.history.contains('F') => {
            format!("failed in {} of hunts", count(failures, "run"))
        }
        (0, failures) => format!("excused in {}", count(failures, "run")),
        (red, _) => count(red, "red build"),
    };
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
        name: (*test.id).into(),
        label: phrases::class(test.classification),
        tone: test.classification.into(),
        history: Some(&test.history),
        costs: [setbacks].into_iter().chain(lost(test.seconds_lost)).collect(),
        facts: facts.into_iter().flatten().collect(),
        owners: &test.owners,
        commands: {
            // `diagnose` says more than `explain`.
            let next = test.next_step.as_deref();
            let next =
                next.filter(|step| test.diagnose.is_none() || !step.starts_with("mcp-qa explain"));
            next.into_iter().chain(test.diagnose.as_deref()).collect()
        },
    }
}

pub fn slowdown_task(slow: &HealthSlowdown) -> Task<'_> {
    let usual = format!("usually {}", phrases::duration(slow.test.usual_seconds));
    let since = slow.since.as_ref().map(|run| format!("Slow since {}", phrases::run(run)));
    Task {
        name: (*slow.test.id).into(),
        label: phrases::duration(slow.test.seconds),
        tone: Tone::Doubtful,
        history: None,
        costs: vec![usual],
        facts: since.into_iter().chain(phrases::owners(&slow.owners)).collect(),
        owners: &slow.owners,
        commands: Vec::from_iter(slow.next_step.as_deref()),
    }
}
