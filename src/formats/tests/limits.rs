//! Files that would take all the time or memory that there is.

use std::io::{self, Read};

use super::{gzip, read, refusal};
use crate::formats::gzip::unpack;

#[test]
fn deep_nesting_is_refused() {
    let json = format!(r#"{{"reportFormat": "CTRF", "extra": {}"#, "[".repeat(100_000));
    for text in [json, format!("1..1\n{}ok", " ".repeat(4000))] {
        assert!(refusal(text).contains("nested more than 1,000"));
    }
}

#[test]
fn a_line_without_end_is_refused() {
    for start in ["1..1\nok 1 ", "{\"Action\":\"output\",\"Output\":\""] {
        let mut endless = start.as_bytes().chain(io::repeat(b'a'));
        let error = crate::formats::read(&mut endless).unwrap_err().to_string();
        assert!(error.contains("one line is larger than 16 MiB"), "{error}");
    }
}

#[test]
fn gzip_that_unpacks_too_far_is_refused() {
    let packed = gzip(&vec![b' '; 1 << 20]).repeat(300);
    let error = io::copy(&mut unpack(&packed[..]), &mut io::sink()).unwrap_err();
    assert!(error.to_string().contains("unpacks to over 256 MiB"), "{error}");
}

#[test]
fn damaged_gzip_is_refused() {
    let mut packed = gzip(b"1..1\nok 1\n");
    assert_eq!(read(&packed).outline(), "P 1");
    assert!(refusal(&packed[..packed.len() - 1]).contains("cut off"));
    *packed.last_mut().unwrap() ^= 1;
    assert!(refusal(&packed).contains("damaged"));
}

/// The start of a report that then repeats `unit` for ever.
fn endless(start: &'static str, unit: &str) -> String {
    struct Repeat(Vec<u8>, usize);
    impl Read for Repeat {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            let read = (&self.0[self.1..]).read(into)?;
            self.1 = (self.1 + read) % self.0.len();
            Ok(read)
        }
    }
    let mut input = start.as_bytes().chain(Repeat(unit.repeat(1000).into(), 0));
    crate::formats::read(&mut input).unwrap_err().to_string()
}

#[test]
fn results_without_end_are_refused_in_every_format() {
    let go = |action| format!("{{\"Action\":\"{action}\",\"Package\":\"p\",\"Test\":\"T\"}}\n");
    for (start, pass, failure) in [
        ("<testsuite>", "<testcase/>", "<testcase><failure/></testcase>"),
        ("<testsuite tests='99999'>", "<testcase name='a'/>", "<testcase status='failed'/>"),
        ("<testsuite><testcase>", "<testcase/>", "<rerunFailure/>"),
        ("<TestRun><Results>", "<a outcome='Passed'/>", "<a/>"),
        ("<test-run>", "<test-case time='0'/>", "<test-case time='0'><failure/></test-case>"),
        ("<assemblies>", "<test result='Pass'/>", "<test/>"),
        ("<testng-results>", "<test-method status='PASS'/>", "<test-method/>"),
        (r#"{"results":{"tests":["#, r#"{"status":"passed"},"#, "{},"),
        ("", &(go("run") + &go("pass")), &go("run")),
        ("1..1\n", "ok\n", "not ok\n"),
    ] {
        assert!(endless(start, pass).contains("5 million results"), "{pass}");
        assert!(endless(start, failure).contains("a million failures"), "{failure}");
    }
    assert!(endless(r#"{"results":{"tests":[{"retryAttempts":["#, "{},").contains("a million"));
    assert!(endless("<e:events>", "<started id='1'/>").contains("a million"));
}

#[test]
fn a_long_suite_name_in_many_ids_is_refused() {
    let (name, tests) = (":".repeat(1000), 9000);
    let junit = format!("<testsuite name='{name}'>{}</testsuite>", "<testcase/>".repeat(tests));
    let tap = format!("1..1\n{}    1..{tests}\nok 1 {name}\n", "    ok\n".repeat(tests));
    for report in [junit, tap] {
        assert!(refusal(report).contains("512 MiB of ids"));
    }
}
