//! The script in `package.json` that a command such as `npm test` stands for.

use serde_json::Value;

use super::shell::rough_commands;
use super::wrappers::{bare_name, is_for_other_packages};
use crate::runners::driver::Machine;

/// How many scripts deep a runner is looked for.
const DEEPEST: usize = 3;

pub struct Script {
    pub text: String,
    /// The words of each command that `&&` joins. `None` if it has any other operator.
    pub commands: Option<Vec<Vec<String>>>,
    /// The text of each script that runs ahead of it, such as `pretest`.
    pub pre_scripts: Vec<String>,
    /// The script that runs after it if it passes, such as `posttest`.
    pub post_script: Option<String>,
    /// What starts it, up to where the arguments that it hands on begin.
    pub start: Vec<String>,
    pub arguments: Vec<String>,
    /// Its own text, and that of the scripts that run ahead of it and after it.
    texts: Vec<String>,
}

impl Script {
    pub fn find(words: &[String], machine: &dyn Machine) -> Option<Self> {
        let mut script = Self::named_by(words, machine)?;
        for _ in 1..DEEPEST {
            script.follow_last_command(machine);
        }
        Some(script)
    }

    /// Roughly all that it starts by itself, whatever operators it has.
    pub fn every_command(&self) -> impl Iterator<Item = Vec<String>> {
        self.texts.iter().flat_map(|text| rough_commands(text))
    }

    /// Where an npm script ends by running another, that one's commands take its place.
    fn follow_last_command(&mut self, machine: &dyn Machine) -> Option<()> {
        let commands = self.commands.as_mut().filter(|_| bare_name(&self.start[0]) == "npm")?;
        let last = commands.last()?;
        let inner =
            Self::named_by(last, machine).filter(|inner| bare_name(&inner.start[0]) == "npm")?;
        let mut inner_commands = inner.commands?;
        inner_commands.last_mut()?.extend(inner.arguments);
        // Each npm on the way takes one `--` for itself.
        self.start.extend((!last.iter().any(|word| word == "--")).then(|| "--".to_owned()));
        commands.pop();
        commands.extend(inner_commands);
        self.pre_scripts.extend(inner.pre_scripts);
        self.post_script = self.post_script.take().or(inner.post_script);
        Some(())
    }

    fn named_by(words: &[String], machine: &dyn Machine) -> Option<Self> {
        let manager = bare_name(words.first()?);
        // A flag's value is then taken for the script's name, and no script is found.
        let is_flag = |word: &&String| word.starts_with('-') && *word != "--";
        let mut at = 1 + words[1..].iter().take_while(is_flag).count();
        let is_run = matches!(words.get(at)?.as_str(), "run" | "run-script");
        at += usize::from(is_run);
        at += words[at..].iter().take_while(is_flag).count();
        let name = match (&*manager, words.get(at)?.as_str()) {
            ("npm" | "pnpm" | "yarn" | "bun", name) if is_run => name,
            ("npm" | "pnpm", "test" | "t") => "test",
            ("pnpm" | "yarn", name) if name != "exec" => name,
            _ => return None,
        };
        let (mut start, mut arguments) = (words[..=at].to_vec(), words[at + 1..].to_vec());
        if manager == "pnpm" && !is_run {
            // Before version 10, `pnpm test` keeps flags for itself.
            start.splice(at.., ["run".to_owned(), name.to_owned()]);
        }
        if manager == "npm" {
            // npm keeps the flags ahead of a `--` for itself.
            let end = arguments.iter().position(|word| word == "--");
            start.extend(arguments.drain(..end.map_or(arguments.len(), |end| end + 1)));
            start.extend(end.is_none().then(|| "--".to_owned()));
        } else if arguments.first().is_some_and(|word| word == "--") {
            arguments.remove(0);
        }
        if start.iter().any(|word| is_for_other_packages(word)) {
            return None;
        }
        let mut folders = machine.working_directory().ancestors();
        let package = folders.find_map(|folder| machine.read(&folder.join("package.json")))?;
        let package: Value = serde_json::from_str(&package).ok()?;
        let text_of = |name: &str| package["scripts"][name].as_str().map(str::to_owned);
        let (text, post_name) = (text_of(name)?, format!("post{name}"));
        let (ahead, after) = (text_of(&format!("pre{name}")), text_of(&post_name));
        Some(Self {
            text: text.clone(),
            commands: commands(&text),
            pre_scripts: Vec::from_iter(ahead.clone()),
            post_script: after.is_some().then_some(post_name),
            texts: [ahead, Some(text), after].into_iter().flatten().collect(),
            start,
            arguments,
        })
    }
}

fn commands(script: &str) -> Option<Vec<Vec<String>>> {
    let (mut commands, mut start, mut quote) = (Vec::new(), 0, None);
    let mut bytes = script.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        match (byte, quote) {
            (b'\\', None | Some(b'"')) => drop(bytes.next()),
            (_, Some(open)) => quote = quote.filter(|_| byte != open),
            (b'\'' | b'"', None) => quote = Some(byte),
            (b'&', None) if bytes.next_if(|(_, next)| *next == b'&').is_some() => {
                commands.push(shlex::split(&script[start..at])?);
                start = at + 2;
            }
            (b'&' | b'|' | b';' | b'(' | b')' | b'`' | b'<' | b'>' | b'#' | b'\n', None) => {
                return None;
            }
            _ => {}
        }
    }
    commands.push(shlex::split(&script[start..])?);
    Some(commands)
}
