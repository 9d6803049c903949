//! What can be told of a line of shell without running it.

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
    let commands = line.split(['&', '|', ';', '(', ')', '{', '}', '`', '\n']).map(words);
    commands.filter(|words| !words.is_empty()).collect()
}
