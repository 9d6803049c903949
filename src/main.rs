//! mcp-qa, a quality gate for CI. `docs/architecture.md` is the map of the modules.

mod analysis;
mod answer;
mod assemble;
mod cli;
mod commands;
mod config;
mod execute;
mod formats;
mod history;
mod host;
mod identity;
mod input;
mod mcp;
mod model;
mod parallel;
mod policy;
mod render;
mod repository;
mod runners;
mod strategies;
mod text;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        cli::Next::Exit(code) => code,
        cli::Next::Serve { root } => match mcp::serve(root.as_deref()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(message) => cli::fail(&message),
        },
    }
}
