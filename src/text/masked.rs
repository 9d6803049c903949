//! Text from outside, which shows no secret.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::secrets::{self, Setting};

pub const MASK: &str = "***";

/// In a test's name, what follows this character identifies the test, and is never shown. No report
/// can hold one, since control characters are cleaned out.
pub const SEAL: char = '\u{1f}';
/// How many hexadecimal digits follow it.
pub const SEAL_DIGITS: usize = 16;

/// Making one masks the text, and every way to print, compare or serialize it gives the masked form.
/// The model and the answers keep their text in this type, so no output can forget to mask.
///
/// A verdict must not depend on which variables are set, so it rests on [`Self::original`].
#[derive(Clone)]
pub struct Masked(Text);

/// No larger than one text, since there are several for each failure.
#[derive(Clone)]
enum Text {
    WithoutSecret(Arc<str>),
    WithSecret(Arc<BothForms>),
}

struct BothForms {
    shown: String,
    original: String,
}

impl Masked {
    /// An id, a path, or a sentence of ours that may quote those.
    pub fn new(text: &str) -> Self {
        let seals = text
            .match_indices(SEAL)
            .map(|(at, _)| (at..text.ceil_char_boundary(at + 1 + SEAL_DIGITS), ""));
        let secrets = secrets::find(text, Setting::Name).into_iter().map(|secret| (secret, MASK));
        Self::replacing(text, secrets.chain(seals).collect())
    }

    /// What a test or a runner said. Here, a password that is a plain word is masked too.
    pub fn prose(text: &str) -> Self {
        Self::part_of_prose(text, 0..text.len())
    }

    /// Keeps only a `part`, with the pieces of the secrets that reach into it masked.
    pub fn part_of_prose(text: &str, part: Range<usize>) -> Self {
        let inside = |secret: Range<usize>| {
            let (start, end) = (secret.start.max(part.start), secret.end.min(part.end));
            (start < end).then(|| (start - part.start..end - part.start, MASK))
        };
        let secrets = secrets::find(text, Setting::Prose).into_iter().filter_map(inside).collect();
        Self::replacing(&text[part], secrets)
    }

    /// Prose whose start is lost, so that its first words may be the end of any secret.
    pub fn end_of_prose(text: &str) -> Self {
        const DOUBTFUL: usize = 256;
        let doubtful = text.ceil_char_boundary(DOUBTFUL);
        let rest = text[doubtful..].trim_start_matches(secrets::is_token_character);
        let secrets = secrets::find(text, Setting::Prose).into_iter();
        let secrets = secrets.chain(std::iter::once(0..text.len() - rest.len()));
        Self::replacing(text, secrets.map(|secret| (secret, MASK)).collect())
    }

    /// Cuts, joins or picks from `parts`. `make` is given their originals and then, if those differ, what
    /// is shown of them. So a cut never leaves a piece of a secret.
    pub fn derive<const N: usize>(parts: [&Self; N], make: impl Fn([&str; N]) -> String) -> Self {
        let original = make(parts.map(Self::original));
        if !parts.iter().any(|part| part.is_masked()) {
            return Self::without_secret(&original);
        }
        Self::shown_as(make(parts.map(Self::deref)), original)
    }

    /// The same for one text.
    pub fn map(&self, make: impl Fn(&str) -> String) -> Self {
        Self::derive([self], |[text]| make(text))
    }

    pub fn clipped(&self, most: usize) -> Self {
        if self.len().max(self.original().len()) <= most {
            return self.clone();
        }
        self.map(|text| super::clip(text, most).into_owned())
    }

    /// Only for judging. It must never be printed or stored.
    pub fn original(&self) -> &str {
        match &self.0 {
            Text::WithoutSecret(text) => text,
            Text::WithSecret(forms) => &forms.original,
        }
    }

    pub fn is_masked(&self) -> bool {
        matches!(self.0, Text::WithSecret(_))
    }

    fn without_secret(text: &str) -> Self {
        // The default takes no memory of its own.
        Self(Text::WithoutSecret(if text.is_empty() { Arc::default() } else { text.into() }))
    }

    fn shown_as(shown: String, original: String) -> Self {
        match shown == original {
            true => Self::without_secret(&shown),
            false => Self(Text::WithSecret(Arc::new(BothForms { shown, original }))),
        }
    }

    fn replacing(text: &str, mut parts: Vec<(Range<usize>, &str)>) -> Self {
        if parts.is_empty() {
            return Self::without_secret(text);
        }
        parts.sort_unstable_by_key(|(part, _)| part.start);
        let (mut shown, mut copied) = (String::new(), 0);
        for (index, (part, replacement)) in parts.into_iter().enumerate() {
            // Secrets that overlap get one mask.
            if index == 0 || part.start >= copied {
                shown.extend([&text[copied..part.start], replacement]);
            }
            copied = copied.max(part.end);
        }
        shown.push_str(&text[copied..]);
        Self::shown_as(shown, text.to_owned())
    }
}

impl Default for Masked {
    fn default() -> Self {
        Self::without_secret("")
    }
}

impl From<&str> for Masked {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Masked {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<&String> for Masked {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        match &self.0 {
            Text::WithoutSecret(text) => text,
            Text::WithSecret(forms) => &forms.shown,
        }
    }
}

impl AsRef<str> for Masked {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Masked {
    fn eq(&self, other: &T) -> bool {
        **self == *other.as_ref()
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

impl fmt::Debug for Masked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

impl serde::Serialize for Masked {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Masked {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(Self::from)
    }
}

impl schemars::JsonSchema for Masked {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}
