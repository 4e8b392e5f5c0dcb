// Builds sites with the real program, serves them under a sub-path, and opens them in
// Chromium and Firefox.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = path.resolve(process.env.CIDASH ?? path.join(ROOT, "build", "cidash"));
const SUB_PATH = "/some/where/";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** What each browser is called on the PATH, and how it starts without reaching any other host. */
const BROWSERS = {
  Chromium: {
    commands: ["chromium", "chromium-browser", "google-chrome"],
    driver: chromium,
    options: { args: ["--disable-gpu", "--disable-quic", "--disable-sync"] },
  },
  Firefox: {
    commands: ["firefox-esr", "firefox"],
    driver: firefox,
    options: {
      channel: "moz-firefox", // a stock Firefox, over WebDriver BiDi
      firefoxUserPrefs: {
        "network.dns.disabled": true,
        "network.captive-portal-service.enabled": false,
        "toolkit.telemetry.enabled": false,
        "toolkit.telemetry.unified": false,
      },
    },
  },
};

/** @typedef {Record<string, string | object>} Logs by path; an object is written as JSON */

/** Runs cidash on the history of `site`, and returns its output. @param {string} site @param {string[]} words */
export function cidash(site, ...words) {
  return execFileSync(PROGRAM, words, {
    cwd: path.dirname(site),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/**
 * Adds logs to the history of `site`, and builds it again.
 * @param {string} site @param {Logs} files @param {string[]} options for `cidash build`
 */
export function rebuildSite(site, files, ...options) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(site, "..", "logs", name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }
  cidash(site, "build", "--quiet", ...options, "site", "logs");
}

/** @type {string | undefined} */
let scratch;

/**
 * Returns the site's folder, which is removed at exit.
 * @param {Logs} [files] without them, sample-logs/ @param {string[]} options for `cidash build`
 */
export function buildSite(files, ...options) {
  if (!scratch) {
    const made = (scratch = fs.mkdtempSync(path.join(os.tmpdir(), "cidash-")));
    process.on("exit", () => fs.rmSync(made, { recursive: true }));
  }
  const site = path.join(fs.mkdtempSync(path.join(scratch, "project-")), "site");
  if (files) rebuildSite(site, files, ...options);
  else cidash(site, "build", "--quiet", ...options, "site", path.join(ROOT, "sample-logs"));
  return site;
}

/** Paths from the site's folder. @param {string} site @returns {string[]} */
export function filesOf(site, below = "") {
  return fs
    .readdirSync(path.join(site, below), { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? filesOf(site, `${below}${entry.name}/`) : [below + entry.name],
    );
}

/**
 * Returns the site's address on the loopback interface. Like GitHub Pages, the server ignores a
 * query and lets a browser keep each file for ten minutes.
 * @param {string} site
 */
export async function serve(site) {
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    const file = path.join(site, pathname.slice(SUB_PATH.length));
    if (!pathname.startsWith(SUB_PATH) || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      response.writeHead(404).end();
      return;
    }
    const type = TYPES[path.extname(file)] ?? "text/plain";
    response
      .writeHead(200, { "content-type": type, "cache-control": "max-age=600" })
      .end(fs.readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)).unref());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${SUB_PATH}`;
}

/** Starts $CHROMIUM or $FIREFOX, else the one on the PATH. @param {keyof typeof BROWSERS} name */
export function launch(name = "Chromium") {
  const { commands, driver, options } = BROWSERS[name];
  const candidates = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => commands.map((command) => path.join(folder, command)));
  const variable = name.toUpperCase();
  const executablePath = process.env[variable] ?? candidates.find((file) => fs.existsSync(file));
  if (!executablePath)
    throw new Error(`${name} is not on the PATH. Install it, or name it in $${variable}.`);
  return driver.launch({ executablePath, ...options });
}

/**
 * Declares a test for each browser, or for those that $BROWSERS names. Firefox ignores the options
 * `javaScriptEnabled` and `colorScheme`, so what needs them must ask for the browser's `name`.
 * @param {string} title
 * @param {(suite: import("node:test").TestContext, browser: import("playwright-core").Browser, name: string) => Promise<void>} body
 */
export function inBrowsers(title, body) {
  const names = process.env.BROWSERS?.split(",") ?? Object.keys(BROWSERS);
  for (const name of /** @type {(keyof typeof BROWSERS)[]} */ (names)) {
    test(`${title}, in ${name}`, async (suite) => {
      const browser = await launch(name);
      suite.after(() => browser.close());
      await body(suite, browser, name);
    });
  }
}

/** Waits until scripts have drawn what they load. @param {import("playwright-core").Page} page */
export async function settle(page) {
  await page.locator("main:not([aria-busy])").waitFor();
}

/**
 * A tab that notes in `faults` each console message, error, failed request, and request that leaves `base`.
 * @param {import("playwright-core").Browser} browser @param {string} base
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function openTab(browser, base, options = {}) {
  const page = await browser.newPage({
    baseURL: base,
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(`${page.url()}: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  page.on(
    "request",
    (request) => request.url().startsWith(base) || faults.push(`request to ${request.url()}`),
  );
  page.on("response", (response) => response.status() < 400 || faults.push(`no ${response.url()}`));
  return { page, faults };
}

/**
 * What the tests of one suite do with a tab. `step` declares a test that must leave no fault.
 * @param {import("node:test").TestContext} suite @param {import("playwright-core").Browser} browser
 * @param {string} base
 */
export async function openReader(suite, browser, base) {
  const { page, faults } = await openTab(browser, base);

  /** The text of each match, on one line. @param {string} selector */
  async function texts(selector) {
    await settle(page);
    const all = await page.locator(selector).allInnerTexts();
    return all.map((text) => text.replace(/\s+/g, " ").trim());
  }

  /** @param {string} selector */
  async function words(selector) {
    await page.locator(selector).first().waitFor();
    return (await texts(selector))[0];
  }

  return {
    page,
    faults,
    texts,
    words,
    says: async (/** @type {string} */ selector, /** @type {RegExp} */ pattern) =>
      assert.match(await words(selector), pattern),

    /** @param {string} name @param {() => Promise<void>} body */
    step: (name, body) =>
      suite.test(name, async () => {
        faults.length = 0;
        await body();
        assert.deepEqual(faults, []);
      }),

    /** Does what leads to another page, and waits for that. @param {() => Promise<unknown>} action */
    async leave(action) {
      await Promise.all([page.waitForEvent("load"), action()]);
      await settle(page);
    },

    /** Types into a box that has a list of results, and gives those. @param {string} query */
    async search(query, box = "#search") {
      const list = page.locator(`${box} ~ .found`);
      await page.fill(box, "");
      await list.locator("p").evaluate((status) => status.replaceChildren());
      await page.fill(box, query);
      await list.locator("p:not(:empty)").waitFor();
      return texts(`${box} ~ .found a`);
    },
  };
}
