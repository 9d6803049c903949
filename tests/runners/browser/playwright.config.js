// The system's Chromium, or the one that CHROMIUM names. It must not call home.
const { execFileSync } = require("node:child_process");

const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

module.exports = { workers: 1, reporter: "list", timeout: 120_000, use: { launchOptions: { executablePath, args } } };
