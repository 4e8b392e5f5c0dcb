// Looks at a few pages of each kind of a site, on a desktop and on a phone, and lists what is wrong
// with them. As a command it takes any site folders: node tests/browser/layout.js SITE...
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { filesOf, launch, openTab, settle } from "./harness.js";

const LONGEST_PAGE = 12000;
const HEAVIEST_OVERVIEW = 100_000;

/** @type {{ width: number, colorScheme: "light" | "dark" }[]} */
const SCREENS = [
  { width: 1400, colorScheme: "light" },
  { width: 390, colorScheme: "dark" },
];

/**
 * The pages at the top, and of each folder the largest and then evenly smaller ones.
 * @param {string} site @param {number} each
 */
export function samplePages(site, each = 1) {
  /** @type {Map<string, string[]>} */
  const kinds = new Map();
  const pages = filesOf(site).filter((file) => file.endsWith(".html"));
  const sizes = new Map(pages.map((file) => [file, fs.statSync(path.join(site, file)).size]));
  for (const file of pages.sort((a, b) => Number(sizes.get(b)) - Number(sizes.get(a)))) {
    const kind = file.split("/")[0].replace(/-\d+\.html$/, ".html");
    kinds.set(kind, [...(kinds.get(kind) ?? []), file]);
  }
  return [...kinds.values()].flatMap((files) =>
    files.filter((_, at) => at % Math.ceil(files.length / each) === 0),
  );
}

/** The first page whose path starts that way. @param {string} site @param {string} start */
export function addressOf(site, start) {
  const file = filesOf(site).find((name) => name.startsWith(start));
  return pathToFileURL(path.join(site, file ?? start)).href;
}

/** Runs in the page. An ordinary word is one of up to 16 letters that is no part of a name. */
function findBrokenWords() {
  const broken = [];
  const range = document.createRange();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = /** @type {Text} */ (texts.nextNode()));) {
    if (!text.parentElement?.checkVisibility()) continue;
    for (const word of text.data.matchAll(/(?<=^|\s)[A-Za-z][a-z]{1,15}(?=[.,:;]?(\s|$))/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const tops = [...range.getClientRects()].filter((box) => box.width).map((box) => box.top);
      if (new Set(tops).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}

/** @param {import("playwright-core").Page} page @param {number} width */
export async function layoutFaults(page, width) {
  const { wide, long } = await page.evaluate(() => ({
    wide: document.documentElement.scrollWidth,
    long: document.documentElement.scrollHeight,
  }));
  const broken = await page.evaluate(findBrokenWords);
  return [
    ...(wide > width ? [`scrolls sideways to ${wide} px`] : []),
    ...(long > LONGEST_PAGE ? [`is ${long} px long`] : []),
    ...(broken.length ? [`breaks the words ${[...new Set(broken)].slice(0, 5).join(", ")}`] : []),
  ];
}

/** Changes the page. @param {import("playwright-core").Page} page */
export async function axeFaults(page) {
  // The rest of a long list repeats its start, and would take axe many seconds.
  await page.$$eval(
    `:is(tbody, .items, .log, .strip, .marks, .tiles, .bars, .grid tr) > :nth-child(n + 9):not(.verdict),
     .chart a:nth-of-type(n + 5)`,
    (rest) => rest.forEach((row) => row.remove()),
  );
  await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const found = await page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })");
  return found.violations.map(
    ({ id, nodes }) => `fails axe's ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
  );
}

/**
 * Opens a page as a reader sees it. The viewer of tests needs a test to show.
 * @param {import("playwright-core").Page} page @param {string} site @param {string} file
 */
export async function visit(page, site, file) {
  const list = file === "test.html" ? fs.readFileSync(path.join(site, "tests.html"), "utf8") : "";
  await page.goto(list.match(/test\.html\?id=\w+/)?.[0] ?? file);
  await settle(page);
}

/** The bytes of the Overview and of the files that it loads. @param {string} site */
function overviewWeight(site) {
  const text = fs.readFileSync(path.join(site, "index.html"), "utf8");
  const files = new Set(["index.html", ...(text.match(/(?<==")static\/[^?"]+/g) ?? [])]);
  return [...files].reduce((sum, file) => sum + fs.statSync(path.join(site, file)).size, 0);
}

/**
 * Returns the faults, a line each. axe sees the largest page of each kind.
 * @param {import("playwright-core").Browser} browser @param {string} site
 * @param {{ each?: number, withAxe?: boolean }} options
 */
export async function checkSite(browser, site, { each = 3, withAxe = true } = {}) {
  const largest = new Set(withAxe ? samplePages(site) : []);
  const checks = SCREENS.map(async ({ width, colorScheme }) => {
    const { page, faults } = await openTab(browser, `${pathToFileURL(site)}/`, {
      viewport: { width, height: 800 },
      colorScheme,
    });
    for (const file of samplePages(site, each)) {
      await visit(page, site, file);
      const own = await layoutFaults(page, width);
      if (largest.has(file)) own.push(...(await axeFaults(page)));
      faults.push(...own.map((fault) => `${path.join(site, file)} at ${width} px ${fault}`));
    }
    await page.close();
    return faults;
  });
  const weight = overviewWeight(site);
  const heavy = weight < HEAVIEST_OVERVIEW ? [] : [`${site}: the Overview loads ${weight} bytes`];
  return [...heavy, ...(await Promise.all(checks)).flat()];
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const sites = process.argv.slice(2);
  if (!sites.length || !sites.every((site) => fs.existsSync(path.join(site, "index.html")))) {
    console.error("Usage: node tests/browser/layout.js SITE..., each a folder with an index.html");
    process.exit(2);
  }
  const browser = await launch();
  for (const site of sites) {
    const faults = await checkSite(browser, path.resolve(site));
    console.log(faults.join("\n") || `${site}: no fault`);
    if (faults.length) process.exitCode = 1;
  }
  await browser.close();
}
