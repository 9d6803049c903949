//! A runner's arguments, from which a driver removes some and to which it adds its own.

/// What follows a flag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Nothing,
    Value,
    /// A number, or `true` or `false`, if one comes next.
    OptionalValue,
    /// All the words up to the next flag.
    Values,
}

/// Windows takes no command that is much longer, and Linux no word that is five times as long.
pub const LONGEST_PATTERN: usize = 24 << 10;

/// After one of these, words are no longer the runner's flags.
const ENDS: [&str; 3] = ["--", "-args", "--args"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// Up to any `--`.
    pub own: Vec<String>,
    /// From the `--` on.
    pub rest: Vec<String>,
}

impl Arguments {
    pub fn new(words: &[String]) -> Self {
        let end = words.iter().position(|word| ENDS.contains(&&**word)).unwrap_or(words.len());
        Self { own: words[..end].to_vec(), rest: words[end..].to_vec() }
    }

    pub fn words(&self) -> Vec<String> {
        [&self.own[..], &self.rest].concat()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(String::as_str)
    }

    /// Whether one of these flags is given, and not as `false`.
    pub fn has(&self, names: &[&str]) -> bool {
        let mut pairs = self.all().zip(self.all().skip(1).chain([""]));
        pairs.any(|(word, next)| {
            attached(word, names, false).is_some_and(|value| value.unwrap_or(next) != "false")
        })
    }

    /// The last value of a flag that takes one.
    pub fn value(&self, names: &[&str]) -> Option<&str> {
        let words: Vec<&str> = self.all().collect();
        let value =
            |at: usize| attached(words[at], names, true)?.or_else(|| words.get(at + 1).copied());
        (0..words.len()).rev().find_map(value)
    }

    pub fn remove(&mut self, names: &[&str], takes: Takes) {
        let is_flag =
            |word: &str| attached(word, names, takes == Takes::Value).map(|value| value.is_some());
        let mut words = std::mem::take(&mut self.own).into_iter().peekable();
        while let Some(word) = words.next() {
            let is_optional =
                |next: &String| next.parse::<u64>().is_ok() || next == "true" || next == "false";
            match (is_flag(&word), takes) {
                (None, _) => self.own.push(word),
                (Some(false), Takes::Value) => drop(words.next()),
                (Some(false), Takes::OptionalValue) => drop(words.next_if(is_optional)),
                (Some(_), Takes::Values) => {
                    while words.next_if(|next| !next.starts_with('-')).is_some() {}
                }
                (Some(_), _) => {}
            }
        }
    }

    pub fn add(&mut self, word: impl Into<String>) {
        self.own.push(word.into());
    }
}

/// If `word` is one of the flags, the value that it holds itself: `--flag=value`, or `-fvalue`.
fn attached<'w>(word: &'w str, names: &[&str], may_be_joined: bool) -> Option<Option<&'w str>> {
    names.iter().find_map(|name| match word.strip_prefix(name)? {
        "" => Some(None),
        rest if rest.starts_with('=') => Some(Some(&rest[1..])),
        rest if may_be_joined && name.len() == 2 => Some(Some(rest)),
        _ => None,
    })
}

/// A pattern for just `text`, in which each sign is spelled by `escape` from its code.
///
/// A name then holds nothing that a regular expression or a wrapper's shell could act on.
pub fn literal(text: &str, escape: impl Fn(u32) -> String) -> String {
    let spell = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '\u{a0}'.. if !character.is_whitespace() => {
            character.to_string()
        }
        _ => escape(character.into()),
    };
    text.chars().map(spell).collect()
}

/// The same, for JavaScript.
pub fn script_literal(text: &str) -> String {
    literal(text, |code| format!("\\u{code:04x}"))
}
