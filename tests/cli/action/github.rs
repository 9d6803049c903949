//! A stand-in for GitHub's runner. It takes the steps from `action.yml` and runs the shell ones for real.

use std::cell::{Cell, RefCell};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use super::cache::{Cache, copy_files};
use super::expression::{Values, fill_in};
use crate::support::{Project, report};

const ACTION: &str = env!("CARGO_MANIFEST_DIR");

/// What outlives a job.
#[derive(Default)]
pub struct Repository {
    pub cache: RefCell<Cache>,
    builds: Cell<usize>,
}

/// A job on a machine of its own, whose workspace is `project`.
pub struct Job<'a> {
    repository: &'a Repository,
    pub project: Project,
    /// The runner's temporary folder, its tools, and what the job uploads.
    pub machine: Project,
    /// The contexts that are the same in every step.
    pub values: Values,
    /// The refs whose caches it may read. It writes to the first.
    pub scopes: Vec<String>,
}

/// How one use of the Action ended.
#[derive(Debug)]
pub struct Ended {
    pub has_passed: bool,
    pub outputs: Values,
    pub log: String,
}

impl Ended {
    /// The decision, which the step's own result must agree with.
    #[track_caller]
    pub fn is(&self, decision: &str) -> &Self {
        assert_eq!(self.outputs["decision"], decision, "{}", self.log);
        assert_eq!(self.has_passed, decision == "pass", "{}", self.log);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.log.contains(text), "no {text:?} in:\n{}", self.log);
        self
    }
}

