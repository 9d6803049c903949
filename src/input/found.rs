//! The files that some paths matched, and the runs that they make up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Workspace;
use super::paths::{differ_only_in_digits, first_difference};
use crate::assemble::GivenPath;
use crate::text::some_of;

#[derive(Clone, Debug)]
pub struct File {
    /// As the user would write it.
    pub given: PathBuf,
    /// Canonical: the same for every name of the file.
    pub real: PathBuf,
    pub is_link: bool,
    /// Which match it belongs to.
    pub part: usize,
    /// Why it must not be opened, as a pipe could block for ever.
    pub flaw: Option<&'static str>,
    /// It is empty, and its name does not tell whether it was to be a report.
    pub is_blank: bool,
}

impl File {
    pub(super) fn new(
        given: PathBuf,
        real: PathBuf,
        is_link: bool,
        flaw: Option<&'static str>,
    ) -> Self {
        Self { given, real, is_link, part: 0, flaw, is_blank: false }
    }

    pub fn name(&self) -> String {
        self.given.to_str().map_or_else(|| self.given.display().to_string(), str::to_owned)
    }

    pub(super) fn name_bytes(&self) -> &[u8] {
        self.given.as_os_str().as_encoded_bytes()
    }
}

/// One file or directory that a path matched.
#[derive(Debug)]
pub struct Match {
    pub entry: File,
    pub is_directory: bool,
    /// Those that may be reports.
    pub files: Vec<File>,
    pub recordings: Vec<File>,
    /// The glob that matched it, unless it was named outright.
    pub glob: Option<Arc<Glob>>,
}

#[derive(Debug, PartialEq)]
pub struct Glob {
    pub given: PathBuf,
    /// How many components of its absolute path come before the first wildcard, unless that is `**`.
    pub fixed_components: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Found {
    pub matches: Vec<Match>,
}

/// The reports of one run.
#[derive(Debug)]
pub struct Group {
    pub source: String,
    pub files: Vec<File>,
    /// The matched directories that they lie in, and those that hold no file that could be a report.
    pub directories: Vec<Directory>,
}

#[derive(Debug)]
pub struct Directory {
    pub name: String,
    /// Which match it is.
    pub part: usize,
    /// How many of its files may be reports, in this group or not.
    pub files: usize,
}

/// What is to be read: a run for each group, and then one for each recording.
#[derive(Debug, Default)]
pub struct Sources {
    pub groups: Vec<Group>,
    pub recordings: Vec<File>,
}

impl Sources {
    /// Drops the files in `used`, and adds the rest to it.
    pub fn leave_out(&mut self, used: &mut HashSet<PathBuf>) {
        self.groups.retain_mut(|group| {
            group.files.retain(|file| used.insert(file.real.clone()));
            !group.files.is_empty()
        });
        self.recordings.retain(|file| used.insert(file.real.clone()));
    }
}

/// What to call the run that all of `paths` make up.
pub fn name_of(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths.iter().take(3).map(|path| path.to_string_lossy()).collect();
    some_of(&names, paths.len())
}

/// How many components of the matched `paths` lie above their runs.
fn shared_components<'g>(
    paths: &[PathBuf],
    mut globs: impl Iterator<Item = Option<&'g Glob>>,
) -> usize {
    let shared = first_difference(paths.iter().map(PathBuf::as_path));
    let Some(glob) = globs.next().flatten().filter(|first| globs.all(|glob| glob == Some(first)))
    else {
        return shared;
    };
    if paths.len() == 1 {
        // A glob's matches are runs, and the files in its only match are that run's parts.
        return shared.saturating_sub(1);
    }
    // While `runs/*/*.xml` finds only one build, `linux.xml` and `mac.xml` are still its legs.
    let names = paths.iter().filter_map(|path| path.iter().nth(shared)?.to_str());
    match glob.fixed_components {
        Some(fixed) if fixed < shared && !differ_only_in_digits(names) => fixed,
        _ => shared,
    }
}

