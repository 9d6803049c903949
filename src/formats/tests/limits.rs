//! Files that would take all the time or memory that there is.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{read, refusal};
use crate::formats::gzip;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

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
    let error = io::copy(&mut gzip::unpack(&packed[..]), &mut io::sink()).unwrap_err();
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
