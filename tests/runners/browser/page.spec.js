// The HTML pages in headless Chromium. `browser.rs` starts this, with the binary in MCP_QA.
/* global document, getSelection, innerWidth */
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { test, expect } = require("@playwright/test");

const CARD = "tests.test_checkout::test_card_payment";
const MARKUP = `</script></pre></title><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;

/** Runs mcp-qa with these arguments, and returns the address of its page. */
function write(name, ...words) {
  try {
    execFileSync(process.env.MCP_QA, [...words, "--output", `${name}.html`], { stdio: "pipe" });
  } catch (error) {
    if (error.status !== 1) throw error;
  }
  return pathToFileURL(path.resolve(`${name}.html`)).href;
}

function report(file, cases) {
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  const tags = cases.map(([name, message]) => {
    const failure = message ? `<failure message="${escape(message)}">trace of ${escape(name)}</failure>` : "";
    return `<testcase classname="m" name="${escape(name)}" time="1">${failure}</testcase>`;
  });
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `<testsuite>${tags.join("")}</testsuite>`);
  return file;
}

/** Writes a run for each letter of the tests' histories, a day apart. E is an error, and R a pass on retry. */
function runs(folder, tests) {
  const faults = { F: '<failure message="wrong sum"/>', E: '<error message="no database"/>', R: '<flakyFailure message="timed out"/>' };
  fs.mkdirSync(folder, { recursive: true });
  [...Object.values(tests)[0]].forEach((_, run) => {
    const cases = Object.entries(tests).map(([name, letters]) => `<testcase classname="m" name="${name}" time="2">${faults[letters[run]] ?? ""}</testcase>`);
    fs.writeFileSync(`${folder}/${run}.xml`, `<testsuite timestamp="2026-03-0${run + 1}T10:00:00Z">${cases.join("")}</testsuite>`);
  });
  return folder;
}

/** 509 tests that an outage hits in the newest run, beside others. */
const outage = () =>
  runs("outage", {
    retried: "PRPPRPPR",
    flaky: "FPFPFPFP",
    regressed: "PPPPPFFF",
    steady: "PPPPPPPP",
    ...Object.fromEntries(Array.from({ length: 509 }, (_, number) => [`down${number}`, "PPPPPPPE"])),
  });

const names = (page) => page.locator(".test:visible .name");
const status = (page) => page.locator("output");
const search = (page, words) => page.getByRole("searchbox").fill(words);
let demo;
let trouble;

test.beforeAll(() => {
  demo = write("demo", "demo");
});

test.beforeEach(({ page }) => {
  trouble = [];
  page.on("console", (message) => trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
});

test.afterEach(() => expect(trouble, "console messages and requests").toEqual([]));

test("search and filters narrow the grid, and a link shows the same view", async ({ page }) => {
  await page.goto(demo);
  await expect(names(page)).toHaveCount(13);
  await page.getByRole("searchbox").fill("CHECKOUT test_");
  await expect(names(page)).toHaveCount(3);
  await page.getByLabel("Class").selectOption("flaky");
  await page.getByLabel("Owner").selectOption("@shop/payments");
  await expect(names(page)).toHaveText([CARD]);
  await expect(page.locator("output")).toHaveText("Found 1 in “Tests, costliest first”.");
  await names(page).click();
  await expect(page).toHaveURL(/open=/);

  const link = page.url();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(names(page)).toHaveText([CARD]);
  await expect(page.getByText("gateway did not answer")).toBeVisible();
  await expect(page.getByRole("img", { name: "Its duration" })).toBeVisible();
  await page.getByLabel("Owner").selectOption("@shop/search");
  await expect(page.locator("output")).toContainText("No test on this page matches.");
});

test("a search says where its hits are, and hides what has none", async ({ page }) => {
  await page.goto(demo);
  await search(page, "facets");
  await expect(status(page)).toHaveText("Found 1 in “Slower than usual”, 1 in “Other tests”.");
  await expect(page.locator("#filters ~ section:visible h2")).toHaveText(["Slower than usual 1 of 1", "Other tests 1 of 22"]);
  await expect(names(page)).toBeInViewport();
  await search(page, "gateway");
  await expect(names(page)).toHaveText([CARD]);
  await search(page, "test_auth.py");
  await expect(names(page)).toHaveText(["tests.test_auth::test_session_expires"]);
  await search(page, "");
  await expect(page.locator("#filters ~ section:visible h2").first()).toHaveText("Tests, costliest first 9");
});

test("a search tells a stable or passed test from a typo", async ({ page }) => {
  const gate = write("gate", "gate", outage(), "--runs");
  for (const [address, name, kind] of [[demo, "test_lockout", "1 of 22 stable"], [gate, "steady", "1 of 2 passed"]]) {
    await page.goto(address);
    await search(page, name);
    await expect(page.locator(".ids summary")).toHaveText(kind);
    await expect(page.locator(".ids pre")).toHaveText(new RegExp(`^[\\w.]+::${name}$`), { useInnerText: true });
    await search(page, `${name}z`);
    await expect(status(page)).toHaveText("No test on this page matches.");
  }
});

test("an owner's filter has that team's quarantines and counts, or says that there are none", async ({ page }) => {
  await page.goto(`${demo}#owner=%40shop%2Fpayments`);
  await expect(page.locator("#filters ~ section:visible h2")).toHaveText(["Tests, costliest first 4 of 9", "Quarantines 1 of 2"]);
  await expect(page.getByText("Slow mail sandbox")).toBeVisible();
  await expect(page.locator(".figures:visible li")).toContainText(["@shop/payments", "7 Red builds", "0 Failing tests", "2 Flaky tests", "Time lost"]);
  await page.goto(`${demo}#owner=%40nobody`);
  await expect(status(page)).toHaveText("Nothing on this page belongs to @nobody.");
  await expect(status(page)).toBeInViewport();
  await expect(page.locator(".test:visible, .figures:visible")).toHaveCount(0);
  await page.getByLabel("Owner").selectOption("");
  await expect(page.locator(".figures:visible")).toContainText("22 Stable tests");
});

