//! What ends the log of `run`. The runner has just printed every trace, so this is short.

use super::page::{CYAN, DIM, PLAIN, Page, RED, Terminal, YELLOW};
use super::{headline, section};
use crate::answer::{Problem, RunAnswer, Test};
use crate::model::{Code, Decision, Level};
use crate::policy::Status;
use crate::render::document::{Extent, Listed, Section};
use crate::render::layout::Layout;
use crate::text::brief;

/// Each with the empty line that parts it from the runner's output.
const GREEN_LINES: usize = 6;
const RED_LINES: usize = 50;
/// That line, the totals and the verdict.
const FIXED_LINES: usize = 3;

pub fn draw(answer: &RunAnswer, extent: Extent, terminal: Terminal) -> String {
    if extent.limit.is_some() {
        return in_sections(answer, extent, terminal);
    } else if answer.gate.decision == Decision::Pass {
        return in_few_lines(answer, terminal);
    }
    let mut text = String::new();
    for limit in (0..=extent.rows()).rev() {
        text = in_sections(answer, Extent { limit: Some(limit), ..extent }, terminal);
        if text.lines().count() <= RED_LINES {
            break;
        }
    }
    text
}

/// The warnings that are left out change nothing for this build.
fn matters(problem: &Problem, decision: Decision) -> bool {
    problem.level == Level::Deny
        || match problem.code {
            Code::NoHistory
            | Code::UnrelatedRuns
            | Code::NotAReport
            | Code::Repaired
            | Code::SecondCopy => false,
            // It may be why a failure is not excused.
            Code::QuarantineUnused => decision == Decision::Fail,
            _ => true,
        }
}

fn in_sections(answer: &RunAnswer, extent: Extent, terminal: Terminal) -> String {
    let gate = &answer.gate;
    let problems = Vec::from_iter(gate.problems.iter().filter(|it| matters(it, gate.decision)));
    let mut document = gate.document(extent);
    // What did not fail the build gets less room than what did.
    let lesser =
        gate.document(Extent { limit: extent.limit.map(|limit| limit.div_ceil(4)), ..extent });
    let is_cut = extent.limit < Some(Extent::default().rows());
    for (section, shorter) in document.sections.iter_mut().zip(lesser.sections) {
        match section {
            // The verdict and the failures say all that `max_failures` would.
            Section::Rules(checks) => {
                checks.retain(|it| it.status == Status::Fail && it.rule != "max_failures")
            }
            Section::Problems(shown) => {
                *shown = Listed::first(extent.rows().max(1), &problems, |it| *it)
            }
            Section::Failures { title: "Failures", .. } => {}
            _ if is_cut => *section = shorter,
            _ => {}
        }
    }
    let reasons = Vec::from_iter(answer.not_rerun.iter().take(3).map(|why| &**why));
    let text = (!reasons.is_empty()).then(|| reasons.join("; ") + ".");
    document.sections.insert(0, Section::Remark { title: "Not rerun", text });
    let mut page = Page::new(terminal);
    section::draw_all(&mut page, &document);
    let diagnose =
        gate.failures.iter().find_map(|test| Some(("Find the cause:", test.diagnose()?)));
    // With --report, it is the whole command.
    let selectable =
        gate.failures.iter().filter(|test| !test.only_echoes_subtests && answer.runner.is_some());
    let mut reproduce = selectable.filter_map(|test| Some(("Run one again:", test.reproduce()?)));
    if let Some((label, command)) = diagnose.or(reproduce.next()) {
        page.command(&format!("{} ", page.paint(label, DIM)), command);
    }
    page.gap();
    headline(&mut page, &document.headline);
    format!("\n{}", page.finish())
}

fn in_few_lines(answer: &RunAnswer, terminal: Terminal) -> String {
    let (gate, mut page) = (&answer.gate, Page::new(terminal));
    let warnings = gate.problems.iter().filter(|problem| matters(problem, gate.decision));
    let warnings = warnings.map(|it| format!("{}: {}", it.code, it.sentence()));
    let line = |what: &'static str| {
        move |test: &Test| {
            let said = test.headline().map(|said| format!(": {}", brief(said))).unwrap_or_default();
            format!("{} {what}{said}", test.id)
        }
    };
    let shown = |tests: &'_ [Test], what| {
        Vec::from_iter(tests.iter().filter(|it| !it.only_echoes_subtests).map(line(what)))
    };
    let let_through =
        [shown(&gate.failures, "failed within the limit"), shown(&gate.excused, "is excused")]
            .concat();
    let kinds = [
        ("warn ", YELLOW, Vec::from_iter(warnings)),
        ("~ ", RED, let_through),
        ("R ", YELLOW, shown(&gate.retried, "passed on retry")),
    ];
    let (room, all) =
        (GREEN_LINES - FIXED_LINES, kinds.iter().map(|kind| kind.2.len()).sum::<usize>());
    for (mark, style, lines) in &kinds {
        let most = if all <= room { room } else { 1 };
        let more = (lines.len() > most)
            .then(|| format!(" (and {} more: --limit shows them)", lines.len() - most));
        for line in lines.iter().take(most) {
            page.unwrapped(
                &page.paint(mark, *style),
                &format!("{line}{}", more.as_deref().unwrap_or("")),
                PLAIN,
            );
        }
    }
    if let Some(command) =
        gate.retried.iter().find_map(|test| test.diagnose()).filter(|_| page.lines() < room)
    {
        page.unwrapped(&format!("{} ", page.paint("Find the cause:", DIM)), command, CYAN);
    }
    headline(&mut page, &gate.document(Extent { limit: Some(0), all: false }).headline);
    format!("\n{}", page.finish())
}
