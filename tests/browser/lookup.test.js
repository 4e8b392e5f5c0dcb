// A test's page, the lists of all runs and tests, and how their data is loaded.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { buildSite, cidash, filesOf, inBrowsers, openReader, openTab } from "./harness.js";
import { rebuildSite, serve } from "./harness.js";
import { manyTests, night, nights } from "./histories.js";

const sample = buildSite();

/** Solaris fails and is then retired. */
const uneven = buildSite(
  nights(1, 12, (number) => ({
    "test (linux)": { tests: { "io.syncs": 0.5, ...(number < 3 && { "a.deleted": "no" }) } },
    "test (macos)": { tests: { "io.syncs": 0.5 } },
    "test (windows)": { tests: { "io.syncs": 40 } },
    ...(number <= 4 && { "test (solaris)": { tests: { "io.syncs": number < 4 ? 90 : "no" } } }),
  })),
);

/** Every seventh run fails. The slowest test is the last by name. */
const long = buildSite({
  ...nights(1, 619, (number) => ({
    unit: number % 7 ? { conclusion: "success" } : { error: `a.c:1:1: error: lost in ${number}` },
  })),
  ...night(620, {
    unit: { tests: { ...manyTests("a", 5100, 1), "z.slowest": 9, "z.fails": "off by one" } },
  }),
});

