//! One line of `go test -json`.

use std::borrow::Cow;

use serde::Deserialize;

const KEYS: [&str; 7] = ["Time", "Action", "ImportPath", "Package", "Test", "Elapsed", "Output"];
const ACTIONS: &str =
    "output run pass fail skip start pause cont bench build-output build-fail attr artifacts";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Event<'a> {
    #[serde(borrow)]
    pub time: Cow<'a, str>,
    #[serde(borrow)]
    pub action: Cow<'a, str>,
    #[serde(borrow)]
    pub package: Cow<'a, str>,
    #[serde(borrow)]
    pub import_path: Cow<'a, str>,
    /// Empty if the event is about the whole package.
    #[serde(borrow)]
    pub test: Cow<'a, str>,
    #[serde(borrow)]
    pub output: Cow<'a, str>,
    #[serde(borrow)]
    pub failed_build: Cow<'a, str>,
    pub elapsed: Option<f64>,
}

impl<'a> Event<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let event: Self = serde_json::from_str(Some(line).filter(|l| l.starts_with('{'))?).ok()?;
        ACTIONS.split(' ').any(|action| action == event.action).then_some(event)
    }

    /// Whether `text` starts as an event does.
    pub fn may_start(text: &[u8]) -> bool {
        let key =
            text.strip_prefix(b"{").and_then(|rest| rest.trim_ascii_start().strip_prefix(b"\""));
        let is_known = |key: &[u8]| {
            KEYS.iter().any(|known| {
                key.strip_prefix(known.as_bytes()).is_some_and(|rest| rest.starts_with(b"\""))
            })
        };
        text.get(1) != Some(&b'\n') && text.get(1) != Some(&b'\r') && key.is_some_and(is_known)
    }

    /// For the last line of a file, which is no event.
    pub fn is_cut(line: &str) -> bool {
        let ends_early =
            serde_json::from_str::<serde::de::IgnoredAny>(line).is_err_and(|e| e.is_eof());
        line.starts_with('{') && ends_early
    }

    /// For a line that is no event: whether it was one, and is no longer JSON or has a wrong type.
    pub fn is_damaged(line: &str) -> bool {
        let has_action =
            || ACTIONS.split(' ').any(|action| line.contains(&format!("\"Action\":\"{action}\"")));
        Self::may_start(line.as_bytes()) && has_action()
    }

    /// Other logs have a time and an action too.
    pub fn is_surely_gos(&self) -> bool {
        let texts = [&self.package, &self.import_path, &self.test, &self.output];
        self.elapsed.is_some() || texts.iter().any(|text| !text.is_empty())
    }
}
