//! What `cargo test` prints, on both of its streams.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use crate::model::Selector;
use crate::runners::driver::{NotedResult, NotedTest, Notes};
use crate::text::clean;

/// The flag that selects them.
pub const DOCTESTS: &str = "--doc";

/// A test binary, or a library's doctests.
#[derive(Clone)]
struct Target {
    /// As nextest has it.
    id: String,
    /// The flag that selects it.
    flag: String,
}

pub fn is_message(line: &str) -> bool {
    let reasons = ["compiler-artifact", "build-script-executed", "build-finished"];
    line.strip_prefix(r#"{"reason":""#)
        .is_some_and(|rest| reasons.iter().any(|it| rest.starts_with(it)))
}

/// If cargo `has_passed`, a failure in its output is only text that a test printed.
pub fn read(console: &str, has_passed: bool) -> Notes {
    let console = clean(console, &[]);
    // By the name of the binary's file, or for doctests by the line that starts them.
    let mut targets: BTreeMap<String, Target> = BTreeMap::new();
    let (mut sections, mut is_built): (Vec<(Target, Vec<&str>)>, _) = (Vec::new(), false);
    for line in console.lines() {
        if !is_built && is_message(line) {
            let message: Value = serde_json::from_str(line).unwrap_or_default();
            is_built = message["reason"] == "build-finished";
            targets.extend(target_of(&message));
        } else if let Some(target) = started(line).find_map(|name| targets.remove(name)) {
            sections.push((target, Vec::new()));
        } else if let Some((_, lines)) = sections.last_mut() {
            lines.push(line);
        }
    }
    let mut notes =
        Notes { ended: true, is_idle: has_passed && sections.is_empty(), ..Notes::default() };
    let known =
        sections.iter().filter(|(_, lines)| lines.iter().any(|line| says_target_failed(line)));
    if !has_passed
        && console.lines().filter(|line| says_target_failed(line)).count() > known.count()
    {
        notes.left_out = Some("a binary failed whose tests were not seen".into());
    }
    for (target, lines) in sections {
        read_target(&target, &lines, has_passed, &mut notes);
    }
    notes
}

fn target_of(message: &Value) -> Option<(String, Target)> {
    let (name, kind) =
        (message["target"]["name"].as_str()?, message["target"]["kind"][0].as_str()?);
    let package = package_name(message["package_id"].as_str()?);
    let (id, flag) = match kind {
        "test" => (format!("{package}::{name}"), format!("--test={name}")),
        "bin" | "example" | "bench" => {
            (format!("{package}::{kind}/{name}"), format!("--{kind}={name}"))
        }
        _ => (package.to_owned(), "--lib".to_owned()),
    };
    match message["executable"].as_str() {
        Some(file) => Some((Path::new(file).file_name()?.to_str()?.into(), Target { id, flag })),
        None => (flag == "--lib").then(|| {
            (
                format!("   Doc-tests {}", name.replace('-', "_")),
                Target { id: format!("{package}::doc"), flag: DOCTESTS.into() },
            )
        }),
    }
}

/// From `path+file:///shop/cart#0.1.0`, `…#cart@0.1.0`, or before Rust 1.77 `cart 0.1.0 (…)`.
fn package_name(id: &str) -> &str {
    let name = match id.rsplit_once('#').filter(|_| !id.ends_with(')')) {
        Some((path, end)) => end.split_once('@').map(|(name, _)| name).or(path.rsplit('/').next()),
        None => id.split(' ').next(),
    };
    name.unwrap_or(id)
}

/// The names by which a line may say which target is run now, as `a-1f` in `Running a.rs (target/deps/a-1f)`.
fn started(line: &str) -> impl Iterator<Item = &str> {
    let words = line.strip_prefix("     Running ").into_iter();
    words.flat_map(|words| words.split(['/', '\\', ')', '`', ' ', '\''])).chain([line])
}

fn says_target_failed(line: &str) -> bool {
    line.starts_with("error: ") && line.contains(" failed, to rerun pass `")
}

fn read_target(target: &Target, lines: &[&str], has_passed: bool, notes: &mut Notes) {
    let has_failed = !has_passed && lines.iter().any(|line| says_target_failed(line));
    let (blocks, has_ended) = blocks(lines);
    let note = |name: &str, mut result: NotedResult| {
        // A doctest's panic names the code that rustdoc made of it.
        if let Some((start, line)) = name.strip_suffix(')').and_then(|it| it.rsplit_once(" (line "))
        {
            (result.file, result.line) =
                (start.split(" -").next().unwrap_or(start).into(), line.parse().ok());
        }
        let selector = Selector { task: target.flag.clone(), ..Selector::new(&target.id, &[name]) };
        NotedTest {
            classname: target.id.clone(),
            name: name.into(),
            selector,
            result: Some(result),
            is_unreached: false,
        }
    };
    if blocks.is_empty() {
        // It has a harness of its own, and only its exit code says how it went.
        notes
            .tests
            .push(note("main", NotedResult::new(if has_failed { "failed" } else { "passed" })));
        if has_failed {
            notes.left_out = Some(format!("{} has a harness of its own", target.id));
        }
        return;
    }
    let mut failures = 0;
    for block in blocks {
        let (results, failed) =
            (results(block), if has_failed { failed(block) } else { BTreeMap::new() });
        failures += failed.len();
        for (name, is_ignored) in results.into_iter().filter(|(name, _)| !failed.contains_key(name))
        {
            notes
                .tests
                .push(note(name, NotedResult::new(if is_ignored { "skipped" } else { "passed" })));
        }
        for (name, trace) in failed {
            notes.tests.push(note(
                name,
                NotedResult { message: message(&trace), trace, ..NotedResult::new("failed") },
            ));
        }
    }
    notes.ended &= has_ended;
    // Cargo says more only for another code than that of failed tests.
    let has_died = lines.iter().any(|line| {
        line.trim_start().starts_with("process didn't exit successfully")
            && !line.ends_with(": 101)")
    });
    if has_failed && has_ended && (failures == 0 || has_died) {
        notes.errors.push(format!("the binary of {} failed", target.id));
    }
}

/// From each `running 3 tests` to its result, and whether the last has one. Doctests come in several.
fn blocks<'a>(lines: &'a [&'a str]) -> (Vec<&'a [&'a str]>, bool) {
    // A test may start a test binary of its own, whose lines then lie within.
    let (mut blocks, mut open): (_, Vec<(usize, usize)>) = (Vec::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        if let Some(count) = line
            .strip_prefix("running ")
            .and_then(|rest| rest.trim_end_matches('s').strip_suffix(" test")?.parse().ok())
        {
            open.push((index, count));
        } else if let Some((_, counts)) = line.split_once("test result: ") {
            let total: usize =
                counts.split(' ').filter_map(|word| word.parse::<usize>().ok()).take(4).sum();
            let Some(depth) = open.iter().rposition(|(_, count)| *count == total) else { continue };
            blocks.extend((depth == 0).then(|| &lines[open[0].0..index]));
            open.truncate(depth);
        }
    }
    // What a binary that died had printed is no result.
    blocks.extend(open.first().map(|_| &lines[..0]));
    (blocks, open.is_empty())
}

/// Each test that has a line, and whether it was ignored. Output may stand in place of its `ok`.
fn results<'a>(block: &[&'a str]) -> Vec<(&'a str, bool)> {
    let mut seen = BTreeSet::new();
    let lines = block.iter().take_while(|line| !is_heading_of_output(line));
    let results = lines.filter_map(|line| {
        let (start, result) = line.split_once(" ... ")?;
        let name = start.strip_prefix("test ").or_else(|| Some(start.rsplit_once("test ")?.1))?;
        Some((bare_name(name), result.starts_with("ignored")))
    });
    results.filter(|(name, _)| seen.insert(*name)).collect()
}

