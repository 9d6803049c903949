//! Whole-process time and memory, beside the peers that are installed.
//! `docs/performance.md` gives the method and the current figures.

mod formats;
mod verdict;
mod workloads;

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;

use clap::Parser;
use serde_json::Value;
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BINARY: &str = env!("CARGO_BIN_EXE_mcp-qa");
const GNU_TIME: [&str; 3] = ["/usr/bin/time", "-f", "%M"];
const ROUNDS: usize = 5;

/// Each peer's Python module, and an expression for the failures in the file `path`.
const PEERS: [(&str, &str); 3] = [
    (
        "xml.etree.ElementTree",
        "sum(case.find('failure') is not None for case in peer.parse(path).iter('testcase'))",
    ),
    (
        "junitparser",
        "sum(bool(case.result) for suite in peer.JUnitXml.fromfile(path) for case in suite)",
    ),
    (
        "test_results_parser",
        "sum(case.outcome == peer.Outcome.Failure for case in peer.parse_junit_xml(open(path, 'rb').read()).testruns)",
    ),
];

#[derive(Parser)]
struct Options {
    /// The workloads to run [default: all]
    #[arg(value_parser = names())]
    names: Vec<String>,
    /// Multiply the tests in each run
    #[arg(long, default_value = "1")]
    scale: usize,
    /// Leave the peers out
    #[arg(long)]
    alone: bool,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn names() -> Vec<&'static str> {
    let junit = workloads::ALL.map(|workload| workload.name);
    [&junit[..], &["run", "verdict"], &formats::ALL.map(|format| format.name)].concat()
}

struct Entrant {
    name: String,
    words: Vec<String>,
    /// Seconds and KiB of each round.
    rounds: Vec<(f64, Option<f64>)>,
}

impl Entrant {
    fn new(name: &str, words: &[&str]) -> Self {
        Self {
            name: name.into(),
            words: words.iter().map(|word| (*word).into()).collect(),
            rounds: Vec::new(),
        }
    }

    /// Runs it once. A result counts only if it finds every failure.
    fn race(&mut self, folder: &Path, failures: u64, can_weigh: bool) -> Result<()> {
        let prefix = GNU_TIME.into_iter().filter(|_| can_weigh);
        let words: Vec<&str> = prefix.chain(self.words.iter().map(String::as_str)).collect();
        let start = Instant::now();
        let output = run(&words, folder)?;
        let seconds = start.elapsed().as_secs_f64();
        let stderr = String::from_utf8_lossy(&output.stderr);
        if failures_in(&output.stdout) != Some(failures) {
            return Err(format!("{} did not find {failures} failures: {stderr}", self.name).into());
        }
        self.rounds.push((seconds, stderr.lines().last().and_then(|kib| kib.parse().ok())));
        Ok(())
    }

    fn median(&mut self) -> (f64, Option<f64>) {
        self.rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.rounds[self.rounds.len() / 2]
    }
}

fn run(words: &[&str], folder: &Path) -> io::Result<Output> {
    Command::new(words[0])
        .args(&words[1..])
        .current_dir(folder)
        .env_remove("GITHUB_ACTIONS")
        .output()
}

/// From a peer's number, or from the JSON of `gate`, `flaky` or `health`.
fn failures_in(stdout: &[u8]) -> Option<u64> {
    let answer: Value = serde_json::from_slice(stdout).ok()?;
    let by_test = || answer["tests"].as_array()?.iter().map(|t| t["failure_count"].as_u64()).sum();
    answer.as_u64().or(answer["totals"]["failed"].as_u64()).or_else(by_test)
}

fn megabytes(folder: &Path) -> f64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|e| e.file_type().is_file());
    files.flat_map(|file| file.metadata()).map(|file| file.len() as f64 / 1e6).sum()
}

/// What is measured, and how its input is made.
struct Race<'a> {
    name: &'a str,
    command: &'a [&'a str],
    peers: &'a [(&'a str, &'a str)],
    /// Fills a folder with a folder for each run, and returns how many failures they hold.
    write: &'a dyn Fn(&Path) -> io::Result<u64>,
}

fn measure(race: &Race, options: &Options, out: &mut impl Write) -> Result<()> {
    if !options.names.is_empty() && !options.names.iter().any(|name| name == race.name) {
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let works = |words: &[&str]| run(words, folder).is_ok_and(|output| output.status.success());
    let failures = (race.write)(&folder.join("reports"))?;
    write!(out, "\n{}: {:.1} MB", race.name, megabytes(&folder.join("reports")))?;
    let mut entrants = vec![Entrant::new("mcp-qa", &[&[BINARY], race.command].concat())];
    if ["history", "health"].contains(&race.name) {
        for entry in folder.join("reports").read_dir()? {
            run(
                &[BINARY, "record", &entry?.path().to_string_lossy(), "--into", "recorded"],
                folder,
            )?;
        }
        write!(out, ", recorded in {:.1} MB", megabytes(&folder.join("recorded")))?;
        let mut commands = vec!["flaky", race.command[0]];
        commands.dedup();
        for command in commands {
            let name = format!("{command}, recorded");
            entrants.push(Entrant::new(&name, &[BINARY, command, "recorded", "--json"]));
        }
    }
    writeln!(out)?;
    for (module, failures) in race.peers {
        let import = format!("import glob, {module} as peer");
        if !options.alone && works(&["python3", "-c", &import]) {
            let script =
                format!("{import}; print(sum({failures} for path in glob.glob('reports/*/*')))");
            entrants.push(Entrant::new(module, &["python3", "-c", &script]));
        }
    }
    let can_weigh = works(&[&GNU_TIME[..], &[BINARY, "--version"]].concat());
    for _ in 0..ROUNDS {
        entrants.iter_mut().try_for_each(|entrant| entrant.race(folder, failures, can_weigh))?;
    }
    let (ours, _) = entrants[0].median();
    for entrant in &mut entrants {
        let (seconds, kib) = entrant.median();
        let memory = kib.map_or("?".into(), |kib| format!("{:.0}", kib / 1024.0));
        let (name, ratio) = (&entrant.name, seconds / ours);
        writeln!(out, "  {name:22} {seconds:7.3} s {memory:>6} MiB {ratio:6.1}×")?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (scale, out) = (options.scale, &mut io::stdout());
    for workload in &workloads::ALL {
        let (name, command) = (workload.name, &[workload.command, "reports", "--json"]);
        let write = &|folder: &Path| workload.write(folder, scale);
        measure(&Race { name, command, peers: &PEERS, write }, &options, out)?;
    }
    // The runner only copies a report into place, so nearly all the time is our own.
    let command =
        &["run", "--json", "--report", "out.xml", "--", "cp", "reports/run-0/0.xml", "out.xml"];
    let write = &|folder: &Path| workloads::SMALL.write(folder, scale);
    measure(&Race { name: "run", command, peers: &[], write }, &options, out)?;
    for format in &formats::ALL {
        let (name, command) = (format.name, &["gate", "reports", "--json"]);
        let write = &|folder: &Path| format.write(folder, scale);
        measure(&Race { name, command, peers: &[format.peer], write }, &options, out)?;
    }
    if options.names.is_empty() || options.names.iter().any(|name| name == "verdict") {
        verdict::measure(out)?;
    }
    Ok(())
}
