//! Commands that select the tests that failed last time, so that repeating one runs fewer tests.

use std::path::Path;

use crate::runners::driver::Machine;

/// Those of pytest, jest, Playwright, RSpec, CTest and Mix.
const FLAGS: [&str; 7] = [
    "--lf",
    "--last-failed",
    "--onlyFailures",
    "--only-failures",
    "--next-failure",
    "--rerun-failed",
    "--failed",
];
const VARIABLES: [&str; 2] = ["PYTEST_ADDOPTS", "SPEC_OPTS"];
/// Where a project keeps flags for its runner.
const FILES: [&str; 7] =
    ["package.json", "Makefile", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", ".rspec"];

/// Whether such a flag is in the command, or anywhere that it may take flags from.
pub fn may_select_last_failures(words: &[String], machine: &dyn Machine) -> bool {
    let has_flag = |text: &str| {
        let is_separator = |character: char| !character.is_alphanumeric() && character != '-';
        text.split(is_separator).any(|word| FLAGS.contains(&word))
    };
    let variables = VARIABLES.into_iter().filter_map(|name| machine.variable(name));
    let files = FILES.into_iter().filter_map(|file| machine.read(Path::new(file)));
    words.iter().cloned().chain(variables).chain(files).any(|text| has_flag(&text))
}
