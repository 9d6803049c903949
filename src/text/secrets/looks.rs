//! Whether a text looks generated, or like words.

const SHORTEST_RANDOM: usize = 20;
/// A longer run of letters was generated, or is a passphrase.
const LONGEST_WORD: usize = 15;

/// How many neighbours change between digits, small letters and capitals, apart from a capital that
/// starts a word. In a generated value two in five do, and in names and versions few.
pub fn changes(text: &str) -> usize {
    let changes = text.as_bytes().array_windows().filter(|[first, second]| {
        first.is_ascii_digit() && second.is_ascii_alphabetic()
            || first.is_ascii_alphabetic() && second.is_ascii_digit()
            || first.is_ascii_lowercase() && second.is_ascii_uppercase()
    });
    changes.count()
}

pub fn is_random(value: &str) -> bool {
    // A name such as `py311-django42-e2e-s3` changes often too, so one in short parts must change more.
    let has_long_part = value.split(['-', '_', '.']).any(|part| part.len() >= 12);
    value.len() >= SHORTEST_RANDOM
        && value.chars().all(is_token_character)
        && changes(value) * if has_long_part { 5 } else { 3 } >= value.len()
}

/// As in `word`, `Word` and `WORD`.
pub fn is_word(text: &str) -> bool {
    let rest = text.strip_prefix(|first: char| first.is_ascii_alphabetic());
    rest.filter(|_| text.len() <= LONGEST_WORD).is_some_and(|rest| {
        rest.bytes().all(|byte| byte.is_ascii_lowercase())
            || rest.bytes().all(|byte| byte.is_ascii_uppercase())
    })
}

/// As in `test_password` and `com.acme.shop`, which ids and paths hold too.
pub fn is_short_phrase(text: &str) -> bool {
    text.len() < SHORTEST_RANDOM && text.split(['_', '-', '.']).all(is_word)
}

pub fn is_token_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "+/=_.~-".contains(character)
}
