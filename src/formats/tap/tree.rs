//! Test points to tests: subtests and their parents, and whether each plan was met.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::entry::Entry;
use super::remark::{Directive, steady_lengths};
use crate::formats::builder::{Builder, bounded};
use crate::formats::error::{Cause, DEEPEST};
use crate::formats::pending_tests::PendingTests;
use crate::formats::tally::check_id_bytes;
use crate::model::{Code, Outcome, Problem, Runner};
use crate::text::{brief, count};

/// A parent, which is named only after its subtests.
#[derive(Default)]
struct Parent {
    outer: usize,
    name: String,
}

/// The test points under one plan.
#[derive(Default)]
struct Level {
    /// An index in the parents. 0 means that it has no parent.
    parent: usize,
    plan: Option<usize>,
    /// The plan came after the points, so no more can follow.
    is_closed: bool,
    points: usize,
    /// 0 if the points' numbers are those from 1 on, in any order.
    numbers: u64,
    /// How many tests came before it, and how many failures of any kind.
    before: (usize, usize),
}

pub struct Tree<'b> {
    pub builder: &'b mut Builder,
    levels: Vec<Level>,
    parents: Vec<Parent>,
    tests: PendingTests<usize>,
    failed_parents: usize,
    /// The parents that failed only through their subtests. Node counts them too, but not its suites.
    echoing_parents: usize,
    declared_failures: usize,
    /// How many failures came before the last verdict of a harness.
    judged_failures: usize,
    seconds: Option<f64>,
}

impl<'b> Tree<'b> {
    pub fn new(builder: &'b mut Builder) -> Self {
        let (parents, tests) = (vec![Parent::default()], PendingTests::default());
        Self {
            builder,
            levels: Vec::new(),
            parents,
            tests,
            failed_parents: 0,
            echoing_parents: 0,
            declared_failures: 0,
            judged_failures: 0,
            seconds: None,
        }
    }

    pub fn has_plan(&self) -> bool {
        self.levels.iter().any(|level| level.plan.is_some())
    }

    /// Whether the plan is met once `more` points have been added.
    pub fn is_complete(&self, more: usize) -> bool {
        matches!(&self.levels[..], [only] if only.plan == Some(only.points + more))
    }

    /// Whether a plan came first in the outermost stream, and how many points that stream has.
    pub fn progress(&self) -> (bool, usize) {
        let open = self.levels.first().filter(|level| !level.is_closed);
        open.map_or((false, 0), |level| (level.plan.is_some(), level.points))
    }

    pub fn plan(&mut self, depth: usize, points: usize) -> Result<(), Cause> {
        self.abandon(depth + 1);
        if self.level(depth)?.plan.is_some() {
            self.begin_again(depth);
        }
        let level = self.level(depth)?;
        (level.plan, level.is_closed) = (Some(points), level.points > 0);
        Ok(())
    }

    pub fn add(&mut self, mut entry: Entry) -> Result<(), Cause> {
        let (depth, outcome, seconds) = (entry.depth, entry.outcome(), entry.seconds());
        self.builder.count(outcome)?;
        self.abandon(depth + 2);
        let subtests = (self.levels.len() == depth + 2).then(|| self.levels.pop()).flatten();
        let level = self.level(depth)?;
        if level.is_closed || level.plan == Some(level.points) && entry.number == Some(1) {
            self.begin_again(depth);
        }
        let level = self.level(depth)?;
        level.points += 1;
        let number = entry.number.unwrap_or(level.points);
        level.numbers =
            level.numbers.wrapping_add(scramble(number)).wrapping_sub(scramble(level.points));
        let (parent, name) = (level.parent, entry.take_name(number));
        if depth == 0 {
            self.seconds = self.seconds.into_iter().chain(seconds).reduce(|sum, more| sum + more);
        }
        if let Some(subtests) = &subtests {
            self.check_plan(subtests, &format!("\"{}\"", brief(&name)));
        }
        match subtests.filter(|level| self.tests.len() > level.before.0) {
            Some(subtests) => self.add_parent(entry, name, &subtests),
            None if entry.diagnosis.is_suite && !outcome.is_red() => {}
            None => {
                let attempt = entry.into_complaint().into_attempt(outcome, seconds, &name);
                self.tests.push(parent, &name, attempt);
            }
        }
        Ok(())
    }

    fn add_parent(&mut self, entry: Entry, name: String, subtests: &Level) {
        // Perl's harness looks only at the parent. Node, which adds a block, counts the subtests.
        if entry.directive == Some(Directive::Todo) && !entry.diagnosis.has_block {
            self.tests.skip_failures_from(subtests.before.0);
        }
        let has_own_failure = self.failures() == subtests.before.1
            || !["", "subtestsFailed"].contains(&&*entry.diagnosis.failure_type);
        if entry.outcome().is_red() && has_own_failure {
            self.failed_parents += 1;
            let cause = entry.into_complaint().into_cause();
            self.builder.failed_outside(&format!("\"{}\"", brief(&name)), &cause);
        } else if entry.outcome().is_red() && !entry.diagnosis.is_suite {
            self.echoing_parents += 1;
        }
        self.parents[subtests.parent].name = name;
    }

