use crate::support::Suite;

const UNITTEST: &str = "python3 -m unittest";

/// The same tests behind Django's script.
pub fn with_django(suite: &Suite) -> &Suite {
    let script = "import os, sys\nfrom django.core.management import execute_from_command_line\n\
                  os.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\nif __name__ == '__main__':\n    execute_from_command_line(sys.argv)\n";
    suite.write("manage.py", script).write("settings.py", "SECRET_KEY = 'x'\n")
}

#[test]
fn only_failures_are_rerun() {
    let suite = Suite::new("unittest");
    suite.reruns_only_failures(UNITTEST, "-f");
    with_django(&suite).reruns_only_failures("python3 manage.py test", "--failfast");
    suite.run("QA_FAIL=flaky=1", "python3 manage.py test --parallel 2").is("pass 12111");
    suite
        .run(
            "QA_FAIL=flaky=1",
            "sh -c 'python3 manage.py check && coverage run --data-file=a.dat -m unittest discover -v && coverage report --data-file=a.dat --include=tests/test_first.py --fail-under=100 && coverage report --data-file=a.dat'",
        )
        .is("pass 12111");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("unittest");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", UNITTEST).is("fail suite_error 11111");
    suite.append("tests/test_second.py", "\nimport atexit\natexit.register(os._exit, 1)\n");
    suite.run("QA_FAIL=flaky=1", UNITTEST).is("fail runner_failed 22222");
    suite.write("tests/test_second.py", "import no_such_module");
    suite.run("QA_FAIL=flaky=1", UNITTEST).is("fail suite_error 11110");
    suite.write(
        "tests/test_second.py",
        "import os, unittest\nclass T(unittest.TestCase):\n    def test(self): os._exit(0)\n",
    );
    suite.run("", UNITTEST).is("fail no_tests interrupted missing_report 11110");
}

#[test]
fn subtests_skips_and_expected_failures_count_as_unittest_counts_them() {
    let suite = Suite::new("unittest");
    let tests = "\nclass More(unittest.TestCase):\n    def test_parts(self):\n        for _ in range(2):\n            with self.subTest():\n                step('part')\n\
                 \x20   @unittest.expectedFailure\n    def test_known(self): assert 0\n\
                 class Absent(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): raise unittest.SkipTest\n    def test(self): pass\n";
    let outcome = suite.append("tests/test_second.py", tests).run("QA_FAIL=part=1", UNITTEST);
    assert_eq!(outcome.is("pass 11111").ids("retried"), ["tests.test_second.More::test_parts"]);
    assert_eq!(outcome.answer["totals"]["skipped"], 2);
}

#[test]
fn a_runner_that_the_hook_does_not_see_is_judged_by_its_exit_code() {
    let suite = Suite::new("unittest");
    suite.write("manage.py", "import os, sys\nsys.exit(int(os.environ['CODE']))\n");
    suite.run("CODE=0", "python3 manage.py test").is("pass 00000");
    suite.run("CODE=1", "python3 manage.py test").is("fail no_tests missing_report 00000");
}

#[test]
fn a_flake_in_the_set_up_of_a_class_is_cleared_by_its_tests() {
    let suite = Suite::new("unittest");
    let set_up =
        "class First(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): step('up')\n";
    suite.replace("tests/test_first.py", "class First(unittest.TestCase):", set_up);
    assert_eq!(suite.run("QA_FAIL=up=1", UNITTEST).is("pass 11111").ids("retried").len(), 4);
}

#[test]
fn a_test_may_patch_the_clock() {
    let tests = "\nimport time, unittest.mock\nclass Timed(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls):\n\
                 \x20       cls.enterClassContext(unittest.mock.patch('time.perf_counter', side_effect=[1]))\n\
                 \x20   def test(self): assert time.perf_counter() == 1\n";
    Suite::new("unittest").append("tests/test_second.py", tests).run("", UNITTEST).is("pass 11111");
}
