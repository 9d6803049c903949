//! What a command does only if its tests pass. A failure that is let through would hide it.

use super::earlier_steps::{DEEPEST, has_earlier_tests};
use super::other_folder::OtherFolder;
use super::programs::{
    SHELLS, find_runner, runs_several_steps, starts_unknown_script, swallows_arguments,
    without_wrappers,
};
use super::script::Script;
use super::shell::{exits_on_error, has_branches, inline_line, is_exit_on_error, rough_commands};
use super::wrappers::bare_name;
use crate::runners::driver::Machine;

/// What a command that no driver runs is known to go on to, if its tests pass.
pub fn later_steps(words: &[String], machine: &dyn Machine) -> Option<String> {
    skipped_by(words, machine, DEEPEST)
}

/// The same for a command that exited with 0. Only a shell can skip steps and then hide that it did.
pub fn masked_later_steps(words: &[String], machine: &dyn Machine) -> Option<String> {
    masked_by(words, machine, DEEPEST)
}

fn masked_by(words: &[String], machine: &dyn Machine, depth: usize) -> Option<String> {
    let Some(depth) = depth.checked_sub(1) else { return Some(rest_of_script()) };
    let words = without_wrappers(words, machine);
    if let Some((folder, words)) = OtherFolder::named_by(words, machine) {
        return masked_by(&words, &folder, depth);
    }
    let line = match Script::find(words, machine) {
        Some(Script { commands: Some(commands), .. }) => {
            return commands.iter().find_map(|words| masked_by(words, machine, depth));
        }
        Some(script) => script.text,
        None => inline_line(words).filter(|_| SHELLS.contains(&&*bare_name(&words[0])))?,
    };
    // In `a && b | c`, and with `-e` outside a group, a step that is skipped shows in the exit code.
    let has_group = line.replace("${", "").replace("$(", "").contains(['(', '{']);
    let goes_on = |rest: &str| has_group || rest.contains([';', '\n']) || rest.contains("||");
    let has_errexit = exits_on_error(&line) || words.iter().any(|word| is_exit_on_error(word));
    let stops = line.split_once("&&").is_some_and(|(_, rest)| goes_on(rest))
        || has_group && has_errexit
        || has_branches(&line);
    stops.then(rest_of_script).or_else(|| skipped_within(&line, machine, depth))
}

fn skipped_by(words: &[String], machine: &dyn Machine, depth: usize) -> Option<String> {
    let Some(depth) = depth.checked_sub(1) else { return Some(rest_of_script()) };
    let words = without_wrappers(words, machine);
    if let Some((folder, words)) = OtherFolder::named_by(words, machine) {
        return skipped_by(&words, &folder, depth);
    } else if let Some(script) = Script::find(words, machine) {
        let ends_in_tests = match script.commands.as_deref() {
            Some([only]) => !swallows_arguments(only, machine),
            Some([.., last]) => find_runner(last).is_some(),
            _ => false,
        };
        let has_more = !ends_in_tests || has_earlier_tests(&script, None, machine);
        let within_last = || skipped_by(script.commands.as_ref()?.last()?, machine, depth);
        return post_script(&script).or(has_more.then(rest_of_script)).or_else(within_last);
    }
    let program = bare_name(words.first()?);
    if !SHELLS.contains(&&*program) {
        let may_stop = runs_several_steps(&program) || starts_unknown_script(words);
        return may_stop.then(|| more_to_do(&program));
    }
    let line = inline_line(words).unwrap_or_else(|| words[1..].join(" "));
    let stops = line.contains("&&")
        || has_branches(&line)
        || exits_on_error(&line)
        || words.iter().any(|word| is_exit_on_error(word));
    stops.then(|| more_to_do(&program)).or_else(|| skipped_within(&line, machine, depth))
}

/// What one of the commands in a line of shell would skip.
fn skipped_within(line: &str, machine: &dyn Machine, depth: usize) -> Option<String> {
    rough_commands(line).iter().find_map(|words| skipped_by(words, machine, depth))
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
