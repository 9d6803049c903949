//! TAP, the Test Anything Protocol, in versions 12 to 14.

mod diagnosis;
mod entry;
mod line;
mod remark;
mod tree;
mod verdict;

use self::entry::Entry;
use self::line::{Line, Point, closing_count};
use self::tree::Tree;
use self::verdict::Verdict;
use super::builder::Builder;
use super::error::{Cause, DEEPEST};
use super::format::{Format, Read};
use super::lines::{Lines, check_for_xml_report, first_line, starts_xml_report};
use super::source::Source;
use crate::model::{Code, Problem};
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
    let first = first_line(text).utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let first = clean(first);
    let (indent, first) = split_indent(&first);
    indent % INDENT == 0
        && matches!(
            Line::parse(first),
            Line::Version | Line::Plan(_) | Line::Point(_) | Line::BailOut(_)
        )
}

struct Reader<'b> {
    tree: Tree<'b>,
    formats: &'b [Format],
    has_version: bool,
    /// The last test point, about which more may be said.
    last: Option<Entry>,
    /// The indentation of the YAML block that is open.
    block: Option<usize>,
    /// The parents that came before their subtests, and wait for their closing brace.
    braced: Vec<Entry>,
    /// A count of tests or passes came after the last test point.
    is_in_totals: bool,
    /// The last test point was a bare `ok`, so another is no harness's verdict.
    has_bare_points: bool,
    last_verdict: Option<Verdict>,
    /// The number of the last test point, if it started with one of testem's words.
    worded_number: Option<usize>,
}

fn read(source: &mut Source, builder: &mut Builder, formats: &[Format]) -> Result<(), Cause> {
    let tree = Tree::new(builder);
    let mut reader = Reader {
        tree,
        formats,
        has_version: false,
        last: None,
        block: None,
        braced: Vec::new(),
        is_in_totals: false,
        has_bare_points: false,
        last_verdict: None,
        worded_number: None,
    };
    let mut lines = Lines::new(source);
    while let Some(line) = lines.next()? {
        reader.take(line.text)?;
        if reader.ends_before(lines.ahead()?) {
            break;
        }
    }
    if !reader.tree.builder.is_confirmed() {
        return Ok(());
    }
    reader.add_last()?;
    while let Some(parent) = reader.braced.pop() {
        reader.tree.interrupted("a group of subtests never ended".into());
        reader.tree.add(parent)?;
    }
    reader.tree.finish()
}

