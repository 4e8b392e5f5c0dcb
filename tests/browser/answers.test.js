// Pages that must not mislead: old results, old verdicts, shared errors and themes. And the ways
// from a red tile to its error, through a long list, and around a phone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildSite, cidash, filesOf, inBrowsers, openTab } from "./harness.js";
import { samplePages } from "./layout.js";

const SYSTEMS = ["linux", "macos", "windows"];
const DAY = 86_400_000;

const report = (tests, time = "2024-05-01T02:00:00") =>
  `<testsuite timestamp="${time}">${Object.entries(tests)
    .map(
      ([name, error]) =>
        `<testcase classname="${name.split(".")[0]}" name="${name.split(".")[1]}" time="1">` +
        `${error ? `<failure message="${error}">${error}\n  at frame of ${name}</failure>` : ""}</testcase>`,
    )
    .join("")}</testsuite>`;

/** The files of one run on GitHub. `jobs` maps a system to its conclusion, or to its tests. */
function night(number, jobs, more = {}) {
  const at = (minute) =>
    new Date(Date.UTC(2024, 4, number, 2, minute)).toISOString().replace(".000", "");
  const conclusionOf = (job) =>
    typeof job === "string" ? job : Object.values(job).some(Boolean) ? "failure" : "success";
  const all = Object.values(jobs).map(conclusionOf);
  const listed = Object.entries(jobs).map(([system, job], index) => ({
    id: number * 100 + index,
    run_id: number,
    run_attempt: 1,
    name: `test (${system})`,
    status: "completed",
    conclusion: conclusionOf(job),
    steps: [],
    started_at: at(1),
    completed_at: at(9),
  }));
  const run = {
    id: number,
    name: "CI",
    workflow_id: 1,
    run_number: number,
    run_attempt: 1,
    head_sha: number.toString(16).padStart(40, "a"),
    head_branch: "main",
    event: "schedule",
    status: "completed",
    conclusion: ["failure", "cancelled"].find((worst) => all.includes(worst)) ?? "success",
    created_at: at(0),
    run_started_at: at(0),
    updated_at: at(10),
    repository: { full_name: "acme/engine" },
    ...more,
  };
  return Object.fromEntries([
    [`${number}/run.json`, run],
    [`${number}/jobs.json`, { total_count: listed.length, jobs: listed }],
    ...Object.entries(jobs)
      .filter(([, job]) => typeof job !== "string")
      .map(([system, job]) => [`${number}/test (${system})/junit.xml`, report(job, at(1))]),
  ]);
}

const everywhere = (job) => Object.fromEntries(SYSTEMS.map((system) => [system, job]));
const nights = (first, last, jobs) =>
  Object.assign({}, ...Array.from({ length: last - first + 1 }, (_, i) => night(first + i, jobs)));

/** Six nights of bare reports, with this in place of the last one from Windows. */
function reportsEndingIn(last) {
  const files = {};
  for (let day = 1; day <= 6; day++) {
    for (const system of SYSTEMS) {
      const text = report({ "io.opens": "", "io.seeks": "" }, `2024-05-0${day}T02:00:00`);
      const own = day === 6 && system === "windows" ? last(text) : text;
      if (own) files[`2024-05-0${day}/${system}.xml`] = own;
    }
  }
  return files;
}

const green = everywhere({ "io.opens": "" });
const sites = {
  missing: buildSite(reportsEndingIn(() => "")),
  cut: buildSite(reportsEndingIn((text) => text.slice(0, -40))),
  stopped: buildSite({
    ...nights(1, 5, green),
    ...night(6, { ...green, windows: "cancelled" }, { conclusion: "success" }),
  }),
  unlisted: buildSite({ ...nights(1, 5, green), ...night(6, { linux: green.linux }) }),
  cancelled: buildSite({
    ...nights(1, 5, green),
    ...nights(6, 9, everywhere("cancelled")),
    ...night(10, green, {
      event: "pull_request",
      head_branch: "fix",
      pull_requests: [{ number: 3 }],
    }),
  }),
  errors: buildSite({
    ...nights(1, 39, green),
    ...night(40, {
      linux: Object.fromEntries(
        Array.from({ length: 30 }, (_, i) => [`suite${i}.case`, `wrong ${"z".repeat(i + 1)}`]),
      ),
      macos: { "io.opens": "the sandbox denied access" },
      windows: { "io.opens": "the path is too long" },
    }),
  }),
};

