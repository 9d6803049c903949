//! The ids of the tests that a page has nothing to say about, so that a search still finds them.

use foldhash::HashSet;

use super::entry::{Entry, LONGEST_NAME};
use super::part::{Part, escaped_size};
use crate::analysis::group_by;
use crate::answer::{HealthAnswer, WholeRun};
use crate::model::Mark;
use crate::render::document::Section;
use crate::render::guard::one_line;
use crate::render::phrases;
use crate::text::elide;

const ROOM: usize = 400_000;

pub fn of_suite(health: &HealthAnswer) -> Option<Part> {
    let rows = health.tests.iter().filter(|test| !test.only_echoes_subtests);
    let total = health.summary.tests() - rows.clone().count();
    let listed: HashSet<&str> = rows.map(|test| test.id.original()).collect();
    let others = health.ids.iter().filter(|(id, _)| !listed.contains(id.original()));
    part(total, others.map(|(id, class)| (phrases::class(*class), id.to_string())))
}

pub fn of_run(WholeRun { run, ids, .. }: &WholeRun, sections: &[Section]) -> Option<Part> {
    let lists_skips = sections
        .iter()
        .any(|section| matches!(section, Section::OneLineTests { title: "Skipped", .. }));
    let others = || {
        run.cases().filter_map(|case| match case.mark() {
            Mark::Passed => Some(("passed", case.id)),
            Mark::Skipped if !lists_skips => Some(("skipped", case.id)),
            _ => None,
        })
    };
    part(others().count(), others().map(|(outcome, id)| (outcome.into(), ids.spelling(id))))
}

/// `tests` are the first of `total`, each with its class.
fn part(total: usize, tests: impl Iterator<Item = (String, String)>) -> Option<Part> {
    let mut size = 0;
    let tests = tests.map(|(class, id)| (class, one_line(&elide(&id, LONGEST_NAME))));
    let fitting = Vec::from_iter(tests.take_while(|(_, id)| {
        size += escaped_size(id) + 1;
        size <= ROOM
    }));
    let left_out = total.saturating_sub(fitting.len());
    let entries = group_by(fitting, |(class, _)| class.clone()).into_iter().map(|same| {
        let ids = Vec::from_iter(same.iter().map(|(_, id)| &**id)).join("\n");
        Entry::Ids { class: same[0].0.clone(), total: same.len(), ids }.to_string()
    });
    (total > 0).then(|| Part {
        title: "Other tests",
        total: Some(total),
        entries: entries.collect(),
        left_out,
        has_tests: true,
        ..Part::default()
    })
}
