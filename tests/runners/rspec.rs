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
    for (least, wanted) in [(80, "pass 12111"), (100, "fail runner_failed 22222")] {
        let suite = Suite::new("rspec");
        let start =
            format!("require 'simplecov'\nSimpleCov.start {{ minimum_coverage {least} }}\n");
        suite
            .write("spec/covered.rb", "def used\n  p 1\n  p 2\nend\ndef unused\n  1\nend\n")
            .replace("spec/second_spec.rb", "{ step('last') }", "{ step('last'); used }")
            .append("spec/qa.rb", &format!("{start}require 'covered'\n"));
        suite.run("QA_FAIL=flaky=1", "rspec").is(wanted);
    }
}

#[test]
fn a_flake_hides_no_check_at_exit() {
    let suite = Suite::new("rspec");
    suite.replace("spec/second_spec.rb", "{ step('last') }", "{ at_exit { exit 1 unless $! } }");
    suite.run("QA_FAIL=flaky=1", "rspec").is("fail runner_failed 22220");
    suite.quarantine("*flaky").run("QA_FAIL=flaky=9", "rspec").is("fail left_out 33330");
}

#[test]
fn the_users_failure_code_is_held_back_too() {
    Suite::new("rspec").run("QA_FAIL=flaky=1", "rspec --failure-exit-code 5").is("pass 12111");
}

#[test]
fn the_examples_of_one_line_are_rerun_together() {
    let suite = Suite::new("rspec");
    let rows = "RSpec.describe('rows') { 3.times { |n| it(\"row #{n}\") { step('row'); step('steady') } } }\n";
    suite.append("spec/first_spec.rb", rows).reruns_shared_code_together("rspec");
}
