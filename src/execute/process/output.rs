//! Where a command's output goes, and keeping a copy of the stream that a driver reads.

use std::fs::{File, OpenOptions};
use std::io::{self, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::runners::driver::{Listen, Reprint};

/// How long a stream may stay open and silent once the command has ended. A daemon that it
/// started may hold the stream for ever.
const LINGER: Duration = Duration::from_millis(500);
/// A longer line is shown as it is.
const LONGEST_LINE: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Show {
    AsItIs,
    /// Standard output is for the answer alone.
    OnStandardError,
    /// Nowhere but in this file.
    InFile(PathBuf),
}

impl Show {
    fn stdio(&self) -> io::Result<Stdio> {
        Ok(match self {
            Self::AsItIs => Stdio::inherit(),
            Self::OnStandardError => io::stderr().into(),
            Self::InFile(path) => append(path)?.into(),
        })
    }

    fn writer(&self, stream: Listen) -> io::Result<Box<dyn Write + Send>> {
        Ok(match self {
            Self::AsItIs if stream != Listen::Errors => Box::new(io::stdout()),
            Self::AsItIs | Self::OnStandardError => Box::new(io::stderr()),
            Self::InFile(path) => Box::new(append(path)?),
        })
    }
}

fn append(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).open(path)
}

/// A thread that copies one stream into a file, and shows it as it comes.
pub struct Pump {
    thread: JoinHandle<io::Result<()>>,
    is_waiting: Arc<AtomicBool>,
}

impl Pump {
    /// Sets both of the command's streams.
    pub fn connect(
        command: &mut Command,
        show: &Show,
        listen: Option<(Listen, PathBuf)>,
        reprint: Option<Box<dyn Reprint>>,
    ) -> io::Result<Option<Self>> {
        command.stdout(show.stdio()?).stderr(show.stdio()?);
        let Some((stream, file)) = listen else { return Ok(None) };
        let (reader, writer) = io::pipe()?;
        match stream {
            Listen::Both => command.stdout(writer.try_clone()?).stderr(writer),
            Listen::Errors => command.stderr(writer),
            Listen::Output | Listen::Nothing => command.stdout(writer),
        };
        let (copy, shown) = (File::create(file)?, show.writer(stream)?);
        let is_waiting = Arc::new(AtomicBool::new(false));
        let flag = is_waiting.clone();
        let thread =
            thread::Builder::new().spawn(move || pump(reader, copy, shown, reprint, &flag))?;
        Ok(Some(Self { thread, is_waiting }))
    }

    /// Waits for the rest of the stream. An error means that its copy is incomplete.
    pub fn finish(self) -> io::Result<()> {
        let (nap, mut silent) = (Duration::from_millis(1), Duration::ZERO);
        while !self.thread.is_finished() {
            if silent >= LINGER {
                return Ok(());
            }
            thread::sleep(nap);
            // Time spent on a slow reader of our own output does not count.
            silent += nap * u32::from(self.is_waiting.load(Ordering::Relaxed));
        }
        self.thread.join().unwrap_or(Err(io::ErrorKind::Other.into()))
    }
}

fn pump(
    mut from: PipeReader,
    mut copy: File,
    mut shown: Box<dyn Write + Send>,
    mut reprint: Option<Box<dyn Reprint>>,
    is_waiting: &AtomicBool,
) -> io::Result<()> {
    let (mut buffer, mut held, mut copied) = (vec![0; 64 << 10], Vec::new(), Ok(()));
    loop {
        is_waiting.store(true, Ordering::Relaxed);
        let read = match from.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => &buffer[..result?],
        };
        is_waiting.store(false, Ordering::Relaxed);
        copied = copied.and_then(|()| copy.write_all(read));
        let mut text = String::new();
        if let Some(reprint) = &mut reprint {
            held.extend_from_slice(read);
            let whole =
                memchr::memrchr(b'\n', read).map_or(0, |at| held.len() - read.len() + at + 1);
            let whole =
                if read.is_empty() || held.len() > LONGEST_LINE { held.len() } else { whole };
            let lines = String::from_utf8_lossy(&held[..whole]);
            lines.split_inclusive('\n').for_each(|line| reprint.line(line, &mut text));
            held.drain(..whole);
            if read.is_empty() {
                reprint.end(&mut text);
            }
        }
        // If nobody reads our output any more, the tests must still run.
        let _ = shown
            .write_all(if reprint.is_some() { text.as_bytes() } else { read })
            .and_then(|()| shown.flush());
        if read.is_empty() {
            return copied;
        }
    }
}
