//! One entry of the quarantine, and which tests it is about.

use jiff::civil::Date;

use crate::analysis::Listing;
use crate::identity::{fits, is_named_by};
use crate::model::Ids;
use crate::runners::ids_of_name;
use crate::text::tidy_path;

/// A test that one of this many runs held may still exist.
pub const RECENT_RUNS: usize = 5;

/// In each pattern, `*` stands for any text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quarantine {
    /// A pattern for the id, and for what tells apart the tests that share it.
    pub test: String,
    pub suite: Option<String>,
    pub file: Option<String>,
    pub report: Option<String>,
    pub reason: String,
    pub owner: Option<String>,
    /// The last day on which it holds, in UTC.
    pub expires: Option<Date>,
}

impl Quarantine {
    /// The patterns that tell apart the tests that share an id.
    pub fn narrowing(&self) -> [Option<&str>; 3] {
        [&self.suite, &self.file, &self.report].map(Option::as_deref)
    }

    /// Patterns for the ids that it is about. `test` may be spelled as a runner would.
    pub fn id_patterns(&self) -> Vec<String> {
        [vec![self.test.clone()], ids_of_name(&self.test)].concat()
    }

    pub fn expired(&self, today: Date) -> Option<Date> {
        self.expires.filter(|last| *last < today)
    }

    pub fn is_about(&self, Listing { id, scope, report }: Listing, ids: &Ids) -> bool {
        let is_path = |pattern: &Option<String>, path: &str| {
            pattern.as_ref().is_none_or(|pattern| fits(&tidy_path(pattern), &tidy_path(path)))
        };
        let is_suite = |pattern: &String| {
            scope.suites.split(" > ").chain([&*scope.suites]).any(|suite| fits(pattern, suite))
        };
        let patterns = self.id_patterns();
        [id].into_iter()
            .chain(ids.short_ids.of(id))
            .any(|id| patterns.iter().any(|pattern| is_named_by(pattern, &ids.spelling(id))))
            && self.suite.as_ref().is_none_or(is_suite)
            && is_path(&self.file, &scope.file)
            && is_path(&self.report, report)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn an_entry_holds_through_its_last_day() {
        let entry = Quarantine { expires: Some(date(2027, 1, 31)), ..Quarantine::default() };
        assert!(entry.expired(date(2027, 1, 31)).is_none());
        assert!(entry.expired(date(2027, 2, 1)).is_some());
    }
}