fn bare_name(name: &str) -> &str {
    let notes = [" - should panic", " - compile fail", " - compile"];
    notes.iter().find_map(|note| name.strip_suffix(note)).unwrap_or(name)
}

/// Those in the list that ends a block, each with its output.
fn failed<'a>(block: &[&'a str]) -> BTreeMap<&'a str, String> {
    let Some(list) = block.iter().rposition(|line| *line == "failures:") else {
        return BTreeMap::new();
    };
    let names = block[list + 1..].iter().map_while(|line| line.strip_prefix("    "));
    let mut failed = BTreeMap::from_iter(names.map(|name| (name, String::new())));
    let mut current = None;
    for line in &block[..list] {
        let heading = line.strip_prefix("---- ").and_then(|rest| rest.strip_suffix(" stdout ----"));
        match (
            heading.filter(|name| failed.contains_key(name)),
            current.and_then(|name| failed.get_mut(name)),
        ) {
            (Some(name), _) => current = Some(name),
            (None, Some(output)) => output.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    failed
}

fn is_heading_of_output(line: &str) -> bool {
    line.starts_with("---- ") && line.ends_with(" stdout ----")
}

/// That of the last panic, or else all of the output.
fn message(output: &str) -> String {
    let panic = output.rsplit_once(" panicked at ").and_then(|(_, rest)| rest.split_once(":\n"));
    let lines = panic.map_or(output, |(_, message)| message).lines();
    let lines =
        lines.take_while(|line| !line.starts_with("note: run with") && *line != "stack backtrace:");
    Vec::from_iter(lines).join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_binary(output: &str, has_passed: bool) -> (Vec<String>, bool) {
        let start = r#"{"reason":"compiler-artifact","package_id":"path+file:///a/b#shop@1.0.0","target":{"kind":["test"],"name":"cart"},"executable":"/a/deps/deps-1f"}"#;
        let notes = read(
            &format!("{start}\n     Running tests/cart.rs (a/deps/deps-1f)\n{output}"),
            has_passed,
        );
        let show = |test: &NotedTest| {
            format!("{}::{} {}", test.classname, test.name, test.result.as_ref().unwrap().status)
        };
        (notes.tests.iter().map(show).collect(), notes.ended)
    }

    #[test]
    fn what_a_child_of_a_test_prints_is_no_failure() {
        let output = "running 2 tests\ntest a - should panic ... ok\ntest b ... \nrunning 1 test\n\nfailures:\n    c\n\n\
                      test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 7 filtered out\nok\n\
                      test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n";
        let wanted = ["shop::cart::a passed", "shop::cart::b passed"].map(String::from).to_vec();
        assert_eq!(
            [true, false].map(|has_passed| read_binary(output, has_passed)),
            [(wanted.clone(), true), (wanted, true)]
        );
    }

    #[test]
    fn a_binary_that_exits_early_has_not_ended() {
        assert_eq!(read_binary("running 2 tests\ntest a ... ok\n", true), (Vec::new(), false));
    }

    #[test]
    fn a_package_is_named_as_each_cargo_spells_it() {
        let ids = [
            "path+file:///a/shop#1.0.0",
            "path+file:///a/b#shop@1.0.0",
            "shop 1.0.0 (path+file:///a#b)",
        ];
        assert_eq!(ids.map(package_name), ["shop"; 3]);
    }
}
