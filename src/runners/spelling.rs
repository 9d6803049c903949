//! The ids that a test may have which is named as its runner names it.

const MOST_WORDS: usize = 30;

/// Each is a pattern, in which `*` stands for anything. Only what leads up to a test's own name is spelled
/// anew, so that no pattern fits another test. An id itself has none.
pub fn ids_of_name(given: &str) -> Vec<String> {
    let name = given.strip_prefix("./").unwrap_or(given);
    let ids = match name.split_once("::") {
        Some((file, inside)) if file.ends_with(".py") => of_pytest(file, inside),
        // PHPUnit's `Shop\CartTest::adds`, and nextest's `shop::api cart::adds`.
        Some((class, rest)) if class.contains('\\') => {
            vec![format!("{}::{rest}", class.replace('\\', "."))]
        }
        // minitest's `Cart::Tax#test_adds`.
        Some(_) if name.split(' ').next().is_some_and(|start| start.contains('#')) => {
            vec![name.replacen('#', "::", 1)]
        }
        Some(_) if name.split(' ').count() == 2 => vec![name.to_owned(), name.replace(' ', "::")],
        Some(_) => vec![name.to_owned()],
        None => of_titles(name).or_else(|| of_method(name)).unwrap_or_else(|| of_full_title(name)),
    };
    ids.into_iter().filter(|id| id != given).collect()
}

/// RSpec's `spec/cart_spec.rb:12` and `spec/cart_spec.rb[1:2]`, which only a running RSpec can resolve.
pub fn is_position(name: &str) -> bool {
    let is_sign = |sign: char| sign.is_ascii_digit() || "[:]".contains(sign);
    name.rsplit_once(".rb").is_some_and(|(_, end)| end.len() > 1 && end.chars().all(is_sign))
}

/// `tests/test_cart.py::TestCart::test_total`. A function stands for its parameters, and a class for its methods.
fn of_pytest(file: &str, inside: &str) -> Vec<String> {
    let module = file.trim_end_matches(".py").replace(['/', '\\'], ".");
    let (path, parameters) = inside.split_at(inside.find('[').unwrap_or(inside.len()));
    let owner = |classes: &str| format!("{module}.{}", classes.replace("::", "."));
    let id = match path.rsplit_once("::") {
        Some((classes, function)) => format!("{}::{function}{parameters}", owner(classes)),
        None => format!("{module}::{inside}"),
    };
    let more = parameters.is_empty().then(|| [format!("{id}[*]"), format!("{}::*", owner(path))]);
    [id].into_iter().chain(more.into_iter().flatten()).collect()
}

/// `cart.test.js > cart > adds` of vitest and Gradle, and jest's with `›`.
fn of_titles(name: &str) -> Option<Vec<String>> {
    let mut titles = name.split(" > ").flat_map(|part| part.split(" › "));
    let (owner, titles) = (titles.next()?, Vec::from_iter(titles));
    let with = |joint| format!("{owner}::{}", titles.join(joint));
    // Gradle leaves out a class's package.
    let in_package = (!owner.contains(['.', '/'])).then(|| format!("*.{}", with(" > ")));
    (!titles.is_empty())
        .then(|| [" > ", " › ", " "].map(with).into_iter().chain(in_package).collect())
}

/// mocha's `cart adds an item`, in which any space may end the suites' titles.
fn of_full_title(name: &str) -> Vec<String> {
    let spaces = name.match_indices(' ').take(MOST_WORDS);
    spaces.map(|(at, _)| format!("{}::{}", &name[..at], &name[at + 1..])).collect()
}

/// `CartTest#adds` of Maven and minitest, and `shop.CartTest.adds` of unittest, Gradle and .NET.
fn of_method(name: &str) -> Option<Vec<String>> {
    // unittest prints `test_adds (shop.CartTest.test_adds)`.
    let name = match name.strip_suffix(')').and_then(|name| name.split_once(" (")) {
        Some((method, path)) => {
            &format!("{}.{method}", path.strip_suffix(&format!(".{method}")).unwrap_or(path))
        }
        None => name,
    };
    let start = &name[..name.find(['(', '[', ' ']).unwrap_or(name.len())];
    let joint = start.find('#').or(start.rfind('.'))?;
    let id = format!("{}::{}", &name[..joint], &name[joint + 1..]);
    let mut ids = vec![id.clone(), format!("{id}(*"), format!("{id}[*")];
    // Maven finds a class in any package.
    if name[joint..].starts_with('#') && !name[..joint].contains('.') {
        ids.extend(ids.clone().iter().map(|id| format!("*.{id}")));
    }
    // In `tests.cart.*`, the star would stand for no more than it did.
    Some(ids).filter(|_| !name.contains('*'))
}

#[cfg(test)]
mod tests {
    use super::is_position;

    #[test]
    fn only_rspecs_positions_are_positions() {
        for (name, wanted) in
            [("./spec/a_spec.rb:12", true), ("a_spec.rb[1:2]", true), ("a_spec.rb::adds 2", false)]
        {
            assert_eq!(is_position(name), wanted, "{name}");
        }
    }
}
