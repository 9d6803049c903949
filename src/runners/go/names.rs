//! What the name of a Go test says.

/// The tests that a subtest lies in, outermost first: `A` and `A/b` for `A/b/c`.
pub fn enclosing_tests(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(at, _)| &name[..at])
}
