//! Whether two results are of the same test.
//!
//! [`Aliases`] gives a test one id in all runs, and [`TestIdentity`] finds it among those that have that id.

mod aliases;
mod copies;
mod namesakes;
mod naming;
mod origin;
mod pairs;
mod platform;
mod seal;
mod test_identity;
mod test_name;

pub use aliases::Aliases;
pub use copies::failures_only_in;
pub use namesakes::{shared_ids, sharing_a_title};
pub use naming::{fits, is_named_by, may_be_spelling_of};
pub use origin::Origin;
pub use pairs::{Pair, pair_up};
pub use seal::{recorded_seal, seal_of, sealed_name};
pub use test_identity::TestIdentity;
pub use test_name::{Fit, TestName, best_fitting};
