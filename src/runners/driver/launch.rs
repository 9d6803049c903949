//! What a driver asks for, to start one attempt.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::context::{AttemptContext, CONSOLE, PATH_SEPARATOR};

/// Turns each line that a runner prints into what the user sees.
pub trait Reprint: Send {
    fn line(&mut self, line: &str, shown: &mut String);

    /// The runner has ended.
    fn end(&mut self, shown: &mut String);
}

/// Which of its streams a driver reads. The others go straight to the terminal, in colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Listen {
    #[default]
    Nothing,
    Output,
    Errors,
    /// As one, since only that keeps their order. They are shown on standard output.
    Both,
}

/// The name of each file in an attempt's folder, and its text.
pub type Files = Vec<(&'static str, String)>;

/// All that it takes to start one attempt.
#[derive(Default)]
pub struct Launch {
    /// The words ahead of the runner's arguments.
    pub start: Vec<String>,
    pub arguments: Arguments,
    pub variables: Vec<(&'static str, String)>,
    /// To be written first.
    pub files: Vec<(String, String)>,
    /// A command to run once they are. The attempt goes on however it ends.
    pub preparation: Vec<String>,
    /// The files, folders and globs in which the reports will be. One of them is enough.
    pub reports: Vec<PathBuf>,
    /// A report of ours, and the path at which the user asked for it.
    pub copy: Option<(PathBuf, PathBuf)>,
    pub listen: Listen,
    /// A file of ours that the user asked for on standard output.
    pub prints: Option<PathBuf>,
    /// A test that comes again in its report is a retry.
    pub has_own_reruns: bool,
    /// Its reports lie in the project, and are not the user's.
    pub removes_reports: bool,
}

impl Launch {
    pub fn words(&self) -> Vec<String> {
        [self.start.clone(), self.arguments.words()].concat()
    }

    pub fn add_file(&mut self, name: &str, text: impl Into<String>) {
        self.files.push((name.to_owned(), text.into()));
    }

    /// Seeds `Math.random`, for a runner that Node starts. The workers that it forks inherit the flag.
    pub fn seed_node(&mut self, context: AttemptContext) {
        if let Some(seed) = context.random_seed() {
            // V8 takes 0 for no seed, and nothing above 31 bits.
            self.start.insert(1, format!("--random-seed={}", seed % (1 << 30) + 1));
        }
    }

    /// For a runner whose hook writes the results. `name` is the hook's file.
    pub fn add_hook(&mut self, name: &'static str, code: &str, context: AttemptContext) {
        self.add_file(name, code);
        let settings = serde_json::json!({
            "to_the_end": context.options.to_the_end,
            "without_cache": context.options.without_cache,
            "is_rerun": context.options.is_rerun(),
            "is_exact": context.is_exact(),
            "random_seed": context.random_seed(),
        });
        self.add_file("settings.json", settings.to_string());
        self.reports.push(context.results());
    }

    /// For a hook that Python is to run ahead of the program.
    pub fn add_python_hook(&mut self, code: &str, context: AttemptContext) {
        self.add_hook("start.py", code, context);
        self.add_file("sitecustomize.py", include_str!("sitecustomize.py"));
        self.variables
            .extend(context.random_seed().map(|seed| ("MCP_QA_RANDOM_SEED", seed.to_string())));
        let theirs =
            context.machine.variable("PYTHONPATH").map(|paths| format!("{PATH_SEPARATOR}{paths}"));
        self.variables.push((
            "PYTHONPATH",
            format!("{}{}", context.folder.display(), theirs.unwrap_or_default()),
        ));
    }

    /// Adds an item to a variable that is a list.
    pub fn add_to(
        &mut self,
        name: &'static str,
        separator: char,
        item: &str,
        context: AttemptContext,
    ) {
        let theirs = context.machine.variable(name);
        self.variables
            .push((name, theirs.map_or(item.to_owned(), |it| format!("{it}{separator}{item}"))));
    }

    pub fn console(&self, context: AttemptContext) -> Option<PathBuf> {
        (self.listen != Listen::Nothing).then(|| context.folder.join(CONSOLE))
    }
}
