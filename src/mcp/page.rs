//! Cutting a result to the room that an agent has for it. Counts are never touched.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::answer::{ExplainAnswer, FlakyAnswer, GateAnswer, HealthAnswer, ParseAnswer};
use crate::input::history_names::RECORDING_SUFFIX;
use crate::render::guard::visible;
use crate::text::elide;

/// Some clients move a result over 8 KB into a file. The rest is for `omitted` and `note`.
const BUDGET: usize = 7400;
/// The longest texts, in bytes. A result gets the first with which one entry of each list fits.
const LONGEST_TEXTS: [usize; 4] = [300, 150, 60, 20];
/// How many times as long as in other answers the trace of an explained test may be.
const TRACE_TO_TEXT: usize = 5;
const MOST_OWNERS: usize = 10;

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Paging {
    /// The most entries of each list. Default: as many as fit in 8 KB. With 1, no text is cut.
    pub limit: Option<usize>,
    /// How many entries of each list to pass over. Default 0.
    pub offset: usize,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Cut {
    /// For each list that was shortened, how many entries follow those given.
    omitted: Option<BTreeMap<String, usize>>,
    /// How to get what was cut.
    note: Option<String>,
}

impl Paging {
    /// How many entries of a list can be needed. No more than [`BUDGET`] of any size can fit.
    fn end(self) -> usize {
        self.offset.saturating_add(self.limit.unwrap_or(BUDGET))
    }
}

/// An answer that may have an entry for each of a million tests. Such lists are shortened before they
/// become JSON, which takes many times their memory.
pub trait Truncate {
    /// Keeps the first `most` entries of each such list.
    fn truncate(&mut self, _most: usize) -> Vec<Dropped> {
        Vec::new()
    }
}

/// A list's name, and how many entries it lost.
type Dropped = (&'static str, usize);

fn truncate<T>(name: &'static str, list: &mut Vec<T>, most: usize) -> Dropped {
    (name, list.drain(most.min(list.len())..).count())
}

impl Truncate for FlakyAnswer {
    fn truncate(&mut self, most: usize) -> Vec<Dropped> {
        vec![truncate("tests", &mut self.tests, most)]
    }
}

impl Truncate for GateAnswer {
    fn truncate(&mut self, most: usize) -> Vec<Dropped> {
        let Self { failures, excused, retried, .. } = self;
        let lists = [("failures", failures), ("excused", excused), ("retried", retried)];
        lists.map(|(name, list)| truncate(name, list, most)).into()
    }
}

impl Truncate for ParseAnswer {
    fn truncate(&mut self, most: usize) -> Vec<Dropped> {
        let Self { failures, errors, skipped, retried, .. } = self;
        let lists = [
            ("failures", failures),
            ("errors", errors),
            ("skipped", skipped),
            ("retried", retried),
        ];
        lists.map(|(name, list)| truncate(name, list, most)).into()
    }
}

impl Truncate for ExplainAnswer {}

impl Truncate for HealthAnswer {}

/// `lists` are the names of those to page.
pub fn of(
    mut answer: impl Serialize + Truncate,
    lists: &[&str],
    paging: Paging,
) -> serde_json::Result<Value> {
    let dropped = answer.truncate(paging.end());
    Ok(cut(serde_json::to_value(answer)?, lists, paging, &dropped))
}

fn cut(result: Value, lists: &[&str], paging: Paging, dropped: &[Dropped]) -> Value {
    let Value::Object(mut result) = result else { return result };
    let mut take = |name: &str| match result.get_mut(name) {
        Some(Value::Array(entries)) => {
            entries.split_off(0).into_iter().skip(paging.offset).collect()
        }
        _ => Vec::new(),
    };
    let mut pages: Vec<Vec<Value>> = lists.iter().map(|name| take(name)).collect();
    let lost = |name: &str| dropped.iter().find(|list| list.0 == name).map_or(0, |list| list.1);
    let available: Vec<usize> =
        lists.iter().zip(&pages).map(|(name, page)| page.len() + lost(name)).collect();
    pages.iter_mut().for_each(|page| page.truncate(paging.end() - paging.offset));

    // Invisible characters could hide instructions.
    rewrite(&mut result, &mut pages, usize::MAX, &|_, text| visible(text).into_owned());
    let whole = size(&result) + pages.iter().flatten().map(size).sum::<usize>();
    let mut shortened = false;
    // An answer that lists runs is about one test, and its trace tells an agent more than they do.
    let trace_factor = if lists.contains(&"runs") { TRACE_TO_TEXT } else { 1 };
    for longest in LONGEST_TEXTS.into_iter().filter(|_| whole > BUDGET && paging.limit != Some(1)) {
        shortened |= rewrite(&mut result, &mut pages, MOST_OWNERS, &|field, text| {
            shorten(field, text, if field == "details" { longest * trace_factor } else { longest })
        });
        if paging.limit.is_some() || size(&result) + row_size(&pages, 0) <= BUDGET {
            break;
        }
    }
    if paging.limit.is_none() {
        fit(&mut pages, BUDGET.saturating_sub(size(&result)));
    }

    let mut omitted = BTreeMap::new();
    let mut next = None;
    for ((name, page), available) in lists.iter().zip(pages).zip(available) {
        if page.len() < available {
            omitted.insert((*name).to_owned(), available - page.len());
            next = Some(paging.offset + page.len());
        }
        result.insert((*name).to_owned(), page.into());
    }
    let notes = [
        next.map(|offset| match paging.limit {
            Some(0) => "For entries, call again with a limit above 0, or with none.".to_owned(),
            _ => format!("For the next entries of every list, call again with offset={offset}."),
        }),
        shortened.then(|| {
            "Text with … is cut: for one entry in full, give its offset and limit=1.".to_owned()
        }),
    ];
    let note = notes.into_iter().flatten().reduce(|a, b| format!("{a} {b}"));
    let omitted = Some(omitted).filter(|omitted| !omitted.is_empty());
    if let Ok(Value::Object(cut)) = serde_json::to_value(Cut { omitted, note }) {
        result.extend(cut);
    }
    result.into()
}

/// Shortens the lists until they take no more than `room`. All are cut at the same length, since
/// one `offset` must go on where each of them stopped.
fn fit(pages: &mut [Vec<Value>], room: usize) {
    let longest = pages.iter().map(Vec::len).max().unwrap_or(0);
    let mut taken = 0;
    let fits = |row: &usize| {
        taken += row_size(pages, *row);
        taken <= room
    };
    let rows = (0..longest).take_while(fits).count().max(1);
    pages.iter_mut().for_each(|page| page.truncate(rows));
}

/// The size of the entries at this index of every list.
fn row_size(pages: &[Vec<Value>], row: usize) -> usize {
    pages.iter().filter_map(|page| page.get(row)).map(size).sum()
}

/// Its length as JSON, with the comma after it.
fn size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len() + 1)
}