impl Found {
    /// Keeps one name of each file: its own rather than a link's, else the first.
    pub(super) fn without_repeats(mut self) -> Self {
        fn unique<'a>(files: impl Iterator<Item = &'a File> + Clone) -> std::vec::IntoIter<bool> {
            let mut is_kept = vec![false; files.clone().count()];
            let mut seen = HashSet::default();
            for links in [false, true] {
                for (kept, file) in is_kept.iter_mut().zip(files.clone()) {
                    *kept |= file.is_link == links && seen.insert(file.real.as_os_str());
                }
            }
            is_kept.into_iter()
        }
        let mut kept = unique(self.matches.iter().map(|matched| &matched.entry));
        self.matches.retain(|_| kept.next() == Some(true));
        let mut kept = unique(self.matches.iter().flat_map(|matched| &matched.files));
        let mut parts = 0..;
        self.matches.retain_mut(|matched| {
            let (was_empty, part) = (matched.files.is_empty(), parts.next().unwrap_or(0));
            matched.files.retain(|_| kept.next() == Some(true));
            matched.files.iter_mut().for_each(|file| file.part = part);
            was_empty || !matched.files.is_empty()
        });
        self
    }

    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.matches.iter().flat_map(|matched| &matched.files)
    }

    pub fn real_paths(&self) -> HashSet<PathBuf> {
        let recordings = self.matches.iter().flat_map(|matched| &matched.recordings);
        self.files().chain(recordings).map(|file| file.real.clone()).collect()
    }

    /// The paths of the reports below it, if it is one directory that was named outright.
    pub fn names_in_directory(&self) -> HashSet<PathBuf> {
        let [Match { entry, files, is_directory: true, glob: None, .. }] = &self.matches[..] else {
            return HashSet::default();
        };
        files
            .iter()
            .filter_map(|file| Some(file.given.strip_prefix(&entry.given).ok()?.to_owned()))
            .collect()
    }

    /// How many files and directories were matched.
    pub fn parts(&self) -> usize {
        self.matches.len()
    }

    /// Each of the `paths` that were expanded, with what it matched. What two of them match is the
    /// first one's alone.
    pub fn given_paths(&self, paths: &[PathBuf]) -> Vec<GivenPath> {
        let mut parts: HashMap<&Path, HashSet<usize>> = HashMap::default();
        for Match { entry, files, recordings, glob, .. } in &self.matches {
            let given = glob.as_ref().map_or(&entry.given, |glob| &glob.given);
            parts
                .entry(given)
                .or_default()
                .extend(files.first().or(recordings.first()).map(|file| file.part));
        }
        let given = |path: &PathBuf| GivenPath {
            name: path.display().to_string(),
            parts: parts.remove(path.as_path()).unwrap_or_default(),
        };
        paths.iter().map(given).collect()
    }

    /// All the reports as one group, named after the `paths`.
    pub fn into_one_run(self, paths: &[PathBuf]) -> Sources {
        let source = match &self.matches[..] {
            [only] => only.entry.name(),
            _ => name_of(paths),
        };
        self.into_groups(|_| ((), source.clone()))
    }

    /// The reports grouped by the first path component in which the matches differ.
    pub fn into_runs(self, workspace: &Workspace) -> Sources {
        let absolute = |path: &Path| workspace.dir.join(path);
        let with_reports = self
            .matches
            .iter()
            .filter(|matched| !matched.files.is_empty() || matched.recordings.is_empty());
        let paths: Vec<_> =
            with_reports.clone().map(|matched| absolute(&matched.entry.given)).collect();
        let shared = shared_components(&paths, with_reports.map(|matched| matched.glob.as_deref()));
        let mut last: Option<(PathBuf, String)> = None;
        self.into_groups(|file| {
            // Files come folder by folder, so most belong to the run before them.
            let is_inside = |(_, source): &(PathBuf, String)| {
                let below = file.name_bytes().strip_prefix(source.as_bytes());
                below.is_some_and(|below| below.starts_with(b"/"))
            };
            let run = last.take().filter(is_inside).unwrap_or_else(|| {
                let path = absolute(&file.given);
                let below = path.components().count().saturating_sub(shared + 1);
                let run = path.ancestors().nth(below).unwrap_or(&path);
                let given = file.given.ancestors().nth(below).filter(|to| *to != Path::new(""));
                (run.components().collect(), given.unwrap_or(run).to_string_lossy().into_owned())
            });
            last = Some(run.clone());
            (run.0.into_os_string(), run.1)
        })
    }

    /// `run_of` gives a file's run, and that run's name.
    fn into_groups<K: Eq + std::hash::Hash>(
        self,
        mut run_of: impl FnMut(&File) -> (K, String),
    ) -> Sources {
        let new = |source| Group { source, files: Vec::new(), directories: Vec::new() };
        let (mut groups, mut recordings) = (Vec::new(), Vec::new());
        let mut indexes = HashMap::default();
        let mut index_of = |file: &File, groups: &mut Vec<Group>| {
            let (key, source) = run_of(file);
            *indexes.entry(key).or_insert_with(|| {
                groups.push(new(source));
                groups.len() - 1
            })
        };
        for matched in self.matches {
            let first = matched.files.first().unwrap_or(&matched.entry);
            if matched.is_directory && matched.recordings.is_empty() {
                let (name, files) = (matched.entry.name(), matched.files.len());
                let index = index_of(first, &mut groups);
                groups[index].directories.push(Directory { name, part: first.part, files });
            }
            for file in matched.files {
                let index = index_of(&file, &mut groups);
                groups[index].files.push(file);
            }
            recordings.extend(matched.recordings);
        }
        Sources { groups, recordings }
    }
}
