//! What a command does only if its tests pass. A failure that is let through would hide it.

use super::attempt_context::Machine;
use super::earlier_steps::has_earlier_tests;
use super::programs::{
    SHELLS, find_runner, runs_several_steps, swallows_arguments, without_wrappers,
};
use super::script::Script;
use super::wrappers::bare_name;

/// What a command that no driver runs is known to go on to, if its tests pass.
pub fn later_steps(words: &[String], machine: &dyn Machine) -> Option<String> {
    let words = without_wrappers(words, machine);
    if let Some(script) = Script::find(words, machine) {
        let ends_in_tests = match script.commands.as_deref() {
            Some([only]) => !swallows_arguments(only, machine),
            Some([.., last]) => find_runner(last).is_some(),
            _ => false,
        };
        let has_more = !ends_in_tests || has_earlier_tests(&script, None, machine);
        return post_script(&script).or(has_more.then(rest_of_script));
    }
    let program = bare_name(words.first()?);
    let stops_at_failure = |word: &String| {
        let is_flag = word.starts_with('-') && !word.starts_with("--") && word.len() <= 5;
        word.contains("&&") || word.contains("set -e") || is_flag && word.contains('e')
    };
    let is_chain = SHELLS.contains(&&*program) && words.iter().any(stops_at_failure);
    (is_chain || runs_several_steps(&program)).then(|| more_to_do(&program))
}

pub fn post_script(script: &Script) -> Option<String> {
    script.post_script.as_ref().map(|name| format!("{name} runs only after the tests pass"))
}

pub fn rest_of_script() -> String {
    "the rest of the script runs only after the tests pass".to_owned()
}

pub fn more_to_do(program: &str) -> String {
    format!("{program} may have more to do after its tests pass")
}
