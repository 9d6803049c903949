//! A PATH to the files that it stands for.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::found::{File, Found, Glob, Match};
use super::history_names::{is_housekeeping, is_recording};
use super::paths::natural;
use super::workspace::is_inherited;
use super::{Error, Workspace};
use crate::formats::{
    ByContent, ByName, describe_empty_directory, judge_by_content, judge_by_name,
};

/// Which of the recordings in a directory it stands for, beside its reports at any depth.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Any,
    /// Only its own, and only if it has no reports. A build that wrote no report must not be
    /// judged by a history folder that happens to lie below.
    FolderOnly,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    File,
    Directory,
    /// A pipe or a device.
    Stream,
    /// A link to nothing.
    Broken,
}

impl Kind {
    fn flaw(self) -> Option<&'static str> {
        match self {
            Self::File | Self::Directory => None,
            Self::Stream => Some("it is a pipe or a device, and not a file"),
            Self::Broken => Some("it is a link to nothing"),
        }
    }
}

struct Entry {
    file: File,
    kind: Kind,
}

/// The files of `paths`. With `may_lack`, a path that matches nothing is no error.
pub fn find(
    workspace: &Workspace,
    paths: &[PathBuf],
    depth: Depth,
    may_lack: bool,
) -> Result<Found, Error> {
    if paths.is_empty() {
        return Err(Error::request("no path was given", "Name a report, a directory or a glob."));
    }
    let mut found = Found::default();
    for path in paths {
        match expand(workspace, path, depth) {
            Err(Error::NoMatch { .. }) if may_lack => {}
            matches => found.matches.extend(matches?),
        }
    }
    let mut found = found.without_repeats();
    for Match { files, recordings, .. } in &mut found.matches {
        recordings.extend(files.extract_if(.., |file| is_recording(&file.given)));
    }
    Ok(found)
}

/// What `given` matches. Fails if that is no file at all.
fn expand(workspace: &Workspace, given: &Path, depth: Depth) -> Result<Vec<Match>, Error> {
    let Matches { entries, glob, why } = matches(workspace, given, depth)?;
    let mut matched = Vec::new();
    for entry in entries {
        let files = match entry.kind {
            Kind::Directory => files_in(workspace, &entry.file.given, depth)?,
            _ => vec![entry.file.clone()],
        };
        matched.push(Match {
            entry: entry.file,
            is_directory: entry.kind == Kind::Directory,
            files,
            recordings: Vec::new(),
            glob: glob.clone(),
        });
    }
    if matched.iter().all(|matched| matched.files.is_empty()) {
        return Err(workspace.no_match(given, &why));
    }
    Ok(matched)
}

/// The files and directories that one path names.
struct Matches {
    entries: Vec<Entry>,
    glob: Option<Arc<Glob>>,
    /// What to say if they hold no report.
    why: String,
}

fn matches(workspace: &Workspace, given: &Path, depth: Depth) -> Result<Matches, Error> {
    let path = workspace.dir.join(given);
    let real = workspace.resolve(given)?;
    let nothing = |why: &str| Matches { entries: Vec::new(), glob: None, why: why.into() };
    let kind = match fs::metadata(&path) {
        _ if given == Path::new("-") => Kind::Stream,
        _ if given.as_os_str().is_empty() => {
            return Ok(nothing("the path is empty"));
        }
        Ok(metadata) if metadata.is_dir() => Kind::Directory,
        Ok(metadata) if metadata.is_file() => Kind::File,
        Ok(_) => Kind::Stream,
        Err(_) if path.is_symlink() => Kind::Broken,
        Err(_) if has_wildcard(given) => {
            let (entries, glob) = glob(workspace, given)?;
            return Ok(Matches {
                entries,
                glob: Some(Arc::new(glob)),
                why: "no report matches".into(),
            });
        }
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
            return Err(Error::Io { path: given.display().to_string(), error });
        }
        Err(_) => return Ok(nothing("no such file or directory")),
    };
    if kind == Kind::Stream && !workspace.streams {
        return Err(Error::NotAFile { path: given.display().to_string() });
    }
    // A pipe's canonical path, where it has one, cannot be opened.
    let real = if kind == Kind::Stream { path.clone() } else { real };
    // The judged report is worth waiting for. An earlier run is not.
    let may_wait = kind == Kind::Stream && (depth == Depth::FolderOnly || is_inherited(given));
    let flaw = kind.flaw().filter(|_| !may_wait);
    let file = File::new(given.to_owned(), real, path.is_symlink(), flaw);
    Ok(Matches { entries: vec![Entry { file, kind }], glob: None, why: describe_empty_directory() })
}

