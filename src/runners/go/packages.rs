//! The packages that a `go test` command names, and what Go says of them.

use std::collections::BTreeSet;

use crate::runners::driver::{Arguments, Ended, Launch};

const FLAGS_WITH_VALUE: &str = "C p asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod \
    modfile overlay pgo pkgdir tags toolexec exec o vet bench benchtime count covermode coverpkg cpu fuzz fuzztime \
    fuzzminimizetime list parallel run shuffle skip timeout blockprofile blockprofilerate coverprofile cpuprofile \
    memprofile memprofilerate mutexprofile mutexprofilefraction outputdir trace";
const FLAGS_WITHOUT_VALUE: &str = "a n x v race msan asan cover work trimpath modcacherw linkshared buildvcs json \
    short failfast fullpath benchmem artifacts";
/// These decide which files a package has.
const BUILD_FLAGS_WITH_VALUE: [&str; 6] = ["C", "tags", "mod", "modfile", "overlay", "compiler"];
const BUILD_FLAGS_WITHOUT_VALUE: [&str; 3] = ["race", "msan", "asan"];
/// The file that Go generates to start a package's tests, which it names `PACKAGE.test`.
const GENERATED_MAIN: &str =
    r#"{{if eq .Name "main"}}{{.ImportPath}} {{join .GoFiles " "}}{{end}}"#;

/// Puts `packages` in place of the command's own. A list of files, or of none, stays.
pub fn replace(arguments: &mut Arguments, packages: &[&str]) {
    let words = &mut arguments.own;
    let mut start = 0;
    while let Some(flag) = words.get(start).and_then(|word| word.strip_prefix('-')) {
        let is_in = |list: &str| list.split(' ').any(|known| known == flag.trim_start_matches('-'));
        // After a flag that it does not know, Go takes no word for a package.
        if !is_in(FLAGS_WITH_VALUE) && !is_in(FLAGS_WITHOUT_VALUE) && !flag.contains('=') {
            return;
        }
        start += 1 + usize::from(is_in(FLAGS_WITH_VALUE));
    }
    let theirs =
        words.get(start..).unwrap_or_default().iter().take_while(|word| !word.starts_with('-'));
    let end = start + theirs.count();
    if end > start && !packages.iter().any(|it| ["", "command-line-arguments"].contains(it)) {
        words.splice(start..end, packages.iter().map(|package| (*package).to_owned()));
    }
}

/// Those of `packages` whose tests Go starts by itself, and not through a `TestMain`. Where Go cannot be
/// asked, there are none.
pub fn without_test_main<'a>(packages: &BTreeSet<&'a str>, ended: Ended) -> BTreeSet<&'a str> {
    let command = list_command(packages, ended.launch, &["-test", "-f", GENERATED_MAIN]);
    let listing = command.and_then(|words| ended.context.machine.ask(&words));
    let generated_main = |line: &str| {
        let (package, file) = line.split_once(".test ")?;
        let code = ended.context.machine.read_large(file.as_ref());
        let runs_tests_itself = code.lines().any(|line| line.trim() == "os.Exit(m.Run())");
        packages.get(package).copied().filter(|_| runs_tests_itself)
    };
    listing.unwrap_or_default().lines().filter_map(generated_main).collect()
}

/// `go list`, with the same build flags as `go test`.
pub fn list_command(
    packages: &BTreeSet<&str>,
    launch: &Launch,
    question: &[&str],
) -> Option<Vec<String>> {
    let (_, go) = launch.start.split_last().filter(|_| !packages.is_empty())?;
    let (arguments, mut words) = (&launch.arguments, [go, &["list".into()]].concat());
    for flag in BUILD_FLAGS_WITH_VALUE {
        let value = arguments.value(&[&format!("-{flag}"), &format!("--{flag}")]);
        words.extend(value.map(|value| format!("-{flag}={value}")));
    }
    for flag in BUILD_FLAGS_WITHOUT_VALUE {
        let is_given = arguments.has(&[&format!("-{flag}"), &format!("--{flag}")]);
        words.extend(is_given.then(|| format!("-{flag}")));
    }
    words.extend(["-e"].iter().chain(question).map(|word| (*word).to_owned()));
    if packages.contains("command-line-arguments") {
        words.extend(arguments.all().filter(|word| word.ends_with(".go")).map(String::from));
    } else {
        words.extend(packages.iter().map(|package| (*package).to_owned()));
    }
    Some(words)
}
