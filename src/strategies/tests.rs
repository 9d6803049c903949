//! The strategies on a suite that is only a list of outcomes.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::{Hunt, Referee, Reruns, Round, run_and_rerun};
use crate::execute::{Error, Options, Results, Selection, Tests};
use crate::model::{Case, Completion, Confirm, Ids, Outcome, Report, Run, Scope, Selector};
use crate::policy::{Opinion, Policy};
use crate::runners::driver::Obstacle;

/// Each test is `NAME=LETTERS`, with a letter for each attempt, of which the last one repeats: `P`, `F`,
/// `-` for absent, `u` if it is never reached, or `o` if it fails in a whole attempt and passes alone.
///
/// A name's first letter says more: `g` is in a group, `r` is a row of one table, `k` is a known flake, `s`
/// was steady, `n` is new, `q` is quarantined, `w` writes a file, `?` has no selector, and `h` is a heading over `h/…`.
struct Suite<'a> {
    tests: &'static str,
    ids: &'a Mutex<Ids>,
    /// What each attempt was asked for.
    selections: Vec<String>,
}

fn selector(name: &str) -> Selector {
    Selector {
        group: name.starts_with('g').then(|| "g".into()),
        shared_code: name.starts_with('r').then(|| "r".into()),
        is_heading: name == "h",
        ..Selector::new("", &Vec::from_iter(name.split('/')))
    }
}

impl<'a> Suite<'a> {
    fn new(tests: &'static str, ids: &'a Mutex<Ids>) -> Self {
        Self { tests, ids, selections: Vec::new() }
    }
}

impl Referee for Mutex<Ids> {
    fn opinion(&self, run: &Run, _: &Completion) -> Opinion {
        let ids = self.lock().unwrap();
        let is = |letter, case: &Case| case.name(&ids).starts_with(letter);
        let lets_through = run.cases().all(|case| !case.is_red() || is('q', case));
        Opinion {
            quarantined_failures: 0,
            lets_through,
            may_go_on: lets_through,
            known_flakes: run.find(|case| is('k', case)).into_iter().collect(),
            steady: run.find(|case| is('s', case) && case.was_retried()),
            new: run.find(|case| is('n', case) && case.mark().is_pass()),
        }
    }
}

