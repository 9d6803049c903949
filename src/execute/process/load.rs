//! Keeping every core busy, as other jobs on a CI machine do.

use std::process::{Command, Stdio};
use std::{env, hint, io, thread};

use super::tree::Tree;

/// With this as its only argument, mcp-qa does nothing but [`stay_busy`].
pub const BUSY_FLAG: &str = "--stay-busy";
const PROCESSES_PER_CORE: usize = 3;

/// It lasts until it is dropped. Threads would not do, since Linux shares the cores out among sessions.
pub struct Load {
    processes: Vec<Tree>,
    input: Option<io::PipeWriter>,
}

impl Load {
    pub fn start() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut load = Self { processes: Vec::new(), input: Some(writer) };
        for _ in 0..thread::available_parallelism()?.get() * PROCESSES_PER_CORE {
            let mut command = Command::new(env::current_exe()?);
            command
                .arg(BUSY_FLAG)
                .stdin(reader.try_clone()?)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            load.processes.push(Tree::start(command)?);
        }
        Ok(load)
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.input = None;
        self.processes.iter_mut().for_each(Tree::wait);
    }
}

/// Until its input ends, which it also does if the first mcp-qa is killed.
pub fn stay_busy() {
    thread::spawn(|| {
        loop {
            hint::black_box(());
        }
    });
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
}
