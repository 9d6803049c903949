//! A `hunt --check` to paste into a shell.

use crate::execute::{CommandRequest, shown, shown_with};

pub struct HuntLine<'a>(&'a CommandRequest);

impl<'a> HuntLine<'a> {
    pub fn of(command: &'a CommandRequest) -> Self {
        Self(command)
    }

    /// What follows the own arguments of any of our commands: the flags that this test command needs, `--`, and itself.
    pub fn tail(&self) -> String {
        let reports = self.0.reports.iter().map(|path| format!("--report={}", path.display()));
        let timeout = self.0.timeout.map(|time| format!("--timeout={}", time.as_secs_f64()));
        let flags = Vec::from_iter(reports.chain(timeout).chain(["--".into()]));
        format!("{} {}", shown_with(&flags, &[]), shown(&self.0.words))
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
        format!("{} {}", shown_with(&words, &[]), self.tail())
    }
}
