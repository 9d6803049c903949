// A reporter for `node --test` that tells mcp-qa how the tests went.

const { Buffer } = require("node:buffer");
const fs = require("node:fs");
const path = require("node:path");
const { inspect } = require("node:util");

/** @import { TestEvent } from "node:test/reporters" */

/**
 * A test or a suite that has ended.
 * @typedef {object} Ended
 * @property {string} name
 * @property {string} file
 * @property {string} place
 * @property {boolean} isSuite
 * @property {string} status
 * @property {number} seconds
 * @property {(Error & { failureType?: string }) | undefined} error
 * @property {Ended[]} inside
 */

const NOTES = path.join(__dirname, "results", "node.notes");
const IS_FILTERED = process.execArgv.some((flag) => /^--test-(name-pattern|skip-pattern|only)/.test(flag));

/**
 * JSON would hold half of a character as an escape that cannot be read.
 * @param {unknown} value
 */
function text(value) {
  return Buffer.from(String(value ?? "")).toString();
}

class Notes {
  ended = true;
  /** @type {unknown[]} */
  tests = [];
  /** @type {string[]} */
  errors = [];
  /** @type {string | undefined} */
  left_out;

  /** @param {Map<string, { isDrained: boolean, hasTests: boolean }>} files How the process of each ended. */
  constructor(files) {
    this.files = files;
  }

  /**
   * As in Node's JUnit report, a test with subtests is listed only if it fails by itself.
   * @param {Ended} test
   * @param {Ended[]} above
   */
  add(test, above) {
    const line = [...above, test];
    const hasOwnFailure = test.status === "failed" && test.error?.failureType !== "subtestsFailed";
    const isFile = above.length === 0 && path.resolve(test.name) === test.file;
    if (test.isSuite && hasOwnFailure) this.errors.push(text(`${test.name}: ${test.error?.message}`));
    // A file stands for a script without tests, and for a process that failed.
    if (isFile && hasOwnFailure) this.left_out = "a file failed as a whole";
    const file = this.files.get(test.file);
    const hasLostTests = isFile && !hasOwnFailure && file?.hasTests && !file.isDrained && !IS_FILTERED;
    if (hasLostTests) this.errors.push(`${path.relative(process.cwd(), test.file)} exited ahead of its tests`);
    const isListed = isFile ? !file?.hasTests && !IS_FILTERED : test.inside.length === 0;
    if (!test.isSuite && (isListed || hasOwnFailure)) this.tests.push(describe(test, line, isFile, Boolean(file)));
    for (const inner of test.inside) this.add(inner, line);
  }
}

/**
 * @param {Ended} test
 * @param {Ended[]} line From its outermost suite to itself.
 * @param {boolean} isFile
 * @param {boolean} isInOwnFile And not in a helper's.
 */
function describe(test, line, isFile, isInOwnFile) {
  const titles = line.map((each) => each.name);
  const first = line.findIndex((each) => !each.isSuite);
  const selector = {
    task: titles.slice(0, first).join(" > "),
    container: isInOwnFile ? test.file : "",
    names: titles.slice(first),
    shared_code: line[first].place,
    is_heading: test.inside.length > 0,
  };
  const cause = test.error?.cause ?? test.error;
  const file = path.relative(process.cwd(), test.file);
  const message = text(Reflect.get(Object(cause), "message") ?? cause);
  const result = { status: test.status, seconds: test.seconds, file, message, trace: cause ? text(inspect(cause)) : "" };
  return { classname: titles.slice(0, -1).join(" > "), name: isFile ? file : test.name, selector, result };
}

/**
 * @param {Ended[]} outermost
 * @param {string[]} messages
 * @param {number} unfinished
 */
function writeNotes(outermost, messages, unfinished) {
  const exits = path.join(__dirname, "exits.txt");
  const lines = fs.existsSync(exits) ? fs.readFileSync(exits, "utf8").trim().split("\n") : [];
  const notes = new Notes(new Map(lines.map((line) => JSON.parse(line))));
  for (const test of outermost) notes.add(test, []);
  notes.errors.push(...messages.filter((message) => /^Error: .*does not meet threshold/.test(message)));
  if ([...notes.files.values()].some((file) => !file.isDrained) && unfinished > 0) {
    notes.errors.push("a file's process ended ahead of its tests");
  }
  const hasFailure = outermost.some((test) => test.status === "failed");
  if (hasFailure && messages.some((message) => message.includes("generated asynchronous activity"))) {
    notes.left_out = "something went on after its test had ended, which fails Node too";
  }
  fs.writeFileSync(NOTES, JSON.stringify(notes));
}

/** @param {AsyncIterable<TestEvent>} events */
module.exports = async function* (events) {
  fs.writeFileSync(NOTES, "{}");
  /** @type {string[]} */
  const messages = [];
  // Those that have been declared and have not ended. A file is not counted.
  let unfinished = 0;
  // What has ended at each depth, and waits for its parent to end.
  /** @type {Ended[][]} */
  const waiting = [];
  const end = () => writeNotes(waiting.flat(), messages, unfinished);
  for await (const { type, data } of events) {
    if (type === "test:diagnostic") messages.push(data.message);
    // Under --test-force-exit, version 20 exits after its totals without ending the events.
    if (type === "test:diagnostic" && !data.file && /^tests \d+$/.test(data.message)) process.once("exit", end);
    if (type === "test:enqueue" && path.resolve(data.name) !== data.file) unfinished += 1;
    if (type !== "test:pass" && type !== "test:fail") continue;
    if (path.resolve(data.name) !== data.file) unfinished -= 1;
    // A test that is to do may fail.
    const status = data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed";
    const test = {
      name: text(data.name),
      file: text(data.file).replace(/^file:\/\//, ""),
      place: `${data.file}:${data.line}:${data.column}`,
      isSuite: data.details.type === "suite",
      status,
      seconds: data.details.duration_ms / 1000,
      error: Reflect.get(data.details, "error"),
      inside: waiting.splice(data.nesting + 1).flat(),
    };
    (waiting[data.nesting] ??= []).push(test);
  }
  end();
  yield "";
};
