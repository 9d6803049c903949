//! Where a text holds secrets. `docs/secrets.md` says what counts as one.
//!
//! The secrets are those of the whole process, and not of one request: an error that a parser words
//! deep down must be masked too. They only ever grow, and no verdict depends on them.

mod looks;
mod named;
mod shapes;
mod values;
mod variables;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{LazyLock, PoisonError, RwLock};

use aho_corasick::{AhoCorasick, MatchKind};

pub use self::looks::is_token_character;
pub use self::named::replace_named_values;
pub use self::values::Setting;
pub use self::variables::Variable;

use self::values::{Reach, Values};

#[derive(Default)]
struct Known {
    environment: BTreeMap<String, String>,
    /// The variables that the user has said are secrets.
    named: Vec<String>,
    values: Values,
    /// Nearly no text holds a secret, and one quick search for these shows that.
    signs: Option<AhoCorasick>,
}

static KNOWN: LazyLock<RwLock<Known>> = LazyLock::new(|| RwLock::new(Known::default()));

/// Takes the secrets among the variables of this process, or of a runner that a script has started.
pub fn learn_environment(environment: BTreeMap<String, String>) {
    learn(|known| {
        let variables = environment.iter().map(|(name, value)| Variable { name, value });
        let mut secrets = variables::secrets_among(&variables.collect::<Vec<_>>());
        let named = known.named.iter().filter_map(|name| environment.get(name));
        secrets.extend(named.flat_map(|value| variables::spellings(value, 1)));
        known.environment.extend(environment);
        secrets
    });
}

/// Takes the values of these variables for secrets, whatever they look like.
pub fn learn_named(names: &[String]) {
    learn(|known| {
        known.named.extend_from_slice(names);
        let values = names.iter().filter_map(|name| known.environment.get(name));
        values.flat_map(|value| variables::spellings(value, 1)).collect()
    });
}

/// Takes the secrets that a command hands to its tests, which are in no variable of ours.
pub fn learn_command(assignments: &[Variable], options: &[Variable]) {
    learn(|_| {
        let named = options.iter().copied().filter(Variable::is_named_as_secret);
        let mut secrets = variables::secrets_among(&[assignments, &Vec::from_iter(named)].concat());
        // Any other value may be a secret too, but also a piece of ids and paths.
        let others = assignments.iter().filter(|variable| variable.may_be_secret());
        secrets.extend(others.map(|variable| (variable.value.to_owned(), Reach::AloneInProse)));
        secrets
    });
}

fn learn(secrets: impl FnOnce(&mut Known) -> Vec<(String, Reach)>) {
    let known = &mut *KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    let secrets = secrets(known);
    if known.values.add(secrets) || known.signs.is_none() {
        let signs = shapes::signs().map(str::as_bytes).chain(known.values.signs());
        // Only this kind of search uses vector instructions for many patterns.
        known.signs = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(signs).ok();
    }
}

/// In no order, and they may overlap.
pub fn find(text: &str, setting: Setting) -> Vec<Range<usize>> {
    if text.is_empty() {
        return Vec::new();
    }
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    if known.signs.as_ref().is_some_and(|signs| !signs.is_match(text)) {
        return Vec::new();
    }
    let mut found = Vec::from_iter(shapes::find(text));
    // Each takes one more search of the text, and a failure is about few.
    let shaped = BTreeSet::from_iter(found.iter().take(8).map(|secret| &text[secret.clone()]));
    found.extend(shaped.into_iter().flat_map(|secret| values::ends_of(secret, text)));
    found.extend(known.values.find(text, setting));
    found
}
