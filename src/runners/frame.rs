//! One line of a stack trace, as a file and a line number.

use crate::text::tidy_path;

const SOURCE_FILES: [&str; 38] = [
    "py", "rs", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "go", "rb",
    "php", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "m", "mm", "swift", "exs", "feature", "java",
    "kt", "scala", "groovy", "dart", "cs", "fs", "vb", "bats", "bash", "sh",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// With `/` between its components.
    pub path: String,
    pub line: u32,
    pub lookup: Lookup,
}

/// How a frame's path relates to a file of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    /// A path on the machine that ran the test, or one relative to the project.
    Path,
    /// A Go package's import path and a file's name: its end is a path in the project.
    ImportPath,
    /// A JVM package and a file's name, under a source root that the trace does not give.
    Package,
}

impl Frame {
    /// Reads `path:line`, which a `:` and anything else may follow.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("file://").unwrap_or(text);
        text.match_indices(':')
            .take(3)
            .find_map(|(at, _)| Self::new(&text[..at], text[at + 1..].split(':').next()?))
    }

    /// Reads a line whose first word is `path:line`.
    pub fn starting(line: &str) -> Option<Self> {
        Self::parse(line.split([' ', '\t']).next()?)
    }

    pub fn new(path: &str, line: &str) -> Option<Self> {
        let line = line.parse().ok().filter(|line| *line > 0)?;
        is_source_file(path).then(|| Self { path: tidy_path(path), line, lookup: Lookup::Path })
    }
}

pub fn is_source_file(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| SOURCE_FILES.contains(&extension))
}

pub fn contains_any(path: &str, pieces: &[&str]) -> bool {
    pieces.iter().any(|piece| path.contains(piece))
}
