//! The same tests, written in each format other than JUnit XML.

use serde_json::json;

use crate::model::Outcome;

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub outcome: Outcome,
    pub message: String,
    pub output: String,
}

pub type Writer = fn(&[Test]) -> String;

/// Each gives the ids `Shop.Cart::NAME`, and half a second to each test.
pub const WRITERS: [(&str, Writer); 8] = [
    ("TRX", trx),
    ("NUnit 2", nunit2),
    ("NUnit 3", nunit3),
    ("xUnit.net", xunit),
    ("TestNG", testng),
    ("CTRF", ctrf),
    ("Go", go),
    ("TAP", tap),
];

impl Test {
    fn word(&self, [passed, failed, skipped]: [&'static str; 3]) -> &'static str {
        match self.outcome {
            Outcome::Passed => passed,
            Outcome::Skipped => skipped,
            Outcome::Failed | Outcome::Errored => failed,
        }
    }

    /// Its name, its output, and its message between `open` and `close` unless it passed.
    fn as_xml(&self, open: &str, close: &str) -> [String; 3] {
        let escape = |text: &str| quick_xml::escape::escape(text).into_owned();
        let said = (self.outcome != Outcome::Passed)
            .then(|| format!("{open}{}{close}", escape(&self.message)));
        [escape(&self.name), escape(&self.output), said.unwrap_or_default()]
    }
}

fn each(tests: &[Test], write: impl Fn(usize, &Test) -> String) -> String {
    tests.iter().enumerate().map(|(index, test)| write(index, test) + "\n").collect()
}

fn trx(tests: &[Test]) -> String {
    let results = each(tests, |id, test| {
        let [name, output, said] = test.as_xml("<ErrorInfo><Message>", "</Message></ErrorInfo>");
        let outcome = test.word(["Passed", "Failed", "NotExecuted"]);
        format!(
            "<UnitTestResult testId=\"{id}\" testName=\"Shop.Cart.{name}\" duration=\"00:00:00.5000000\" \
             outcome=\"{outcome}\"><Output><StdOut>{output}</StdOut>{said}</Output></UnitTestResult>"
        )
    });
    let definitions = each(tests, |id, _| {
        format!(
            "<UnitTest id='{id}'><TestMethod className='Shop.Cart, Shop, Version=1'/></UnitTest>"
        )
    });
    format!(
        "<TestRun><Results>\n{results}</Results><TestDefinitions>\n{definitions}</TestDefinitions>\
         <ResultSummary outcome='Completed'/></TestRun>"
    )
}

fn nunit_complaint(test: &Test) -> [String; 3] {
    let tag = test.word(["", "failure", "reason"]);
    test.as_xml(&format!("<{tag}><message>"), &format!("</message></{tag}>"))
}

fn nunit2(tests: &[Test]) -> String {
    let cases = each(tests, |_, test| {
        let ([name, _, said], result) =
            (nunit_complaint(test), test.word(["Success", "Failure", "Ignored"]));
        format!(
            "<test-case name=\"Shop.Cart.{name}\" result=\"{result}\" time=\"0,500\">{said}</test-case>"
        )
    });
    format!("<test-results><test-suite><results>\n{cases}</results></test-suite></test-results>")
}

fn nunit3(tests: &[Test]) -> String {
    let cases = each(tests, |_, test| {
        let ([name, output, said], result) =
            (nunit_complaint(test), test.word(["Passed", "Failed", "Skipped"]));
        format!(
            "<test-case name=\"{name}\" fullname=\"Shop.Cart.{name}\" result=\"{result}\" duration=\"0.5\">\
             {said}<output>{output}</output></test-case>"
        )
    });
    format!("<test-run><test-suite>\n{cases}</test-suite></test-run>")
}

fn xunit(tests: &[Test]) -> String {
    let cases = each(tests, |_, test| {
        let [name, output, said] = match test.outcome {
            Outcome::Skipped => test.as_xml("<reason>", "</reason>"),
            _ => test.as_xml("<failure><message>", "</message></failure>"),
        };
        let result = test.word(["Pass", "Fail", "Skip"]);
        format!(
            "<test name=\"Shop.Cart.{name}\" type=\"Shop.Cart\" result=\"{result}\" time=\"0.5\">\
             <output>{output}</output>{said}</test>"
        )
    });
    format!("<assemblies><assembly><collection>\n{cases}</collection></assembly></assemblies>")
}

fn testng(tests: &[Test]) -> String {
    let methods = each(tests, |_, test| {
        let [name, output, said] = test.as_xml("<exception><message>", "</message></exception>");
        let status = test.word(["PASS", "FAIL", "SKIP"]);
        format!(
            "<test-method name=\"{name}\" status=\"{status}\" duration-ms=\"500\">{said}\
             <reporter-output><line>{output}</line></reporter-output></test-method>"
        )
    });
    let class = format!("<class name='Shop.Cart'>\n{methods}</class>");
    format!("<testng-results><suite><test>{class}</test></suite></testng-results>")
}

fn ctrf(tests: &[Test]) -> String {
    let tests = tests.iter().map(|test| {
        json!({
            "name": test.name, "suite": ["Shop.Cart"], "duration": 500, "message": test.message,
            "stdout": [test.output], "status": test.word(["passed", "failed", "pending"]),
        })
    });
    let report = json!({"results": {"tests": tests.collect::<Vec<_>>()}});
    // Python's `json` writes every character outside ASCII as an escape.
    format!("{report:#}").replace('🎉', r"\ud83c\udf89").replace('é', r"\u00e9")
}

fn go(tests: &[Test]) -> String {
    let event = |action: &str, test: &str, output: &str| json!({"Action": action, "Package": "Shop.Cart", "Test": test, "Output": output, "Elapsed": 0.5});
    // They run side by side.
    let starts = each(tests, |_, test| event("run", &test.name, "").to_string());
    let ends = each(tests, |_, test| {
        let end = event(test.word(["pass", "fail", "skip"]), &test.name, "");
        format!("{}\n{end}", event("output", &test.name, &format!("    {}\n", test.message)))
    });
    let is_red = tests.iter().any(|test| test.outcome.is_red());
    format!("{starts}{ends}{}", event(if is_red { "fail" } else { "pass" }, "", ""))
}

fn tap(tests: &[Test]) -> String {
    let points = each(tests, |index, test| {
        let (number, name) = (index + 1, test.name.replace('\\', r"\\").replace('#', r"\#"));
        let skip = format!(" # SKIP {}", test.message);
        let directive = if test.outcome == Outcome::Skipped { &skip } else { "" };
        format!(
            "    {} {number} - {name}{directive}\n      ---\n      duration_ms: 500\n      message: |\n        \
             {}\n      actual: |\n        not ok 9\n      ...",
            test.word(["ok", "not ok", "ok"]),
            test.message,
        )
    });
    let parent = if tests.iter().any(|test| test.outcome.is_red()) { "not ok" } else { "ok" };
    format!("TAP version 14\n{points}    1..{}\n{parent} 1 - Shop.Cart\n1..1", tests.len())
}
