//! The same tests again and again, to find those that do not always agree.

use super::invocations::Outcome;
use super::lookup::{
    KnownTest, Miss, experiment, known_tests, list, named, no_tests, shuffled_place,
};
use crate::execute::{Conditions, Error, Options, Results, Selection, Tests};
use crate::identity::{Fit, TestName};
use crate::model::{Code, Level, Problem, Run, Selector};
use crate::runners::driver::{Discovery, TestOrder};
use crate::text::{Masked, count};

/// A test, with the index of the name that it was asked for by.
type Named = (usize, KnownTest);

#[derive(Clone, Copy, Debug, Default)]
pub struct Hunt {
    pub times: usize,
    /// A hunt that shuffles has one.
    pub seed: Option<u32>,
    pub shuffles: bool,
    /// It gives a verdict, so a test that only holds a name within one of its words does not stand in for it.
    pub checks: bool,
    /// Those of every round.
    pub conditions: Conditions,
}

/// What came of running the tests once.
pub struct Round {
    /// With its exit code, and the problems that it shows.
    pub run: Run,
    /// Of its output, which is hidden.
    pub last_lines: Vec<Masked>,
}

/// What came of a hunt for some tests.
#[derive(Default)]
pub struct Rounds {
    pub runs: Vec<Run>,
    pub problems: Vec<Problem>,
    /// The names of those that a round did not execute.
    pub not_executed: Vec<String>,
}

impl Hunt {
    /// With this as its seed, a hunt of one round repeats the round that has this `number`.
    pub fn seed_of(&self, number: usize) -> Option<u32> {
        self.seed.map(|seed| seed.wrapping_add(if self.shuffles { number as u32 - 1 } else { 0 }))
    }

    fn conditions_of(&self, number: usize) -> Conditions {
        let seed = self.seed_of(number);
        let conditions = seed.map_or(self.conditions, |seed| self.conditions.seeded(seed));
        Conditions { shuffle: seed.filter(|_| self.shuffles), ..conditions }
    }

    /// For the whole command, and for each of its invocations.
    pub fn options(&self, number: usize) -> Options {
        let conditions = self.conditions_of(number);
        Options {
            to_the_end: true,
            without_cache: true,
            is_quiet: true,
            conditions,
            ..Options::default()
        }
    }

    /// Hands `keep` each run that executed a test, and returns the problems that the user must know of.
    pub fn rounds<T: Tests + ?Sized>(
        &self,
        tests: &mut T,
        mut round: impl FnMut(&mut T, usize) -> Result<Round, Error>,
        mut keep: impl FnMut(Run, usize),
    ) -> Result<Vec<Problem>, Error> {
        let (mut problems, mut red_runs) = (Vec::new(), 0);
        for number in 1..=self.times {
            if tests.is_told_to_stop() {
                break;
            }
            tests.say(&format!(
                "Run {number} of {}, {} so far",
                self.times,
                count(red_runs, "red run")
            ));
            let Round { mut run, last_lines } = round(tests, number)?;
            if run.cases().all(|case| !case.mark().is_execution()) && number == 1 {
                return Err(no_tests(&run, &last_lines));
            }
            run.info.source = format!("run {number}");
            let has_failed = run.info.exit_codes.iter().any(|code| *code != 0);
            red_runs += usize::from(has_failed || run.cases().any(|case| case.is_red()));
            let found =
                run.problems.iter().chain(run.reports.iter().flat_map(|report| &report.problems));
            let is_told = |it: &&Problem| {
                it.level == Level::Deny
                    || number == 1 && [Code::NoResults, Code::NotTried].contains(&it.code)
            };
            problems.extend(found.filter(is_told).map(|it| it.clone().in_report(&run.info.source)));
            if run.cases().any(|case| case.mark().is_execution()) {
                keep(run, number);
            }
        }
        Ok(problems)
    }

    /// One invocation's part of a round. A hunt that shuffles keeps in `known` what it learns of its tests.
    pub fn invocation(
        &self,
        tests: &mut dyn Tests,
        number: usize,
        known: &mut Vec<KnownTest>,
    ) -> Result<Results, Error> {
        let (abilities, options) = (tests.abilities(), self.options(number));
        if !self.shuffles || matches!(abilities.order, TestOrder::Own | TestOrder::Shuffled(_)) {
            let mut results = tests.run(Selection::All, options)?;
            results.run.problems.extend(self.unshuffled(tests));
            return Ok(results);
        } else if known.is_empty() {
            let (results, was_run) = list(tests, None)?;
            *known = known_tests(&results);
            if was_run || known.is_empty() {
                return Ok(results);
            }
        }
        self.run_exactly(
            tests,
            Vec::from_iter(known.iter().filter_map(|test| test.selector.clone())),
            number,
        )
    }

