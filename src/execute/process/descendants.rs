//! Stopping all that a process started, on Unix.
//!
//! Its process group is not enough: nextest gives each test a group of its own, and Playwright
//! gives each server a session.

use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// How long a runner has to clean up.
const GRACE: Duration = Duration::from_secs(5);

/// Calls `ask`, which asks the `leader` of a session to stop, and then kills what is left.
pub fn stop(leader: u32, ask: impl FnOnce()) {
    // Once a parent has ended, nothing shows whose its children were.
    let Some(mut family) = Family::of(leader) else { return ask() };
    ask();
    family.wait(GRACE);
    for process in family.living() {
        let _ = process.kill();
    }
}

/// Waits for what is left of the `leader`'s session to end by itself.
pub fn wait(leader: u32, longest: Duration) {
    Family::of(leader).iter_mut().for_each(|family| family.wait(longest));
}

struct Family {
    system: System,
    members: HashSet<Pid>,
}

impl Family {
    fn of(leader: u32) -> Option<Self> {
        let mut family =
            Self { system: System::new().ok()?, members: HashSet::from([Pid::from_u32(leader)]) };
        family.refresh();
        Some(family)
    }

    fn wait(&mut self, longest: Duration) {
        let started = Instant::now();
        while started.elapsed() < longest && self.living().next().is_some() {
            thread::sleep(Duration::from_millis(50));
            self.refresh();
        }
    }

    fn refresh(&mut self) {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, nothing);
        let mut known = 0;
        while known < self.members.len() {
            known = self.members.len();
            for process in self.system.processes().values() {
                if [process.parent(), process.session_id()]
                    .iter()
                    .flatten()
                    .any(|pid| self.members.contains(pid))
                {
                    self.members.insert(process.pid());
                }
            }
        }
    }

    fn living(&self) -> impl Iterator<Item = &Process> {
        let processes = self.members.iter().filter_map(|pid| self.system.process(*pid));
        processes.filter(|process| process.status() != ProcessStatus::Zombie)
    }
}
