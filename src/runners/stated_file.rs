//! What a report gives as a test's file. Runners put more than a path there, or something else.

/// The path in `stated`, and the line if one follows it. `None` if it is no path, as a class, a title
/// or `undefined` is not.
pub fn path_in(stated: &str) -> Option<(&str, Option<u32>)> {
    // Pest adds the test's name.
    let mut path = stated.strip_prefix("file://").unwrap_or(stated).split("::").next()?;
    let mut line = None;
    while let Some((start, Ok(number))) = path.rsplit_once(':').map(|(a, b)| (a, b.parse())) {
        (path, line) = (start, Some(number).filter(|number| *number > 0));
    }
    let name = path.rsplit(['/', '\\']).next()?;
    // In `org.shop.CartTest`, a class stands where the extension would.
    let has_extension = name.rsplit_once('.').is_some_and(|(_, end)| {
        let is_class = end.len() > 3 && end.contains(char::is_uppercase);
        !end.is_empty() && !is_class && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    let is_script = path.contains('/') && !name.contains([' ', '(', ')', '<', '>']);
    ((has_extension || is_script) && !path.contains("://")).then_some((path, line))
}

#[cfg(test)]
mod tests {
    use super::path_in;

    #[test]
    fn only_a_path_is_taken_for_one() {
        for (stated, path, line) in [
            ("app/(shop)/my cart.test.ts", "app/(shop)/my cart.test.ts", None),
            ("C:\\ci\\tests\\cart.R", "C:\\ci\\tests\\cart.R", None),
            ("t/smoke", "t/smoke", None),
            ("tests/CartTest.php::it adds 1.5", "tests/CartTest.php", None),
            ("features/pay.feature:12", "features/pay.feature", Some(12)),
            ("file:///ci/cart.js:4:26", "/ci/cart.js", Some(4)),
        ] {
            assert_eq!(path_in(stated), Some((path, line)));
        }
        for stated in [
            "",
            "undefined",
            "<unknown>",
            "org.shop.CartTest",
            "tests.test_cart",
            "Cart (Tests\\Unit\\Cart)::Adds an item",
            "/ci/Factory.php(187) : eval()'d code",
            "http://localhost:9876/cart.js",
        ] {
            assert_eq!(path_in(stated), None, "{stated}");
        }
    }
}
