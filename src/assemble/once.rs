//! One run that its runner wrote several times.

use super::retries_folder::join_retries;
use super::second_copy::drop_second_copies;
use super::testng_folder::drop_testng_copies;
use crate::model::{Ids, Run};

/// Leaves one case for each test. It may be asked again once the run has more reports.
pub fn count_once(run: &mut Run, ids: &Ids) {
    // First, or `testng-results.xml` would be taken for the copy.
    drop_testng_copies(run, ids);
    drop_second_copies(run, ids);
    join_retries(run, ids);
}
