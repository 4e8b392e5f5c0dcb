// Compare says what `cidash digest --against` says, and what else differs between two runs.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { buildSite, cidash, inBrowsers, openReader, rebuildSite } from "./harness.js";
import { SKIPPED, manyTests, night, nights, ofPull } from "./histories.js";

/** $SEEDS=1,2,3 tries other histories. */
const SEEDS = process.env.SEEDS?.split(",").map(Number) ?? [1, 2, 3];
const PAIRS_OF_EACH = 12;

/** @param {string} site @returns {{id: number, workflow: string, number: number}[]} */
const runsOf = (site) =>
  JSON.parse(cidash(site, "query", "--json", "SELECT id, workflow, number FROM runs ORDER BY id"));

/** @param {string} site @param {{id: number}[]} pair */
function address(site, pair) {
  const [a, b] = pair.map(({ id }) => id.toString(16).padStart(14, "0"));
  return `${pathToFileURL(site)}/compare.html?a=${a}&b=${b}`;
}

/** @param {string} site @param {number[]} numbers of two runs of the workflow CI */
function addressOfNumbers(site, ...numbers) {
  const runs = runsOf(site).filter(({ workflow }) => workflow === "CI");
  return address(
    site,
    numbers.flatMap((wanted) => runs.filter(({ number }) => number === wanted)),
  );
}

