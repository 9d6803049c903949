//! One HTML file that loads nothing, and shows its content without a script.
//!
//! The markup is in `templates`, and askama escapes all that goes into it. Only what a template has
//! already drawn is marked `safe` in another.

mod cells;
mod chart;
mod entry;
mod grid;
mod others;
mod part;
mod sections;
mod suite;

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use self::cells::{Cells, Legend, recent};
use self::part::Part;
use super::document::{Extent, Figure, Headline, Section, Tone};
use super::guard::{defuse_markup, visible};
use super::layout::Layout;
use super::phrases;
use crate::model::{Decision, RunInfo};
use crate::text::{Masked, brief};

const STYLE: &str = include_str!("../../../templates/style.css");
const SCRIPT: &str = include_str!("../../../templates/script.js");

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    subject: &'static str,
    banner: Banner,
    /// Which build was judged: a label and a value each.
    build: Vec<(&'static str, String)>,
    notes: Vec<String>,
    /// Each row with the owner whose filter shows it, which is empty for that of all tests.
    figures: Vec<(String, Vec<Figure>)>,
    parts: Vec<Part>,
    /// The filters stand above this part.
    first_with_tests: Option<usize>,
    /// The page's policy allows just this style and this script.
    style_hash: String,
    script_hash: String,
}

#[derive(Default)]
struct Banner {
    tone: Tone,
    sign: &'static str,
    title: String,
    lead: String,
    cells: Option<Cells>,
    legend: Option<Legend>,
}

pub fn draw(answer: &dyn Layout) -> String {
    let mut document = answer.document(Extent { limit: Some(usize::MAX), all: false });
    let (subject, banner) = banner(&document.headline, &mut document.notes);
    document.notes.extend(
        document.lookup().map(|command| format!("Each code's meaning and remedy: {command}")),
    );
    let whole = answer.merged().map(|merged| merged.whole);
    let (subject, figures, parts) = match answer.overview() {
        None => {
            let mut parts = sections::parts(&document.sections);
            parts.extend(whole.and_then(|whole| others::of_run(whole, &document.sections)));
            (subject, answer.figures(), parts)
        }
        Some(health) => {
            document.sections.retain(|section| matches!(section, Section::Problems(_)));
            let parts = sections::parts(&document.sections).into_iter().chain(suite::parts(health));
            ("Test health", suite::figures(health), parts.collect())
        }
    };
    let by_owner = answer.overview().into_iter().flat_map(suite::figures_by_owner);
    let figures = (!figures.is_empty()).then(|| (String::new(), figures));
    let page = Page {
        subject,
        banner,
        build: whole.map(|whole| build(&whole.run.info)).unwrap_or_default(),
        notes: document.notes,
        figures: figures.into_iter().chain(by_owner).collect(),
        first_with_tests: parts.iter().position(|part| part.has_tests),
        parts,
        style_hash: hash(STYLE),
        script_hash: hash(SCRIPT),
    };
    defuse_markup(&visible(&format!("{page}\n")))
}

/// What kind of answer it is, and the answer in a line. Without a headline, its first note is used.
fn banner(headline: &Headline, notes: &mut Vec<String>) -> (&'static str, Banner) {
    let plain = |title| Banner { title, ..Banner::default() };
    let signed = |is_red, title| match is_red {
        true => Banner { tone: Tone::Bad, sign: "✕", ..plain(title) },
        false => Banner { tone: Tone::Good, sign: "✓", ..plain(title) },
    };
    match headline {
        Headline::Verdict { decision, grounds, .. } => {
            let (is_red, title, lead) = match decision {
                Decision::Fail => (true, "FAIL", format!("The build fails: {grounds}.")),
                Decision::Pass => (false, "PASS", format!("The build passes: {grounds}.")),
            };
            ("Quality gate", Banner { lead, ..signed(is_red, title.into()) })
        }
        Headline::Totals { is_red, text } => ("Test run", signed(*is_red, text.clone())),
        Headline::Summary { text, .. } => ("", plain(text.clone())),
        Headline::Finding { tone, title, sentence } => {
            ("Diagnosis", Banner { tone: *tone, lead: (*sentence).into(), ..plain(title.clone()) })
        }
        Headline::Test { id, history, class, reason } => {
            let mut lead = format!("{}. {reason}", phrases::class(*class));
            lead[..1].make_ascii_uppercase();
            let (cells, legend) =
                (Some(Cells::strip(history)), Legend::of([recent(history)].into_iter()));
            ("One test", Banner { lead, cells, legend, ..plain((*id).into()) })
        }
        Headline::None => ("", plain(notes.drain(..notes.len().min(1)).collect())),
    }
}

fn build(run: &RunInfo) -> Vec<(&'static str, String)> {
    let attempt = run.attempt().filter(|attempt| *attempt > 1);
    let facts = [
        ("Commit", run.commit.as_ref().map(|commit| format!("{:.12}", Masked::new(commit)))),
        ("Branch", run.branch.clone()),
        ("Pull request", run.pull_request.clone()),
        ("Build", run.run_id().map(Into::into)),
        ("Attempt", attempt.map(|attempt| attempt.to_string())),
        ("Started", run.started.map(|time| time.strftime("%F %R UTC").to_string())),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some((label, brief(&Masked::new(&value?)))))
        .collect()
}

fn hash(text: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(text)))
}

/// As the class that the style sheet has for it.
impl std::fmt::Display for Tone {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::Bad => "bad",
            Self::Doubtful => "doubtful",
            Self::Good => "good",
            Self::Quiet => "quiet",
            Self::Plain => "plain",
        })
    }
}
