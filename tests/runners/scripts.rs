//! Runners that are met behind the tools which start them.

use std::fs;

use serde_json::json;

use crate::support::Suite;

/// A later step.
const DEPLOY: &str = "echo deployed >>deploys";

/// The `command` ends in [`DEPLOY`], which it reaches once, unless a failure stands.
#[track_caller]
fn goes_on(suite: &Suite, command: &str) {
    let deploys = || fs::read_to_string(suite.path("deploys")).unwrap_or_default().lines().count();
    let before = deploys();
    suite.run("QA_FAIL=flaky=1", command).is("pass 12111");
    assert_eq!(deploys(), before + 1, "{command}");
    suite.run("QA_FAIL=last=9", command).is("fail 11113");
    assert_eq!(deploys(), before + 1, "{command}");
}

fn write_package(suite: &Suite, folder: &str, mut manifest: serde_json::Value) {
    manifest["name"] = folder.replace(['/', '.'], "x").into();
    (manifest["private"], manifest["version"]) = (true.into(), "1.0.0".into());
    suite.write(&format!("{folder}/package.json"), &manifest.to_string());
}

/// Two packages with the same tests, on jest.
fn workspace() -> Suite {
    let suite = Suite::new("jest");
    fs::remove_dir_all(suite.path("")).unwrap();
    for folder in ["packages/a", "packages/b"] {
        write_package(suite.add("jest", folder), folder, json!({"scripts": {"test": "jest"}}));
    }
    write_package(
        &suite,
        ".",
        json!({"workspaces": ["packages/*"], "packageManager": "npm@10.0.0"}),
    );
    suite
}

#[test]
fn package_scripts() {
    let suite = Suite::new("jest");
    let unit = "NODE_OPTIONS=--experimental-vm-modules jest --bail";
    write_package(
        &suite,
        ".",
        json!({"scripts": {"test": "jest --version && npm run unit", "unit": unit, "posttest": DEPLOY, "all": format!("{unit} && {DEPLOY}")}}),
    );
    for command in ["npm test", "pnpm run all", "yarn --offline all"] {
        goes_on(&suite, command);
    }
}

#[test]
fn each_package_of_a_workspace_counts() {
    let suite = workspace();
    suite.write("pnpm-workspace.yaml", "packages:\n  - packages/*\n");
    write_package(&suite, ".", json!({"workspaces": ["packages/*"]}));
    for command in ["npm test --workspaces", "yarn --offline workspaces run test"] {
        let outcome = suite.run("QA_FAIL=flaky=1", command);
        assert_eq!(
            outcome.is("pass 23222").ids("retried"),
            ["packages/a/tests/first.test.js::suite flaky"]
        );
    }
    let outcome = suite.shell("QA_FAIL=last=9 mcp-qa run -- pnpm -r --no-bail test");
    let failures = outcome.is("fail 22222").answer["failures"].as_array().unwrap().iter();
    let mut files = Vec::from_iter(failures.map(|test| test["file"].as_str().unwrap()));
    files.sort_unstable();
    assert_eq!(files, ["packages/a/qa.js", "packages/b/qa.js"]);
}

#[test]
fn a_history_knows_a_test_from_before_its_id_gained_a_folder() {
    let suite = workspace();
    let binary = env!("CARGO_BIN_EXE_mcp-qa");
    suite.shell(&format!(
        "QA_FAIL=last=9 sh -c 'cd packages/a && {binary} run --record ../../old -- jest'"
    ));
    let run =
        "mcp-qa run --baseline old --excuse preexisting --max-missing 0 -- npm test -w packages/a";
    suite.shell(&format!("QA_FAIL=last=9 {run}")).is("pass 11111");
    suite.shell(&format!("QA_FAIL=last=9 {run} -w packages/b")).is("fail 22222");
}

