//! Standard output and standard error. A closed pipe is no failure to write.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::AutoStream;
use clap::ColorChoice;
use owo_colors::{OwoColorize, Style};
use serde::Serialize;

use super::args::{Format, OutputArgs, OutputFile};
use super::files;
use crate::execute;
use crate::render::terminal::{self, Terminal};
use crate::render::{Extent, Layout, guard};
use crate::text::Masked;

/// Longer lines are hard to read, however wide the terminal.
const WIDEST: u16 = 120;

pub struct Console {
    pub terminal: Terminal,
    choice: anstream::ColorChoice,
    is_cut_short: AtomicBool,
}

impl Console {
    pub fn new(color: ColorChoice) -> Self {
        let choice = match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        let stdout = AutoStream::new(io::stdout(), choice);
        let size = terminal_size::terminal_size_of(io::stdout());
        let terminal = Terminal {
            width: size.map_or(80, |(width, _)| width.0.min(WIDEST)),
            color: stdout.current_choice() != anstream::ColorChoice::Never,
        };
        Self { terminal, choice, is_cut_short: AtomicBool::new(false) }
    }

    /// Some of standard output or of an output file could not be written.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short.load(Ordering::Relaxed)
    }

    pub fn answer(&self, answer: &(impl Serialize + Layout), output: &OutputArgs, all: bool) {
        let extent = output.extent(all);
        self.write_files(answer, &output.files, extent);
        match output.printed() {
            Format::Table => self.print(&terminal::draw(&answer.document(extent), self.terminal)),
            format => self.check(files::write_as(format, answer, extent, io::stdout().lock())),
        }
    }

    /// The same, for the answer that the process ends with. Freeing a large one piece by piece would take
    /// a tenth of the whole time, and the system takes it all back at once.
    pub fn last_answer(&self, answer: impl Serialize + Layout, output: &OutputArgs, all: bool) {
        self.answer(&answer, output, all);
        std::mem::forget(answer);
    }

    pub fn write_files(
        &self,
        answer: &(impl Serialize + Layout),
        files: &[OutputFile],
        extent: Extent,
    ) {
        for error in files.iter().filter_map(|file| files::write(file, answer, extent).err()) {
            self.is_cut_short.store(true, Ordering::Relaxed);
            self.error(&error.to_string());
        }
    }

    pub fn print(&self, text: &str) {
        let mut out = AutoStream::new(io::stdout().lock(), self.choice);
        self.check(out.write_all(text.as_bytes()).and_then(|()| out.flush()));
    }

    pub fn error(&self, message: &str) {
        self.say("error", Style::new().red(), message);
    }

    pub fn warn(&self, message: &str) {
        self.say("warning", Style::new().yellow(), message);
    }

    pub fn progress(&self, message: &str) {
        self.say("mcp-qa", Style::new().cyan(), message);
    }

    fn say(&self, label: &str, style: Style, message: &str) {
        let message = guard::visible(&Masked::new(message)).replace('\n', "\n  ");
        let mut text = format!("{}: {message}\n", label.style(style.bold()));
        // In a log, a message stays on one line, where a search finds it.
        if let Some((width, _)) = terminal_size::terminal_size_of(io::stderr()) {
            let options = textwrap::Options::new(width.0.into())
                .subsequent_indent("  ")
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .break_words(false);
            text = text.lines().map(|line| textwrap::fill(line, &options) + "\n").collect();
        }
        let text = guard::defuse(&text);
        let _ = AutoStream::new(io::stderr().lock(), self.choice).write_all(text.as_bytes());
    }

    /// A closed pipe means that the reader has seen enough.
    fn check(&self, written: io::Result<()>) {
        match written {
            Err(error)
                if error.kind() != io::ErrorKind::BrokenPipe
                    && !self.is_cut_short.swap(true, Ordering::Relaxed) =>
            {
                let advice = "Check where it goes, and the free space there.";
                self.error(&format!("standard output is incomplete: {error}\n{advice}"));
            }
            _ => {}
        }
    }
}

/// Prints help, or an error that may quote any argument.
pub fn usage(error: &clap::Error) {
    let arguments =
        Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    // Without `--`, the test command's words are taken for ours.
    execute::learn_secrets(&arguments);
    let plain = error.to_string();

    let safe = guard::defuse(&guard::visible(&Masked::prose(&plain)));
    let has_escapes = arguments.iter().any(|argument| argument.contains('\x1b'));
    let _ = if error.use_stderr() && (has_escapes || safe != plain) {
        io::stderr().write_all(safe.as_bytes())
    } else {
        error.print()
    };
}
