//! What is known of a run beside its reports: how its runners ended, and its reruns.

use xxhash_rust::xxh3::Xxh3;

use crate::assemble::{Exits, GivenPath, Rerun, apply_rerun};
use crate::model::{Completion, Ids, Level, Named, Report, Run};

pub struct Ending {
    pub exit_codes: Vec<i64>,
    pub given_paths: Vec<GivenPath>,
    pub matched_paths: usize,
    pub reruns: Vec<Rerun>,
    /// The digests of the reruns that the run holds already.
    pub applied_reruns: Vec<u128>,
    pub completion: Completion,
}

/// Hashes that tell one run's evidence from another's, if the reports' bytes were hashed.
pub struct Digests {
    /// Of its own reports.
    pub content: u128,
    /// Of those, its reruns, and whatever else says more than they do.
    pub evidence: Xxh3,
}

impl Ending {
    /// `is_latest` if the paths are successive runs. Every exit code is then one of the latest's.
    pub fn apply(&self, run: &mut Run, ids: &Ids, is_latest: bool) -> Digests {
        let (content, mut evidence) = (run.content(), Xxh3::new());
        evidence.update(&content.to_le_bytes());
        let red_reruns =
            self.reruns.iter().filter(|rerun| rerun.run.reports.iter().any(Report::is_red)).count();
        // What was seen of the command and of other files is in neither the reports nor the exit codes.
        let seen = run.problems.iter().filter(|problem| problem.level == Level::Deny);
        for problem in
            seen.chain(&self.completion.problem()).filter(|_| run.info.recorded.is_none())
        {
            evidence.update(problem.code.name().as_bytes());
        }
        let problems = run.problems.len();
        Exits {
            codes: &self.exit_codes,
            given_paths: if is_latest { &[] } else { &self.given_paths },
            matched_paths: self.matched_paths,
            red_reruns,
        }
        .add_to(run);
        // Two shards can write the same bytes and end differently. The red one must not be lost.
        if run.problems.len() > problems {
            self.exit_codes.iter().for_each(|code| evidence.update(&code.to_le_bytes()));
        }
        self.applied_reruns.iter().for_each(|digest| evidence.update(&digest.to_le_bytes()));
        for rerun in &self.reruns {
            evidence.update(&rerun.run.content().to_le_bytes());
            apply_rerun(run, rerun.clone(), ids);
        }
        Digests { content, evidence }
    }
}