/** Numbers from 0 to 1, by Park and Miller's generator. @param {number} seed */
function randomFrom(seed) {
  let state = seed * 7919 + 104_729;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/**
 * Breakages, flakes, outages, skips, tests that come, go and change shards, jobs that fail to build
 * or are missing, new images, pull requests and second attempts.
 * @param {() => number} random
 */
function randomHistory(random) {
  const pick = (/** @type {any[]} */ list) => list[Math.floor(random() * list.length)];
  const systems = ["linux", "macos", "windows"];
  const errors = ["the checksum differs", "the socket was closed early"];
  const tests = Object.keys(manyTests("io", 14, 1)).map((name) => ({
    name,
    flakiness: pick([0, 0, 0, 0.12]),
    shard: pick([1, 2]),
    result: /** @type {number | string | null} */ (1),
    where: systems,
  }));
  let image = 1;

  /** @param {string} system @param {number} shard @returns {import("./histories.js").Job} */
  function job(system, shard) {
    const luck = random();
    if (luck < 0.03) return { conclusion: "cancelled" };
    if (luck < 0.05) return { conclusion: "failure" };
    if (luck < 0.07) return { conclusion: "success" };
    if (luck < 0.1) return { error: "main.c:3:1: error: unknown type name 'size'" };
    const results = tests
      .filter((test) => test.shard === shard)
      .map(({ name, flakiness, result, where }) => {
        if (luck < 0.12) return [name, "cannot write out.bin: no space left on device"];
        return [name, random() < flakiness ? errors[0] : where.includes(system) ? result : 1];
      })
      .filter(([, result]) => result !== null);
    return { tests: Object.fromEntries(results), image: luck < 0.8 ? String(image) : undefined };
  }

  const jobs = () =>
    Object.fromEntries(
      systems
        .flatMap((system) =>
          [1, 2].map((shard) => [`test (${system}, shard ${shard})`, job(system, shard)]),
        )
        .filter(() => random() > 0.04),
    );

  const logs = {};
  for (let number = 1; number <= 30; number++) {
    for (const test of tests) {
      if (random() < 0.02) test.shard = 3 - test.shard;
      if (random() < (test.result === 1 ? 0.04 : 0.2)) {
        test.result = test.result === 1 ? pick([...errors, SKIPPED, null]) : pick([1, errors[1]]);
        test.where = pick([systems, [pick(systems)]]);
      }
    }
    image += Number(random() < 0.1);
    const more = random() < 0.2 ? ofPull(100 + number) : {};
    Object.assign(logs, night(number, jobs(), more));
    if (random() < 0.15) Object.assign(logs, night(number, jobs(), { ...more, run_attempt: 2 }));
  }
  return logs;
}

/** The digest's lists as lines, in the words of the page. @param {any} digest */
function linesOfDigest(digest) {
  /** @param {string} list @param {any} entry */
  const line = (list, { suite, name, family, jobs, mark, message }) => {
    const others = jobs.length - 3;
    return [
      `${list}: ${name ? `${suite} ${name}` : `Job ${family}`}`,
      ...(list === "excused" || list === "unresolved" ? [mark] : []),
      `In ${jobs.slice(0, 3).join("; ")}`,
      ...(others > 0 ? [`and ${others} more job${others > 1 ? "s" : ""}`] : []),
      ...(message ? [message] : []),
    ].join(" ");
  };
  return [
    ...digest.new.map((/** @type {any} */ one) =>
      line(one.mark === "new" ? "began" : "excused", one),
    ),
    ...["resolved", "not_rerun", "unresolved"].flatMap((list) =>
      digest[list].map((/** @type {any} */ one) => line(list, one)),
    ),
    ...digest.environment.map(
      (/** @type {any} */ { key, before, after, cells }) =>
        `environment: ${key} ${before} ${after} ${cells} job${cells > 1 ? "s" : ""}`,
    ),
  ];
}

const COMPARED = ["began", "excused", "resolved", "not_rerun", "unresolved", "environment"];

const cases = SEEDS.flatMap((seed) => {
  const random = randomFrom(seed);
  const site = buildSite(randomHistory(random));
  const runs = runsOf(site);
  return Array.from({ length: PAIRS_OF_EACH }, () => {
    const [a, b] = [0, 1].flatMap(() => runs.splice(Math.floor(random() * runs.length), 1));
    const digest = cidash(site, "digest", "--json", `--against=${a.id}`, `--run=${b.id}`);
    return {
      name: `seed ${seed}, from #${a.number} to #${b.number}`,
      url: address(site, [a, b]),
      lines: linesOfDigest(JSON.parse(digest)),
    };
  });
});

const sample = buildSite();

const OLD_ERROR = "the header is too short";
const changing = buildSite({
  ...nights(1, 3, () => ({
    "unit (shard 1)": {
      tests: { "io.moves": OLD_ERROR, "io.goes": OLD_ERROR, "io.rests": 1, "io.wakes": SKIPPED },
    },
    "unit (shard 2)": { tests: { "io.stays": 1, "io.leaves": 1 } },
    bulk: { tests: { ...manyTests("bulk", 500, 1), "rest.works": 1 } },
  })),
  ...nights(4, 6, (number) => ({
    "unit (shard 1)": { tests: { "io.rests": SKIPPED, "io.wakes": 1, "io.comes": 1 } },
    "unit (shard 2)": { tests: { "io.stays": 1, "io.moves": OLD_ERROR }, image: "2" },
    bulk: {
      tests: {
        ...manyTests("bulk", 500, number >= 5 ? "expected <b>1</b> & got 2" : 1),
        "rest.works": 1,
      },
    },
  })),
});

inBrowsers("Compare", async (suite, browser) => {
  const { page, step, says, texts, leave, search } = await openReader(suite, browser, "file://");
  const names = (/** @type {string} */ list) => texts(`#${list} a.test`);

  await step("equals the digest on random pairs of runs of random histories", async () => {
    for (const { name, url, lines } of cases) {
      await page.goto(url);
      await says("#conclusion", /^From /);
      const shown = await page.evaluate((lists) => {
        for (let more; (more = document.querySelector("[data-more]"));) more.click();
        return lists.flatMap((list) =>
          [...document.querySelectorAll(`#${list} :is(li, tbody tr)`)].map(
            (row) => `${list}: ${row.innerText.replace(/\s+/g, " ").trim()}`,
          ),
        );
      }, COMPARED);
      assert.deepEqual({ name, lines: shown }, { name, lines });
    }
    const all = cases.flatMap(({ lines }) => lines).join("\n");
    for (const kind of [...COMPARED, "known flake", "outage", "Job test"])
      assert.ok(all.includes(kind), `no pair has ${kind}`);
  });

  await step("counts only what the later run broke, and gives the error", async () => {
    await page.goto(addressOfNumbers(sample, 743, 768));
    await says("#conclusion", /: 3 tests began to fail /);
    await says("#began li", /ReadsComplexEntries In test \(windows-2022.*bad locale name/);
  });

  await step("counts all of 500 new failures, and can show them all", async () => {
    await page.goto(addressOfNumbers(changing, 4, 5));
    await says("#conclusion", /: 500 tests began to fail /);
    await says("#began li", /expected <b>1<\/b> & got 2$/);
    await says("#began .error-counts", /^500 of them: expected/);
    await page.click("#began [data-more]");
    assert.equal(await page.locator("#began li").count(), 500);
  });

  await step("tells deleted, moved, added and skipped tests apart", async () => {
    await page.goto(addressOfNumbers(changing, 3, 4));
    const expected = {
      began: [],
      resolved: [],
      unresolved: ["io moves"],
      not_rerun: ["io goes"],
      added: ["io comes"],
      removed: ["io goes", "io leaves"],
      skipped: ["io rests"],
      unskipped: ["io wakes"],
    };
    for (const [list, tests] of Object.entries(expected))
      assert.deepEqual([list, await names(list)], [list, tests]);
  });

  await step("calls an environment that one run did not record unknown", async () => {
    await page.goto(addressOfNumbers(changing, 3, 4));
    await says("#conclusion", /environment of 3 jobs is unknown/);
    assert.doesNotMatch((await texts("main"))[0], /is the same|Environment changes/);
    await page.goto(addressOfNumbers(changing, 4, 5));
    await says("#conclusion", /environment of 2 jobs is unknown.* the same in the 1 job /);
  });

  await step("says that a run was pruned, and shows no other pair", async () => {
    const site = buildSite(nights(1, 4, () => ({ unit: { tests: { "io.opens": 1 } } })));
    const url = addressOfNumbers(site, 1, 4);
    cidash(site, "prune", "--quiet", "--before", "2024-05-02");
    rebuildSite(site, {});
    await page.goto(url);
    await says("[role=alert]", /“From” is not on this site/);
    assert.deepEqual(await texts("#conclusion"), []);
    await search("2", "#a");
    await leave(() => page.keyboard.press("Enter"));
    await says("#conclusion", /^From #2 \(Passed\) to #4 \(Passed\), nothing .* differs/);
  });

  await step("finds a run by its day or commit, and swaps the two", async () => {
    await page.goto(`${pathToFileURL(changing)}/compare.html`);
    await says("#conclusion", /^From #5 .* to #6 /);
    assert.match((await search("3abcdef", "#a")).join(), /^Run CI #3 [^,]*$/);
    assert.match((await search("2024-05-02", "#a"))[0], /^Run CI #2 /);
    await leave(() => page.keyboard.press("Enter"));
    await says("#conclusion", /^From #2 .* to #6 /);
    await leave(() => page.getByRole("button", { name: "Swap" }).click());
    await says("#conclusion", /^From #6 .* to #2 .* 500 tests stopped failing .* back in time/);
  });
});
