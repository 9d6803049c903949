// A Playwright reporter that tells mcp-qa how the tests went.

const { Buffer } = require("node:buffer");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { parseArgs, stripVTControlCharacters } = require("node:util");

/** @import { FullConfig, FullResult, Suite, TestCase, TestError, TestResult, TestStep } from "@playwright/test/reporter" */

const SETTINGS = JSON.parse(fs.readFileSync(path.join(__dirname, "settings.json"), "utf8"));
const STATUSES = { expected: "passed", flaky: "passed", unexpected: "failed", skipped: "skipped" };

/** @param {TestError} error */
function textOf(error) {
  return stripVTControlCharacters(error.stack ?? error.message ?? error.value ?? "");
}

/**
 * Its message is the one that Playwright's JUnit report gives.
 * @param {TestResult} result
 */
function describeAttempt(result) {
  const trace = result.errors.map(textOf).join("\n\n");
  const message = trace.split("\n")[0].replace(/^\w*Error: /, "");
  return { status: "failed", duration: result.duration, message, trace };
}

/** @param {TestCase} test */
function describeTest(test) {
  const [, project, file, ...titles] = test.titlePath();
  const failed = test.results.filter((result) => ![test.expectedStatus, "skipped"].includes(result.status));
  const attempts = failed.map(describeAttempt);
  return {
    ...(test.outcome() === "unexpected" ? attempts.pop() : {}),
    name: titles.join(" › ") + (project ? ` [${project}]` : ""),
    suite: file,
    filePath: path.relative(process.cwd(), test.location.file),
    status: STATUSES[test.outcome()],
    duration: test.results.at(-1)?.duration,
    retryAttempts: test.outcome() === "skipped" ? [] : attempts,
  };
}

/** @param {TestCase} test */
function noteTest(test) {
  // A test of a serial group needs the ones before it.
  let group;
  for (let /** @type {Suite | undefined} */ suite = test.parent; suite; suite = suite.parent) {
    if (Reflect.get(suite, "_parallelMode") === "serial") group = suite.allTests()[0].id;
  }
  const { suite, name } = describeTest(test);
  const { file, line, column } = test.location;
  // A helper may declare tests for many files.
  const shared_code = JSON.stringify([test.parent.project()?.name, suite, file, line, column]);
  const selector = { container: file, names: [test.id], group, shared_code };
  // JSON would hold half of a character as an escape that cannot be read.
  return { classname: suite, name: Buffer.from(name).toString(), selector, is_unreached: neverRan(test) };
}

/** @param {TestCase} test */
function neverRan(test) {
  return test.outcome() === "skipped" && (test.results.length === 0 || test.expectedStatus !== "skipped");
}

/**
 * The failure of a shared hook or fixture is put down to whichever test happens to be last.
 * @param {TestStep} step
 */
function isFailedTeardown(step) {
  return ["After Hooks", "Worker Cleanup"].includes(step.title) && step.steps.some((inner) => inner.error);
}

/**
 * The class of one of the user's reporters, which Playwright has loaded already.
 * @param {string} file
 */
async function loadedClass(file) {
  const module = require.cache[file]?.exports ?? (await import(pathToFileURL(file).href));
  return module.default ?? module;
}

/**
 * Playwright writes its list of failures after the last reporter, with the status that was held back.
 * @param {string[]} outputFolders
 */
function correctLastRun(outputFolders) {
  const { values } = parseArgs({ strict: false, options: { "last-failed-file": { type: "string" } } });
  const named = values["last-failed-file"] ?? process.env.PLAYWRIGHT_LAST_RUN_OUTPUT_FILE;
  const files = named ? [String(named)] : outputFolders.map((folder) => path.join(folder, ".last-run.json"));
  for (const file of files.filter((file) => fs.existsSync(file))) {
    const lastRun = JSON.parse(fs.readFileSync(file, "utf8"));
    if (lastRun.failedTests?.length) fs.writeFileSync(file, JSON.stringify({ ...lastRun, status: "failed" }, null, 2));
  }
}