#[test]
fn turbo_keeps_no_false_success() {
    let suite = workspace();
    let tasks = json!({"globalPassThroughEnv": ["QA_*"], "tasks": {"test": {}}});
    suite.write("turbo.json", &tasks.to_string()).write(".gitignore", ".turbo\n");
    suite
        .write("package-lock.json", r#"{"lockfileVersion": 3, "packages": {}}"#)
        .quarantine("*last");
    for turbo in [
        "turbo",
        "turbo --force",
        "turbo --cache local:rw",
        "turbo --no-cache",
        "env TURBO_FORCE=true turbo",
    ] {
        suite.shell(&format!("QA_FAIL=last=9 mcp-qa run -- {turbo} run test")).is("pass 22222");
    }
    assert_eq!(suite.shell("QA_FAIL=last=9 turbo run test --continue").executions, "22222");
}

#[test]
fn a_script_that_looks_for_a_program_finds_one_that_works() {
    let line = "sh -c '[ -e $(dirname $(which python3))/pip ] && found=$(command -v pytest) && PATH=/bin \"$found\"'";
    Suite::new("pytest").run("", line).is("pass 11111");
}

#[test]
fn tox_and_nox() {
    let suite = Suite::new("pytest");
    let tox = format!(
        "[testenv]\nskip_install = true\npass_env = QA_*\nset_env = PYTHONPATH = .\n\
         allowlist_externals = pytest, sh\ncommands =\n  pytest\n  sh -c '{DEPLOY}'\n"
    );
    goes_on(suite.write("tox.ini", &tox), "tox");
    let nox = format!(
        "import nox\n@nox.session(venv_backend='none')\ndef tests(session):\n    \
         session.run('pytest', env={{'PYTHONPATH': '.'}})\n    session.run('sh', '-c', '{DEPLOY}')\n"
    );
    goes_on(suite.write("noxfile.py", &nox), "nox");
}

#[test]
fn uv_poetry_and_assignments_in_a_makefile() {
    let suite = Suite::new("pytest");
    suite.write("pyproject.toml", "[tool.poetry]\npackage-mode = false\n");
    for start in ["uv run --no-project", "poetry run", "", "python3 -m", "coverage run -m"] {
        suite.write("Makefile", &format!("test:\n\tPYTHONPATH=. {start} pytest\n\t{DEPLOY}\n"));
        goes_on(&suite, "make test");
    }
}

#[test]
fn go_rspec_and_playwright_in_a_shell_script() {
    for (name, line) in [
        ("go", "go vet ./qa; go test -count=1 ./..."),
        ("rspec", "bundle exec rspec"),
        ("rspec", "rake spec"),
        ("playwright", "playwright test --list; npx playwright test"),
        ("vitest", "vitest run"),
    ] {
        let suite = Suite::new(name);
        suite
            .write("Gemfile", "gem 'rspec'\n")
            .write("Rakefile", "require 'rspec/core/rake_task'\nRSpec::Core::RakeTask.new\n");
        goes_on(suite.write("ci.sh", &format!("set -e\n{line}\n{DEPLOY}\n")), "sh ci.sh");
    }
}

#[test]
fn neither_the_script_nor_the_results_can_hide_a_failure() {
    let suite = Suite::new("pytest");
    for line in ["pytest || true", "pytest | cat", "pytest &\nsleep 1"] {
        suite.run("QA_FAIL=last=9", &format!("sh -c '{line}'")).is("fail 11113");
    }
    suite.run("QA_FAIL=flaky=1", "sh -c 'pytest; false'").is("fail runner_failed 12111");
    suite
        .run("QA_CRASH=flaky", "sh -c 'pytest; pytest'")
        .is("fail interrupted missing_report 22111");
    let two = format!("sh -c 'pytest -k flaky && pytest -k last && {DEPLOY}'");
    suite
        .shell(&format!("QA_FAIL=flaky=9,last=9 mcp-qa run --max-failures 1 -- {two}"))
        .is("fail 01101");
    assert!(!suite.path("deploys").exists());
}

#[test]
fn a_recording_knows_whether_a_failure_may_have_kept_a_step_from_running() {
    let suite = Suite::new("pytest");
    for (folder, command, wanted) in [
        ("alone", "pytest", "pass 00000"),
        ("more", "sh -c 'pytest && true'", "fail left_out 00000"),
    ] {
        suite
            .shell(&format!("QA_FAIL=last=9 mcp-qa run --record {folder} -- {command}"))
            .is("fail 11111");
        suite.shell(&format!("mcp-qa gate {folder}/* --max-failures 1 --min-tests 5")).is(wanted);
    }
}

#[test]
fn the_users_own_hooks_still_load_and_the_tests_see_none_of_ours() {
    let suite = Suite::new("pytest");
    let test = "\ndef test_site():\n    import builtins, os\n    assert builtins.MINE\n    \
                assert not [name for name in ('PATH', 'NODE_OPTIONS', 'RUBYOPT') if 'mcp' in os.environ.get(name, '').replace('mcp-qa/', '')]\n";
    suite
        .write("site/sitecustomize.py", "import builtins\nbuiltins.MINE = True\n")
        .append("tests/test_first.py", test);
    let line = "sh -c 'python3 -c \"assert MINE\" && pytest'";
    suite.run("PYTHONPATH=site QA_FAIL=flaky=1", line).is("pass 12111");

    let suite = Suite::new("jest");
    suite.write("mine.js", "process.env.MINE = 'yes';");
    suite.append("tests/first.test.js", "test('mine', () => expect(process.env.NODE_OPTIONS + process.env.MINE).toBe('-r ./mine.jsyes'));");
    suite
        .run("'NODE_OPTIONS=-r ./mine.js' QA_FAIL=flaky=1", "c8 jest")
        .is("pass 12111")
        .says("qa.js");
}

#[test]
fn a_line_that_only_a_failure_reached_is_not_covered() {
    let suite = Suite::new("jest");
    suite.write("lib.js", "if (process.argv[2]) {\n  process.title = 'failed';\n}\n");
    let test = "const lib = (...words) => require('child_process').execFileSync('node', ['lib.js', ...words]);\n\
                test('wraps', () => { lib(); try { step('wraps'); } catch (error) { lib('x'); throw error; } });";
    suite.append("tests/first.test.js", test);
    for (lines, wanted) in [(30, "pass 22222"), (100, "fail runner_failed 22222")] {
        let c8 = format!("c8 --include lib.js --check-coverage --lines {lines}");
        suite.shell(&format!("QA_FAIL=wraps=1 mcp-qa run --reruns 1 -- {c8} jest")).is(wanted);
    }
}

#[test]
fn a_runner_that_is_told_to_pass_without_tests_does() {
    for runner in ["jest", "vitest"] {
        let suite = Suite::new(runner);
        suite.run("", &format!("{runner} --passWithNoTests none")).is("pass 00000");
        suite.run("", &format!("{runner} --passWithNoTests -t none")).is("fail no_tests 00000");
    }
}

#[test]
fn a_time_out_ends_a_runner_behind_a_script_but_counts_no_rerun() {
    let suite = Suite::new("pytest");
    let test = "import os, time\ndef test_waits():\n    open('pid', 'w').write(str(os.getpid()))\n    time.sleep(int(os.environ['WAIT']))\n    assert False\n";
    suite.write("slow/test_slow.py", test);
    let run = "mcp-qa run --reruns 2 --timeout 8 -- sh -c 'pytest slow; true'";
    suite.shell(&format!("WAIT=3 {run}")).is("fail 00000");
    suite
        .shell(&format!("WAIT=600 {run}"))
        .is("fail no_tests interrupted 00000")
        .says("collected 1");
    let state = fs::read_to_string(format!("/proc/{}/stat", suite.read("pid")));
    assert!(state.is_err() || state.unwrap().contains(") Z "));
}

#[test]
fn a_hunt_meets_runners_too() {
    let outcome =
        workspace().shell("QA_FAIL=last=1 mcp-qa hunt --times 3 -- npm test --workspaces");
    assert_eq!([&outcome.answer["summary"]["flaky"], &outcome.answer["summary"]["stable"]], [1, 9]);
}

#[test]
fn the_report_of_bats_is_waited_for() {
    let suite = Suite::new("pytest");
    suite.write("a.bats", "@test 'opens' { true; }\n");
    let outcome =
        suite.shell("mcp-qa run --report report.xml -- bats --report-formatter junit a.bats");
    assert_eq!(outcome.is("pass 00000").answer["totals"]["passed"], 1);
}
