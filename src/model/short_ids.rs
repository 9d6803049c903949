//! What runners themselves call the tests whose ids have gained a folder.

use foldhash::HashMap;

use super::test_id::TestId;

/// A quarantine or a history may know a test by its short id. That holds only while one test fits it.
#[derive(Debug, Default)]
pub struct ShortIds {
    short: HashMap<TestId, TestId>,
    /// `None` once several tests have had this short id.
    full: HashMap<TestId, Option<TestId>>,
}

impl ShortIds {
    /// The two are equal for a test in mcp-qa's own folder.
    pub fn add(&mut self, short: TestId, full: TestId) {
        self.full.entry(short).or_insert(Some(full)).take_if(|known| *known != full);
        if short != full {
            self.short.insert(full, short);
        }
    }

    pub fn of(&self, full: TestId) -> Option<TestId> {
        self.short.get(&full).copied().filter(|short| self.full.get(short) == Some(&Some(full)))
    }
}
