//! The script in `package.json` that a command such as `npm test` stands for.

use serde_json::Value;

use super::setting::Machine;
use super::wrappers::bare_name;

/// With one of these, the script is another package's.
const ELSEWHERE: [&str; 5] = ["-w", "-ws", "--workspace", "--workspaces", "--prefix"];

pub struct Script {
    /// The words of each command that `&&` joins. `None` if it has any other operator.
    pub commands: Option<Vec<Vec<String>>>,
    /// The script that runs after it if it passes, such as `posttest`.
    pub follower: Option<String>,
    /// What starts it, up to where the arguments that it hands on begin.
    pub start: Vec<String>,
    pub arguments: Vec<String>,
}

impl Script {
    pub fn find(words: &[String], machine: &dyn Machine) -> Option<Self> {
        let manager = bare_name(words.first()?);
        let is_quiet = |word: &&String| matches!(word.as_str(), "-s" | "--silent");
        let mut at = 1 + words[1..].iter().take_while(is_quiet).count();
        let is_run = matches!(words.get(at)?.as_str(), "run" | "run-script");
        at += usize::from(is_run);
        at += words[at..].iter().take_while(is_quiet).count();
        let name = match (&*manager, words.get(at)?.as_str()) {
            ("npm" | "pnpm" | "yarn" | "bun", name) if is_run => name,
            ("npm" | "pnpm", "test" | "t") => "test",
            ("pnpm" | "yarn", name) if name != "exec" => name,
            _ => return None,
        };
        let (mut start, mut arguments) = (words[..=at].to_vec(), words[at + 1..].to_vec());
        if manager == "npm" {
            // npm keeps the flags ahead of a `--` for itself.
            let end = arguments.iter().position(|word| word == "--");
            start.extend(arguments.drain(..end.map_or(arguments.len(), |end| end + 1)));
            start.extend(end.is_none().then(|| "--".to_owned()));
        } else if arguments.first().is_some_and(|word| word == "--") {
            arguments.remove(0);
        }
        if start.iter().any(|word| ELSEWHERE.contains(&word.split('=').next().unwrap_or(word))) {
            return None;
        }
        let mut folders = machine.working_directory().ancestors();
        let package = folders.find_map(|folder| machine.read(&folder.join("package.json")))?;
        let package: Value = serde_json::from_str(&package).ok()?;
        let follower = format!("post{name}");
        Some(Self {
            commands: commands(package["scripts"][name].as_str()?),
            follower: package["scripts"][&follower].is_string().then_some(follower),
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
