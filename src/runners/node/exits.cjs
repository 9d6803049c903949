// Node loads this in the process of each test file. After `process.exit(0)`, Node takes the file for passed.

const { appendFileSync } = require("node:fs");
const path = require("node:path");

let isDrained = false;
process.once("beforeExit", () => (isDrained = true));
process.once("exit", (code) => {
  const hasTests = Reflect.get(process, "moduleLoadList")?.includes("NativeModule test");
  const isForced = process.execArgv.includes("--test-force-exit");
  if (process.env.NODE_TEST_CONTEXT && hasTests && code === 0 && !isDrained && !isForced) {
    appendFileSync(path.join(__dirname, "exits.txt"), `${path.relative(process.cwd(), process.argv[1])}\n`);
  }
});
