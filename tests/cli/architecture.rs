//! The code keeps to the map in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A module or an item, as in `["policy", "rules"]`.
type Name = Vec<String>;

/// Each module's row in the first table, and what it says under "Pure".
fn rows() -> BTreeMap<String, (usize, String)> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = table.take_while(|line| line.starts_with('|')).enumerate();
    let modules = rows.flat_map(|(row, line)| {
        let names = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        names.map(move |name| {
            (name.to_owned(), (row, line.rsplit('|').nth(1).unwrap().trim().to_owned()))
        })
    });
    modules.collect()
}

/// The code of each source file, without its tests and its comments.
fn sources() -> BTreeMap<Name, String> {
    let (src, comment) = (Path::new(ROOT).join("src"), Regex::new(r"(?m)^\s*//.*").unwrap());
    let files = walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let sources = files.map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let code = comment.replace_all(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), "");
        let file = path.strip_prefix(&src).unwrap().with_extension("");
        let parts = file.iter().map(|part| part.to_str().unwrap().to_owned());
        (Name::from_iter(parts.filter(|part| part != "mod")), code.into_owned())
    });
    sources.filter(|(name, _)| !name.contains(&"tests".into()) && *name != ["main"]).collect()
}

/// Each path in `code` by itself: `a::b` and `a::c::d` for `a::{b, c::d}`.
fn paths(code: &str) -> Vec<String> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"([\w:]+::)\{([^{}]*)\}", r"\w+(::\w+)+"].map(|pattern| Regex::new(pattern).unwrap())
    });
    let [innermost_list, path] = &*PATTERNS;
    let mut code = code.to_owned();
    while innermost_list.is_match(&code) {
        let spell_out = |list: &regex::Captures| {
            let items = list[2].split(',').map(str::trim).filter(|item| !item.is_empty());
            Vec::from_iter(items.map(|item| format!("{}{item}", &list[1]))).join(", ")
        };
        code = innermost_list.replace_all(&code, spell_out).into_owned();
    }
    path.find_iter(&code).map(|path| path.as_str().into()).collect()
}

struct Imports {
    /// For each file, the paths that it uses, and those that it only hands on.
    files: BTreeMap<Name, [Vec<String>; 2]>,
}

impl Imports {
    fn new(sources: &BTreeMap<Name, String>) -> Self {
        let handed_on = Regex::new(r"(?m)^pub(\(\w+\))? use [^;]*;").unwrap();
        let split = |code: &String| {
            let exports = String::from_iter(handed_on.find_iter(code).map(|line| line.as_str()));
            [paths(&handed_on.replace_all(code, "")), paths(&exports)]
        };
        Self { files: sources.iter().map(|(name, code)| (name.clone(), split(code))).collect() }
    }

    /// The file that defines what `path` names in `file`. `None` for another crate's.
    fn resolve(&self, file: &Name, path: &str) -> Option<Name> {
        let mut at = file.clone();
        for (index, part) in path.split("::").enumerate() {
            let child = [&at[..], &[part.to_owned()]].concat();
            match part {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.files.contains_key(&child) => at = child,
                _ if index == 0 => return None,
                _ => {
                    let [_, exports] = self.files.get(&at)?;
                    let export = exports.iter().find(|path| path.ends_with(&format!("::{part}")));
                    return export.map_or(Some(at.clone()), |path| self.resolve(&at, path));
                }
            }
        }
        Some(at)
    }

    fn of(&self, file: &Name) -> BTreeSet<Name> {
        let used = self.files[file][0].iter().filter_map(|path| self.resolve(file, path));
        used.filter(|used| used != file && !used.is_empty()).collect()
    }

    /// A circle of any length, if there is one.
    fn circle(&self) -> Option<Vec<String>> {
        let mut left = BTreeMap::from_iter(self.files.keys().map(|file| (file, self.of(file))));
        let next = |left: &BTreeMap<&Name, BTreeSet<Name>>, file: &Name| {
            left[file].iter().find(|used| left.contains_key(used)).cloned()
        };
        while let Some(end) = left.keys().copied().find(|file| next(&left, file).is_none()) {
            left.remove(end);
        }
        // Each file that is left imports another, so a walk must come back to where it has been.
        let (mut walk, mut at) = (Vec::new(), (*left.keys().next()?).clone());
        while !walk.contains(&at) {
            walk.push(at.clone());
            at = next(&left, &at)?;
        }
        Some(walk.iter().skip_while(|file| **file != at).map(|file| file.join("::")).collect())
    }
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let (rows, imports) = (rows(), Imports::new(&sources()));
    assert_eq!(
        BTreeSet::from_iter(imports.files.keys().map(|file| &file[0])),
        rows.keys().collect()
    );
    for file in imports.files.keys() {
        for used in imports.of(file) {
            assert!(
                used[0] == file[0] || rows[&used[0]].0 < rows[&file[0]].0,
                "{file:?} imports {used:?}"
            );
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(Imports::new(&sources()).circle(), None);
}

#[test]
fn a_long_circle_through_an_export_is_seen() {
    let files = [
        ("m", "pub use c::C; fn start() { a::go() }"),
        ("m/a", "use super::{b::{self, B}, d};"),
        ("m/b", "fn go() { crate::m::C::new() }"),
        ("m/c", "use super::a::A;"),
        ("m/d", ""),
    ];
    let sources =
        files.map(|(name, code)| (name.split('/').map(Into::into).collect(), code.into()));
    assert_eq!(Imports::new(&sources.into()).circle().unwrap(), ["m::a", "m::b", "m::c"]);
}

#[test]
fn the_pure_modules_touch_no_file_clock_or_environment() {
    let rows = rows();
    // A row may name the parts of its module that are pure.
    let is_pure = |file: &Name| {
        let pure = &rows[&file[0]].1;
        pure == "Yes" || file.get(1).is_some_and(|part| pure.contains(&format!("`{part}`")))
    };
    let names = [["policy", "rules"], ["history", "choose"], ["history", "read"], ["cli", "args"]];
    assert_eq!(names.map(|name| is_pure(&name.map(Into::into).into())), [true, true, false, false]);
    for (file, code) in sources().iter().filter(|(file, _)| is_pure(file)) {
        for outside in ["fs::", "env::", "process::", "::now()", "stdin()", "stdout()", ".exists()"]
        {
            assert!(!code.contains(outside), "{file:?} uses {outside}");
        }
    }
}
