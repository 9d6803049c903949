//! Which variables hold secrets.

use super::shapes;
use super::values::Reach;
use crate::text::is_absolute;

/// A shorter value, such as `true` or `admin`, is all over any text.
const SHORTEST: usize = 8;
/// A longer run of letters was generated, or is a passphrase.
const LONGEST_WORD: usize = 15;
const SHORTEST_RANDOM: usize = 20;

/// These may stand anywhere in a name, as in `PGPASSWORD`.
const PIECES: [&str; 7] =
    ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "WEBHOOK"];
/// These must be words of their own, or `AUTHOR` and `PATH` would count.
const WORDS: [&str; 11] =
    ["KEYS", "PASS", "PWD", "PW", "PSW", "PAT", "AUTH", "AUTHORIZATION", "CREDS", "COOKIE", "DSN"];
const COMMIT_PIECES: [&str; 5] = ["COMMIT", "SHA", "REVISION", "VERSION", "HEAD"];

#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

impl Variable<'_> {
    pub(super) fn is_named_as_secret(&self) -> bool {
        let name = self.name.to_ascii_uppercase();
        let mut words = name.split(|character: char| !character.is_ascii_alphabetic());
        PIECES.iter().any(|piece| name.contains(piece))
            || words.any(|word| word.ends_with("KEY") || WORDS.contains(&word))
    }

    pub(super) fn may_be_secret(&self) -> bool {
        self.value.len() >= SHORTEST && !self.is_path() && !self.is_public_id()
    }

    /// One key in 64 starts with a slash.
    fn is_path(&self) -> bool {
        let value = self.value.replace('\\', "/");
        let is_base64 = is_random(&value) && !value.contains(['.', '-', '_']);
        let has_root = is_absolute(&value) && !is_base64;
        let has_extension = value.rsplit_once('/').is_some_and(|(_, file)| {
            file.rsplit_once('.').is_some_and(|(_, extension)| is_word(extension))
        });
        let is_relative = ["./", "../", "~/"].iter().any(|start| value.starts_with(start))
            || has_extension && !value.contains(':') && !is_random(&value);
        !value.contains('\n') && (has_root || is_relative)
    }

    /// A commit's hash, or the UUID by which a CI system knows a build.
    fn is_public_id(&self) -> bool {
        let name = self.name.to_ascii_uppercase();
        let is_hex = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_hash = is_hex(self.value)
            && (self.value.len() == 40 || COMMIT_PIECES.iter().any(|piece| name.contains(piece)));
        let is_uuid = self.value.len() == 36 && self.value.split('-').all(is_hex);
        !self.is_named_as_secret() && (is_hash || is_uuid && name.ends_with("ID"))
    }
}

/// Each spelling of each secret that `variables` hold.
pub fn secrets_among(variables: &[Variable]) -> Vec<(String, Reach)> {
    // Some tokens look like a commit's hash, so only another variable can show that a key is one.
    let is_public = |value: &str| variables.iter().any(|it| it.value == value && it.is_public_id());
    let mut secrets = Vec::new();
    for variable in variables {
        let value = variable.value;
        let is_whole = variable.is_named_as_secret() || is_random(value);
        if is_whole && variable.may_be_secret() && !is_public(value) {
            secrets.extend(spellings(value, SHORTEST));
        }
        // A test may print the password of a database's URL by itself.
        secrets.extend(shapes::find(value).flat_map(|part| spellings(&value[part], SHORTEST)));
    }
    secrets
}

/// A value and its lines, as they are and as a string literal shows them.
pub fn spellings(value: &str, shortest: usize) -> Vec<(String, Reach)> {
    let whole = Some(value.trim()).filter(|whole| whole.len() >= shortest);
    let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST);
    let texts = whole.into_iter().chain(lines).flat_map(|text| {
        let escaped = text.replace('\\', r"\\");
        [text.to_owned(), escaped.replace('"', "\\\""), escaped.replace('\'', "\\'"), escaped]
    });
    texts.map(|text| (text.clone(), reach(&text))).collect()
}

fn reach(secret: &str) -> Reach {
    let is_wordy = secret.len() <= LONGEST_WORD && secret.split(['_', '-']).all(is_word);
    match secret.len() {
        _ if is_wordy && is_word(secret) => Reach::AloneInProse,
        length if is_wordy || length < SHORTEST => Reach::Alone,
        _ => Reach::Everywhere,
    }
}

/// As in `word`, `Word` and `WORD`.
fn is_word(text: &str) -> bool {
    let rest = text.strip_prefix(|first: char| first.is_ascii_alphabetic());
    rest.is_some_and(|rest| {
        rest.bytes().all(|byte| byte.is_ascii_lowercase())
            || rest.bytes().all(|byte| byte.is_ascii_uppercase())
    })
}

pub fn is_token_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "+/=_.~-".contains(character)
}

/// In a generated value, two neighbours in five change between digits, small letters and capitals.
/// In names and versions few do, apart from a capital that starts a word.
fn is_random(value: &str) -> bool {
    let changes = value.as_bytes().array_windows().filter(|[first, second]| {
        first.is_ascii_digit() && second.is_ascii_alphabetic()
            || first.is_ascii_alphabetic() && second.is_ascii_digit()
            || first.is_ascii_lowercase() && second.is_ascii_uppercase()
    });
    value.len() >= SHORTEST_RANDOM
        && value.chars().all(is_token_character)
        && changes.count() * 5 >= value.len()
}
