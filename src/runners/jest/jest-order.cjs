// Puts the tests of one file in the selection's order. jest loads it beside each file, after the user's own set-up.

/** @import { Circus } from "@jest/types" */

/** @typedef {Circus.DescribeBlock | Circus.TestEntry} Entry */

// The user may have turned the global ones off.
const globals = require("@jest/globals");
// The user may have every module mocked.
const { readFileSync } = /** @type {typeof import("node:fs")} */ (globals.jest.requireActual("fs"));
/** @type {{ container: string, names: string[] }[]} */
const selection = JSON.parse(readFileSync(`${__dirname}/selection.json`, "utf8"));
const titles = selection.filter((test) => test.container === globals.expect.getState().testPath).map((test) => test.names[0]);
/** @type {Map<string, number[]>} */
const places = new Map();
titles.forEach((title, place) => places.set(title, [...(places.get(title) ?? []), place]));

/**
 * Each execution of the entry, with its place. A block stands where its last test does.
 * @param {Entry} entry
 * @param {string[]} path
 * @returns {[Entry, number][]}
 */
function arrange(entry, path) {
  if (entry.type === "test") {
    // Jest would take the snapshots of a test that is removed for obsolete.
    const own = places.get(path.join(" ")) ?? [-1];
    if (own[0] < 0) entry.mode = "skip";
    return own.map((place, index) => [index ? { ...entry, errors: [], retryReasons: [] } : entry, place]);
  }
  const children = entry.children.flatMap((child) => arrange(child, [...path, child.name]));
  children.sort((one, other) => one[1] - other[1]);
  entry.children.splice(0, Infinity, ...children.map(([child]) => child));
  return [[entry, children.at(-1)?.[1] ?? -1]];
}

const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description === "JEST_STATE_SYMBOL");
/** @type {Circus.State | undefined} */
const state = key && Reflect.get(globalThis, key);
if (state) {
  state.randomize = false;
  globals.beforeAll(() => void arrange(state.rootDescribeBlock, []));
}
if (places.size < titles.length) {
  // A second execution compares with the same snapshots as the first.
  globals.beforeEach(() => void Reflect.get(globals.expect.getState(), "snapshotState")?._counters?.clear());
}
