//! The packages that a `go test` command names, and their files.

use std::collections::BTreeSet;

use crate::runners::driver::{Arguments, Machine};

const FLAGS_WITH_VALUE: &str = "C p asmflags buildmode compiler gccgoflags gcflags installsuffix ldflags mod \
    modfile overlay pgo pkgdir tags toolexec exec o vet bench benchtime count covermode coverpkg cpu fuzz fuzztime \
    fuzzminimizetime list parallel run shuffle skip timeout blockprofile blockprofilerate coverprofile cpuprofile \
    memprofile memprofilerate mutexprofile mutexprofilefraction outputdir trace";
const FLAGS_WITHOUT_VALUE: &str = "a n x v race msan asan cover work trimpath modcacherw linkshared buildvcs json \
    short failfast fullpath benchmem artifacts";

/// Puts `packages` in place of the command's own. A list of files, or of none, stays.
pub fn replace(arguments: &mut Arguments, packages: &BTreeSet<&str>) {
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
    if end > start && arguments.fixed.is_empty() && !packages.contains("command-line-arguments") {
        words.splice(start..end, packages.iter().map(|package| (*package).to_owned()));
    }
}

/// What a package's test files show. Where they cannot be found, the worst is assumed.
#[derive(Clone, Copy)]
pub struct Sources {
    pub has_main: bool,
    /// Its `TestMain` does something only if the tests pass, as a check for leaks does.
    pub main_asks_for_result: bool,
    /// A test goes on only if one of its subtests passes.
    pub parent_asks_for_result: bool,
}

impl Sources {
    pub fn of(package: &str, machine: &dyn Machine) -> Self {
        let Some(files) = test_files(package, machine) else {
            return Self {
                has_main: true,
                main_asks_for_result: true,
                parent_asks_for_result: true,
            };
        };
        let main = files.iter().find(|code| code.contains("func TestMain("));
        let uses = ["!t.Run(", "if t.Run(", "= t.Run(", ", t.Run(", "&& t.Run("];
        Self {
            has_main: main.is_some(),
            main_asks_for_result: main.is_some_and(|code| {
                // Without this call, a library such as goleak makes it.
                let rest =
                    code.split_once("m.Run()").and_then(|(_, rest)| rest.split("\n}").next());
                rest.is_none_or(|rest| {
                    ["== 0", "!= 0", "> 0", "==0", "!=0"].iter().any(|test| rest.contains(test))
                })
            }),
            parent_asks_for_result: files
                .iter()
                .any(|code| uses.iter().any(|used| code.contains(used))),
        }
    }
}

/// Looks in the working directory's module, and in those of its `go.work`.
fn test_files(package: &str, machine: &dyn Machine) -> Option<Vec<String>> {
    let nearest = |name: &str| {
        machine
            .working_directory()
            .ancestors()
            .find_map(|folder| Some((folder, machine.read(&folder.join(name))?)))
    };
    let mut roots = Vec::from_iter(nearest("go.mod").map(|(root, _)| root.to_owned()));
    if let Some((root, work)) = nearest("go.work") {
        roots.extend(
            work.split_whitespace()
                .filter(|word| word.starts_with('.'))
                .map(|used| root.join(used)),
        );
    }
    roots.into_iter().find_map(|root| {
        let manifest = machine.read(&root.join("go.mod"))?;
        let module = manifest
            .lines()
            .find_map(|line| line.strip_prefix("module")?.split_whitespace().next())?;
        let files = machine.list(
            &root.join(package.strip_prefix(module.trim_matches('"'))?.trim_start_matches('/')),
        );
        let files = files.iter().filter(|file| file.to_string_lossy().ends_with("_test.go"));
        files
            .map(|file| machine.read(file))
            .collect::<Option<Vec<_>>>()
            .filter(|files| !files.is_empty())
    })
}
