// Node loads this ahead of every script of the command. A runner's script is handed to a stand-in.

const childProcess = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");

/** @type {{ stand_in: string[], carriers: string, node: Record<string, string> }} */
const SETTINGS = JSON.parse(fs.readFileSync(path.join(__dirname, "settings.json"), "utf8"));

/**
 * The file behind a link in `node_modules/.bin`, or behind a path without its extension.
 * @param {string} script
 */
function realPath(script) {
  try {
    return require.resolve(script);
  } catch {
    // It lies in one of Yarn's archives.
    return script;
  }
}

/** Yarn puts a `node` of its own first on a script's PATH, which would pass our shim by. */
function keepShimFirst() {
  const { prototype } = childProcess.ChildProcess;
  const spawn = Reflect.get(prototype, "spawn");
  Reflect.set(prototype, "spawn", function (/** @type {{ envPairs?: string[] }} */ options) {
    const first = (/** @type {string} */ pair) => pair.replace(/^PATH=/, () => `PATH=${SETTINGS.carriers}${path.delimiter}`);
    // @ts-expect-error: `this` is the child process.
    return spawn.call(this, { ...options, envPairs: options.envPairs && options.envPairs.map(first) });
  });
}

const [, script, ...words] = process.argv;
if (isMainThread && script && path.isAbsolute(script)) {
  const file = realPath(script).split(path.sep).join("/");
  const known = Object.keys(SETTINGS.node).find((end) => file.endsWith(`/${end}`));
  if (known) {
    const [program, ...flags] = SETTINGS.stand_in;
    const start = [process.execPath, ...process.execArgv, script];
    const all = [...flags, SETTINGS.node[known], String(start.length), ...start, ...words];
    const { error, status } = childProcess.spawnSync(program, all, { stdio: "inherit" });
    if (!error) process.exit(status === null ? 1 : status);
  } else if (/\/yarn[^/]*$/.test(file)) {
    keepShimFirst();
  }
}
