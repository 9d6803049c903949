//! Whether two results are of the same test.
//!
//! [`Aliases`] gives a test one id in all runs, also across its [`Moves`], and [`TestIdentity`] finds it among those that have that id.

mod aliases;
mod copies;
mod moves;
mod namesakes;
mod naming;
mod origin;
mod pairs;
mod platform;
mod seal;
mod successors;
mod test_identity;
mod test_name;

pub use aliases::Aliases;
pub use copies::failures_only_in;
pub use moves::{Moves, Roll};
pub use namesakes::{shared_ids, sharing_a_title};
pub use naming::{class_and_name, fits, is_named_by, may_be_spelling_of};
pub use origin::Origin;
pub use pairs::{Pair, pair_up, pair_up_across_moves};
pub use seal::{recorded_seal, seal_of, sealed_name};
pub use test_identity::TestIdentity;
pub use test_name::{Fit, TestName, best_fitting};
