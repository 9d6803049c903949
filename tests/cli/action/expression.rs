//! As much of GitHub's `${{ }}` language as `action.yml` uses. Anything more fails the test.

use std::collections::HashMap;

/// Values by their full name, such as `inputs.run`. An empty one is false.
pub type Values = HashMap<String, String>;

pub fn fill_in(text: &str, values: &Values) -> String {
    let mut pieces = text.split("${{");
    let start = pieces.next().unwrap().to_owned();
    pieces
        .map(|piece| piece.split_once("}}").unwrap())
        .fold(start, |text, (expression, rest)| text + &evaluate(expression.trim(), values) + rest)
}

fn evaluate(expression: &str, values: &Values) -> String {
    // Only a group that ends the expression, and follows `&&`.
    if let Some((left, group)) = expression.split_once(" && (") {
        let left = evaluate(left, values);
        return if left.is_empty() { left } else { evaluate(&group[..group.len() - 1], values) };
    }
    let both = |operator: &str| {
        let (left, right) = expression.split_once(operator)?;
        Some((evaluate(left, values), evaluate(right, values)))
    };
    let truth = |is_true: bool| if is_true { "true" } else { "" }.to_owned();
    if let Some((left, right)) = both(" || ") {
        if left.is_empty() { right } else { left }
    } else if let Some((left, right)) = both(" && ") {
        if left.is_empty() { left } else { right }
    } else if let Some((left, right)) = both(" == ") {
        truth(left == right)
    } else if let Some((left, right)) = both(" != ") {
        truth(left != right)
    } else if let Some(text) = expression.strip_prefix('\'') {
        text.trim_end_matches('\'').to_owned()
    } else if expression == "!cancelled()" {
        truth(true)
    } else if expression.starts_with("steps.") {
        values.get(expression).cloned().unwrap_or_default()
    } else {
        values.get(expression).unwrap_or_else(|| panic!("{expression} is not known")).clone()
    }
}
