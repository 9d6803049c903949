//! What makes two failures the same failure: their words, without the numbers.

use xxhash_rust::xxh3::xxh3_64;

/// Recordings store this hash, so a change to how it is made needs a new format version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Signature(pub u64);

impl Signature {
    /// The cause of a failure that was looked into, and has none.
    pub const NO_CAUSE: Self = Self(0);

    /// `None` for a message without words. A word that holds a digit is masked, since ports,
    /// times and addresses differ between two failures of one cause.
    pub fn of(message: &str) -> Option<Self> {
        let mut masked = String::with_capacity(message.len() + 1);
        for word in message.split_whitespace().flat_map(unspaced_words) {
            let numeric = word.bytes().any(|byte| byte.is_ascii_digit());
            masked.push_str(if numeric { "0" } else { word });
            masked.push(' ');
        }
        (!masked.is_empty()).then(|| Self(xxh3_64(masked.as_bytes())))
    }

    /// A digit tells `Http404Error` from `Http500Error`, but some runners put a message here.
    pub fn of_kind(kind: &str) -> Option<Self> {
        match kind {
            _ if kind.is_empty() || kind.contains(' ') => Self::of(kind),
            name => Some(Self(xxh3_64(name.as_bytes()))),
        }
    }
}

/// All that is compared to tell whether two failures are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint {
    pub kind: Option<Signature>,
    pub signature: Option<Signature>,
    pub cause: Option<Signature>,
}

impl Fingerprint {
    pub fn says_nothing(self) -> bool {
        self.signature.is_none() && self.cause.is_none_or(|cause| cause == Signature::NO_CAUSE)
    }

    /// The type and the cause are compared where both sides have one.
    pub fn is_same_failure(self, other: Self) -> bool {
        let agree = |a: Option<Signature>, b| a.zip(b).is_none_or(|(a, b)| a == b);
        self.signature == other.signature
            && agree(self.kind, other.kind)
            && agree(self.cause, other.cause)
    }
}

/// Chinese and Japanese put no space around a number, so each of their characters is a word.
fn unspaced_words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let end = rest.find(|character| character >= '\u{2e80}').unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(end.max(first.len_utf8()));
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_spacing_do_not_matter_but_words_do() {
        let usual = Signature::of("no reply from port 4001");
        assert_eq!(usual, Signature::of(" no reply\nfrom port 9 "));
        assert_ne!(usual, Signature::of("no reply from host 4001"));
        assert_eq!(Signature::of(" \n"), None);
        assert_eq!(Signature::of("连接超时30秒"), Signature::of("连接超时5秒"));
        assert_ne!(Signature::of("连接超时30秒"), Signature::of("金额应为100"));
    }
}
