//! The user's command: which runner it starts, and through what.

use super::earlier_steps::has_earlier_tests;
use super::later_steps::{
    later_steps, masked_later_steps, more_to_do, post_script, rest_of_script,
};
use super::programs::{find_runner, swallows_arguments, without_wrappers};
use super::script::Script;
use super::wrappers::bare_name;
use crate::model::{Case, Code, Completion, Fault, Outcome, Problem, Selector};
use crate::runners::driver::{
    Arguments, AttemptContext, Driver, Ended, Files, Launch, Machine, Obstacle, Reporting, Review,
};
use crate::runners::drivers;
use crate::runners::go::{data_race, says_data_race};
use crate::runners::was_skipped_for_a_failure;

#[derive(Debug, PartialEq)]
pub enum Refusal {
    UnknownRunner,
    /// The runner of this name needs arguments, and they would not reach it.
    OutOfReach(&'static str),
    /// The flag with which it would never end.
    Endless(String),
}

pub struct Command {
    driver: &'static Driver,
    /// The words ahead of the runner's arguments.
    start: Vec<String>,
    arguments: Arguments,
    /// Whether arguments that are added get to the runner.
    takes_arguments: bool,
    /// The runner is not the command itself, nor the last of its script, so its words are unknown.
    is_behind_wrapper: bool,
    /// `start` ends in the runner's own name, and not in a script's.
    is_direct: bool,
    /// What the command goes on to if the runner passes.
    later_steps: Option<String>,
    /// The same for a script such as `posttest`, which has run if the command exits with 0.
    post_script: Option<String>,
}

impl Command {
    /// `named` is the runner that the user says is behind the command.
    pub fn new(
        words: &[String],
        named: Option<&str>,
        machine: &dyn Machine,
    ) -> Result<Self, Refusal> {
        let script = Script::find(without_wrappers(words, machine), machine);
        let seen = match &script {
            Some(script) => Self::in_script(words, script, machine),
            None => Self::direct(words),
        };
        let command = match seen.filter(|seen| named.is_none_or(|named| named == seen.driver.name))
        {
            Some(seen) => seen,
            None => Self::hidden(words, named, script.as_ref(), machine)?,
        };
        let (driver, arguments) = (command.driver, &command.arguments);
        if !command.takes_arguments && driver.reporting != Reporting::ByVariables {
            return Err(Refusal::OutOfReach(driver.name));
        }
        // A subcommand such as `dev` comes first. Later, that word is a flag's value or a filter.
        let is_given = |flag: &&&str| match flag.starts_with('-') {
            true => arguments.has(&[flag]),
            false => arguments.all().next() == Some(flag),
        };
        match driver.endless_flags.iter().find(is_given).filter(|_| !command.is_behind_wrapper) {
            Some(flag) => Err(Refusal::Endless((*flag).to_owned())),
            None => Ok(command),
        }
    }

    fn direct(words: &[String]) -> Option<Self> {
        let (driver, length) = find_runner(words)?;
        let (start, arguments) = (words[..length].to_vec(), Arguments::new(&[], &words[length..]));
        Some(Self {
            driver,
            start,
            arguments,
            takes_arguments: true,
            is_behind_wrapper: false,
            is_direct: true,
            later_steps: None,
            post_script: None,
        })
    }

    /// Arguments reach only a script's last command.
    fn in_script(words: &[String], script: &Script, machine: &dyn Machine) -> Option<Self> {
        let last = script.commands.as_ref()?.last()?;
        let (driver, length) = find_runner(last)?;
        let arguments = Arguments::new(&last[length..], &script.arguments);
        let may_stop_early = has_earlier_tests(script, Some(driver), machine);
        Some(Self {
            driver,
            start: script_start(words, script, machine),
            takes_arguments: arguments.can_grow(),
            arguments,
            is_behind_wrapper: false,
            is_direct: false,
            later_steps: may_stop_early.then(rest_of_script),
            post_script: post_script(script),
        })
    }

    fn hidden(
        words: &[String],
        named: Option<&str>,
        script: Option<&Script>,
        machine: &dyn Machine,
    ) -> Result<Self, Refusal> {
        let commands = script.and_then(|script| script.commands.as_ref());
        let inside = commands.into_iter().flatten().find_map(|words| find_runner(words));
        let by_name = drivers().find(|driver| Some(driver.name) == named);
        let driver = by_name.or(inside.map(|(driver, _)| driver)).ok_or(Refusal::UnknownRunner)?;
        let last = match script {
            Some(_) => commands
                .filter(|_| inside.is_none())
                .and_then(|commands| commands.last())
                .map(|words| &words[..]),
            None => Some(words),
        };
        let (start, arguments) = match script {
            Some(script) => {
                (script_start(words, script, machine), Arguments::new(&[], &script.arguments))
            }
            // A wrapper's own words are not the driver's to remove.
            None => (words.to_vec(), Arguments::default()),
        };
        Ok(Self {
            driver,
            start,
            arguments,
            takes_arguments: driver.reporting != Reporting::ByVariables
                && last.is_some_and(|words| !swallows_arguments(words, machine)),
            is_behind_wrapper: true,
            is_direct: false,
            later_steps: Some(more_to_do(&bare_name(&words[0]))),
            post_script: None,
        })
    }

