use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    Suite::new("rspec").reruns_only_failures("rspec", "--fail-fast");
}

#[test]
fn the_users_report_stays() {
    let suite = Suite::new("rspec");
    let outcome = suite.run("QA_FAIL=flaky=1", "rspec spec -e flaky --format json --out mine.json");
    assert_eq!(outcome.is("pass 02100").ids("retried"), ["spec/first_spec.rb::suite flaky"]);
    assert_eq!(outcome.answer["retried"][0]["file"], "spec/qa.rb");
    assert!(suite.read("mine.json").contains("2 examples, 1 failure"));
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("rspec");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "rspec").is("fail suite_error 11111");
    suite.run("QA_CRASH=flaky", "rspec").is("fail no_tests interrupted missing_report 11000");
    let exits = Suite::new("rspec");
    exits
        .replace("spec/second_spec.rb", "step('last')", "at_exit { exit 3 }")
        .run("QA_FAIL=flaky=1", "rspec")
        .is("fail runner_failed 22220");
    suite.replace("spec/first_spec.rb", "step('steady_too')", "exit(0)");
    for plan in ["", "QA_FAIL=flaky=1"] {
        assert_eq!(suite.run(plan, "rspec").answer["decision"], "fail");
    }
}

#[test]
fn a_coverage_threshold_is_checked_in_spite_of_a_flake() {
    for (least, wanted) in [(10, "pass 22222"), (100, "fail runner_failed 22222")] {
        let suite = Suite::new("rspec");
        let start =
            format!("require 'simplecov'\nSimpleCov.start {{ minimum_coverage {least} }}\n");
        suite
            .write("spec/covered.rb", "def unused\n  1\nend\n")
            .append("spec/qa.rb", &format!("{start}require 'covered'\n"));
        suite.run("QA_FAIL=flaky=1", "rspec").is(wanted);
    }
}

#[test]
fn an_older_simplecov_that_demands_full_coverage_is_noticed() {
    let suite = Suite::new("rspec");
    let older = "module SimpleCov\n  def self.minimum_coverage() = 100\n  def self.minimum_coverage_by_file() = 0\n  \
                 def self.maximum_coverage_drop() = 100\nend\n";
    suite.append("spec/qa.rb", older).run("QA_FAIL=flaky=1", "rspec").is("pass 22222");
    suite
        .replace("spec/qa.rb", "coverage() = 100", "coverage() = 0")
        .run("QA_FAIL=flaky=1", "rspec")
        .is("pass 12111");
}
