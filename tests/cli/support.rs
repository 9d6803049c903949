//! A scratch project to run the binary in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::str::contains;
use serde_json::Value;
use tempfile::TempDir;

/// What would tell the binary about the CI that runs these tests, or about its terminal.
const SURROUNDINGS: &str = "CI GIT BUILD TF_BUILD JENKINS_ BITBUCKET_ TEAMCITY_ TRAVIS DRONE APPVEYOR \
     SEMAPHORE CODEBUILD_ NO_COLOR CLICOLOR";

pub fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata")
}

pub struct Project {
    scratch: Option<TempDir>,
    variables: Vec<(String, String)>,
}

impl Project {
    pub fn new() -> Self {
        Self { scratch: Some(TempDir::new().unwrap()), variables: Vec::new() }
    }

    /// `testdata/`, to read from.
    pub fn samples() -> Self {
        Self { scratch: None, variables: Vec::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.as_ref().map_or_else(testdata, |scratch| scratch.path().into()).join(name)
    }

    /// Sets the variables of later commands, from `NAME=value ...`.
    pub fn set(&mut self, variables: &str) -> &mut Self {
        let pairs = variables.split_whitespace().map(|pair| pair.split_once('=').unwrap());
        self.variables.extend(pairs.map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Makes later commands part of this GitHub build. A branch such as `topic>main` is a pull
    /// request's.
    pub fn build(&mut self, number: usize, branch: &str) -> &mut Self {
        let (branch, target) = branch.split_once('>').unwrap_or((branch, ""));
        self.set(&format!("GITHUB_ACTIONS=true GITHUB_SHA={number:040x} GITHUB_RUN_ID={number}"));
        self.set(&format!("GITHUB_RUN_ATTEMPT=1 GITHUB_REF_NAME={branch} GITHUB_BASE_REF={target}"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.scratch.as_ref().unwrap().path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What a history folder holds, besides its `.gitignore`.
    pub fn files_in(&self, folder: impl AsRef<std::path::Path>) -> Vec<PathBuf> {
        let entries = self.path("").join(folder).read_dir().unwrap();
        let files = entries.map(|entry| entry.unwrap().path());
        files.filter(|file| !file.ends_with(".gitignore")).collect()
    }

    pub fn report(&self, name: &str, letters: &str) -> &Self {
        self.write(name, report(letters, ""))
    }

    /// Writes `runs/1.xml` and so on, one for each word.
    pub fn runs(&self, runs: &str) -> &Self {
        for (letters, number) in runs.split_whitespace().zip(1..) {
            self.report(&format!("runs/{number}.xml"), letters);
        }
        self
    }

    /// Records a build for each word of `runs`, numbered from `first`.
    pub fn builds(&mut self, first: usize, branch: &str, runs: &str) -> &mut Self {
        for (letters, number) in runs.split_whitespace().zip(first..) {
            self.build(number, branch)
                .report("r.xml", letters)
                .run("record r.xml --into h")
                .success();
        }
        self
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(env!("CARGO_BIN_EXE_mcp-qa"), arguments)
    }

    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if SURROUNDINGS.split(' ').any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.args(arguments.split_whitespace()).envs(self.variables.clone());
        command.current_dir(self.path(""));
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    pub fn stdout(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 1)), "{arguments}: {stderr}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// Exit code 2, with nothing on standard output and `wanted` in the message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, wanted: &str) {
        self.run(arguments).code(2).stdout("").stderr(contains(wanted));
    }

    /// The gate's decision, then the rules that failed and the codes of its problems.
    #[track_caller]
    pub fn gate(&self, arguments: &str) -> String {
        let assert = self.run(&format!("gate {arguments} --json"));
        let Ok(answer) = serde_json::from_slice::<Value>(&assert.get_output().stdout) else {
            panic!("{arguments}: {}", String::from_utf8_lossy(&assert.get_output().stderr));
        };
        assert.code(i32::from(answer["decision"] == "fail"));
        let failed = answer["checks"].as_array().unwrap().iter().filter(|c| c["status"] == "fail");
        let mut words = vec![answer["decision"].as_str().unwrap()];
        words.extend(failed.map(|check| check["rule"].as_str().unwrap()));
        words.extend(each(&answer["problems"], "code"));
        words.join(" ")
    }
}

/// One text field of each entry of a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap_or("")).collect()
}

/// The tests `m::t0`, `m::t1` and so on. Their letters are those of a history, with `E` for an
/// error and `X` for a failure with another message.
pub fn report(letters: &str, suite_attributes: &str) -> String {
    let cases = letters.chars().enumerate().filter(|(_, letter)| *letter != '-');
    let cases = cases.map(|(number, letter)| {
        let child = match letter {
            'P' => "",
            'R' => "<flakyFailure message='timed out'/>",
            'F' => "<failure message='timed out'/>",
            'X' => "<failure message='wrong sum'/>",
            'E' => "<error message='no database'/>",
            'S' => "<skipped/>",
            other => panic!("{other} is no outcome"),
        };
        format!("<testcase classname='m' name='t{number}'>{child}</testcase>\n")
    });
    format!("<testsuite {suite_attributes}>\n{}</testsuite>\n", cases.collect::<String>())
}

/// A report that was stamped at this time.
pub fn stamped(letters: &str, time: &str) -> String {
    report(letters, &format!("timestamp='{time}'"))
}
