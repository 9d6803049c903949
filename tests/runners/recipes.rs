//! The GitLab and Jenkins recipes, taken from `docs/ci.md` and played on a small pytest project.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::tools;

/// The first code block of this language after the heading.
fn recipe(heading: &str, language: &str) -> &'static str {
    let section = include_str!("../../docs/ci.md").split_once(heading).unwrap().1;
    section.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

fn copy(from: &Path, to: &Path) {
    for file in WalkDir::new(from).into_iter().flatten().filter(|file| file.path().is_file()) {
        let copy = to.join(file.path().strip_prefix(from.parent().unwrap()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file.path(), copy).unwrap();
    }
}

/// A checkout with the tests `a` to `e`, a file each. `FAILS=b` makes one fail.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("tests")).unwrap();
        for name in 'a'..='e' {
            let test =
                format!("import os\ndef test_{name}(): assert os.getenv('FAILS') != '{name}'");
            fs::write(folder.path().join(format!("tests/test_{name}.py")), test).unwrap();
        }
        Self(folder)
    }

    /// Whether the script passed, and its standard output. `variables` are `NAME=value ...`.
    fn shell(&self, script: &str, variables: &str) -> (bool, String) {
        let ours = Path::new(env!("CARGO_BIN_EXE_mcp-qa")).parent().unwrap().display();
        let path = format!("{ours}:{}/venv/bin:{}", tools().display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.0.path()).env_clear().env("PATH", path);
        shell.envs(variables.split_whitespace().filter_map(|pair| pair.split_once('=')));
        let ended = shell.output().unwrap();
        (ended.status.success(), String::from_utf8(ended.stdout).unwrap())
    }

    /// Each test's letters, in order of its name.
    fn histories(&self) -> String {
        let answer: Value =
            serde_json::from_str(&self.shell("mcp-qa flaky .mcp-qa --json", "").1).unwrap();
        let mut tests = answer["tests"].as_array().unwrap().clone();
        tests.sort_by_key(|test| test["id"].to_string());
        let letters: Vec<_> = tests.iter().map(|test| test["history"].as_str().unwrap()).collect();
        letters.join(" ")
    }
}

struct GitLab {
    jobs: Yaml,
    /// A folder for each key.
    caches: TempDir,
    /// What each job of the pipeline left, by its name.
    artifacts: HashMap<String, TempDir>,
}

impl GitLab {
    fn new(heading: &str) -> Self {
        let jobs = YamlLoader::load_from_str(recipe(heading, "yaml")).unwrap().remove(0);
        Self { jobs, caches: TempDir::new().unwrap(), artifacts: HashMap::new() }
    }

    /// Plays a job such as `plan` or `test 2/4`. It gets the artifacts of jobs with another name.
    fn job(&mut self, name: &str, variables: &str) -> (bool, Workspace) {
        let (kind, shard) = name.split_once(' ').unwrap_or((name, "1/1"));
        let (index, total) = shard.split_once('/').unwrap();
        let variables = &format!(
            "GITLAB_CI=true CI_DEFAULT_BRANCH=main CI_JOB_NAME_SLUG={kind} CI_NODE_INDEX={index} \
             CI_NODE_TOTAL={total} {variables}"
        );
        let (job, workspace) = (&self.jobs[kind], Workspace::new());
        let list = |list: &Yaml| list.as_vec().cloned().unwrap_or_default();
        let place = |cache: &Yaml| {
            let key = format!("printf %s \"{}\"", cache["key"].as_str().unwrap());
            self.caches.path().join(workspace.shell(&key, variables).1)
        };
        let earlier = self.artifacts.iter().filter(|(other, _)| !other.starts_with(kind));
        let earlier = earlier.map(|(_, folder)| folder.path().to_owned());
        for folder in list(&job["cache"]).iter().map(place).chain(earlier) {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries.for_each(|entry| copy(&entry.path(), workspace.0.path()));
        }
        let lines: Vec<_> =
            list(&job["script"]).into_iter().filter_map(Yaml::into_string).collect();
        let has_passed = workspace.shell(&lines.join("\n"), variables).0;
        let is_kept = |what: &Yaml| has_passed || what["when"].as_str() == Some("always");
        let keep = |what: &Yaml, folder: &Path| {
            for path in list(&what["paths"]) {
                copy(&workspace.0.path().join(path.as_str().unwrap()), folder);
            }
        };
        for cache in list(&job["cache"]).iter().filter(|cache| cache["policy"].is_badvalue()) {
            if is_kept(cache) {
                let _ = fs::remove_dir_all(place(cache));
                keep(cache, &place(cache));
            }
        }
        let left = TempDir::new().unwrap();
        if is_kept(&job["artifacts"]) {
            keep(&job["artifacts"], left.path());
        }
        self.artifacts.insert(name.into(), left);
        (has_passed, workspace)
    }
}

