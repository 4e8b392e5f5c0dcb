// Measures a built site: node bench/site.js FOLDER. It prints a Markdown table. Times are the
// processor time of the page's thread in Chromium, which other work on the machine hardly changes.
import fs from "node:fs";
import path from "node:path";
import { filesOf, launch, openTab, serve, settle } from "../tests/browser/harness.js";

/** From one that matches nearly everything to one that matches nothing. */
const QUERIES = ["e", "test", "windows debug", "timed out", "no such words"];

const site = process.argv[2];
if (!site) throw new Error("Name the folder of a site that cidash built.");

const sizeOf = (/** @type {string} */ file) => fs.statSync(path.join(site, file)).size;
const total = (/** @type {string[]} */ files) => files.reduce((sum, file) => sum + sizeOf(file), 0);
const kilobytes = (/** @type {number} */ bytes) => `${Math.round(bytes / 1e3)} KB`;

/** Runs in the page, until the results are laid out. @param {string} query */
async function search(query) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const count = /** @type {HTMLElement} */ (document.getElementById("result-count"));
  const answered = new Promise((resolve) =>
    new MutationObserver(resolve).observe(count, { childList: true }),
  );
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await answered;
  count.getBoundingClientRect();
}

/** Likewise, for the filter of a long list. @param {string} query */
async function filter(query) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector(".filters input"));
  input.value = query;
  input.dispatchEvent(new Event("input"));
  document.body.getBoundingClientRect();
}

const base = await serve(site);
const browser = await launch();
const { page } = await openTab(browser, base);
const loaded = new Set(["static/icon.svg"]);
page.on("request", (request) => loaded.add(request.url().slice(base.length).split("?")[0]));
await page.goto("index.html");
const overview = total([...loaded]);

const tools = await page.context().newCDPSession(page);
await tools.send("Performance.enable");

/** In milliseconds. @param {() => Promise<unknown>} action */
async function time(action) {
  const clock = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return 1000 * Number(metrics.find(({ name }) => name === "ThreadTime")?.value);
  };
  const start = await clock();
  await action();
  return (await clock()) - start;
}

/** @param {(query: string) => Promise<void>} typing */
async function slowest(typing) {
  const all = [];
  for (const query of QUERIES) all.push(await time(() => page.evaluate(typing, query)));
  return Math.max(...all);
}

const open = (/** @type {string} */ address) => page.goto(address).then(() => settle(page));

/** @type {Record<string, number>} */
const times = {
  "First search, with loading the index": await time(() => page.evaluate(search, QUERIES[0])),
  "Slowest later search": await slowest(search),
};
for (const list of ["Runs", "Tests"]) {
  times[`Opening ${list}`] = await time(() => open(`${list.toLowerCase()}.html`));
  if (await page.isVisible(".filters")) times[`Slowest filter of ${list}`] = await slowest(filter);
}
await open("tests.html");
const [test] = await page.$$eval("a.test", (links) => links.map((one) => one.getAttribute("href")));
if (test) times["Opening a test"] = await time(() => open(test));
times["Opening Compare"] = await time(() => open("compare.html"));
await browser.close();

const files = filesOf(site);
const largest = Math.max(...files.filter((file) => file.endsWith(".html")).map(sizeOf));
console.log(`| Measure | Result |
|---|---|
| The Overview, with all that it loads | ${kilobytes(overview)} |
| Largest page | ${kilobytes(largest)} |
| Whole site | ${Math.round(total(files) / 1e6)} MB in ${files.length.toLocaleString("en")} files |`);
for (const [measure, milliseconds] of Object.entries(times))
  console.log(`| ${measure} | ${Math.round(milliseconds)} ms |`);
