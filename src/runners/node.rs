//! Node's own test runner, and JavaScript's traces.

use super::frame::Frame;
use super::quirks::{Quirks, Repeat};
use crate::model::Fault;

pub struct Node;

impl Quirks for Node {
    fn constant_classname(&self) -> Option<&'static str> {
        Some("test")
    }

    fn repeat(&self) -> Repeat {
        Repeat::OtherTest
    }

    /// A stack frame, here or on the JVM. Later lines may still name the underlying cause.
    fn is_boilerplate(&self, line: &str, _: &str) -> bool {
        line.starts_with("at ") && line.ends_with(|c: char| c == ')' || c.is_ascii_digit())
    }

    fn allows_failure(&self, skip: &Fault) -> bool {
        skip.kind.original() == "todo"
    }

    /// A parent test that fails while its subtests pass leaves no trace but `<!-- fail 1 -->`.
    fn comment_counts_failures(&self, comment: &str) -> bool {
        let count = comment.trim().strip_prefix("fail ");
        count.is_some_and(|count| count.parse::<u64>().is_ok_and(|count| count > 0))
    }

    /// `at add (/shop/cart.js:4:26)`, or `at /shop/cart.js:4:26`.
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        let location = call_site(line.strip_prefix("at ")?)?;
        // Cypress bundles its tests: `webpack://PACKAGE/./cypress/e2e/a.cy.js`.
        let bundled = location
            .strip_prefix("webpack://")
            .and_then(|rest| rest.split_once("/./").or(rest.split_once('/')));
        Frame::parse(bundled.map_or(location, |(_, path)| path))
    }

    fn is_library(&self, path: &str) -> bool {
        // Node's own modules have a scheme, as in `node:internal`. A drive has a single letter.
        path.contains("node_modules/") || path.find(':').is_some_and(|at| at > 1)
    }
}

/// The location that ends a frame. Its path may hold brackets of its own.
pub fn call_site(frame: &str) -> Option<&str> {
    match frame.strip_suffix(')') {
        Some(call) => call.split_once(" (").map(|(_, inside)| inside),
        None => frame.rsplit(' ').next(),
    }
}