test("a row has one count, and its excused failures and its outage look different", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 900 });
  await page.goto(`${demo}#open=${CARD}`);
  const row = page.locator(".grid .test[open]");
  await expect(row.locator(".number")).toHaveText([/^4 red builds$/, /^\d+m \d+s lost$/], { useInnerText: true });
  await expect(row).toContainText("Failed in 4 and passed only on retry in 8 of 59 runs");
  await expect(row).toContainText("failed in 4 of 59 runs");
  await expect(row.locator(".cells")).toHaveAccessibleName("47 passed, 8 passed on retry, 4 failed, 1 failed in an outage");
  await expect(page.getByText("Time lost is that of")).toBeVisible();
  const quarantined = page.locator("summary", { hasText: "test_session_expires" });
  await expect(quarantined.locator("path.failed")).toHaveCount(0);
  const looks = [row.locator("path.failed"), row.locator("path.set-aside"), quarantined.locator("path.excused")];
  const colours = await Promise.all(looks.map((look) => look.evaluate((path) => path.computedStyleMap().get("stroke").toString())));
  expect(new Set(colours).size).toBe(3);
  await expect(page.locator(".legend")).toContainText(/failed\s+excused\s+failed in an outage/);
});

test("the page and the terminal have the same order", async ({ page }) => {
  const folder = runs("ranked", { retried: "PRPPRPPR", flaky: "FPFPFPFP", regressed: "PPPPPFFF", mended: "FFFFFFPP" });
  for (const [command, first] of [["health", "m::flaky"], ["flaky", "m::regressed"]]) {
    const table = execFileSync(process.env.MCP_QA, [command, folder], { encoding: "utf8" });
    await page.goto(write(command, command, folder));
    await expect(names(page)).toHaveText([...new Set([...table.match(/m::\w+/g), "m::mended"])]);
    await expect(names(page).first()).toHaveText(first);
  }
  await expect(page.locator(".charts .chart").first()).toContainText(/2026-03-01.*2026-03-08/);
});

test("509 failures with one cause are folded, and a search or a link reaches into them", async ({ page }) => {
  for (const [words, title] of [[["gate", outage(), "--runs"], "509 tests failed alike"], [["health", "outage"], "509 tests are failing together"]]) {
    const address = write(words[0], ...words);
    await page.goto(address);
    await expect(page.getByRole("heading", { name: title })).toBeVisible();
    await expect(page.locator(".cause .name:visible")).toHaveCount(0);
    await expect(page.locator(".name", { hasText: "m::retried" })).toBeVisible();
    await search(page, "down377 database");
    await expect(names(page)).toHaveText(["m::down377"]);
    await expect(page.locator(".cause .fold > summary")).toHaveText("1 of 509 tests");
    await search(page, "");
    await page.locator(".cause .fold > summary").click();
    await expect(page.locator(".cause .name:visible")).toHaveCount(509);
  }
  await page.goto(`${write("health", "health", "outage")}#open=m::down99`);
  await expect(page.locator(".test[open] summary")).toBeInViewport();
});

test("a gate's page names its build, explains its strips, and folds excused failures too", async ({ page }) => {
  fs.writeFileSync("quarantine.toml", '[[quarantine]]\ntest = "m::down*"\nreason = "known"\n');
  const build = ["--commit", "0123456789abcdef", "--branch", "topic", "--run-id", "77", "--config", "quarantine.toml"];
  await page.goto(write("gate", "gate", `${outage()}/7.xml`, "--history", "outage/[0-6].xml", "--history-branch", "topic", ...build));
  await expect(page.locator("header .build")).toHaveText("Commit 0123456789ab Branch topic Build 77 Started 2026-03-08 10:00 UTC");
  await expect(page.locator("section", { hasText: "Passed on retry" }).locator(".legend")).toContainText("passed on retry");
  await expect(page.locator(".cause .name:visible")).toHaveCount(0);
  await search(page, "down42");
  await expect(page.locator(".test:visible .tag.excused")).toHaveCount(11);
});

