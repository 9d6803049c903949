//! The order of successive runs. File times play no part: copies and caches do not keep them.

use std::cmp::Ordering;
use std::path::Path;

use crate::assemble::RunLike;
use crate::input::{Error, natural};
use crate::model::{Order, RunInfo};

/// Sorts oldest first, and says by what. Fails if time was asked for, and a run has no timestamp.
pub fn sort<T: RunLike>(runs: &mut [T], asked: Option<Order>) -> Result<Order, Error> {
    let undated = runs.iter().find(|run| run.info().started.is_none());
    let order = match (asked, undated) {
        (Some(Order::Time), Some(run)) => {
            let cause = format!("{}: the run has no timestamp", run.info().source);
            return Err(Error::request(cause, "Give --order path instead."));
        }
        (Some(Order::Path), _) | (None, Some(_)) => Order::Path,
        (_, None) => Order::Time,
    };
    runs.sort_by(|a, b| {
        let (a, b) = (a.info(), b.info());
        let recorded = |run: &RunInfo| run.recorded.as_ref().map(|r| (run.time(), r.at, r.key));
        let by_time = if order == Order::Time { a.time().cmp(&b.time()) } else { Ordering::Equal };
        by_time
            .then_with(|| natural(sort_path(a).as_bytes(), sort_path(b).as_bytes()))
            .then_with(|| recorded(a).cmp(&recorded(b)))
    });
    Ok(order)
}

/// A run without a timestamp, if it made `runs` go by their paths against the others' times.
pub fn undated_among_unordered<T: RunLike>(runs: &[T], asked: Option<Order>) -> Option<&RunInfo> {
    let is_in_order = runs.iter().filter_map(|run| run.info().time()).is_sorted();
    let undated = runs.iter().map(T::info).find(|run| run.started.is_none());
    undated.filter(|_| asked.is_none() && !is_in_order)
}

/// A recording's name is a hash, which says nothing of its order. Its folder stands in.
fn sort_path(run: &RunInfo) -> &str {
    match run.recorded {
        Some(_) => Path::new(&run.source).parent().and_then(Path::to_str).unwrap_or(""),
        None => &run.source,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Run;

    fn sorted(runs: &[(&str, Option<i64>)], asked: Option<Order>) -> Result<String, String> {
        let run = |&(source, second): &(&str, Option<i64>)| {
            let mut run = Run::default();
            run.info.source = source.into();
            run.info.started = second.map(|s| jiff::Timestamp::from_second(s).unwrap());
            run
        };
        let mut runs: Vec<_> = runs.iter().map(run).collect();
        sort(&mut runs, asked).map_err(|error| error.to_string())?;
        Ok(runs.into_iter().map(|run| run.info.source + " ").collect())
    }

    #[test]
    fn time_decides_only_when_every_run_has_one() {
        let dated = [("r10", Some(1)), ("r2", Some(5)), ("r9", Some(1))];
        assert_eq!(sorted(&dated, None).unwrap(), "r9 r10 r2 ");
        assert_eq!(sorted(&dated, Some(Order::Path)).unwrap(), "r2 r9 r10 ");
        let mixed = [("r110", Some(1)), ("r012", None), ("r19", Some(9))];
        assert_eq!(sorted(&mixed, None).unwrap(), "r012 r19 r110 ");
        assert_eq!(
            sorted(&mixed, Some(Order::Time)).unwrap_err(),
            "r012: the run has no timestamp"
        );
    }
}
