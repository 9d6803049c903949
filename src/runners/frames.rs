//! The locations in the source that a failure's text points to.
//!
//! Only lines in the shape of a stack frame count, so that a `host:8080` or a file that a message
//! merely mentions is never taken for the location of the failure.

use memchr::{memchr, memchr2_iter, memrchr};

use super::frame::{Frame, contains_any};
use super::list::all;

/// Where libraries of any language are kept.
const LIBRARY_FOLDERS: [&str; 3] = ["/vendor/", "/usr/lib/", "/usr/share/"];

/// The frames outside libraries, innermost first. `owner` is the test's class or package.
/// `is_library` is [`is_library`], or a memory of its answers.
pub fn frames(text: &str, owner: &str, mut is_library: impl FnMut(&str) -> bool) -> Vec<Frame> {
    let frames = numbered_lines(text).filter_map(|line| frame(line.trim(), owner));
    let mut frames: Vec<Frame> = frames.filter(|frame| !is_library(&frame.path)).collect();
    if frames.first().is_some_and(|first| all().any(|r| (r.lists_innermost_last)(&first.path))) {
        frames.reverse();
    }
    frames
}

/// The lines that hold `:12` or `line 12`, as every frame does. Most of a trace is source code
/// that does not, and asking each runner about it would be slow.
fn numbered_lines(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let is_number = move |at: &usize| {
        let after = &bytes[at + 1..];
        let after = after.trim_ascii_start().strip_prefix(b"line ").unwrap_or(after);
        after.first().is_some_and(u8::is_ascii_digit)
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = memchr2_iter(b':', b',', &bytes[end..]).map(|at| end + at).find(is_number)?;
        let start = memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
        end = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
        Some(&text[start..end])
    })
}

fn frame(line: &str, owner: &str) -> Option<Frame> {
    let frame = all().find_map(|runner| (runner.frame)(line, owner));
    frame.or_else(|| Frame::starting(line).filter(|_| !all().any(|r| (r.is_heading)(line))))
}

pub fn is_library(path: &str) -> bool {
    path.starts_with("vendor/")
        || contains_any(path, &LIBRARY_FOLDERS)
        || all().any(|runner| (runner.is_library)(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(text: &str) -> Option<String> {
        let frame = frames(text, "example.com/shop/cart", is_library).into_iter().next()?;
        Some(format!("{}:{}", frame.path, frame.line))
    }

    #[test]
    fn each_runners_trace_gives_its_innermost_own_frame() {
        for (text, wanted) in [
            ("tests/a.py:3: in t\nsrc/b.py:9: in f\n.venv/site-packages/x.py:1: E", "src/b.py:9"),
            ("  File \"t/a.py\", line 3, in t\n  File \"/usr/lib/x.py\", line 1", "t/a.py:3"),
            ("thread 't' (1) panicked at src/lib.rs:4:26:\nboom", "src/lib.rs:4"),
            ("thread 't' panicked at 'boom', src\\lib.rs:4:26", "src/lib.rs:4"),
            ("at f (/p/node_modules/x/i.js:1:1)\nat g (/p/(app)/a.ts:4:2)", "/p/(app)/a.ts:4"),
            ("at run (node:internal/x.js:1:1)\nat async file:///p/a.mjs:4:2", "/p/a.mjs:4"),
            ("a.test.js:2:1 › t\n ❯ add tests/a.test.js:4:26", "tests/a.test.js:4"),
            ("=== RUN T\n    a_test.go:6: bad", "example.com/shop/cart/a_test.go:6"),
            ("\t/opt/go/src/testing/testing.go:1 +0x2\n\t/p/a_test.go:6 +0x27", "/p/a_test.go:6"),
            ("\tat app//com.acme.Cart$1.total(Cart.java:12)", "com/acme/Cart.java:12"),
            ("expected 1\n./spec/a_spec.rb:5:in `block'", "spec/a_spec.rb:5"),
            ("A::t\n\n/p/vendor/x/A.php:1\nC:\\p\\ATest.php:5", "C:/p/ATest.php:5"),
            (
                "at Kiln.Door.Opens(Int32 n) in C:\\My Code\\Door.cs:line 24",
                "C:/My Code/Door.cs:24",
            ),
            ("(in test file test/door.bats, line 12)", "test/door.bats:12"),
            (
                "(from function `f' in file test/util.bash, line 3,\n in test file a.bats, line 9)",
                "test/util.bash:3",
            ),
            ("at Context.eval (webpack://shop/./cypress/e2e/a.cy.js:4:2)", "cypress/e2e/a.cy.js:4"),
            (
                "at f (webpack:///node_modules/x/i.js:1:1)\nat webpack:///e2e/a.cy.ts:4:2",
                "e2e/a.cy.ts:4",
            ),
            ("at a.CartTest.adds 1.5 kg/day (twice)(CartTest.kt:4)", "a/CartTest.kt:4"),
            ("at f (/p/src/runtime/a.js:4:2)", "/p/src/runtime/a.js:4"),
            (
                "/opt/go/1.21/x64/src/runtime/panic.go:1 +0x2\n/p/src/runtime/a.go:6 +0x2",
                "/p/src/runtime/a.go:6",
            ),
            ("vendor/x/A.php:1\nsrc/multivendor/B.php:5", "src/multivendor/B.php:5"),
            ("lib/python/a.py:3: in t\n/opt/lib/python3.11/json.py:9: E", "lib/python/a.py:3"),
            ("test/a_test.dart 12:5  main.<fn>", "test/a_test.dart:12"),
            ("t.cc:4\nExpected equality", "t.cc:4"),
        ] {
            assert_eq!(first(text).as_deref(), Some(wanted), "{text}");
        }
    }

    #[test]
    fn mentions_are_not_frames() {
        for text in ["localhost:8080 refused", "cannot load conf/app.py:3", "app.yaml:3: bad key"] {
            assert_eq!(first(text), None, "{text}");
        }
    }
}
