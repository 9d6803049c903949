//! `diagnose`, `hunt --only` and `reproduce`, on tests that are added to each runner's suite.

use serde_json::Value;

use crate::support::Suite;

impl Suite {
    /// Checks the cause and the ends of its culprits' ids, and that its command reproduces it.
    #[track_caller]
    fn diagnoses(&self, arguments: &str, cause: &str, culprits: &[&str]) -> Value {
        let outcome = self.shell(&format!("mcp-qa diagnose {arguments}"));
        let answer = outcome.answer;
        assert_eq!(answer["cause"], cause, "{}{answer:#}", outcome.console);
        let found = answer["culprits"].as_array().unwrap();
        assert_eq!(found.len(), culprits.len(), "{answer:#}");
        assert!(
            found.iter().zip(culprits).all(|(id, end)| id.as_str().unwrap().ends_with(end)),
            "{found:?}"
        );
        assert_eq!(self.paste(&answer["reproduce"]).code, Some(1), "{}", answer["reproduce"]);
        answer
    }

    fn paste(&self, line: &Value) -> crate::support::Outcome {
        self.shell(&shlex::try_join(["sh", "-c", line.as_str().unwrap()]).unwrap())
    }

    /// `total` fails after `rates`, which usually runs later, and `once` fails the second time.
    #[track_caller]
    fn varies_order_and_repeats(&self, [total, rates, once]: [&str; 3], command: &str) {
        let answer = self.diagnoses(&format!("{total} -- {command}"), "polluted", &[rates]);
        assert!(answer["line"].is_u64(), "{answer:#}");
        let twice =
            format!("mcp-qa hunt --check --times 1 --only {once} --only {once} -- {command}");
        assert_eq!(self.shell(&twice).ids("failures").len(), 1);
        self.reproduces_alone(command);
    }

    /// The sample suite's `last` fails, and its `reproduce` runs just that.
    #[track_caller]
    fn reproduces_alone(&self, command: &str) {
        let failed = self.shell(&format!("QA_FAIL=last=9 mcp-qa run -- {command}")).answer;
        let last = failed["failures"].as_array().unwrap().last().unwrap();
        let again = self.paste(&last["reproduce"]);
        assert_eq!(
            (again.code, &*again.executions),
            (Some(0), "00001"),
            "{}\n{}",
            last["reproduce"],
            again.console
        );
        let id = shlex::try_quote(last["id"].as_str().unwrap()).unwrap();
        self.shell(&format!("mcp-qa hunt --check --times 2 --only {id} -- {command}"))
            .is("pass 00002");
    }
}

const PYTHON: &str = "import unittest
rate, seen = [], []
class Cart(unittest.TestCase):
    def test_a_total(self): self.assertEqual(rate, [])
    def test_once(self):
        self.assertFalse(hasattr(self, 'was_used'))
        self.was_used = True
        seen.append(1)
        self.assertEqual(seen, [1])
class Tax(unittest.TestCase):
    def test_rates(self): rate.append(5)
";
const SCRIPT: &str = "let rate = 0, seen = 0;
const check = (holds) => { if (!holds) throw new Error('wrong'); };
describe('cart', () => {
  it('total', () => check(rate === 0));
  it('once', () => check(++seen === 1));
  it('lucky', () => check(Math.random() < 0.5));
});
describe('tax', () => { it('rates', () => { rate = 5; }); });
";

#[test]
fn pytest_names_a_polluter_and_its_fix_is_verified() {
    let suite = Suite::new("pytest");
    suite
        .write("tests/test_cart.py", PYTHON)
        .varies_order_and_repeats(["test_a_total", "test_rates", "test_once"], "pytest");
    let name = "tests/test_cart.py::Cart::test_a_total";
    let answer = suite.diagnoses(
        &format!("{name} -- python -m pytest -q tests -n 2"),
        "polluted",
        &["test_rates"],
    );
    assert_eq!(
        answer["reproduce"],
        format!("python -m pytest -q -n 2 -n0 tests/test_cart.py::Tax::test_rates {name}")
    );
    assert_eq!(suite.paste(&answer["verify"]).code, Some(1));
    suite.replace("tests/test_cart.py", "rate.append(5)", "pass");
    assert_eq!(suite.paste(&answer["verify"]).code, Some(0));
    for other in ["def test_a_total(self): self.skipTest('')\n    def test_b", "def test_b"] {
        suite.write("tests/test_cart.py", &PYTHON.replace("def test_a_total", other));
        assert_eq!(suite.paste(&answer["verify"]).code, Some(1), "{other}");
    }
}

