//! A test as a user names it: by its id, as its runner does, or by a part of either.

use super::naming::{fits, is_part_of};
use crate::runners::ids_of_name;

pub struct TestName<'a> {
    pub given: &'a str,
    /// Patterns for the ids that it may stand for, the likeliest first.
    pub as_ids: Vec<String>,
}

/// How well a name fits a test. Only the tests that it fits best are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Part,
    /// A part that cuts no word.
    Words,
    /// All that follows a `::`.
    End,
    AsRunnerNamesIt,
    Id,
}

impl<'a> TestName<'a> {
    pub fn new(given: &'a str) -> Self {
        Self { given, as_ids: ids_of_name(given) }
    }

    pub fn fit(&self, id: &str) -> Option<Fit> {
        // A runner may be started below the folder that its ids start at.
        let is_part = |pattern: &String| fits(&format!("*{pattern}"), id);
        let is_of_word = |sign: char| sign.is_alphanumeric() || sign == '_';
        let is_whole_words = |(at, part): (usize, &str)| {
            !id[..at].ends_with(is_of_word) && !id[at + part.len()..].starts_with(is_of_word)
        };
        if id == self.given {
            Some(Fit::Id)
        } else if self.as_ids.iter().any(|pattern| fits(pattern, id)) {
            Some(Fit::AsRunnerNamesIt)
        } else if id.strip_suffix(self.given).is_some_and(|start| start.ends_with("::")) {
            Some(Fit::End)
        } else if id.match_indices(self.given).any(is_whole_words)
            || self.as_ids.iter().any(is_part)
        {
            Some(Fit::Words)
        } else {
            is_part_of(self.given, id).then_some(Fit::Part)
        }
    }
}

/// Those of the `tests` that have the best `fit`.
pub fn best_fitting<T>(
    tests: impl IntoIterator<Item = T>,
    fit: impl Fn(&T) -> Option<Fit>,
) -> Vec<T> {
    let fitting = Vec::from_iter(tests.into_iter().filter_map(|test| Some((fit(&test)?, test))));
    let best = fitting.iter().map(|(fit, _)| *fit).max();
    fitting.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, test)| test).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runners_own_spelling_names_its_test_and_no_other() {
        for (name, id, other) in [
            ("tests/test_a.py::test_x", "tests.test_a::test_x", "tests.test_a::test_xy"),
            ("./tests/test_a.py::test_x", "tests.test_a::test_x[1]", "more.tests.test_a::test_x"),
            (
                "test_a.py::TestA::test_x[a/b.py::c]",
                "test_a.TestA::test_x[a/b.py::c]",
                "test_a.TestA::test_x[a.b::c]",
            ),
            ("test_a.py::TestA", "test_a.TestA::test_x", "test_a.TestAB::test_x"),
            (
                "tests/test_a.py::test_card_*",
                "tests.test_a::test_card_visa",
                "tests.test_a::test_cash",
            ),
            (
                "shop.tests.CartTest.test_x",
                "shop.tests.CartTest::test_x",
                "shop.tests.CartTest::test_xy",
            ),
            ("test_x (shop.CartTest.test_x)", "shop.CartTest::test_x", "shop.TaxTest::test_x"),
            ("test_x (shop.CartTest)", "shop.CartTest::test_x", "shop.CartTest::test_y"),
            ("CartTest#adds", "shop.CartTest::adds(int)[1]", "shop.BigCartTest::adds"),
            ("Cart::Tax#test_adds", "Cart::Tax::test_adds", "Cart::test_adds"),
            ("CartTest > adds()", "shop.CartTest::adds()", "shop.CartTest::addsMore()"),
            ("Shop.Cart.Adds(a: 1.5)", "Shop.Cart::Adds(a: 1.5)", "Shop.Cart::Adds(a: 1)"),
            ("Shop\\CartTest::testAdds", "Shop.CartTest::testAdds", "Shop.CartTest::testAddsMore"),
            ("shop::api cart::adds", "shop::api::cart::adds", "shop::cart::adds"),
            (
                "src/a.test.ts > cart > adds",
                "src/a.test.ts::cart > adds",
                "src/b.test.ts::cart > adds",
            ),
            ("cart.test.js > adds", "cart.test.js::adds", "shop.cart.test.js::adds"),
            ("cart tax adds up", "cart tax::adds up", "cart::adds up"),
            ("a.test.js › cart › adds", "a.test.js::cart adds", "a.test.js::cart adds more"),
        ] {
            let name = TestName::new(name);
            assert_eq!(name.fit(id), Some(Fit::AsRunnerNamesIt), "{}", name.given);
            assert!(name.fit(other) <= Some(Fit::Words), "{other}");
        }
    }

    #[test]
    fn a_whole_name_wins_over_a_part() {
        let ids = ["m::TestTotal", "m::TestTotal/net", "m::TestTotalTax"];
        assert_eq!(best_fitting(ids, |id| TestName::new("TestTotal").fit(id)), ["m::TestTotal"]);
        assert_eq!(best_fitting(ids, |id| TestName::new("Total").fit(id)), ids);
    }
}
