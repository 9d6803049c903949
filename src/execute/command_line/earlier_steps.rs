//! Whether a script may run tests ahead of its last command.
//!
//! If those fail, the script stops there, and their results would be taken for the whole run.

use std::path::Path;

use super::other_folder::OtherFolder;
use super::programs::{
    SHELLS, find_runner, runs_several_steps, starts_unknown_script, without_wrappers,
};
use super::script::Script;
use super::shell::rough_commands;
use super::wrappers::bare_name;
use crate::runners::driver::{Driver, Machine, Reporting};
use crate::runners::drivers;

/// Scripts may start each other in a circle. Beyond this depth, the worst is assumed.
pub const DEEPEST: usize = 8;

/// Programs whose arguments are other commands or scripts.
const STARTERS: [&str; 3] = ["concurrently", "start-server-and-test", "start-test"];
/// Runners without a driver that are common in scripts. Most others have a `test` subcommand.
const OTHER_RUNNERS: [&str; 9] =
    ["mocha", "ava", "tap", "jasmine", "karma", "cypress", "wdio", "cucumber-js", "phpunit"];

/// Whether the results that are read could be those of an earlier command than the last. `driver`
/// reads them, or with `None` any runner's report would do.
pub fn has_earlier_tests(script: &Script, driver: Option<&Driver>, machine: &dyn Machine) -> bool {
    let earlier = script.commands.iter().flat_map(|commands| commands.iter().rev().skip(1));
    let ahead = script.pre_scripts.iter().flat_map(|text| rough_commands(text));
    let runner = driver.map(|driver| driver.name);
    !driver.is_some_and(|driver| driver.reporting == Reporting::ByArguments)
        && ahead.chain(earlier.cloned()).any(|words| may_start(&words, runner, machine, DEEPEST))
}

/// Whether `words` may start this `runner`, or with `None` any at all.
fn may_start(words: &[String], runner: Option<&str>, machine: &dyn Machine, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let words = without_wrappers(words, machine);
    if let Some((folder, words)) = OtherFolder::named_by(words, machine) {
        return may_start(&words, runner, &folder, depth);
    } else if let Some(script) = Script::find(words, machine) {
        return script.every_command().any(|words| may_start(&words, runner, machine, depth));
    } else if let Some((driver, _)) = find_runner(words) {
        return runner.is_none_or(|runner| runner == driver.name);
    }
    let Some(first) = words.first() else { return false };
    let program = bare_name(first);
    let is_opaque = runs_several_steps(&program)
        || starts_unknown_script(words)
        || SHELLS.contains(&&*program)
        || STARTERS.contains(&&*program)
        || program.ends_with(".sh");
    let is_other_runner = OTHER_RUNNERS.contains(&&*program)
        || words.get(1).is_some_and(|word| word == "test")
            && !["cd", "mkdir", "eslint"].contains(&&*program);
    // A wrapper that is not known, such as dotenv, usually takes its command after `--`.
    let wrapped = words.iter().position(|word| word == "--").map(|at| &words[at + 1..]);
    is_opaque
        || runner.is_none() && is_other_runner
        || names_runner(first, runner, machine)
        || wrapped.is_some_and(|words| may_start(words, runner, machine, depth))
}

/// Whether `program` is a file of the project, such as `scripts/smoke.js`, that names the runner.
fn names_runner(program: &str, runner: Option<&str>, machine: &dyn Machine) -> bool {
    let source = program.contains(['/', '.']).then(|| machine.read(Path::new(program)));
    let source = source.flatten().unwrap_or_default();
    let words = source.split(|character: char| !character.is_alphanumeric() && character != '-');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let mut wanted = drivers().filter(|driver| runner.is_none_or(|runner| runner == driver.name));
    wanted.any(|driver| (0..words.len()).any(|at| (driver.recognise)(&words[at..]).is_some()))
}
