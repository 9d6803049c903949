//! Set-up that the tests of several modules share.

use proptest::test_runner::{Config, RngSeed};

use super::{Case, Report, Run, Scope};

/// A fixed seed, so that a property fails everywhere or nowhere.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One report, with one scope that has no name.
pub fn run_of(cases: Vec<Case>) -> Run {
    let report = Report { cases, scopes: vec![Scope::default()], ..Report::default() };
    Run { reports: vec![report], ..Run::default() }
}