inBrowsers("a test's page", async (suite, browser) => {
  const { page, step, says, texts, search, leave } = await openReader(suite, browser, "file://");

  /** @param {string} site @param {string} name */
  async function open(site, name) {
    await page.goto(`${pathToFileURL(site)}/index.html`);
    await search(name);
    await leave(() => page.keyboard.press("Enter"));
  }

  await step("has the durations in each job that still runs", async () => {
    await open(uneven, "io.syncs");
    await says(".stats", /Median duration, by job 500 ms to 40 s/);
    assert.deepEqual(await texts(".durations tbody td:not(.timeline)"), [
      ...["test (windows)", "40 s", "40 s"],
      ...["test (linux)", "500 ms", "500 ms"],
      ...["test (macos)", "500 ms", "500 ms"],
    ]);
    await leave(() => page.locator(".durations tbody i").nth(2).click());
    await says("h1", /#3\b/);
  });

  await step("is the same from its file and from its lasting address", async () => {
    const files = filesOf(sample).filter((file) => file.startsWith("tests/"));
    assert.ok(files.length > 10);
    for (const file of files.filter((_, at) => at % 3 === 0)) {
      const drawn = [];
      for (const address of [file, `test.html?id=${path.basename(file, ".html")}`]) {
        await page.goto(`${pathToFileURL(sample)}/${address}`);
        drawn.push(await texts("main"));
      }
      assert.deepEqual(drawn[1], drawn[0]);
    }
  });

  await step("takes no verdict from a retired job", async () => {
    await open(uneven, "io.syncs");
    await says(".grid tr:has-text('solaris')", /Last ran in #4$/);
    await page.goto(`${pathToFileURL(uneven)}/tests.html`);
    await says("tr:has-text('syncs')", /^Passed syncs .* 500 ms to 40 s$/);
    await says("tbody tr:last-child", /^Not run deleted /);
  });

  await step("names the test's owner and file, and the command that reproduces it", async () => {
    const site = buildSite(night(1, { unit: { tests: { "io.opens": 1 } } }));
    await open(site, "opens");
    assert.doesNotMatch((await texts("main"))[0], /Owner|File|Reproduce/);

    const clone = path.dirname(site);
    fs.mkdirSync(path.join(clone, "tests"));
    fs.writeFileSync(path.join(clone, "CODEOWNERS"), "/tests/ @acme/codecs\n");
    fs.writeFileSync(path.join(clone, "tests", "test_zip.py"), "");
    rebuildSite(site, {
      ...night(2, { unit: { conclusion: "failure" } }),
      "2-1/unit/junit.xml":
        '<testsuite name="pytest"><testcase classname="tests.test_zip" name="test_packs" file="tests/test_zip.py">' +
        '<failure message="assert 1 == 2"/></testcase></testsuite>',
    });
    await open(site, "test_zip.py");
    await says(".title", /In tests\/test_zip\.py, owned by @acme\/codecs$/);
    await says("pre.command", /pytest .*tests\/test_zip\.py::test_packs/);
    await leave(() => page.getByRole("link", { name: "@acme/codecs" }).click());
    await says("h1", /@acme\/codecs/);
  });
});

inBrowsers("a test's address", async (suite, browser) => {
  const site = buildSite(
    nights(1, 4, (number) => ({
      unit: { tests: { "m.mends": number > 2 ? "not yet" : 1, "n.sound": 1 } },
    })),
  );
  const base = await serve(site);
  const { page, step, says, search, leave } = await openReader(suite, browser, base);

  await step("outlasts its failure, and a rebuild under a warm cache", async () => {
    await page.goto("runs.html");
    await says("tbody", /mends/);
    await leave(() => page.locator("a.test", { hasText: "mends" }).first().click());
    await says(".banner", /Broken/);
    const addresses = { mends: page.url(), sound: "" };
    await search("sound");
    await leave(() => page.keyboard.press("Enter"));
    await says(".banner", /Passed all of its last 4 /);
    addresses.sound = page.url();

    // The new tests sort first, so every other one moves to another file.
    const tests = { ...manyTests("a", 700, 1), "m.mends": 1, "n.sound": 1 };
    rebuildSite(
      site,
      nights(5, 7, () => ({ unit: { tests } })),
    );
    await page.goto(addresses.mends);
    await says("main", /mends Passes now. It failed 2 of its last 7 .* Was broken .* It failed /);
    cidash(site, "prune", "--quiet", "--before", "2024-05-05");
    rebuildSite(site, {});
    assert.ok(!filesOf(site).some((file) => file.startsWith("tests/")));

    for (const [name, address] of Object.entries(addresses)) {
      await page.goto(address);
      await says("main", new RegExp(`^Tests / . ${name} Passed all of its last 3 `));
    }
    await page.goto("tests.html");
    await page.getByLabel("Filter by text").fill("case_699");
    await says("#tests", /matches 1 of these 702/);
  });

  await step("is what the address bar shows on a test's own file", async () => {
    const file = filesOf(sample).find((name) => name.startsWith("tests/"));
    const other = await serve(sample);
    const { page: tab } = await openTab(browser, other);
    await tab.goto(String(file));
    assert.equal(
      await tab.evaluate(() => location.href),
      other + String(file).replace(/tests\/(\w+)\.html/, "test.html?id=$1"),
    );
    await tab.locator(".crumbs a").click();
    await tab.locator("#tests").waitFor();
    await tab.close();
  });

  await step("says so if the history has no such test", async () => {
    await page.goto("test.html?id=00000000000001");
    await says("main", /has no such test/);
  });
});

inBrowsers("the long lists", async (suite, browser, name) => {
  const base = `${pathToFileURL(long)}/`;
  const { page, step, says, texts, leave } = await openReader(suite, browser, base);
  const column = (/** @type {string} */ cell) => texts(`tbody tr:not(.heading) ${cell}`);

  await step("filter all runs, and Next keeps the filter", async () => {
    await page.goto("runs.html");
    await page.getByLabel("Filter by status").selectOption("Failed");
    await says("#runs [role=status]", /matches 89 of these 620/);
    await leave(() => page.getByRole("link", { name: "Next" }).click());
    await says(".pager", /Page 2 of 2/);
    assert.deepEqual(await column(".status"), Array(39).fill("Failed"));
    assert.equal((await column(".lead")).at(-1), "#7");
  });

  await step("sort all runs", async () => {
    await page.goto("runs-3.html");
    await page.getByRole("button", { name: "Started" }).click();
    assert.deepEqual((await column(".lead")).slice(0, 2), ["#1", "#2"]);
    await leave(() => page.getByRole("link", { name: "Next" }).click());
    assert.equal((await column(".lead"))[0], "#51");
  });

  await step("head each day, and say why a run failed", async () => {
    await page.goto("runs.html");
    await says("tbody", /^2026-01-10 Failed #620 z fails off by one .* 2026-01-09 Passed #619 /);
    await says("tbody tr:has-text('#616')", /Job unit .*lost in 616/);
  });

  await step("filter and sort all tests", async () => {
    await page.goto("tests.html");
    assert.equal((await column(".test"))[0], "fails");
    await page.getByRole("button", { name: "Typical duration" }).click();
    assert.equal((await column(".test"))[0], "z slowest");
    await page.getByLabel("Filter by text").fill("case_50");
    await says("#tests [role=status]", /matches 111 of these 5,102/);
    await leave(() => page.getByRole("link", { name: "Next" }).click());
    assert.equal((await column(".test")).length, 31);
  });

  await step("keep each column in line on a phone", async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    for (const file of ["runs.html", "tests.html"]) {
      await page.goto(file);
      await texts("tbody");
      const edges = await page.$$eval("tr:not(.heading)", (rows) =>
        rows.map((row) =>
          [...row.querySelectorAll(".n")].map((cell) => cell.getBoundingClientRect().right).join(),
        ),
      );
      assert.ok(edges.length > 50 && edges[0]);
      assert.deepEqual([...new Set(edges)], [edges[0]]);
    }
  });

  if (name === "Firefox") return;
  await suite.test("lead to a failed test's page without JavaScript", async () => {
    const { page: plain } = await openTab(browser, `${pathToFileURL(sample)}/`, {
      javaScriptEnabled: false,
    });
    await plain.goto("runs.html");
    await plain.getByRole("link", { name: "Next" }).click();
    assert.match(await plain.innerText(".pager"), /Page 2 of 4/);
    await plain.goto("tests.html");
    await plain.getByRole("link", { name: "StealsWorkUnderLoad" }).click();
    assert.match(await plain.innerText("main"), /Flaky, proven[^]*Durations in CI/);
  });
});

inBrowsers("a data file that fails to load", async (suite, browser) => {
  const site = buildSite(nights(1, 2, () => ({ unit: { tests: { "io.opens": 1 } } })));
  const { page, says, search } = await openReader(suite, browser, `${pathToFileURL(site)}/`);
  const viewer = String(/test\.html\?id=\w+/.exec(fs.readFileSync(`${site}/tests.html`, "utf8")));

  for (const [file, content, address] of [
    ["index", null, viewer],
    ["test-pages", 'cidash.receive("data/test-pa', viewer],
    ["templates", "<h1>Please log in</h1>", "runs.html"],
    ["tests", null, "tests.html"],
    ["run-facts", "", "compare.html"],
    ["errors", null, null],
  ]) {
    await suite.test(`is named: ${file}.js on ${address?.slice(0, 12) ?? "a search"}`, async () => {
      const whole = path.join(site, "data", `${file}.js`);
      fs.renameSync(whole, `${whole}.kept`);
      if (content !== null) fs.writeFileSync(whole, content);
      await page.goto(address ?? "index.html");
      if (!address) await search("opens");
      await says(address ? "[role=alert]" : "#found", RegExp(`${file}\\.js could not be loaded`));
      fs.renameSync(`${whole}.kept`, whole);
      assert.match((await search("opens"))[0], /^Test opens/);
    });
  }
});