/// With two reruns: what each attempt selected, and then the failures that stand, with their findings.
#[track_caller]
fn check(confirm: Confirm, cases: &[(&'static str, &str)]) {
    for (tests, wanted) in cases {
        let (ids, reruns) = (Mutex::default(), Reruns { times: 2, limit: 9, confirm, try_new: 3 });
        let mut suite = Suite::new(tests, &ids);
        let run = run_and_rerun(&mut suite, &ids, reruns, &Policy::default()).unwrap().run;
        let mut found = suite.selections.join(" ");
        for case in run.cases().filter(|case| case.is_red()) {
            found += &format!("; {}", case.name(&suite.ids()));
            found.extend(case.explanation().map(|it| format!(" {}", it.finding)));
        }
        assert_eq!(found, *wanted, "{tests}");
    }
}

impl Tests for Suite<'_> {
    fn check(&self, _: Selection, _: Options) -> Result<(), Obstacle> {
        Ok(())
    }

    fn run(&mut self, selection: Selection, _: Options) -> Result<Results, Error> {
        let (mut ids, mut selectors, mut unreached) = (Ids::default(), Vec::new(), Vec::new());
        let mut report = Report { scopes: vec![Scope::default()], ..Report::default() };
        for (name, letters) in self.tests.split(' ').filter_map(|test| test.split_once('=')) {
            let letter = letters.as_bytes()[self.selections.len().min(letters.len() - 1)];
            let outcome = match (letter, selection) {
                (_, Selection::Only(tests))
                    if !tests.iter().any(|it| it.holds(&selector(name))) =>
                {
                    continue;
                }
                (b'P', _) | (b'o', Selection::Only(_)) => Outcome::Passed,
                (b'F' | b'o', _) => Outcome::Failed,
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
            time: Duration::from_secs(1),
            run: Run { reports: vec![report], ..Run::default() },
            completion: match unreached.is_empty() {
                true => Completion::Complete,
                false => Completion::Outstanding {
                    tests: unreached,
                    why: "they never ran".into(),
                    is_only_check: false,
                },
            },
            selectors,
            wrote_report: true,
            is_driven: true,
            last_lines: Vec::new(),
        })
    }

    fn watch_checkout(&mut self) {}

    fn changed_file(&self, _: &[&str]) -> Option<String> {
        self.tests.starts_with('w').then(|| "schema.txt".into())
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
    check(
        Confirm::Never,
        &[
            ("b=FFP c=P a=FP", "all b,a b"),
            // A failure that a rerun did not reach is asked for again.
            ("a=F-P b=FFP", "all a,b a,b"),
            ("g1=P a=P g2=FP", "all g1,g2"),
            ("a=FP b=uP", "all all"),
            ("a=FP b=uFP", "all all b"),
            ("a=FFP ?=FP", "all all a"),
            ("h=F- h/1=-P a=P", "all h"),
            ("h=F- h/1=-FP", "all h h,h/1"),
            ("a=P b=o", "all b"),
        ],
    );
}

#[test]
fn a_pass_in_a_narrow_rerun_is_confirmed_by_a_whole_attempt() {
    check(
        Confirm::New,
        &[
            ("a=P b=FP", "all b all"),
            ("a=P b=FPFP", "all b all all"),
            ("a=P b=o", "all b all all; b order_dependent"),
            ("q=F b=o", "all q,b q all all; q; b order_dependent"),
            ("q=F b=FP", "all q,b q all; q"),
            // The whole attempt must execute the test.
            ("a=P b=FP-", "all b all all; b unconfirmed"),
            ("a=FP b=PPFP c=PPPF", "all a all all; c unconfirmed"),
        ],
    );
}

#[test]
fn a_failure_that_never_passes_is_not_confirmed() {
    check(Confirm::New, &[("a=P b=F", "all b b; b"), ("a=FP b=F", "all a,b b; a unconfirmed; b")]);
}

#[test]
fn a_known_flake_costs_only_its_own_rerun() {
    check(
        Confirm::New,
        &[("a=P k=FP", "all k"), ("a=FP k=FP", "all a,k all"), ("a=FP k=PPFP", "all a all k")],
    );
    check(
        Confirm::Always,
        &[("a=P k=FP", "all k all"), ("a=P k=o", "all k all all; k order_dependent")],
    );
}

#[test]
fn the_rows_of_a_table_are_cleared_only_together() {
    check(
        Confirm::Never,
        &[
            ("r1=FP r2=P a=P", "all r1,r2"),
            ("r1=FPF r2=PFP", "all r1,r2 r1,r2; r1; r2 unconfirmed"),
            ("r1=FP r2=P-", "all r1,r2 r1,r2; r1"),
        ],
    );
    // The second row needs the rest of the suite.
    check(Confirm::New, &[("a=P r1=FP r2=PFFP", "all r1,r2 r1,r2 all")]);
}

#[test]
fn a_rerun_of_changed_code_clears_nothing() {
    for confirm in [Confirm::New, Confirm::Never] {
        check(
            confirm,
            &[
                ("w=FP b=F", "all w,b; w changed_checkout; b"),
                ("w=FP b=uP", "all; w changed_checkout"),
            ],
        );
    }
}

#[test]
fn a_steady_test_that_flakes_is_measured() {
    let measured = format!("all s all{}", " s".repeat(10));
    check(
        Confirm::New,
        &[
            ("a=P s=FPPFPFP", &measured),
            ("a=P s=FPPFPFPFP", &format!("{measured}; s made_flaky")),
            // The build is red anyway.
            ("a=F s=FP", "all a,s a; a; s unconfirmed"),
        ],
    );
    check(Confirm::Never, &[("a=P s=FPF", "all s")]);
}

#[test]
fn a_new_test_is_tried_and_one_failure_stands() {
    check(
        Confirm::New,
        &[
            ("a=P n=P", "all n n n"),
            ("a=P n=PPFP", "all n n n; n new_flaky"),
            // A rerun clears nothing of a new test.
            ("a=P n=FP", "all n all n n n; n new_flaky"),
            ("a=F n=P", "all a a; a"),
        ],
    );
}

#[test]
fn a_hunt_keeps_each_run_that_executed_a_test() {
    let (ids, mut kept) = (Mutex::default(), Vec::new());
    let hunt = Hunt { times: 3, ..Hunt::default() };
    let round = |suite: &mut Suite, number| {
        Ok(Round {
            run: suite.run(Selection::All, hunt.options(number))?.run,
            last_lines: Vec::new(),
        })
    };
    hunt.rounds(&mut Suite::new("a=F-P", &ids), round, |run, _| kept.push(run.info.source))
        .unwrap();
    assert_eq!(kept, ["run 1", "run 3"]);
    assert!(hunt.rounds(&mut Suite::new("a=-P", &ids), round, |_, _| ()).is_err());
}

#[test]
fn a_hunt_for_some_tests_runs_them_as_they_are_named() {
    let (ids, hunt) = (Mutex::default(), Hunt { times: 2, ..Hunt::default() });
    let mut suite = Suite::new("a=P b=PP- c=P", &ids);
    let rounds = hunt.only(&mut suite, &["c", "b", "c"].map(String::from)).ok().unwrap();
    assert_eq!(
        (suite.selections.join(" "), rounds.not_executed),
        ("all c,b,c c,b,c".into(), vec!["b".into()])
    );
}
