//! How old the code is that each run tested. Builds overtake each other, and old ones are run again,
//! so the order of runs is not always that of their code.

use foldhash::HashMap;

use crate::model::{CodeAge, RunInfo};

/// The age of the code of each of the `earlier` runs, which are oldest first.
pub fn code_ages(earlier: &[&RunInfo], judged: &RunInfo) -> Vec<CodeAge> {
    let ranks = code_order(&[earlier, &[judged]].concat());
    let (judged, mut newest) = (ranks[earlier.len()], 0);
    let code_age = |rank: &u64| {
        if *rank > judged {
            return CodeAge::NewerThanJudged;
        }
        newest = newest.max(*rank);
        if *rank < newest { CodeAge::OlderThanPrevious } else { CodeAge::InOrder }
    };
    ranks[..earlier.len()].iter().map(code_age).collect()
}

/// For each run, the number of its commit's first build. Newer code has a greater one.
fn code_order(runs: &[&RunInfo]) -> Vec<u64> {
    let numbers = build_numbers(runs).unwrap_or_else(|| (0..runs.len() as u64).collect());
    fn code(run: &RunInfo) -> Option<&str> {
        run.commit.as_deref().or(run.run_id())
    }
    let mut firsts: HashMap<&str, u64> = HashMap::default();
    for (code, number) in runs.iter().zip(&numbers).filter_map(|(run, n)| Some((code(run)?, *n))) {
        firsts.entry(code).and_modify(|first| *first = number.min(*first)).or_insert(number);
    }
    runs.iter()
        .zip(numbers)
        .map(|(run, number)| code(run).map_or(number, |code| firsts[code]))
        .collect()
}

/// GitHub, GitLab and Azure number builds in the order in which they start. Ids that are short,
/// or differ in length, may come from somewhere else.
fn build_numbers<'r>(runs: &[&'r RunInfo]) -> Option<Vec<u64>> {
    let first = runs.iter().find(|run| run.is_build())?.run_id().filter(|id| id.len() >= 4)?;
    // A hunt has no number, and stands with the build before it.
    let mut id = Some(first);
    let number = |run: &&'r RunInfo| {
        id = if run.is_build() { run.run_id() } else { id };
        id.filter(|id| id.len() == first.len())?.parse().ok()
    };
    runs.iter().map(number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CiRun;
    use crate::model::CodeAge::{InOrder, NewerThanJudged, OlderThanPrevious};

    /// Of runs written as `commit:id`, of which the last is judged.
    fn of(runs: &str) -> Vec<CodeAge> {
        let run = |(commit, id): (&str, &str)| RunInfo {
            commit: Some(commit.into()),
            ci_run: Some(CiRun { id: id.into(), attempt: 1 }),
            ..RunInfo::default()
        };
        let mut runs: Vec<_> =
            runs.split(' ').map(|text| run(text.split_once(':').unwrap())).collect();
        let judged = runs.pop().unwrap();
        code_ages(&runs.iter().collect::<Vec<_>>(), &judged)
    }

    #[test]
    fn commits_and_build_numbers_give_the_order_of_the_code() {
        assert_eq!(of("a:x a:y b:z c:w"), [InOrder, InOrder, InOrder]);
        assert_eq!(of("a:x b:y a:z c:w"), [InOrder, InOrder, OlderThanPrevious]);
        assert_eq!(of("a:x b:y c:z b:w"), [InOrder, InOrder, NewerThanJudged]);
        assert_eq!(
            of("b:1002 a:1001 d:1004 c:1003"),
            [InOrder, OlderThanPrevious, NewerThanJudged]
        );
        assert_eq!(of("b:90000 a:1001 c:1002"), [InOrder, InOrder]);
    }
}
