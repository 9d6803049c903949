// A jest filter that keeps only the files with a selected test.

const fs = require("node:fs");
const path = require("node:path");

/** @param {string[]} files */
module.exports = (files) => {
  /** @type {{ container: string }[]} */
  const selection = JSON.parse(fs.readFileSync(path.join(__dirname, "selection.json"), "utf8"));
  const kept = files.filter((file) => selection.some((test) => test.container === file));
  // Jest 30 wants paths, and earlier versions want objects. Each passes over the other kind.
  return { filtered: [...kept, ...kept.map((test) => ({ test }))] };
};