impl Reader<'_> {
    /// Whether another report may start at the line `ahead`. Inside a stream, a test printed it.
    fn ends_before(&self, ahead: &[u8]) -> bool {
        if self.block.is_some() || ahead.trim_ascii_start().starts_with(b"#") {
            return false;
        }
        // A stray `ok` in a program's output must not swallow the report behind it.
        let is_only_output = !self.has_version && !self.tree.has_plan();
        let is_complete = self.tree.is_complete(usize::from(self.last.is_some()));
        let may_start_text = ahead.starts_with(b"{") || ahead.starts_with(b"FAIL\t");
        (is_complete || !self.tree.builder.is_confirmed()) && may_start_text
            || (is_complete || is_only_output)
                && starts_xml_report(ahead, self.formats)
                && !is_start(ahead)
    }

    fn take(&mut self, line: &str) -> Result<(), Cause> {
        let line = clean(line);
        let (indent, text) = split_indent(&line);
        if self.take_block_line(indent, text) || self.take_verdict(line.trim_end())? {
            return Ok(());
        }
        let (depth, line) = (indent / INDENT, Line::parse(text));
        if line.is_surely_tap() {
            self.tree.builder.confirm()?;
        }
        match line {
            Line::BailOut(reason) => {
                self.tree.interrupted(brief(&format!("the runner bailed out. {reason}")))
            }
            Line::Comment(comment) if comment.starts_with("Subtest") => self.add_last()?,
            // Perl's words for a script that died after its last test.
            Line::Comment(comment) if comment.starts_with("Looks like your test exited with ") => {
                self.tree.interrupted(brief(comment));
            }
            Line::Comment(comment) => {
                if indent == 0 {
                    self.take_count(comment);
                }
                self.last.iter_mut().for_each(|last| last.read_comment(comment))
            }
            Line::Version if indent == 0 => {
                self.add_last()?;
                self.has_version = true;
                self.tree.begin_stream();
            }
            Line::Plan(points) if indent % INDENT == 0 => {
                self.leave_last(depth)?;
                self.tree.plan(depth, points)?;
            }
            Line::Point(mut point) if indent % INDENT == 0 && self.is_result(indent, &point) => {
                // If a real test point takes its number, a test printed that line.
                self.last.take_if(|_| {
                    depth == 0 && self.worded_number.is_some_and(|it| point.number == Some(it))
                });
                self.worded_number = point.number.filter(|_| point.is_worded);
                self.leave_last(depth)?;
                if !self.has_version && !point.has_dash {
                    point.take_time_from_description();
                }
                self.last = Some(Entry::new(depth, &point));
                self.is_in_totals = false;
                self.has_bare_points = point.number.is_none() && point.text.is_empty();
            }
            Line::ClosingBrace
                if self.braced.last().is_some_and(|open| open.depth * INDENT == indent) =>
            {
                self.add_last()?;
                self.last = self.braced.pop();
            }
            _ => {
                check_for_xml_report(text, self.formats, self.tree.builder);
                // mocha indents a failure's text, and has no block.
                self.last.iter_mut().filter(|_| indent > 0).for_each(|last| last.read_text(text));
            }
        }
        Ok(())
    }

    /// A test may print `skip 2 files`, and that must not meet a plan in place of a lost test. testem
    /// numbers its lines in order, and writes its plan last and a time after the browser.
    fn is_result(&self, indent: usize, point: &Point) -> bool {
        let (has_plan, points) = self.tree.progress();
        let next = points + usize::from(self.last.is_some()) + 1;
        !point.is_worded
            || indent == 0
                && point.number == Some(next)
                && (!has_plan || point.text.contains("] - "))
    }

    /// Whether the line is a harness's own.
    fn take_verdict(&mut self, line: &str) -> Result<bool, Cause> {
        let Some(verdict) = Verdict::parse(line) else { return Ok(false) };
        let is_complete = self.tree.is_complete(usize::from(self.last.is_some()));
        let is_other = match verdict {
            Verdict::Passed => self.has_bare_points || !is_complete,
            Verdict::SubtestsFailed => !is_complete,
            Verdict::RunFailed => self.last_verdict != Some(Verdict::Totals),
            Verdict::Exited | Verdict::Broke | Verdict::Totals => false,
        };
        if is_other {
            return Ok(false);
        }
        if verdict == Verdict::RunFailed {
            self.tree.declare_any_failure();
        } else if verdict != Verdict::Totals {
            self.add_last()?;
            let has_failure = self.tree.end_program();
            if verdict == Verdict::Broke || verdict == Verdict::Exited && !has_failure {
                let message =
                    format!("a test program failed outside any test: {}", brief(line.trim()));
                self.tree.builder.problem_unless_known(Problem::new(Code::SuiteError, message));
            }
        }
        self.last_verdict = Some(verdict);
        Ok(true)
    }

    /// Ahead of the plan, or by itself, `# fail 1` may be what a test printed in Node, or its title in
    /// tape.
    fn take_count(&mut self, comment: &str) {
        let has_ended = self.tree.is_complete(usize::from(self.last.is_some()));
        match closing_count(comment) {
            Some(("fail", count)) if self.is_in_totals => self.tree.declare_failures(count),
            Some(("tests" | "pass", _)) => self.is_in_totals = has_ended,
            _ => {}
        }
    }

    /// Whether the line belongs to a YAML block, in which an `ok` is only text.
    fn take_block_line(&mut self, indent: usize, text: &str) -> bool {
        let Some(last) = &mut self.last else { return false };
        match self.block {
            Some(block) if text.trim_end() == "..." && indent <= block => self.block = None,
            Some(_) if text.is_empty() => {}
            Some(block) if indent >= block => last.diagnosis.read(indent, text, !last.is_ok),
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

    /// A plan or a test point follows at `depth`.
    fn leave_last(&mut self, depth: usize) -> Result<(), Cause> {
        let Some(mut parent) = self.last.take_if(|last| last.has_brace && last.depth < depth)
        else {
            return self.add_last();
        };
        parent.has_brace = false;
        self.braced.push(parent);
        if self.braced.len() > DEEPEST { Err(Cause::TooDeep) } else { Ok(()) }
    }

    fn add_last(&mut self) -> Result<(), Cause> {
        self.last.take().map_or(Ok(()), |last| self.tree.add(last))
    }
}

fn split_indent(line: &str) -> (usize, &str) {
    let text = line.trim_start_matches(' ');
    (line.len() - text.len(), text)
}
