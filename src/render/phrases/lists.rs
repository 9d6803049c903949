//! Lists within a sentence.

use crate::text::some_of;

/// ": 4 passed, 1 failed". Zeros are left out.
pub fn breakdown(counts: &[(usize, &str)]) -> String {
    let parts: Vec<_> =
        counts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")).collect();
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) }
}

/// The first few of a test's owners, if it has any.
pub fn owners(owners: &[String]) -> Option<String> {
    (!owners.is_empty()).then(|| some_of(owners, owners.len()))
}
