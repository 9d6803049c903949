//! The commit and the branch that git gives, in a real repository.

use serde_json::Value;

use crate::support::{Project, each, report};

fn git(project: &Project, arguments: &str) -> String {
    let arguments = format!("-c user.name=a -c user.email=a@example.invalid {arguments}");
    let mut git = project.program("git", &arguments);
    let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap();
    assert!(output.status.success(), "{arguments}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

/// One commit on `dev`, and no `.gitignore`.
fn repository() -> Project {
    let project = Project::new();
    project.write("shop.py", "").write("sub/cart.py", "");
    for arguments in ["init -b dev", "add -A", "commit -m start"] {
        git(&project, arguments);
    }
    project
}

/// Records a `run` with these results in `h`.
fn run(project: &Project, letters: &str, flags: &str) -> Value {
    let script = format!(
        "echo \"{}<!-- $$ -->\" >r.xml; exit {}",
        report(letters, ""),
        u8::from(letters.contains('F'))
    );
    let mut run =
        project.command(&format!("run --json --report r.xml --record h {flags} -- sh -c"));
    serde_json::from_slice(&run.arg(script).output().unwrap().stdout).unwrap()
}

/// Those of a new run, with `HEAD` for that commit.
fn commit_and_branch(project: &Project, flags: &str) -> String {
    run(project, "P", flags);
    let runs = &project.json("flaky h --last 1")["runs"];
    let head = project.program("git", "rev-parse HEAD").output().unwrap().stdout;
    let commit = each(runs, "commit")[0];
    let is_head = commit.len() >= 40 && head.starts_with(commit.as_bytes());
    format!("{} {}", if is_head { "HEAD" } else { commit }, each(runs, "branch")[0])
}

#[test]
fn a_run_has_its_commit_unless_the_code_was_changed() {
    for (file, content, wanted) in [
        ("shop.py", "", "HEAD dev"),
        ("shop.py", "edited", " dev"),
        ("new/conftest.py", "", " dev"),
        ("prices.xml", "<prices/>", " dev"),
        ("ivy.xml", "<?xml version='1.0'?>\n<ivy><a/></ivy>", " dev"),
        ("prices.json", "{\"tea\": 2}", " dev"),
        ("out/é 1.xml", "<?xml version='1.0'?>\n<!-- 1 -->\n<testsuite/>", "HEAD dev"),
        ("sub/__pycache__/cart.pyc", "", "HEAD dev"),
    ] {
        let project = repository();
        git(&project, "config status.showUntrackedFiles no");
        project.write(file, content);
        // The second time, the first's reports and history lie about.
        for flags in ["--output page.html --output junit.xml", ""] {
            assert_eq!(commit_and_branch(&project, flags), wanted, "{file} {flags}");
        }
    }
}

#[test]
fn what_git_cannot_say_is_left_out_and_a_flag_comes_first() {
    let mut project = repository();
    assert_eq!(commit_and_branch(&project, "--commit v1 --branch b"), "v1 b");
    git(&project, "checkout --detach");
    assert_eq!(commit_and_branch(&project, ""), "HEAD ");
    project.set("BUILDKITE=true BUILDKITE_COMMIT=HEAD BUILDKITE_BRANCH=b");
    assert_eq!(commit_and_branch(&project, ""), "HEAD b");

    let project = Project::new();
    assert_eq!(commit_and_branch(&project, ""), " ");
    git(&project, "init -b unborn");
    assert_eq!(commit_and_branch(&project, ""), " unborn");
}

#[test]
fn reports_are_of_the_checkout_only_under_an_unknown_ci() {
    for (variables, has_commit) in [
        ("", false),
        ("CI=false", false),
        ("CI=true", true),
        ("CI=true PATH=/nowhere", false),
        ("CI=true BUILDKITE=true", false),
    ] {
        let mut project = repository();
        project.set(variables).report("r.xml", "P");
        let mut record = project.command("record ../r.xml --into ../h");
        assert!(record.current_dir(project.path("sub")).output().unwrap().status.success());
        project.run("gate r.xml --record gated").success();
        for folder in ["h", "gated"] {
            let runs = &project.json(&format!("flaky {folder}"))["runs"];
            assert_eq!(runs[0]["commit"].is_string(), has_commit, "{variables}");
        }
    }
}

#[test]
fn on_a_laptop_the_runs_of_all_branches_count_and_each_keeps_its_own() {
    let mut project = repository();
    for (letters, branch) in [("PP", "a"), ("FP", "a"), ("PP", "b"), ("FP", "b"), ("PP", "c")] {
        git(&project, &format!("checkout -B {branch}"));
        run(&project, letters, "--keep 2");
    }
    let flags = "--excuse flaky --allow left_out --max-new-flaky 0";
    let answer = run(&project, "FP", flags);
    assert_eq!(each(&answer["excused"], "history"), ["PFPFPF"]);
    assert_eq!(project.json("gate h --runs")["runs_analyzed"], 6);
    project.set("CI=true");
    assert_eq!(run(&project, "FP", flags)["runs_analyzed"], 1);
}

#[test]
fn a_folder_that_the_repository_ignores_has_no_commit() {
    let project = repository();
    project.write(".git/info/exclude", "scratch").write("scratch/r.xml", report("P", ""));
    let mut run = project.command("run --report r.xml --record ../h -- touch r.xml");
    run.current_dir(project.path("scratch")).output().unwrap();
    assert_eq!(each(&project.json("flaky h")["runs"], "commit"), [""]);
}
