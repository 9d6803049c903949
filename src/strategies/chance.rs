//! What counts of failures show, if runs are independent. `docs/diagnose.md` gives the method.

use crate::model::Counts;

/// The chance of being wrong that "95% confidence" allows.
const DOUBT: f64 = 0.05;
const FEWEST_CLEAN_RUNS: usize = 5;

/// The lowest rate of failure that this many clean runs rule out.
pub fn ruled_out_rate(clean_runs: usize) -> f64 {
    1.0 - DOUBT.powf(1.0 / clean_runs.max(1) as f64)
}

/// How many clean runs show that a test fails less often than it was `seen` to.
pub fn runs_to_verify(seen: Counts) -> usize {
    // After a single failure the bound is so low that nobody would wait for the runs.
    runs_to_see(lowest_rate(seen).max(seen.rate() / 3.0), DOUBT).max(FEWEST_CLEAN_RUNS)
}

/// How many runs it takes to see such a failure again, 99 times in 100.
pub fn runs_to_reproduce(seen: Counts) -> usize {
    runs_to_see(seen.rate(), 0.01)
}

fn runs_to_see(rate: f64, chance_to_miss: f64) -> usize {
    ((chance_to_miss.ln() / (1.0 - rate.max(0.001)).ln()).ceil() as usize).max(1)
}

/// The lower bound of Clopper and Pearson.
fn lowest_rate(Counts { runs, failures }: Counts) -> f64 {
    let chance_of_as_many = |rate: f64| -> f64 {
        let exactly = |count| {
            ways(runs, count) * rate.powi(count as i32) * (1.0 - rate).powi((runs - count) as i32)
        };
        (failures..=runs).map(exactly).sum()
    };
    let rates = (1..1000).map(|thousandths| f64::from(thousandths) / 1000.0);
    rates.take_while(|rate| chance_of_as_many(*rate) <= DOUBT).last().unwrap_or(0.0)
}

/// Fisher's exact test: the chance that at least so many of the failures fall `with` a condition that makes
/// no difference.
pub fn chance_of_split(with: Counts, without: Counts) -> f64 {
    let (runs, failures) = (with.runs + without.runs, with.failures + without.failures);
    let exactly = |count| ways(with.runs, count) * ways(without.runs, failures - count);
    (with.failures..=failures.min(with.runs)).map(exactly).sum::<f64>() / ways(runs, failures)
}

/// To choose `some` of `all`.
fn ways(all: usize, some: usize) -> f64 {
    (0..some).map(|taken| all.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(failures: usize, runs: usize) -> Counts {
        Counts { runs, failures }
    }

    #[test]
    fn the_figures_are_those_of_the_tables() {
        assert_eq!(
            [14, 29, 59, 299].map(|runs| (ruled_out_rate(runs) * 100.0).ceil()),
            [20.0, 10.0, 5.0, 1.0]
        );
        assert_eq!([counts(5, 5), counts(10, 10)].map(lowest_rate), [0.549, 0.741]);
        assert_eq!([counts(5, 5), counts(10, 20), counts(1, 60)].map(runs_to_verify), [5, 9, 538]);
        assert_eq!([counts(5, 5), counts(10, 20)].map(runs_to_reproduce), [1, 7]);
        // The lady who tasted tea, and named three of her four cups.
        assert!((chance_of_split(counts(3, 4), counts(1, 4)) - 17.0 / 70.0).abs() < 1e-12);
    }
}
