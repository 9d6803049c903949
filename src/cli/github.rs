//! Telling GitHub Actions the gate's result. Nothing here can change the verdict.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};

use super::args::{Ci, JudgeArgs};
use super::console::Console;
use crate::answer::GateAnswer;
use crate::host;
use crate::render::github;
use crate::text::Masked;

/// GitHub drops the whole of a step's summary if it is larger.
const LARGEST_SUMMARY: u64 = 1 << 20;

pub fn publish(result: Result<&GateAnswer, String>, args: &JudgeArgs, console: &Console) {
    if args.ci == Ci::None || args.ci == Ci::Auto && !host::is_on_github() {
        return;
    }
    let (annotations, outputs) = match &result {
        Ok(answer) => (github::annotations(answer), github::outputs(answer)),
        Err(message) => (github::error(&Masked::new(message)), "decision=error\n".to_owned()),
    };
    // On standard error, so that standard output stays pure.
    let _ = io::stderr().write_all(annotations.as_bytes());
    append("GITHUB_OUTPUT", console, |_| Ok(outputs));
    if let Ok(answer) = result {
        append("GITHUB_STEP_SUMMARY", console, |taken| {
            let room = LARGEST_SUMMARY.saturating_sub(taken + 1) as usize;
            let summary = github::summary(answer, args.output.extent(false), room);
            summary.ok_or_else(|| io::Error::other("it has no room left under the limit of 1 MiB"))
        });
    }
}

/// Adds to the file that `variable` names. `text` is told the file's size.
fn append(variable: &str, console: &Console, text: impl FnOnce(u64) -> io::Result<String>) {
    let Some(path) = host::variable(variable) else { return };
    let written = text(fs::metadata(&path).map_or(0, |file| file.len())).and_then(|text| {
        OpenOptions::new().create(true).append(true).open(&path)?.write_all(text.as_bytes())
    });
    if let Err(error) = written {
        console.warn(&format!("could not add to {variable} ({path}): {error}"));
    }
}