fn has_wildcard(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().iter().any(|byte| b"*?[".contains(byte))
}

/// glob's own walk follows symlink loops, so only its patterns are used.
fn glob(workspace: &Workspace, given: &Path) -> Result<(Vec<Entry>, Glob), Error> {
    let mut base = PathBuf::new();
    let mut components = given.components().peekable();
    while let Some(literal) = components.next_if(|next| {
        !has_wildcard(next.as_ref()) || workspace.dir.join(&base).join(next).exists()
    }) {
        base.push(literal);
    }
    let parts: Vec<_> = components.map(|part| part.as_os_str().to_string_lossy()).collect();
    let compile = |pattern: &str| {
        Pattern::new(pattern)
            .map_err(|error| Error::Pattern { path: given.display().to_string(), why: error.msg })
    };
    let whole = compile(&parts.join("/"))?;
    let fixed = parts.iter().take_while(|part| *part != "**").map(|part| compile(part));
    let fixed = fixed.collect::<Result<Vec<_>, _>>()?;
    let fixed_components =
        (!fixed.is_empty()).then(|| workspace.dir.join(&base).components().count());
    let glob = Glob { given: given.to_owned(), fixed_components };
    if !workspace.dir.join(&base).is_dir() {
        return Ok((Vec::new(), glob));
    }
    let deepest = if fixed.len() == parts.len() { parts.len() } else { usize::MAX };
    let may_lead_to_match = |relative: &Path| {
        let mut pairs = fixed.iter().zip(relative);
        pairs.all(|(pattern, name)| pattern.matches(&name.to_string_lossy()))
    };
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    // A pattern that ends in a separator matches only directories.
    let wants_directory = given.to_string_lossy().ends_with(std::path::is_separator);
    let is_match = |relative: &Path, kind| {
        may_be_lost_directory(relative, kind, fixed.len().max(1))
            || (kind == Kind::Directory || !wants_directory)
                && whole.matches_with(&relative.to_string_lossy(), options)
    };
    Ok((walk(workspace, &base, deepest, may_lead_to_match, is_match)?, glob))
}

fn files_in(workspace: &Workspace, directory: &Path, depth: Depth) -> Result<Vec<File>, Error> {
    let is_wanted = |relative: &Path, kind| {
        let is_near = || depth == Depth::Any || relative.components().count() == 1;
        may_be_lost_directory(relative, kind, 1)
            || kind != Kind::Directory
                && if is_recording(relative) {
                    is_near()
                } else {
                    judge_by_name(relative) != ByName::Other
                }
    };
    let entries = walk(workspace, directory, usize::MAX, |_| true, is_wanted)?;
    let mut files: Vec<File> = entries.into_iter().map(|entry| entry.file).collect();
    files.retain_mut(|file| {
        let content = content_of(file);
        file.is_blank = content == ByContent::Nothing;
        content != ByContent::Other
    });
    let has_reports = files.iter().any(|file| !is_recording(&file.given) && !file.is_blank);
    if !has_reports || depth == Depth::FolderOnly {
        files.retain(|file| is_recording(&file.given) != has_reports);
    }
    Ok(files)
}

/// Looks into a file whose name does not tell whether it is a report.
fn content_of(file: &File) -> ByContent {
    if judge_by_name(&file.given) != ByName::Unsure || is_recording(&file.given) {
        return ByContent::Report;
    }
    // A pipe is not opened. It is refused later, as is a file that cannot be read.
    let opened = file.flaw.is_none().then(|| fs::File::open(&file.real).ok()).flatten();
    opened.map_or(ByContent::Report, |mut opened| judge_by_content(&mut opened))
}

