//! Telling successive runs, which repeat their tests, from the parts of one run, which do not.

use crate::model::TestId;

/// Whether each run holds mostly the tests of the one before it.
///
/// Shared tests are measured against the larger of two neighbours, so a smoke test beside a full
/// suite is a part of it. Runs without tests are passed over.
pub fn mostly_repeat<T>(runs: impl IntoIterator<Item = T>, id_count: usize) -> bool
where
    T: IntoIterator<Item = TestId>,
{
    let mut last_seen_in = vec![0_u32; id_count];
    let (mut number, mut previous_size) = (1, 0);
    let (mut shared, mut possible) = (0, 0);
    for run in runs {
        let mut size = 0;
        for id in run {
            let last = std::mem::replace(&mut last_seen_in[id.index()], number + 1);
            size += usize::from(last != number + 1);
            shared += usize::from(last == number);
        }
        if size > 0 {
            possible += if previous_size > 0 { size.max(previous_size) } else { 0 };
            (number, previous_size) = (number + 1, size);
        }
    }
    shared * 2 > possible
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repeat(runs: &[&[usize]]) -> bool {
        mostly_repeat(runs.iter().map(|run| run.iter().copied().map(TestId::at)), 9)
    }

    #[test]
    fn runs_repeat_and_shards_do_not() {
        assert!(repeat(&[&[0, 1, 2], &[], &[0, 1, 2, 3]]));
        assert!(!repeat(&[&[0, 1], &[2, 3], &[4, 4, 4]]));
        assert!(!repeat(&[&[0, 1, 2, 3, 4], &[0]]));
        assert!(!repeat(&[&[0, 1], &[2, 3], &[0, 1], &[2, 3]]));
        assert!(!repeat(&[&[0]]));
    }
}
