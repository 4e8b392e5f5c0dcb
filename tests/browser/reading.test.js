// What makes a large project's pages easy to read: conclusions, short names, grids and logs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { buildSite, inBrowsers, openReader, openTab, rebuildSite } from "./harness.js";
import { SKIPPED, manyTests, night, nights, ofPull } from "./histories.js";
import { addressOf } from "./layout.js";

const PACKAGE = "org.example.engine";
const BOOT = Array.from({ length: 40 }, (_, step) => `boot step ${step} is done`).join("&#10;");
const JOBS = ["linux, gcc", "linux, clang", "macos, gcc", "macos, clang"];

/**
 * From night 38 three tests of one suite fail in three jobs. On night 40 the first of these fails
 * thirty tests of its own. Three tests flake in the last job, and one of them is skipped from night 38,
 * as eight others are from night 30.
 */
function jobsOf(number) {
  const testsOf = (job) => ({
    ...manyTests(`${PACKAGE}.Timer`, 3, number >= 38 && job < 3 ? "fatal: the clock stopped" : 1),
    ...manyTests(`${PACKAGE}.Old`, 8, number >= 30 ? SKIPPED : 1),
    ...Object.fromEntries([
      ...[0, 1, 2].map((at) => [
        `${PACKAGE}.Net${at}.pings`,
        at === 2 && number >= 38
          ? SKIPPED
          : job === 3 && number <= 36 && (number + at) % 3 === 0
            ? `lost ${"x".repeat(at + 1)}`
            : 1,
      ]),
      ...Array.from({ length: 30 }, (_, at) => [
        `${PACKAGE}.Disk${at}.reads`,
        number === 40 && job === 0 ? `wrong ${"z".repeat(at + 1)}` : 1,
      ]),
    ]),
  });
  return Object.fromEntries(JOBS.map((name, job) => [`test (${name})`, { tests: testsOf(job) }]));
}

const large = buildSite(nights(1, 40, jobsOf));

const lint = (error) => ({ "Check / lint / lint": { image: "1", error } });
const push = { ...ofPull(7), head_sha: "7".repeat(40) };
const small = buildSite({
  ...nights(1, 3, () => lint()),
  ...night(4, lint("parser.c:12:5: error: unknown type name")),
  ...night(5, { ...lint(), unit: { tests: { "io.opens": 1 } } }),
  ...night(6, { ...lint(), unit: { tests: { "io.opens": "no such file" } } }, push),
  ...night(7, { ...lint(), unit: { tests: { "io.opens": "no such file" } } }, push),
  ...night(8, lint("release.c:1:1: error: no"), { head_branch: "stable", event: "push" }),
  "../cidash.ini": "[cidash]\nbranches = main, stable\n",
});

const PICTURE = Buffer.from("R0lGODlhAwABAIAAAAAAAAAAACwAAAAAAwABAAACAoQLADs=", "base64");
const LABEL = "v2.1.0-417-g0123456789ab";
const board = {
  [`${LABEL}/board.xml`]: `<testsuite><testcase classname="kernel.timer" name="kernel.timer.start">
    <failure message="Testsuite failed&#10;${BOOT}&#10;fatal: the stack overflowed&#10;halted"/>
    <system-out>[[ATTACHMENT|screen.gif]]</system-out></testcase></testsuite>`,
  "v2.1.0-300-gba9876543210/board.xml":
    '<testsuite><testcase classname="kernel.timer" name="kernel.timer.start"/></testsuite>',
};
const [logged, pictured] = ["false", "true"].map((asked) => {
  const site = buildSite(board);
  fs.writeFileSync(path.join(site, "..", "logs", LABEL, "screen.gif"), PICTURE);
  rebuildSite(site, { "../cidash.ini": `[cidash]\nattachments = ${asked}\n` });
  return site;
});

