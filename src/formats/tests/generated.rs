//! Properties of generated reports, in each format other than JUnit XML.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::writers::{Test, WRITERS};
use super::{CHUNK, chunks, config, everything, gzip, text, try_read};
use crate::model::Outcome;

/// How a file was saved.
#[derive(Clone, Copy, Debug)]
struct Saving {
    line_end: &'static str,
    encoding: &'static str,
    is_gzipped: bool,
    preamble: &'static str,
}

impl Saving {
    fn save(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", self.preamble).replace('\n', self.line_end);
        let marked = format!("\u{feff}{text}");
        let bytes = match self.encoding {
            "UTF-8" => text.into_bytes(),
            "BOM" => marked.into_bytes(),
            _ => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        if self.is_gzipped { gzip(&bytes) } else { bytes }
    }
}

prop_compose! {
    fn savings()(
        line_end in select(&["\n", "\r\n", "\r"][..]),
        encoding in select(&["UTF-8", "BOM", "UTF-16"][..]),
        is_gzipped in any::<bool>(),
        preamble in select(&["", "", "\n> shop@1.0.0 test\n> run <all>\n{\"level\": 1}\n\n"][..]),
    ) -> Saving {
        Saving { line_end, encoding, is_gzipped, preamble }
    }
}

fn tests() -> impl Strategy<Value = Vec<Test>> {
    const PIECES: &[&str] =
        &["b", " ", "é", "試", "🎉", "&", "<", ">", "\"", "'", "\\", " # SKIP ", "}", "</test>"];
    let outcome = select(&[Outcome::Passed, Outcome::Failed, Outcome::Skipped][..]);
    vec((text(PIECES), outcome, text(PIECES), text(PIECES)), 1..6).prop_map(|tests| {
        let test = |(number, (name, outcome, message, output))| Test {
            name: format!("t{number}{name}"),
            outcome,
            message,
            output,
        };
        tests.into_iter().enumerate().map(test).collect()
    })
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_report_reads_back_as_written(tests in tests(), saving in savings(), chunk in chunks()) {
        for (format, write) in WRITERS {
            let read = try_read(&saving.save(&write(&tests)), chunk).unwrap();
            prop_assert!(read.codes().iter().all(|code| code == "repaired"), "{format}: {}", read.outline());
            let found: Vec<_> = read.report.cases.iter().map(|case| {
                let message = case.main_fault().map(|fault| fault.message.to_string());
                (read.ids.spelling(case.id), case.outcome(), message, case.seconds())
            }).collect();
            let written: Vec<_> = tests.iter().map(|test| {
                let message = (test.outcome != Outcome::Passed).then(|| test.message.clone());
                (format!("Shop.Cart::{}", test.name), test.outcome, message, Some(0.5))
            }).collect();
            prop_assert_eq!(found, written, "{}", format);
        }
    }

    #[test]
    fn damaged_bytes_get_one_answer_wherever_the_chunks_end(
        tests in tests(),
        chunk in chunks(),
        edits in vec((any::<Index>(), 0..4_usize, vec(select(&b"<>/&\"\\{}[],:#-. \n\0\xff1u"[..]), 0..3)), 1..4),
    ) {
        for (_, write) in WRITERS {
            let mut bytes = write(&tests).into_bytes();
            for (index, removed, added) in &edits {
                let start = index.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + removed), added.clone());
            }
            prop_assert_eq!(everything(&bytes, chunk), everything(&bytes, CHUNK));
        }
    }
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn no_part_of_a_green_report_is_green(mut tests in tests(), saving in savings()) {
        tests.iter_mut().for_each(|test| test.outcome = Outcome::Passed);
        for (format, write) in WRITERS {
            let bytes = saving.save(&write(&tests));
            prop_assert!(try_read(&bytes, CHUNK).unwrap().is_green(), "{format}");
            for length in 0..bytes.len() {
                let is_green = try_read(&bytes[..length], CHUNK).is_ok_and(|read| read.is_green());
                prop_assert!(!is_green, "{format}: the first {length} bytes");
            }
        }
    }

    #[test]
    fn reports_that_are_joined_lose_no_failure(mut tests in tests()) {
        let green = [Test { outcome: Outcome::Passed, ..tests[0].clone() }];
        tests[0].outcome = Outcome::Failed;
        for ((first, write_first), (second, write_second)) in WRITERS.into_iter().flat_map(|a| WRITERS.map(|b| (a, b))) {
            for (a, b) in [(&green[..], &tests[..]), (&tests, &green)] {
                let joined = format!("{}\n{}\n", write_first(a), write_second(b));
                prop_assert!(!try_read(joined.as_bytes(), CHUNK).unwrap().is_green(), "{first}, then {second}");
            }
        }
    }
}
