//! What the words of a command show: the runner that it starts, and what else it does.

use super::ALL;
use super::attempt_context::Machine;
use super::driver::Driver;
use super::script::Script;
use super::wrappers::{bare_name, wrapper_length};

/// Programs that run steps until one fails, and hand no argument on to any.
const TASK_RUNNERS: [&str; 8] = ["make", "gmake", "just", "task", "rake", "tox", "nox", "turbo"];
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "cmd", "pwsh", "powershell"];

/// What a command that no driver runs is known to go on to, if its tests pass.
pub fn later_steps(words: &[String], machine: &dyn Machine) -> Option<String> {
    let words = without_wrappers(words, machine);
    if let Some(script) = Script::find(words, machine) {
        let is_one_command = script.commands.as_ref().is_some_and(|commands| match &commands[..] {
            [only] => !swallows_arguments(only, machine),
            [earlier @ .., last] => {
                find_runner(last).is_some()
                    && earlier.iter().all(|words| find_runner(words).is_none())
            }
            [] => false,
        });
        return post_script(&script).or((!is_one_command).then(rest_of_script));
    }
    let program = bare_name(words.first()?);
    let stops_at_failure = |word: &String| {
        let is_flag = word.starts_with('-') && !word.starts_with("--") && word.len() <= 5;
        word.contains("&&") || word.contains("set -e") || is_flag && word.contains('e')
    };
    let is_chain = SHELLS.contains(&&*program) && words.iter().any(stops_at_failure);
    (is_chain || TASK_RUNNERS.contains(&&*program))
        .then(|| format!("{program} may have more to do after its tests pass"))
}

pub fn post_script(script: &Script) -> Option<String> {
    script.post_script.as_ref().map(|name| format!("{name} runs only after the tests pass"))
}

pub fn rest_of_script() -> String {
    "the rest of the script runs only after the tests pass".to_owned()
}

/// The runner that `words` start, and how many of them it takes to get to its arguments.
pub fn find_runner(words: &[String]) -> Option<(&'static dyn Driver, usize)> {
    let mut skipped = 0;
    loop {
        let (first, rest) = words[skipped..].split_first()?;
        let program = bare_name(first);
        let bare: Vec<&str> = [&program].into_iter().chain(rest).map(String::as_str).collect();
        if let Some(found) =
            ALL.into_iter().find_map(|driver| Some((driver, skipped + driver.recognise(&bare)?)))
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
    let is_inline =
        |word: &String| ["-c", "-ec", "-lc", "/c", "-command"].contains(&&*word.to_lowercase());
    TASK_RUNNERS.contains(&&*program)
        || SHELLS.contains(&&*program) && words.iter().any(is_inline)
        || program == "npm" && !words.iter().any(|word| word == "--")
}

/// Whether it takes its tests from standard input, which no attempt gets.
pub fn needs_input(words: &[String], machine: &dyn Machine) -> bool {
    let words = without_wrappers(words, machine);
    let has_file = words.iter().any(|word| word == "-a" || word.starts_with("--arg-file"));
    words.first().is_some_and(|program| bare_name(program) == "xargs") && !has_file
}
