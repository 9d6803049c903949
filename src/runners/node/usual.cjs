// The reporter that Node would have chosen, had mcp-qa not named one of its own.

const { spec, tap } = require("node:test/reporters");

module.exports = process.stdout.isTTY || parseInt(process.versions.node, 10) >= 23 ? spec : tap;
