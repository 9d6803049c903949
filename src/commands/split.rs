//! `split`: dealing out files, packages or classes to shards that take equally long.

use foldhash::HashMap;

use super::config::learn_secrets;
use super::{ConfigChoice, Context, Error, RunsRequest};
use crate::analysis::{Units, deal};
use crate::answer::{Problem, SCHEMA_VERSION, Shard, SplitAnswer};
use crate::assemble::RunLike;
use crate::history::SuccessiveRuns;
use crate::model::{self, Code, Positive, Run, RunInfo};
use crate::text::brief;

/// No CI system runs this many jobs at once, and each shard takes memory.
const MOST_SHARDS: usize = 10_000;

#[derive(Debug)]
pub struct SplitRequest {
    pub units: Vec<String>,
    pub shards: Positive,
    pub index: Option<Positive>,
    pub history: RunsRequest,
}

/// The seconds of each unit in one run.
struct Timed(RunInfo, HashMap<usize, f64>);

impl RunLike for Timed {
    fn info(&self) -> &RunInfo {
        &self.0
    }

    fn merge(&mut self, other: Self) {
        self.0.add_part(&other.0);
        other.1.into_iter().for_each(|(unit, seconds)| *self.1.entry(unit).or_default() += seconds);
    }
}

pub fn split(request: &SplitRequest, context: &Context) -> Result<SplitAnswer, Error> {
    learn_secrets(context);
    check(request)?;
    let mut names: Vec<&str> = request.units.iter().map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    let units = Units::new(&names);
    let history = &request.history;
    let keep = |run: Run| Timed(run.info.clone(), units.seconds_in(&run));
    let SuccessiveRuns { mut runs, mut problems, .. } = history.loader(context).runs_if_any(
        &history.paths(&ConfigChoice::default(), context),
        history.selection(),
        keep,
    )?;
    // A hunt may have run only some of a unit's tests.
    runs.retain(|run| run.0.is_build());
    let mut times = vec![Vec::new(); names.len()];
    runs.iter().flat_map(|run| &run.1).for_each(|(unit, seconds)| times[*unit].push(*seconds));
    let unknown = names.iter().zip(&times).filter(|(_, times)| times.is_empty());
    let unknown: Vec<_> = unknown.map(|(name, _)| (*name).into()).collect();
    if unknown.len() == names.len() {
        let message = "the history has no time for any unit, so they are dealt out by number";
        problems.push(model::Problem::new(Code::NoHistory, message));
    }
    let shards = deal(&times, request.shards.get()).into_iter().map(|shard| Shard {
        units: shard.units.iter().map(|unit| names[*unit].to_owned()).collect(),
        seconds: shard.milliseconds as f64 / 1000.0,
    });
    Ok(SplitAnswer {
        schema_version: SCHEMA_VERSION,
        runs_analyzed: runs.len(),
        index: request.index.map(Positive::get),
        shards: shards.collect(),
        unknown,
        problems: Problem::list(problems),
    })
}

fn check(request: &SplitRequest) -> Result<(), Error> {
    let shards = request.shards.get();
    let is_no_line = |unit: &&String| unit.is_empty() || unit.contains(char::is_control);
    if shards > MOST_SHARDS {
        Err(Error::request(
            format!("--shards {shards} is too many"),
            format!("Give at most {MOST_SHARDS}."),
        ))
    } else if let Some(index) = request.index.map(Positive::get).filter(|index| *index > shards) {
        let cause = format!("--index {index} is beyond --shards {shards}");
        Err(Error::request(cause, format!("Give a number from 1 to {shards}.")))
    } else if let Some(unit) = request.units.iter().find(is_no_line) {
        let cause = format!("the unit \"{}\" is empty, or is not one plain line", brief(unit));
        Err(Error::request(cause, "Give each file, package or class as an argument of its own."))
    } else {
        Ok(())
    }
}
