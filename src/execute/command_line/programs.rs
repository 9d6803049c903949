//! What the words of a command show: the runner that it starts, or the kind of program that it is.

use super::script::Script;
use super::shell::inline_line;
use super::wrappers::{bare_name, is_nodes_run_flag, wrapper_length};
use crate::runners::driver::{Driver, Machine};
use crate::runners::drivers;

/// Programs that run steps until one fails, and hand no argument on to any.
const TASK_RUNNERS: [&str; 8] = ["make", "gmake", "just", "task", "rake", "tox", "nox", "turbo"];
/// Programs that run scripts of `package.json` until one fails.
const SCRIPT_RUNNERS: [&str; 4] = ["npm-run-all", "run-s", "run-p", "lerna"];
pub const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "cmd", "pwsh", "powershell"];

/// Whether a program runs steps that cannot be seen from here, and stops at one that fails.
pub fn runs_several_steps(program: &str) -> bool {
    TASK_RUNNERS.contains(&program) || SCRIPT_RUNNERS.contains(&program)
}

/// Whether `words`, in which [`Script::find`] found nothing, may run a package's script all the same.
pub fn starts_unknown_script(words: &[String]) -> bool {
    let Some((first, rest)) = words.split_first() else { return false };
    let has = |wanted: &[&str]| rest.iter().any(|word| wanted.contains(&&**word));
    match &*bare_name(first) {
        manager @ ("npm" | "pnpm" | "yarn") => {
            // Only the first word can be a command of its own. After `run`, `ci` names a script.
            let installs = |word: &str| {
                ["install", "i", "audit", "rebuild"].contains(&word)
                    || manager == "npm" && word == "ci"
            };
            rest.iter().find(|word| !word.starts_with('-')).is_some_and(|word| !installs(word))
        }
        "node" => rest.iter().any(|word| is_nodes_run_flag(word)),
        "bun" => has(&["run"]),
        // What is left of `yarn workspace web test` or `pnpm run test` without its wrapper.
        "workspace" | "workspaces" | "run" | "recursive" => true,
        _ => false,
    }
}

/// The runner that `words` start, and how many of them it takes to get to its arguments.
pub fn find_runner(words: &[String]) -> Option<(&'static Driver, usize)> {
    let mut skipped = 0;
    loop {
        let (first, rest) = words[skipped..].split_first()?;
        let program = bare_name(first);
        let bare: Vec<&str> = [&program].into_iter().chain(rest).map(String::as_str).collect();
        if let Some(found) =
            drivers().find_map(|driver| Some((driver, skipped + (driver.recognise)(&bare)?)))
        {
            return Some(found);
        }
        skipped += wrapper_length(&words[skipped..])?;
    }
}

pub fn without_wrappers<'w>(mut words: &'w [String], machine: &dyn Machine) -> &'w [String] {
    // `yarn jest` starts a script if there is one of that name, and else a program.
    while let Some(length) =
        wrapper_length(words).filter(|_| Script::find(words, machine).is_none())
    {
        words = &words[length..];
    }
    words
}

/// Whether a program is known to take added arguments for itself.
pub fn swallows_arguments(words: &[String], machine: &dyn Machine) -> bool {
    let words = without_wrappers(words, machine);
    let program = words.first().map(|first| bare_name(first)).unwrap_or_default();
    TASK_RUNNERS.contains(&&*program)
        || SHELLS.contains(&&*program) && inline_line(words).is_some()
        || program == "npm" && !words.iter().any(|word| word == "--")
}

/// Whether it takes its tests from standard input, which no attempt gets.
pub fn needs_input(words: &[String], machine: &dyn Machine) -> bool {
    let words = without_wrappers(words, machine);
    let has_file = words.iter().any(|word| word == "-a" || word.starts_with("--arg-file"));
    words.first().is_some_and(|program| bare_name(program) == "xargs") && !has_file
}
