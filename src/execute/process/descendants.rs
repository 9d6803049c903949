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
    let Ok(system) = System::new() else { return ask() };
    let mut family = Family { system, members: HashSet::from([Pid::from_u32(leader)]) };
    // Once a parent has ended, nothing shows whose its children were.
    family.refresh();
    ask();
    let asked = Instant::now();
    while asked.elapsed() < GRACE && family.living().next().is_some() {
        thread::sleep(Duration::from_millis(50));
        family.refresh();
    }
    for process in family.living() {
        let _ = process.kill();
    }
}

struct Family {
    system: System,
    members: HashSet<Pid>,
}

impl Family {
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
