//! The locations in the source that a failure's text points to.
//!
//! Only lines in the shape of a stack frame count, so that a `host:8080` or a file that a message
//! merely mentions is never taken for the location of the failure.

const SOURCE_FILES: [&str; 31] = [
    "py", "rs", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "go", "rb",
    "php", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "m", "mm", "swift", "exs", "feature", "java",
    "kt", "scala", "groovy",
];

const LIBRARY_FOLDERS: [&str; 16] = [
    "node_modules/",
    "site-packages/",
    "dist-packages/",
    "/lib/python",
    "vendor/",
    "/gems/",
    "/lib/ruby/",
    "/.cargo/",
    "/.rustup/",
    "/rustc/",
    "/pkg/mod/",
    "/src/runtime/",
    "/src/testing/",
    "/usr/lib/",
    "/usr/local/go/",
    "/usr/share/",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// With `/` between its components.
    pub path: String,
    pub line: u32,
    pub lookup: Lookup,
}

/// How a frame's path relates to a file of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    /// A path on the machine that ran the test, or one relative to the project.
    Path,
    /// A Go package's import path and a file's name: its end is a path in the project.
    ImportPath,
    /// A JVM package and a file's name, under a source root that the trace does not give.
    Package,
}

/// The frames outside libraries, innermost first. `owner` is the test's class or package.
pub fn frames(text: &str, owner: &str) -> Vec<Frame> {
    let mut frames: Vec<Frame> =
        text.lines().filter_map(|line| frame(line.trim(), owner)).collect();
    frames.retain(|frame| !is_library(&frame.path));
    if frames.first().is_some_and(|frame| frame.path.ends_with(".py")) {
        frames.reverse();
    }
    frames
}

fn is_library(path: &str) -> bool {
    // Node's own modules, and the like, have a scheme. A drive has a single letter.
    path.find(':').is_some_and(|at| at > 1) || LIBRARY_FOLDERS.iter().any(|f| path.contains(f))
}

fn frame(line: &str, owner: &str) -> Option<Frame> {
    if let Some(rest) = line.strip_prefix("File \"") {
        let (path, rest) = rest.split_once("\", line ")?;
        return location(&format!("{path}:{}", rest.split(',').next()?));
    }
    // Every other kind of frame has one, and most lines are source code that has none.
    memchr::memchr(b':', line.as_bytes())?;
    if line.starts_with("thread '") {
        let (_, rest) = line.split_once(" panicked at ")?;
        return location(rest.rsplit("', ").next()?);
    }
    if let Some(rest) = line.strip_prefix("at ").or_else(|| line.strip_prefix("❯ ")) {
        let Some(call) = rest.strip_suffix(')') else { return location(rest.rsplit(' ').next()?) };
        // JavaScript puts a space before the location, whose path may hold brackets of its own.
        return match call.split_once(" (") {
            Some((_, inside)) => location(inside),
            None => call.rsplit_once('(').and_then(|(method, inside)| jvm(method, inside)),
        };
    }
    if line.contains(" › ") {
        // Playwright's heading, whose path starts at its own test folder.
        return None;
    }
    let line = line.strip_prefix("# ").unwrap_or(line);
    let mut frame = location(line.split([' ', '\t']).next()?)?;
    if frame.path.ends_with(".go") && !frame.path.contains('/') {
        frame.path = format!("{owner}/{}", frame.path);
        frame.lookup = Lookup::ImportPath;
    }
    Some(frame)
}

/// Reads `com.acme.Cart.total` and `Cart.java:12`.
fn jvm(method: &str, inside: &str) -> Option<Frame> {
    let mut frame = location(inside)?;
    // A module or a class loader may come first, as in `app//com.acme.Cart`.
    let method = method.rsplit('/').next()?;
    if let Some(package) = method.rsplitn(3, '.').nth(2) {
        frame.path = format!("{}/{}", package.replace('.', "/"), frame.path);
    }
    frame.lookup = Lookup::Package;
    Some(frame)
}

/// Reads `path:line`, which a `:` and anything else may follow.
fn location(text: &str) -> Option<Frame> {
    let text = text.strip_prefix("file://").unwrap_or(text);
    text.match_indices(':').take(3).find_map(|(at, _)| {
        let (path, rest) = (&text[..at], &text[at + 1..]);
        let line = rest.split(':').next()?.parse().ok().filter(|line| *line > 0)?;
        let (_, extension) = path.rsplit_once('.')?;
        SOURCE_FILES.contains(&extension).then(|| Frame {
            path: path.replace('\\', "/").trim_start_matches("./").to_owned(),
            line,
            lookup: Lookup::Path,
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(text: &str) -> Option<String> {
        let frame = frames(text, "example.com/shop/cart").into_iter().next()?;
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
