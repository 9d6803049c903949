// A vitest reporter that tells mcp-qa how the tests went.

import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";

/** @import { RunnerTask, RunnerTestFile, TestError } from "vitest" */
/** @import { Reporter, TestModule, TestSpecification, Vitest } from "vitest/node" */

const FOLDER = path.dirname(fileURLToPath(import.meta.url));
const SETTINGS = JSON.parse(fs.readFileSync(path.join(FOLDER, "settings.json"), "utf8"));
const IS_RERUN = fs.existsSync(path.join(FOLDER, "selection.json"));

/**
 * A module of the vitest that is running.
 * @param {string} name
 */
function importFromVitest(name) {
  return import(pathToFileURL(createRequire(fs.realpathSync(process.argv[1])).resolve(name)).href);
}

/**
 * The reporters that the config names.
 * @param {Vitest} vitest
 * @returns {Promise<unknown[]>}
 */
async function reportersInConfig(vitest) {
  const { test, root, configFile, mode, inlineConfig } = (vitest.vite ?? vitest.server).config;
  if (!Object.is(test, vitest.config)) return [test?.reporters ?? []].flat();
  // From vitest 5 on, those of the command line have taken their place, so the config is read again.
  const { resolveConfig } = await importFromVitest("vitest/node");
  const withoutProjects = {
    name: "mcp-qa:without-projects",
    enforce: "post",
    config: (/** @type {{ test?: { projects?: unknown } }} */ config) => void delete config.test?.projects,
  };
  const options = { root, mode, config: configFile ?? false, configLoader: inlineConfig.configLoader };
  return (await resolveConfig(options, { plugins: [withoutProjects] })).test.reporters;
}

/**
 * Naming this reporter on the command line drops the configured ones, so they are made here.
 * @param {Vitest} vitest
 * @returns {Promise<Reporter[]>}
 */
async function configuredReporters(vitest) {
  // It moved in vitest 4.1.
  const ReportersMap =
    (await importFromVitest("vitest/node")).ReportersMap ?? (await importFromVitest("vitest/reporters")).ReportersMap;
  const configured = IS_RERUN ? [] : await reportersInConfig(vitest);
  const usual = process.env.GITHUB_ACTIONS === "true" && !IS_RERUN ? ["default", "github-actions"] : ["default"];
  const make = async (/** @type {unknown} */ entry) => {
    const [name, options = {}] = Array.isArray(entry) ? entry : [entry];
    if (typeof name !== "string") return name;
    const source = name === "html" ? "@vitest/ui/reporter" : name;
    const isPath = source.startsWith(".");
    const Class = ReportersMap[name] ?? (await load(vitest, isPath ? path.resolve(vitest.config.root, source) : source));
    return new Class(options);
  };
  return Promise.all((configured.length > 0 ? configured : usual).map(make));
}

/**
 * @param {Vitest} vitest
 * @param {string} source
 */
async function load(vitest, source) {
  const module = vitest.import ? vitest.import(source) : Reflect.get(vitest, "runner").executeId(source);
  return (await module).default;
}

/**
 * Each task below this one, with its titles.
 * @param {RunnerTask} task
 * @param {string[]} titles
 * @returns {[RunnerTask, string[]][]}
 */
function withDescendants(task, titles) {
  const inside = "tasks" in task ? task.tasks : [];
  return [[task, titles], ...inside.flatMap((child) => withDescendants(child, [...titles, child.name]))];
}

/** @param {{ name?: string, message: string, stack?: string, diff?: string }} error */
function describeError(error) {
  const frames = (error.stack ?? "").split("\n").filter((line) => /^\s+at /.test(line));
  const trace = [`${error.name}: ${error.message}`, error.diff ?? "", ...frames].join("\n");
  return { status: "failed", message: error.message, trace };
}

/**
 * vitest's cache would give a rerun another order than the first attempt had.
 * @param {Vitest["config"]["sequence"]} sequence
 */
