//! Tests that a team has chosen to put up with, for a reason and for a time.

use jiff::civil::Date;

use crate::analysis::Listing;
use crate::assemble::{recorded_seal, seal_of};
use crate::model::Ids;
use crate::text::{Masked, tidy_path};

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
        self.names(&ids.spelling(id))
            && self.suite.as_ref().is_none_or(is_suite)
            && is_path(&self.file, &scope.file)
            && is_path(&self.report, report)
    }

    fn names(&self, id: &str) -> bool {
        match recorded_seal(id) {
            Some(seal) => seal == seal_of(&self.test) || fits(&self.test, &Masked::new(id)),
            None => fits(&self.test, id),
        }
    }
}

/// Whether `text` matches a pattern in which `*` stands for anything.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, piece| str::split_once(rest, piece).map(|(_, rest)| rest);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn only_the_star_is_special() {
        for (pattern, id, wanted) in [
            ("a::b[x]", "a::b[x]", true),
            ("a::b[x]", "a::bx", false),
            ("a::b", "a::b2", false),
            ("*", "", true),
            ("a.*::*[x]", "a.B::c[x]", true),
            ("ab*ba", "aba", false),
            ("*b*a*", "ab", false),
            ("a?", "ab", false),
        ] {
            assert_eq!(fits(pattern, id), wanted, "{pattern} on {id}");
        }
    }

    #[test]
    fn an_entry_holds_through_its_last_day() {
        let entry = Quarantine { expires: Some(date(2027, 1, 31)), ..Quarantine::default() };
        assert!(entry.expired(date(2027, 1, 31)).is_none());
        assert!(entry.expired(date(2027, 2, 1)).is_some());
    }
}
