// Tells mcp-qa how mocha's tests went, and selects them. mocha requires it ahead of the tests.

const { Buffer } = require("node:buffer");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");

/** @import { Hook, Runner, Suite, Test } from "mocha" */

/** @typedef {Record<string, unknown> & { result: Record<string, unknown> & { earlier: unknown[] } }} Noted */

const NOTES = path.join(__dirname, "results", "mocha.notes");
// A test may replace these with stubs.
const { writeFileSync } = fs;
const { stringify } = JSON;

/** @param {string} name */
function readIfThere(name) {
  const file = path.join(__dirname, name);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
}

const SETTINGS = readIfThere("settings.json");
/** @type {{ container: string, names: string[], shared_code: string }[] | undefined} */
const SELECTION = readIfThere("selection.json");

/**
 * JSON would hold half of a character as an escape that cannot be read.
 * @param {unknown} value
 */
function text(value) {
  return Buffer.from(String(value ?? "")).toString();
}

/**
 * The tests that a loop declares have the same body.
 * @param {Test} test
 */
function sharedCode(test) {
  return `${test.file} ${createHash("sha256").update(test.body ?? "").digest("hex")}`;
}

/**
 * @param {Suite} suite
 * @param {Set<string>} wanted
 */
function narrow(suite, wanted) {
  for (const test of suite.tests.filter((test) => !wanted.has(sharedCode(test)))) {
    suite.tests.splice(suite.tests.indexOf(test), 1);
  }
  for (const inner of suite.suites) narrow(inner, wanted);
}

/**
 * The class and the name that mocha's xunit report gives it.
 * @param {Test} test
 */
function namesOf(test) {
  return [text(test.parent?.fullTitle() || "Mocha Tests"), text(test.title)];
}

/**
 * Leaves just the tests that have `places`, in that order. Returns the place of the suite's last test.
 * @param {Suite} suite
 * @param {Map<string, number[]>} places
 * @returns {number}
 */
function arrange(suite, places) {
  const tests = suite.tests.flatMap((test) => {
    const own = places.get(stringify([text(test.file), ...namesOf(test)])) ?? [];
    return own.map((place, index) => ({ test: index ? /** @type {Test} */ (test.clone()) : test, place }));
  });
  const suites = suite.suites.map((inner) => ({ inner, place: arrange(inner, places) }));
  for (const list of [tests, suites]) list.sort((one, other) => one.place - other.place);
  suite.tests = tests.map(({ test }) => test);
  suite.suites = suites.map(({ inner }) => inner);
  return Math.max(tests.at(-1)?.place ?? -1, suites.at(-1)?.place ?? -1);
}

/**
 * @param {Suite} root
 * @param {Follower} follower
 */
function select(root, follower) {
  if (!SELECTION) return;
  if (!SETTINGS.is_exact) return narrow(root, new Set(SELECTION.map((test) => test.shared_code)));
  if (SELECTION.length === 0) root.eachTest((test) => (follower.resultOf(test).status = "skipped"));
  /** @type {Map<string, number[]>} */
  const places = new Map();
  SELECTION.forEach(({ container, names }, place) => {
    const key = stringify([container, ...names]);
    places.set(key, [...(places.get(key) ?? []), place]);
  });
  arrange(root, places);
}

/** @param {Error | undefined} error */
function describeFailure(error) {
  return { status: "failed", message: text(error?.message), trace: text(error?.stack) };
}

class Follower {
  /** @type {Map<unknown, Noted>} */
  tests = new Map();
  /** @type {string[]} */
  errors = [];
  /** @type {string | undefined} */
  leftOut;
  /** @type {Record<string, string>} */
  reporterOptions = {};
  mayBail = false;

  /** @param {Test} test */
  resultOf(test) {
    // A retry is a copy of its test.
    const first = Reflect.get(test, "retriedTest")?.call(test) ?? test;
    const key = Reflect.get(first, "__mocha_id__") ?? first;
    const [classname, name] = namesOf(test);
    const selector = { container: text(test.file), names: [classname, name], shared_code: sharedCode(test) };
    /** @type {Noted} */
    const noted = this.tests.get(key) ?? { classname, name, selector, result: { file: test.file, earlier: [] } };
    this.tests.set(key, noted);
    return Object.assign(noted.result, { seconds: (test.duration ?? 0) / 1000 });
  }

  /**
   * @param {Test | Hook} failed
   * @param {Error} error
   */
  fail(failed, error) {
    if (failed.type === "test") return Object.assign(this.resultOf(/** @type {Test} */ (failed)), describeFailure(error));
    const test = failed.ctx?.currentTest;
    if (!test?.parent) return this.errors.push(text(`${failed.title}: ${error?.message}`));
    // It is put down to the test that was next, or last.
    this.leftOut = "a hook failed, which any test may have caused";
    return Object.assign(this.resultOf(test), describeFailure(error));
  }

  /**
   * @param {Runner} runner
   * @param {string | symbol} event
   * @param {Test} test
   * @param {Error} error
   */
  see(runner, event, test, error) {
    if (event === "pass") this.resultOf(test).status ??= "passed";
    else if (event === "pending") this.resultOf(test).status ??= "skipped";
    else if (event === "retry") this.resultOf(test).earlier.push(describeFailure(error));
    else if (event === "fail") this.fail(test, error);
    else if (event === "suite") this.mayBail ||= Boolean(Reflect.get(test, "_bail"));
    else if (event === "end") this.end(runner);
  }

  /** @param {Runner} runner */
  end(runner) {
    const tests = [...this.tests.values()].filter((test) => test.result.status);
    const hasFailure = tests.some((test) => test.result.status === "failed");
    // A parallel run does not count its tests ahead.
    const hasStopped = runner.total > 0 ? tests.length < runner.total : this.mayBail || !SETTINGS.to_the_end;
    const left_out = this.leftOut ?? (hasFailure && hasStopped && !SELECTION ? "mocha may have stopped early" : undefined);
    const held_back_code = SETTINGS.to_the_end && hasFailure && this.errors.length === 0;
    if (held_back_code) runner.failures = 0;
    const options = this.reporterOptions;
    const own_files = [options.output, options.mochaFile, process.env.MOCHA_FILE, "test-results.xml"].filter(Boolean);
    writeFileSync(NOTES, stringify({ ended: true, tests, errors: this.errors, left_out, held_back_code, own_files }));
  }
}

function follow() {
  // A test may read them, as that of a command-line parser does.
  process.argv.splice(2, Infinity, ...readIfThere("arguments.json"));
  const loaded = createRequire(fs.realpathSync(process.argv[1]))("mocha");
  const Mocha = loaded.default ?? loaded;
  const { prototype } = Mocha.Runner;
  const [{ emit }, { run }] = [prototype, Mocha.prototype];
  const follower = new Follower();
  Mocha.prototype.run = function (/** @type {unknown[]} */ ...given) {
    follower.reporterOptions = { ...this.options.reporterOption, ...follower.reporterOptions };
    return run.apply(this, given);
  };
  /** @type {Runner | undefined} */
  let outermost;
  prototype.emit = function (/** @type {string | symbol} */ event, /** @type {[Test, Error]} */ ...given) {
    // A test may have a runner of its own.
    if (event === "start" && !outermost) {
      outermost = this;
      writeFileSync(NOTES, "{}");
      select(this.suite, follower);
    }
    if (this === outermost) follower.see(this, event, ...given);
    return emit.call(this, event, ...given);
  };
}

try {
  if (!process.env.MOCHA_WORKER_ID) follow();
} catch {
  // A mocha that is built differently must still run its tests. It is then judged by its exit code.
}
