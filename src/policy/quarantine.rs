//! Tests that a team has chosen to put up with, for a reason and for a time.

use jiff::civil::Date;

use super::evidence::{Evidence, Ruling};
use crate::model::{Code, Problem};
use crate::text::brief;

#[derive(Clone, Debug, PartialEq)]
pub struct Quarantine {
    /// An id, in which `*` stands for any text.
    pub test: String,
    pub reason: String,
    pub owner: Option<String>,
    /// The last day on which it holds, in UTC.
    pub expires: Option<Date>,
}

impl Quarantine {
    pub fn covers(&self, id: &str, today: Date) -> bool {
        self.expired(today).is_none() && self.matches(id)
    }

    fn expired(&self, today: Date) -> Option<Date> {
        self.expires.filter(|last| *last < today)
    }

    fn matches(&self, id: &str) -> bool {
        let Some((start, pattern)) = self.test.split_once('*') else { return self.test == id };
        let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
        let inside = id.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
        let after = |rest, piece| str::split_once(rest, piece).map(|(_, rest)| rest);
        inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
    }
}

/// `None` if no entry is about this test.
pub fn rule(entries: &[Quarantine], id: &str, today: Date) -> Option<Ruling> {
    let Some(entry) = entries.iter().find(|entry| entry.covers(id, today)) else {
        let last = entries.iter().find(|entry| entry.matches(id))?.expires?;
        return Some(Err(format!("Its quarantine ended on {last}.")));
    };
    let owner = entry.owner.as_ref().map(|owner| format!(" for {owner}"));
    let until = entry.expires.map(|last| format!(" until {last}"));
    let (owner, until) = (owner.unwrap_or_default(), until.unwrap_or_default());
    Some(Ok(format!("Quarantined{owner}{until}: {}", entry.reason)))
}

pub fn problems(entries: &[Quarantine], evidence: &Evidence) -> Vec<Problem> {
    let problem = |entry: &Quarantine| {
        let ids = || evidence.run.cases().map(|case| evidence.ids.get(case.id));
        let subject = format!("the quarantine of \"{}\"", brief(&entry.test));
        if let Some(last) = entry.expired(evidence.today) {
            let message = format!("{subject} ended on {last}: renew or remove it");
            Some(Problem::new(Code::QuarantineExpired, message))
        } else if !ids().any(|id| entry.matches(id)) {
            let message = format!("{subject} matches no test: correct or remove it");
            Some(Problem::new(Code::QuarantineUnused, message))
        } else {
            None
        }
    };
    entries.iter().filter_map(problem).collect()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn entry(test: &str, expires: Option<Date>) -> Quarantine {
        Quarantine { test: test.into(), reason: "slow".into(), owner: None, expires }
    }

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
            assert_eq!(entry(pattern, None).matches(id), wanted, "{pattern} on {id}");
        }
    }

    #[test]
    fn an_entry_holds_through_its_last_day() {
        let entry = entry("a", Some(date(2027, 1, 31)));
        assert!(entry.covers("a", date(2027, 1, 31)));
        assert!(!entry.covers("a", date(2027, 2, 1)));
    }
}
