//! Which tests a user means by a name or a pattern.

use super::seal::{recorded_seal, seal_of};
use crate::runners::steady_spelling;
use crate::text::{MASK, Masked};

/// Whether `pattern` is about the test with this id, even if a recording has masked that.
pub fn is_named_by(pattern: &str, id: &str) -> bool {
    match recorded_seal(id) {
        Some(seal) => seal == seal_of(pattern) || fits(pattern, &Masked::new(id)),
        None => fits(pattern, id),
    }
}

/// The user may give an id as the runner spells it, or as we show it.
pub fn is_part_of(test: &str, id: &str) -> bool {
    let shown = || Masked::new(id).contains(test);
    recorded_seal(id).map_or_else(|| id.contains(test), |seal| seal == seal_of(test)) || shown()
}

/// Tells the ids that may turn out to be another run's spelling of `test`.
pub fn may_be_spelling_of(test: &str) -> impl Fn(&str) -> bool {
    let steady = steady_spelling(test).unwrap_or(test.to_owned());
    let name = class_and_name(test).1;
    // An id that is masked in one run may be spelled out in another, and a move changes its class.
    move |id| {
        id.ends_with(name) && class_and_name(id).1 == name
            || Masked::new(id).is_masked()
            || steady_spelling(id).is_some_and(|id| id.contains(&steady))
    }
}

/// A history keeps only an id's spelling. Rust's modules count as classes, and a parameter, which
/// may hold anything, does not.
pub fn class_and_name(id: &str) -> (&str, &str) {
    let Some(first) = id.find("::") else { return ("", id) };
    let parameters = id[first..].find(['[', '(', '/', ' ']).map_or(id.len(), |at| first + at);
    let last = id[..parameters].rfind("::").unwrap_or(first);
    (&id[..last], &id[last + "::".len()..])
}

/// Whether `text` matches a pattern in which `*` stands for anything, and `***` only for a secret.
pub fn fits(pattern: &str, text: &str) -> bool {
    // A pasted `login[***]` is about one test, and must not excuse `login[guest]`.
    if pattern.contains(MASK) {
        return fits(&pattern.replace(MASK, "\0"), &Masked::new(text).replace(MASK, "\0"));
    }
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, piece| str::split_once(rest, piece).map(|(_, rest)| rest);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_star_is_special() {
        for (pattern, id, wanted) in [
            ("a::b[x]", "a::b[x]", true),
            ("a::b[x]", "a::bx", false),
            ("a::b", "a::b2", false),
            ("*", "", true),
            ("a.*::*[x]", "a.B::c[x]", true),
            ("ab*ba", "aba", false),
            ("*b*a*", "ab", false),
            ("a?", "ab", false),
            ("*[***]", "a[***]", true),
            ("a[***]", "a[guest]", false),
        ] {
            assert_eq!(fits(pattern, id), wanted, "{pattern} on {id}");
        }
    }
}
