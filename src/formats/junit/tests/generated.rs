//! Properties of generated reports, written in many styles and encodings.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{CHUNK, chunks, config, everything, text, try_read};

#[derive(Clone, Debug)]
struct Test {
    classname: String,
    name: String,
    /// The child element, if it did not simply pass.
    child: Option<&'static str>,
    message: String,
    details: String,
    output: String,
}

/// The choices that a runner, a formatter or an editor makes.
#[derive(Clone, Copy, Debug)]
struct Style {
    line_end: &'static str,
    quote: char,
    between_attributes: &'static str,
    cdata: bool,
    self_closing: bool,
    encoding: &'static str,
}

fn tests() -> impl Strategy<Value = Vec<Test>> {
    const NAME: &[&str] =
        &["b", " ", "é", "試", "🎉", "&", "<", ">", "\"", "'", "/>", "::", "&amp;"];
    const BODY: &[&str] =
        &["b", "\n", "\t", "é", "🎉", "&", "]", "]]>", "<failure/>", "</testcase>"];
    let child = select(
        &[None, None, Some("failure"), Some("error"), Some("skipped"), Some("flakyError")][..],
    );
    let test = (text(NAME), text(NAME), child, text(BODY), text(BODY), text(BODY));
    let test = test.prop_map(|(classname, name, child, message, details, output)| Test {
        classname,
        name,
        child,
        message,
        details,
        output,
    });
    vec(test, 1..6)
}

prop_compose! {
    fn styles()(
        line_end in select(&["\n", "\r\n", "\r"][..]),
        quote in select(&['"', '\''][..]),
        between_attributes in select(&[" ", "\n\t"][..]),
        [cdata, self_closing] in any::<[bool; 2]>(),
        encoding in select(&["UTF-8", "BOM", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "EUC-JP"][..]),
    ) -> Style {
        Style { line_end, quote, between_attributes, cdata, self_closing, encoding }
    }
}

impl Style {
    fn escape(text: &str) -> String {
        text.replace('&', "&amp;").replace('<', "&lt;").replace("]]>", "]]&gt;")
    }

    fn body(self, text: &str) -> String {
        // A narrow encoding writes some characters as references, which CDATA cannot hold.
        if self.cdata && text.is_ascii() {
            format!("<![CDATA[{}]]>", text.replace("]]>", "]]]]><![CDATA[>"))
        } else {
            Self::escape(text)
        }
    }

    fn element(self, name: &str, attributes: &[(&str, &str)], inside: &str) -> String {
        let Self { quote, between_attributes: space, .. } = self;
        let mut start = format!("<{name}");
        for (key, value) in attributes {
            let value = Self::escape(value).replace('\n', "&#10;").replace('\t', "&#x9;");
            let value = value.replace(quote, if quote == '"' { "&quot;" } else { "&apos;" });
            start += &format!("{space}{key}={quote}{value}{quote}");
        }
        match inside {
            "" if self.self_closing => format!("{start}/>"),
            _ => format!("{start}>{inside}</{name}>"),
        }
    }

    fn case(self, test: &Test) -> String {
        let inside = test.child.map(|child| {
            self.element(child, &[("message", &test.message)], &self.body(&test.details))
                + &self.element("system-out", &[], &self.body(&test.output))
        });
        let attributes = [("classname", &*test.classname), ("name", &test.name), ("time", "0.5")];
        self.element("testcase", &attributes, &inside.unwrap_or_default()) + "\n"
    }

    fn write(self, tests: &[Test]) -> Vec<u8> {
        let cases: String = tests.iter().map(|test| self.case(test)).collect();
        let root = self.element("testsuites", &[], &self.element("testsuite", &[], &cases));
        let label = self.encoding.replace("BOM", "UTF-8");
        let xml = format!("<?xml version=\"1.0\" encoding=\"{label}\"?>\n{root}");
        let xml = xml.replace('\n', self.line_end);
        let marked = format!("\u{feff}{xml}");
        match self.encoding {
            "UTF-8" => xml.into_bytes(),
            "BOM" => marked.into_bytes(),
            "UTF-16LE" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "UTF-16BE" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            label => {
                encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&xml).0.into()
            }
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn a_report_reads_back_as_written(tests in tests(), style in styles(), chunk in chunks()) {
        let read = try_read(&style.write(&tests), chunk).unwrap();
        prop_assert_eq!(read.codes(), [""; 0]);
        prop_assert_eq!(read.report.seconds, Some(tests.len() as f64 / 2.0));
        prop_assert_eq!(read.report.cases.len(), tests.len());
        for ((case, shown), test) in read.report.cases.iter().zip(read.cases()).zip(&tests) {
            let letter = match test.child {
                None => 'P',
                Some("skipped") => 'S',
                Some("flakyError") => 'R',
                Some(_) => 'F',
            };
            prop_assert_eq!(shown, format!("{letter} {}::{}", test.classname, test.name));
            let said = case.faults().next().map(|fault| (&*fault.message, &*fault.details));
            prop_assert_eq!(said, test.child.map(|_| (&*test.message, &*test.details)));
        }
    }

    #[test]
    fn damaged_bytes_get_one_answer_wherever_the_chunks_end(
        tests in tests(),
        style in styles(),
        chunk in chunks(),
        edits in vec((any::<Index>(), 0..4_usize, vec(select(&b"<>/&;\"'=![]-? \0\r\xc3\xffa"[..]), 0..3)), 1..4),
    ) {
        let mut bytes = style.write(&tests);
        for (index, removed, added) in edits {
            let start = index.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), added);
        }
        prop_assert_eq!(everything(&bytes, chunk), everything(&bytes, CHUNK));
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn no_part_of_a_green_report_is_green(mut tests in tests(), style in styles()) {
        tests.iter_mut().for_each(|test| test.child = test.child.and(Some("flakyError")));
        let bytes = style.write(&tests);
        prop_assert!(try_read(&bytes, CHUNK).unwrap().is_green());
        for length in 0..bytes.len() {
            let is_green = try_read(&bytes[..length], CHUNK).is_ok_and(|read| read.is_green());
            prop_assert!(!is_green, "the first {length} bytes");
        }
    }
}
