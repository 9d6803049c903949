//! What the process knows of its surroundings: the directory, the clock and the CI's variables.

mod ci;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;

use crate::commands::Context;
use crate::input::{Watch, Workspace};

/// An environment variable that is set to something.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn variables() -> BTreeMap<String, String> {
    let text = |text: OsString| text.to_string_lossy().into_owned();
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
}

pub fn is_on_github() -> bool {
    ci::is_on(ci::GITHUB_SIGN, &variable)
}

pub fn workspace() -> io::Result<Workspace> {
    let mut workspace = Workspace::at(std::env::current_dir()?);
    let checkout = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().find_map(variable);
    if let Some(checkout) = checkout.map(PathBuf::from).filter(|checkout| checkout.is_dir()) {
        workspace.checkout = workspace.dir.join(checkout);
    }
    Ok(workspace)
}

pub fn context(workspace: Workspace, watch: &dyn Watch) -> Context<'_> {
    let mut build = ci::detect(&variable);
    build.default_branch = build.default_branch.or_else(github_default_branch);
    Context { workspace, now: Timestamp::now(), build, watch }
}

/// GitHub has no variable for it, but describes the repository in the event's file.
fn github_default_branch() -> Option<String> {
    let path = variable("GITHUB_EVENT_PATH").map(PathBuf::from).filter(|path| path.is_file())?;
    let event: serde_json::Value = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
    Some(event["repository"]["default_branch"].as_str()?.to_owned())
}
