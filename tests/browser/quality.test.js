// What holds for every kind of page: valid, accessible, self-contained, and fit for a phone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { HtmlValidate } from "html-validate";
import { AWKWARD, HOSTILE, LONE_REPORT } from "./awkward.js";
import { buildSite, filesOf, launch, openTab, serve } from "./harness.js";

const sites = { sample: buildSite(), awkward: buildSite(AWKWARD), lone: buildSite(LONE_REPORT) };
const read = (site, file) => fs.readFileSync(path.join(site, file), "utf8");
const pagesOf = (site) => filesOf(site).filter((file) => file.endsWith(".html"));

/** The pages at the top, and the largest of each folder. */
function kindsOf(site) {
  const bySize = pagesOf(site).sort((a, b) => read(site, a).length - read(site, b).length);
  return [...new Map(bySize.map((file) => [file.split("/")[0], file])).values()];
}

/** Waits for the pages that a script fills. */
async function visit(page, site, file) {
  await page.goto(
    file === "test.html" ? read(site, "tests.html").match(/test\.html\?id=\w+/)[0] : file,
  );
  if (file === "test.html") await page.locator(".grid").first().waitFor();
  if (file === "compare.html") await page.locator("#conclusion:visible, .empty:visible").waitFor();
}

async function violations(page) {
  await page.evaluate(axe.source);
  const found = await page.evaluate(() =>
    globalThis.axe.run({ preload: false, resultTypes: ["violations"] }),
  );
  return found.violations.map(
    ({ id, nodes }) => `${page.url()}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
  );
}

test("every link and anchor leads somewhere", () => {
  for (const site of Object.values(sites)) {
    const texts = new Map(filesOf(site).map((file) => [file, read(site, file)]));
    const links = pagesOf(site).flatMap((file) =>
      [...texts.get(file).matchAll(/<[^<>]* (?:href|src)="([^"]*)"/g)].map(
        ([, link]) => new URL(link, `site://host/top/${file}`),
      ),
    );
    const broken = links.filter(
      ({ protocol, pathname, hash }) =>
        !protocol.startsWith("http") &&
        !texts.get(pathname.replace(/^\/top\//, ""))?.includes(hash && `id="${hash.slice(1)}"`),
    );
    assert.ok(links.length > 100);
    assert.deepEqual(broken.map(String), []);
  }
});

test("the HTML is valid", async () => {
  const validator = new HtmlValidate({ root: true, extends: ["html-validate:standard"] });
  for (const site of Object.values(sites)) {
    for (const file of kindsOf(site)) {
      const { results } = await validator.validateString(read(site, file));
      assert.deepEqual(
        results.flatMap(({ messages }) =>
          messages.map(({ line, message }) => `${file}:${line}: ${message}`),
        ),
        [],
      );
    }
  }
});

test("in Chromium", async (suite) => {
  const browser = await launch();
  suite.after(() => browser.close());

  for (const [name, site] of Object.entries(sites)) {
    const base = name === "sample" ? await serve(site) : `${pathToFileURL(site)}/`;
    await suite.test(
      `${name}: no error, no other host, and no sideways scrolling at 360 px`,
      async () => {
        const { page, faults } = await openTab(browser, base, {
          viewport: { width: 360, height: 740 },
        });
        for (const file of kindsOf(site)) {
          await visit(page, site, file);
          assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, file);
        }
        assert.deepEqual(faults, []);
        await page.close();
      },
    );
  }

  await suite.test("axe finds nothing, light or dark", async () => {
    const { page } = await openTab(browser, await serve(sites.sample));
    const found = [];
    for (const file of kindsOf(sites.sample)) {
      await visit(page, sites.sample, file);
      // The rest of a long table repeats its start, and would take axe many seconds.
      await page.$$eval("tbody > :nth-child(n + 9), .chart a:nth-of-type(n + 5)", (rest) =>
        rest.forEach((row) => row.remove()),
      );
      if (file === "flaky.html")
        await page.fill("#search", "cholesky").then(() => page.locator("#found").waitFor());
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        found.push(...(await violations(page)));
      }
    }
    assert.deepEqual(found, []);
  });

  await suite.test("hostile names stay text in what scripts draw", async () => {
    const { page, faults } = await openTab(browser, `${pathToFileURL(sites.awkward)}/`);
    await visit(page, sites.awkward, "test.html");
    assert.equal(await page.innerText("h1"), HOSTILE);
    await page.fill("#search", "onerror");
    assert.ok((await page.locator("#results a").first().innerText()).includes(HOSTILE));
    assert.equal(await page.locator("img[onerror]").count(), 0);
    await page.goto(filesOf(sites.awkward).find((file) => file.startsWith("runs/")));
    assert.deepEqual(await page.locator(".prose :is(th, td)").allInnerTexts(), [
      "a",
      "b",
      HOSTILE,
      "x",
    ]);
    assert.deepEqual(faults, []);
  });

  await suite.test("the content is there without JavaScript", async () => {
    const { page } = await openTab(browser, await serve(sites.sample), {
      javaScriptEnabled: false,
    });
    await page.goto("index.html");
    assert.match(
      await page.innerText("main"),
      /main is red[^]*bad locale name[^]*StealsWorkUnderLoad/,
    );
    assert.equal(await page.isVisible("#search"), false);
    await page.locator("#workflows").getByRole("link", { name: "CI", exact: true }).click();
    await page.getByLabel("Run time").check();
    assert.match(await page.innerText(".tile"), /\d+m \d\ds/);
    assert.equal(await page.locator(".chart").count(), 2);
    await page.getByRole("link", { name: "Tests", exact: true }).click();
    assert.match(
      await page.innerText("tr:has-text('SmoothsWithJacobi')"),
      /^Passed\s+Amg SmoothsWithJacobi\s+\d{3}\s+0/,
    );
  });
});
