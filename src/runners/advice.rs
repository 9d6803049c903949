//! How to get a report from a program that mcp-qa cannot drive.

/// Each program's names, and what to do. The text follows "for a result for each test,".
const ADVICE: [(&[&str], &str); 6] = [
    (
        &["docker", "podman"],
        "have the runner write a report into a mounted folder, and give --report with its path",
    ),
    (
        &["gradlew"],
        "put ./gradlew right after --, or give --report '**/build/test-results/**/*.xml'",
    ),
    (&["mvnw"], "put ./mvnw right after --, or give --report '**/surefire-reports/*.xml'"),
    (&["bazel", "bazelisk"], "give --report 'bazel-testlogs/**/test.xml'"),
    (&["bats"], "add --report-formatter junit to it, and give --report report.xml"),
    (&["pytest"], "add --junitxml=report.xml to pytest, and give --report report.xml"),
];

/// It is only advice, so a program's name anywhere in the `words` is enough.
pub fn advice_on_reports(words: &[String]) -> Option<&'static str> {
    let names = Vec::from_iter(words.iter().flat_map(|word| word.split([' ', '/', '\\', '.'])));
    let is_named = |programs: &[&str]| programs.iter().any(|program| names.contains(program));
    ADVICE.iter().find(|(programs, _)| is_named(programs)).map(|(_, advice)| *advice)
}
