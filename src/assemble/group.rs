//! What paths say about runs.

use std::path::Path;

/// How many leading components all the paths share. The next one tells their runs apart.
pub fn first_difference<'a>(paths: impl IntoIterator<Item = &'a Path>) -> usize {
    let mut paths = paths.into_iter();
    let Some(first) = paths.next() else { return 0 };
    paths.fold(first.components().count(), |shared, path| {
        let pairs = first.components().zip(path.components()).take(shared);
        pairs.take_while(|(ours, theirs)| ours == theirs).count()
    })
}

/// Whether the names are numbered copies of one name, as `run-9.xml` and `run-10.xml` are.
pub fn differ_only_in_digits<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let words = |name: &'a str| name.split(|c: char| c.is_ascii_digit()).filter(|w| !w.is_empty());
    let mut names = names.into_iter();
    names.next().is_some_and(|first| names.all(|name| words(name).eq(words(first))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_part_where_their_paths_do() {
        let shared = |paths: &[&str]| first_difference(paths.iter().map(Path::new));
        assert_eq!(shared(&["runs/1.xml", "runs/2.xml"]), 1);
        assert_eq!(shared(&["a/runs/1/x/r.xml", "a/runs/1/y/r.xml", "a/runs/2/x/r.xml"]), 2);
    }

    #[test]
    fn numbered_names_are_told_from_named_ones() {
        assert!(differ_only_in_digits(["run-9.xml", "run-10.xml"]));
        assert!(!differ_only_in_digits(["linux-1.xml", "mac-2.xml"]));
    }
}