#[test]
fn python_tells_its_seeds_zones_and_leftovers_apart() {
    let suite = Suite::new("pytest");
    suite.write(
        "test_more.py",
        "import datetime, os, random
def test_hash(): assert list({'net', 'tax'}) == ['net', 'tax']
def test_random(): assert random.random() < 0.6
def test_zone(): assert datetime.date.fromtimestamp(3 * 3600).year == 1970
def test_checkout(): os.mkdir('ledger')
",
    );
    for (test, cause) in [
        ("hash", "hash_seed"),
        ("random", "random_seed"),
        ("zone", "time_zone"),
        ("checkout", "leftover_state"),
    ] {
        suite.diagnoses(&format!("test_{test} -- pytest test_more.py"), cause, &[]);
    }
}

#[test]
fn no_later_step_runs_and_a_later_runner_is_reached() {
    let suite = Suite::new("pytest");
    suite.write("tests/test_cart.py", PYTHON);
    let command = "sh -c 'pytest tests/test_first.py && pytest tests/test_cart.py; touch deployed'";
    suite.diagnoses(&format!("test_once -- {command}"), "not_repeatable", &[]);
    suite
        .shell(&format!("mcp-qa diagnose test_misspelled -- {command}"))
        .says("ran no test that matches");
    for name in ["wrong/test_cart.py::Cart::test_once", "'test_steady[1]'"] {
        suite.shell(&format!("mcp-qa diagnose {name} -- {command}")).says("no test");
    }
    suite
        .shell(&format!("mcp-qa hunt --check --only test_steady --only test_once -- {command}"))
        .is("fail 00000");
    assert!(!suite.path("deployed").exists());
}

#[test]
fn a_seed_fixes_the_orders_of_a_shuffled_hunt() {
    let suite = Suite::new("pytest");
    let hunt = |flags| {
        suite.shell(&format!("mcp-qa hunt --shuffle {flags} -- pytest tests/test_cart.py")).answer
    };
    suite.write("tests/test_cart.py", PYTHON);
    let [first, again] = ["--seed 3 --times 6"; 2].map(hunt);
    assert_eq!((&first["summary"]["flaky"], &first["tests"]), (&1.into(), &again["tests"]));
    let reason = first["failures"][0]["reason"].as_str().unwrap();
    let flags = reason.split_once("--shuffle").unwrap().1.trim_end_matches(" repeats.");
    assert_eq!(hunt(flags)["failures"][0]["id"], first["failures"][0]["id"]);
}

#[test]
fn a_new_test_is_tried_even_if_its_id_differs_each_time() {
    let (suite, run) = (Suite::new("pytest"), "mcp-qa run --try-new 3 --record h -- pytest");
    suite.shell(run).is("pass 11111");
    suite.write(
        "tests/test_new.py",
        "import os, pytest, uuid
@pytest.mark.parametrize('key', [str(uuid.uuid4())])
def test_new(key): os.mkdir('ledger')
",
    );
    assert_eq!(suite.shell(run).is("fail 11111").answer["failures"][0]["finding"], "new_flaky");
}

#[test]
fn unittest() {
    let suite = Suite::new("unittest");
    suite.write("tests/test_cart.py", PYTHON);
    suite.varies_order_and_repeats(
        ["tests.test_cart.Cart.test_a_total", "test_rates", "test_once"],
        "python -m unittest",
    );
}

#[test]
fn jest() {
    let suite = Suite::new("jest");
    suite.write("tests/cart.test.js", &SCRIPT.replace("Math.random() < 0.5", "true"));
    suite.varies_order_and_repeats(["total", "rates", "once"], "jest");
    suite.write("tests/cart.test.js", SCRIPT).diagnoses("lucky -- jest cart", "random_seed", &[]);
}

#[test]
fn vitest() {
    for packages in [".", "vitest-4", "vitest-5"] {
        let suite = Suite::with_packages("vitest", packages);
        let script = format!("import {{ describe, it }} from 'vitest';\n{SCRIPT}");
        suite.write("tests/cart.test.js", &script.replace("Math.random() < 0.5", "true"));
        // The newer ones show only that the hook still orders their tests.
        let hunt = suite.shell("mcp-qa hunt --times 1 --only rates --only total -- vitest run");
        assert_eq!(
            hunt.ids("failures"),
            ["tests/cart.test.js::cart > total"],
            "{packages} {}",
            hunt.console
        );
        if packages == "." {
            suite.varies_order_and_repeats(["total", "rates", "once"], "vitest run");
        }
    }
}

