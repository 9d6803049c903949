//! Selecting through a hook, and reviewing an attempt by its notes.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::context::AttemptContext;
use super::ended::Ended;
use super::interface::Obstacle;
use super::launch::Launch;
use super::notes::{NotedTest, read_notes};
use super::review::Review;
use crate::model::{Code, Completion, Problem, Selector};
use crate::text::{brief, clean, count};

/// Tells the hook which tests to run.
pub fn select_by_hook(
    launch: &mut Launch,
    tests: &[Selector],
    _: AttemptContext,
) -> Result<(), Obstacle> {
    launch.add_file("selection.json", serde_json::json!(tests).to_string());
    Ok(())
}

/// All that a hook's notes show.
pub fn review_notes(ended: Ended) -> Review {
    let all = read_notes(ended.context);
    let tests = || all.iter().flat_map(|notes| &notes.tests);
    let unreached = Vec::from_iter(tests().filter(|test| test.is_unreached));
    let completion = match unreached.len() {
        _ if all.is_empty() => Completion::UNWATCHED,
        0 => Completion::Complete,
        number => Completion::Outstanding {
            tests: unreached.iter().map(|test| test.selector.clone()).collect(),
            why: format!("{} never ran", count(number, "test")),
            is_only_check: false,
        },
    };
    let mut review = Review::new(completion, selectors(ended, tests()));
    if !all.iter().all(|notes| notes.ended) {
        let died = "the runner died before its end";
        review.doubt(Some(died));
        review.problems.push(Problem::new(Code::Interrupted, died));
    }
    review.doubt(all.iter().find_map(|notes| notes.left_out.as_ref()));
    if let [first, more @ ..] = &Vec::from_iter(all.iter().flat_map(|notes| &notes.errors))[..] {
        let more =
            if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
        let message = format!("something failed outside any test: {}{more}", brief(first));
        review.problems.push(Problem::new(Code::SuiteError, message));
    }
    review.root = all.first().and_then(|notes| notes.root.clone());
    review.arguments_without_tests = all.first().and_then(|it| it.arguments_without_tests.clone());
    review.held_back_code = all.iter().any(|notes| notes.held_back_code);
    review.is_idle = all.iter().any(|notes| notes.is_idle);
    review.own_files.extend(all.into_iter().flat_map(|notes| notes.own_files));
    review
}

/// Tests with one name are noted in the order in which they are reported.
fn selectors<'a>(
    ended: Ended,
    tests: impl Iterator<Item = &'a NotedTest>,
) -> Vec<Option<Selector>> {
    // Reading a report changes the white space and the control characters in a name.
    let key =
        |texts: [&str; 2]| texts.map(|text| String::from_iter(clean(text, &[]).split_whitespace()));
    let mut by_name: HashMap<_, VecDeque<&Selector>> = HashMap::default();
    for test in tests {
        by_name.entry(key([&test.classname, &test.name])).or_default().push_back(&test.selector);
    }
    let cases = ended.run.cases_by_report();
    let keys =
        cases.map(|(report, case)| key([&report.scope(case).classname, case.name(ended.ids)]));
    keys.map(|key| by_name.get_mut(&key)?.pop_front().cloned()).collect()
}
