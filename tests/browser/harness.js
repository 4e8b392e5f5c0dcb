// Builds sites with the real program, serves them under a sub-path, and opens them in Chromium.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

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

/**
 * Returns the site's folder, which is removed at exit.
 * @param {Record<string, string | object>} [files] the logs, by path; without them, sample-logs/
 */
export function buildSite(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cidash-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files ?? {})) {
    const file = path.join(folder, "logs", name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }
  execFileSync(
    PROGRAM,
    ["build", "--quiet", "site", files ? "logs" : path.join(ROOT, "sample-logs")],
    { cwd: folder },
  );
  return path.join(folder, "site");
}

/** Paths from the site's folder. @param {string} site @returns {string[]} */
export function filesOf(site, below = "") {
  return fs
    .readdirSync(path.join(site, below), { withFileTypes: true })
    .flatMap((entry) =>
      entry.isDirectory() ? filesOf(site, `${below}${entry.name}/`) : [below + entry.name],
    );
}

/** Returns the site's address on the loopback interface. @param {string} site */
export async function serve(site) {
  const files = new Set(filesOf(site).map((file) => SUB_PATH + file));
  const server = http.createServer((request, response) => {
    const file = (request.url ?? "").replace(/\?.*/, "");
    if (!files.has(file)) response.writeHead(404).end();
    else
      response
        .writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "text/plain" })
        .end(fs.readFileSync(path.join(site, file.slice(SUB_PATH.length))));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)).unref());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${SUB_PATH}`;
}

/** $CHROMIUM, else the first that is on the PATH. */
export function launch() {
  const candidates = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
    );
  const executablePath = process.env.CHROMIUM ?? candidates.find((file) => fs.existsSync(file));
  if (!executablePath)
    throw new Error("Chromium is not on the PATH. Install it, or name it in $CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
  });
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
