use crate::support::Suite;

#[test]
fn only_failures_are_rerun() {
    let suite = Suite::new("minitest");
    suite.reruns_only_failures("rake test", "");
    suite.run("QA_FAIL=flaky=1", "ruby -Itest test/first_test.rb").is("pass 12110");
    suite.write("Rakefile", "require 'minitest/test_task'\nMinitest::TestTask.create\n");
    suite.run("QA_FAIL=flaky=1", "rake test").is("pass 12111");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("minitest");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", "rake test").is("fail runner_failed 22222");
    suite.append(
        "test/first_test.rb",
        "class FirstTest; def test_interrupts; raise Interrupt if ENV['STOP']; end; end\n",
    );
    assert_eq!(suite.run("STOP=1 QA_FAIL=flaky=1", "rake test").answer["decision"], "fail");
    suite.replace("test/second_test.rb", "step('last')", "exit!(0)");
    suite.run("", "rake test").is("fail no_tests interrupted missing_report 11110");
}

#[test]
fn the_tests_of_a_loop_are_rerun_together() {
    let rows =
        "describe('rows') { 3.times { |n| it(\"row #{n}\") { step('row'); step('steady') } } }\n";
    // The first of them fails before its second step.
    Suite::new("minitest")
        .append("test/first_test.rb", rows)
        .reruns_shared_code_together("rake test");
}