fn shorten(field: &str, text: &str, longest: usize) -> String {
    match field {
        "history" if text.len() > 100 => format!("…{}", &text[text.len() - 90..]),
        // A command with a piece missing would do something else.
        "next_step" | "diagnose" if text.len() > longest => "…".into(),
        "source" | "last_seen" if text.ends_with(RECORDING_SUFFIX) => "…".into(),
        "details" | "id" => elide(text, longest * 5 / 3),
        _ => elide(text, longest),
    }
}

/// Gives `change` each text and its field's name, and cuts each test's owners. Returns whether
/// anything changed.
fn rewrite(
    result: &mut Map<String, Value>,
    pages: &mut [Vec<Value>],
    most_owners: usize,
    change: &dyn Fn(&str, &str) -> String,
) -> bool {
    let mut pending: Vec<(&str, &mut Value)> =
        result.iter_mut().map(|(name, value)| (&**name, value)).collect();
    pending.extend(pages.iter_mut().flatten().map(|entry| ("", entry)));
    let mut changed = false;
    while let Some((name, value)) = pending.pop() {
        match value {
            Value::Array(items) => {
                if name == "owners" && items.len() > most_owners {
                    items.splice(most_owners.., ["…".into()]);
                    changed = true;
                }
                pending.extend(items.iter_mut().map(|item| (name, item)));
            }
            Value::Object(fields) => {
                pending.extend(fields.iter_mut().map(|(name, value)| (&**name, value)))
            }
            Value::String(text) => {
                let new = change(name, text);
                changed |= new != *text;
                *text = new;
            }
            _ => {}
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_explained_test_gets_its_trace_before_the_names_of_its_recordings() {
        let run = json!({"source": format!(".mcp-qa/{}{RECORDING_SUFFIX}", "0f".repeat(16)), "outcome": "passed"});
        let answer =
            json!({"failures": [{"details": "frame\n".repeat(400)}], "runs": vec![run; 100]});
        let page = cut(answer, &["failures", "runs"], Paging::default(), &[]);
        assert_eq!(page["failures"][0]["details"].as_str().unwrap().len(), 2400);
        assert_eq!(
            (page["runs"].as_array().unwrap().len(), &page["runs"][0]["source"]),
            (100, &json!("…"))
        );
    }
}
