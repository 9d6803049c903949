//! Maven's Surefire, and the JVM's traces.

use super::frame::{Frame, Lookup};
use super::quirks::Quirks;

pub struct Surefire;

impl Quirks for Surefire {
    fn spelled_escapes(&self) -> &'static [&'static str] {
        &["&#27;[", "&amp#27;["]
    }

    /// `at com.acme.Cart.total(Cart.java:12)`
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        let call =
            line.strip_prefix("at ")?.strip_suffix(')').filter(|call| !call.contains(" ("))?;
        let (method, inside) = call.rsplit_once('(')?;
        let mut frame = Frame::parse(inside)?;
        // A module or a class loader may come first, as in `app//com.acme.Cart`.
        let method = method.rsplit('/').next()?;
        if let Some(package) = method.rsplitn(3, '.').nth(2) {
            frame.path = format!("{}/{}", package.replace('.', "/"), frame.path);
        }
        Some(Frame { lookup: Lookup::Package, ..frame })
    }
}