/// Whether a link to nothing may have stood for a directory of reports. Below `deepest` it is
/// more likely a tool's, as in a virtual environment.
fn may_be_lost_directory(relative: &Path, kind: Kind, deepest: usize) -> bool {
    kind == Kind::Broken
        && relative.extension().is_none()
        && relative.components().count() <= deepest
}

/// What macOS adds to an archive, beside each file and in a folder of its own.
fn is_macos_metadata(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"._") || name == "__MACOSX"
}

/// The wanted entries below `base`, in natural order. Links are followed, but not in circles.
fn walk(
    workspace: &Workspace,
    base: &Path,
    deepest: usize,
    may_lead_on: impl Fn(&Path) -> bool,
    is_wanted: impl Fn(&Path, Kind) -> bool,
) -> Result<Vec<Entry>, Error> {
    let mut entries = Vec::new();
    let real_base = workspace.resolve(base)?;
    let mut followed = foldhash::HashSet::default();
    // Each link to a directory starts a new walk from its target. Every entry's path is then
    // canonical already, which spares a system call for each file.
    let mut walks = vec![(PathBuf::new(), real_base.clone())];
    while let Some((start, real_start)) = walks.pop() {
        let left = deepest - start.components().count();
        let mut walker = WalkDir::new(&real_start).min_depth(1).max_depth(left).into_iter();
        let mut folders = vec![start.clone()];
        while let Some(entry) = walker.next() {
            let entry = entry.map_err(|error| unreadable(base, error))?;
            // The relative path is built up folder by folder: stripping a prefix from each entry
            // would take as long as the walk.
            folders.truncate(entry.depth());
            let relative = joined(folders.last().unwrap_or(&start), entry.file_name().as_ref());
            if entry.file_type().is_dir() {
                folders.push(relative.clone());
            }
            let is_link = entry.path_is_symlink();
            let name = entry.file_name();
            let is_ours = entry.file_type().is_file() && is_housekeeping(name);
            if is_ours || is_macos_metadata(name) || !may_lead_on(&relative) {
                if entry.file_type().is_dir() {
                    walker.skip_current_dir();
                }
                continue;
            }
            let kind = kind_of(&entry);
            let leads_on = is_link && kind == Kind::Directory && entry.depth() < left;
            let wanted = is_wanted(&relative, kind);
            if !wanted && !leads_on {
                continue;
            }
            let given = joined(base, &relative);
            let real = if is_link { workspace.resolve(&given)? } else { entry.path().to_owned() };
            if is_link
                && kind != Kind::Broken
                && (entry.path().starts_with(&real) || real_base.starts_with(&real))
            {
                continue;
            }
            if leads_on && followed.insert(real.clone()) {
                walks.push((relative, real.clone()));
            }
            if wanted {
                let is_link = is_link || !start.as_os_str().is_empty();
                entries.push(Entry { file: File::new(given, real, is_link, kind.flaw()), kind });
            }
        }
    }
    entries.sort_unstable_by(|a, b| natural(a.file.name_bytes(), b.file.name_bytes()));
    Ok(entries)
}

/// `Path::join`, in one allocation.
fn joined(start: &Path, end: &Path) -> PathBuf {
    let mut path = PathBuf::with_capacity(start.as_os_str().len() + 1 + end.as_os_str().len());
    path.extend([start, end]);
    path
}

fn kind_of(entry: &walkdir::DirEntry) -> Kind {
    let kind = |is_dir, is_file| match (is_dir, is_file) {
        (true, _) => Kind::Directory,
        (_, true) => Kind::File,
        _ => Kind::Stream,
    };
    if entry.path_is_symlink() {
        fs::metadata(entry.path()).map_or(Kind::Broken, |to| kind(to.is_dir(), to.is_file()))
    } else {
        kind(entry.file_type().is_dir(), entry.file_type().is_file())
    }
}

fn unreadable(base: &Path, error: walkdir::Error) -> Error {
    Error::Io {
        path: error.path().unwrap_or(base).display().to_string(),
        error: error.into_io_error().unwrap_or_else(|| std::io::ErrorKind::Other.into()),
    }
}
