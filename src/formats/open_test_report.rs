//! The JUnit Platform's open test report, as events or as a tree. Only its failures are read, to be
//! compared with the JUnit XML that is written beside it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::builder::bounded;
use super::error::Cause;
use super::excerpt::Excerpt;
use super::format::Start;
use super::tally::check_failures;
use super::xml::{Content, Elements, Scanner, Tag, walk};
use crate::model::{Code, Problem, UnreadFailure};

/// Its namespace may lie beyond the look-ahead, so the usual prefixes count too.
pub fn is_start(start: &Start) -> bool {
    matches!(start.root, b"events" | b"execution") && start.holds("schemas.opentest4j.org")
        || [&b"<e:events"[..], b"<h:execution"].iter().any(|root| start.text.starts_with(root))
}

/// The failures in the root that starts here.
pub fn read(scanner: &mut Scanner) -> Result<Vec<UnreadFailure>, Cause> {
    let mut reader = Reader::default();
    walk(scanner, &mut reader)?;
    // What started and never finished did not pass.
    reader.failures.extend(reader.running.into_values().map(Node::into_failure));
    Ok(reader.failures)
}

/// The problem that the file raises, unless JUnit XML beside it shows the same `failures`.
pub fn problem(failures: Vec<UnreadFailure>) -> Problem {
    if failures.is_empty() {
        let message = "this open test report is not counted, and shows no failure";
        return Problem::new(Code::NotAReport, message);
    }
    let message = "this open test report, which is not counted, shows a failure";
    Problem { unread_failures: failures, ..Problem::new(Code::UnreadFailure, message) }
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    /// An event after which its node is still running.
    Event,
    /// A node's last event, or a node of the tree.
    Ending,
    LegacyName,
    Type,
    Other,
}

/// A test, or a container of them. What is not known is empty.
#[derive(Default)]
struct Node {
    id: String,
    display_name: Arc<str>,
    legacy_name: Arc<str>,
    method: Arc<str>,
    /// The class that declares its method, which the class that runs it may inherit.
    method_class: Arc<str>,
    /// These three are its parent's, unless it is a class itself.
    class: Arc<str>,
    class_display_name: Arc<str>,
    outermost_class: Arc<str>,
    parent_display_name: Arc<str>,
    parent_legacy_name: Arc<str>,
    is_container: bool,
    has_failed: bool,
}

impl Node {
    fn child(&mut self) -> Self {
        self.is_container = true;
        Self {
            class: self.class.clone(),
            class_display_name: self.class_display_name.clone(),
            outermost_class: self.outermost_class.clone(),
            parent_display_name: bounded(&self.display_name),
            parent_legacy_name: bounded(&self.legacy_name),
            ..Self::default()
        }
    }

    /// The console launcher writes the legacy name, and Gradle the display name. Surefire writes the
    /// legacy name or the method, or if asked the display name, for a row after that of its method.
    fn into_failure(self) -> UnreadFailure {
        let as_row = format!("{} {}", self.parent_display_name, self.display_name).into();
        let mut names = vec![self.legacy_name, self.display_name, self.method, as_row];
        names.retain(|name| !name.trim().is_empty());
        let mut classes = vec![self.class, self.method_class, self.outermost_class];
        classes.retain(|class| !class.is_empty());
        if !classes.is_empty() {
            classes.push(self.class_display_name);
            // A class's parent is the engine, or another class.
            if !self.is_container {
                classes.extend([self.parent_legacy_name, self.parent_display_name]);
            }
            classes.retain(|class| !class.is_empty());
        }
        UnreadFailure { names, classes, is_container: self.is_container }
    }
}

#[derive(Default)]
struct Reader {
    /// The nodes whose elements are open.
    open: Vec<Node>,
    running: BTreeMap<String, Node>,
    text: Option<Excerpt>,
    failures: Vec<UnreadFailure>,
}

impl Elements for Reader {
    type Open = Open;

    fn open(&mut self, _: Option<Open>, tag: &Tag) -> Result<Open, Cause> {
        check_failures(self.running.len() + self.failures.len())?;
        let element = tag.local_name();
        if !matches!(element, "started" | "reported" | "finished" | "root" | "child") {
            return self.open_detail(tag);
        }
        let [id, parent, name] = tag.values(&["id", "parentId", "name"])?.map(|raw| tag.label(raw));
        let mut node = match element {
            "started" => self.running.get_mut(&*parent).map(Node::child),
            "reported" | "finished" => self.running.remove(&*id),
            _ => self.open.last_mut().map(Node::child),
        }
        .unwrap_or_default();
        if !name.is_empty() {
            node.display_name = name.into();
        }
        self.open.push(Node { id: id.into_owned(), ..node });
        Ok(if matches!(element, "started" | "reported") { Open::Event } else { Open::Ending })
    }

    fn close(&mut self, element: Open) {
        if let Some(node) = self.open.pop_if(|_| matches!(element, Open::Event | Open::Ending)) {
            if element == Open::Event {
                // Of two nodes with one id, the first can never finish.
                let replaced = self.running.insert(node.id.clone(), node);
                self.failures.extend(replaced.map(Node::into_failure));
            } else if node.has_failed {
                self.failures.push(node.into_failure());
            }
        } else if let Some((text, node)) = self.text.take().zip(self.open.last_mut()) {
            match (element, text.finish().0) {
                (Open::LegacyName, name) => node.legacy_name = name.original().into(),
                (_, kind) => node.is_container |= &*kind == "CONTAINER",
            }
        }
    }

    fn content(&mut self, element: Open) -> Content<'_> {
        match element {
            Open::LegacyName | Open::Type => {
                Content::Kept(self.text.get_or_insert_with(Excerpt::new))
            }
            _ => Content::Skipped,
        }
    }
}

impl Reader {
    fn open_detail(&mut self, tag: &Tag) -> Result<Open, Cause> {
        let keys = &["className", "methodName", "status"];
        let [class, method, status] = tag.values(keys)?.map(|raw| tag.label(raw));
        // `ABORTED` stands for an assumption that did not hold.
        let has_failed = tag.local_name() == "result"
            && !matches!(&*status, "" | "SUCCESSFUL" | "SKIPPED" | "ABORTED");
        let Some(node) = self.open.last_mut() else {
            self.failures.extend(has_failed.then(UnreadFailure::default));
            return Ok(Open::Other);
        };
        node.has_failed |= has_failed;
        match tag.local_name() {
            "legacyReportingName" => return Ok(Open::LegacyName),
            "type" => return Ok(Open::Type),
            "methodSource" => (node.method_class, node.method) = (class.into(), method.into()),
            // Some engines give every test its class as its source.
            "classSource" if *node.class != *class => {
                (node.class, node.class_display_name) =
                    (bounded(&class), bounded(&node.display_name));
                if node.outermost_class.is_empty() {
                    node.outermost_class = node.class.clone();
                }
            }
            _ => {}
        }
        Ok(Open::Other)
    }
}