test("a command takes the focus, and its button copies it", async ({ page }) => {
  await page.goto(`${demo}#open=${CARD}`);
  const command = `mcp-qa quarantine add ${CARD} --reason 'Flaky: failed in 4 of 59 runs'`;
  await page.locator(".test[open] summary").focus();
  await page.keyboard.press("Tab");
  await expect(page.locator(":focus")).toHaveText(command);
  expect(await page.evaluate(() => String(getSelection()))).toBe(command);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.locator(":focus")).toHaveText("Copied");
  await page.getByRole("searchbox").press("ControlOrMeta+V");
  await expect(page.getByRole("searchbox")).toHaveValue(command);
});

test("a slow test has its chart and its first commit, and the tip has the test's own time", async ({ page }) => {
  await page.goto(`${demo}#q=facets`);
  const slow = page.locator(".test:visible");
  await expect(slow).toContainText(/Slow since \d{4}-\d\d-\d\d \((\w{8})\).*git log \w+\.\.\1/s);
  const chart = slow.getByRole("img", { name: "Its duration" });
  await chart.scrollIntoViewIfNeeded();
  const position = { x: (await chart.boundingBox()).width * (59.5 / 60), y: 30 };
  await expect(async () => {
    await chart.hover({ position });
    await expect(page.locator("#tip")).toHaveText(/^Test took \d+\.\ds\sRun 60 .*\sBuild 4159: red$/, { timeout: 1000 });
  }).toPass();
  await expect(page.locator("#tip")).toContainText(await slow.locator(".tag").textContent());
});

test("a link to an open test finds it on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 900 });
  await page.goto(`${demo}#open=tests.test_cart::test_guest_cart_is_merged`);
  await expect(page.locator("[open] summary")).toBeInViewport();
});

test("a cell tells its run, by pointer and by keyboard", async ({ page }) => {
  await page.goto(demo);
  const row = page.locator("summary", { hasText: "test_two_coupons" });
  const cells = row.locator(".cells");
  await cells.hover({ position: { x: ((await cells.boundingBox()).width * 23.5) / 60, y: 10 } });
  await expect(page.locator("#tip")).toHaveText(/^Test failed in an outage\sRun 24 · \d{4}-.* · commit \w{8}\sBuild 4123: red · an outage/);
  await row.focus();
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator("#tip")).toHaveText(/^Test passed\sRun 23 /);
  await page.keyboard.press("Enter");
  await expect(page.getByText("total is 90.00")).toBeVisible();
});

test("a failure's trace unfolds, and a filter hides a cause that it empties", async ({ page }) => {
  const cases = [["a", "no database"], ["b", "no database"], ["c", "no database"], ["d", "wrong sum"]];
  await page.goto(write("gate", "gate", report("gate.xml", cases)));
  await expect(page.getByRole("heading", { level: 1 })).toContainText("FAIL");
  await page.getByRole("searchbox").fill("::d");
  await expect(page.getByText("3 tests failed alike")).toBeHidden();
  await expect(page.getByText("trace of d")).toBeHidden();
  await page.locator("summary:visible").click();
  await expect(page.getByText("trace of d")).toBeVisible();
});

test("report text stays text, and long names fit a phone", async ({ page }) => {
  const name = MARKUP + "long".repeat(60);
  [0, 1, 2, 3].forEach((run) => report(`runs/${run}.xml`, [[name, run % 2 ? MARKUP : ""]]));
  await page.setViewportSize({ width: 360, height: 700 });
  for (const words of [["gate", "runs/3.xml"], ["parse", "runs/3.xml"], ["flaky", "runs"], ["health", "runs"], ["explain", "img", "runs"]]) {
    await page.goto(write(words[0], ...words));
    await expect(page.locator("body")).toContainText(name);
    await expect(page.locator("img")).toHaveCount(0);
    expect(await page.title()).not.toBe("ran");
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }
});

test("the page's policy forbids loading anything", async ({ page }) => {
  await page.route("http://localhost/**", (route) => route.fulfill({ body: "", headers: { "access-control-allow-origin": "*" } }));
  await page.goto(demo);
  expect(await page.evaluate(() => fetch("http://localhost/a").then(() => "loaded", () => "refused"))).toBe("refused");
  await expect.poll(() => trouble.join()).toContain("Content Security Policy");
  page.removeAllListeners("console");
  trouble = [];
});

test("under Jenkins' policy the content shows, without style and script", async ({ page }) => {
  const policy = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self';";
  await page.route("http://localhost/**", (route) => route.fulfill({ path: "demo.html", headers: { "content-security-policy": policy } }));
  page.removeAllListeners("console");
  await page.goto("http://localhost/demo.html");
  await expect(page.getByRole("searchbox")).toBeHidden();
  await expect(page.locator("summary path.failed").first()).toHaveCSS("stroke", "rgb(221, 51, 68)");
  await page.locator(".name", { hasText: CARD }).click();
  await expect(page.getByText("gateway did not answer")).toBeVisible();
});
