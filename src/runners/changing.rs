//! The parts of an id that change from run to run by themselves.

use std::ops::Range;

use super::list::all;

/// `id` with those parts masked, if it has any.
pub fn steady_spelling(id: &str) -> Option<String> {
    let mut parts: Vec<_> = all().flat_map(|runner| (runner.changing_parts)(id)).collect();
    parts.extend(addresses(id).chain(suite_timestamps(id)));
    parts.sort_unstable_by_key(|part| part.start);
    let mut steady = String::with_capacity(parts.first().map(|_| id.len())?);
    let mut copied = 0;
    for part in parts {
        // No id holds a control character, so the mask cannot equal a real spelling.
        steady.extend([id.get(copied..part.start).unwrap_or(""), "\0"]);
        copied = copied.max(part.end);
    }
    Some(steady + &id[copied..])
}

/// As in Python's `<Cart object at 0x7f3a5c2e1d90>`. A shorter number is a test's parameter.
fn addresses(id: &str) -> impl Iterator<Item = Range<usize>> {
    memchr::memchr_iter(b'x', id.as_bytes()).filter(|at| id[..*at].ends_with('0')).filter_map(
        |at| {
            let digits = id[at + 1..].bytes().take_while(u8::is_ascii_hexdigit).count();
            (digits >= 8).then_some(at + 1..at + 1 + digits)
        },
    )
}

/// As in xmlrunner's `test_glaze.Glaze-20260302090000`. A class cannot be named so, and the name
/// of a test is left alone, since a date there is its parameter.
fn suite_timestamps(id: &str) -> impl Iterator<Item = Range<usize>> {
    let suites = id.split_once("::").map_or(id, |(suites, _)| suites);
    suites.match_indices(['-', ' ', '(', '[']).filter_map(move |(at, _)| {
        let rest = suites[at + 1..].strip_prefix("20")?;
        let is_inside = |byte: &u8| byte.is_ascii_digit() || b"-:.+_TZ ".contains(byte);
        let stamp = rest[..rest.bytes().take(40).take_while(is_inside).count()]
            .trim_end_matches(|c: char| !c.is_ascii_digit());
        // The rest of the year, the month, the day, the hour and the minute.
        (stamp.bytes().filter(u8::is_ascii_digit).count() >= 10)
            .then(|| at + 1..at + 3 + stamp.len())
    })
}

#[cfg(test)]
mod tests {
    use super::steady_spelling;

    #[test]
    fn only_what_changes_by_itself_is_masked() {
        for (a, b, are_one) in [
            ("C::t(org.kiln.Cone@4f1c09ab)", "C::t(org.kiln.Cone@77d2e31)", true),
            (
                "C::t([Ljava.lang.String;@4f1c09ab, 1)",
                "C::t([Ljava.lang.String;@1b6d3586, 1)",
                true,
            ),
            ("m::t[<Cart at 0x7f3a5c2e1d90>]", "m::t[<Cart at 0x55d0c1aa>]", true),
            (
                "Chrome_Headless_131_0_(Mac_OS_10_15).D::t",
                "Chrome_Headless_132_0_1_(Mac_OS_11).D::t",
                true,
            ),
            ("Firefox 120.0 (Linux x86_64).D::t", "Firefox 121.0 (Linux x86_64).D::t", true),
            ("Chrome 131.0 - shelf: sorts", "Chrome 132.0 - shelf: sorts", true),
            ("Chrome 131.0 - shelf: sorts", "Firefox 131.0 - shelf: sorts", false),
            ("Edge case 1 - sorts", "Edge case 2 - sorts", false),
            ("Holder-20260301090000::t", "Holder-20260302101500::t", true),
            ("Run 2026-03-01T09:00:00Z > a::t", "Run 2026-03-02T10:15:00Z > a::t", true),
            ("C::t(A@4f1c09ab, 1)", "C::t(A@4f1c09ab, 2)", false),
            ("C::t(a@beef)", "C::t(a@cafe)", false),
            ("C::t(Bob@123456.com)", "C::t(Bob@654321.com)", false),
            ("C::t(pkg@1a2b3c4d)", "C::t(pkg@4d3c2b1a)", false),
            ("C::t[0x00]", "C::t[0xff]", false),
            ("Chrome_131_(Linux).D::t", "Firefox_131_(Linux).D::t", false),
            ("ChromeTest::t 1 (a)", "ChromeTest::t 2 (a)", false),
            ("m::t[2026-03-01T09:00:00]", "m::t[2026-03-02T09:00:00]", false),
            ("db.test_20260301090000::up", "db.test_20260302090000::up", false),
        ] {
            let (a_steady, b_steady) = (steady_spelling(a), steady_spelling(b));
            assert_eq!(a_steady.is_some() && a_steady == b_steady, are_one, "{a}");
        }
    }
}
