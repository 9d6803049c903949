//! The code keeps to the map in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const LAST_PURE_MODULE: &str = "render";

/// Each module's row in the first table.
fn rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `"));
    let rows = table.take_while(|line| line.starts_with('|')).enumerate();
    let modules = rows.flat_map(|(row, line)| {
        let names = line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2);
        names.map(move |name| (name.to_owned(), row))
    });
    modules.collect()
}

/// Each source file's path below `src`, without its extension, and its code without its tests.
fn sources() -> Vec<(PathBuf, String)> {
    let src = Path::new(ROOT).join("src");
    let files = walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let sources = files.map(|path| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
        (path.strip_prefix(&src).unwrap().with_extension(""), code)
    });
    let is_test = |path: &Path| path.iter().any(|part| part == "tests");
    sources.filter(|(path, _)| !is_test(path) && path != Path::new("main")).collect()
}

fn module_of(path: &Path) -> &str {
    path.iter().next().unwrap().to_str().unwrap()
}

/// The names that directly follow `prefix`: `a` and `b` for both `x::a::c` and `x::{a::c, b}`.
fn names_after<'a>(prefix: &str, code: &'a str) -> Vec<&'a str> {
    let word = |text: &'a str| {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let names = |rest: &'a str| match rest.strip_prefix('{') {
        Some(list) => list.split(['}', ';']).next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    };
    code.split(prefix).skip(1).flat_map(names).filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_above_its_own() {
    let (rows, sources) = (rows(), sources());
    let modules: BTreeSet<_> = sources.iter().map(|(path, _)| module_of(path)).collect();
    assert_eq!(modules, rows.keys().map(String::as_str).collect());
    for (path, code) in &sources {
        let own = module_of(path);
        for used in names_after("crate::", code) {
            assert!(used == own || rows[used] < rows[own], "{path:?} imports {used}");
        }
    }
}

#[test]
fn no_two_files_import_each_other() {
    let sources = sources();
    let mut imports = BTreeSet::new();
    for (path, code) in &sources {
        let file = if path.ends_with("mod") { path.parent().unwrap() } else { path };
        let siblings = names_after("super::", code).into_iter().map(|n| file.with_file_name(n));
        imports.extend(siblings.map(|sibling| (file.to_owned(), sibling)));
    }
    assert!(imports.contains(&("policy/verdict".into(), "policy/finish".into())));
    for (file, used) in &imports {
        assert!(!imports.contains(&(used.clone(), file.clone())), "{file:?} and {used:?}");
    }
}

#[test]
fn the_pure_modules_touch_no_file_clock_or_environment() {
    let rows = rows();
    for (path, code) in sources() {
        let is_pure = rows[module_of(&path)] <= rows[LAST_PURE_MODULE];
        for outside in ["fs::", "env::", "process::", "::now()", "stdin()", "stdout()", ".exists()"]
        {
            assert!(!is_pure || !code.contains(outside), "{path:?} uses {outside}");
        }
    }
}
