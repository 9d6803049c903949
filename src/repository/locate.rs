//! The file and line of a failure, relative to the checkout where the file is found there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::folders::SharedFolders;
use super::modules::{modules, source_roots};
use crate::input::Workspace;
use crate::model::{Case, Report};
use crate::runners::{Frame, Lookup, frames, is_library, path_in};
use crate::text::{is_absolute, tidy_path};

/// Its clones share what they learn of the checkout's folders.
#[derive(Clone)]
pub struct Locator<'a> {
    workspace: &'a Workspace,
    checkout: PathBuf,
    /// By the report's folder and the frame's path.
    files: HashMap<(OsString, String, Lookup), Option<Source>>,
    /// Whether each path is in a library. The same few are in most traces.
    libraries: HashMap<String, bool>,
    source_roots: SharedFolders,
    modules: SharedFolders,
}

#[derive(Clone)]
struct Source {
    path: String,
    /// How many lines it has, if only the end of its path led to it.
    lines: Option<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            checkout: workspace.checkout.canonicalize().unwrap_or(workspace.checkout.clone()),
            files: HashMap::default(),
            libraries: HashMap::default(),
            source_roots: SharedFolders::default(),
            modules: SharedFolders::default(),
        }
    }

    pub fn locate(&mut self, report: &Report, case: &Case) -> Option<(String, Option<u32>)> {
        if let Some(found) = case.location().filter(|location| location.is_final) {
            return Some((found.file.clone(), found.line));
        }
        let folder = Path::new(&report.source).parent().unwrap_or(Path::new(""));
        let class = report.scope(case).owner().rsplit('.').next().unwrap_or_default();
        let mut trace = Vec::new();
        if let Some(fault) = case.main_fault() {
            let text = if fault.details.is_empty() { &fault.message } else { &fault.details };
            trace =
                frames(text.original(), report.scope(case).owner(), |path| self.is_library(path));
        }
        let stated = case.location().and_then(|it| self.stated(&it.file, it.line, folder, class));
        if let Some((file, line)) = stated {
            let mut is_inside = |frame: &&Frame| {
                self.find(frame, folder, class).as_ref().unwrap_or(&frame.path) == &file
            };
            let line = line.or_else(|| Some(trace.iter().find(&mut is_inside)?.line));
            return Some((file, line));
        }
        let found = trace
            .iter()
            .find_map(|frame| Some((self.find(frame, folder, class)?, Some(frame.line))));
        // A full path is worth showing even if the file is not in the checkout. A partial one,
        // as Go and the JVM write, is not.
        let written = || trace.iter().find(|frame| frame.lookup == Lookup::Path);
        let found = found.or_else(|| written().map(|frame| (frame.path.clone(), Some(frame.line))));
        // A time-out's trace lies wholly in the runner, but the test's own file may be known.
        found.or_else(|| self.stated(&report.scope(case).file, None, folder, class))
    }

    /// What a report gives as a file. If it does not look like a path, the checkout must have it.
    fn stated(
        &mut self,
        file: &str,
        line: Option<u32>,
        folder: &Path,
        class: &str,
    ) -> Option<(String, Option<u32>)> {
        let inside = path_in(Some(file).filter(|file| !file.is_empty())?);
        let (path, line) = inside.map_or((file, line), |(path, own)| (path, line.or(own)));
        let given = Frame { path: tidy_path(path), line: line.unwrap_or(1), lookup: Lookup::Path };
        Some((self.find(&given, folder, class).or(inside.map(|_| given.path))?, line))
    }

    fn is_library(&mut self, path: &str) -> bool {
        let known = self.libraries.get(path).copied();
        known.unwrap_or_else(|| *self.libraries.entry(path.into()).or_insert(is_library(path)))
    }

    fn find(&mut self, frame: &Frame, folder: &Path, class: &str) -> Option<String> {
        let key = (folder.as_os_str().to_owned(), frame.path.clone(), frame.lookup);
        let source = self.files.get(&key).cloned().unwrap_or_else(|| {
            let source = self.search(frame, folder);
            self.files.insert(key, source.clone());
            source
        })?;
        // A guess that is too short for the line is another file, unless the test is named after it.
        let is_tests_own = Path::new(&source.path).file_stem().is_some_and(|stem| stem == class);
        (is_tests_own || source.lines.is_none_or(|lines| frame.line as usize <= lines))
            .then_some(source.path)
    }

    fn search(&self, frame: &Frame, folder: &Path) -> Option<Source> {
        let (path, folder) =
            (Path::new(&frame.path), &self.workspace.resolve(folder).unwrap_or_default());
        let exact = match frame.lookup {
            Lookup::Package => {
                self.in_source_roots(path, folder).or_else(|| self.near_report(path, folder))
            }
            Lookup::Path if !is_absolute(&frame.path) => match self.near_report(path, folder) {
                None => {
                    return self
                        .in_one_module(path)
                        .and_then(|path| self.guess_with_line_count(path));
                }
                found => found,
            },
            Lookup::Path if path.is_absolute() && self.exists(path) => {
                self.near_report(path, folder)
            }
            Lookup::Path | Lookup::ImportPath => {
                let ends = frame.path.match_indices('/').map(|(at, _)| &frame.path[at + 1..]);
                return self.guess_with_line_count(
                    ends.take(32).find_map(|end| self.near_report(Path::new(end), folder))?,
                );
            }
        };
        exact.map(|path| Source { path, lines: None })
    }

    /// In a repository of many projects, a report's `folder` lies inside the one that it is about.
    fn near_report(&self, path: &Path, folder: &Path) -> Option<String> {
        let above = folder.ancestors().take_while(|base| base.starts_with(&self.checkout));
        let mut bases = above.chain([&*self.workspace.dir, &self.checkout]);
        bases.find_map(|base| self.relative_to_checkout(&base.join(path)))
    }

    fn guess_with_line_count(&self, path: String) -> Option<Source> {
        let text = self.workspace.read_text(&self.checkout.join(&path)).ok()?;
        Some(Source { path, lines: Some(text.lines().count()) })
    }

    /// The runner may have been started in a subfolder, and have written its report elsewhere.
    fn in_one_module(&self, path: &Path) -> Option<String> {
        let holders = self.modules.holding(path, || modules(&self.checkout).collect());
        let mut found =
            holders.iter().filter_map(|module| self.relative_to_checkout(&module.join(path)));
        found.next().filter(|_| found.next().is_none())
    }

    fn exists(&self, path: &Path) -> bool {
        self.workspace.resolve(path).is_ok() && path.exists()
    }

    /// `path` from the checkout, if it is a file there.
    fn relative_to_checkout(&self, path: &Path) -> Option<String> {
        let real = path.is_file().then(|| path.canonicalize().ok())??;
        Some(real.strip_prefix(&self.checkout).ok()?.to_str()?.replace('\\', "/"))
    }

    /// The one file of this package and name, or else the one in the report's own module.
    fn in_source_roots(&self, path: &Path, folder: &Path) -> Option<String> {
        let mut found = self.source_roots.holding(path, || source_roots(&self.checkout));
        found.retain(|root| root.join(path).is_file());
        if found.len() > 1 {
            found.retain(|root| {
                root.ancestors().nth(3).is_some_and(|module| folder.starts_with(module))
            });
        }
        let [root] = &found[..] else { return None };
        self.relative_to_checkout(&root.join(path))
    }
}
