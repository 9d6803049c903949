//! What may let a failure through, a file each.

mod flaky;
mod preexisting;
mod quarantined;
mod review;

pub use review::{AskedExcuses, Failure, review};
