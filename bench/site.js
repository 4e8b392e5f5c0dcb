// Measures a built site: node bench/site.js FOLDER. It prints a Markdown table.
import fs from "node:fs";
import path from "node:path";
import { filesOf, launch, openTab, serve } from "../tests/browser/harness.js";

/** From one that matches nearly everything to one that matches nothing. */
const QUERIES = ["e", "test", "windows debug", "timed out", "no such words"];

const site = process.argv[2];
if (!site) throw new Error("Name the folder of a site that cidash built.");

const sizeOf = (/** @type {string} */ file) => fs.statSync(path.join(site, file)).size;
const total = (/** @type {string[]} */ files) => files.reduce((sum, file) => sum + sizeOf(file), 0);
const kilobytes = (/** @type {number} */ bytes) => `${Math.round(bytes / 1e3)} KB`;

/** Milliseconds from typing until the results are laid out. @param {string} query */
async function timeSearch(query) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const count = /** @type {HTMLElement} */ (document.getElementById("result-count"));
  const answered = new Promise((resolve) =>
    new MutationObserver(resolve).observe(count, { childList: true }),
  );
  const start = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await answered;
  count.getBoundingClientRect();
  return performance.now() - start;
}

const base = await serve(site);
const browser = await launch();
const { page } = await openTab(browser, base);
const loaded = new Set(["static/icon.svg"]);
page.on("request", (request) => loaded.add(request.url().slice(base.length)));
await page.goto("index.html");
const overview = total([...loaded]);
const first = await page.evaluate(timeSearch, QUERIES[0]);
const later = [];
for (const query of QUERIES) later.push(await page.evaluate(timeSearch, query));
await browser.close();

const files = filesOf(site);
const largest = Math.max(...files.filter((file) => file.endsWith(".html")).map(sizeOf));
console.log(`| Measure | Result |
|---|---|
| The Overview, with all that it loads | ${kilobytes(overview)} |
| Largest page | ${kilobytes(largest)} |
| Whole site | ${Math.round(total(files) / 1e6)} MB in ${files.length.toLocaleString("en")} files |
| First search, with loading the index | ${Math.round(first)} ms |
| Slowest later search | ${Math.round(Math.max(...later))} ms |`);
