//! What a Maven command's goals do after its tests.

use crate::runners::driver::{Arguments, AttemptContext, Launch, Takes};

/// These end ahead of the tests.
const BEFORE_TESTS: [&str; 6] =
    ["clean", "validate", "initialize", "generate-sources", "compile", "test-compile"];
/// These run the tests, and publish nothing.
const TESTING: [&str; 7] = [
    "test",
    "package",
    "integration-test",
    "verify",
    "surefire:test",
    "failsafe:integration-test",
    "failsafe:verify",
];
const INSTALL: &str = "install";
const FLAGS_WITH_VALUE: &str = "-f --file -pl --projects -P --activate-profiles -T --threads -s --settings -gs \
    --global-settings -rf --resume-from -D --define -t --toolchains -b --builder -l --log-file --color";

/// Without a goal, the POM names one.
pub fn run_tests(arguments: &Arguments) -> bool {
    let goals = goals(arguments);
    goals.is_empty()
        || goals.iter().any(|goal| TESTING.contains(goal) || [INSTALL, "deploy"].contains(goal))
}

pub fn only_build_and_test(arguments: &Arguments) -> bool {
    let goals = goals(arguments);
    !goals.is_empty()
        && goals.iter().all(|goal| BEFORE_TESTS.contains(goal) || TESTING.contains(goal))
}

pub fn only_test(arguments: &Arguments) -> bool {
    matches!(goals(arguments)[..], ["test"] | ["clean", "test"])
}

/// For a rerun, which must not install what has yet to pass.
pub fn stop_before_install(arguments: &mut Arguments) {
    arguments
        .own
        .iter_mut()
        .filter(|word| *word == INSTALL)
        .for_each(|word| *word = "verify".into());
}

/// What then remains to be done.
pub fn after_tests(launch: &mut Launch, _: AttemptContext) -> bool {
    launch.arguments.remove(&["clean"], Takes::Nothing);
    launch.arguments.add("-DskipTests");
    goals(&launch.arguments).contains(&INSTALL)
}

fn goals(arguments: &Arguments) -> Vec<&str> {
    let (mut words, mut goals) = (arguments.all(), Vec::new());
    while let Some(word) = words.next() {
        if FLAGS_WITH_VALUE.split(' ').any(|flag| flag == word) {
            words.next();
        } else if !word.starts_with('-') {
            goals.push(word);
        }
    }
    goals
}
