//! What a driver must say of an attempt, beyond its reports.

use std::path::PathBuf;

use crate::model::{Completion, Problem, Selector};

#[derive(Debug)]
pub struct Review {
    pub completion: Completion,
    /// One for each of the run's cases, in their order. `None` where nothing selects the test.
    pub selectors: Vec<Option<Selector>>,
    /// What failed outside the tests.
    pub problems: Vec<Problem>,
    /// The user's own reports and coverage files, which a rerun would overwrite.
    pub own_files: Vec<PathBuf>,
    /// The runner would have exited with its code for failed tests, and was kept from doing so.
    pub held_back_code: bool,
    /// If its ids are made from paths: the folder that those start at, and what joins their parts.
    pub root: Option<(PathBuf, String)>,
    /// It was not asked for tests alone, so it may have none.
    pub may_be_empty: bool,
    /// It turned out not to have been asked for any test.
    pub is_idle: bool,
    /// To which the names of tests can be added, for a command that runs just those.
    pub arguments_without_tests: Option<Vec<String>>,
}

impl Review {
    pub fn new(completion: Completion, selectors: Vec<Option<Selector>>) -> Self {
        Self {
            completion,
            selectors,
            problems: Vec::new(),
            own_files: Vec::new(),
            held_back_code: false,
            root: None,
            may_be_empty: false,
            is_idle: false,
            arguments_without_tests: None,
        }
    }

    pub fn doubt(&mut self, left_out: Option<impl Into<String>>) {
        self.completion = self.completion.clone().or_left_out(left_out);
    }
}
