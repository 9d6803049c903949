// A jest filter that keeps only the files with a selected test, and sees what fails jest beside its tests.

const fs = require("node:fs");
const path = require("node:path");

/** @import { AggregatedResult } from "@jest/test-result" */

/** In the folder that all attempts share. */
const ORDER = "../order.json";
/** It is there only if the tests are to run just as they are selected. */
const ARRANGER = path.join(__dirname, "jest-order.cjs");

/** @param {string} name */
function readIfThere(name) {
  const file = path.join(__dirname, name);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
}

/**
 * A function of the jest that is running, whose packages may be out of this file's reach.
 * @param {string} packageName
 * @param {string} name
 */
function fromJest(packageName, name) {
  const modules = Object.values(require.cache).filter((module) => module?.filename.includes(path.join(packageName, "build")));
  return modules.find((module) => module?.exports && name in module.exports)?.exports[name];
}

/**
 * Jest's cache would give a rerun another order, and perhaps fewer workers, than the first attempt had.
 * @param {{ path: string, duration?: number }[]} tests
 */
function keepFirstOrder(tests) {
  /** @type {{ path: string, duration?: number }[] | undefined} */
  const first = readIfThere(ORDER);
  if (!first) {
    const order = tests.map(({ path, duration }) => ({ path, duration }));
    return fs.writeFileSync(path.join(__dirname, ORDER), JSON.stringify(order));
  }
  const places = new Map(first.map((test, place) => [test.path, place]));
  const place = (/** @type {{ path: string }} */ test) => places.get(test.path) ?? first.length;
  tests.sort((one, other) => place(one) - place(other));
  for (const test of tests) test.duration = first[place(test)]?.duration;
}

/**
 * Puts the files in the selection's order, and has the tests in each put in it.
 * @param {{ path: string, context?: { config: { setupFilesAfterEnv: string[] } } }[]} tests
 */
function followSelection(tests) {
  const places = new Map(selection?.map((test, place) => [test.container, place]));
  tests.sort((one, other) => Number(places.get(one.path)) - Number(places.get(other.path)));
  for (const context of new Set(tests.map((test) => test.context))) {
    if (context) context.config = { ...context.config, setupFilesAfterEnv: [...context.config.setupFilesAfterEnv, ARRANGER] };
  }
}

/** Jest has one `success` for its tests, its reporters and its processor of results. */
async function watchVerdicts() {
  const prototype = Object.getPrototypeOf(await fromJest("@jest/core", "createTestScheduler")({}, {}, {}));
  const { scheduleTests } = prototype;
  if (!scheduleTests) return;
  prototype.scheduleTests = async function (/** @type {{ path: string }[]} */ tests, /** @type {unknown[]} */ ...rest) {
    if (fs.existsSync(ARRANGER) && selection?.length) followSelection(tests);
    else keepFirstOrder(tests);
    /** @type {AggregatedResult} */
    const results = await scheduleTests.call(this, tests, ...rest);
    /** @type {{ getLastError?: () => unknown }[] | undefined} */
    const reporters = this._dispatcher?._reporters;
    if (!reporters) return results;
    const failing = reporters.filter((reporter) => reporter.getLastError?.());
    const missed_threshold = failing.some((reporter) => reporter.constructor.name === "CoverageReporter");
    const write = (/** @type {boolean} */ has_other_verdict) =>
      fs.writeFileSync(path.join(__dirname, "seen.json"), JSON.stringify({ missed_threshold, has_other_verdict }));
    write(failing.length > 0);
    let { success } = results;
    const set = (/** @type {boolean} */ verdict) => {
      success = verdict;
      if (!verdict) write(true);
    };
    return Object.defineProperty(results, "success", { get: () => success, set });
  };
}

/**
 * The filter that jest would have used without this one, which the config may name too.
 * @returns {Promise<string | undefined>}
 */
async function findUsersFilter() {
  const flags = await fromJest("jest-cli", "buildArgv")(process.argv.slice(2));
  const { globalConfig } = await fromJest("jest-config", "readConfigs")(flags, flags.projects ?? [process.cwd()]);
  return globalConfig.filter;
}

/** @type {{ container: string }[] | undefined} */
const selection = readIfThere("selection.json");
/** @type {(((files: string[]) => unknown) & { setup?: () => unknown }) | undefined} */
let usersFilter;

/** @param {string[]} files */
function filter(files) {
  if (usersFilter) return usersFilter(files);
  const wanted = new Set(selection?.length ? selection.map((test) => test.container) : files);
  const kept = files.filter((file) => wanted.has(file));
  // Jest 30 wants paths, and earlier versions want objects. Each passes over the other kind.
  return { filtered: [...kept, ...kept.map((test) => ({ test }))] };
}

async function setup() {
  // A test that runs in jest's own process may read them, as that of a command-line parser does.
  process.argv.splice(2, Infinity, ...readIfThere("arguments.json"));
  // A jest that is built differently must still run its tests. Nothing is seen then, which its driver notices.
  await watchVerdicts().catch(() => {});
  const file = selection ? undefined : await findUsersFilter().catch(() => undefined);
  usersFilter = file ? require(file) : undefined;
  await usersFilter?.setup?.();
}

module.exports = Object.assign(filter, { setup });