module.exports = class {
  name = path.join(__dirname, "results", randomUUID());
  /** @type {string[]} */
  errors = [];
  /** @type {TestCase[]} */
  tests = [];
  /** @type {string[]} */
  ownFiles = [];
  failsOnFlakes = false;
  root = "";
  /** @type {string[]} */
  outputFolders = [];
  usersReporters = 0;
  /**
   * The status that each of the user's reporters gave a run in which only tests failed.
   * @type {Map<object, string>}
   */
  verdicts = new Map();
  heldBackCode = false;

  constructor() {
    // A Playwright that a test starts must not load this reporter.
    delete process.env.PW_TEST_REPORTER;
    fs.writeFileSync(`${this.name}.notes`, "{}");
  }

  printsToStdio() {
    return false;
  }

  /**
   * @param {FullConfig} config
   * @param {Suite} suite
   */
  onBegin(config, suite) {
    this.tests = suite.allTests();
    this.failsOnFlakes = Reflect.get(config, "failOnFlakyTests") || process.argv.includes("--fail-on-flaky-tests");
    const reporters = config.reporter.map(([name]) => name).filter((name) => path.isAbsolute(name));
    this.usersReporters = reporters.length;
    // One that cannot be watched gives no verdict, which is noticed at the end.
    if (SETTINGS.to_the_end) for (const file of new Set(reporters)) this.watch(file).catch(() => {});
    this.outputFolders = config.projects.map((project) => project.outputDir);
    const folder = config.configFile ? path.dirname(config.configFile) : process.cwd();
    this.root = folder;
    const reports = config.reporter.map(([name, options]) => {
      const inVariable = process.env[`PLAYWRIGHT_${name.toUpperCase()}_OUTPUT_NAME`];
      const usual = name === "html" ? "playwright-report" : undefined;
      return options?.outputFile ?? options?.outputFolder ?? inVariable ?? usual;
    });
    const files = [...reports.filter(Boolean), ...this.outputFolders];
    this.ownFiles = files.map((file) => path.resolve(folder, file));
  }

  /**
   * A reporter fails a run by returning a status, and may look only at a green one. So it is told that
   * the run passed where only tests failed. Playwright's own reporters still get the true status.
   * @param {string} file
   */
  async watch(file) {
    const { prototype } = await loadedClass(file);
    const [hook, onEnd] = [this, prototype.onEnd];
    prototype.onEnd = async function (/** @type {FullResult} */ result) {
      if (!hook.mayHoldBack(result)) return onEnd?.call(this, result);
      const told = { ...result, status: "passed" };
      const status = (await onEnd?.call(this, told))?.status ?? told.status;
      hook.verdicts.set(this, status);
    };
  }

  /** @param {FullResult} result */
  mayHoldBack(result) {
    const onlyTestsFailed = this.errors.length === 0 && this.tests.some((test) => !test.ok());
    return SETTINGS.to_the_end && result.status === "failed" && onlyTestsFailed;
  }

  /** @param {TestError} error */
  onError(error) {
    // That it stopped shows in the tests that never ran.
    if (!textOf(error).includes("Testing stopped early")) this.errors.push(textOf(error).split("\n")[0]);
  }

  /** @param {FullResult} result */
  onEnd(result) {
    const { name, tests, errors } = this;
    if (!["passed", "failed"].includes(result.status)) errors.push(`the run's status is ${result.status}`);
    if (this.failsOnFlakes && tests.some((test) => test.outcome() === "flaky")) {
      errors.push("a test passed only on retry, and failOnFlakyTests is set");
    }
    const start = result.startTime.getTime();
    const summary = { start, stop: start + result.duration };
    const results = { tool: { name: "playwright" }, summary, tests: tests.map(describeTest) };
    fs.writeFileSync(`${name}.json`, JSON.stringify({ results }));
    const failed = tests.filter((test) => !test.ok());
    const steps = failed.flatMap((test) => test.results.flatMap((result) => result.steps));
    const passes = [...this.verdicts.values()].filter((status) => status === "passed");
    this.heldBackCode = this.mayHoldBack(result) && passes.length === this.usersReporters;
    let left_out;
    if (steps.some(isFailedTeardown)) left_out = "a teardown failed, which any test may have caused";
    else if (this.mayHoldBack(result) && !this.heldBackCode) left_out = "a reporter may fail the run too";
    const notes = { ended: true, tests: tests.map(noteTest), errors, left_out, own_files: this.ownFiles };
    fs.writeFileSync(`${name}.notes`, JSON.stringify({ ...notes, root: [this.root, "/"], held_back_code: this.heldBackCode }));
    return this.heldBackCode ? { status: "passed" } : undefined;
  }

  onExit() {
    if (this.heldBackCode) correctLastRun(this.outputFolders);
  }
};
