//! Secrets that are known by their look, whoever they belong to.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

struct Shape {
    /// Each match holds one of these.
    signs: &'static [&'static str],
    /// The secret is the first group that took part in a match. `CUT` stands for an ellipsis, which is
    /// where a runner or an older recording has shortened the text.
    pattern: &'static str,
}

const SHAPES: [Shape; 9] = [
    Shape {
        signs: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        pattern: r"( \b (?: gh[pousr]_ | github_pat_ ) \w+ CUT \w*
                   | (?: gh[pousr]_ [[:alnum:]]{20} | github_pat_ \w{20} ) \w* )",
    },
    Shape {
        signs: &["glpat-", "gldt-", "glrt-", "glcbt-", "glptt-", "gloas-"],
        pattern: r"( gl(?:pat|dt|rt|cbt|ptt|oas)- (?: [\w.-]* CUT [\w-]* | [\w-]{20,} (?:\.\w+)* ) )",
    },
    Shape {
        signs: &["xox", "xapp-", "slack.com/"],
        pattern: r"( (?: xox[a-z] | xapp ) - \d (?: [\w-]* CUT [\w-]* | [\w-]{10,} ) )
                   | hooks\.slack\.com/\w+/ ( [\w/]+ )",
    },
    Shape {
        signs: &["AKIA", "ASIA"],
        pattern: r"( A[KS]IA (?: [A-Z0-9]+ CUT [A-Z0-9]* | [A-Z0-9]{16} ) )",
    },
    // A JSON Web Token.
    Shape {
        signs: &["eyJ"],
        pattern: r"( \b eyJ [\w.-]+ CUT [\w.-]* | eyJ [\w-]{8,} \. ey [\w-]+ \. [\w-]* )",
    },
    // Either end may be cut off.
    Shape {
        signs: &["PRIVATE KEY"],
        pattern: r"( -----BEGIN [A-Z\ ]* PRIVATE\ KEY (?s:.*?) (?: -----END [A-Z\ ]* -* | \z ) )",
    },
    Shape {
        signs: &["PRIVATE KEY"],
        pattern: r"( (?: [[:alnum:]+/=]+ (?: \s+ | \\n ) )+ ) -----END [A-Z\ ]* PRIVATE\ KEY",
    },
    // A password in a URL. After a port, as in `localhost:3000/@app`, a slash or a `?` ends the host.
    Shape {
        signs: &["://"],
        pattern: r#":// [^\s:/\["'<>]* :
                    (?: ( (?: \d+ | \d* [^\s\d/?"'<>] [^\s/"'<>]* ) ) (?: @ | … )
                      | ( \d* [^\s\d/?"'<>] [^\s@"'<>]* ) @ )"#,
    },
    // Without a scheme that we know, the value needs a digit: a test's title may start with this word.
    Shape {
        signs: &["uthorization", "UTHORIZATION"],
        pattern: r#"(?i) authorization (?: ["'\\\]]* \ * (?: : | =>? ) | ["'\\]+ , ) (?: [\ "'\\\[(] | b' )*
                    (?: (?: basic | bearer | token | negotiate | ntlm ) \ + ( [^\s"'\\,;)\]{}$]+ )
                      | (?: digest | oauth | aws4-[\w-]+ ) \ + ( \w+ = [^\n]+ )
                      | (?: [a-z][\w-]* \  )?? ( [\w.~+/=-]* \d [\w.~+/=-]{7,} | [\w.~+/=-]{7,} \d [\w.~+/=-]* ) )"#,
    },
];

/// Compiling one takes longer than reading most reports, so each waits until its sign is seen.
static COMPILED: [OnceLock<Option<Regex>>; SHAPES.len()] =
    [const { OnceLock::new() }; SHAPES.len()];

pub fn signs<'a>() -> impl Iterator<Item = &'a str> {
    SHAPES.iter().flat_map(|shape| shape.signs).copied()
}

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let shapes = SHAPES.iter().zip(&COMPILED);
    let seen = shapes.filter(|(shape, _)| shape.signs.iter().any(|sign| text.contains(sign)));
    let regexes = seen.filter_map(|(shape, regex)| regex.get_or_init(|| shape.compile()).as_ref());
    let matches = regexes.flat_map(|regex| regex.captures_iter(text.as_bytes()));
    let secrets = matches.filter_map(|groups| groups.iter().skip(1).flatten().next());
    secrets.map(|secret| {
        text.floor_char_boundary(secret.start())..text.ceil_char_boundary(secret.end())
    })
}

impl Shape {
    fn compile(&self) -> Option<Regex> {
        let pattern = self.pattern.replace("CUT", r"(?: … | \.\.\. )");
        RegexBuilder::new(&pattern).ignore_whitespace(true).unicode(false).build().ok()
    }
}
