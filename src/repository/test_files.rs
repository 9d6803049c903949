//! The file that holds a test. A failure's location is no guide, since it may lie in a helper.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::index::Index;
use super::packages::Packages;
use crate::input::Workspace;
use crate::model::Scope;
use crate::runners::{is_source_file, path_in};
use crate::text::{is_absolute, tidy_path};

/// In these languages, a class's folders need not follow its namespace.
const FOUND_BY_NAME_ALONE: [&str; 7] = ["cs", "fs", "vb", "kt", "scala", "swift", "php"];

pub struct TestFiles<'a> {
    workspace: &'a Workspace,
    index: OnceCell<Index>,
    packages: Option<Packages<'a>>,
    /// The files that may be meant, by the path and the classname that a report gives.
    candidates: HashMap<(Option<String>, String), Vec<String>>,
}

impl<'a> TestFiles<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, index: OnceCell::new(), packages: None, candidates: HashMap::default() }
    }

    /// The path from the checkout of the test `id`, which the file `report` holds. A path that the
    /// report gives stands even if the checkout has no such file.
    pub fn of(&mut self, id: &str, scope: &Scope, report: &str) -> Option<String> {
        let owner = scope.owner();
        let file = match path_in(&scope.file) {
            Some((path, _)) => path,
            None if !scope.file.is_empty() && self.exact(&scope.file).is_some() => &scope.file,
            None => "",
        };
        // pytest's CTRF and others put a class behind the file.
        let named = [owner.split("::").next()?, scope.suites.split(" > ").next()?];
        let named = named.into_iter().find(|text| is_source_file(text) && !text.contains(' '));
        // The id has the whole path where it has gained its runner's folder.
        let is_whole =
            |file: &&str| !file.is_empty() && !named.is_some_and(|it| ends_with(it, file));
        let path = Some(file).filter(is_whole).or(named).map(tidy_path);
        let key = (path.clone(), if file.is_empty() { owner } else { "" }.to_owned());
        if !self.candidates.contains_key(&key) {
            let found =
                path.as_ref().map(|path| self.by_path(path)).filter(|files| !files.is_empty());
            self.candidates.insert(key.clone(), found.unwrap_or_else(|| self.by_class(&key.1)));
        }
        // `tests.go` may just as well be a class.
        let stated = path.filter(|path| !file.is_empty() || path.contains('/'));
        let report = tidy_path(&self.workspace.dir.join(report).to_string_lossy());
        let root = tidy_path(&self.workspace.checkout.to_string_lossy());
        let report = report.strip_prefix(&root).unwrap_or_default().replace("/./", "/");
        match &self.candidates.get(&key)?[..] {
            [] => stated.or_else(|| {
                let name = id.strip_prefix(owner)?.strip_prefix("::")?;
                self.packages().file(owner, name)
            }),
            files => nearest(files, report.trim_start_matches('/')),
        }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::of(&self.workspace.checkout))
    }

    fn packages(&mut self) -> &mut Packages<'a> {
        let index = self.index.get_or_init(|| Index::of(&self.workspace.checkout));
        self.packages.get_or_insert_with(|| Packages::new(self.workspace, &index.manifests))
    }

    /// The file at this path from the working directory or the checkout. It spares us the index.
    fn exact(&self, path: &str) -> Option<String> {
        let Workspace { dir, checkout, .. } = self.workspace;
        let file =
            [dir, checkout].map(|base| base.join(path)).into_iter().find(|file| file.is_file())?;
        let [file, checkout] = [&file, checkout].map(|path| self.workspace.resolve(path).ok());
        Some(tidy_path(file?.strip_prefix(checkout?).ok()?.to_str()?))
    }

    /// The runner may have started in a subfolder, or on another machine.
    fn by_path(&self, path: &str) -> Vec<String> {
        if let Some(file) = self.exact(path) {
            return vec![file];
        }
        let same_name = self.index().files_named_like(path);
        let found: Vec<_> = match is_absolute(path) {
            true => same_name
                .filter(|file| ends_with(path, file))
                .max_by_key(|file| file.len())
                .into_iter()
                .collect(),
            false => {
                same_name.filter(|file| ends_with(file, path.trim_start_matches("../"))).collect()
            }
        };
        found.into_iter().map(Into::into).collect()
    }

    /// `tests.pay.test_card.TestVisa` lies in `tests/pay/test_card.py`, and `org.shop.CartTest$Empty`
    /// in some `org/shop/CartTest.java`.
    fn by_class(&self, class: &str) -> Vec<String> {
        let outer = class.split(['$', '+', '(', '[', '<']).next().unwrap_or(class);
        if outer.is_empty() || outer.contains(['/', ' ', ':']) {
            return Vec::new();
        }
        let path = outer.replace(['.', '\\'], "/");
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        // Classes start with a capital, and only they can follow a module's name.
        let is_class = |end: &usize| path[*end..].chars().nth(1).is_none_or(char::is_uppercase);
        let modules = ends.rev().take_while(is_class).map(|end| &path[..end]);
        if let Some(file) = modules.clone().find_map(|module| self.exact(&format!("{module}.py"))) {
            return vec![file];
        }
        let files_of = |module: &str| {
            let is_module = |file: &&str| {
                file.rsplit_once('.').is_some_and(|(stem, _)| ends_with(stem, module))
            };
            // A lone word, such as a crate's name, is a module only in Python.
            let is_word = !module.contains('/') && !module.starts_with(char::is_uppercase);
            let files = self.index().files_named_like(module).filter(is_module);
            files.filter(|file| !is_word || file.ends_with(".py")).map(String::from).collect()
        };
        modules.map(files_of).find(|files: &Vec<_>| !files.is_empty()).unwrap_or_else(|| {
            let needs_only_name = |file: &&str| {
                file.rsplit('.')
                    .next()
                    .is_some_and(|extension| FOUND_BY_NAME_ALONE.contains(&extension))
            };
            self.index().files_named_like(&path).filter(needs_only_name).map(Into::into).collect()
        })
    }
}

fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// In a repository of many projects, a report lies inside the one that it is about. Where that
/// leaves a choice, no owner is better than a wrong one.
fn nearest(files: &[String], report: &str) -> Option<String> {
    let shared =
        |file: &&String| file.split('/').zip(report.split('/')).take_while(|(a, b)| a == b).count();
    let most = files.iter().map(|file| shared(&file)).max()?;
    let mut nearest = files.iter().filter(|file| shared(file) == most);
    nearest.next().filter(|_| nearest.next().is_none()).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tests_file_is_found_from_what_each_runner_reports() {
        let folder = tempfile::tempdir().unwrap();
        let files = "tests/pay/test_card.py service/checks/test_tax.py web/e2e/cart.spec.ts \
             api/src/test/java/org/build/CartTest.java api/src/test/java/org/Same.java \
             app/src/test/java/org/Same.java api/target/org/build/CartTest.java dotnet/Till/TillTests.cs \
             go/go.mod go/cart/a_test.go go/cart/b_test.go go/root_test.go shop.js .gitignore \
             rust/Cargo.toml rust/src/lib.rs rust/src/cart/mod.rs rust/tests/orders.rs";
        for file in files.split_whitespace() {
            let text = match file {
                ".gitignore" => "target/\n",
                "go/go.mod" => "module example.com/shop\n",
                "go/cart/b_test.go" | "go/root_test.go" => "func TestSum(t *testing.T) {\n",
                "rust/Cargo.toml" => "[package]\nname = 'shop'\n",
                _ => "",
            };
            let path = folder.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let workspace = Workspace::at(folder.path().to_owned());
        let mut files = TestFiles::new(&workspace);
        for (classname, file, name, report, expected) in [
            ("tests.pay.test_card.TestVisa", "", "t", "r.xml", "tests/pay/test_card.py"),
            ("checks.test_tax", "", "t", "r.xml", "service/checks/test_tax.py"),
            ("tests.pay.test_card.gone", "", "t", "r.xml", ""),
            ("cart.spec.ts", "", "t", "r.xml", "web/e2e/cart.spec.ts"),
            ("x", "C:\\ci\\web\\e2e\\cart.spec.ts", "t", "r.xml", "web/e2e/cart.spec.ts"),
            ("x", "./spec/elsewhere_spec.rb", "t", "r.xml", "spec/elsewhere_spec.rb"),
            (
                "org.build.CartTest$Empty",
                "",
                "t",
                "r.xml",
                "api/src/test/java/org/build/CartTest.java",
            ),
            ("org.Same", "", "t", "app/target/r.xml", "app/src/test/java/org/Same.java"),
            ("org.Same", "", "t", "r.xml", ""),
            ("Shop.Tests.TillTests", "", "t", "r.trx", "dotnet/Till/TillTests.cs"),
            ("example.com/shop/cart", "", "TestSum/empty", "r.xml", "go/cart/b_test.go"),
            ("example.com/shop", "", "TestSum", "r.xml", "go/root_test.go"),
            ("shop", "", "cart::tests::adds", "r.xml", "rust/src/cart/mod.rs"),
            ("shop", "", "tests::adds", "r.xml", "rust/src/lib.rs"),
            ("shop::orders", "", "adds", "r.xml", "rust/tests/orders.rs"),
            ("x", "web/e2e/cart.spec.ts::adds", "t", "r.xml", "web/e2e/cart.spec.ts"),
            ("Shop.TillTests", "Till (Shop\\Till)::Adds", "t", "r.xml", "dotnet/Till/TillTests.cs"),
            ("the cart adds", "", "t", "r.xml", ""),
        ] {
            let scope =
                Scope { classname: classname.into(), file: file.into(), ..Scope::default() };
            let found = files.of(&format!("{classname}::{name}"), &scope, report);
            assert_eq!(found.unwrap_or_default(), expected, "{classname}");
        }
    }
}