    fn unshuffled(&self, tests: &dyn Tests) -> Option<Problem> {
        let message = "--shuffle is ignored, since this runner keeps its own order";
        (self.shuffles && matches!(tests.abilities().order, TestOrder::Own))
            .then(|| Problem::new(Code::NotTried, message))
    }

    fn run_exactly(
        &self,
        tests: &mut dyn Tests,
        mut selected: Vec<Selector>,
        number: usize,
    ) -> Result<Results, Error> {
        let conditions = Conditions { is_exact: true, ..self.conditions_of(number) };
        if let Some(seed) = conditions.shuffle {
            selected.sort_by_cached_key(|test| shuffled_place(test, seed));
        }
        tests.run(Selection::Only(&selected), experiment(conditions, None))
    }

    /// All its rounds, of just the tests with these `names`.
    pub fn only(&self, tests: &mut dyn Tests, names: &[String]) -> Result<Rounds, Miss> {
        let (wanted, mut first) = self.find(tests, names)?;
        let selected =
            wanted.iter().map(|(_, test)| test.selector.clone()).collect::<Option<Vec<_>>>();
        let advice = "Leave out --only, and narrow the command itself.";
        let selected = selected
            .ok_or_else(|| Error::new("the command gives no way to select tests", advice))?;
        let (mut runs, mut not_executed) = (Vec::new(), Vec::new());
        let mut round = |tests: &mut dyn Tests, number| {
            let mut results = first
                .take()
                .map_or_else(|| self.run_exactly(tests, selected.clone(), number), Ok)?;
            let left_out = wanted.iter().filter(|(_, test)| !test.mark(&results).is_execution());
            not_executed.extend(left_out.map(|(name, _)| names[*name].clone()));
            let last_lines = std::mem::take(&mut results.last_lines);
            let mut run = Outcome::of_one_attempt(results).run;
            // Some runners list the tests that were not selected as skipped.
            run.reports
                .iter_mut()
                .for_each(|report| report.cases.retain(|case| case.mark().is_execution()));
            Ok(Round { run, last_lines })
        };
        let problems =
            self.rounds(tests, |tests, number| round(tests, number), |run, _| runs.push(run));
        not_executed.sort_unstable();
        not_executed.dedup();
        let mut problems = match problems {
            Err(_) if !not_executed.is_empty() => Vec::new(),
            problems => problems?,
        };
        problems.extend(self.unshuffled(tests));
        Ok(Rounds { runs, problems, not_executed })
    }

    /// Each test that is named, with the index of its name, and the first round if finding them has made it.
    fn find(
        &self,
        tests: &mut dyn Tests,
        names: &[String],
    ) -> Result<(Vec<Named>, Option<Results>), Miss> {
        if let Discovery::Id(selectors) = tests.abilities().discovery {
            let guess = |name: &String| {
                let as_id = TestName::new(name).as_ids.into_iter().next();
                selectors(as_id.as_ref().unwrap_or(name))
            };
            if let Ok(results) = self.run_exactly(tests, names.iter().flat_map(guess).collect(), 1)
                && let Ok(wanted) = self.all_named(names, &results, tests)
            {
                return Ok((wanted, Some(results)));
            }
        }
        let (results, was_run) = list(tests, None)?;
        let name = match self.all_named(names, &results, tests) {
            Ok(wanted) => return Ok((wanted, None)),
            Err(name) => name,
        };
        let is_split = names.chunks(1).any(|other| self.all_named(other, &results, tests).is_ok());
        Err(match Miss::absent(name, (&results, was_run), &tests.ids()) {
            Miss::Absent { name, .. } if is_split => Miss::Apart(name),
            miss => miss,
        })
    }

    /// An error is a name that fits no test.
    fn all_named<'n>(
        &self,
        names: &'n [String],
        results: &Results,
        tests: &dyn Tests,
    ) -> Result<Vec<(usize, KnownTest)>, &'n str> {
        let (known, mut wanted) = (known_tests(results), Vec::new());
        for (index, name) in names.iter().enumerate() {
            let found = Some(named(
                name,
                if self.checks { Fit::Words } else { Fit::Part },
                &known,
                &tests.ids(),
            ))
            .filter(|found| !found.is_empty());
            wanted
                .extend(found.ok_or(&**name)?.into_iter().map(|test| (index, known[test].clone())));
        }
        Ok(wanted)
    }
}
