// Node loads this in the process of each test file. It takes a file for passed after `process.exit(0)`, and
// says nothing of a crash after a failed test, so each file notes how it ended.

const { appendFileSync } = require("node:fs");
const path = require("node:path");

/** @param {boolean} isDrained */
function note(isDrained) {
  const hasTests = Reflect.get(process, "moduleLoadList")?.includes("NativeModule test");
  appendFileSync(path.join(__dirname, "../exits.txt"), `${JSON.stringify([process.argv[1], { isDrained, hasTests }])}\n`);
}

// A process that a test forks has this hook too, but is not Node's own child.
if (process.env.NODE_TEST_CONTEXT && !process.send) {
  let isDrained = false;
  note(false);
  process.once("beforeExit", () => (isDrained = true));
  process.once("exit", () => note(isDrained));
}
