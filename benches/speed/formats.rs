//! One large report in each format other than JUnit XML, laid out as its runner writes it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// One test in this many fails.
const FAILS_EVERY: usize = 100;
const TESTS: usize = 100_000;

pub struct Format {
    pub name: &'static str,
    extension: &'static str,
    /// Texts, between which those with an `@` are repeated for each test. In those, `@N` is its
    /// number, `@C` its class, `@O` its outcome, and `@F` its failure if it has one.
    parts: &'static [&'static str],
    /// The words for a pass and for a failure.
    outcomes: [&'static str; 2],
    failure: &'static str,
    /// A Python module, and an expression for the failures in the file `path`.
    pub peer: (&'static str, &'static str),
}

const ELEMENT_TREE: &str = "xml.etree.ElementTree";

pub const ALL: [Format; 6] = [
    Format {
        name: "trx",
        extension: "trx",
        parts: &[
            "<TestRun xmlns=\"http://microsoft.com/schemas/VisualStudio/TeamTest/2010\">\n  <Results>\n",
            "    <UnitTestResult executionId=\"37242a1f-ca3e-44b3-8142-@N\" testId=\"f846a1e6-0b68-2ac6-9a66-@N\" \
             testName=\"@C.ChargesTheBasket@N\" computerName=\"agent\" duration=\"00:00:00.0170545\" \
             startTime=\"2026-06-22T14:17:11.9339840+00:00\" endTime=\"2026-06-22T14:17:11.9750850+00:00\" \
             testType=\"13cdc9d9-ddb5-4fa4-a97d-d965ccfc6d4b\" outcome=\"@O\" \
             testListId=\"8c84fa94-04c1-424b-9868-57a2d4851a1d\">@F</UnitTestResult>\n",
            "  </Results>\n  <TestDefinitions>\n",
            "    <UnitTest name=\"ChargesTheBasket@N\" storage=\"/shop/bin/net9.0/shop.dll\" \
             id=\"f846a1e6-0b68-2ac6-9a66-@N\">\n      <Execution id=\"37242a1f-ca3e-44b3-8142-@N\" />\n      \
             <TestMethod codeBase=\"/shop/bin/net9.0/Shop.dll\" adapterTypeName=\"executor://xunit\" \
             className=\"@C\" name=\"ChargesTheBasket@N\" />\n    </UnitTest>\n",
            "  </TestDefinitions>\n  <ResultSummary outcome=\"Failed\" />\n</TestRun>\n",
        ],
        outcomes: ["Passed", "Failed"],
        failure: "<Output><ErrorInfo><Message>Values differ</Message></ErrorInfo></Output>",
        peer: (
            ELEMENT_TREE,
            "sum(case.get('outcome') == 'Failed' for case in peer.parse(path).getroot()[0])",
        ),
    },
    Format {
        name: "nunit",
        extension: "xml",
        parts: &[
            "<test-run>\n  <test-suite type=\"Assembly\" name=\"Shop.dll\">\n",
            "    <test-case id=\"1-@N\" name=\"ChargesTheBasket@N\" fullname=\"@C.ChargesTheBasket@N\" \
             methodname=\"ChargesTheBasket@N\" classname=\"@C\" runstate=\"Runnable\" seed=\"2033520428\" \
             result=\"@O\" start-time=\"2026-06-28T20:23:41.4684284Z\" duration=\"0.022805\">@F</test-case>\n",
            "  </test-suite>\n</test-run>\n",
        ],
        outcomes: ["Passed", "Failed"],
        failure: "<failure><message>Values differ</message></failure>",
        peer: (ELEMENT_TREE, "len(list(peer.parse(path).iter('failure')))"),
    },
    Format {
        name: "xunit",
        extension: "xml",
        parts: &[
            "<assemblies>\n  <assembly name=\"Shop.dll\">\n    <collection>\n",
            "      <test name=\"@C.ChargesTheBasket@N\" type=\"@C\" method=\"ChargesTheBasket@N\" \
             time=\"0.0707464\" result=\"@O\">@F</test>\n",
            "    </collection>\n  </assembly>\n</assemblies>\n",
        ],
        outcomes: ["Pass", "Fail"],
        failure: "<failure><message>Values differ</message></failure>",
        peer: (ELEMENT_TREE, "len(list(peer.parse(path).iter('failure')))"),
    },
    Format {
        name: "testng",
        extension: "xml",
        parts: &[
            "<testng-results>\n  <suite name=\"shop\">\n    <test name=\"shop\">\n      <class name=\"shop.Basket\">\n",
            "        <test-method signature=\"charges@N()[pri:0]\" started-at=\"2026-12-25T11:20:28Z\" \
             name=\"charges@N\" duration-ms=\"15\" status=\"@O\">\n          @F<reporter-output>\n          \
             </reporter-output>\n        </test-method> <!-- charges@N -->\n",
            "      </class>\n    </test>\n  </suite>\n</testng-results>\n",
        ],
        outcomes: ["PASS", "FAIL"],
        failure: "<exception class=\"java.lang.AssertionError\"><message>Values differ</message></exception>",
        peer: (ELEMENT_TREE, "len(list(peer.parse(path).iter('exception')))"),
    },
    Format {
        name: "ctrf",
        extension: "json",
        parts: &[
            "{\n  \"reportFormat\": \"CTRF\",\n  \"results\": {\n    \"tests\": [\n",
            "      {\n        \"name\": \"charges the basket @N\",\n        \"duration\": 6,\n        \
             \"status\": \"@O\",@F\n        \"rawStatus\": \"@O\",\n        \"type\": \"unit\",\n        \
             \"filePath\": \"/shop/tests/@C.test.js\",\n        \"retries\": 0,\n        \"flaky\": false,\n        \
             \"suite\": \"@C.test.js\"\n      },\n",
            "      {\"name\": \"last\", \"status\": \"passed\"}\n    ]\n  }\n}\n",
        ],
        outcomes: ["passed", "failed"],
        failure: " \"message\": \"Values differ\",",
        peer: (
            "json",
            "sum(case['status'] == 'failed' for case in peer.load(open(path))['results']['tests'])",
        ),
    },
    Format {
        name: "go",
        extension: "jsonl",
        parts: &[
            concat!(
                r#"{"Time":"2026-12-25T11:20:28.1Z","Action":"run","Package":"example.com/shop","Test":"TestCharges@N"}"#,
                "\n",
                r#"{"Time":"2026-12-25T11:20:28.1Z","Action":"output","Package":"example.com/shop","Test":"TestCharges@N","#,
                r#""Output":"=== RUN   TestCharges@N\n"}"#,
                "\n",
                r#"{"Time":"2026-12-25T11:20:28.1Z","Action":"output","Package":"example.com/shop","Test":"TestCharges@N","#,
                r#""Output":"@F--- PASS: TestCharges@N (0.02s)\n"}"#,
                "\n",
                r#"{"Time":"2026-12-25T11:20:28.1Z","Action":"@O","Package":"example.com/shop","Test":"TestCharges@N","#,
                "\"Elapsed\":0.02}\n",
            ),
            "{\"Action\":\"fail\",\"Package\":\"example.com/shop\"}\n",
        ],
        outcomes: ["pass", "fail"],
        failure: r"    basket_test.go:17: values differ\n",
        peer: ("json", "sum(peer.loads(line)['Action'] == 'fail' for line in open(path)) - 1"),
    },
];

impl Format {
    /// Writes one run, and returns how many of its tests failed.
    pub fn write(&self, folder: &Path, scale: usize) -> io::Result<u64> {
        fs::create_dir_all(folder.join("run"))?;
        let mut out =
            BufWriter::new(File::create(folder.join("run/report").with_extension(self.extension))?);
        for part in self.parts {
            for test in 0..if part.contains('@') { TESTS * scale } else { 1 } {
                let fails = test % FAILS_EVERY == 0;
                let text = part
                    .replace("@N", &format!("{test:06}"))
                    .replace("@C", &format!("Shop.Tests.Basket{}", test / 20))
                    .replace("@O", self.outcomes[usize::from(fails)])
                    .replace("@F", if fails { self.failure } else { "" });
                out.write_all(text.as_bytes())?;
            }
        }
        out.flush()?;
        Ok((TESTS * scale / FAILS_EVERY) as u64)
    }
}