function keepFirstOrder(sequence) {
  // A failure that takes an unlucky order is a flake, which only a new order can show.
  if (sequence.sequencer.name === "RandomSequencer") return;
  const order = path.join(FOLDER, "../order.json");
  const Sequencer = sequence.sequencer;
  sequence.sequencer = class extends Sequencer {
    /** @type {(files: TestSpecification[]) => TestSpecification[] | Promise<TestSpecification[]>} */
    ownSort = Reflect.get(this, "sort");
    sort = async (/** @type {TestSpecification[]} */ files) => {
      const sorted = await this.ownSort(files);
      /** @type {string[]} */
      const known = fs.existsSync(order) ? JSON.parse(fs.readFileSync(order, "utf8")) : [];
      const key = (/** @type {TestSpecification} */ file) => `${file.project?.name} ${file.moduleId}`;
      // It is called once for each pool.
      const keys = [...new Set([...known, ...sorted.map(key)])];
      fs.writeFileSync(order, JSON.stringify(keys));
      const places = new Map(keys.map((each, place) => [each, place]));
      return sorted.sort((one, other) => Number(places.get(key(one))) - Number(places.get(key(other))));
    };
  };
}

/**
 * Has the files run in the selection's order.
 * @param {Vitest["config"]["sequence"]} sequence
 */
function followSelection(sequence) {
  /** @type {{ container: string }[]} */
  const selection = JSON.parse(fs.readFileSync(path.join(FOLDER, "selection.json"), "utf8"));
  const places = new Map(selection.map((test, place) => [test.container, place]));
  const place = (/** @type {TestSpecification} */ file) => places.get(file.moduleId) ?? -1;
  sequence.sequencer = class extends sequence.sequencer {
    sort = async (/** @type {TestSpecification[]} */ files) => files.sort((one, other) => place(one) - place(other));
  };
}

/** Returns the path of a set-up file that Node can load as it is. Vite would refuse one outside the project. */
function writeSetupFile() {
  const entry = pathToFileURL(path.join(path.dirname(fs.realpathSync(process.argv[1])), "dist/index.js"));
  const code = fs.readFileSync(path.join(FOLDER, "vitest-setup.mjs"), "utf8");
  const file = path.join(FOLDER, "node_modules/setup.mjs");
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, code.replace('from "vitest";', () => `from ${JSON.stringify(entry)};`));
  return file;
}

export default class {
  name = path.join(FOLDER, "results", randomUUID());
  start = Date.now();
  root = "";
  hasEnded = false;
  ignoresUnhandledErrors = false;
  /**
   * The exit code that vitest set for the failed tests.
   * @type {typeof process.exitCode}
   */
  heldBack;
  /** Something other than vitest set an exit code before the run's end was noted. */
  hasOtherCode = false;
  /** @type {string[]} */
  ownFiles = [];

  /** @param {Vitest} vitest */
  async onInit(vitest) {
    fs.writeFileSync(`${this.name}.notes`, "{}");
    const { config } = vitest;
    this.root = config.root;
    this.ignoresUnhandledErrors = config.dangerouslyIgnoreUnhandledErrors;
    const configs = [config, ...vitest.projects.map((project) => project.config)];
    for (const each of configs) each.includeTaskLocation = true;
    if (SETTINGS.to_the_end) {
      for (const each of configs) each.bail = 0;
      config.coverage.reportOnFailure = true;
      (SETTINGS.is_exact ? followSelection : keepFirstOrder)(config.sequence);
    }
    if (SETTINGS.is_exact || SETTINGS.random_seed !== null) {
      const setup = writeSetupFile();
      for (const each of new Set(configs)) {
        each.setupFiles = [setup, ...each.setupFiles];
        each.sequence.seed = SETTINGS.random_seed ?? each.sequence.seed;
      }
    }
    // A few tests would miss them.
    if (IS_RERUN) Reflect.deleteProperty(config.coverage, "thresholds");

    /** @type {Reporter[]} */
    const reporters = Reflect.get(vitest, "reporters");
    // A rerun adds nothing to the user's reports.
    if (IS_RERUN) reporters.splice(0, reporters.length, ...reporters.filter((reporter) => Object.is(reporter, this)));
    const added = reporters.length === 1 ? await configuredReporters(vitest) : [];
    reporters.unshift(...added);
    await Promise.all(added.map((reporter) => reporter.onInit?.(vitest)));
    // Ahead of the user's reporters, which may set an exit code of their own.
    const first = { onTestRunEnd: () => this.holdBackCode(), onFinished: () => this.holdBackCode() };
    reporters.unshift(first);

    const outputs = typeof config.outputFile === "string" ? [config.outputFile] : Object.values(config.outputFile ?? {});
    const named = reporters.map((reporter) => Reflect.get(reporter, "options")?.outputFile);
    // From vitest 5 on, a report that is given no file goes into `.vitest`.
    const files = [...outputs, ...named, ".vitest"];
    if (config.coverage.enabled) files.push(config.coverage.reportsDirectory);
    this.ownFiles = files.filter(Boolean).map((file) => path.resolve(config.root, file));
  }

