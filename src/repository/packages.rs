//! The files of Go's and Rust's tests, whose reports name only a package and a function.

use std::path::Path;

use foldhash::HashMap;

use crate::input::Workspace;

pub struct Packages<'a> {
    workspace: &'a Workspace,
    /// The folder of each Go module and of each crate, by its name: empty, or ending in `/`.
    go_modules: HashMap<String, String>,
    crates: HashMap<String, String>,
    /// For each Go package's folder, the file of each function in its tests.
    go_functions: HashMap<String, HashMap<String, String>>,
}

impl<'a> Packages<'a> {
    /// `manifests` are paths from the checkout.
    pub fn new(workspace: &'a Workspace, manifests: &[String]) -> Self {
        let (mut go_modules, mut crates) = (HashMap::default(), HashMap::default());
        for path in manifests {
            let text = workspace.read_text(&workspace.checkout.join(path)).unwrap_or_default();
            if let Some(folder) = path.strip_suffix("go.mod") {
                let name = text.lines().find_map(|line| line.strip_prefix("module "));
                let name = name.and_then(|name| name.split_whitespace().next());
                go_modules.extend(name.map(|name| (name.trim_matches('"').into(), folder.into())));
            } else if let Some(folder) = path.strip_suffix("Cargo.toml") {
                let manifest: toml::Table = text.parse().unwrap_or_default();
                let name =
                    manifest.get("package").and_then(|package| package.get("name")?.as_str());
                crates.extend(name.map(|name| (name.into(), folder.into())));
            }
        }
        Self { workspace, go_modules, crates, go_functions: HashMap::default() }
    }

    pub fn file(&mut self, package: &str, test: &str) -> Option<String> {
        self.go_file(package, test).or_else(|| self.rust_file(package, test))
    }

    fn go_file(&mut self, package: &str, test: &str) -> Option<String> {
        let ends = package.match_indices('/').map(|(at, _)| at).chain([package.len()]);
        let (module, inside) = ends
            .rev()
            .find_map(|end| Some((self.go_modules.get(&package[..end])?, &package[end..])))?;
        let folder = format!("{module}{}/", inside.trim_start_matches('/'));
        let folder = folder.trim_matches('/');
        let read = || go_functions(self.workspace, folder);
        let functions = self.go_functions.entry(folder.to_owned()).or_insert_with(read);
        functions.get(test.split('/').next()?).cloned()
    }

    /// nextest's `shop` is a crate's library, `shop::bin/till` a program, and `shop::orders` one
    /// of its `tests`. A test's name starts with its modules.
    fn rust_file(&self, binary: &str, test: &str) -> Option<String> {
        let (name, target) = binary.split_once("::").unwrap_or((binary, ""));
        let folder = self.crates.get(name)?;
        let (root, mains) = match target.strip_prefix("bin/") {
            Some(_) => (format!("{folder}src"), ["/main.rs", "/main.rs"]),
            None if target.is_empty() => (format!("{folder}src"), ["/lib.rs", "/main.rs"]),
            None => (format!("{folder}tests/{target}"), [".rs", "/main.rs"]),
        };
        let modules = test.rmatch_indices("::").map(|(at, _)| test[..at].replace("::", "/"));
        let modules =
            modules.flat_map(|path| [".rs", "/mod.rs"].map(|end| format!("{root}/{path}{end}")));
        let mut files = modules.chain(mains.map(|main| format!("{root}{main}")));
        let is_there = |file: &String| {
            self.workspace
                .resolve(&self.workspace.checkout.join(file))
                .is_ok_and(|real| real.is_file())
        };
        files.find(|file| !file.contains("..") && is_there(file))
    }
}

fn go_functions(workspace: &Workspace, folder: &str) -> HashMap<String, String> {
    let mut functions = HashMap::default();
    let real = workspace.resolve(&workspace.checkout.join(folder));
    let entries = real.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    for name in names.iter().filter(|name| name.ends_with("_test.go") && !folder.contains("..")) {
        let path = Path::new(folder).join(name);
        let text = workspace.read_text(&workspace.checkout.join(&path)).unwrap_or_default();
        let declared = text.lines().filter_map(|line| line.strip_prefix("func ")?.split_once('('));
        let file = path.to_string_lossy().replace('\\', "/");
        functions.extend(declared.map(|(function, _)| (function.to_owned(), file.clone())));
    }
    functions
}
