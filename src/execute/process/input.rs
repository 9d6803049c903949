//! Whether a command has read this process's standard input, which a second attempt would then lack.

/// How much there is to read, and whether more may come.
#[derive(PartialEq)]
pub struct Unread(Option<(u64, bool)>);

impl Unread {
    #[cfg(unix)]
    pub fn now() -> Self {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};

        let input = std::io::stdin();
        let mut asked = [PollFd::new(&input, PollFlags::empty())];
        let is_closed = poll(&mut asked, Some(&Timespec::default())).is_ok_and(|ready| ready > 0);
        Self(Some((rustix::io::ioctl_fionread(&input).unwrap_or(0), is_closed)))
    }

    /// It cannot be told, so no command gets the input.
    #[cfg(not(unix))]
    pub fn now() -> Self {
        Self(None)
    }

    /// A terminal is not handed on, or a prompt would wait for ever.
    pub fn may_be_handed_on(&self) -> bool {
        self.0.is_some() && !std::io::IsTerminal::is_terminal(&std::io::stdin())
    }
}
