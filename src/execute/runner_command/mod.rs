//! A runner's own command, and what its driver makes of it for each attempt.

#[cfg(test)]
mod tests;

use crate::model::{Case, Code, Completion, Outcome, Problem, Selector};
use crate::runners::driver::{
    Arguments, AttemptContext, Driver, Ended, Launch, Obstacle, Review, TestOrder,
};
use crate::runners::{drivers, was_skipped_for_a_failure};

#[derive(Clone)]
pub struct RunnerCommand {
    pub driver: &'static Driver,
    /// The words ahead of the runner's arguments.
    start: Vec<String>,
    pub arguments: Arguments,
}

impl RunnerCommand {
    /// The first `length` of the `words` start the `program`, as an interpreter with its script does.
    /// `None` unless that is a runner which is asked to execute tests.
    pub fn new(program: &str, words: &[String], length: usize) -> Option<Self> {
        let rest = words.get(length..)?.iter().map(String::as_str);
        let bare = Vec::from_iter([program].into_iter().chain(rest));
        drivers().find_map(|driver| {
            let (start, arguments) = words.split_at(length - 1 + (driver.recognise)(&bare)?);
            let arguments = Arguments::new(arguments);
            let is_idle = arguments.has(driver.idle_flags);
            (!is_idle).then(|| Self { driver, start: start.to_vec(), arguments })
        })
    }

    /// The same with each of its words changed.
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        let all = |words: &[String]| Vec::from_iter(words.iter().map(|word| change(word)));
        let arguments = Arguments::new(&all(&self.arguments.words()));
        Self { driver: self.driver, start: all(&self.start), arguments }
    }

    /// The flag or the subcommand with which it would never end.
    pub fn endless_flag(&self) -> Option<&'static str> {
        // A subcommand such as `dev` comes first. Later, that word is a flag's value or a filter.
        self.driver.endless_flags.iter().copied().find(|flag| match flag.starts_with('-') {
            true => self.arguments.has(&[flag]),
            false => self.arguments.all().next() == Some(flag),
        })
    }

    /// All that it asks for, or only these tests, with what it takes to get the results.
    pub fn launch(
        &self,
        only: Option<&[Selector]>,
        context: AttemptContext,
    ) -> Result<Launch, Obstacle> {
        let (start, arguments) = (self.start.clone(), self.arguments.clone());
        let mut launch = Launch { start, arguments, ..Launch::default() };
        (self.driver.prepare)(&mut launch, context)?;
        if let (TestOrder::Shuffled(flags), Some(seed)) =
            (self.driver.abilities.order, context.options.conditions.shuffle)
        {
            launch.arguments.own.splice(..0, flags(seed));
        }
        if let Some(tests) = only {
            (self.driver.select)(&mut launch, tests, context)?;
        }
        Ok(launch)
    }

    /// The driver's review, with what holds for every runner.
    pub fn review(&self, ended: Ended) -> Review {
        let mut review = (self.driver.review)(ended);
        if !ended.has_failure() {
            // With no failure to stop at, the runner was cut short by something else.
            let cut_short =
                review.completion.why_incomplete().filter(|_| review.problems.is_empty());
            review.problems.extend(cut_short.map(|why| Problem::new(Code::Interrupted, why)));
            // That problem says all that is wrong, and a runner that passed has got to its end.
            if ended.exit_code == 0 || review.completion != Completion::UNWATCHED {
                review.completion = Completion::Complete;
            }
            return review;
        }
        let is_explained = ended.exit_code == 0
            || self.driver.failure_codes.contains(&ended.exit_code) && !review.held_back_code;
        let unexplained = (!is_explained)
            .then(|| format!("failed tests do not explain the exit code {}", ended.exit_code));
        review.doubt(skipped_dependents(ended).or(unexplained));
        review
    }

    /// The code that the runner would have exited with, had none been held back.
    pub fn own_exit_code(&self, code: i64, review: &Review) -> i64 {
        if code == 0 && review.held_back_code { *self.driver.failure_codes.start() } else { code }
    }
}

fn skipped_dependents(ended: Ended) -> Option<String> {
    let is_dependent = |case: &Case| {
        case.outcome() == Outcome::Skipped
            && case.faults().any(|skip| was_skipped_for_a_failure(skip.message.original()))
    };
    ended
        .run
        .cases()
        .any(is_dependent)
        .then(|| "tests that depend on a failed one were skipped".into())
}
