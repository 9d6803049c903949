//! Each runner in another version than that of its own tests. `docs/run.md` lists them.

use std::fs;

use crate::support::Suite;
use crate::{gradle, unittest};

fn reruns_a_flake(suite: &Suite, command: &str) {
    println!("{command}");
    suite.run("QA_FAIL=flaky=1,awkward=1", command).is("pass 12121");
}

fn reruns_a_flake_in_python(folder: &str) {
    reruns_a_flake(&Suite::with_packages("pytest", folder), "pytest");
    let suite = Suite::with_packages("unittest", folder);
    reruns_a_flake(&suite, "python3 -m unittest");
    reruns_a_flake(unittest::with_django(&suite), "python3 manage.py test --parallel 2");
}

#[test]
fn the_oldest_that_the_docs_claim() {
    reruns_a_flake_in_python("oldest");
    for (name, command) in [
        ("jest", "npx jest"),
        ("mocha", "npx mocha"),
        ("playwright", "npx playwright test"),
        ("deno", "deno test -A"),
    ] {
        reruns_a_flake(&Suite::with_packages(name, "oldest"), command);
    }
    reruns_a_flake(&gradle::suite("oldest"), &format!("{} test", gradle::GRADLE));
}

#[test]
fn the_newest() {
    reruns_a_flake_in_python("newest");
    for (name, command) in [
        ("jest", "npx jest"),
        ("mocha", "npx mocha"),
        ("minitest", "rake test"),
        ("maven", "mvn -B test"),
    ] {
        reruns_a_flake(&Suite::with_packages(name, "newest"), command);
    }
    let go = Suite::with_packages("go", "newest");
    fs::create_dir(go.path("elsewhere")).unwrap();
    reruns_a_flake(&go, "sh -c 'cd elsewhere && go -C .. test -count=1 ./...'");
    reruns_a_flake(&Suite::with_packages("ctest", "newest"), "ctest");
}
