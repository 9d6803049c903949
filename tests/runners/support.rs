//! A copy of a sample suite to run the binary in.
//!
//! Each suite has the tests `steady`, `flaky`, `steady_too`, `awkward` and `last`, which log each of
//! their executions. `QA_FAIL=flaky=2` fails a test's first two, `QA_CRASH=flaky` kills the process in
//! its first, and `QA_EXTRA=1` fails the run outside any test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const KEYS: [&str; 5] = ["steady", "flaky", "steady_too", "awkward", "last"];

pub struct Suite {
    scratch: TempDir,
    /// Where the programs of other versions lie.
    programs: PathBuf,
}

pub struct Outcome {
    pub answer: Value,
    /// How often each of the five tests was executed, as five digits.
    pub executions: String,
    pub console: String,
    pub code: Option<i32>,
}

impl Outcome {
    /// The decision, the codes of the problems that fail it, and the executions.
    #[track_caller]
    pub fn is(&self, wanted: &str) -> &Self {
        let problems = self.answer["problems"].as_array().into_iter().flatten();
        let codes =
            problems.filter(|problem| problem["level"] == "deny").map(|problem| &problem["code"]);
        let words = [&self.answer["decision"]].into_iter().chain(codes);
        let mut words: Vec<_> = words.map(|word| word.as_str().unwrap_or("error")).collect();
        words.dedup();
        let found = format!("{} {}", words.join(" "), self.executions);
        assert_eq!(found, wanted, "\n{}\n{:#}", self.console, self.answer["problems"]);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.console.contains(text), "no {text:?} in:\n{}", self.console);
        self
    }

    pub fn exit_codes(&self) -> Vec<i64> {
        let attempts = self.answer["attempts"].as_array().unwrap().iter();
        attempts.map(|attempt| attempt["exit_code"].as_i64().unwrap()).collect()
    }

    /// The ids in one of the answer's lists, in order of their spelling.
    pub fn ids(&self, list: &str) -> Vec<&str> {
        let tests = self.answer[list].as_array().unwrap().iter();
        let mut ids: Vec<_> = tests.map(|test| test["id"].as_str().unwrap()).collect();
        ids.sort_unstable();
        ids
    }
}

pub fn tools() -> PathBuf {
    let tools = Path::new(ROOT).join("target/runners");
    assert!(tools.join("node_modules").is_dir(), "run tests/runners/install.sh first");
    tools
}

impl Suite {
    pub fn new(name: &str) -> Self {
        Self::with_packages(name, ".")
    }

    /// With the npm packages and the programs that `install.sh` put into this folder of its own.
    pub fn with_packages(name: &str, folder: &str) -> Self {
        let suite = Self {
            scratch: TempDir::new().unwrap(),
            programs: tools().join(folder).join("conda/bin"),
        };
        std::os::unix::fs::symlink(
            tools().join(folder).join("node_modules"),
            suite.scratch.path().join("node_modules"),
        )
        .unwrap();
        // A name that a shell would split shows that the hooks' paths are quoted.
        fs::create_dir(suite.temporary_folder()).unwrap();
        suite.add(name, "");
        suite
    }

