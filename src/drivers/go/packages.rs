//! The packages that a `go test` command names, and their files.

use std::collections::BTreeSet;

use crate::drivers::arguments::Arguments;
use crate::drivers::setting::Machine;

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

/// Whether a package's test files hold `text`. `None` if it is not in the working directory's module.
pub fn tests_mention(package: &str, text: &str, machine: &dyn Machine) -> Option<bool> {
    let mut folders = machine.working_directory().ancestors();
    let (root, manifest) =
        folders.find_map(|folder| Some((folder, machine.read(&folder.join("go.mod"))?)))?;
    let module =
        manifest.lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next())?;
    let folder = root.join(package.strip_prefix(module.trim_matches('"'))?.trim_start_matches('/'));
    let mut files = machine.list(&folder);
    files.retain(|file| file.to_string_lossy().ends_with("_test.go"));
    let mentions = |file| machine.read(file).is_none_or(|code| code.contains(text));
    (!files.is_empty()).then(|| files.iter().any(|file| mentions(file)))
}
