//! One HTML file that loads nothing, and shows its content without a script.
//!
//! The markup is in `templates`, and askama escapes all that goes into it. Only what a template has
//! already drawn is marked `safe` in another.

mod cells;
mod chart;
mod entry;
mod grid;
mod part;
mod sections;
mod suite;

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use self::cells::Cells;
use self::part::Part;
use super::document::{Extent, Figure, Headline, Section, Tone};
use super::guard::{defuse_markup, visible};
use super::layout::Layout;
use super::phrases;
use crate::model::Decision;

const STYLE: &str = include_str!("../../../templates/style.css");
const SCRIPT: &str = include_str!("../../../templates/script.js");

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    subject: &'static str,
    banner: Banner,
    notes: Vec<String>,
    figures: Vec<Figure>,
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
}

pub fn draw(answer: &dyn Layout) -> String {
    let mut document = answer.document(Extent { limit: Some(usize::MAX), all: false });
    let (subject, banner) = banner(&document.headline, &mut document.notes);
    let (subject, figures, parts) = match answer.overview() {
        None => (subject, answer.figures(), sections::parts(&document.sections)),
        Some(health) => {
            document.sections.retain(|section| matches!(section, Section::Problems(_)));
            let parts = sections::parts(&document.sections).into_iter().chain(suite::parts(health));
            ("Test health", suite::figures(health), parts.collect())
        }
    };
    let page = Page {
        subject,
        banner,
        notes: document.notes,
        figures,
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
                Decision::Fail => (true, "FAIL", format!("The build fails because of {grounds}.")),
                Decision::Pass => (false, "PASS", format!("The build passes: {grounds}.")),
            };
            ("Quality gate", Banner { lead, ..signed(is_red, title.into()) })
        }
        Headline::Totals { is_red, text } => ("Test run", signed(*is_red, text.clone())),
        Headline::Summary { text, .. } => ("", plain(text.clone())),
        Headline::Test { id, history, class, reason } => {
            let mut lead = format!("{}. {reason}", phrases::class(*class));
            lead[..1].make_ascii_uppercase();
            ("One test", Banner { lead, cells: Some(Cells::strip(history)), ..plain((*id).into()) })
        }
        Headline::None => ("", plain(notes.drain(..notes.len().min(1)).collect())),
    }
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
