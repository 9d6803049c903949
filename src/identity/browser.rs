//! Suites that stand for a browser, as CTRF's `browser` does. An id does not say which.

/// Whether both suites name a browser, and not the same. A version does not matter.
pub fn are_other_browsers(suites: [&str; 2]) -> bool {
    let [ours, theirs] = suites.map(browsers);
    !ours.is_empty() && !theirs.is_empty() && ours != theirs
}

fn browsers(suite: &str) -> Vec<&'static str> {
    const NAMES: [&str; 9] = [
        "chrome", "chromium", "edge", "msedge", "electron", "firefox", "opera", "safari", "webkit",
    ];
    let words = || suite.split(|character: char| !character.is_ascii_alphabetic());
    NAMES.into_iter().filter(|name| words().any(|word| word.eq_ignore_ascii_case(name))).collect()
}
