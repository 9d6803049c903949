//! The files of `--output`: checked before any work starts, and written when it is done.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Format, OutputFile};
use crate::app::{self, Context};
use crate::render::{Extent, Layout, html, json, junit, markdown};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: could not be written: {error}\nCheck the path, its permissions and the free space there.", .path.display())]
    Unwritable { path: PathBuf, error: io::Error },
    #[error("{}: --output is one of the inputs, or would be read as one\nWrite it where no input's path reaches.", .0.display())]
    Input(PathBuf),
    #[error(
        "JUnit XML holds one run, which this command does not answer with\nUse it with gate, run or parse, or choose another format."
    )]
    NoJunit,
}

/// Makes sure that the files can be written, and that none is among the `inputs`. Only then are the
/// old ones cleared away, so that none outlives a command that ends without an answer.
pub fn prepare(files: &[OutputFile], inputs: &[PathBuf], context: &Context) -> Result<(), Error> {
    // Only a file that exists can be matched by a directory or a glob.
    let mut made = Vec::new();
    let checked = files.iter().try_for_each(|OutputFile { path, .. }| {
        let is_new = try_out(path).map_err(|error| unwritable(path, error))?;
        made.extend(is_new.then(|| path.canonicalize().ok()).flatten());
        Ok(())
    });
    let paths = files.iter().map(|file| &*file.path);
    let checked = checked.and_then(|()| match app::find_among(paths, inputs, context) {
        Some(path) => Err(Error::Input(path.to_owned())),
        None => Ok(()),
    });
    made.iter().for_each(|path| drop(fs::remove_file(path)));
    checked?;
    files.iter().try_for_each(|file| clear(file).map_err(|error| unwritable(&file.path, error)))
}

/// Opens the file for writing without changing it, or makes it. Returns whether it was made.
fn try_out(path: &Path) -> io::Result<bool> {
    match fs::metadata(path) {
        // Opening a pipe would wait for its reader, and closing it would end that.
        Ok(file) if !file.is_file() && !file.is_dir() => Ok(false),
        Ok(_) => File::options().append(true).open(path).map(|_| false),
        // In a directory, an empty JSON file counts as a report, and one like ours does not.
        Err(_) => create(path)?.write_all(b"{}").map(|()| true),
    }
}

fn clear(OutputFile { path, format }: &OutputFile) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    // Unlike emptying it, this spares an input that is a hard link to it. A file that is mounted
    // into a container cannot be removed.
    if path.is_file() && (path.is_symlink() || fs::remove_file(path).is_err()) {
        File::create(path)?;
    }
    if *format == Format::Junit { junit::write_unjudged(&mut create(path)?) } else { Ok(()) }
}

pub fn write(
    file: &OutputFile,
    answer: &(impl Serialize + Layout),
    extent: Extent,
) -> Result<(), Error> {
    let written = create(&file.path).and_then(|out| write_as(file.format, answer, extent, out));
    written.map_err(|error| unwritable(&file.path, error))
}

/// Any format but the table, which only a terminal has.
pub fn write_as(
    format: Format,
    answer: &(impl Serialize + Layout),
    extent: Extent,
    out: impl Write,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, out);
    match format {
        Format::Json => json::write(answer, &mut out)?,
        Format::Junit => junit::write(
            &answer.merged().ok_or_else(|| io::Error::other(Error::NoJunit))?,
            &mut out,
        )?,
        Format::Html => out.write_all(html::draw(answer).as_bytes())?,
        Format::Markdown | Format::Table => {
            out.write_all(markdown::draw(&answer.document(extent)).as_bytes())?
        }
    }
    out.flush()
}

/// The folders are made each time, since a runner may have cleaned them away.
fn create(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create(path)
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::Unwritable { path: path.to_owned(), error }
}
