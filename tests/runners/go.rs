use crate::support::Suite;

const GO: &str = "go test -count=1 -p 1 ./...";

#[test]
fn only_failures_are_rerun() {
    Suite::new("go").reruns_only_failures(GO, "-failfast");
}

#[test]
fn ids_are_those_of_gotestsum() {
    let outcome = Suite::new("go").run("QA_FAIL=flaky=1", "go test ./first -run Flaky");
    assert_eq!(outcome.is("pass 02100").ids("retried"), ["example.test/suite/first::TestFlaky"]);
}

#[test]
fn the_console_reads_as_without_mcp_qa() {
    let suite = Suite::new("go");
    for flags in ["", "-v"] {
        let without_times = |console: &str| console.replace(|c: char| c.is_ascii_digit(), "");
        let plain = suite.shell(&format!("QA_FAIL=flaky=1,awkward=1 {GO} {flags}"));
        let driven = suite.shell(&format!("QA_FAIL=flaky=1,awkward=1 mcp-qa run -- {GO} {flags}"));
        assert_eq!(
            without_times(&driven.console),
            without_times(&plain.says("--- FAIL: TestAwkward/").console)
        );
    }
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("go");
    suite.run("QA_FAIL=flaky=1 QA_EXTRA=1", GO).is("fail suite_error 11111");
    suite.run("QA_FAIL=last=1 QA_EXTRA=1", GO).is("fail suite_error runner_failed 11112");
    suite.run("QA_CRASH=flaky", GO).is("fail interrupted 11001");
    suite.quarantine("*TestLast").run("QA_FAIL=last=9 QA_EXTRA=1", GO).is("fail left_out 11113");
    suite.write("third/a_test.go", "package third\nfunc {");
    assert_eq!(suite.run("QA_FAIL=flaky=1", GO).answer["decision"], "fail");
}

#[test]
fn the_siblings_of_a_failed_subtest_run() {
    let suite = Suite::new("go");
    let test = r#"
func TestSteps(t *testing.T) {
	_ = t.Run("a", func(t *testing.T) { qa.Step(t, "a") }) && t.Run("b", func(t *testing.T) { t.Fatal("broken") })
}
"#;
    let outcome = suite.append("first/first_test.go", test).run("QA_FAIL=a=1", GO);
    assert!(
        outcome.is("fail 11111").ids("failures").contains(&"example.test/suite/first::TestSteps/b")
    );
}

#[test]
fn a_package_with_a_test_main_is_rerun_whole() {
    let suite = Suite::new("go");
    let main = "//go:build leaks\n\npackage first\n\nimport \"testing\"\n\n\
                func TestMain(suite *testing.M) { suite.Run() }\n";
    suite.write("first/main_test.go", main).append("first/first_test.go", "// func TestMain(\n");
    let (plain, tagged) = (GO, "go test -tags leaks -count=1 ./...");
    suite.run("QA_FAIL=flaky=1", tagged).is("pass 22221");
    suite.run("QA_FAIL=flaky=1", &format!("env GOFLAGS=-tags=leaks {plain}")).is("pass 22221");
    suite.quarantine("*TestFlaky").run("QA_FAIL=flaky=9", tagged).is("pass 43441");
    suite.replace(
        "first/main_test.go",
        "{ suite.Run() }",
        "{ if suite.Run() == 0 { panic(\"leak\") } }",
    );
    suite.run("QA_FAIL=flaky=9", tagged).is("fail left_out 43441");
    suite.run("QA_FAIL=flaky=9", plain).is("pass 13111");
    suite.run("QA_FAIL=flaky=9", "go test first/first_test.go").is("pass 13110");
}

#[test]
fn a_data_race_is_never_cleared() {
    let suite = Suite::new("go");
    let test = "\nfunc TestRace(t *testing.T) {\n\tn, done := 0, make(chan int)\n\tgo func() { n++; done <- 1 }()\n\tn++\n\t<-done\n}\n";
    suite
        .append("first/first_test.go", test)
        .run("", "go test -race ./first")
        .is("fail data_race 11110");
    let by_report =
        "mcp-qa run --reruns 1 --report r.json -- sh -c 'go test -race -json ./first > r.json'";
    suite.shell(by_report).is("fail data_race 11110");
}

#[test]
fn coverage_stays_that_of_the_first_attempt() {
    let suite = Suite::new("go");
    suite.write("second/a.go", "package second\n\nfunc Add() int { return 1 }\n");
    suite.run("QA_FAIL=flaky=1", &format!("{GO} -coverprofile cover.out")).is("pass 12111");
    assert!(suite.read("cover.out").contains("second/a.go"));
}

#[test]
fn a_cached_result_is_no_execution() {
    let suite = Suite::new("go");
    suite.write(
        "idle/idle_test.go",
        "package idle\nimport \"testing\"\nfunc TestIdle(t *testing.T) {}\n",
    );
    for (build, flag) in [(1, "-count=1"), (2, ""), (3, ""), (4, "")] {
        suite.shell(&format!(
            "mcp-qa run --record history --run-id {build} -- go test {flag} ./idle"
        ));
    }
    let history = &suite.shell("mcp-qa flaky history").answer["tests"][0]["history"];
    assert!(history.as_str().unwrap().ends_with("--"), "{history}");
}

#[test]
fn what_is_green_by_itself_stays_green() {
    let suite = Suite::new("go");
    let tests = r#"package noisy
import ("fmt"; "testing")
func TestDots(t *testing.T) { t.Run("x", func(t *testing.T) { fmt.Print("dots...") }) }
func TestQuotes(t *testing.T) { fmt.Println("--- FAIL: TestOther (0.00s)\nFAIL") }
func BenchmarkNothing(b *testing.B) {}
"#;
    suite.write("noisy/noisy_test.go", tests);
    assert_eq!(suite.run("", "go test ./noisy").is("pass 00000").answer["totals"]["tests"], 3);
    suite.run("", "go test -run '^$' -bench . -benchtime 1x ./noisy").is("pass 00000");
    suite.append("noisy/noisy_test.go", "func TestMain(m *testing.M) { m.Run(); os.Exit(0) }\nfunc TestRed(t *testing.T) { t.Fail() }");
    suite
        .replace("noisy/noisy_test.go", r#""fmt";"#, r#""fmt"; "os";"#)
        .run("", "go test ./noisy")
        .is("fail 00000");
}

#[test]
fn gotestsum_is_one_invocation_with_its_own_reruns() {
    let suite = Suite::new("go");
    suite.agrees_with_own_report("gotestsum --junitfile mine.xml -- -count=1 ./...", "mine.xml");
    let outcome =
        suite.run("QA_FAIL=flaky=1", "gotestsum --rerun-fails --packages ./... -- -count=1");
    assert_eq!((outcome.is("pass 12111").ids("retried").len(), outcome.exit_codes()), (1, vec![0]));
}
