//! What a command sets for its tests, such as `API_TOKEN=… pytest`. No value of these is shown.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use crate::text::secrets::{self, Variable};
use crate::text::{MASK, Masked};

/// Each `NAME=value` inside a word: all in quotes, or with the value's own quotes. The name may follow a
/// flag, as in `--env=NAME=value` and `-eNAME=value`.
static INSIDE_WORD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#" "(\w+)=([^"]*) | '(\w+)=([^']*)
        | (?: ^ | [\s;&|(=] | (?:^|\s)-e ) ([A-Za-z_]\w*)=( (?: "(?:\\.|[^"])*" | '[^']*' | \\. | [^\s;&|] )+ )"#;
    RegexBuilder::new(pattern).ignore_whitespace(true).unicode(false).build().ok()
});

/// The name of each assignment in the word at `index`, and where its value lies.
fn assignments_in(words: &[String], index: usize) -> Vec<(&str, Range<usize>)> {
    let word = &words[index];
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    // As in `sh -c` and `bash -euc`. In any other word, a space is a part of the value.
    let is_shell_line =
        words[..index].last().is_some_and(|flag| flag.starts_with('-') && flag.ends_with('c'));
    match word.split_once('=') {
        None => Vec::new(),
        Some((name, _)) if is_name(name) && !is_shell_line => {
            vec![(name, name.len() + 1..word.len())]
        }
        Some(_) => {
            let found = INSIDE_WORD.iter().flat_map(|regex| regex.captures_iter(word.as_bytes()));
            let name_and_value = |groups: Captures| {
                let mut groups = groups.iter().skip(1).flatten();
                Some((&word[groups.next()?.range()], groups.next()?.range()))
            };
            found.filter_map(name_and_value).collect()
        }
    }
}

/// Has the values masked wherever a test prints them, with those of options such as `--token`.
pub fn learn_secrets(words: &[String]) {
    let assignments = (0..words.len()).flat_map(|index| {
        assignments_in(words, index).into_iter().map(move |(name, value)| Variable {
            name,
            value: words[index][value].trim_matches(['"', '\'']),
        })
    });
    let pieces: Vec<String> =
        words.iter().flat_map(|word| shlex::split(word).unwrap_or_default()).collect();
    let options = [words, &pieces].into_iter().flat_map(|words| {
        let flags = words.iter().enumerate().filter(|(_, word)| word.starts_with('-'));
        flags.filter_map(|(index, flag)| {
            let next = || words.get(index + 1).filter(|next| !next.starts_with('-'));
            let (name, value) = flag.split_once('=').or_else(|| Some((flag, next()?)))?;
            Some(Variable { name, value })
        })
    });
    secrets::learn_command(&Vec::from_iter(assignments), &Vec::from_iter(options));
}

pub fn masked_words(words: &[String]) -> Vec<Masked> {
    let mask = |(index, word): (usize, &String)| {
        let mut word = word.clone();
        for (_, value) in assignments_in(words, index).into_iter().rev() {
            word.replace_range(value, MASK);
        }
        let follows_user_flag =
            words[..index].last().is_some_and(|flag| flag == "-u" || flag == "--user");
        if let Some((user, _)) =
            word.split_once(':').filter(|(_, password)| follows_user_flag && password.len() > 5)
        {
            word = format!("{user}:{MASK}");
        }
        // A test's name, as in `test_token.py::test_refresh`, is no pair.
        Masked::prose(&if word.contains("::") {
            word
        } else {
            secrets::replace_named_values(&word, MASK)
        })
    };
    words.iter().enumerate().map(mask).collect()
}

#[cfg(test)]
mod tests {
    use super::masked_words;

    #[test]
    fn no_assignments_value_is_shown() {
        for (command, shown) in [
            ("env A=1 b='x y' pytest --tb=short", "env|A=***|b=***|pytest|--tb=short"),
            ("docker run --env=A=1 -eB=2 -Dc=3", "docker|run|--env=A=***|-eB=***|-Dc=3"),
            (r#"sh -c "run -e 'A=x y' \"B=z\" now""#, r#"sh|-c|run -e 'A=***' "B=***" now"#),
            (
                "t -u bob:hunter2dd -H 'X-Api-Key: hunter2ff' key.py::test_refresh",
                "t|-u|bob:***|-H|X-Api-Key: ***|key.py::test_refresh",
            ),
            ("docker run -e A=1 image", "docker|run|-e|A=***|image"),
            (
                r#"sh -ec 'A="x y" B=é pytest && C=3 make'"#,
                "sh|-ec|A=*** B=*** pytest && C=*** make",
            ),
        ] {
            let words = masked_words(&shlex::split(command).unwrap());
            assert_eq!(Vec::from_iter(words.iter().map(|word| &**word)).join("|"), shown);
        }
    }
}
