// What holds for every kind of page: valid, accessible, self-contained, and fit for a phone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HtmlValidate } from "html-validate";
import { AWKWARD, CROWDED, HOSTILE, LONE_REPORT } from "./awkward.js";
import { buildSite, filesOf, launch, openTab, serve } from "./harness.js";
import { axeFaults, checkSite, layoutFaults, samplePages, visit } from "./layout.js";

const sites = {
  sample: buildSite(),
  awkward: buildSite(AWKWARD),
  crowded: buildSite(CROWDED),
  lone: buildSite(LONE_REPORT),
};
const read = (site, file) => fs.readFileSync(path.join(site, file), "utf8");
const pagesOf = (site) => filesOf(site).filter((file) => file.endsWith(".html"));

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
    for (const file of samplePages(site)) {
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
    await suite.test(`${name}: no error, and each page fits a desktop and a phone`, async () => {
      const withAxe = ["sample", "crowded"].includes(name);
      assert.deepEqual(await checkSite(browser, site, { each: 1, withAxe }), []);
    });
  }

  await suite.test("the checks find a page that is wide, long, broken and unlabelled", async () => {
    const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
    await page.setContent(`<p style="width: 20px; overflow-wrap: anywhere">6 failed</p>
      <div style="width: 400px; height: 13000px"><button></button></div>`);
    assert.match(
      [...(await layoutFaults(page, 390)), ...(await axeFaults(page))].join("\n"),
      /^scrolls sideways.*\nis 13\d{3} px long\nbreaks the words failed\n[^]*axe's button-name/,
    );
  });

  await suite.test("the search and the menu are accessible, under a sub-path", async () => {
    const { page, faults } = await openTab(browser, await serve(sites.sample), {
      viewport: { width: 360, height: 740 },
    });
    await page.goto("flaky.html");
    await page.fill("#search", "cholesky");
    await page.locator("#found").waitFor();
    assert.deepEqual([...(await layoutFaults(page, 360)), ...(await axeFaults(page))], []);
    await page.getByRole("button", { name: "Sections" }).click();
    assert.deepEqual([...(await axeFaults(page)), ...faults], []);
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
      /^Passed\s+SmoothsWithJacobi\s+\d{3}\s+0/,
    );
  });
});
