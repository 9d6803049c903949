//! What can be told of a line of shell without running it.

const SEPARATORS: [char; 9] = ['&', '|', ';', '(', ')', '{', '}', '`', '\n'];
/// Words that come ahead of a command.
const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "exec"];

/// The words of each command in `line`, whatever joins them.
///
/// Quotes are not honoured, so it may find more commands than there are. That suits a search for
/// reasons to doubt.
pub fn rough_commands(line: &str) -> Vec<Vec<String>> {
    let words = |command: &str| -> Vec<String> {
        let words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        words.skip_while(|word| KEYWORDS.contains(word)).map(str::to_owned).collect()
    };
    let commands = line.split(SEPARATORS).map(words);
    commands.filter(|words| !words.is_empty()).collect()
}

/// The line that a shell is given among its `words`, as with `sh -c`.
pub fn inline_line(words: &[String]) -> Option<String> {
    let is_inline = |word: &String| {
        ["/c", "-command"].contains(&&*word.to_lowercase())
            || short_flags(word).is_some_and(|letters| letters.contains('c'))
    };
    words.iter().position(is_inline).map(|at| words[at + 1..].join(" "))
}

/// Whether a flag of a shell, or of `set`, makes it exit at a command that fails.
pub fn is_exit_on_error(flag: &str) -> bool {
    short_flags(flag).is_some_and(|letters| letters.contains('e'))
        || flag.to_lowercase().replace('_', "").trim_start_matches('-') == "errexit"
}

/// Whether `line` tells its shell to exit at a command that fails.
pub fn exits_on_error(line: &str) -> bool {
    let does_so = |words: &Vec<String>| {
        ["set", "setopt", "shopt"].contains(&&*words[0])
            && words.iter().any(|word| is_exit_on_error(word))
    };
    rough_commands(line).iter().any(does_so)
}

/// Whether `line` decides for itself which of its steps to run: by an `if`, or by leaving early.
pub fn has_branches(line: &str) -> bool {
    let mut commands = rough_commands(line);
    commands.pop();
    commands
        .iter()
        .any(|words| ["exit", "return", "break", "continue", "case"].contains(&&*words[0]))
        || line.split(SEPARATORS).any(|command| command.split_whitespace().next() == Some("if"))
}

/// The letters of a word such as `-euo`. PowerShell's flags are whole words after one dash.
fn short_flags(word: &str) -> Option<&str> {
    let is_flag = |letter| "abcefhiklmnoprstuvxBCEHPT".contains(letter);
    word.strip_prefix('-')
        .filter(|letters| letters.chars().all(is_flag) && !["noprofile", "file"].contains(letters))
}
