//! Commands in, and commands out. `tests/runners` shows that the real runners accept them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::later_steps::{later_steps, masked_later_steps};
use super::{Command, Refusal};
use crate::model::{Case, Ids, Outcome, Report, Run, Scope};
use crate::runners::driver::{AttemptContext, Ended, Machine, Options, Review};

/// Files, by their absolute paths. The working directory is `/shop`.
#[derive(Default)]
struct Files(BTreeMap<PathBuf, String>);

impl Files {
    fn with(mut self, path: &str, content: &str) -> Self {
        self.0.insert(self.working_directory().join(path), content.into());
        self
    }

    fn with_scripts(scripts: &str) -> Self {
        Self::default().with("package.json", &format!(r#"{{"scripts": {{{scripts}}}}}"#))
    }

    fn command(&self, line: &str, runner: Option<&str>) -> Result<Command, Refusal> {
        Command::new(&words(line), runner, self)
    }

    fn context<'a>(&'a self, folder: &'a str) -> AttemptContext<'a> {
        let options = Options { to_the_end: true, ..Options::default() };
        AttemptContext { machine: self, folder: Path::new(folder), options }
    }

    fn first_attempt(&self, line: &str) -> String {
        let command = self.command(line, None).unwrap();
        shown(&command.words(&command.launch(self.context("/1")).unwrap()))
    }

    /// `tests` are `CLASS::NAME`, and a `!` ahead of one marks it as passed.
    fn review(&self, command: &Command, tests: &[&str], exit_code: i64) -> Review {
        let (mut ids, mut report) = (Ids::default(), Report::default());
        for (number, test) in tests.iter().enumerate() {
            let outcome = if test.starts_with('!') { Outcome::Passed } else { Outcome::Failed };
            let (class, name) = test.trim_start_matches('!').split_once("::").unwrap();
            let scope =
                report.scopes.push_mut(Scope { classname: class.into(), ..Scope::default() });
            report.cases.push(Case::new(ids.push(scope, name), number, outcome, None));
        }
        let (run, context) = (Run { reports: vec![report], ..Run::default() }, self.context("/1"));
        let launch = command.launch(context).unwrap();
        command.review(Ended { context, launch: &launch, exit_code, run: &run, ids: &ids })
    }

    /// Whether a failed test, in an attempt with this exit code, is taken to have hidden something.
    fn leaves_out(&self, line: &str, runner: Option<&str>, exit_code: i64) -> bool {
        let review = self.review(&self.command(line, runner).unwrap(), &["a::b"], exit_code);
        review.completion.why_incomplete().is_some()
    }

    /// The command that runs just these tests, once an attempt has shown them.
    fn only(&self, line: &str, tests: &[&str]) -> Result<String, String> {
        let command = self.command(line, None).unwrap();
        let selectors = self.review(&command, tests, 1).selectors.into_iter().map(Option::unwrap);
        let launch = command.launch_only(&Vec::from_iter(selectors), self.context("/2"))?;
        Ok(shown(&command.words(&launch)))
    }
}

impl Machine for Files {
    fn working_directory(&self) -> &Path {
        Path::new("/shop")
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn read(&self, file: &Path) -> Option<String> {
        self.0.get(&self.working_directory().join(file)).cloned()
    }

    fn read_lines(&self, file: &Path, take: &mut dyn FnMut(&str)) {
        self.read(file).unwrap_or_default().lines().for_each(take);
    }

    fn ask(&self, _: &[String]) -> Option<String> {
        self.read("/answer".as_ref())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.0.keys().filter(|file| file.parent() == Some(folder)).cloned().collect()
    }
}

fn words(line: &str) -> Vec<String> {
    shlex::split(line).unwrap()
}

/// The same on every system.
fn shown(words: &[String]) -> String {
    words.join(" ").replace(r"/1\", "/1/").replace(r"/2\", "/2/")
}

#[test]
fn a_runner_is_found_through_the_usual_wrappers() {
    let files = Files::with_scripts(
        r#""test": "tsc && cross-env A=1 jest --ci", "e2e": "playwright test""#,
    );
    for (line, runner) in [
        (".venv/bin/python3.12 -X dev -m pytest", Some("pytest")),
        ("uv run --with pytest coverage run --source shop -m pytest", Some("pytest")),
        ("uv run --directory . --resolution lowest pytest", Some("pytest")),
        ("uv run --directory pytest ./test.sh", None),
        ("pdm run -p shop pytest", Some("pytest")),
        ("env -u A B=1 bundle exec rspec", Some("rspec")),
        (r"'C:\node\NPX.CMD' --yes jest@29", Some("jest")),
        ("node --experimental-vm-modules node_modules/jest/bin/jest.js", Some("jest")),
        ("npm -s test", Some("jest")),
        ("xvfb-run -a yarn e2e", Some("playwright")),
        ("pnpm vitest", Some("vitest")),
        ("cargo +nightly nextest run", Some("nextest")),
        ("./mvnw verify", Some("maven")),
        ("uv run --with pytest ./test.sh", None),
        ("python -c pytest", None),
        ("npm test --workspaces", None),
        ("timeout -k 5 60 pytest", Some("pytest")),
        ("npx --workspaces jest", None),
        ("pnpm -r vitest", None),
        ("cargo test", None),
        ("echo pytest", None),
        ("env", None),
    ] {
        assert_eq!(
            files.command(line, None).ok().map(|command| command.runner()),
            runner,
            "{line}"
        );
    }
}

#[test]
fn a_command_that_cannot_work_is_refused() {
    let files = Files::with_scripts(
        r#""test": "jest && eslint", "pipe": "jest | tee log", "watch": "vitest watch""#,
    );
    let refusal = |line, runner| files.command(line, runner).err();
    assert_eq!(refusal("npm test", None), Some(Refusal::OutOfReach("jest")));
    assert_eq!(refusal("npm run pipe", Some("jest")), Some(Refusal::OutOfReach("jest")));
    assert_eq!(refusal("make test", Some("go")), Some(Refusal::OutOfReach("go")));
    assert_eq!(refusal("npm run watch", None), Some(Refusal::Endless("watch".into())));
    assert_eq!(refusal("jest --watchAll=false --watch false", None), None);
    assert_eq!(refusal("vitest run dev --mode dev", None), None);
    assert_eq!(refusal("make test", Some("pytest")), None);
}

#[test]
fn steps_after_the_tests_are_noticed() {
    let files = Files::with_scripts(
        r#""a": "tsc && jest", "b": "mocha", "postb": "lint", "c": "mocha && lint", "d": "mocha""#,
    );
    let has_later_steps = |line| later_steps(&words(line), &files).is_some();
    assert_eq!(
        ["npm run b", "npm run c", "make test", "sh -c 'a && b'", "bash -ec 'a; b'"]
            .map(has_later_steps),
        [true; 5]
    );
    assert_eq!(
        ["npm run a", "npm run d", "phpunit", "sh test.sh"].map(has_later_steps),
        [false; 4]
    );
}

#[test]
fn so_are_their_other_spellings() {
    let scripts = r#""test": "pytest && false", "one": "pytest", "outer": "yarn test""#;
    let files =
        Files::with_scripts(scripts).with("web/package.json", r#"{"scripts": {"test": "jest"}}"#);
    for (line, wanted) in [
        ("bash -c 'set -xe; a; b'", true),
        ("bash -c 'set -u -e; a; b'", true),
        ("bash -c 'set -o errexit; a; b'", true),
        ("bash -o errexit -c 'a; b'", true),
        ("bash -euxvc 'a; b'", true),
        ("sh -c 'a || exit 1; b'", true),
        ("sh -c 'a; if [ $? -ne 0 ]; then exit 1; fi; b'", true),
        ("sh -c 'a; code=$?; b; exit $code'", false),
        ("sh -c 'cd .; make test'", true),
        ("sh -c 'npm test'", true),
        ("npm --prefix . test", true),
        ("npm run --if-present test", true),
        ("npm --loglevel warn run test", true),
        ("npm test --workspaces", true),
        ("yarn workspace web test", true),
        ("yarn outer", true),
        ("npm run ci --workspaces", true),
        ("node --run test", true),
        ("npx run-s one lint", true),
        ("bash -c 'set -xo pipefail; pytest | tee log'", false),
        ("pwsh -noprofile -command pytest", false),
        ("npm --prefix web test", false),
        ("pnpm --dir=web test", false),
        ("npm run --if-present one", false),
    ] {
        assert_eq!(later_steps(&words(line), &files).is_some(), wanted, "{line}");
    }
}

#[test]
fn a_shell_may_skip_steps_and_exit_with_0() {
    let files = Files::with_scripts(
        r#""test": "(pytest a && pytest b) | tee log", "one": "pytest | tee log",
        "all": "pytest", "postall": "lint""#,
    );
    for (line, wanted) in [
        ("npm test", true),
        ("sh -c 'a && b || true'", true),
        ("sh -c 'a && b; echo done'", true),
        ("sh -ec '(a; b) | cat'", true),
        ("sh -c 'a || exit 0; b'", true),
        ("sh -c 'if a; then b; fi'", true),
        ("sh -c 'for suite in a b; do pytest $suite || break; done'", true),
        ("sh -c 'make test | tee log'", true),
        ("npm run one", false),
        ("sh -ec 'cd shop && pytest | tee log'", false),
        ("make test", false),
    ] {
        assert_eq!(masked_later_steps(&words(line), &files).is_some(), wanted, "{line}");
    }
    assert!(files.leaves_out("npm test", Some("pytest"), 0));
    assert!(!files.leaves_out("npm run all", None, 0));
}

#[test]
fn tests_ahead_of_a_scripts_last_command_are_noticed() {
    let others = r#""smoke": "pytest a", "all": "pytest", "piped": "pytest a | cat",
        "build": "tsc && vite build", "unit": "vitest run", "loop": "npm run loop",
        "lint": "ruff", "postlint": "pytest a", "e2e": "pytest b", "pree2e": "rspec; pytest a""#;
    // Whether they are noticed with a driver, and without one.
    for (test, wanted) in [
        ("pytest a && pytest b", [true, true]),
        ("npm run smoke && npm run all", [true, true]),
        ("yarn piped && pytest", [true, true]),
        ("npm run lint && pytest", [true, true]),
        ("npm run e2e", [true, true]),
        ("npm run loop && pytest", [true, true]),
        ("npm test --workspaces && pytest", [true, true]),
        ("npm run ci -w web && pytest", [true, true]),
        ("node --run smoke && pytest", [true, true]),
        ("dotenv -- pytest a && pytest", [true, true]),
        ("make smoke && rspec", [true, true]),
        ("./smoke.sh && playwright test", [true, true]),
        ("node smoke.js && playwright test", [true, true]),
        // Their reports cannot be taken for those of the driver's runner.
        ("npm run unit && playwright test", [false, true]),
        ("npm run unit && vitest run", [false, true]),
        ("mocha && jest", [false, true]),
        ("npm ci && npm run build && node seed.js && playwright test", [false, false]),
        ("ruff check . && pytest", [false, false]),
    ] {
        let files = Files::with_scripts(&format!(r#""test": "{test}", {others}"#))
            .with("smoke.js", "spawnSync('npx', ['playwright', 'test'])")
            .with("seed.js", "fill(database)");
        let without_driver = later_steps(&words("npm test"), &files).is_some();
        assert_eq!([files.leaves_out("npm test", None, 1), without_driver], wanted, "{test}");
    }
}

#[test]
fn flags_go_where_the_runner_reads_them() {
    let files = Files::with_scripts(r#""test": "jest""#);
    assert_eq!(
        files.first_attempt("go test -failfast . -args -x"),
        "go test . -json -failfast=false -args -x"
    );
    assert!(
        files
            .first_attempt("npm test --silent -- --bail 2 a")
            .starts_with("npm test --silent -- a --bail=0")
    );
    assert!(
        files
            .first_attempt("cargo nextest run --ff -- --exact a")
            .ends_with(".toml --no-fail-fast -- --exact a")
    );
}

#[test]
fn flags_reach_a_runner_through_every_script() {
    let files = Files::with_scripts(
        r#""test": "npm run unit", "unit": "tsc && jest", "loop": "npm run loop""#,
    );
    assert!(files.first_attempt("npm test").starts_with("npm test -- -- --bail=0"));
    assert!(files.first_attempt("pnpm unit").starts_with("pnpm run unit --bail=0"));
    assert!(files.command("npm run loop", None).is_err());
}

#[test]
fn maven_goes_on_only_where_that_publishes_and_hides_nothing() {
    let goes_on = |line| Files::default().first_attempt(line).contains("failure.ignore");
    assert_eq!(["mvn clean verify", "mvn -pl shop -P ci test"].map(goes_on), [true; 2]);
    assert_eq!(
        ["mvn install", "mvn test deploy", "mvn", "mvn -l log test"].map(goes_on),
        [false; 4]
    );
}

#[test]
fn a_maven_rerun_selects_methods_and_keeps_what_was_built() {
    let tests = ["a.B::c{String}[1]", "a.B::d(int)", "a.E::adds up", "!a.F::g"];
    let rerun = Files::default().only("mvn clean test -Dtest=*", &tests).unwrap();
    assert!(
        rerun.starts_with("mvn test ") && rerun.contains(" -Dtest=a.B#c+d,a.E,a.F#g "),
        "{rerun}"
    );
    assert!(Files::default().only("mvn test", &["The cart::c"]).is_err());
}

#[test]
fn a_go_rerun_selects_top_level_tests_and_a_package_with_a_main_is_a_group() {
    let files = Files::default()
        .with("/answer", "shop/a.test /cache/a\n\nshop/b.test /cache/b\n")
        .with("/cache/a", "func main() {\n\tos.Exit(m.Run())\n}")
        .with("/cache/b", "func main() {\n\t_test.TestMain(m)\n}");
    let tests = ["shop/a::TestA/x", "shop/b::TestC", "!shop/b::TestD"];
    let selectors = files.review(&files.command("go test", None).unwrap(), &tests, 1).selectors;
    assert_eq!(
        Vec::from_iter(selectors.iter().flatten().map(|it| it.group.is_some())),
        [false, true, true]
    );
    assert_eq!(
        files.only("go test -tags db -run Test/x ./... -update", &tests).unwrap(),
        "go test -tags db shop/a shop/b -update -json -failfast=false -run=^(?:TestA|TestC|TestD)$/x -count=1",
    );
}

#[test]
fn a_go_package_is_in_doubt_where_go_does_not_say_how_its_tests_start() {
    assert!(Files::default().leaves_out("go test", None, 1));
}

#[test]
fn cases_share_their_code_within_a_go_test_or_a_java_method() {
    let files = Files::default();
    // For each test, the first one that shares its code.
    let firsts = |line, tests: &[&str]| {
        let selectors = files.review(&files.command(line, None).unwrap(), tests, 1).selectors;
        let codes =
            Vec::from_iter(selectors.into_iter().map(|it| it.unwrap().shared_code.unwrap()));
        Vec::from_iter(codes.iter().filter_map(|code| codes.iter().position(|it| it == code)))
    };
    let tests = ["a::TestA", "a::TestA/x", "a::TestB/x", "b::TestA"];
    assert_eq!(firsts("go test", &tests), [0, 0, 2, 3]);
    let tests =
        ["a.B::c(int)[1]", "a.B::c(int)[2]", "a.B::d", "a.E::d", "a.E::row 1", "a.E::row 2"];
    assert_eq!(firsts("mvn test", &tests), [0, 0, 2, 3, 4, 4]);
}

#[test]
fn an_exit_code_is_held_back_only_where_no_step_follows() {
    let files = Files::with_scripts(
        r#""a": "tsc && pytest", "b": "pytest", "postb": "deploy", "c": "pytest && deploy",
        "d": "pytest a && deploy && pytest b", "e": "npm run b", "f": "npm run a", "postf": "deploy""#,
    );
    for (line, runner, wanted) in [
        ("uv run pytest", None, true),
        ("npm run a", None, true),
        ("npm run b", None, false),
        ("npm run c", None, false),
        ("npm run d", None, false),
        ("npm run e", None, false),
        ("npm run f", None, false),
        ("make test", Some("pytest"), false),
    ] {
        let launch = files.command(line, runner).unwrap().launch(files.context("/1")).unwrap();
        assert_eq!(launch.holds_back_code, wanted, "{line}");
    }
}

#[test]
fn a_code_that_was_held_back_explains_no_other() {
    let notes = r#"{"ended": true, "held_back_code": true}"#;
    let files = Files::default().with("/1/results/a.notes", notes);
    assert_eq!([0, 1].map(|code| files.leaves_out("pytest", None, code)), [false, true]);
    let command = files.command("pytest", None).unwrap();
    let own_code = |code| command.own_exit_code(code, &files.review(&command, &["a::b"], code));
    assert_eq!([0, 7].map(own_code), [1, 7]);
}

#[test]
fn titles_too_long_for_a_command_select_their_files() {
    let test = serde_json::json!({"name": "a", "selector": {"names": ["row ".repeat(9000)]}});
    let files = Files::default().with("/1/results/a.notes", &format!(r#"{{"tests": [{test}]}}"#));
    for runner in ["jest", "vitest"] {
        let rerun = files.only(&format!("{runner} -t mine"), &["::a"]).unwrap();
        assert!(rerun.contains("-t mine") && !rerun.contains("row"), "{runner}");
    }
}

#[test]
fn a_name_reaches_a_pattern_as_plain_text() {
    let notes = r#"{"tests": [{"name": "a", "selector": {"names": ["a|$(b) 'é'"]}}]}"#;
    let files = Files::default().with("/1/results/a.notes", notes);
    let rerun = files.only("jest -t x --shard=1/2", &["::a"]).unwrap();
    assert!(
        rerun.ends_with(r"=^(?:a\u007c\u0024\u0028b\u0029\u0020\u0027é\u0027)$")
            && !rerun.contains("shard"),
        "{rerun}"
    );
    let rerun = files.only("cargo nextest run -Eall()", &["shop::a) | all("]).unwrap();
    assert!(
        rerun.ends_with(r"=binary_id(=shop) & test(=a\u{29}\u{20}\u{7c}\u{20}all\u{28})")
            && !rerun.contains("-E")
    );
    let rerun = files.only("ctest --rerun-failed", &["::a|b (c)", "!::d"]).unwrap();
    assert!(
        rerun.ends_with(r".xml -R ^(a\|b \(c\)|d)$ -I ,,") && !rerun.contains("rerun"),
        "{rerun}"
    );
}

#[test]
fn a_flag_in_a_script_that_would_spoil_a_rerun_prevents_it() {
    let files = Files::with_scripts(r#""test": "jest --shard=1/2""#);
    assert_eq!(
        files.only("npm test", &[]),
        Err("the script in package.json holds --shard=1/2".into())
    );
}

#[test]
fn the_go_console_shows_only_what_failed() {
    let files = Files::default();
    let launch = files.command("go test", None).unwrap().launch(files.context("/1")).unwrap();
    let (mut console, mut shown) = (launch.reprint.unwrap(), String::new());
    let events =
        include_str!("../../../testdata/formats/go-test-json/mixed-subtests-parallel.jsonl");
    events.split_inclusive('\n').for_each(|line| console.line(line, &mut shown));
    console.end(&mut shown);
    insta::assert_snapshot!(shown);
}

#[test]
fn every_driver_has_its_row_in_the_docs() {
    for name in crate::runners::drivers().map(|driver| driver.name) {
        assert!(
            include_str!("../../../docs/run.md").contains(&format!("\n| `{name}` |")),
            "{name}"
        );
    }
}
