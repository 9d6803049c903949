//! XML as a stream of tags and text, for any format that is written in it.

mod entities;
mod handler;
mod nesting;
mod scan;
mod survey;
mod tag;
mod walk;

pub use entities::unescape;
pub use handler::{Content, Handler, Outside};
pub use scan::{Place, Scanner};
pub use tag::{Tag, is_name_byte, is_name_start};
pub use walk::{Elements, walk};
