//! Which of the files, packages or classes to be dealt out a test belongs to.
//!
//! Only names are compared, never the checkout, so a plan depends on nothing but its input.

use foldhash::HashMap;

use crate::model::{Run, Scope};
use crate::runners::is_source_file;

/// Every stretch of a name is looked up, so its length needs a bound.
const MOST_WORDS: usize = 32;

pub struct Units<'a> {
    /// The indexes of the units by their words, and by each end of those.
    whole: HashMap<Vec<&'a str>, Vec<usize>>,
    by_end: HashMap<Vec<&'a str>, Vec<usize>>,
}

impl<'a> Units<'a> {
    pub fn new(units: &[&'a str]) -> Self {
        let (mut whole, mut by_end) =
            (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        for (index, words) in units.iter().map(|unit| words(without_extension(unit))).enumerate() {
            (0..words.len())
                .for_each(|start| by_end.entry(words[start..].to_vec()).or_default().push(index));
            whole.entry(words).or_default().push(index);
        }
        Self { whole, by_end }
    }

    /// The time of each unit that ran. Units that a test fits equally well share its time.
    pub fn seconds_in(&self, run: &Run) -> HashMap<usize, f64> {
        let mut seconds = HashMap::default();
        for report in &run.reports {
            for cases in report.cases.chunk_by(|a, b| a.scope == b.scope) {
                let executed = cases.iter().filter(|case| case.mark().is_execution());
                let Some(time) = executed.filter_map(|case| case.seconds()).reduce(|a, b| a + b)
                else {
                    continue;
                };
                let units = self.of(report.scope(&cases[0]));
                units.iter().for_each(|unit| {
                    *seconds.entry(*unit).or_default() += time / units.len() as f64
                });
            }
        }
        seconds
    }

    /// The units that share most words with the file, the class or the suite. A name may hold the
    /// whole unit (`./cart` in `example.com/shop/cart`), or start with its end (`org.CartTest` and
    /// `api/src/test/java/org/CartTest.java`).
    fn of<'s>(&'s self, scope: &'s Scope) -> &'s [usize] {
        let (mut best, mut found) = ((0, 0), &[][..]);
        for name in [&*scope.file, scope.owner(), &*scope.suites].map(words) {
            for (start, end) in
                (1..=name.len()).flat_map(|end| (0..end).map(move |start| (start, end)))
            {
                let stretch = &name[start..end];
                let units = self
                    .whole
                    .get(stretch)
                    .or_else(|| self.by_end.get(stretch).filter(|_| start == 0));
                if let Some(units) = units.filter(|_| (end - start, end) > best) {
                    (best, found) = ((end - start, end), units);
                }
            }
        }
        found
    }
}

/// A classname lacks its file's extension.
fn without_extension(unit: &str) -> &str {
    unit.rsplit_once('.').filter(|_| is_source_file(unit)).map_or(unit, |(stem, _)| stem)
}

/// The words of a path or a dotted name.
fn words(name: &str) -> Vec<&str> {
    let words = name.split(['/', '\\', '.', ':', '$', '+']).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_belongs_to_the_unit_that_names_it_most_closely() {
        let names = [
            "./tests/test_cart.py",
            "tests/pay",
            "tests/pay/test_card.py",
            "api/src/test/java/org/shop/CartTest.java",
            "TillTest",
            "./pkg/tax/...",
            "example.com/shop",
            "example.com/shop/cart",
            "web/cart.test.ts",
        ];
        let units = Units::new(&names);
        for (classname, file, expected) in [
            ("tests.test_cart.TestTotal", "", Some(0)),
            ("tests.test_cart_2", "", None),
            ("tests.pay.test_cash", "", Some(1)),
            ("tests.pay.test_card", "", Some(2)),
            ("org.shop.CartTest$Empty", "", Some(3)),
            ("org.shop.TillTest", "", Some(4)),
            ("other.org/pkg/tax/rates", "", Some(5)),
            ("example.com/shop/cart", "", Some(7)),
            ("the cart", "C:\\ci\\web\\cart.test.ts", Some(8)),
        ] {
            let scope =
                Scope { classname: classname.into(), file: file.into(), ..Scope::default() };
            assert_eq!(units.of(&scope), expected.as_slice(), "{classname}");
        }
    }
}