/** A theme whose colours are all greys, with a logo and a partial of its own. */
function greySite() {
  const site = buildSite();
  const theme = path.join(site, "..", "theme");
  const colours = fs.readFileSync(path.join(site, "static", "theme.css"), "utf8");
  const files = {
    "theme.css": colours.replace(/#[0-9a-f]{3,8}\b/g, "#777"),
    "logo.png": Buffer.from("R0lGODlhAwABAIAAAAAAAAAAACwAAAAAAwABAAACAoQLADs=", "base64"),
    "parts/foot.html": "</main>{{> parts/team.html}}</body></html>",
    "parts/team.html":
      '<footer>Ask us <img id="logo" src="{{root}}static/logo.png" alt=""></footer>',
  };
  fs.mkdirSync(path.join(theme, "parts"), { recursive: true });
  for (const [name, content] of Object.entries(files))
    fs.writeFileSync(path.join(theme, name), content);
  cidash(site, "build", "--quiet", "--templates", theme, "site");
  return site;
}
sites.grey = greySite();

/** Runs in the page: the colours on it that are no greys. */
function findHues() {
  const hues = new Set();
  for (const element of document.querySelectorAll("body *")) {
    for (const pseudo of [null, "::before"]) {
      const style = getComputedStyle(element, pseudo);
      for (const name of ["color", "backgroundColor", "fill", "stroke", "borderTopColor"]) {
        const [red, green, blue] = style[name].match(/[\d.]+/g) ?? [];
        if (red !== green || green !== blue) hues.add(`${element.outerHTML.slice(0, 60)}: ${name}`);
      }
    }
  }
  return [...hues];
}

inBrowsers("the pages' answers", async (suite, browser, browserName) => {
  /** Opens the first file of the site whose path starts that way. */
  const step = (name, site, start, body, options) =>
    suite.test(name, async () => {
      const { page, faults } = await openTab(browser, `${pathToFileURL(site)}/`, options);
      const words = async (selector) =>
        (await page.locator(selector).first().innerText()).replace(/\s+/g, " ");
      await page.goto(filesOf(site).find((file) => file.startsWith(start)));
      await body(page, words);
      assert.deepEqual(faults, []);
      await page.close();
    });

  for (const [name, word] of Object.entries({
    missing: "Missing last green: 2024-05-05",
    cut: "Unknown",
    stopped: "Cancelled last green: #5",
    unlisted: "Not run last green: #5",
  })) {
    await step(
      `a job that is ${name} gets no older run's green`,
      sites[name],
      "workflows/",
      async (page, words) => {
        assert.match(await words("#matrix header"), /As of (#6|2024-05-06)/);
        assert.match(await words(".tile:has-text('windows')"), new RegExp(`windows ${word}$`));
        assert.equal(await page.locator(".tile.passed:has-text('windows')").count(), 0);
        assert.equal(await page.locator(".tile.passed:has-text('linux')").count(), 1);
      },
    );
  }

  await step(
    "the banner names the run that decided, and those since",
    sites.cancelled,
    "index",
    async (_, words) => {
      const banner = await words(".verdict-box");
      assert.match(
        banner,
        /^main is green .* As of #5, 2024-05-05 02:00\. 4 later runs came to no verdict: #9 \(Cancelled\).*#6 \(Cancelled\)\./,
      );
      assert.doesNotMatch(banner, /#10/);
    },
  );

  await step(
    "a site that is weeks old says so, and a fresh one does not",
    sites.cancelled,
    "index",
    async (page, words) => {
      const visitAfter = async (days) => {
        await page.addInitScript(`Date.now = () => ${Date.UTC(2024, 4, 10, 12) + days * DAY}`);
        await page.reload();
      };
      await visitAfter(2);
      assert.equal(await page.isVisible("#stale"), false);
      await visitAfter(21);
      assert.match(await words("#stale:visible"), /is 21 days old, from 2024-05-10/);
    },
  );

  await step(
    "each job has its own error, and its red tile opens it",
    sites.errors,
    "workflows/",
    async (page, words) => {
      await page.locator(".tile:has-text('windows')").click();
      await page.locator("tr:target pre:visible").waitFor();
      assert.match(await words("tr:target"), /test \(windows\).*the path is too long at frame/);
      assert.match(await words("#jobs tr:has-text('macos')"), /the sandbox denied access/);
      assert.match(
        await words("#new li:has-text('opens')"),
        /In test \(macos\):.*sandbox denied.*In test \(windows\):.*path is too long/,
      );
    },
  );

  await step(
    "a long list shows its start until asked",
    sites.errors,
    "workflows/",
    async (page) => {
      await page.locator(".tile:has-text('linux')").click();
      await page.locator("#new").waitFor();
      const shown = page.locator("#new .items > li:visible");
      assert.equal(await shown.count(), 12);
      await page.locator("#new").getByLabel("Show more").click();
      assert.equal(await shown.count(), 31);
    },
  );

  await step(
    "a theme's colours reach everything, and its own files arrive",
    sites.grey,
    "index",
    async (page, words) => {
      assert.equal(await words("footer"), "Ask us ");
      assert.equal(await page.$eval("#logo", (logo) => logo.naturalWidth), 3);
      const folders = ["workflows/", "jobs/", "runs/", "figures/", "joblogs/"];
      const largest = samplePages(sites.grey).filter((file) =>
        folders.some((one) => file.startsWith(one)),
      );
      assert.equal(largest.length, folders.length);
      for (const file of ["flaky.html", "run-times.html", ...largest]) {
        await page.goto(file);
        assert.deepEqual(await page.evaluate(findHues), [], file);
      }
    },
  );

  await step(
    "a log's line has an address, and its new lines can stand alone",
    sites.grey,
    "joblogs/",
    async (page) => {
      await page.getByRole("link", { name: "3", exact: true }).click();
      assert.equal(await page.locator("#L3:target").count(), 1);
      const lines = page.locator(".log > :visible");
      const all = await lines.count();
      await page.getByLabel("Only new lines").check();
      assert.equal(await lines.count(), await page.locator(".log > :has(ins, mark)").count());
      assert.ok((await lines.count()) < all);
    },
  );

  const phone = {
    viewport: { width: 390, height: 800 },
    javaScriptEnabled: browserName !== "Chromium",
  };
  await step(
    "a phone has the newest runs, figures in columns and a menu",
    sites.errors,
    "workflows/",
    async (page, words) => {
      const newest = await page.locator("#grid .runs a").last().boundingBox();
      const oldest = await page.locator("#grid .runs a").first().boundingBox();
      assert.ok(oldest.x < 0 && newest.x > 195 && newest.x + newest.width < 390);
      await page.getByRole("button", { name: "Sections" }).click();
      await page.getByRole("link", { name: "Run times" }).click();
      await page.locator("#jobs").waitFor();
      assert.equal(await words("h1"), "Run times");
      const edges = new Set();
      for (const cell of await page.locator("#jobs tr > :nth-child(4)").all())
        edges.add((await cell.boundingBox()).x);
      assert.equal(edges.size, 1);
    },
    phone,
  );
});
