//! One document in every markup.

use super::document::{Document, Extent, Headline, Section, Step, Verbatim};
use super::terminal::Terminal;
use super::{Layout, html, markdown, terminal};

struct Steps {
    command: String,
    trace: String,
}

impl Layout for Steps {
    fn document(&self, _: Extent) -> Document<'_> {
        let steps = vec![
            Step { label: "Make it fail".into(), text: Verbatim::Command(&self.command) },
            Step { label: "Its trace".into(), text: Verbatim::Trace(&self.trace) },
        ];
        let sections = vec![Section::Steps { title: "Next", steps }];
        Document { headline: Headline::None, notes: Vec::new(), sections }
    }
}

#[test]
fn steps_are_neither_wrapped_nor_cut_and_stay_text() {
    let command = format!("pytest{} 'a\nb'", " --deselect x".repeat(2000));
    let trace = format!("{}```\n<b>\x1b[2J the end", "  at frame\n".repeat(3000));
    let steps = Steps { command: command.clone(), trace };
    let document = steps.document(Extent::default());

    let table = terminal::draw(&document, Terminal { width: 40, color: false });
    assert!(table.starts_with(&format!("Next\n  Make it fail\n    {command}\n  Its trace\n")));
    assert_eq!(table.matches("    │   at frame\n").count(), 3000);
    assert!(table.ends_with("│ <b>\\u{1b}[2J the end\n"));

    let markdown = markdown::draw(&document);
    assert!(markdown.contains(&format!("```text\n{command}\n```\n\nIts trace\n\n````text\n")));
    assert!(markdown.ends_with("the end\n````\n"));

    let page = html::draw(&steps);
    assert!(page.contains("<pre class=\"command\" tabindex=\"0\">pytest --deselect x"));
    assert!(page.contains("&#60;b&#62;\\u{1b}[2J the end</pre>"));
    assert_eq!(page.matches("at frame").count(), 3000);
}
