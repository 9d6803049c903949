//! The page of a whole suite: its builds over time, the grid, and who should do what.

use super::chart::Window;
use super::part::Part;
use super::{grid, sections};
use crate::answer::HealthAnswer;
use crate::render::document::{Cell, Column, Figure, Listed, Section, Table, TableKind, Tone};
use crate::render::quarantine::quarantine_task;
use crate::render::{health, phrases};
use crate::text::{Masked, count};

pub fn figures(answer: &HealthAnswer) -> Vec<Figure> {
    let (summary, builds) = (&answer.summary, &answer.builds);
    if answer.runs.is_empty() {
        return Vec::new();
    }
    let green = format!("{}%", health::percent_green(builds));
    let lost = answer.tests.iter().filter_map(|test| test.seconds_lost).reduce(|a, b| a + b);
    let figures = [
        Figure { label: "Green builds", value: green, tone: Tone::Plain },
        Figure::count("Failing tests", answer.failing, Tone::Bad),
        Figure::count("Flaky tests", summary.flaky, Tone::Doubtful),
        Figure::count("Stable tests", summary.stable, Tone::Good),
    ];
    figures.into_iter().chain(lost.map(|lost| Figure::time("Time lost", lost))).collect()
}

pub fn parts(answer: &HealthAnswer) -> Vec<Part> {
    let window = Window::of(&answer.runs);
    let seconds: Vec<_> = window.runs.iter().map(|run| run.seconds).collect();
    let charts = [Some(window.builds()), window.durations("Duration of the suite", &seconds)];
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
    let below = [
        owners(answer),
        Section::Tasks {
            title: "Slower than usual",
            tasks: Listed::first(usize::MAX, &answer.slowdowns, health::slowdown_task),
        },
        Section::Remark { title: "Other reds", text: health::other_reds(answer) },
        Section::Remark { title: "Speed", text: health::speed(answer) },
        Section::Tasks {
            title: "Quarantines",
            tasks: Listed::first(usize::MAX, &answer.quarantine, quarantine_task),
        },
    ];
    let charts = (!answer.runs.is_empty()).then_some(charts);
    charts.into_iter().chain([grid::part(answer, &window)]).chain(sections::parts(&below)).collect()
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