fn pipeline(number: usize, is_merge_request: bool) -> String {
    let branch = match is_merge_request {
        true => {
            "CI_COMMIT_REF_SLUG=topic CI_COMMIT_REF_NAME=topic CI_MERGE_REQUEST_IID=1 \
                 CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main"
        }
        false => "CI_COMMIT_REF_SLUG=main CI_COMMIT_REF_NAME=main",
    };
    format!("CI_PIPELINE_ID={number} CI_COMMIT_SHA={number:040x} {branch}")
}

#[test]
fn on_gitlab_a_retried_job_shows_a_flake_and_a_merge_request_sees_both_histories() {
    let mut gitlab = GitLab::new("\n## GitLab\n");
    let jobs = [(1, false, "a"), (1, false, ""), (2, true, "a"), (3, false, ""), (4, true, "")];
    let mut seen = Vec::new();
    for (id, (number, is_merge_request, fails)) in jobs.into_iter().enumerate() {
        let variables =
            format!("{} CI_JOB_ID={id} FAILS={fails}", pipeline(number, is_merge_request));
        let (has_passed, workspace) = gitlab.job("test", &variables);
        assert_eq!(has_passed, fails.is_empty());
        assert_eq!(workspace.shell("mcp-qa gate junit.xml", "").0, has_passed);
        seen.push(workspace.histories().split(' ').next().unwrap().to_owned());
    }
    assert_eq!(seen, ["F", "FP", "FPF", "FPP", "FPFPP"]);
}

#[test]
fn on_gitlab_shards_run_each_test_once_and_a_retried_job_adds_only_what_is_new() {
    let mut gitlab = GitLab::new("\n### Even shards\n");
    let first = &format!("{} CI_JOB_RETRY_COUNT=0 FAILS=a", pipeline(1, false));
    assert!(gitlab.job("plan", first).0);
    let shards = ["test 1/4", "test 2/4", "test 3/4", "test 4/4"];
    let red: Vec<_> = shards.into_iter().filter(|shard| !gitlab.job(shard, first).0).collect();
    assert_eq!(gitlab.job("history", first).1.histories(), "F P P P P");

    let retry = &format!("{} CI_JOB_RETRY_COUNT=1", pipeline(1, false));
    assert_eq!(gitlab.job("history", retry).1.histories(), "F P P P P");
    assert!(red.len() == 1 && gitlab.job(red[0], retry).0);
    assert!(gitlab.job("history", retry).1.histories().starts_with("FP P- "));

    // A shard that has no plan runs everything.
    assert!(!gitlab.job("test 2/3", first).0);
}

#[test]
fn on_jenkins_a_pull_request_remembers_its_own_reds() {
    let pipeline = recipe("\n## Jenkins\n", "groovy");
    let script = pipeline.split_once("sh '").unwrap().1.split_once('\'').unwrap().0;
    let script = script.replace("--reruns 2", "--excuse flaky");
    let mut archived: HashMap<&str, Workspace> = HashMap::new();
    let mut passes = String::new();
    let builds = "main: main:a main: main:a main: PR-1:a PR-1:a main: PR-1:a PR-1:a".split(' ');
    for (number, (job, fails)) in builds.filter_map(|build| build.split_once(':')).enumerate() {
        let workspace = Workspace::new();
        for earlier in ["main", job].iter().filter_map(|job| archived.get(job)) {
            copy(&earlier.0.path().join(".mcp-qa"), workspace.0.path());
        }
        let change = if job == "main" { "" } else { "CHANGE_ID=1 CHANGE_TARGET=main" };
        let variables = format!(
            "JENKINS_URL=x BUILD_TAG=jenkins-{job}-{number} GIT_COMMIT={number:040x} \
             BRANCH_NAME={job} {change} FAILS={fails}"
        );
        passes.push(if workspace.shell(&script, &variables).0 { 'P' } else { 'F' });
        archived.insert(job, workspace);
    }
    assert_eq!(&passes[5..], "PPPFF");
}
