//! A process and all its descendants.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};

pub struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn start(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        // In a mere group of its own, it would be frozen as soon as it read the terminal.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        // Should mcp-qa be killed outright, the runner is at least told to stop.
        #[cfg(target_os = "linux")]
        command.wrap(process_wrap::std::PropagateThreadDeath::default());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        command.spawn().map(Self)
    }

    /// How the first process ended, if it has. A daemon that it leaves behind is not waited for.
    pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }

    pub fn wait(&mut self) {
        let _ = self.0.inner_mut().wait();
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Only Unix tells which they are once their parent has ended.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub fn wait_for_children(&self, longest: Duration) {
        #[cfg(unix)]
        super::descendants::wait(self.id(), longest);
    }

    pub fn stop(&mut self) -> Option<ExitStatus> {
        #[cfg(unix)]
        super::descendants::stop(self.0.id(), || drop(self.0.signal(signal_hook::consts::SIGTERM)));
        let _ = self.0.start_kill();
        self.0.inner_mut().wait().ok()
    }
}
