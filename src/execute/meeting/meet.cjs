// Node loads this ahead of every script of the command. A runner's script is handed to a stand-in.

const childProcess = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");

/** @type {{ stand_in: string[], shims: string, limits_turbo: boolean, node: Record<string, string> }} */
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
    const first = (/** @type {string} */ pair) => pair.replace(/^PATH=/, () => `PATH=${SETTINGS.shims}${path.delimiter}`);
    // @ts-expect-error: `this` is the child process.
    return spawn.call(this, { ...options, envPairs: options.envPairs && options.envPairs.map(first) });
  });
}

/** Turbo's other settings for its cache win over the variable that keeps it from writing, or clash with that. */
function limitTurbo() {
  const { argv, env } = process;
  /**
   * Takes a setting away, and returns its value.
   * @param {string} name
   */
  const take = (name) => {
    const variable = `TURBO_${name.toUpperCase().replace(/-/g, "_")}`;
    const own = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined);
    const index = own.findIndex((word) => word.split("=")[0] === `--${name}`);
    const hasNext = argv[index] === "--cache" || ["true", "false"].includes(argv[index + 1]);
    const value = index < 0 ? env[variable] : argv.splice(index, hasNext ? 2 : 1).join("=").split("=")[1] || "true";
    delete env[variable];
    return value === "false" || value === "0" ? undefined : value;
  };
  const [cache, force, remoteOnly] = ["cache", "force", "remote-only", "no-cache", "remote-cache-read-only"].map(take);
  env.TURBO_CACHE = force ? "local:,remote:" : remoteOnly ? "remote:r" : (cache || "local:r,remote:r").replace(/w/g, "");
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
  } else if (SETTINGS.limits_turbo && file.endsWith("/turbo/bin/turbo")) {
    limitTurbo();
  }
}
