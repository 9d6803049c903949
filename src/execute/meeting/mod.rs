//! Meeting each runner where a command starts it, so that no script need be read.
//!
//! `ways_in` makes a runner start a `stand_in` in its own place. That is a second mcp-qa, which has the
//! runner's folder, variables and streams, and starts whatever the `host`, the first one, tells it to. They
//! talk through the files of a `channel`. All results stay with the host.

mod channel;
mod host;
mod stand_in;
mod ways_in;

pub use host::run;
pub use stand_in::stand_in;
pub use ways_in::{FLAG, changes, outside_any_meeting};
