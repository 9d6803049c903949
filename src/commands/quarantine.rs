//! `quarantine`: adding, renewing, removing and listing the config's entries.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use jiff::ToSpan;
use jiff::civil::Date;

use super::health::review_quarantines;
use super::next_step::NextSteps;
use super::suite::{Detail, Suite};
use super::{Context, Error, HealthRequest};
use crate::answer::{Change, Problem, QuarantineAnswer, QuarantineEntry, SCHEMA_VERSION};
use crate::config::{self, ConfigFile, edit};
use crate::identity::fits;
use crate::policy::Quarantine;
use crate::policy::quarantine::QuarantineStatus;
use crate::runners::is_position;
use crate::text::{Masked, brief, some_of};

const USUAL_DAYS: i64 = 30;

#[derive(Clone, Copy, Debug)]
pub enum Expiry {
    Never,
    After(Date),
}

impl FromStr for Expiry {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let day =
            Date::strptime("%Y-%m-%d", text).ok().filter(|day| day.year() >= 1000).map(Self::After);
        day.or((text == "never").then_some(Self::Never))
            .ok_or("expected a day, such as 2027-01-31, or never")
    }
}

#[derive(Debug)]
pub struct QuarantineRequest {
    /// The entry to add. To remove one, only the patterns that select its tests are read.
    pub entry: Quarantine,
    /// Used in place of the entry's own day, which cannot tell "never" from "not given".
    pub expires: Option<Expiry>,
    pub config: Option<PathBuf>,
}

pub fn add_quarantine(
    request: &QuarantineRequest,
    context: &Context,
) -> Result<QuarantineAnswer, Error> {
    let wanted = &request.entry;
    let texts = [Some(&*wanted.test), Some(&wanted.reason), wanted.owner.as_deref()];
    if texts.into_iter().chain(wanted.narrowing()).flatten().any(|text| text.trim().is_empty()) {
        let cause = "a quarantine's test, --reason, --owner and patterns cannot be empty";
        return Err(Error::request(cause, "Give the test's id, and say why it may fail."));
    }
    if is_position(&wanted.test) {
        let cause = format!(
            "\"{}\" is a position, which the next edit may give to another test",
            brief(&wanted.test)
        );
        return Err(Error::request(cause, "Give the test's id, as `mcp-qa run` prints it."));
    }
    let expires = match request.expires {
        Some(Expiry::Never) => None,
        Some(Expiry::After(day)) => Some(day),
        None => Some(context.today().saturating_add(USUAL_DAYS.days())),
    };
    let mut draft = Draft::open(request, context)?;
    let (named, mut changed) = (draft.named(wanted)?, Vec::new());
    for index in &named {
        let old = draft.entries[*index].clone();
        let owner = wanted.owner.clone().or(old.owner);
        let entry = Quarantine { reason: wanted.reason.clone(), owner, expires, ..old };
        draft.text = draft.text.and_then(|text| edit::renew(&text, *index, &entry));
        draft.entries[*index] = entry.clone();
        changed.push(entry);
    }
    if named.is_empty() {
        let entry = Quarantine { expires, ..wanted.clone() };
        draft.text = draft.text.and_then(|text| edit::add(&text, &entry));
        draft.entries.push(entry.clone());
        changed.push(entry);
    }
    draft.save(if named.is_empty() { Change::Added } else { Change::Renewed }, &changed, context)
}

pub fn remove_quarantine(
    request: &QuarantineRequest,
    context: &Context,
) -> Result<QuarantineAnswer, Error> {
    let mut draft = Draft::open(request, context)?;
    let (named, mut removed) = (draft.named(&request.entry)?, Vec::new());
    if named.is_empty() {
        let tests = draft.entries.iter().map(|entry| &*entry.test);
        let advice = match draft.entries.len() {
            0 => "It has no entries. Check the working directory, or give --config.".into(),
            all => format!("Spell it as `mcp-qa quarantine list` does: {}.", some_of(tests, all)),
        };
        let cause = format!("{}: no quarantine of \"{}\"", draft.name, brief(&request.entry.test));
        return Err(Error::request(cause, advice));
    }
    for index in named.into_iter().rev() {
        draft.text = draft.text.and_then(|text| edit::remove(&text, index));
        removed.insert(0, draft.entries.remove(index));
    }
    let is_in_force = |entry: &&Quarantine| entry.expired(context.today()).is_none();
    let others = draft
        .entries
        .iter()
        .filter(is_in_force)
        .filter(|entry| fits(&entry.test, &request.entry.test));
    let overlapping = others.map(|entry| Masked::new(&entry.test)).collect();
    Ok(QuarantineAnswer { overlapping, ..draft.save(Change::Removed, &removed, context)? })
}

