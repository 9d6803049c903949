//! Node's own test runner, and JavaScript's traces.

mod driver;

use super::frame::Frame;
use super::quirks::{Quirks, Repeat};

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    constant_classname: Some("test"),
    repeat: Repeat::OtherTest,
    // A stack frame, here or on the JVM. Later lines may still name the underlying cause.
    is_boilerplate: |line, _| {
        line.starts_with("at ") && line.ends_with(|c: char| c == ')' || c.is_ascii_digit())
    },
    allows_failure: |skip| skip.kind.original() == "todo",
    // WebdriverIO's. If its runner had an error, that is the message.
    stands_for_no_test: |id, fault| {
        id.is_empty() && (fault.is_skip || fault.message.original() == "No tests found")
    },
    // A parent test that fails while its subtests pass leaves no trace but `<!-- fail 1 -->`.
    comment_counts_failures: |comment| {
        let count = comment.trim().strip_prefix("fail ");
        count.is_some_and(|count| count.parse::<u64>().is_ok_and(|count| count > 0))
    },
    // `at add (/shop/cart.js:4:26)`, or `at /shop/cart.js:4:26`.
    frame: |line, _| {
        let location = call_site(line.strip_prefix("at ")?)?;
        // Cypress bundles its tests: `webpack://PACKAGE/./cypress/e2e/a.cy.js`.
        let bundled = location
            .strip_prefix("webpack://")
            .and_then(|rest| rest.split_once("/./").or(rest.split_once('/')));
        Frame::parse(bundled.map_or(location, |(_, path)| path))
    },
    is_library: |path| {
        // Node's own modules have a scheme, as in `node:internal`. A drive has a single letter.
        path.contains("node_modules/") || path.find(':').is_some_and(|at| at > 1)
    },
    ..Quirks::NONE
};

/// The location that ends a frame. Its path may hold brackets of its own.
pub fn call_site(frame: &str) -> Option<&str> {
    match frame.strip_suffix(')') {
        Some(call) => call.split_once(" (").map(|(_, inside)| inside),
        None => frame.rsplit(' ').next(),
    }
}
