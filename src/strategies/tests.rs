//! The strategies on a suite that is only a list of outcomes.

use std::sync::{Mutex, MutexGuard};

use super::{Reruns, hunt, run_and_rerun};
use crate::execute::{Error, Options, OwnSelection, Results, Selection, Tests};
use crate::model::{Case, Completion, Ids, Outcome, Report, Run, Scope, Selector};
use crate::policy::Policy;
use crate::runners::driver::Obstacle;

/// Each test is `NAME=LETTERS`, with a letter for each attempt: `P`, `F`, `-` for absent, or `u` if it
/// is never reached. Those whose names start with `g` are a group, `?` has no selector, and `h` is a
/// heading over `h/…`.
struct Suite {
    tests: &'static str,
    ids: Mutex<Ids>,
    /// What each attempt was asked for.
    selections: Vec<String>,
}

fn selector(name: &str) -> Selector {
    let (group, is_heading) = (name.starts_with('g').then(|| "g".into()), name == "h");
    Selector { group, is_heading, ..Selector::new("", &Vec::from_iter(name.split('/'))) }
}

impl Suite {
    fn new(tests: &'static str) -> Self {
        Self { tests, ids: Mutex::default(), selections: Vec::new() }
    }
}

impl Tests for Suite {
    fn check_selection(&self, _: &[Selector], _: Options) -> Result<(), Obstacle> {
        Ok(())
    }

    fn run(&mut self, selection: Selection, _: Options) -> Result<Results, Error> {
        let (mut ids, mut selectors, mut unreached) = (Ids::default(), Vec::new(), Vec::new());
        let mut report = Report { scopes: vec![Scope::default()], ..Report::default() };
        for (name, letters) in self.tests.split(' ').filter_map(|test| test.split_once('=')) {
            let outcome = match (letters.as_bytes()[self.selections.len()], selection) {
                (_, Selection::Only(tests))
                    if !tests.iter().any(|it| it.holds(&selector(name))) =>
                {
                    continue;
                }
                (b'P', _) => Outcome::Passed,
                (b'F', _) => Outcome::Failed,
                (letter, _) => {
                    unreached.extend((letter == b'u').then(|| selector(name)));
                    continue;
                }
            };
            report.cases.push(Case::new(ids.push(&Scope::default(), name), 0, outcome, None));
            selectors.push((name != "?").then(|| selector(name)));
        }
        self.ids().adopt(ids).inspect(|numbers| report.renumber(numbers));
        self.selections.push(match selection {
            Selection::All => "all".into(),
            Selection::Only(tests) => {
                Vec::from_iter(tests.iter().map(|it| it.names.join("/"))).join(",")
            }
        });
        Ok(Results {
            exit_code: report.is_red().into(),
            run: Run { reports: vec![report], ..Run::default() },
            completion: match unreached.is_empty() {
                true => Completion::Complete,
                false => Completion::Outstanding { tests: unreached, why: "they never ran".into() },
            },
            selectors,
            wrote_report: true,
            own_selection: OwnSelection::Harmless,
            last_lines: Vec::new(),
        })
    }

    fn ids(&self) -> MutexGuard<'_, Ids> {
        self.ids.lock().unwrap()
    }

    fn is_told_to_stop(&self) -> bool {
        false
    }

    fn say(&self, _: &str) {}
}

#[test]
fn a_rerun_selects_the_failures_and_what_belongs_to_them() {
    for (tests, selections) in [
        ("b=FFP c=PPP a=FPP", "all b,a b"),
        // A failure that a rerun did not reach is asked for again.
        ("a=F-P b=FFP", "all a,b a,b"),
        ("g1=PPP a=PPP g2=FPP", "all g1,g2"),
        ("a=FPP b=uPP", "all all"),
        ("a=FPP b=uFP", "all all b"),
        ("a=FFP ?=FPP", "all all a"),
        ("h=F-- h/1=-PP a=PPP", "all h"),
        ("h=F-- h/1=-FP", "all h h,h/1"),
    ] {
        let mut suite = Suite::new(tests);
        run_and_rerun(&mut suite, Reruns { times: 2, limit: 9 }, &Policy::default()).unwrap();
        assert_eq!(suite.selections.join(" "), selections, "{tests}");
    }
}

#[test]
fn a_hunt_keeps_each_run_that_executed_a_test() {
    let (mut suite, mut kept) = (Suite::new("a=F-P"), Vec::new());
    hunt(&mut suite, 3, |run| kept.push(run.info.source)).unwrap();
    assert_eq!(kept, ["run 1", "run 3"]);
    assert!(hunt(&mut Suite::new("a=-P"), 2, drop).is_err());
}
