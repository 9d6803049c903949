//! The command that a user would type to run some tests, without mcp-qa.

use std::path::Path;

use super::runner_command::RunnerCommand;
use super::wording::shown_with;
use crate::runners::driver::OwnCommand;

/// These hand their remaining words to a runner as they are. A script or a task may do anything with them.
const LAUNCHERS: [&[&str]; 7] = [
    &[],
    &["npx"],
    &["bundle", "exec"],
    &["pnpm", "exec"],
    &["uv", "run"],
    &["poetry", "run"],
    &["pipenv", "run"],
];

/// `None` unless the user's `words` are the `runner`'s own command, and its driver can narrow that.
pub fn own_command(
    words: &[String],
    runner: &RunnerCommand,
    request: OwnCommand,
) -> Option<String> {
    let is_runner = |launcher: &&[&str]| {
        let rest = words
            .get(launcher.len()..)
            .filter(|_| launcher.iter().zip(words).all(|(a, b)| a == b))?;
        let rest = match rest {
            [python, flag, module @ ..] if name(python).starts_with("python") && flag == "-m" => {
                module
            }
            [python, script, ..]
                if name(python).starts_with("python") && name(script) == "manage.py" =>
            {
                &rest[1..]
            }
            _ => rest,
        };
        RunnerCommand::new(name(rest.first()?), rest, 1)
            .filter(|it| it.driver.name == runner.driver.name && it.arguments == runner.arguments)
    };
    LAUNCHERS.iter().find_map(is_runner)?;
    let start = &words[..words.len() - runner.arguments.words().len()];
    Some(shown_with(&[start, &(runner.driver.abilities.own_arguments)(request)?].concat(), words))
}

fn name(program: &str) -> &str {
    Path::new(program).file_name().and_then(|name| name.to_str()).unwrap_or(program)
}