  onTestModuleEnd() {
    this.hasOtherCode ||= Boolean(process.exitCode);
  }

  /**
   * Coverage thresholds, reporters and the global teardown show only in the exit code. So the code that
   * the failed tests set is held back, to see whether anything sets it again.
   */
  holdBackCode() {
    if (this.heldBack !== undefined) return;
    this.heldBack = process.exitCode ?? 0;
    process.exitCode = 0;
  }

  /**
   * From vitest 3 on.
   * @param {TestModule[]} modules
   * @param {TestError[]} errors
   * @param {string} reason
   */
  onTestRunEnd(modules, errors, reason) {
    this.onFinished(modules.map((module) => Reflect.get(module, "task")), errors, undefined, reason === "interrupted");
  }

  /**
   * Up to vitest 3.
   * @param {RunnerTestFile[]} files
   * @param {TestError[]} unhandled
   * @param {unknown} _coverage
   */
  onFinished(files, unhandled, _coverage, wasStopped = false) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const errors = this.ignoresUnhandledErrors ? [] : unhandled.map((error) => String(error?.message ?? error));
    const [tests, noted] = [[], []].map((list) => /** @type {object[]} */ (list));
    for (const file of files) {
      const filePath = path.relative(this.root, file.filepath).replaceAll("\\", "/");
      for (const [task, titles] of withDescendants(file, [])) {
        const { state, errors: raised = [], duration, retryCount } = task.result ?? {};
        if ("tasks" in task) {
          errors.push(...raised.map((error) => `${filePath}: ${error.message}`));
          continue;
        }
        const hasRun = state === "pass" || state === "fail";
        const is_unreached = !hasRun && state !== "skip" && !["skip", "todo"].includes(task.mode);
        const status = state === "pass" ? "passed" : state === "fail" ? "failed" : "skipped";
        const retryAttempts = state === "fail" || retryCount ? raised.map(describeError) : [];
        const last = state === "fail" ? retryAttempts.pop() : {};
        const name = titles.join(" > ");
        tests.push({ ...last, name, filePath, status, duration, retries: retryCount, retryAttempts });
        // JSON would hold half of a character as an escape that cannot be read.
        const names = titles.map((title) => Buffer.from(title).toString());
        const shared_code = `${file.filepath}:${task.location?.line}:${task.location?.column}`;
        const selector = { container: file.filepath, names, shared_code };
        noted.push({ classname: filePath, name: names.join(" > "), selector, is_unreached });
      }
    }
    const results = { tool: { name: "vitest" }, summary: { start: this.start, stop: Date.now() }, tests };
    fs.writeFileSync(`${this.name}.json`, JSON.stringify({ results }));
    let left_out;
    if (wasStopped) left_out = "vitest stopped early";
    // The failed tests may be why it did.
    else if ((this.hasOtherCode || process.exitCode) && files.some((file) => file.result?.state === "fail")) {
      left_out = "a reporter or a set-up file set the exit code too";
    }
    this.writeNotesAtExit({ ended: true, tests: noted, errors, left_out, own_files: this.ownFiles, root: [this.root, "/"] });
  }

  /**
   * Gives the exit code back too, so that no later step of the command runs after a failure.
   * @param {{ errors: string[] } & Record<string, unknown>} notes
   */
  writeNotesAtExit(notes) {
    const heldBack = process.exitCode || this.heldBack;
    process.exitCode = 0;
    process.once("exit", (given) => {
      const code = process.exitCode || given;
      if (code !== 0) notes.errors.push("a coverage threshold, a reporter or a teardown, which the log names");
      process.exitCode = code || heldBack;
      fs.writeFileSync(`${this.name}.notes`, JSON.stringify(notes));
    });
  }
}
