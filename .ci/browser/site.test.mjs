// Opens Data Docs from disk in headless Chromium. CHROMIUM names the browser's program.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { build, MARKUP, weir } from "./demo.mjs";

const folder = mkdtempSync(join(tmpdir(), "weir-browser-"));
const project = join(folder, "shop");
const site = join(project, "lake/docs");
const PAGES = ["index", "runs", "runs/2", "runs/6", "tables/orders", "tables/customers", "tables/customer_revenue", "../../check"];
let browser;

before(async () => {
  build(project);
  const orders = join(project, "inbox/2026-03-06/orders.csv");
  weir(1, "check", orders, "--suite", join(project, "tables/orders.yml"), "-C", project, "--html", join(project, "check.html"));
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

// Also fails if a page logs an error, as a breach of its policy does, or asks for anything but pages.
async function visit(names, options, inspect) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => /^file:.*\.html$/.test(request.url()) || problems.push(request.url()));
  for (const name of names) {
    await page.goto(pathToFileURL(join(site, `${name}.html`)).href);
    await inspect(page, name);
  }
  await context.close();
  assert.deepEqual(problems, []);
}

const shown = (page, selector) => page.locator(`${selector} >> visible=true`).allInnerTexts();
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

for (const colorScheme of ["light", "dark"]) {
  test(`every kind of page passes axe's accessibility rules in ${colorScheme}`, () =>
    visit(PAGES, { colorScheme }, async (page, name) => {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      assert.deepEqual(violations.map((rule) => `${name}: ${rule.id} at ${rule.nodes[0].html}`), []);
    }));
}

test("no page is wider than a phone", () =>
  visit(PAGES, { viewport: { width: 340, height: 700 } }, async (page, name) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, name);
  }));

test("every link leads somewhere", () =>
  visit(PAGES, {}, async (page, name) => {
    for (const href of await page.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")))) {
      assert.ok(href.startsWith("#") ? await page.locator(href).count() : existsSync(new URL(href, page.url())), `${name}: ${href}`);
    }
  }));

test("the keyboard leads from a search to a table, along its chart and to the failure", () =>
  visit(["index"], {}, async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("EMAIL");
    assert.deepEqual(await shown(page, "[data-item] a"), ["customers"]);
    await page.locator("#search").fill("shop-team amount");
    assert.deepEqual(await shown(page, "#matches"), ["1 match"]);
    for (let tabs = 0; tabs < 10 && !(await page.locator("#tables a:focus").count()); tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.waitForURL("**/tables/orders.html");

    await page.locator("#deliveries .chart").press("ArrowLeft");
    assert.match(await page.locator("#deliveries figcaption").innerText(), /^6 Mar 2026, delivery \d+: \d+ records, blocked$/);
    await page.getByRole("link", { name: "See what failed" }).press("Enter");
    await page.waitForURL("**/runs/6.html");
    assert.deepEqual(await shown(page, "#failed h3"), ["status_in", "usual_volume"]);
  }));

test("filters narrow a list, and let go again", () =>
  visit(["index"], {}, async (page) => {
    const waiting = page.getByRole("button", { name: "Waiting" });
    await waiting.click();
    assert.deepEqual(await shown(page, "#tables th a"), ["customer_revenue", "customers", "daily_sales"]);
    await waiting.click();
    assert.equal((await shown(page, "#tables th a")).length, 5);
  }));

test("the theme follows the system until it is switched, and is then remembered", () =>
  visit(["index"], { colorScheme: "dark" }, async (page) => {
    const dark = await background(page);
    await page.locator("#theme").click();
    const light = await background(page);
    assert.notEqual(light, dark);
    await page.reload();
    assert.equal(await background(page), light);
  }));

test("markup in the data stays text, with scripts on or off", async () => {
  for (const javaScriptEnabled of [true, false]) {
    await visit(["runs/6", "../../check"], { javaScriptEnabled }, async (page) => {
      assert.ok((await shown(page, "samp")).includes(MARKUP));
      assert.equal(await page.locator("img").count(), 0);
      assert.equal(await page.locator("#search").isVisible(), javaScriptEnabled);
    });
  }
});

test("no page has a value of the sensitive column", () => {
  const pages = readdirSync(site, { recursive: true }).filter((name) => name.endsWith(".html"));
  assert.equal(pages.length, 13);
  assert.deepEqual(pages.filter((name) => readFileSync(join(site, name), "utf8").includes("buyer")), []);
});
