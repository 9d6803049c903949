//! Being told to stop. The command is in a session of its own, so Ctrl-C does not reach it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::TERM_SIGNALS;

pub struct Signals(Arc<AtomicBool>);

impl Signals {
    /// From now on, such a signal no longer ends this process.
    pub fn catch() -> io::Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        for signal in TERM_SIGNALS {
            signal_hook::flag::register(*signal, flag.clone())?;
        }
        // Under `nohup` there is no terminal, and the signal must stay ignored.
        #[cfg(unix)]
        if io::IsTerminal::is_terminal(&io::stdin()) || io::IsTerminal::is_terminal(&io::stderr()) {
            signal_hook::flag::register(signal_hook::consts::SIGHUP, flag.clone())?;
        }
        Ok(Self(flag))
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
