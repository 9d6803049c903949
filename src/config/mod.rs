//! `mcp-qa.toml`: a team's gate settings and its quarantine.

pub mod edit;
mod file;
mod gate_table;
mod settings;

use std::path::Path;

use jiff::civil::Date;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

pub use file::ConfigFile;
pub use settings::{AskedExcuse, Paths, Settings, non_empty, one_or_many};

use self::gate_table::GateTable;
use crate::policy::{Limits, Quarantine};
use crate::text::Masked;

pub const FILE_NAME: &str = "mcp-qa.toml";

#[derive(Debug, Default)]
pub struct Config {
    pub limits: Limits,
    pub settings: Settings,
    pub quarantine: Vec<Quarantine>,
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    line: usize,
    cause: Masked,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    gate: GateTable,
    #[serde(default)]
    quarantine: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(deserialize_with = "not_blank")]
    test: String,
    suite: Option<String>,
    file: Option<String>,
    report: Option<String>,
    #[serde(deserialize_with = "not_blank")]
    reason: String,
    owner: Option<String>,
    #[serde(default, deserialize_with = "day")]
    expires: Option<Date>,
}

/// Reads the text of the file at `path`. The paths in it start from its folder.
pub fn parse(text: &str, path: &Path) -> Result<Config, Error> {
    let mut file: File = toml::from_str(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        // The message quotes the file, which by its name may be anything, secrets included.
        let is_toml = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
        let cause = if is_toml { error.message() } else { "this is not valid mcp-qa config" };
        Error {
            line: 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count(),
            cause: Masked::new(cause).clipped(600),
        }
    })?;
    let folder = path.parent().unwrap_or(Path::new(""));
    for paths in [&mut file.gate.settings.history, &mut file.gate.settings.baseline] {
        paths.iter_mut().flat_map(|paths| &mut paths.0).for_each(|path| *path = folder.join(&path));
    }
    let quarantine = file.quarantine.into_iter().map(|entry| Quarantine {
        test: entry.test,
        suite: entry.suite,
        file: entry.file,
        report: entry.report,
        reason: entry.reason,
        owner: entry.owner,
        expires: entry.expires,
    });
    let GateTable { limits, settings } = file.gate;
    Ok(Config { limits, settings, quarantine: quarantine.collect() })
}

fn not_blank<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let text = String::deserialize(from)?;
    if text.trim().is_empty() {
        return Err(D::Error::custom("a quarantine's `test` and `reason` cannot be empty"));
    }
    Ok(text)
}

/// A TOML date, or the same in quotes.
fn day<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Date>, D::Error> {
    let day = match toml::Value::deserialize(from)? {
        toml::Value::Datetime(day) if day.time.is_none() => day.to_string().parse().ok(),
        toml::Value::String(day) => Date::strptime("%Y-%m-%d", day).ok(),
        _ => None,
    };
    day.map(Some).ok_or_else(|| D::Error::custom("`expires` is a day, such as 2027-01-31"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str, path: &str) -> String {
        parse(text, Path::new(path)).unwrap_err().to_string()
    }

    #[test]
    fn paths_start_from_the_files_folder() {
        let text = "\u{feff}[gate]\r\nhistory = 'past'\r\nbaseline = ['a', 'b']\r\n";
        let settings = parse(text, Path::new("ci/gate.toml")).unwrap().settings;
        assert_eq!(settings.history.unwrap().0, [Path::new("ci/past")]);
        assert_eq!(settings.baseline.unwrap().0.len(), 2);
    }

    #[test]
    fn errors_give_the_line_and_the_cause() {
        let entry = "[[quarantine]]\ntest = 'a'\n";
        for (text, wanted) in [
            ("[gate]\n\nmax_failure = 1".to_owned(), "line 3: unknown field `max_failure`"),
            ("[gate]\nexit_code = 0".to_owned(), "line 2: unknown field `exit_code`"),
            ("[gate]\nmin_pass_rate = 95".to_owned(), "line 2: a rate runs from 0 to 1"),
            ("[gate]\nallow = ['x']".to_owned(), "line 2: unknown value `x`"),
            (entry.to_owned(), "line 1: missing field `reason`"),
            (format!("{entry}reason = ' '"), "line 3: a quarantine's `test` and `reason`"),
            (format!("{entry}reason = 'r'\nexpires = 'soon'"), "line 4: `expires` is a day"),
        ] {
            let error = error(&text, "a.toml");
            assert!(error.starts_with(wanted), "{error}");
        }
    }

    #[test]
    fn a_file_of_another_kind_is_not_quoted() {
        assert_eq!(error("hunter2 = 1", "secret.env"), "line 1: this is not valid mcp-qa config");
    }
}
