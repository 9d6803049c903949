//! What the process knows of its surroundings: the directory, the clock, the CI and the commit.

mod ci;
mod github;
mod systems;
mod teamcity;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use self::teamcity::Parameters;
use crate::commands::Context;
use crate::execute::is_by_product;
use crate::input::{Watch, Workspace};
use crate::model::Build;
use crate::repository::Head;

/// An environment variable that is set to something.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn variables() -> BTreeMap<String, String> {
    let text = |text: OsString| text.to_string_lossy().into_owned();
    std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
}

pub fn is_on_github() -> bool {
    ci::value(systems::GITHUB_SIGN, &variable).is_some()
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
    let is_in_ci = ci::value("CI", &variable).is_some_and(|value| value != "0");
    let build = known_build().unwrap_or(Build { is_in_ci, ..Build::default() });
    Context { workspace, now: Timestamp::now(), build, watch }
}

/// For a command that runs the tests, on the code that is checked out. `is_output` tells the
/// files that we have written there.
pub fn for_tests(mut context: Context, is_output: fn(&Path) -> bool) -> Context {
    let build = &mut context.build;
    if build.commit.is_none() || build.branch.is_none() {
        let directory = &context.workspace.dir;
        let head = Head::of(directory, |path| {
            is_by_product(path, false) || is_output(&directory.join(path))
        });
        build.is_branch_local = !build.is_in_ci && head.branch.is_some();
        build.commit = build.commit.take().or(head.commit);
        build.branch = build.branch.take().or(head.branch);
    }
    context
}

/// For a command that is given reports. Outside CI they may be of any age, and a known CI can say
/// itself what they are of.
pub fn for_reports<'a>(context: &Context<'a>, is_output: fn(&Path) -> bool) -> Context<'a> {
    let (workspace, build) = (context.workspace.clone(), context.build.clone());
    let context = Context { workspace, build, ..*context };
    let is_unknown_ci = context.build.is_in_ci && ci::detect(&variable).is_none();
    if is_unknown_ci { for_tests(context, is_output) } else { context }
}

fn known_build() -> Option<Build> {
    let parameters = variable("TEAMCITY_BUILD_PROPERTIES_FILE").map(|file| Parameters::read(&file));
    let build = ci::detect(&|name| variable(name).or_else(|| parameters.as_ref()?.get(name)))?;
    Some(match is_on_github() {
        true => github::with_event(build, &github::read_event(&variable), &variable),
        false => build,
    })
}
