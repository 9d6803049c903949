//! Maven's Surefire, and the JVM's traces.

mod console;
mod driver;
mod goals;
mod order;

use super::frame::{Frame, Lookup};
use super::quirks::Quirks;

const LANGUAGES: [&str; 4] = [".java", ".kt", ".scala", ".groovy"];

pub const QUIRKS: Quirks = Quirks {
    drivers: &[&driver::DRIVER],
    spelled_escapes: &["&#27;[", "&amp#27;["],
    // `at com.acme.Cart.total(Cart.java:12)`
    frame: |line, _| {
        let (method, inside) = line.strip_prefix("at ")?.strip_suffix(')')?.rsplit_once('(')?;
        let mut frame = Frame::parse(inside)?;
        if !LANGUAGES.iter().any(|extension| frame.path.ends_with(extension)) {
            return None;
        }
        // Kotlin's methods may have any name, so what follows a space is passed over.
        let method = method.split([' ', '(']).next()?;
        // A module or a class loader may come first, as in `app//com.acme.Cart`.
        if let Some(package) = method.rsplit('/').next()?.rsplitn(3, '.').nth(2) {
            frame.path = format!("{}/{}", package.replace('.', "/"), frame.path);
        }
        Some(Frame { lookup: Lookup::Package, ..frame })
    },
    // The hash in `Cone@4f1c09ab`, which is how an object without `toString` is named.
    changing_parts: |id| {
        let hash = |(at, _): (usize, &str)| {
            let mut class =
                id[..at].chars().rev().take_while(|c| c.is_alphanumeric() || "_$/;".contains(*c));
            let word = id[at + 1..].split(|c: char| !c.is_alphanumeric() && c != '.').next()?;
            let is_hash = (5..=8).contains(&word.len())
                && word.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'));
            // A short word of those letters alone, such as `facade`, is more likely a word.
            let is_word = word.len() < 8 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
            (is_hash && !is_word && class.any(char::is_uppercase))
                .then(|| at + 1..at + 1 + word.len())
        };
        id.match_indices('@').filter_map(hash).collect()
    },
    // Cucumber's.
    stands_for_no_test: |id, fault| id == "dummy::dummy" && fault.is_skip,
    follows_a_failure: |message| message.contains("depends on not successfully finished"),
    ..Quirks::NONE
};
