//! TAP, the Test Anything Protocol, in versions 12 to 14.

mod diagnosis;
mod line;
mod tree;

use self::diagnosis::Diagnosis;
use self::line::{Line, Point};
use self::tree::{Entry, Tree};
use super::builder::Builder;
use super::complaint::Part;
use super::error::{Cause, DEEPEST};
use super::format::{Format, Read};
use super::lines::Lines;
use super::source::Source;
use super::values;
use crate::runners::clean;
use crate::text::brief;

pub const FORMAT: Format = Format {
    name: "TAP",
    extensions: &["tap"],
    is_start: |start| is_start(start.text),
    read: Read::Text(read),
    openings: &[],
    insides: &[],
};

/// Each level of subtests is indented this much further.
const INDENT: usize = 4;

fn is_start(text: &[u8]) -> bool {
    let first = text.split(|byte| *byte == b'\n').next().unwrap_or(text);
    let first = first.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let (indent, first) = split_indent(first);
    indent % INDENT == 0
        && matches!(
            Line::parse(first),
            Line::Version | Line::Plan(_) | Line::Point(_) | Line::BailOut(_)
        )
}

struct Reader<'b> {
    tree: Tree<'b>,
    has_version: bool,
    /// The last test point, about which more may be said.
    last: Option<Entry>,
    /// The indentation of the YAML block that is open.
    block: Option<usize>,
    /// The parents that came before their subtests, and wait for their closing brace.
    braced: Vec<Entry>,
}

fn read(source: &mut Source, builder: &mut Builder) -> Result<(), Cause> {
    builder.confirm()?;
    let tree = Tree::new(builder);
    let mut reader =
        Reader { tree, has_version: false, last: None, block: None, braced: Vec::new() };
    let mut lines = Lines::new(source);
    while let Some(line) = lines.next()? {
        reader.take(line.text)?;
        if reader.ends_before(lines.ahead()?) {
            break;
        }
    }
    reader.add_last()?;
    while let Some(parent) = reader.braced.pop() {
        reader.tree.interrupted(format!("\"{}\" never ended", brief(&parent.name)));
        reader.tree.add(parent)?;
    }
    reader.tree.finish();
    Ok(())
}

impl Reader<'_> {
    /// Whether another report may start at the line `ahead`. Inside a stream, a test printed it.
    fn ends_before(&self, ahead: &[u8]) -> bool {
        let may_start = ahead.first().is_some_and(|first| b"<{F".contains(first));
        // A stray `ok` in a program's output must not swallow the XML behind it.
        let is_only_output = || {
            !self.has_version
                && !self.tree.has_plan()
                && (ahead.starts_with(b"<?xml") || ahead.starts_with(b"<testsuite"))
        };
        may_start && (self.tree.is_complete(usize::from(self.last.is_some())) || is_only_output())
    }

    fn take(&mut self, line: &str) -> Result<(), Cause> {
        let line = clean(line);
        let (indent, text) = split_indent(&line);
        if self.take_block_line(indent, text) {
            return Ok(());
        }
        let depth = indent / INDENT;
        match Line::parse(text) {
            Line::BailOut(reason) => {
                self.tree.interrupted(brief(&format!("the runner bailed out. {reason}")));
            }
            Line::Comment(comment) if comment.starts_with("Subtest") => self.add_last()?,
            Line::Comment(comment) => {
                let failed = self.last.as_mut().filter(|last| last.outcome.is_red());
                if let Some(failed) = failed.filter(|last| !last.diagnosis.has_block) {
                    failed.diagnosis.say(Part::Trace, comment);
                }
            }
            _ if indent % INDENT != 0 => {}
            Line::Version if depth == 0 => {
                self.add_last()?;
                self.has_version = true;
                self.tree.begin_stream();
            }
            Line::Plan(points) => {
                self.add_last()?;
                self.tree.plan(depth, points)?;
            }
            Line::Point(point) => self.take_point(depth, point)?,
            Line::ClosingBrace if self.braced.last().is_some_and(|open| open.depth == depth) => {
                self.add_last()?;
                self.last = self.braced.pop();
            }
            Line::ClosingBrace | Line::Version | Line::Other => {}
        }
        Ok(())
    }

    /// Whether the line belongs to a YAML block, in which an `ok` is only text.
    fn take_block_line(&mut self, indent: usize, text: &str) -> bool {
        let Some(last) = &mut self.last else { return false };
        match self.block {
            Some(block) if text.trim_end() == "..." && indent <= block => self.block = None,
            Some(_) if text.is_empty() => {}
            Some(block) if indent >= block => {
                last.diagnosis.read(indent, text, last.outcome.is_red())
            }
            None if text.trim_end() == "---"
                && indent > last.depth * INDENT
                && !last.diagnosis.has_block =>
            {
                (self.block, last.diagnosis.has_block) = (Some(indent), true);
            }
            _ => {
                self.block = None;
                return false;
            }
        }
        true
    }

    fn take_point(&mut self, depth: usize, mut point: Point) -> Result<(), Cause> {
        self.add_last()?;
        if !self.has_version && !point.has_dash {
            point.take_time_from_description();
        }
        let mut diagnosis = Diagnosis::default();
        if !point.reason.is_empty() {
            diagnosis.say(Part::Message, point.reason);
        }
        let mut name = values::label(point.description).into_owned();
        if name.contains('\\') {
            name = name
                .split(r"\\")
                .map(|piece| piece.replace(r"\#", "#"))
                .collect::<Vec<_>>()
                .join(r"\");
        }
        let Point { number, outcome, seconds, .. } = point;
        let entry = Entry { depth, number, name, outcome, seconds, diagnosis };
        if !point.opens_brace {
            self.last = Some(entry);
        } else if self.braced.len() < DEEPEST {
            self.braced.push(entry);
        } else {
            return Err(Cause::TooDeep);
        }
        Ok(())
    }

    fn add_last(&mut self) -> Result<(), Cause> {
        let Some(last) = self.last.take() else { return Ok(()) };
        self.tree.add(Entry { seconds: last.seconds.or(last.diagnosis.seconds), ..last })
    }
}

fn split_indent(line: &str) -> (usize, &str) {
    let text = line.trim_start_matches(' ');
    (line.len() - text.len(), text)
}
