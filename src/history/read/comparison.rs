//! What it takes to read the runs that the judged one is compared with.

use super::loader::Loader;
use crate::history::choose::{JudgedRun, Selection};
use crate::policy::Policy;

pub struct Comparison<'a> {
    pub loader: &'a Loader<'a>,
    pub judged: &'a JudgedRun,
    pub selection: Selection<'a>,
    pub policy: &'a Policy,
    pub now: jiff::Timestamp,
}
