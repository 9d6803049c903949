use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    Suite::new("pytest").reruns_only_failures("pytest -q tests", "-x");
    Suite::new("pytest").reruns_only_failures("python3 -m pytest -n 2", "--maxfail=1");
}

#[test]
fn the_users_report_stays_and_agrees() {
    Suite::new("pytest").agrees_with_own_report("pytest --junitxml=out/mine.xml", "out/mine.xml");
}

#[test]
fn a_test_is_selected_whatever_its_report_calls_it() {
    let suite = Suite::new("pytest");
    suite.run("QA_FAIL=flaky=1", "pytest --junit-prefix=shop").is("pass 12111");
    let rename = "\n@pytest.fixture(autouse=True)\ndef renamed(record_xml_attribute):\n    record_xml_attribute('classname', 'Shop')\n";
    let outcome = suite
        .append("tests/conftest.py", rename)
        .run("QA_FAIL=flaky=1", "pytest -o junit_family=xunit1 --junitxml=mine.xml");
    outcome.is("pass 12111");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("pytest");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "pytest").is("fail suite_error 11111");
    suite.run("QA_CRASH=flaky", "pytest").is("fail no_tests interrupted missing_report 11000");
    suite
        .run("QA_FAIL=flaky=1", "pytest --cov=. --cov-fail-under=100 --no-cov-on-fail")
        .is("fail suite_error 11111");
    suite.write("tests/test_broken.py", "import no_such_module");
    let outcome = suite.run("QA_FAIL=flaky=1", "pytest --continue-on-collection-errors");
    outcome.is("fail suite_error interrupted 11111");
}

#[test]
fn a_plugins_own_verdict_is_not_cleared() {
    let suite = Suite::new("pytest");
    let hook = "\ndef pytest_sessionfinish(session):\n    if len(session.items) > 1:\n        session.exitstatus = 1\n";
    suite
        .append("tests/conftest.py", hook)
        .run("QA_FAIL=flaky=1", "pytest")
        .is("fail runner_failed 22222");
}

#[test]
fn tests_behind_an_exit_are_not_let_through() {
    let suite = Suite::new("pytest");
    suite.append(
        "tests/test_first.py",
        "\ndef test_exits():\n    pytest.exit('enough', returncode=1)\n",
    );
    assert_eq!(suite.run("QA_FAIL=flaky=1", "pytest").answer["decision"], "fail");
}

#[test]
fn coverage_stays_that_of_the_first_attempt() {
    let suite = Suite::new("pytest");
    suite
        .run("QA_FAIL=flaky=1", "pytest --cov=tests --cov-fail-under=80 --cov-report=xml")
        .is("pass 12111");
    suite.shell("coverage report --fail-under=80 --include=tests/test_second.py").says("100%");
}

#[test]
fn a_pytest_inside_a_test_is_left_alone() {
    let suite = Suite::new("pytest");
    let test = "\ndef test_inner():\n    import subprocess\n    assert subprocess.call(['pytest', 'inner.py']) == 1\n";
    suite
        .write("inner.py", "def test_red():\n    assert False\n")
        .append("tests/test_second.py", test);
    suite.run("", "pytest tests").is("pass 11111");
}

#[test]
fn a_debugger_does_not_wait() {
    assert_eq!(
        Suite::new("pytest").run("QA_FAIL=flaky=1", "pytest --pdb").answer["decision"],
        "fail"
    );
}

#[test]
fn a_hunt_tells_flaky_from_broken() {
    let outcome =
        Suite::new("pytest").shell("QA_FAIL=flaky=1,last=9 mcp-qa hunt --times 3 -- pytest -x");
    let tests = outcome.answer["tests"].as_array().unwrap();
    assert_eq!([&tests[0]["history"], &tests[1]["history"]], ["FFF", "FPP"]);
    assert!(!outcome.console.contains("planned failure"));
}

