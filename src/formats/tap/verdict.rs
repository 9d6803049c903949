//! What a harness prints between and after the streams of its test programs, as `prove -v` does.

use super::remark::duration;

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// A bare `ok`. It is a test point unless the stream has already met its plan.
    Passed,
    /// The program ended, and its stream shows what failed.
    SubtestsFailed,
    /// The program exited with an error, perhaps only because a test failed.
    Exited,
    /// The summary lists a program that broke, although none of its tests failed.
    Broke,
    /// The last line but one of the summary.
    Totals,
    RunFailed,
}

impl Verdict {
    pub fn parse(line: &str) -> Option<Self> {
        // `prove --timer` pads its times: `ok      242 ms ( 0.00 usr …)`.
        let time = || duration(line.strip_prefix("ok  ")?.split(" (").next()?.trim());
        Some(match line.split(' ').next()? {
            "ok" if line == "ok" || time().is_some() => Self::Passed,
            "ok" | "not" | "#" => return None,
            "Failed" if line.ends_with(" subtests") => Self::SubtestsFailed,
            "Dubious," if line.starts_with("Dubious, test returned ") => Self::Exited,
            // Automake's driver.
            "ERROR:" if line.contains(" - exited with status ") => Self::Exited,
            "Result:" if line == "Result: FAIL" => Self::RunFailed,
            first if first.starts_with("Files=") => Self::Totals,
            _ if line
                .strip_prefix("  Parse errors: ")
                .is_some_and(|it| it.starts_with(char::is_alphabetic)) =>
            {
                Self::Broke
            }
            _ if line.ends_with(" Failed: 0)") => {
                line.split_once("(Wstat: ").filter(|(_, status)| !status.starts_with('0'))?;
                Self::Broke
            }
            _ => return None,
        })
    }
}