inBrowsers("reading the pages", async (suite, browser, browserName) => {
  const { page, says, words, texts, leave, ...reader } = await openReader(
    suite,
    browser,
    "file:///",
  );
  const step = (name, site, start, body) =>
    reader.step(name, () => page.goto(addressOf(site, start)).then(body));
  const follow = (selector) => leave(() => page.locator(selector).first().click());

  await step("the tests that most jobs fail with come first", large, "index", async () => {
    const common = /^Timer case_0 and 2 more fail in all 3 failed jobs, .* does in 2 of them\.$/;
    await says(".verdict-box .widespread", common);
    await follow("#basis a");
    await says("#conclusion .widespread", common);
    await says(".stats", /^Jobs failed 3 of 4 .* Results failed 39 \+30 /);
    await follow(".crumbs a:has-text('CI')");
    await says(".title .widespread", common);
  });

  await step("an incident says what and where, then the error", large, "index", async () => {
    await says(
      "#incidents li",
      /^3 tests in Timer on test .* fatal: the clock stopped since 2024-06-07/,
    );
    await follow("#incidents li a");
    await says("#conclusion", /^Failing since 2024-06-07: 27 failures in 3 runs\./);
    assert.equal(await page.locator("#broken tbody tr").count(), 1);
    await says("#broken tbody .name", /^Timer case_0 case_1 case_2$/);
  });

  await step("grids show a red row and a red column", large, "workflows/", async () => {
    await says("#tests-by-run tbody tr", /^Timer case_0 and 2 more .* Failing since #38$/);
    assert.deepEqual(await texts("#tests-by-run .legend > :visible"), [
      "Passed",
      "Failed",
      "Failed in fewer than half of the jobs",
      "Skipped",
    ]);
    await follow(".tile.failed");
    const red = (selector) => page.locator(`#tests-by-job tbody ${selector}.failed`).count();
    assert.equal(await red("tr:first-child td"), 3);
    const names = await texts("#tests-by-job thead th");
    assert.equal(await red(`td:nth-child(${names.indexOf("linux, gcc") + 1})`), 31);
    await follow("#jobs .lead a:has-text('macos, gcc')");
    assert.equal(await page.locator("#tests-by-run tbody tr").count(), 1);
  });

  await step("a long list shows its start until asked", large, "index", async () => {
    await follow("#basis a");
    const shown = page.locator("#new .items > li:visible");
    assert.equal(await shown.count(), 12);
    await page.locator("#new").getByLabel("Show more").click();
    assert.equal(await shown.count(), 30);
  });

  await step("flakes have a strip, a rate and their common place", large, "flaky", async () => {
    await says(
      "#conclusion",
      /^3 flakes in the last 90 days: .* 3 of them fail only on macos with/,
    );
    await says("tr:has-text('Net0')", / 12 of 40 executions.* 30% /);
    assert.deepEqual(await texts("tr:has(.tag:text-is('disabled')) a.test"), ["Net2 pings"]);
    assert.equal(await page.locator("tr:has-text('Net0') .marks > *").count(), 30);
    assert.equal(await page.locator("tr:has-text('Net0') .marks > .failed").count(), 9);
  });

  await step("a suite that was disabled at once has one row", large, "disabled", async () => {
    await says("#conclusion", /^9 tests no longer run .*, and 1 of them had been failing/);
    assert.equal(await page.locator("#disabled tbody tr").count(), 2);
    await says("#disabled tbody", /Everywhere \(4 jobs\) 10 days #30/);
  });

  await step("an error is summed up by test and platform", large, "failures", async () => {
    await says("#conclusion", /^1 open incident, and 3 red jobs\./);
    await follow("#errors a:has-text('the clock stopped')");
    await says("#tests", /Timer case_0 9× Timer case_1 9× Timer case_2 9×$/);
    await says("#platforms", /os linux 18× compiler gcc 18× compiler clang 9× os macos 9×$/);
  });

  await step("a red tile opens its message at the cause", logged, "workflows/", async () => {
    await says("#matrix header", /As of v2\.1\.0-417 /);
    await follow(".tile");
    await says("h1", new RegExp(LABEL));
    await says("tr:target a.test", /^kernel\.timer start$/);
    await says("tr:target mark:visible", /^fatal: the stack overflowed$/);
    assert.doesNotMatch(await words("tr:target"), /boot step 1 /);
    await page.locator("tr:target .earlier summary").click();
    await says("tr:target .earlier", /^\d+ earlier lines Testsuite failed boot step 0 /);
    assert.equal(await page.locator(".attachments").count(), 0);
  });

  await step("a screenshot is there on request", pictured, "index", async () => {
    await follow("#basis a");
    const image = page.locator("#new .attachments img");
    await image.evaluate((picture) => picture.decode());
    assert.equal(await image.evaluate((picture) => picture.naturalWidth), 3);
  });

  await step("a green Overview leads to the cause in a log", small, "index", async () => {
    await says("#failed-runs", /1 of 5 runs failed in the last 90 days/);
    await follow("#failed-runs li a");
    await says("#jobs .lead", /^Check \/ lint$/);
    await follow("a:has-text('Read the log')");
    assert.ok((await texts(".log mark")).includes("parser.c:12:5: error: unknown type name"));
    await page.getByRole("link", { name: "3", exact: true }).click();
    assert.equal(await page.locator("#L3:target").count(), 1);
    assert.match(await page.innerText(".log"), /Complete job name/);
    await page.getByLabel("Only new lines").check();
    assert.doesNotMatch(await page.innerText(".log"), /Complete job name/);
    await says(".log ins:visible", /unknown type name/);
  });

  await step("a pull request is listed once, with its failing test", small, "index", async () => {
    await follow("#pulls a:has-text('#7')");
    assert.equal(await page.locator("#pulls .items > li").count(), 1);
    await says("#pr-7:target", /Yours: 1 failure .* io opens new no such file/);
  });

  await step(
    "the sections are grouped, and a switch leads to a branch",
    small,
    "index",
    async () => {
      assert.deepEqual(await page.locator("#sections p").allTextContents(), [
        "Activity",
        "To fix",
        "Trends",
        "Look up",
      ]);
      await page.locator(".places summary").click();
      await follow(".places a:has-text('stable')");
      await says("#failing", /release\.c:1:1: error: no/);
    },
  );

  await suite.test("a phone has the newest runs, figures in columns and a menu", async () => {
    const { page: phone } = await openTab(browser, "file:///", {
      viewport: { width: 390, height: 800 },
      javaScriptEnabled: browserName !== "Chromium",
    });
    await phone.goto(addressOf(large, "workflows/"));
    const newest = await phone.locator("#grid .runs a").last().boundingBox();
    const oldest = await phone.locator("#grid .runs a").first().boundingBox();
    assert.ok(oldest.x < 0 && newest.x > 195 && newest.x + newest.width < 390);
    await phone.getByRole("button", { name: "Sections" }).click();
    await phone.getByRole("link", { name: "Run times" }).click();
    await phone.locator("#jobs").waitFor();
    const cells = await phone.locator("#jobs tr > :nth-child(4)").all();
    const edges = await Promise.all(cells.map(async (cell) => (await cell.boundingBox()).x));
    assert.deepEqual([cells.length, new Set(edges).size], [5, 1]);
  });
});
