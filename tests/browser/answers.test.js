// Pages that must not mislead: old results, old verdicts, shared errors and themes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { buildSite, cidash, inBrowsers, openReader } from "./harness.js";
import { night, nights, ofPull } from "./histories.js";
import { addressOf, samplePages } from "./layout.js";

const SYSTEMS = ["linux", "macos", "windows"];
const DAY = 86_400_000;

const everywhere = (job) => Object.fromEntries(SYSTEMS.map((system) => [`test (${system})`, job]));
const failing = (error) => ({ tests: { "io.opens": error } });

/** Six nights of bare reports, with this in place of the last one from Windows. */
function reportsEndingIn(last) {
  const files = {};
  for (let day = 1; day <= 6; day++) {
    for (const system of SYSTEMS) {
      const text = `<testsuite timestamp="2024-05-0${day}T02:00:00">
        <testcase classname="io" name="opens"/><testcase classname="io" name="seeks"/></testsuite>`;
      const own = day === 6 && system === "windows" ? last(text) : text;
      if (own) files[`2024-05-0${day}/${system}.xml`] = own;
    }
  }
  return files;
}

const passing = { tests: { "io.opens": 1 } };
const green = everywhere(passing);
const after5 = (...later) =>
  buildSite(
    Object.assign(
      nights(1, 5, () => green),
      ...later,
    ),
  );
const sites = {
  missing: buildSite(reportsEndingIn(() => "")),
  cut: buildSite(reportsEndingIn((text) => text.slice(0, -30))),
  stopped: after5(
    night(
      6,
      { ...green, "test (windows)": { conclusion: "cancelled" } },
      { conclusion: "success" },
    ),
  ),
  unlisted: after5(night(6, { "test (linux)": passing })),
  cancelled: after5(
    nights(6, 9, () => everywhere({ conclusion: "cancelled" })),
    night(10, green, ofPull(3)),
  ),
  errors: after5(
    night(6, {
      "test (linux)": passing,
      "test (macos)": failing("the sandbox denied access"),
      "test (windows)": failing("the path is too long"),
    }),
  ),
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
        if (red !== green || green !== blue)
          hues.add(`${element.localName}.${element.classList}: ${name}`);
      }
    }
  }
  return [...hues];
}

inBrowsers("the pages' answers", async (suite, browser) => {
  const { page, says, words, leave, ...reader } = await openReader(suite, browser, "file:///");
  const step = (name, site, start, body) =>
    reader.step(name, () => page.goto(addressOf(site, start)).then(body));

  for (const [name, word] of Object.entries({
    missing: "Missing last green: 2024-05-05",
    cut: "Unknown",
    stopped: "Cancelled last green: #5",
    unlisted: "Not run last green: #5",
  })) {
    await step(`a job that is ${name} gets no older green`, sites[name], "workflows/", async () => {
      await says("#matrix header", /As of (#6|2024-05-06)/);
      await says(".tile:has-text('windows')", new RegExp(`windows ${word}$`));
      assert.equal(await page.locator(".tile.passed:has-text('windows')").count(), 0);
      assert.equal(await page.locator(".tile.passed:has-text('linux')").count(), 1);
    });
  }

  await step("the banner names the run that decided", sites.cancelled, "index", async () => {
    await says(".verdict-box", /^main is green .* As of #5, 2024-05-05 02:00\./);
    await says("#basis", /4 later runs came to no verdict: #9 \(Cancelled\).*#6 \(Cancelled\)\.$/);
    assert.doesNotMatch(await words(".verdict-box"), /#10/);
  });

  await step("each job has its own error", sites.errors, "workflows/", async () => {
    await leave(() => page.locator(".tile:has-text('windows')").click());
    await says("tr:target", /test \(windows\).* the path is too long/);
    await says("#jobs tr:has-text('macos')", /the sandbox denied access/);
    await says("#new li", /In test \(macos\): the sandbox .* In test \(windows\): the path is/);
  });

  await step("a theme's colours and files reach everything", sites.grey, "index", async () => {
    assert.equal(await words("footer"), "Ask us");
    assert.equal(await page.$eval("#logo", (logo) => logo.naturalWidth), 3);
    const drawn = /^(flaky|run-times|(workflows|jobs|runs|figures|joblogs|errors)\/)/;
    const files = samplePages(sites.grey).filter((file) => drawn.test(file));
    assert.equal(files.length, 8);
    for (const file of files) {
      await page.goto(addressOf(sites.grey, file));
      assert.deepEqual(await page.evaluate(findHues), [], file);
    }
  });

  // It is the last, since the clock stays set.
  await step("a site says so once it is weeks old", sites.cancelled, "index", async () => {
    const visitAfter = async (days) => {
      await page.addInitScript(`Date.now = () => ${Date.UTC(2024, 4, 10, 12) + days * DAY}`);
      await page.reload();
    };
    await visitAfter(2);
    assert.equal(await page.isVisible("#stale"), false);
    await visitAfter(21);
    await says("#stale:visible", /is 21 days old, from 2024-05-10/);
  });
});
