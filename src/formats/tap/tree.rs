//! Test points to tests: subtests and their parents, and whether each plan was met.

use std::sync::Arc;

use super::diagnosis::Diagnosis;
use crate::formats::builder::{Builder, bounded};
use crate::formats::error::{Cause, DEEPEST};
use crate::formats::waiting::Waiting;
use crate::model::{Code, Outcome, Problem, Runner};
use crate::text::{brief, count};

/// A test point with all that was said about it.
pub struct Entry {
    pub depth: usize,
    pub number: Option<usize>,
    /// Empty if it has no description.
    pub name: String,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    pub diagnosis: Diagnosis,
}

/// A parent, which is named only after its subtests.
#[derive(Default)]
struct Parent {
    outer: usize,
    name: String,
}

/// The test points under one plan.
#[derive(Default)]
struct Level {
    /// An index in the parents, of which the first stands for none.
    parent: usize,
    plan: Option<usize>,
    /// The plan came after the points, so no more can follow.
    is_closed: bool,
    points: usize,
    highest: usize,
    has_zero: bool,
    /// How many tests came before it, and how many failures of any kind.
    before: (usize, usize),
}

pub struct Tree<'b> {
    pub builder: &'b mut Builder,
    levels: Vec<Level>,
    parents: Vec<Parent>,
    tests: Waiting<usize>,
    failed_parents: usize,
}

impl<'b> Tree<'b> {
    pub fn new(builder: &'b mut Builder) -> Self {
        let (parents, tests) = (vec![Parent::default()], Waiting::default());
        Self { builder, levels: Vec::new(), parents, tests, failed_parents: 0 }
    }

    pub fn has_plan(&self) -> bool {
        self.levels.iter().any(|level| level.plan.is_some())
    }

    /// Whether the plan is met once `more` points have been added.
    pub fn is_complete(&self, more: usize) -> bool {
        matches!(&self.levels[..], [only] if only.plan == Some(only.points + more))
    }

    pub fn plan(&mut self, depth: usize, points: usize) -> Result<(), Cause> {
        // Streams may have been joined into one file.
        if depth == 0 && self.levels.first().is_some_and(|level| level.plan.is_some()) {
            self.end_stream();
        }
        self.abandon(depth + 1);
        let level = self.level(depth)?;
        if level.plan.replace(points).is_some() {
            self.interrupted("a subtest has two plans".into());
        } else {
            level.is_closed = level.points > 0;
        }
        Ok(())
    }

    pub fn add(&mut self, entry: Entry) -> Result<(), Cause> {
        let Entry { depth, number, name, outcome, seconds, diagnosis } = entry;
        if depth == 0 && self.levels.len() == 1 && self.levels[0].is_closed {
            self.end_stream();
        }
        self.abandon(depth + 2);
        let subtests = (self.levels.len() == depth + 2).then(|| self.levels.pop()).flatten();
        let level = self.level(depth)?;
        level.points += 1;
        let number = number.unwrap_or(level.points);
        (level.highest, level.has_zero) =
            (level.highest.max(number), level.has_zero || number == 0);
        let (parent, name) =
            (level.parent, if name.is_empty() { number.to_string() } else { name });
        if depth == 0 {
            self.builder.add_seconds(seconds);
        }
        if let Some(subtests) = &subtests {
            self.check_plan(subtests, &format!("\"{}\"", brief(&name)));
        }
        let Some(subtests) = subtests.filter(|level| self.tests.len() > level.before.0) else {
            let attempt = diagnosis.into_complaint().into_attempt(outcome, seconds, &name);
            self.tests.push(parent, &name, attempt);
            return Ok(());
        };
        let has_own_failure = self.failures() == subtests.before.1
            || !["", "subtestsFailed"].contains(&&*diagnosis.failure_type);
        if outcome.is_red() && has_own_failure {
            self.failed_parents += 1;
            let cause = diagnosis.into_complaint().into_cause();
            self.builder.failed_outside(&format!("\"{}\"", brief(&name)), &cause);
        }
        self.parents[subtests.parent].name = name;
        Ok(())
    }

    /// A stream that has only its version line has begun too.
    pub fn begin_stream(&mut self) {
        self.end_stream();
        self.levels.push(Level::default());
    }

    pub fn interrupted(&mut self, message: String) {
        self.builder.problem_unless_known(Problem::new(Code::Interrupted, message));
    }

    pub fn finish(mut self) {
        self.end_stream();
        // A parent comes after those around it.
        let mut paths: Vec<Arc<str>> = Vec::with_capacity(self.parents.len());
        for Parent { outer, name } in &self.parents {
            paths.push(match paths.get(*outer).filter(|outer| !outer.is_empty()) {
                Some(outer) if name.is_empty() => outer.clone(),
                Some(outer) => bounded(&format!("{outer} > {name}")),
                None => bounded(name),
            });
        }
        self.tests.add_to(self.builder, |builder, parent, _| {
            (builder.scope(Runner::Tap, &paths[parent], "", ""), 0)
        });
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
            Some(planned) if level.highest > planned || level.has_zero => {
                format!("{what} has a test number outside its plan of {planned}")
            }
            Some(_) => return,
        });
    }
}