    /// A stream that has only its version line has begun too.
    pub fn begin_stream(&mut self) {
        self.end_stream();
        self.levels.push(Level::default());
    }

    pub fn interrupted(&mut self, message: String) {
        self.builder.problem_unless_known(Problem::new(Code::Interrupted, message));
    }

    pub fn declare_failures(&mut self, count: usize) {
        self.declared_failures = self.declared_failures.saturating_add(count);
    }

    /// A harness has judged the program that wrote the stream. Says whether that shows a failure.
    pub fn end_program(&mut self) -> bool {
        self.end_stream();
        let failures = self.failures();
        std::mem::replace(&mut self.judged_failures, failures) < failures
    }

    pub fn declare_any_failure(&mut self) {
        self.declared_failures = self.declared_failures.max(1);
    }

    pub fn finish(mut self) -> Result<(), Cause> {
        self.end_stream();
        let shown = self.failures() + self.echoing_parents;
        self.builder.check_count("the report", self.declared_failures, shown);
        self.builder.add_seconds(self.seconds);
        // A parent comes after those around it.
        let mut paths: Vec<Arc<str>> = Vec::with_capacity(self.parents.len());
        let mut path_bytes = 0;
        let parents = self.parents.iter().map(|parent| (parent.outer, &*parent.name));
        for ((outer, name), length) in parents.clone().zip(steady_lengths(parents)) {
            let name = &name[..length];
            let path = paths.push_mut(match paths.get(outer).filter(|outer| !outer.is_empty()) {
                Some(outer) if name.is_empty() => outer.clone(),
                Some(outer) => bounded(&format!("{outer} > {name}")),
                None => bounded(name),
            });
            path_bytes += path.len();
            check_id_bytes(path_bytes)?;
        }
        let mut lengths = steady_lengths(self.tests.names()).into_iter();
        self.tests.add_to(self.builder, |builder, parent, name| {
            let name = &name[..lengths.next().unwrap_or(name.len())];
            (builder.scope(Runner::Tap, &paths[parent], "", ""), name)
        })
    }

    /// Streams may have been joined into one file, and a subtest may use two libraries that each
    /// write their own. Each stream must meet its plan.
    fn begin_again(&mut self, depth: usize) {
        let Level { parent, before, .. } = self.levels[depth];
        let next = Level { parent, before, ..Level::default() };
        let ended = std::mem::replace(&mut self.levels[depth], next);
        self.check_plan(&ended, if depth == 0 { "the report" } else { "a subtest" });
    }

    fn end_stream(&mut self) {
        self.abandon(1);
        if let Some(level) = self.levels.pop() {
            self.check_plan(&level, "the report");
        }
    }

    fn failures(&self) -> usize {
        self.tests.red + self.failed_parents
    }

    /// The level at `depth`, which is opened if it is new.
    fn level(&mut self, depth: usize) -> Result<&mut Level, Cause> {
        if depth >= DEEPEST {
            return Err(Cause::TooDeep);
        }
        while self.levels.len() <= depth {
            // A line that is indented far starts many groups at once.
            if self.levels.len() < depth {
                self.builder.count(Outcome::Passed)?;
            }
            let parent = self.levels.last().map_or(0, |outer| {
                self.parents.push(Parent { outer: outer.parent, name: String::new() });
                self.parents.len() - 1
            });
            let before = (self.tests.len(), self.failures());
            self.levels.push(Level { parent, before, ..Level::default() });
        }
        Ok(&mut self.levels[depth])
    }

    /// Keeps only the first `levels`. The parents of the others never got their test point.
    fn abandon(&mut self, levels: usize) {
        if self.levels.len() > levels {
            self.levels.truncate(levels);
            self.interrupted("a group of subtests never ended".into());
        }
    }

    fn check_plan(&mut self, level: &Level, what: &str) {
        let ran = count(level.points, "test");
        self.interrupted(match level.plan {
            None => format!("{what} has no plan after {ran}, so it may have been cut short"),
            Some(planned) if planned != level.points => {
                format!("{what} planned {planned} but ran {ran}")
            }
            Some(planned) if level.numbers != 0 => {
                format!("{what} does not have each test number from 1 to {planned}")
            }
            Some(_) => return,
        });
    }
}

fn scramble(number: usize) -> u64 {
    xxh3_64(&number.to_le_bytes())
}
