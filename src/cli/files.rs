//! The files of `--output`: checked before any work starts, and written when it is done.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::{Format, OutputFile};
use super::error::Error;
use crate::answer::SCHEMA_VERSION;
use crate::commands::{self, Context};
use crate::history;
use crate::render::{Extent, Layout, html, json, junit, markdown};

/// The first line of a file in Markdown, unless a gate's verdict shows that it is ours.
const MARKDOWN_SIGN: &str = "<!-- Written by mcp-qa -->\n";

/// If one of the `files` lies in the `history` folder, the store must be the one to create that folder.
/// It takes a folder that already exists for the user's own, and adds no `.gitignore` there.
pub fn create_history_before_outputs(
    files: &[OutputFile],
    history: Option<PathBuf>,
    context: &Context,
) {
    let real = |path: &Path| context.workspace.resolve(path).ok();
    let Some(history) = history.as_deref().and_then(real) else { return };
    if files.iter().filter_map(|file| real(file.path.parent()?)).any(|it| it.starts_with(&history))
    {
        // Checking the output file gives the error.
        let _ = history::create_folder(&history);
    }
}

/// Makes sure that the files can be written, and that none is among the `inputs`. Our earlier answers
/// are cleared away even if another file does not pass, so that none outlives a command that ends
/// without an answer. Anyone else's file stays until there is one.
pub fn prepare(
    files: &[OutputFile],
    inputs: Result<Vec<PathBuf>, commands::Error>,
    context: &Context,
) -> Result<(), Error> {
    // Only a file that exists can be matched by a directory or a glob.
    let tried: Vec<_> = files.iter().map(|file| check_writable(&file.path)).collect();
    let read = inputs.and_then(|inputs| commands::files_of(&inputs, context));
    let prepare = |(file, tried): (&OutputFile, io::Result<bool>)| {
        let path = &file.path;
        let is_new = tried.map_err(|error| unwritable(path, error))?;
        let real = context.workspace.resolve(path).unwrap_or(path.clone());
        if is_new {
            let _ = fs::remove_file(&real);
        }
        match &read {
            Ok(read) if read.contains(&real) => Err(Error::OutputIsInput(path.clone())),
            _ if is_new || is_our_answer(file) => {
                clear(file).map_err(|error| unwritable(path, error))
            }
            Ok(_) => Ok(()),
            Err(cause) => Err(Error::MayBeInput { path: path.clone(), cause: cause.to_string() }),
        }
    };
    files.iter().zip(tried).map(prepare).fold(Ok(()), Result::and)
}

/// After a usage error the inputs are not known. So of the files that `words` name for an output,
/// only those are cleared that hold an earlier answer and are not named for anything else.
pub fn clear_earlier_answers(words: &[OsString]) {
    let words: Vec<&str> =
        words.iter().filter_map(|word| word.to_str()).take_while(|word| *word != "--").collect();
    let is_output = |index: &usize| *index > 0 && words[index - 1] == "--output";
    let (apart, others): (Vec<usize>, Vec<usize>) = (0..words.len()).partition(is_output);
    let joined = words.iter().filter_map(|word| word.strip_prefix("--output="));
    let paths = apart.into_iter().map(|index| words[index]).chain(joined);
    let paths = paths.filter(|path| others.iter().all(|other| words[*other] != *path));
    for file in paths.flat_map(|path| OutputFile::at(path.into())).filter(is_our_answer) {
        let _ = clear(&file);
    }
}

/// Whether the file holds an answer of ours, in the format that its name says.
pub fn is_ours(path: &Path) -> bool {
    OutputFile::at(path.into()).is_ok_and(|file| is_our_answer(&file))
}

fn is_our_answer(OutputFile { path, format }: &OutputFile) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    let start = String::from_utf8_lossy(&start);
    is_read
        && match format {
            Format::Junit => start.contains("<testsuites name=\"mcp-qa\""),
            Format::Html => start.contains("<meta name=\"generator\" content=\"mcp-qa\">"),
            Format::Markdown | Format::Table => {
                start.starts_with(MARKDOWN_SIGN) || starts_with_verdict(&start)
            }
            // Other tools' files begin with a `schema_version` too. Each of our answers has problems.
            Format::Json => {
                start.starts_with(&format!("{{\n  \"schema_version\": {SCHEMA_VERSION},\n"))
                    && fs::read_to_string(path).is_ok_and(|all| all.contains("\n  \"problems\": ["))
            }
        }
}

fn starts_with_verdict(markdown: &str) -> bool {
    matches!(markdown.lines().next(), Some("## ✅ PASS: quality gate" | "## ❌ FAIL: quality gate"))
}

/// Opens the file for writing without changing it, or makes it. Returns whether it was made.
fn check_writable(path: &Path) -> io::Result<bool> {
    // First, since `new/../report.xml` names no file until `new` is there.
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::metadata(path) {
        // Opening a pipe would wait for its reader, and closing it would end that.
        Ok(file) if !file.is_file() && !file.is_dir() => Ok(false),
        Ok(_) => File::options().append(true).open(path).map(|_| false),
        // In a directory, an empty JSON file counts as a report, and one like ours does not.
        Err(_) => File::create(path)?.write_all(b"{}").map(|()| true),
    }
}

fn clear(OutputFile { path, format }: &OutputFile) -> io::Result<()> {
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
    let draw = |out: &mut dyn Write| match file.format {
        Format::Markdown => {
            let text = markdown::draw(&answer.document(extent));
            write!(out, "{}{text}", if starts_with_verdict(&text) { "" } else { MARKDOWN_SIGN })
        }
        format => write_as(format, answer, extent, out),
    };
    let has_content = fs::metadata(&file.path).is_ok_and(|old| old.is_file() && old.len() > 0);
    let written = match has_content && !is_our_answer(file) {
        true => replace(&file.path, draw),
        false => create(&file.path).and_then(|mut out| draw(&mut out)),
    };
    written.map_err(|error| unwritable(&file.path, error))
}

/// Puts a whole file in the place of someone else's, which so outlives a full disk or a kill.
fn replace(path: &Path, draw: impl Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};

    let real = path.canonicalize()?;
    let swap = || {
        let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
        draw(new.as_file_mut())?;
        new.as_file().set_permissions(fs::metadata(&real)?.permissions())?;
        new.persist(&real).map(drop).map_err(io::Error::from)
    };
    swap().or_else(|error| match error.kind() {
        // The file is mounted into a container, or is all that we may write in its folder.
        PermissionDenied | ReadOnlyFilesystem | ResourceBusy => draw(&mut File::create(&real)?),
        _ => Err(error),
    })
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
