//! Files to runs, in parallel, with every id in one arena.

use std::fs;
use std::io::{self, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3;

use super::found::Directory;
use super::{Error, File, Group};
use crate::assemble::{
    Repeats, compare_unread_failures, count_once, fold_retries, note_closing_hooks,
};
use crate::formats::{self, Document};
use crate::model::{Code, Ids, Level, Problem, Report, Run};
use crate::parallel::Pool;

/// Follows the reading, and may stop it or the work that follows.
pub trait Watch: Sync {
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Announces more bytes to read. They are counted on demand, as that takes a system call for
    /// each file.
    fn expect(&self, _bytes: &dyn Fn() -> u64) {}

    fn advance(&self, _bytes: u64) {}
}

impl Watch for () {}

pub struct Reader<'a> {
    watch: &'a dyn Watch,
    repeats: Repeats,
    /// Whether to hash each report's bytes.
    pub digests: bool,
    ids: Mutex<Ids>,
    pub pool: Pool,
}

impl<'a> Reader<'a> {
    pub fn new(watch: &'a dyn Watch, repeats: Option<Repeats>) -> Self {
        Self {
            watch,
            repeats: repeats.unwrap_or_default(),
            digests: true,
            ids: Mutex::default(),
            pool: Pool::default(),
        }
    }

    pub fn ids(&self) -> MutexGuard<'_, Ids> {
        self.ids.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_ids(self) -> Ids {
        self.ids.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads each group, in their order. Only what `keep` makes of a run stays in memory.
    pub fn read<T: Send>(
        &self,
        groups: &[Group],
        keep: impl Fn(Run) -> Result<T, Error> + Sync,
    ) -> Vec<Result<T, Error>> {
        self.announce(groups.iter().flat_map(|group| &group.files));
        self.pool.map(groups, |group| self.reports(group).and_then(&keep))
    }

    /// Tells the watch that these are about to be read whole.
    pub fn announce<'f>(&self, files: impl Iterator<Item = &'f File> + Clone) {
        let size = |file: &File| fs::metadata(&file.real).map_or(0, |file| file.len());
        self.watch.expect(&|| files.clone().map(size).sum());
    }

    fn reports(&self, Group { source, files, directories }: &Group) -> Result<Run, Error> {
        let mut run = Run::default();
        let mut files_without_results: HashMap<usize, usize> = HashMap::default();
        for (file, result) in files.iter().zip(self.pool.map(files, |file| self.report(file))) {
            match result? {
                Ok(report) => run.reports.push(report),
                Err(problem) => {
                    *files_without_results.entry(file.part).or_default() +=
                        usize::from(matches!(problem.code, Code::NotAReport | Code::EmptyReport));
                    run.problems.push(problem);
                }
            }
        }
        // A shard that dies may still leave its coverage, or the empty target of a redirection.
        let holds_no_report = |directory: &&Directory| {
            directory.files == files_without_results.get(&directory.part).copied().unwrap_or(0)
        };
        run.problems.extend(directories.iter().filter(holds_no_report).map(dead_shard));
        if run.reports.len() > 1 {
            count_once(&mut run, &self.ids());
        }
        if !run.problems.is_empty() {
            compare_unread_failures(&mut run, &self.ids());
        }
        run.info.source.clone_from(source);
        run.info.started = run.reports.iter().filter_map(|report| report.started).min();
        Ok(run)
    }

    /// The report, or the problem with a sound file that is no report.
    fn report(&self, file: &File) -> Result<Result<Report, Problem>, Error> {
        let source = file.name();
        if file.is_blank {
            return Ok(
                Err(Problem::new(Code::EmptyReport, "the file is empty").in_report(&source)),
            );
        }
        let (document, digest) = self.with_bytes(file, formats::read)?;
        let (mut report, ids) = match document {
            Err(error) => return Err(Error::Report { path: source, error }),
            Ok(Document::Report(read)) => *read,
            Ok(Document::Skipped(problem)) => return Ok(Err(problem.in_report(&source))),
        };
        if self.repeats == Repeats::Retries {
            fold_retries(&mut report);
        }
        self.adopt(std::slice::from_mut(&mut report), ids, file);
        let stamped_digest = (self.digests && report.started.is_some()).then_some(digest as u64);
        Ok(Ok(Report { source, digest, stamped_digest, ..report }))
    }

    /// Takes the `ids` of the reports in `file` into the arena.
    pub fn adopt(&self, reports: &mut [Report], ids: Ids, file: &File) {
        reports.iter_mut().for_each(|report| note_closing_hooks(report, &ids));
        let numbers = self.ids().adopt(ids);
        for report in reports {
            report.part = file.part;
            if let Some(numbers) = &numbers {
                report.renumber(numbers);
            }
        }
    }

    /// What `parse` makes of the file, and the digest of the bytes that it read.
    pub fn with_bytes<T>(
        &self,
        file: &File,
        parse: fn(&mut (dyn Read + Send)) -> T,
    ) -> Result<(T, u128), Error> {
        if let Some(why) = file.flaw {
            return Err(Error::Unreadable { path: file.name(), why });
        }
        let inner: Box<dyn Read + Send> = if file.given.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            let opened = fs::File::open(&file.real);
            Box::new(opened.map_err(|error| Error::Io { path: file.name(), error })?)
        };
        let hasher = self.digests.then(Box::<Xxh3>::default);
        let mut bytes = Watched { inner, watch: self.watch, hasher };
        let parsed = parse(&mut bytes);
        if self.watch.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok((parsed, bytes.hasher.map_or(0, |hasher| hasher.digest128())))
    }
}

fn dead_shard(directory: &Directory) -> Problem {
    let message = format!(
        "{}: look for a shard that died, or narrow the path",
        formats::describe_empty_directory()
    );
    let problem = Problem::new(Code::EmptyReport, message).in_report(&directory.name);
    Problem { level: Level::Deny, ..problem }
}

struct Watched<'a> {
    inner: Box<dyn Read + Send>,
    watch: &'a dyn Watch,
    hasher: Option<Box<Xxh3>>,
}

impl Read for Watched<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.watch.is_cancelled() {
            return Err(io::Error::other("cancelled"));
        }
        let read = self.inner.read(into)?;
        self.watch.advance(read as u64);
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&into[..read]);
        }
        Ok(read)
    }
}
