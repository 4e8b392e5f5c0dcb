// The eight questions, each answered within two clicks of the Overview of sample-logs/, and then
// what scripts add to the pages.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { buildSite, inBrowsers, openReader } from "./harness.js";

const base = `${pathToFileURL(buildSite())}/`;

inBrowsers("the sample's dashboard", async (suite, browser) => {
  const { page, says, words, search, leave, ...reader } = await openReader(suite, browser, base);
  const step = (name, body) => reader.step(name, () => page.goto("index.html").then(body));
  const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();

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
      await page.locator("#incidents a", { hasText: "MatrixMarket" }).first().click();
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
    await says(":target", /Yours: 1 failure/);
    await says(":target", /RestartsAfterStagnation new /);
    await says(":target", /StealsWorkUnderLoad known flake /);
    await says(":target", /MatrixMarket Reads[^.]*? already broken /);
  });

  await step("which tests are flaky, and on which platform", async () => {
    await follow("Flaky");
    await says(
      "tr:has-text('StealsWorkUnderLoad')",
      /proven .*Fails only on macos-15: 8 of \d+ executions, 0 of \d+ elsewhere/,
    );
    await says("tr:has-text('ResumesAfterInterrupt')", /suspected .*only on ubuntu-24\.04/);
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
      /BalancesUnevenGraph .*flaky on Windows.* Disabled by #412.* windows-2022 .* 27 days /,
    );
    await says("#pulls", /seeds itself from the clock/);
    await says("#passing", /test_complex64_round_trip/);
    await says("#vanished", /ReadsVersion1/);
  });

  await step("what differs between two runs", async () => {
    await page.locator("#workflows .strip a[title*='2025-04-26']").first().click();
    await follow("Compare with another run");
    await page.locator("#began").waitFor();
    await says("#conclusion", /3 tests began to fail 4 jobs changed status/);
    await says("#environment", /20250224\.5\.0 20250420\.1\.0/);

    await search("CI 2025-03-26 main", "#a");
    await leave(() => page.keyboard.press("Enter"));
    await says("#resolved", /Cholesky/);
  });

  await step("the key / starts a search, which opens a healthy test", async () => {
    await page.keyboard.press("/");
    await page.keyboard.insertText("amg.smoothswithjacobi");
    await leave(() => page.keyboard.press("Enter"));
    await says(".banner", /Passed all of its last \d+ executions/);
    assert.equal(await page.locator(".grid tbody tr").count(), 10);
  });

  await step("filters and sorting survive a reload", async () => {
    await follow("Runs");
    await page.getByLabel("Filter by status").selectOption("Cancelled");
    await page.getByLabel("Filter by branch").selectOption("parallel-transpose");
    await page.getByRole("button", { name: "Started" }).click();
    await page.reload();
    const times = await reader.texts("tbody td.day");
    assert.equal(times.length, 2);
    assert.ok(times[0] < times[1], times.join());
  });

  await step(
    "the matrix switches its view, and the grid filters, explains and leads on",
    async () => {
      await follow("CI");
      const tile = ".tile[title='test (windows-2022, msvc, Debug)']";
      await says(tile, /^3 failed red since #\d+$/);
      await page.getByLabel("Failure rate").check();
      await page.getByLabel("Filter by axis value").selectOption("os: macos-15");
      await page.reload();
      await says(tile, /^\d+%$/);
      await page.getByLabel("Run time").check();
      await says(tile, /^\d+m \d\ds$/);
      assert.equal(await page.locator("#grid tbody tr:visible").count(), 2);

      const cell = page.locator("#grid tbody tr:visible td.passed:not(.verdict)").first();
      await cell.scrollIntoViewIfNeeded();
      await cell.hover();
      await page.dispatchEvent("main", "scroll");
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
