//! Values that only the name ahead of them shows to be secrets, as in `password = 'x'`.
//!
//! A parser's `token: 'plus'` looks the same, so this is only for what need not be read exactly: the
//! command, and the traces that a history keeps.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

use super::variables::Variable;

static NAMED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#" ([\w-]+) ["']? \ * (?: =>? | : ) \ * b?
        (?: '((?:\\.|[^'\n])+) | "((?:\\.|[^"\n])+) | ([^\s"',;(){}\[\]=]+ (?:=[^\s"',;]+)?) ) "#;
    RegexBuilder::new(pattern).ignore_whitespace(true).unicode(false).build().ok()
});

/// `text` with `mask` in place of each.
pub fn replace_named_values(text: &str, mask: &str) -> String {
    let (mut masked, mut done, mut from) = (String::new(), 0, 0);
    while let Some(groups) =
        NAMED.as_ref().and_then(|regex| regex.captures_at(text.as_bytes(), from))
    {
        let Some((name, value)) = name_and_value(&groups, text) else { break };
        let variable = Variable { name, value: text.get(value.clone()).unwrap_or("") };
        // Any other value may hold a pair of its own.
        from = value.start;
        if variable.is_named_as_secret() && variable.may_be_secret() {
            masked.extend([&text[done..value.start], mask]);
            (done, from) = (value.end, value.end);
        }
    }
    masked + &text[done..]
}

fn name_and_value<'t>(
    groups: &Captures,
    text: &'t str,
) -> Option<(&'t str, std::ops::Range<usize>)> {
    let mut groups = groups.iter().skip(1).flatten();
    Some((text.get(groups.next()?.range())?, groups.next()?.range()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_is_masked_by_its_name() {
        for (text, wanted) in [
            (r"user = 'ana', password = 'Kq7v\'T2mZx9'", "user = 'ana', password = '*'"),
            (
                r#"headers = {'Cookie': 'session=a1b2c3', "é": "long enough"}"#,
                r#"headers = {'Cookie': '*', "é": "long enough"}"#,
            ),
            (r#"--config={"token":"hunter2ii"}"#, r#"--config={"token":"*"}"#),
            ("X-Api-Key: hunter2ff", "X-Api-Key: *"),
            ("KeyError: 'shipping_rate'", "KeyError: 'shipping_rate'"),
        ] {
            assert_eq!(super::replace_named_values(text, "*"), wanted);
        }
    }
}