#[test]
fn a_shared_teardown_is_not_cleared_by_its_last_test_alone() {
    let suite = Suite::new("pytest");
    let fixture = "\n@pytest.fixture(scope='session', autouse=True)\ndef rows():\n    rows = []\n    yield rows\n    assert not rows\n";
    suite
        .append("tests/conftest.py", fixture)
        .append("tests/test_first.py", "\ndef test_leaks(rows):\n    rows.append(1)\n");
    suite.run("", "pytest").is("fail 33333");
}

#[test]
fn a_flake_hides_no_check_of_a_green_session() {
    let warns = "\ndef test_warns():\n    import warnings\n    warnings.warn('old')\n";
    let exits = "\ndef test_exits():\n    import atexit, os\n    atexit.register(os._exit, 23)\n";
    let hook = "\ndef pytest_sessionfinish(session, exitstatus):\n    if exitstatus == 0 and session.testscollected > 1:\n        session.exitstatus = 1\n";
    for (file, code, flags) in [
        ("test_first", warns, "--max-warnings=0"),
        ("test_first", exits, ""),
        ("test_first", &exits.replace("23", "1"), ""),
        ("conftest", hook, ""),
    ] {
        let suite = Suite::new("pytest");
        suite.append(&format!("tests/{file}.py"), code);
        suite.run("QA_FAIL=flaky=1", &format!("pytest {flags}")).is("fail runner_failed 22222");
        let excused = format!("QA_FAIL=flaky=9 mcp-qa run --max-failures 1 -- pytest {flags}");
        suite.shell(&excused).is("fail left_out 11111");
    }
}

#[test]
fn a_plugin_that_does_nothing_changes_nothing() {
    let suite = Suite::new("pytest");
    let hook =
        "\ndef pytest_sessionfinish(session):\n    print('status', int(session.exitstatus))\n";
    suite.append("tests/conftest.py", hook);
    suite.run("QA_FAIL=flaky=1", "pytest --max-warnings=5").is("pass 12111");
    let excused = suite.shell("QA_FAIL=flaky=9 mcp-qa run --max-failures 1 -- pytest");
    assert_eq!(excused.is("pass 11111").exit_codes(), [1]);
    assert!(suite.read(".pytest_cache/v/cache/lastfailed").contains("test_flaky"));
}

#[test]
fn failed_subtests_hide_no_second_cause() {
    let suite = Suite::new("pytest");
    let test = "\ndef test_parts(subtests):\n    for _ in range(2):\n        with subtests.test():\n            step('part')\n";
    suite.append("tests/test_first.py", test);
    suite.run("QA_FAIL=part=2", "pytest").is("pass 11111");
    suite.run("QA_FAIL=part=2 QA_EXTRA=1", "pytest").is("fail suite_error 11111");
}

#[test]
fn the_folder_of_a_failed_test_is_kept() {
    let suite = Suite::new("pytest");
    let test = "\ndef test_writes(tmp_path):\n    open('where', 'w').write(str(tmp_path))\n    assert False\n";
    let run = "mcp-qa run --max-failures 1 -- pytest -o tmp_path_retention_policy=failed";
    suite.append("tests/test_first.py", test).shell(run).is("pass 11111");
    assert!(std::path::Path::new(&suite.read("where")).is_dir());
}

#[test]
fn a_whole_rerun_is_not_narrowed_by_the_cache() {
    Suite::new("pytest").run("QA_FAIL=flaky=1", "pytest --stepwise").is("pass 22111");
    let suite = Suite::new("pytest");
    let test = "\ndef test_leaks():\n    import atexit, os\n    atexit.register(os._exit, 1)\n";
    suite.append("tests/test_first.py", test);
    suite.run("QA_FAIL=flaky=1", "pytest --lf").is("fail runner_failed 22222");
}

