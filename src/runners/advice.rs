//! How to get a report from a program that mcp-qa cannot drive.

/// Each program's names, and what to do. The text follows "for a result for each test,".
const ADVICE: [(&[&str], &str); 13] = [
    (
        &["docker", "podman"],
        "have the runner write a report into a mounted folder, and give --report with its path",
    ),
    (&["gradle", "gradlew"], "give --report '**/build/test-results/**/*.xml'"),
    (&["mvnw"], "put ./mvnw right after --, or give --report '**/surefire-reports/*.xml'"),
    (&["bazel", "bazelisk"], "give --report 'bazel-testlogs/**/test.xml'"),
    (&["dotnet test"], "add --logger trx to it, and give --report '**/TestResults/*.trx'"),
    (&["gotestsum"], "add --junitfile report.xml to it, and give --report report.xml"),
    (&["phpunit"], "add --log-junit report.xml to it, and give --report report.xml"),
    (
        &["mocha"],
        "add --reporter xunit --reporter-option output=report.xml to it, and give --report report.xml",
    ),
    (&["bats"], "add --report-formatter junit to it, and give --report report.xml"),
    (
        &["bun test"],
        "add --reporter=junit --reporter-outfile=report.xml to it, and give --report report.xml",
    ),
    (&["deno test"], "add --junit-path=report.xml to it, and give --report report.xml"),
    (&["--test"], "add --test-reporter=tap after --test, and give --report -"),
    (&["pytest"], "add --junitxml=report.xml to pytest, and give --report report.xml"),
];

/// It is only advice, so a program's name anywhere in the `words` is enough.
pub fn advice_on_reports(words: &[String]) -> Option<&'static str> {
    let names = Vec::from_iter(words.iter().flat_map(|word| word.split([' ', '/', '\\', '.'])));
    let line = format!(" {} ", names.join(" "));
    let is_named = |programs: &[&str]| programs.iter().any(|it| line.contains(&format!(" {it} ")));
    let cargo = is_named(&["cargo test"]).then_some("use cargo nextest run");
    ADVICE.iter().find(|(programs, _)| is_named(programs)).map(|(_, advice)| *advice).or(cargo)
}
