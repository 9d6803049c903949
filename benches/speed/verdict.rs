//! The time to a verdict of `run`, as a multiple of the plain command's, beside repeating that command.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::{BINARY, Result};

const ROUNDS: usize = 3;
const COMMAND: &str = "sh -c 'pytest -q && true'";
/// Each case, the test that fails in it, in how many executions, and the exit code.
const CASES: [(&str, usize, usize, i32); 4] = [
    ("green", 0, 0, 0),
    ("known flake", 7, 1, 0),
    ("new flake", 8, 1, 0),
    ("regression", 9, 99, 1),
];

pub fn measure(out: &mut impl Write) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    if seconds("pytest --version", (0, 0, 0), 0.0, folder).is_err() {
        return Ok(writeln!(out, "\nverdict: left out, since pytest is not installed")?);
    }
    fs::write(folder.join("steps.py"), include_str!("steps.py"))?;
    let tests = (0..50).map(|number| format!("def test_{number}(): steps.step({number})\n"));
    fs::write(folder.join("test_all.py"), format!("import steps\n{}", String::from_iter(tests)))?;
    let run = format!("{} run --reruns 2", shlex::try_quote(BINARY)?);
    for build in 0..8 {
        let record = format!("{run} --record history --run-id {build} -- pytest");
        seconds(&record, (7, usize::from(build % 3 == 0), 0), 0.0, folder)?;
    }
    writeln!(out, "\nverdict:{:>23} {:>10}", "mcp-qa", "repeating")?;
    let lines = [format!("{run} --history history -- {COMMAND}"), [COMMAND; 3].join(" || ")];
    for (name, test, failures, code) in CASES {
        let mut ratios = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            let plain = seconds(COMMAND, (0, 0, 0), 0.2, folder)?;
            for (line, ratios) in lines.iter().zip(&mut ratios) {
                ratios.push(seconds(line, (test, failures, code), 0.2, folder)? / plain);
            }
        }
        let [ours, repeating] = ratios.map(|mut ratios| {
            ratios.sort_by(f64::total_cmp);
            ratios[ROUNDS / 2]
        });
        writeln!(out, "  {name:22} {ours:5.2}× {repeating:9.2}×")?;
    }
    Ok(())
}

/// Each test `waits` for this long. A time counts only with the right exit code.
fn seconds(
    line: &str,
    (test, failures, code): (usize, usize, i32),
    waits: f64,
    folder: &Path,
) -> Result<f64> {
    fs::write(folder.join("plan"), format!("{test} {failures} {waits}"))?;
    let start = Instant::now();
    let output = Command::new("sh")
        .args(["-c", line])
        .current_dir(folder)
        .env_remove("GITHUB_ACTIONS")
        .output()?;
    match output.status.code() == Some(code) {
        true => Ok(start.elapsed().as_secs_f64()),
        false => Err(format!("{line} did not exit with {code}").into()),
    }
}