    /// Copies a sample suite into a `folder` of this one.
    pub fn add(&self, name: &str, folder: &str) -> &Self {
        let source = Path::new(ROOT).join("tests/runners/suites").join(name);
        for file in
            WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file())
        {
            let name = file.path().strip_prefix(&source).unwrap().to_str().unwrap();
            self.write(&format!("./{folder}/{name}"), &fs::read_to_string(file.path()).unwrap());
        }
        self
    }

    fn temporary_folder(&self) -> PathBuf {
        self.scratch.path().join("it's temporary")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join("suite").join(name)
    }

    pub fn write(&self, name: &str, content: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn append(&self, name: &str, content: &str) -> &Self {
        self.write(name, &(self.read(name) + content))
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(name).contains(old), "no {old:?} in {name}");
        self.write(name, &self.read(name).replace(old, new))
    }

    pub fn quarantine(&self, test: &str) -> &Self {
        self.write("mcp-qa.toml", &format!("[[quarantine]]\ntest = '{test}'\nreason = 'known'\n"))
    }

    /// Runs a line such as `QA_FAIL=flaky=1 mcp-qa run -- pytest`. An `mcp-qa` gets `--json`.
    pub fn shell(&self, line: &str) -> Outcome {
        let mut words = shlex::split(line).unwrap();
        let start = words.iter().position(|word| !word.contains('=')).unwrap();
        if words[start] == "mcp-qa" {
            words[start] = env!("CARGO_BIN_EXE_mcp-qa").into();
            words.insert(start + 2, "--json".into());
        }
        let log = self.scratch.path().join("log");
        fs::write(&log, "").unwrap();
        let mut command = Command::new("env");
        command.args(words).current_dir(self.path("")).env_clear();
        let inherited = ["HOME", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME"];
        command.envs(env::vars().filter(|(name, _)| inherited.contains(&&**name)));
        command.env(
            "PATH",
            format!(
                "{3}:{2}:{0}/venv/bin:{1}:{0}/node_modules/.bin",
                tools().display(),
                env::var("PATH").unwrap(),
                self.programs.display(),
                Path::new(env!("CARGO_BIN_EXE_mcp-qa")).parent().unwrap().display()
            ),
        );
        command.envs([("LANG", "C.UTF-8"), ("GOPROXY", "off"), ("npm_config_offline", "true")]);
        command.envs([
            ("TURBO_TELEMETRY_DISABLED", "1"),
            ("UV_OFFLINE", "1"),
            ("DENO_NO_UPDATE_CHECK", "1"),
            ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
            ("MSBUILDDISABLENODEREUSE", "1"),
            ("UseSharedCompilation", "false"),
            ("POETRY_VIRTUALENVS_CREATE", "false"),
        ]);
        let output =
            command.env("QA_LOG", &log).env("TMPDIR", self.temporary_folder()).output().unwrap();

        let left =
            fs::read_dir(self.temporary_folder()).unwrap().flatten().map(|entry| entry.file_name());
        assert_eq!(left.filter(|name| name.to_string_lossy().starts_with("mcp-qa")).count(), 0);
        let log = fs::read_to_string(log).unwrap();
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        if let Some(decision) = answer["decision"].as_str() {
            assert_eq!(output.status.code(), Some(i32::from(decision == "fail")));
        }
        let plain = if answer.is_null() { &output.stdout[..] } else { b"" };
        Outcome {
            answer,
            code: output.status.code(),
            executions: KEYS
                .map(|key| log.lines().filter(|line| *line == key).count().to_string())
                .concat(),
            console: String::from_utf8_lossy(&[plain, &output.stderr].concat()).into_owned(),
        }
    }

    /// `mcp-qa run` with two reruns that are not confirmed, so that the executions show what they selected.
    pub fn run(&self, variables: &str, command: &str) -> Outcome {
        self.shell(&format!("{variables} mcp-qa run --reruns 2 --confirm never -- {command}"))
    }

    /// What every driver must do. `fail_fast` is the runner's flag for stopping at a failure.
    #[track_caller]
    pub fn reruns_only_failures(&self, command: &str, fail_fast: &str) {
        let outcome = self.run("QA_FAIL=flaky=1,awkward=2", &format!("{command} {fail_fast}"));
        outcome.is("pass 12131").says("Rerunning ").says("(2 of 2)");
        let has_failed = outcome.exit_codes().into_iter().map(|code| code != 0);
        assert_eq!(Vec::from_iter(has_failed), [true, true, false]);
        let retried = outcome.answer["retried"].as_array().unwrap().iter();
        assert_eq!(retried.filter(|test| test.to_string().contains("planned failure")).count(), 2);
        let outcome = self.run("QA_FAIL=flaky=1,last=9", command);
        assert_eq!(outcome.is("fail 12113").ids("failures").len(), 1);
        self.shell(&format!("QA_FAIL=flaky=1 mcp-qa run --reruns 1 -- {command}")).is("pass 23222");
    }

    /// The suite has been given three cases that share their code. Each steps `row`, and then `steady`.
    /// The first fails once, and is rerun with the other two and nothing else.
    #[track_caller]
    pub fn reruns_shared_code_together(&self, command: &str) {
        self.run("QA_FAIL=row=1", command).is("pass 61111");
    }

    /// A failure under `run` is the same failure of the same test as in the runner's own `report`,
    /// which is then still that of the first attempt.
    #[track_caller]
    pub fn agrees_with_own_report(&self, command: &str, report: &str) {
        self.has_tests_of_own_report(command, report);
        self.shell(&format!("mcp-qa record {report} --into before"));
        let again = format!(
            "QA_FAIL=flaky=9 mcp-qa run --baseline before --excuse preexisting -- {command}"
        );
        self.shell(&again).is("pass 11111");
    }

    pub fn has_tests_of_own_report(&self, command: &str, report: &str) {
        let outcome = self.run("QA_FAIL=flaky=1,awkward=1", command);
        let own = self.shell(&format!("mcp-qa gate {report}"));
        assert_eq!(outcome.is("pass 12121").ids("retried"), own.ids("failures"));
        assert_eq!(outcome.answer["totals"]["tests"], own.answer["totals"]["tests"]);
    }
}
