//! How a runner is asked for one of its tests. An id cannot do that: it may be a display name.

use serde::{Deserialize, Serialize};

/// A part that its runner does not need is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(default)]
pub struct Selector {
    /// Which of the runner's tasks has the test, such as Maven's Failsafe.
    pub task: String,
    /// Its file, package, class or binary.
    pub container: String,
    /// What the runner calls it there, from the outside in.
    pub names: Vec<String>,
    /// The tests of one group are only rerun together, since they may depend on each other.
    pub group: Option<String>,
    /// Equal for the cases that share their code, such as a function's parameters. Their names may be
    /// positions, which can shift, so only an attempt in which all of them pass clears one.
    pub shared_code: Option<String>,
    /// It may stand for a failure ahead of the tests that it holds, which is never listed as passed.
    pub is_heading: bool,
}

impl Selector {
    pub fn new(container: &str, names: &[&str]) -> Self {
        let names = names.iter().map(|name| (*name).to_owned()).collect();
        Self { container: container.to_owned(), names, ..Self::default() }
    }

    /// The same with each text changed that may hold a path.
    pub fn map_paths(&self, change: impl Fn(&str) -> String) -> Self {
        let shared_code = self.shared_code.as_deref().map(&change);
        Self { container: change(&self.container), shared_code, ..self.clone() }
    }

    pub fn holds(&self, other: &Self) -> bool {
        (&self.task, &self.container) == (&other.task, &other.container)
            && other.names.starts_with(&self.names)
    }
}