#[test]
fn a_function_is_rerun_with_all_its_parameters() {
    let suite = Suite::new("pytest");
    // The broken town moves to another position in each process.
    let test = "\nimport os\nTOWNS = [(n,) for n in range(3)]\nif os.path.exists('moved'):\n    TOWNS.reverse()\n\
                open('moved', 'w').close()\n@pytest.mark.parametrize('town', TOWNS)\n\
                def test_town(town):\n    assert town != (0,)\n";
    suite.append("tests/test_first.py", test).run("", "pytest").is("fail 11111");
}

#[test]
fn a_wrappers_variables_and_files_are_respected() {
    let suite = Suite::new("pytest");
    suite
        .run("QA_FAIL=flaky=1", "env PYTHONPATH=. coverage run --data-file=cov.dat -m pytest")
        .is("pass 12111");
    suite.shell("coverage report --data-file=cov.dat --include=tests/test_second.py").says("100%");
}

#[test]
fn a_pipe_does_not_vouch_for_a_runner_that_stopped() {
    let suite = Suite::new("pytest");
    let run =
        "QA_FAIL=flaky=9 mcp-qa run --report r.xml -- sh -c 'pytest -x --junitxml=r.xml | cat'";
    suite.quarantine("*test_flaky").shell(run).is("fail left_out 11000");
}

#[test]
fn state_that_leaks_between_tests_fails_and_is_never_called_flaky() {
    let suite = Suite::new("pytest");
    let tests =
        "\nCART = []\ndef test_fills(): CART.append(1)\ndef test_is_empty(): assert not CART\n";
    suite.append("tests/test_first.py", tests);
    for build in 1..=3 {
        let run = format!("mcp-qa run --reruns 2 --record history --run-id {build} -- pytest");
        let outcome = suite.shell(&run);
        assert_eq!(outcome.is("fail 33333").answer["failures"][0]["finding"], "order_dependent");
    }
    assert_eq!(suite.shell("mcp-qa flaky history").answer["summary"]["flaky"], 0);
}

#[test]
fn a_failure_that_mended_a_tracked_file_stands() {
    let suite = Suite::new("pytest");
    let test = "\ndef test_schema():\n    old = open('schema.txt').read()\n    open('schema.txt', 'w').write('new')\n    assert old == 'new'\n";
    suite.append("tests/test_first.py", test).write("schema.txt", "old");
    suite.shell("sh -c 'git init -q && git add -A'");
    let outcome = suite.run("", "pytest");
    let reason = &outcome.is("fail 11111").answer["failures"][0]["reason"];
    assert!(reason.as_str().unwrap().contains("with schema.txt changed"), "{reason}");
    suite.run("QA_FAIL=flaky=1", "pytest").is("pass 12111");
}

#[test]
fn what_is_green_by_itself_stays_green() {
    let suite = Suite::new("pytest");
    suite.append(
        "tests/test_first.py",
        "\ndef test_notes(record_property): record_property('a', 1)\n",
    );
    suite.run("QA_FAIL=flaky=1", "pytest -W error").is("pass 12111");
    suite.run("QA_FAIL=flaky=1", "pytest -p no:junitxml -k 'not notes'").is("pass 12111");
    suite.run("", "sh -c 'pytest -m slow || [ $? = 5 ] && pytest'").is("pass 11111");
    suite
        .run("", "sh -c 'PYTEST_ADDOPTS=--co pytest && pytest -VV && pytest -qh && pytest'")
        .is("pass 11111");
    suite.run("", "sh -c 'pytest --junitxml=/dev/stdout | cat'").is("pass 11111");
    let covered =
        suite.run("", "sh -c 'pytest --cov && coverage run -m pytest && coverage report'");
    assert!(!covered.is("pass 22222").says("qa.py").console.contains("temporary/mcp-qa"));
    suite.write("plain/test_plain.py", "def test_plain(): pass\n");
    let isolated = suite.run("", "python3 -I -m pytest plain");
    assert_eq!(isolated.is("pass 00000").answer["problems"][0]["code"], "no_results");
}
