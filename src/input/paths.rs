//! What paths say about runs.

use std::cmp::Ordering;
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

    #[test]
    fn runs_part_where_their_paths_do() {
        let shared = |paths: &[&str]| first_difference(paths.iter().map(Path::new));
        assert_eq!(shared(&["runs/1.xml", "runs/2.xml"]), 1);
        assert_eq!(shared(&["a/runs/1/x/r.xml", "a/runs/1/y/r.xml", "a/runs/2/x/r.xml"]), 2);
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
    fn numbered_names_are_told_from_named_ones() {
        assert!(differ_only_in_digits(["run-9.xml", "run-10.xml"]));
        assert!(!differ_only_in_digits(["linux-1.xml", "mac-2.xml"]));
    }
}
