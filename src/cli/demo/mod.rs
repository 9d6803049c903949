//! `demo`: four commands, really run, on samples that are built into the binary.

mod shop;

use std::fs;

use super::args::OutputFile;
use super::console::Console;
use super::error::Error;
use crate::commands::{
    self, Context, FlakyRequest, GateRequest, HealthRequest, ParseRequest, RunsRequest,
};
use crate::config::Paths;
use crate::input::Workspace;
use crate::model::Build;
use crate::render::{Extent, Layout, terminal};

macro_rules! samples {
    ($($path:literal),+) => { [$(($path, include_str!(concat!("../../../testdata/", $path)))),+] };
}

const SAMPLES: [(&str, &str); 6] = samples![
    "errors_and_skips.xml",
    "runs/run_01.xml",
    "runs/run_02.xml",
    "runs/run_03.xml",
    "runs/run_04.xml",
    "runs/run_05.xml"
];

pub fn run(files: &[OutputFile], console: &Console) -> Result<(), Error> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("runs"))?;
    for (path, text) in SAMPLES {
        fs::write(folder.path().join(path), text)?;
    }
    let context = Context {
        workspace: Workspace::at(folder.path().to_owned()),
        now: jiff::Timestamp::now(),
        build: Build::default(),
        watch: &(),
    };
    let show = |command: &str, answer: &dyn Layout| {
        console.print(&format!(
            "$ mcp-qa {command}\n{}\n",
            terminal::draw(&answer.document(Extent::default()), console.terminal)
        ));
    };
    let (one, runs) = (SAMPLES[0].0, "runs/*.xml");
    let paths = |path: &str| Paths(vec![path.into()]);

    let parse = ParseRequest { path: paths(one), ..Default::default() };
    show(&format!("parse {one}"), &commands::parse(&parse, &context)?);
    let flaky = FlakyRequest {
        runs: RunsRequest { path_glob: paths(runs), ..Default::default() },
        ..Default::default()
    };
    show(&format!("flaky '{runs}'"), &commands::flaky(&flaky, &context)?);
    let gate = GateRequest { path: paths(runs), ..Default::default() };
    show(&format!("gate '{runs}'"), &commands::gate(&gate, &context)?);
    console.print("That gate would exit with 1. And this is what two months of builds show:\n\n");

    shop::build(&context)?;
    let runs = RunsRequest { path_glob: paths(shop::FOLDER), ..Default::default() };
    let health = commands::health(
        &HealthRequest { runs, is_for_page: true, ..Default::default() },
        &context,
    )?;
    show(&format!("health {}", shop::FOLDER), &health);
    console.write_files(&health, files, Extent::default());
    console.print("Now try your own tests: mcp-qa run --record .mcp-qa -- pytest\n");
    Ok(())
}
