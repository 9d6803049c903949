//! A large suite is read in pieces, with just the result of reading it in order.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{CHUNK, config, everything};

const HEADERS: &[&str] = &[
    r#"<testsuite name="pytest" tests="10000" failures="0">"#,
    r#"<testsuite name="s" tests="10000" file="s.js">"#,
    r#"<!DOCTYPE a [<!ENTITY e "x">]><testsuite tests="10000" failures="9999">"#,
];

const USUAL: &[&str] = &[
    r#"<testcase classname="a" name="N" time="0.1"/>"#,
    r#"<testcase classname="a" name="again" time="0.7"/>"#,
    r#"<testcase classname="b::c" name="N" file="b.py" line="3"><skipped/></testcase> "#,
    r#"<testcase name="N"><failure message="m">a &lt; b</failure></testcase>"#,
    r#"<testcase name="N"><error/><system-out><![CDATA[why]]></system-out></testcase>"#,
    r#"<testcase name="N"><flakyFailure message="m" time="2"/></testcase>"#,
];

/// Each means something to the suite or the report, or makes a cut fall where no case starts.
const UNUSUAL: &[&str] = &[
    "<testcase time='1'/>",
    "<testcase name='N' status='odd'/>",
    "<testcase name='N' status='failed'/>",
    "<testcase name='N' flaky='true'><failure/></testcase>",
    "<testcase name='N'><error message='collection failure'/></testcase>",
    "<testcase name='N' time='1'><testcase name='inner' time='1'/></testcase>",
    "<testcase name='N'><testsuite timestamp='2020-01-01T00:00:00'/></testcase>",
    "<testcase name='N'><property name='go.version' value='x'/></testcase>",
    "<testcase name='N'><failure>a & b</failure></testcase>",
    "<testcase name='N'><failure><![CDATA[<testcase name='no'/><testcase name='no'/>]]></failure></testcase>",
    "<testcase name='<testcase '/>",
    "<!-- <testcase name='no'/><testcase name='no'/> -->",
    "<!-- fail 1 -->",
    "<failure message='outside'/>",
    "<system-out><testcase name='N'/><testcase name='N'/></system-out>",
    "<testsuite name='inner'><testcase name='N'/><testcase name='N'/></testsuite>",
    "</testsuite><testsuite name='next' tests='10000'>",
    "<testcase name='never closed'>",
    "</testcase>",
    "&e;",
    "<",
    "\u{1}",
];

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn pieces_change_nothing(
        header in select(HEADERS),
        mut parts in vec(select(USUAL), 40),
        unusual in vec((any::<Index>(), select(UNUSUAL)), 0..3),
        chunk in 20..100_usize,
    ) {
        for (index, part) in unusual {
            parts.insert(index.index(parts.len()), part);
        }
        let numbered = |(number, part): (usize, &&str)| part.replace('N', &number.to_string());
        let cases: String = parts.iter().enumerate().map(numbered).collect();
        // In chunks this small, the padding makes it a large file.
        let xml = format!("{header}{}{cases}</testsuite>", " ".repeat(64 * chunk));
        prop_assert_eq!(everything(xml.as_bytes(), chunk), everything(xml.as_bytes(), CHUNK));
    }
}