/// Without a history, only an expired entry has a status.
pub fn list_quarantines(
    request: &HealthRequest,
    context: &Context,
) -> Result<QuarantineAnswer, Error> {
    let (name, config) = request.config.read(context)?;
    let mut answer = answer(name, None, &config.quarantine, context);
    let runs = request.runs.with_paths(&request.config, context).ok();
    let suite = runs.as_ref().map(|runs| Suite::read(runs, Detail::Listings, context));
    // The entries can be listed even if the history that nobody asked for is still empty.
    let suite = suite.filter(|suite| suite.is_ok() || !request.runs.path_glob.0.is_empty());
    if let Some((runs, suite)) = runs.as_ref().zip(suite.transpose()?) {
        let steps = NextSteps { runs, config: request.config.config.as_deref() };
        answer.quarantine = review_quarantines(&config.quarantine, &suite, steps, context);
        answer.problems = Problem::list(suite.problems);
    }
    Ok(answer)
}

fn answer(
    config: Option<String>,
    change: Option<Change>,
    entries: &[Quarantine],
    context: &Context,
) -> QuarantineAnswer {
    let show = |entry: &Quarantine| QuarantineEntry {
        status: entry.expired(context.today()).map(|_| QuarantineStatus::Expired),
        ..entry.into()
    };
    let quarantine = entries.iter().map(show).collect();
    QuarantineAnswer {
        schema_version: SCHEMA_VERSION,
        config: config.map(Masked::from),
        change,
        quarantine,
        problems: Vec::new(),
        is_new_file: false,
        overlapping: Vec::new(),
    }
}

/// The config's new text, and the entries that it should hold.
struct Draft {
    file: ConfigFile,
    name: String,
    /// `None` once an edit has failed.
    text: Option<String>,
    entries: Vec<Quarantine>,
}

impl Draft {
    fn open(request: &QuarantineRequest, context: &Context) -> Result<Self, Error> {
        let path = request.config.as_deref().unwrap_or(Path::new(config::FILE_NAME));
        let name = path.display().to_string();
        let file = ConfigFile::open(context.workspace.resolve(path)?);
        let file = file.map_err(|error| {
            unchanged(&name, error, "It must be a file in UTF-8 that you may write.")
        })?;
        let config = config::parse(&file.text, path)
            .map_err(|error| unchanged(&name, error, "Correct it first."))?;
        Ok(Self { text: Some(file.text.clone()), file, name, entries: config.quarantine })
    }

    /// The indexes of the entries with just these patterns. If there are none, a bare id names its
    /// narrowed entry, so that renewing that never excuses more than it did.
    fn named(&self, wanted: &Quarantine) -> Result<Vec<usize>, Error> {
        let spells = |one: &Quarantine, other: &Quarantine| {
            one.id_patterns().iter().take(2).any(|it| *it == other.test)
        };
        let of_test = (0..self.entries.len()).filter(|index| {
            spells(&self.entries[*index], wanted) || spells(wanted, &self.entries[*index])
        });
        let (exact, others): (Vec<_>, Vec<_>) =
            of_test.partition(|index| self.entries[*index].narrowing() == wanted.narrowing());
        match others.len() {
            _ if !exact.is_empty() || wanted.narrowing() != [None; 3] => Ok(exact),
            0 | 1 => Ok(others),
            many => {
                let cause = format!("\"{}\" has {many} narrowed entries", brief(&wanted.test));
                Err(unchanged(&self.name, cause, "Name one with --suite, --file or --report."))
            }
        }
    }

    /// Writes only a text that reads back as it should.
    fn save(
        self,
        change: Change,
        changed: &[Quarantine],
        context: &Context,
    ) -> Result<QuarantineAnswer, Error> {
        let Self { file, name, text, entries } = self;
        let reads_back = |text: &String| {
            config::parse(text, name.as_ref()).is_ok_and(|config| config.quarantine == entries)
        };
        let Some(text) = text.filter(reads_back) else {
            let advice =
                "Write each entry as a table under [[quarantine]], or edit the file yourself.";
            return Err(unchanged(&name, "its quarantine is not made of tables", advice));
        };
        let advice = "Check the folder's permissions and the free space on its disk.";
        let is_new_file = file.is_new;
        file.replace(&text).map_err(|error| unchanged(&name, error, advice))?;
        Ok(QuarantineAnswer { is_new_file, ..answer(Some(name), Some(change), changed, context) })
    }
}

fn unchanged(name: &str, cause: impl std::fmt::Display, advice: &str) -> Error {
    Error::request(format!("{name}: {cause}"), format!("The file was left as it is. {advice}"))
}
