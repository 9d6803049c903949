use crate::support::Suite;

#[test]
fn only_failures_are_rerun_and_the_ids_are_nextests() {
    let suite = Suite::new("cargo");
    suite.reruns_only_failures("cargo test", "-q");
    let ids = ["cargo test", "cargo nextest run"].map(|command| {
        suite.run("QA_FAIL=flaky=1,last=1", command).is("pass 12112").ids("retried").join(" ")
    });
    assert_eq!(ids[0], ids[1]);
    suite
        .run("QA_FAIL=flaky=1", "cargo -v --color always test flaky -- --nocapture")
        .is("pass 02100");
}

#[test]
fn a_flake_hides_nothing() {
    let suite = Suite::new("cargo");
    suite
        .run("QA_FAIL=last=1 QA_CRASH=flaky", "cargo test -- --test-threads 1")
        .is("fail interrupted 01011");
    suite.append("second/tests/second.rs", "#[test]\nfn zexits() { std::process::exit(0) }\n");
    suite.run("", "cargo test -- --test-threads 1").is("fail interrupted 11111");
    suite.run("QA_EXTRA=1", "cargo test").is("fail no_tests runner_failed 00000");
}

#[test]
fn doctests_and_other_harnesses_count() {
    let suite = Suite::new("cargo");
    let doctest = "/// ```\n/// first::step(\"doc\");\n/// ```\npub fn step";
    suite.replace("first/src/lib.rs", "pub fn step", doctest);
    suite.append("second/Cargo.toml", "\n[[test]]\nname = 'own'\nharness = false\n");
    suite.write("second/tests/own.rs", "fn main() { first::step(\"own\") }");
    let outcome = suite.run("QA_FAIL=doc=1", "cargo test");
    assert!(
        outcome.is("pass 11111").ids("retried")[0]
            .starts_with("first::doc::first/src/lib.rs - step")
    );
    assert_eq!([&outcome.answer["totals"]["tests"], &outcome.answer["retried"][0]["line"]], [7, 4]);
    assert_eq!(
        suite.run("QA_FAIL=own=9", "cargo test").is("fail 33333").ids("failures"),
        ["second::own::main"]
    );
}