impl Repository {
    /// A job of a new build. A name such as `topic>main` is a pull request's.
    pub fn job(&self, branch: &str) -> Job<'_> {
        let number = 1000 + self.builds.replace(self.builds.get() + 1);
        let (mut project, machine) = (Project::new(), Project::new());
        project.build(number, branch);
        let mut scopes = vec![format!("refs/heads/{branch}"), "refs/heads/main".into()];
        if let Some((head, base)) = branch.split_once('>') {
            project.set(&format!("GITHUB_HEAD_REF={head} GITHUB_REF_NAME={head}/merge"));
            scopes.splice(..1, [format!("refs/pull/{head}/merge"), format!("refs/heads/{base}")]);
        }
        project.set(&format!("GITHUB_REF={} GITHUB_JOB=test GITHUB_ACTION=__o_mcp-qa", scopes[0]));
        project.set(&format!("GITHUB_WORKFLOW_REF=o/r/.github/workflows/ci.yml@{}", scopes[0]));
        project.set("RUNNER_OS=Linux RUNNER_ARCH=X64 ImageOS=ubuntu24");
        machine.write("event.json", r#"{"repository": {"default_branch": "main"}}"#);
        let values = [
            ("github.event_name", if branch.contains('>') { "pull_request" } else { "push" }),
            ("github.event.action", ""),
            ("github.event.created", ""),
            ("github.event.merge_group.base_ref", ""),
            ("github.action_ref", "main"),
            ("github.action_repository", "o/mcp-qa"),
            ("github.event.repository.default_branch", "main"),
            ("toJSON(matrix)", "null"),
        ]
        .map(|(name, value)| (name.into(), value.into()));
        let job = Job { repository: self, project, machine, values: values.into(), scopes };
        job.tool("built-mcp-qa", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_mcp-qa")));
        // Neither may be the real one, which would download a toolchain and build for minutes.
        job.tool("rustup", r#"echo "rustup $1 $2 $3"; [ "$1" != run ] || { shift 2; "$@"; }"#);
        let copy = r#"cp "$(command -v built-mcp-qa)" "$RUNNER_TEMP/mcp-qa/bin/mcp-qa""#;
        job.tool("cargo", &format!("echo \"cargo $1 with flags '$RUSTFLAGS'\"; {copy}"));
        // A test runner that takes the next of the reports that `Job::plan` left.
        job.tool(
            "tests",
            "mv \"planned/$(ls planned | head -n 1)\" r.xml; ! grep -q '<failure' r.xml",
        );
        job
    }
}

impl Job<'_> {
    /// Puts a shell script on the job's `PATH`.
    pub fn tool(&self, name: &str, script: &str) {
        let name = format!("tools/{name}");
        self.machine.write(&name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.machine.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Makes the command `tests` give these results, a word of letters each time that it is run.
    pub fn plan(&self, attempts: &str) -> &Self {
        for (letters, number) in attempts.split(' ').zip(1..) {
            self.project.write(&format!("planned/{number}"), report(letters, ""));
        }
        self
    }

    /// Uses the Action on the command `tests`, with these further inputs.
    pub fn run_tests(&self, attempts: &str, inputs: &[(&str, &str)]) -> Ended {
        self.plan(attempts).uses(&[&[("run", "tests"), ("path", "r.xml")], inputs].concat())
    }

    pub fn uses(&self, inputs: &[(&str, &str)]) -> Ended {
        self.uses_while(inputs, &|| {})
    }

    /// `meanwhile` happens between restoring the history and saving it.
    pub fn uses_while(&self, inputs: &[(&str, &str)], meanwhile: &dyn Fn()) -> Ended {
        let action = fs::read_to_string(Path::new(ACTION).join("action.yml")).unwrap();
        let action = &YamlLoader::load_from_str(&action).unwrap()[0];
        let mut values = self.values.clone();
        for (name, input) in entries(&action["inputs"]) {
            values.insert(format!("inputs.{name}"), text(&input["default"]).into());
        }
        for (name, value) in inputs {
            assert!(values.insert(format!("inputs.{name}"), (*value).into()).is_some(), "{name}");
        }
        let (mut has_passed, mut log) = (true, String::new());
        for step in action["runs"]["steps"].as_vec().unwrap() {
            let condition = step["if"].as_str().unwrap_or("true");
            let is_reached = has_passed || condition.contains("!cancelled()");
            if !is_reached || fill_in(condition, &values).is_empty() {
                continue;
            } else if step["id"].as_str() == Some("gate") {
                meanwhile();
            }
            match step["uses"].as_str() {
                Some(other) => self.other_action(other, step, &mut values),
                None => has_passed &= self.shell(step, &mut values, &mut log),
            }
        }
        let outputs = entries(&action["outputs"])
            .map(|(name, output)| (name.into(), fill_in(text(&output["value"]), &values)));
        Ended { has_passed, outputs: outputs.collect(), log }
    }

    fn shell(&self, step: &Yaml, values: &mut Values, log: &mut String) -> bool {
        assert_eq!(text(&step["shell"]), "bash");
        let machine = self.machine.write("outputs", "");
        let path =
            format!("{}:{}", machine.path("tools").display(), std::env::var("PATH").unwrap());
        let mut bash = self.project.program("bash", "-e -o pipefail -c");
        bash.arg(fill_in(text(&step["run"]), values)).envs(filled_in(&step["env"], values));
        bash.env("PATH", path).env("GITHUB_ACTION_PATH", ACTION).envs([
            ("RUNNER_TEMP", machine.path("it's temporary")),
            ("GITHUB_OUTPUT", machine.path("outputs")),
            ("GITHUB_PATH", machine.path("path")),
            ("GITHUB_EVENT_PATH", machine.path("event.json")),
        ]);
        let ended = bash.output().unwrap();
        *log += &String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat());
        for line in machine.read("outputs").lines() {
            let (name, value) = line.split_once('=').unwrap();
            values.insert(format!("steps.{}.outputs.{name}", text(&step["id"])), value.into());
        }
        ended.status.success()
    }

    fn other_action(&self, action: &str, step: &Yaml, values: &mut Values) {
        let with = filled_in(&step["with"], values);
        let (mut cache, path) = (self.repository.cache.borrow_mut(), &with["path"]);
        assert!(!path.contains("/./"), "GitHub's globs refuse {path}");
        let place = self.project.path(path);
        // Real machines all have their temporary folder at the same path.
        let path = &path.replace(self.machine.path("").to_str().unwrap(), "/");
        let (action, version) = action.split_once('@').unwrap();
        let is_hash = version.len() == 40 && version.bytes().all(|byte| byte.is_ascii_hexdigit());
        assert!(is_hash, "some organisations refuse {action} unless it is pinned by hash");
        match action {
            "actions/cache/save" => cache.save(&self.scopes[0], &with["key"], path, &place),
            "actions/cache/restore" => {
                let others = with.get("restore-keys").into_iter().flat_map(|keys| keys.lines());
                let keys = [&*with["key"]].into_iter().chain(others).filter(|key| !key.is_empty());
                let is_lookup = with.contains_key("lookup-only");
                let place = if is_lookup { self.machine.path("looked-up") } else { place };
                let matched = cache.restore(&self.scopes, &keys.collect::<Vec<_>>(), path, &place);
                let id = step["id"].as_str().unwrap_or("");
                values.insert(format!("steps.{id}.outputs.cache-matched-key"), matched);
            }
            "actions/upload-artifact" => {
                let artifact = self.machine.path("artifacts").join(&with["name"]);
                assert!(!artifact.exists() && !with["name"].contains(['/', ':', '"', '\n', '*']));
                assert!(!path.starts_with('.') || with["include-hidden-files"] == "true");
                fs::create_dir_all(&artifact).unwrap();
                for file in glob::glob(place.to_str().unwrap()).unwrap().map(Result::unwrap) {
                    fs::copy(&file, artifact.join(file.file_name().unwrap())).unwrap();
                }
            }
            other => panic!("{other} has no stand-in"),
        }
    }

    /// The names of what the job has uploaded.
    pub fn artifacts(&self) -> Vec<String> {
        let artifacts = self.machine.path("artifacts").read_dir().into_iter().flatten();
        let mut names: Vec<_> =
            artifacts.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort_unstable();
        names
    }

    /// An artifact on a laptop, in the folder `got`.
    pub fn download(&self, name: &str) -> Project {
        let laptop = Project::new();
        copy_files(&self.machine.path("artifacts").join(name), &laptop.path("got"));
        laptop
    }
}

fn text(value: &Yaml) -> &str {
    match value {
        Yaml::Boolean(true) => "true",
        other => other.as_str().unwrap(),
    }
}

fn entries(map: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
    map.as_hash().into_iter().flatten().map(|(name, value)| (text(name), value))
}

fn filled_in(map: &Yaml, values: &Values) -> Values {
    entries(map).map(|(name, value)| (name.into(), fill_in(text(value), values))).collect()
}