#[test]
fn mocha() {
    let suite = Suite::new("mocha");
    suite.write("specs/cart.mjs", &SCRIPT.replace("Math.random() < 0.5", "true"));
    suite.varies_order_and_repeats(["total", "rates", "once"], "mocha");
    suite.write("specs/cart.mjs", SCRIPT).diagnoses("lucky -- mocha", "random_seed", &[]);
}

#[test]
fn go() {
    let code = r#"package cart
import "testing"
var rate, seen int
func TestTotal(t *testing.T) { t.Run("net", func(t *testing.T) { if rate != 0 { t.Fatal("wrong") } }) }
func TestRows(t *testing.T) {
    isSet := false
    t.Run("set", func(t *testing.T) { isSet = true })
    t.Run("read", func(t *testing.T) { if isSet { t.Fatal("set") } })
}
func TestOnce(t *testing.T) { if seen++; seen > 1 { t.Fatal("again") } }
func TestRates(t *testing.T) { t.Run("high", func(t *testing.T) { rate = 5 }) }
"#;
    let suite = Suite::new("go");
    suite.write("cart/cart_test.go", code);
    suite.diagnoses("TestRows/read -- go test ./cart", "polluted", &["TestRows/set"]);
    suite.replace("cart/cart_test.go", "isSet = true", "");
    suite.varies_order_and_repeats(["TestTotal/net", "TestRates", "TestOnce"], "go test ./...");
}

#[test]
fn rspec() {
    let code = "RSpec.describe 'cart' do
  it('total') { expect($rate).to be_nil }
  it('once') { expect($seen = $seen.to_i + 1).to eq 1 }
end
RSpec.describe('tax') { it('rates') { $rate = 5 } }
";
    let suite = Suite::new("rspec");
    suite.write("spec/cart_spec.rb", code);
    suite.varies_order_and_repeats(["./spec/cart_spec.rb:2", "rates", "once"], "rspec");
}

#[test]
fn minitest() {
    let code = "require 'minitest/autorun'
class CartTest < Minitest::Test
  def test_total() assert_nil $rate end
  def test_once() assert_equal 1, ($seen = $seen.to_i + 1) end
end
class TaxTest < Minitest::Test
  def test_rates() $rate = 5 end
end
";
    let suite = Suite::new("minitest");
    suite.write("test/cart_test.rb", code);
    suite.varies_order_and_repeats(
        ["'CartTest#test_total'", "test_rates", "test_once"],
        "rake test",
    );
}

/// Each start takes seconds, so this shows only that both orders can be had, of methods and of classes.
#[test]
fn maven() {
    let class = |name: &str, body: &str| {
        format!("package example;\nimport org.junit.jupiter.api.*;\nclass {name} {{\n{body}\n}}\n")
    };
    let (suite, rates) = (Suite::new("maven"), "@Test void rates() { CartTest.rate = 5; }");
    let total = format!(
        "static int rate;\n@Test void total() {{ Assertions.assertEquals(0, rate); }}\n{rates}"
    );
    suite.write("first/src/test/java/example/CartTest.java", &class("CartTest", &total));
    suite.write("first/src/test/java/example/TaxTest.java", &class("TaxTest", rates));
    for rates in ["CartTest#rates", "TaxTest#rates"] {
        for ([first, second], failures) in
            [([rates, "CartTest#total"], 1), (["CartTest#total", rates], 0)]
        {
            let hunt = suite.shell(&format!(
                "mcp-qa hunt --times 1 --only {first} --only {second} -- mvn -pl first test"
            ));
            assert_eq!(
                (hunt.ids("failures").len(), hunt.ids("tests").len()),
                (failures, 2),
                "{first} {}",
                hunt.console
            );
        }
    }
}

#[test]
fn the_runners_without_a_hook_run_just_the_test_that_is_named() {
    for (name, command) in [
        ("cargo", "cargo test"),
        ("nextest", "cargo nextest run"),
        ("ctest", "ctest"),
        ("deno", "deno test -A"),
        ("phpunit", "phpunit"),
    ] {
        Suite::new(name).reproduces_alone(command);
    }
}
