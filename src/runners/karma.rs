//! Karma.

use super::quirks::Quirks;

pub const BROWSERS: [&str; 11] = [
    "Chrome",
    "Chromium",
    "HeadlessChrome",
    "Firefox",
    "Safari",
    "Mobile",
    "Edge",
    "IE",
    "Opera",
    "PhantomJS",
    "Electron",
];

pub const QUIRKS: Quirks = Quirks {
    // The versions in `Chrome_Headless_131_0_0_0_(Mac_OS_10_15_7)`, which starts each classname.
    changing_parts: |id| {
        let browser = BROWSERS
            .iter()
            .any(|browser| id.starts_with(browser))
            .then(|| id.split("::").next()?.split_once(')'));
        let Some((browser, _)) = browser.flatten() else { return Vec::new() };
        let version = |text: &str| {
            let start = text.match_indices(['_', ' ']).map(|(at, _)| at + 1).find(|at| {
                text[*at..].bytes().all(|byte| byte.is_ascii_digit() || b"._ ".contains(&byte))
            })?;
            (start < text.len()).then_some(start..text.len())
        };
        let Some((name, system)) = browser.split_once('(') else { return Vec::new() };
        let Some(of_browser) = version(name) else { return Vec::new() };
        let of_system = version(system).map(|part| name.len() + 1 + part.start..browser.len());
        [of_browser].into_iter().chain(of_system).collect()
    },
    ..Quirks::NONE
};