    pub fn runner(&self) -> &'static str {
        self.driver.name
    }

    /// The whole command, with what it takes to get its results.
    pub fn launch(&self, context: AttemptContext) -> Result<Launch, Obstacle> {
        let is_last_step = self.later_steps.is_none() && self.post_script.is_none();
        let mut launch = Launch {
            arguments: self.arguments.clone(),
            is_behind_wrapper: self.is_behind_wrapper,
            holds_back_code: context.options.to_the_end && is_last_step,
            start: self.is_direct.then(|| self.start.clone()),
            ..Launch::default()
        };
        (self.driver.prepare)(&mut launch, context)?;
        Ok(launch)
    }

    /// The same, narrowed to these tests.
    pub fn launch_only(
        &self,
        tests: &[Selector],
        context: AttemptContext,
    ) -> Result<Launch, Obstacle> {
        if self.is_behind_wrapper || !self.takes_arguments {
            return Err(format!("{} is behind {}", self.runner(), bare_name(&self.start[0])));
        }
        // Each measuring rerun would go on to it.
        if let Some(step) = &self.post_script {
            return Err(step.clone());
        }
        let mut launch = self.launch(context)?;
        (self.driver.select)(&mut launch, tests, context)?;
        Ok(launch)
    }

    pub fn words(&self, launch: &Launch) -> Vec<String> {
        let Arguments { own, rest, .. } =
            if self.takes_arguments { &launch.arguments } else { &self.arguments };
        // An assignment in the command would replace the variable that was added to.
        let start = self.start.iter().map(|word| {
            let added = launch
                .additions
                .iter()
                .find(|(name, _)| word.split_once('=').is_some_and(|(set, _)| set == *name));
            added.map_or(word.clone(), |(_, addition)| format!("{word}{addition}"))
        });
        start.chain(own.iter().chain(rest).cloned()).collect()
    }

    /// Files to add to the attempt's folder before its reports are read.
    pub fn translate(&self, context: AttemptContext) -> Files {
        self.driver.translate.map_or(Vec::new(), |translate| translate(context))
    }

    /// The driver's review, with what the command around the runner adds to it.
    pub fn review(&self, ended: Ended) -> Review {
        let mut review = (self.driver.review)(ended);
        if !ended.has_failure() {
            // With no failure to stop at, the runner was cut short by something else.
            let cut_short =
                review.completion.why_incomplete().filter(|_| review.problems.is_empty());
            review.problems.extend(cut_short.map(|why| Problem::new(Code::Interrupted, why)));
            // That problem says all that is wrong, and a command that passed has got to its end.
            if ended.exit_code == 0 || review.completion != Completion::UNWATCHED {
                review.completion = Completion::Complete;
            }
            return review;
        }
        // A script may skip steps and still exit with 0, unless the runner itself told it all is well.
        let has_gone_on = ended.exit_code == 0 && ended.launch.ignores_failures;
        let post_script = self.post_script.clone().filter(|_| ended.exit_code != 0);
        let later_steps = post_script.or(self.later_steps.clone().filter(|_| !has_gone_on));
        let is_explained = ended.exit_code == 0
            || ended.exit_code == self.driver.failure_code && !review.held_back_code;
        let unexplained = (!is_explained)
            .then(|| format!("failed tests do not explain the exit code {}", ended.exit_code));
        review.doubt(skipped_dependents(ended).or(later_steps).or(unexplained));
        review
    }

    /// The code that the command would have exited with, had none been held back.
    pub fn own_exit_code(&self, code: i64, review: &Review) -> i64 {
        if code == 0 && review.held_back_code { self.driver.failure_code } else { code }
    }
}

/// What can be found of a command that no driver runs.
pub fn review_without_driver(words: &[String], ended: Ended) -> Review {
    let shows_race = |fault: &Fault| {
        says_data_race(fault.details.original()) || says_data_race(fault.message.original())
    };
    let has_race = ended.failures().any(|(_, case)| case.faults().any(shows_race));
    let machine = ended.context.machine;
    let later_steps = match ended.exit_code {
        0 => masked_later_steps(words, machine).filter(|_| ended.has_failure()),
        _ => later_steps(words, machine),
    };
    let has_passed = ended.exit_code == 0 && !ended.has_failure();
    let completion = if has_passed { Completion::Complete } else { Completion::UNWATCHED };
    let completion = completion.or_left_out(skipped_dependents(ended).or(later_steps));
    let selectors = vec![None; ended.run.cases().count()];
    Review {
        problems: Vec::from_iter(has_race.then(data_race)),
        ..Review::new(completion, selectors)
    }
}

fn skipped_dependents(ended: Ended) -> Option<String> {
    let is_dependent = |case: &Case| {
        case.outcome() == Outcome::Skipped
            && case.faults().any(|skip| was_skipped_for_a_failure(skip.message.original()))
    };
    (ended.has_failure() && ended.run.cases().any(is_dependent))
        .then(|| "tests that depend on a failed one were skipped".into())
}

fn script_start(words: &[String], script: &Script, machine: &dyn Machine) -> Vec<String> {
    [&words[..words.len() - without_wrappers(words, machine).len()], &script.start].concat()
}
