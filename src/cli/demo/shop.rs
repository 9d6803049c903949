//! A made-up shop with two months of builds, each really judged and recorded.

use std::fs;

use jiff::SignedDuration;
use quick_xml::escape::escape;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use crate::cli::error::Error;
use crate::commands::{self, Context, GateRequest, RecordTo};
use crate::config::{Paths, Settings};
use crate::model::{Build, CiRun};

pub const FOLDER: &str = ".mcp-qa";

const HISTORY: &str = include_str!("history.txt");
const OWNERS: &str = "test_auth.py @shop/accounts\ntest_cart.py @shop/basket\n\
    test_checkout.py @shop/payments\ntest_orders.py @shop/payments\ntest_search.py @shop/search\n";
const CONFIG: &str = r#"
[[quarantine]]
test = "tests.test_checkout::test_receipt_is_mailed"
reason = "Slow mail sandbox"

[[quarantine]]
test = "tests.test_auth::test_session_expires"
reason = "Races with the clock"
owner = "@shop/accounts"
"#;

/// One line of the history.
struct Test<'a> {
    classname: &'a str,
    name: &'a str,
    seconds: f64,
    letters: &'a str,
    message: String,
}

/// Fills the working directory of `today`, in which the last build has just ended.
pub fn build(today: &Context) -> Result<(), Error> {
    let folder = &today.workspace.dir;
    let tests: Vec<Test> = HISTORY.lines().filter_map(Test::parse).collect();
    fs::create_dir(folder.join("tests"))?;
    let files = tests.iter().map(|test| (test.classname.replace('.', "/") + ".py", ""));
    let mut files = files.chain([("CODEOWNERS".into(), OWNERS), ("mcp-qa.toml".into(), CONFIG)]);
    files.try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    let request = GateRequest {
        path: Paths(vec!["report.xml".into()]),
        record: Some(RecordTo { folder: FOLDER.into(), keep: None }),
        // No build needs the others, and reading them all each time would take a while.
        settings: Settings { history: Some(Paths(vec!["none".into()])), ..Default::default() },
        ..GateRequest::default()
    };
    let builds = tests.first().map_or(0, |test| test.letters.len());
    for number in 0..builds {
        let cases: String = tests.iter().filter_map(|test| test.case(number)).collect();
        fs::write(folder.join("report.xml"), format!("<testsuite>{cases}</testsuite>"))?;
        // The outage hits a commit that has passed before, so no change can have caused it.
        let is_outage = tests.iter().any(|test| test.letters.as_bytes()[number] == b'O');
        let build = Build {
            commit: Some(format!("{:032x}", xxh3_128(&[number as u8 - u8::from(is_outage)]))),
            branch: Some("main".into()),
            ci_run: Some(CiRun { id: (4100 + number).to_string(), attempt: 1 }),
            ..Build::default()
        };
        let now = today.now - SignedDuration::from_hours(23 * (builds - 1 - number) as i64);
        commands::gate(
            &request,
            &Context { workspace: today.workspace.clone(), now, build, watch: &() },
        )?;
    }
    Ok(())
}

impl<'a> Test<'a> {
    /// `None` for a comment.
    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let (classname, name) = words.next()?.split_once("::")?;
        let (seconds, letters) = (words.next()?.parse().ok()?, words.next()?);
        Some(Self {
            classname,
            name,
            seconds,
            letters,
            message: words.collect::<Vec<_>>().join(" "),
        })
    }

    /// Its result in one build, as JUnit XML.
    fn case(&self, build: usize) -> Option<String> {
        let Self { classname, name, message, .. } = self;
        // The suite slowly grows, and no two times are alike.
        let scatter = (xxh3_64_with_seed(name.as_bytes(), build as u64) % 20) as f64 / 100.0;
        let usual = self.seconds * (0.8 + scatter + build as f64 / 400.0);
        let (element, message, seconds) = match self.letters.as_bytes().get(build)? {
            b'-' => return None,
            b'F' => ("failure", &**message, usual),
            b'R' => ("flakyFailure", &**message, usual),
            b'O' => ("error", "could not connect to the database", usual / 10.0),
            b'L' => ("", "", usual * 11.0),
            _ => ("", "", usual),
        };
        let time = format!("time=\"{seconds:.3}\"");
        let fault = (!element.is_empty())
            .then(|| format!("<{element} message=\"{}\" {time}/>", escape(message)));
        Some(format!(
            "<testcase classname=\"{classname}\" name=\"{name}\" {time}>{}</testcase>",
            fault.unwrap_or_default()
        ))
    }
}
