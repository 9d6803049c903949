//! Generated reports. The same name and scale always give the same bytes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Workload {
    pub name: &'static str,
    pub command: &'static str,
    runs: usize,
    /// In each run.
    tests: usize,
    tests_per_file: usize,
    /// Of every 1,000 results.
    failures: u64,
    /// Lines of captured output in each case.
    output: usize,
    /// Properties at the top of each file, as Surefire lists them.
    properties: usize,
}

const DENSE: Workload = Workload {
    name: "dense",
    command: "gate",
    runs: 1,
    tests: 500_000,
    tests_per_file: usize::MAX,
    failures: 10,
    output: 0,
    properties: 0,
};
const HISTORY: Workload =
    Workload { name: "history", command: "flaky", runs: 200, tests: 10_000, failures: 5, ..DENSE };

pub const SMALL: Workload = Workload { name: "small", tests: 1_000, ..DENSE };

const HEALTH: Workload = Workload { name: "health", command: "health", runs: 100, ..HISTORY };

pub const ALL: [Workload; 8] = [
    DENSE,
    Workload { name: "logs", tests: 5_000, output: 420, ..DENSE },
    HISTORY,
    HEALTH,
    Workload {
        name: "shards",
        runs: 20,
        tests: 5_000,
        tests_per_file: 10,
        properties: 80,
        ..HISTORY
    },
    Workload { name: "many-runs", runs: 5_000, tests: 50, ..HISTORY },
    Workload { name: "all-red", tests: 100_000, failures: 1_000, ..DENSE },
    SMALL,
];

impl Workload {
    /// Writes a folder for each run, and returns how many results are failures.
    pub fn write(&self, folder: &Path, scale: usize) -> io::Result<u64> {
        let (tests, mut failures) = (self.tests * scale, 0);
        for run in 0..self.runs {
            let folder = folder.join(format!("run-{run}"));
            fs::create_dir_all(&folder)?;
            for first in (0..tests).step_by(self.tests_per_file) {
                let mut out = BufWriter::new(File::create(folder.join(format!("{first}.xml")))?);
                let end = tests.min(first.saturating_add(self.tests_per_file));
                failures += self.write_report(&mut out, run, first..end)?;
                out.flush()?;
            }
        }
        Ok(failures)
    }

    fn write_report(
        &self,
        out: &mut impl Write,
        run: usize,
        tests: Range<usize>,
    ) -> io::Result<u64> {
        let started = jiff::Timestamp::from_second(1_780_000_000 + 3600 * run as i64);
        let started = started.map_err(io::Error::other)?;
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let total = tests.len();
        writeln!(
            out,
            r#"<testsuite name="shop" tests="{total}" timestamp="{started}"><properties>"#
        )?;
        for n in 0..self.properties {
            writeln!(
                out,
                r#"<property name="shop.setting.{n}" value="/opt/shop/lib/part-{n}/part-{n}.jar"/>"#
            )?;
        }
        writeln!(out, "</properties>")?;
        let mut failures = 0;
        for test in tests {
            let dice = xxh3_64_with_seed(&(test as u64).to_le_bytes(), run as u64);
            let fails = dice % 1000 < self.failures;
            failures += u64::from(fails);
            self.write_case(out, test, fails, dice >> 57)?;
        }
        writeln!(out, "</testsuite>")?;
        Ok(failures)
    }

    fn write_case(
        &self,
        out: &mut impl Write,
        test: usize,
        fails: bool,
        ms: u64,
    ) -> io::Result<()> {
        let (module, name) = (test / 20, format!("test_charges_the_basket_{test}"));
        let classname = format!("tests.shop.test_module_{module}.TestBasket");
        write!(out, r#"<testcase classname="{classname}" name="{name}" time="0.{ms:03}""#)?;
        if !fails && self.output == 0 {
            return writeln!(out, "/>");
        }
        write!(out, ">")?;
        if fails {
            let trace = "&gt;       assert basket.total() == expected\n".repeat(20);
            let place = format!("tests/shop/test_module_{module}.py:17: AssertionError");
            write!(out, r#"<failure message="assert {ms} == 200">{trace}{place}</failure>"#)?;
        }
        if self.output > 0 {
            let line = "09:14:03.518 DEBUG shop.gateway: POST /charges?basket=81723&retry=0 gave <Receipt> after 12 µs\n";
            write!(out, "<system-out><![CDATA[{}]]></system-out>", line.repeat(self.output))?;
        }
        writeln!(out, "</testcase>")
    }
}
