// The search finds what a maintainer would paste into it, and puts the best first.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { buildSite, cidash, inBrowsers, openReader } from "./harness.js";
import { night, nights, ofPull } from "./histories.js";

const sample = buildSite();

const TESTS = {
  "com.acme.store.FooTest.testBar": 1,
  "com.acme.store.FooTest.testBarWithRetry": 1,
  "com.acme.store.BigFooTest.testBarrier": 1,
  "a.First.reopens": 1,
  "a.First.opens_twice": 1,
  "z.Last.opens": 1,
  "github.com/acme/engine/cache.TestEvict/oldest_first": 1,
  "tests.unit.test_codec.TestFrames.test_split[utf-8]": 1,
  "engine::wire.decodes_empty": 1,
  "Acme.Ledger.LedgerTests.Posts(amount: 5)": 1,
  "Größe.zählt_Einträge": 1,
};
const own = buildSite({
  ...nights(1, 3, (number) => ({
    unit: {
      tests: {
        ...TESTS,
        "net.waits": number === 2 ? "no answer from port 8080 after 31 s\nat net/dial.c:74" : 1,
      },
    },
  })),
  ...night(4, { unit: { tests: TESTS } }, { ...ofPull(57), run_number: 1570 }),
  ...night(5, { unit: { tests: TESTS } }, { head_sha: "57".padEnd(40, "0") }),
});

inBrowsers("the search", async (suite, browser) => {
  const { page, step, says, search, leave } = await openReader(suite, browser, "file://");

  /** @param {string} site @param {[string, RegExp][]} cases each query with its first result */
  async function findsFirst(site, cases) {
    await page.goto(`${pathToFileURL(site)}/index.html`);
    for (const [query, first] of cases)
      assert.match((await search(query))[0] ?? `nothing for ${query}`, first);
  }

  await step("finds the sample's tests, errors, pull requests, commits and jobs", async () => {
    const sql = "SELECT commit_sha FROM runs WHERE workflow = 'CI' AND number = 762";
    const [{ commit_sha: commit }] = JSON.parse(cidash(sample, "query", "--json", sql));
    await findsFirst(sample, [
      ["python/test_threads.py::test_releases_gil", /^Test test_releases_gil /],
      ["bucket_queue.h:74", /^Error use 'template' keyword/],
      ["PR #431", /^Pull request #431 /],
      ["https://github.com/example/halyard/pull/431/files", /^Pull request #431 /],
      [`https://github.com/example/halyard/commit/${commit}`, /^Run .*2025-04-26/],
      ["worker 1 stole no task within 2099 ms", /^Error worker \d stole no task/],
      ["rocm device", /^Job device tests \(rocm\)/],
      ["412", /^Pull request #412 /],
    ]);
    await leave(() => page.keyboard.press("Enter"));
    await says(":target", /#412 /);
  });

  await step("knows a test by the id that its runner gives it", async () => {
    await findsFirst(own, [
      ["FooTest#testBar", /^Test testBar /],
      ["com.acme.store.FooTest.testBar()", /^Test testBar /],
      ["testBar(com.acme.store.FooTest)", /^Test testBar /],
      ["FooTest > testBar", /^Test testBar /],
      ["^TestEvict$/^oldest_first$", /^Test TestEvict\/oldest_first /],
      ["tests/unit/test_codec.py::TestFrames::test_split[utf-8]", /^Test test_split\[utf-8\] /],
      ["FAILED tests/unit/test_codec.py::TestFrames::test_split[utf-8]", /^Test test_split/],
      ["engine::wire::decodes_empty", /^Test decodes_empty /],
      ["Acme.Ledger.LedgerTests.Posts(amount: 5)", /^Test Posts\(amount: 5\) /],
      ["GRÖßE zählt", /^Test zählt_Einträge /],
    ]);
  });

  await step("puts an exact name first, and takes a number as a whole", async () => {
    await findsFirst(own, [
      ["opens", /^Test opens /],
      ["1570", /^Run CI #1570 /],
      ["https://github.com/acme/engine/actions/runs/2/job/2100", /^Run CI #2 /],
      ["dial.c:74", /^Error no answer/],
      ["no answer from port 9090 after 45 s", /^Error no answer/],
    ]);
    assert.deepEqual(
      (await search("57")).map((text) => /^\D+#\d+/.exec(text)?.[0]),
      ["Pull request #57", "Run CI #1570"],
    );
    assert.deepEqual(await search("157"), []);
    await says("#found", /^Nothing has these words/);
  });
});
