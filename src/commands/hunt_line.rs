//! A `hunt --check` to paste into a shell.

use crate::execute::{CommandRequest, shown, shown_with};

pub struct HuntLine<'a>(&'a CommandRequest);

impl<'a> HuntLine<'a> {
    pub fn of(command: &'a CommandRequest) -> Self {
        Self(command)
    }

    /// Those that any of our commands needs for this test command, each after a space.
    pub fn flags(&self) -> String {
        let reports = self.0.reports.iter().map(|path| format!("--report={}", path.display()));
        let timeout = self.0.timeout.map(|time| format!("--timeout={}", time.as_secs_f64()));
        reports.chain(timeout).map(|flag| format!(" {}", shown_with(&[flag], &[]))).collect()
    }

    pub fn check(&self, times: usize, only: &[&str], flags: &[String]) -> String {
        let mut words =
            ["mcp-qa", "hunt", "--check", "--times", &times.to_string()].map(String::from).to_vec();
        words.extend_from_slice(flags);
        for id in only {
            words.extend(if id.starts_with('-') {
                vec![format!("--only={id}")]
            } else {
                vec!["--only".into(), (*id).into()]
            });
        }
        format!("{}{} -- {}", shown_with(&words, &[]), self.flags(), shown(&self.0.words))
    }
}
