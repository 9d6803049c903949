//! The page of a whole suite: its builds over time, the grid, and who should do what.

use super::chart::Window;
use super::entry::Entry;
use super::part::Part;
use super::{grid, others, sections};
use crate::analysis::{Class, add_seconds};
use crate::answer::{HealthAnswer, HealthTest, OwnerCost};
use crate::render::document::{Cell, Column, Figure, Listed, Section, Table, TableKind, Tone};
use crate::render::quarantine::quarantine_task;
use crate::render::{health, phrases};
use crate::text::{Masked, count};

/// The bytes of the slow tests, with their charts.
const SLOWDOWNS_ROOM: usize = 200_000;
/// Under the filter of any further owner, the page shows no figures.
const MOST_OWNERS: usize = 200;

pub fn figures(answer: &HealthAnswer) -> Vec<Figure> {
    let (summary, builds) = (&answer.summary, &answer.builds);
    if answer.runs.is_empty() {
        return Vec::new();
    }
    let green = format!("{}%", health::percent_green(builds));
    let lost = answer.tests.iter().map(|test| test.seconds_lost);
    let lost = lost.chain(answer.outages.iter().map(|outage| outage.seconds_lost));
    let figures = [
        Figure { label: "Green builds", value: green, tone: Tone::Plain },
        failing(answer.tests.iter()),
        Figure::count("Flaky tests", summary.flaky, Tone::Doubtful),
        Figure::count("Stable tests", summary.stable, Tone::Good),
    ];
    figures.into_iter().chain(time_lost(lost.fold(None, add_seconds))).collect()
}

/// What stands in place of the suite's figures under each owner's filter.
pub fn figures_by_owner(answer: &HealthAnswer) -> Vec<(String, Vec<Figure>)> {
    let figures = |owner: &OwnerCost| {
        let tests = answer.tests.iter().filter(|test| test.owners.contains(&owner.owner));
        let flaky = tests.clone().filter(|test| test.classification == Class::Flaky).count();
        let figures = [
            Figure::count("Red builds", owner.red_builds, Tone::Bad),
            failing(tests),
            Figure::count("Flaky tests", flaky, Tone::Doubtful),
        ];
        (owner.owner.clone(), figures.into_iter().chain(time_lost(owner.seconds_lost)).collect())
    };
    answer.owners.iter().take(MOST_OWNERS).map(figures).collect()
}

fn failing<'a>(tests: impl Iterator<Item = &'a HealthTest>) -> Figure {
    Figure::count("Failing tests", tests.filter(|test| test.is_failing).count(), Tone::Bad)
}

fn time_lost(seconds: Option<f64>) -> Option<Figure> {
    seconds.map(|seconds| Figure::time("Time lost", seconds))
}

pub fn parts(answer: &HealthAnswer) -> Vec<Part> {
    let window = Window::of(&answer.runs);
    let charts = [Some(window.builds()), window.suite_durations()];
    let older = format!(
        "The drawings leave out the oldest {}, which the figures include.",
        count(window.older, "run")
    );
    let charts = Part {
        title: "Over time",
        kind: "charts",
        entries: charts.iter().flatten().map(ToString::to_string).collect(),
        remarks: Vec::from_iter((window.older > 0).then_some(older)),
        ..Part::default()
    };
    let over = Vec::from_iter(answer.outages.iter().filter(|outage| outage.until.is_some()));
    let below = [
        Section::Tasks {
            title: "Outages",
            tasks: Listed::first(usize::MAX, &over, |outage| health::outage_task(outage)),
        },
        Section::Remark { title: "Other reds", text: health::other_reds(answer) },
        Section::Remark { title: "Speed", text: health::speed(answer) },
        Section::Tasks {
            title: "Quarantines",
            tasks: Listed::first(usize::MAX, &answer.quarantine, quarantine_task),
        },
        owners(answer),
    ];
    let mut parts = Vec::from_iter((!answer.runs.is_empty()).then_some(charts));
    parts.extend(grid::parts(answer, &window));
    parts.extend(slowdowns(answer, &window));
    parts.extend(sections::parts(&below));
    parts.extend(others::of_suite(answer));
    parts
}

fn slowdowns(answer: &HealthAnswer, window: &Window) -> Option<Part> {
    let entries = answer.slowdowns.iter().map(|slow| {
        let mut durations = window.test_durations(&slow.times);
        // The task already gives both times, and its usual one is that of fewer runs.
        durations.iter_mut().for_each(|chart| chart.note.clear());
        Entry::Slowdown(health::slowdown_task(slow), slow.file.as_deref(), durations)
    });
    let part = Part { has_tests: true, ..Part::list("Slower than usual", SLOWDOWNS_ROOM, entries) };
    (!answer.slowdowns.is_empty()).then_some(part)
}

fn owners(answer: &HealthAnswer) -> Section<'_> {
    let rows = Listed::first(usize::MAX, &answer.owners, |owner| {
        let lost = owner.seconds_lost.map(phrases::duration).unwrap_or_default();
        let figures = [owner.tests.to_string(), owner.red_builds.to_string(), lost];
        let figures = figures.map(|figure| Cell::Label(figure, Tone::Plain));
        [Cell::Name(Masked::new(&owner.owner))].into_iter().chain(figures).collect()
    });
    let columns = ["Owner", "Tests", "Red builds", "Time lost"].map(Column::new).into();
    Section::Table(Table { kind: TableKind::Titled("Owners"), columns, rows })
}
