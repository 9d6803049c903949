//! .NET's test loggers, and its traces.

use super::frame::Frame;
use super::quirks::Quirks;

pub struct Dotnet;

impl Quirks for Dotnet {
    /// `at Kiln.DoorTests.Opens() in /src/DoorTests.cs:line 24`
    fn frame(&self, line: &str, _: &str) -> Option<Frame> {
        let (call, number) = line.strip_prefix("at ")?.rsplit_once(":line ")?;
        Frame::new(call.split_once(") in ")?.1, number)
    }
}
