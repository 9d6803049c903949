// Seeds `Math.random`, and puts the tests of one file in the selection's order. vitest loads it beside each file.

import fs from "node:fs";
import { URL } from "node:url";

import { beforeAll } from "vitest";

/** @import { RunnerTask, RunnerTestFile } from "vitest" */

/** @param {string} name */
function read(name) {
  return JSON.parse(fs.readFileSync(new URL(`../${name}`, import.meta.url), "utf8"));
}

/**
 * vitest's workers take no flag of V8's from their parent. This is a Weyl sequence, mixed.
 * @param {number} seed
 */
function seedRandom(seed) {
  let count = seed;
  const mix = (/** @type {number} */ bits) => Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
  Math.random = () => (mix(mix(mix((count = (count + 0x9e3779b9) | 0)))) >>> 0) / 2 ** 32;
}

/**
 * Returns the task's place. A suite stands where its last test does.
 * @param {RunnerTask} task
 * @param {string[]} titles
 * @param {Map<string, number[]>} places
 * @returns {number}
 */
function arrange(task, titles, places) {
  task.concurrent = task.shuffle = false;
  if ("tasks" in task) {
    const own = new Map(task.tasks.map((child) => [child, arrange(child, [...titles, child.name], places)]));
    task.tasks.sort((one, other) => Number(own.get(one)) - Number(own.get(other)));
    return Math.max(-1, ...own.values());
  }
  const own = places.get(JSON.stringify(titles)) ?? [];
  if (own.length === 0) task.mode = "skip";
  if (own.length > 1) task.repeats = own.length - 1;
  return own.at(-1) ?? -1;
}

const settings = read("settings.json");
if (settings.random_seed !== null) seedRandom(settings.random_seed);
if (settings.is_exact) {
  /** @type {{ container: string, names: string[] }[]} */
  const selection = read("selection.json");
  beforeAll(() => {
    // Versions differ in the arguments that they give a hook.
    /** @type {RunnerTestFile} */
    const file = Reflect.get(globalThis, "__vitest_worker__").current;
    /** @type {Map<string, number[]>} */
    const places = new Map();
    selection.forEach(({ container, names }, place) => {
      const key = JSON.stringify(names);
      if (container === file.filepath) places.set(key, [...(places.get(key) ?? []), place]);
    });
    arrange(file, [], places);
  });
}
