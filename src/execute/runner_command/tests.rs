//! Commands in, and commands out. `tests/runners` shows that the real runners accept them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::RunnerCommand;
use crate::model::{AttemptKind, Case, Ids, Outcome, Report, Run, Scope};
use crate::runners::driver::{AttemptContext, Ended, Machine, Options, Review};

/// Files, by their absolute paths. The working directory is `/shop`.
#[derive(Default)]
struct Files(BTreeMap<PathBuf, String>);

impl Files {
    fn with(mut self, path: &str, content: &str) -> Self {
        self.0.insert(self.working_directory().join(path), content.into());
        self
    }

    fn context<'a>(&'a self, folder: &'a str) -> AttemptContext<'a> {
        let options = Options { to_the_end: true, ..Options::default() };
        AttemptContext { machine: self, folder: Path::new(folder), options }
    }

    fn first_attempt(&self, line: &str) -> String {
        let command = command(line).unwrap();
        shown(&command.launch(None, self.context("/1")).unwrap().words())
    }

    /// `tests` are `CLASS::NAME`, and a `!` ahead of one marks it as passed.
    fn review(&self, command: &RunnerCommand, tests: &[&str], exit_code: i64) -> Review {
        let (mut ids, mut report) = (Ids::default(), Report::default());
        for (number, test) in tests.iter().enumerate() {
            let outcome = if test.starts_with('!') { Outcome::Passed } else { Outcome::Failed };
            let (class, name) = test.trim_start_matches('!').split_once("::").unwrap();
            let scope =
                report.scopes.push_mut(Scope { classname: class.into(), ..Scope::default() });
            report.cases.push(Case::new(ids.push(scope, name), number, outcome, None));
        }
        let (run, context) = (Run { reports: vec![report], ..Run::default() }, self.context("/1"));
        let launch = command.launch(None, context).unwrap();
        command.review(Ended { context, launch: &launch, exit_code, run: &run, ids: &ids })
    }

    /// Whether a failed test, in an attempt with this exit code, is taken to have hidden something.
    fn leaves_out(&self, line: &str, exit_code: i64) -> bool {
        let review = self.review(&command(line).unwrap(), &["a::b"], exit_code);
        review.completion.why_incomplete().is_some()
    }

    /// The command that runs just these tests, once an attempt has shown them.
    fn only(&self, line: &str, tests: &[&str]) -> Result<String, String> {
        let command = command(line).unwrap();
        let selectors = self.review(&command, tests, 1).selectors.into_iter().map(Option::unwrap);
        let context = AttemptContext {
            options: Options::of_rerun(AttemptKind::Narrow),
            ..self.context("/2")
        };
        Ok(shown(&command.launch(Some(&Vec::from_iter(selectors)), context)?.words()))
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

fn command(line: &str) -> Option<RunnerCommand> {
    let words = shlex::split(line).unwrap();
    RunnerCommand::new(&words[0], &words, 1)
}

/// The same on every system.
fn shown(words: &[String]) -> String {
    words.join(" ").replace(r"/1\", "/1/").replace(r"/2\", "/2/")
}

#[test]
fn only_a_start_that_executes_tests_is_an_invocation() {
    for (line, runner) in [
        ("pytest -q", Some("pytest")),
        ("pytest --collect-only", None),
        ("react-scripts test", Some("jest")),
        ("react-scripts build", None),
        ("jest --listTests", None),
        ("vitest list", None),
        ("playwright install", None),
        ("go -C shop test", Some("go")),
        ("go test -count=1 -cover", Some("go")),
        ("go test -c", None),
        ("go vet", None),
        ("cargo +nightly nextest run", Some("nextest")),
        ("cargo build", None),
        ("mvnw -pl test clean install -DskipTests=false", Some("maven")),
        ("mvn -DskipTests package", None),
        ("mvn -pl test compile spotless:check", None),
        ("ctest -N", None),
    ] {
        assert_eq!(command(line).map(|command| command.driver.name), runner, "{line}");
    }
}

#[test]
fn watch_mode_is_noticed() {
    let lines =
        ["vitest watch", "jest --watchAll=false --watch false", "vitest run dev --mode dev"];
    assert_eq!(
        lines.map(|line| command(line).unwrap().endless_flag()),
        [Some("watch"), None, None]
    );
}

#[test]
fn flags_go_where_the_runner_reads_them() {
    let files = Files::default();
    assert_eq!(
        files.first_attempt("go test -failfast . -args -x"),
        "go test . -json -failfast=false -args -x"
    );
    assert!(files.first_attempt("jest --bail 2 a").starts_with("jest a --bail=0"));
    assert!(
        files
            .first_attempt("cargo nextest run --ff -- --exact a")
            .ends_with(".toml --no-fail-fast -- --exact a")
    );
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
fn a_maven_rerun_never_installs_or_publishes() {
    let only = |line| Files::default().only(line, &["a.B::c"]);
    assert!(only("mvn clean install").unwrap().starts_with("mvn verify "));
    assert!(["mvn deploy", "mvn verify jib:build", "mvn"].map(only).iter().all(Result::is_err));
    let (files, install) = (Files::default(), command("mvn -B clean install").unwrap());
    let mut launch = install.launch(None, files.context("/1")).unwrap();
    assert!((install.driver.after_tests)(&mut launch, files.context("/1")));
    assert_eq!(launch.words(), ["mvn", "-B", "install", "-DskipTests"]);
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
    let selectors = files.review(&command("go test").unwrap(), &tests, 1).selectors;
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
    assert!(Files::default().leaves_out("go test", 1));
}

#[test]
fn cases_share_their_code_within_a_go_test_or_a_java_method() {
    let files = Files::default();
    // For each test, the first one that shares its code.
    let firsts = |line, tests: &[&str]| {
        let selectors = files.review(&command(line).unwrap(), tests, 1).selectors;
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
fn a_code_that_was_held_back_explains_no_other() {
    let notes = r#"{"ended": true, "held_back_code": true}"#;
    let files = Files::default().with("/1/results/a.notes", notes);
    assert_eq!([0, 1].map(|code| files.leaves_out("pytest", code)), [false, true]);
    let command = command("pytest").unwrap();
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
fn the_go_console_shows_only_what_failed() {
    let go = command("go test").unwrap();
    let (mut console, mut shown) =
        ((go.driver.reprint)(&go.arguments, &|_| None).unwrap(), String::new());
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
            include_str!("../../../docs/runners.md").contains(&format!("\n| `{name}` |")),
            "{name}"
        );
    }
}
