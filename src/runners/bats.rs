//! bats.

use super::frame::Frame;
use super::quirks::Quirks;

pub const QUIRKS: Quirks = Quirks {
    // `(in test file test/door.bats, line 12)`, which ``(from function `f' in file …`` may precede.
    frame: |line, _| {
        let line = line.trim_start_matches(['(', '#', ' ']);
        let rest = match line.strip_prefix("from function `") {
            Some(call) => call.split_once("' ")?.1,
            None => line,
        };
        let rest = rest.strip_prefix("in test file ").or_else(|| rest.strip_prefix("in file "))?;
        let (path, number) = rest.rsplit_once(", line ")?;
        Frame::new(path, number.trim_end_matches([')', ',']))
    },
    ..Quirks::NONE
};
