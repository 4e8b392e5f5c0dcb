// The eight questions, each answered within two clicks of the Overview of sample-logs/, and then
// what scripts add to the pages.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { buildSite, inBrowsers, openTab } from "./harness.js";

const base = `${pathToFileURL(buildSite())}/`;

inBrowsers("the sample's dashboard", async (suite, browser) => {
  const { page, faults } = await openTab(browser, base);

  const step = (name, body) =>
    suite.test(name, async () => {
      await page.goto("index.html");
      await body();
      assert.deepEqual(faults.splice(0), []);
    });
  const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
  const words = async (selector) =>
    (await page.locator(selector).first().innerText()).replace(/\s+/g, " ");
  const says = async (selector, pattern) => assert.match(await words(selector), pattern);
  const search = async (query) => {
    await page.keyboard.press("/");
    await page.keyboard.insertText(query);
    await page.locator("#found").waitFor();
  };

  await step("which cells are red, and since when", async () => {
    await says("h1", /main is red: 4 of \d+ jobs failing/);
    assert.equal(
      (await words("#red")).match(/test \(windows-2022, \w+, \w+\) since 2025-04-26/g).length,
      4,
    );
  });

  await step(
    "which commits broke them, what is the error, and did the environment change",
    async () => {
      await follow(/3 tests have failed on windows-2022/);
      await says("#commits", /Last good #\d+ 2025-04-25 \w{7} .* First bad #\d+ 2025-04-26 \w{7} /);
      assert.match(
        await page.getByText("See the suspect commits").getAttribute("href"),
        /compare\/\w{40}\.\.\.\w{40}$/,
      );
      await says("#error", /bad locale name/);
      await says("#environment", /Yes: .* 20250224\.5\.0 20250420\.1\.0/);
    },
  );

  await step("is my pull request's failure mine", async () => {
    await follow(/^#431 /);
    await says("#conclusion", /Yours: 1 failure/);
    await says("main", /RestartsAfterStagnation [^.]*? new /);
    await says("main", /StealsWorkUnderLoad [^.]*? known flake /);
    await says("main", /ReadsSymmetric [^.]*? already broken /);
  });

  await step("which tests are flaky, and on which platform", async () => {
    await follow("Flaky");
    await says(
      "tr:has-text('StealsWorkUnderLoad')",
      /Fails only on macos-15: 8 of \d+ executions, 0 of \d+ elsewhere.* proven/,
    );
    await says("tr:has-text('ResumesAfterInterrupt')", /only on ubuntu-24\.04.* suspected/);
  });

  await step("what got slower, when, and in which step", async () => {
    await follow("Run times");
    await says("#slower li:has-text('soak')", /went from .* gradually, since /);
    await says("#slower li:has-text('macos-15')", /went from .* 2025-04-11.* in the step “Build”/);
    await says("#slower li:has-text('CoarsensPoisson3D')", /2025-04-16/);
  });

  await step("where the minutes go, and how many are wasted", async () => {
    await follow("Run times");
    const [total, wasted] = (await words("#conclusion"))
      .match(/ran for ([\d,]+) min.* that, ([\d,]+) min was wasted/)
      .slice(1);
    const minutes = async (selector) => {
      const seconds = await page.$$eval(selector, (cells) =>
        cells.reduce((all, cell) => all + Number(cell.dataset.value ?? 0), 0),
      );
      return Math.round(seconds / 60).toLocaleString("en");
    };
    assert.equal(await minutes("#workflows td:nth-child(3)"), total);
    assert.equal(await minutes("#waste td:nth-child(3)"), wasted);
    await says("#waste", /Superseded by a newer run [\d.]+% [1-9]/);
  });

  await step("what is disabled, for how long, and why", async () => {
    await follow("Disabled");
    await says(
      "#disabled tbody",
      /BalancesUnevenGraph windows-2022 .* 27 days .*flaky on Windows.* Disabled by #412/,
    );
    await says("#pulls", /seeds itself from the clock/);
    await says("#passing", /test_complex64_round_trip/);
    await says("#vanished", /ReadsVersion1/);
  });

  await step("what differs between two runs", async () => {
    await page.locator("#workflows .strip a[title*='2025-04-26']").first().click();
    await follow("Compare with another run");
    await page.locator("#began").waitFor();
    await says("#conclusion", /3 tests began to fail, 4 jobs changed status/);
    await says("#environment", /20250224\.5\.0 20250420\.1\.0/);

    await page.selectOption(
      "[name=a]",
      await page
        .locator("[name=a] option", { hasText: /^CI .*03-26 · main/ })
        .first()
        .getAttribute("value"),
    );
    await page.reload();
    await says("#stopped", /Cholesky/);
  });

  await step("search opens a healthy test, whose points lead to their runs", async () => {
    await search("amg.smoothswithjacobi");
    await page.keyboard.press("Enter");
    await page.locator(".chart").waitFor();
    await says(".banner", /Passed all of its last \d+ executions/);
    assert.equal(await page.locator(".grid tbody tr").count(), 10);
    await page.locator(".chart a").last().click();
    await says(".title", /2025-04-30/);
  });

  await step("search finds jobs, commits and errors", async () => {
    const commit = (await page.locator("#incidents .commit").getAttribute("href")).slice(-40);
    for (const [query, result] of [
      ["rocm device", /^Job device tests \(rocm\)/],
      [commit, /^Run .*2025-04-26/],
      ["fallen off", /^Error .*has fallen off the bus/],
      ["no such words", /^No test, job/],
    ]) {
      await page.reload();
      await search(query);
      await says("#found", result);
    }
  });

  await step("a test's lasting address leads to its own page, if it has one", async () => {
    const own = await page.locator("#flaky a.test").first().getAttribute("href");
    await page.goto(own.replace(/tests\/(\w+)\.html/, "test.html?id=$1"), { waitUntil: "commit" });
    await page.waitForURL(base + own);
    await says(".banner", /Flaky, proven/);
  });

  await step("filters and sorting survive a reload", async () => {
    await follow("Runs");
    await page.getByLabel("Filter by status").selectOption("Cancelled");
    await page.getByLabel("Filter by branch").selectOption("parallel-transpose");
    await page.getByRole("button", { name: "Started" }).click();
    await page.reload();
    const times = await page.locator("tbody tr:visible td.day").allInnerTexts();
    assert.equal(times.length, 2);
    assert.ok(times[0] < times[1], times.join());
  });

  await step(
    "the matrix switches its view, and the grid filters, explains and leads on",
    async () => {
      await follow("CI");
      const tile = ".tile[title='test (windows-2022, msvc, Debug)']";
      await says(tile, /^3 failed since #\d+$/);
      await page.getByLabel("Failure rate").check();
      await page.getByLabel("Filter by axis value").selectOption("os: macos-15");
      await page.reload();
      await says(tile, /^\d+%$/);
      await page.getByLabel("Run time").check();
      await says(tile, /^\d+m \d\ds$/);
      assert.equal(await page.locator(".grid tbody tr:visible").count(), 2);

      const cell = page.locator(".grid tbody tr:visible td.passed:not(.verdict)").first();
      await cell.scrollIntoViewIfNeeded();
      await cell.hover();
      await says(".tip", /^Passed test \(macos-15.* 2025-03-02$/);
      await cell.click();
      await page.waitForURL(/runs\//);
      await says(".title", /2025-03-02/);
    },
  );

  await step("arrow keys move along a strip, and the theme is remembered", async () => {
    await page.locator(".strip a").first().focus();
    await page.keyboard.press("End");
    await says(".tip", /2025-04-30 · Failed/);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.locator("#theme").click();
    await page.reload();
    assert.notEqual(await background(), light);
  });
});
