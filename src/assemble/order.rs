//! The order of successive runs. File times play no part: copies and caches do not keep them.

use std::cmp::Ordering;
use std::path::Path;

use super::run_like::RunLike;
use crate::model::{RunInfo, enum_with_names};

enum_with_names! {
    Order {
        Time = "time",
        Path = "path",
    }
}

/// Sorts oldest first, and says by what. Fails with the source of a run that has no timestamp,
/// if time was asked for.
pub fn sort<T: RunLike>(runs: &mut [T], asked: Option<Order>) -> Result<Order, String> {
    let undated = runs.iter().find(|run| run.info().started.is_none());
    let order = match (asked, undated) {
        (Some(Order::Time), Some(run)) => return Err(run.info().source.clone()),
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

/// Compares text with its numbers in numeric order: `run-2` before `run-10`.
pub fn natural(a: &[u8], b: &[u8]) -> Ordering {
    fn pieces(text: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0], 0, piece);
            }
            let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    // Paths share long starts, which are quicker to pass over as bytes.
    let blocks = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let shared = 8 * blocks.take_while(|(a, b)| a == b).count();
    let shared = shared + a[shared..].iter().zip(&b[shared..]).take_while(|(a, b)| a == b).count();
    let start = a[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
    // Nearly always, the first difference decides: in a letter, or in numbers without leading zeros.
    let digits =
        |text: &[u8]| text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let lengths = match (a.get(start), b.get(start)) {
        (Some(b'1'..=b'9'), Some(b'1'..=b'9')) => Some((digits(a), digits(b))),
        _ => Some((0, 0)).filter(|_| digits(a) + digits(b) == 0),
    };
    if let Some((ours, theirs)) = lengths {
        return ours.cmp(&theirs).then(a.get(shared).cmp(&b.get(shared)));
    }
    pieces(&a[start..]).cmp(pieces(&b[start..])).then_with(|| a.cmp(b))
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
        sort(&mut runs, asked)?;
        Ok(runs.into_iter().map(|run| run.info.source + " ").collect())
    }

    #[test]
    fn numbers_in_names_go_by_their_value() {
        let names = "a a-1 a0 a00 a01 a1 a1.x a1a a2 a02x a9 a10 a10a2 a10a10 a11 aa b";
        let names: Vec<_> = names.split(' ').map(str::as_bytes).enumerate().collect();
        for ((i, a), (j, b)) in names.iter().flat_map(|a| names.iter().map(move |b| (a, b))) {
            assert_eq!(natural(a, b), i.cmp(j), "{} {}", a.escape_ascii(), b.escape_ascii());
        }
    }

    #[test]
    fn time_decides_only_when_every_run_has_one() {
        let dated = [("r10", Some(1)), ("r2", Some(5)), ("r9", Some(1))];
        assert_eq!(sorted(&dated, None).unwrap(), "r9 r10 r2 ");
        assert_eq!(sorted(&dated, Some(Order::Path)).unwrap(), "r2 r9 r10 ");
        let mixed = [("r110", Some(1)), ("r012", None), ("r19", Some(9))];
        assert_eq!(sorted(&mixed, None).unwrap(), "r012 r19 r110 ");
        assert_eq!(sorted(&mixed, Some(Order::Time)).unwrap_err(), "r012");
    }
}
