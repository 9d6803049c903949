// The HTML pages in headless Chromium. `browser.rs` starts this, with the binary in MCP_QA.
/* global document, innerWidth */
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

const names = (page) => page.locator(".test:visible .name");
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
  await expect(names(page)).toHaveCount(12);
  await page.getByRole("searchbox").fill("CHECKOUT test_");
  await expect(names(page)).toHaveCount(3);
  await page.getByLabel("Class").selectOption("flaky");
  await page.getByLabel("Owner").selectOption("@shop/payments");
  await expect(names(page)).toHaveText([CARD]);
  await expect(page.locator("output")).toHaveText("1 of 12 on this page");
  await names(page).click();
  await expect(page).toHaveURL(/open=/);

  const link = page.url();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(names(page)).toHaveText([CARD]);
  await expect(page.getByText("gateway did not answer")).toBeVisible();
  await expect(page.getByRole("img", { name: "Its duration" })).toBeVisible();
  await page.getByLabel("Owner").selectOption("@shop/search");
  await expect(page.locator("output")).toHaveText("0 of 12 on this page");
  await expect(page.getByText("Not listed: 22 stable tests")).toBeVisible();
});

test("a link to an open test finds it on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 900 });
  await page.goto(`${demo}#open=tests.test_cart::test_guest_cart_is_merged`);
  await expect(page.locator("[open] summary")).toBeInViewport();
});

test("a cell tells its run, by pointer and by keyboard", async ({ page }) => {
  await page.goto(demo);
  const row = page.locator("summary").first();
  const cells = row.locator(".cells");
  await cells.hover({ position: { x: ((await cells.boundingBox()).width * 23.5) / 60, y: 10 } });
  await expect(page.locator("#tip")).toHaveText(/^Test failed\sRun 24 · \d{4}-.* · commit \w{8}\sBuild 4123: red · an outage/);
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
  await expect(page.getByText("3 tests with one cause")).toBeHidden();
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
