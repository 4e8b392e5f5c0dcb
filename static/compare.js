// Fills compare.html?a=…&b=… with what differs between two runs, from src/site/pages/compare.c.
"use strict";

(async () => {
  const { element, counted } = cidash;
  const page = fill.slots(document);
  const menus = /** @type {HTMLSelectElement[]} */ ([page.a, page.b]);

  /** A duration is worth a row if it changed by this share and by this many seconds. */
  const NOTABLE = { share: 0.2, seconds: 30 };
  const JOBS_NAMED = 3;

  /**
   * @typedef {{series: string, state: {key: string, word: string}, seconds: number | null, environment: number,
   *   failed: number[], skipped: number[], complete: boolean, counts?: number[]}} Job
   * @typedef {{run: {name: string, href: string}, commit: string | null, project: string | null,
   *   tests: [name: string, id: string][], environments: string[], jobs: Job[]}} Run
   * @typedef {(Node | string)[]} Row
   */

  /** @param {Run} run */
  const jobsOf = (run) => new Map(run.jobs.map((job) => [job.series, job]));

  /** Jobs are matched by name, so namesakes are numbered. @param {Run} run */
  function numberNamesakes(run) {
    const seen = new Map();
    for (const job of run.jobs) {
      const count = (seen.get(job.series) ?? 0) + 1;
      seen.set(job.series, count);
      if (count > 1) job.series += ` (${count})`;
    }
    return run;
  }
  /** @param {string[]} names */
  const listJobs = (names) =>
    names.length > JOBS_NAMED
      ? `${names.slice(0, JOBS_NAMED).join("; ")} and ${names.length - JOBS_NAMED} more`
      : names.join("; ");
  /** @param {Job} [job] */
  const statusOf = (job) =>
    element(
      "span",
      { class: `status ${job?.state.key ?? "absent"}` },
      job?.state.word ?? "Not run",
    );

  /** @param {Map<string, string[]>} map @param {string} key @param {string} value */
  function gather(map, key, value) {
    map
      .set(key, map.get(key) ?? [])
      .get(key)
      ?.push(value);
  }

  /** The tests that fail in `run`, by what became of them in the same job of `other`. @param {Run} run @param {Run} other */
  function failuresOf(run, other) {
    const others = jobsOf(other);
    /** @type {Record<"both" | "only" | "unknown", Map<string, string[]>>} */
    const found = { both: new Map(), only: new Map(), unknown: new Map() };
    for (const job of run.jobs) {
      const there = others.get(job.series);
      const [failed, skipped] = [there?.failed, there?.skipped].map(
        (tests) => new Set(tests?.map((test) => other.tests[test][1])),
      );
      for (const test of new Set(job.failed)) {
        const id = run.tests[test][1];
        gather(
          found[failed.has(id) ? "both" : there?.complete && !skipped.has(id) ? "only" : "unknown"],
          String(test),
          job.series,
        );
      }
    }
    /** @param {Map<string, string[]>} tests @returns {Row[]} */
    const rows = (tests) =>
      [...tests].map(([test, jobs]) => {
        const [name, id] = run.tests[Number(test)];
        return [element("a", { href: `test.html?id=${id}` }, name), listJobs(jobs)];
      });
    return { both: rows(found.both), only: rows(found.only), unknown: rows(found.unknown) };
  }

  /** @param {Run} a @param {Run} b */
  function jobChanges(a, b) {
    const [before, after] = [jobsOf(a), jobsOf(b)];
    /** @type {Record<"status" | "time" | "size", Row[]>} */
    const rows = { status: [], time: [], size: [] };
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [one, other] = [before.get(name), after.get(name)];
      if (one?.state.word !== other?.state.word)
        rows.status.push([name, statusOf(one), statusOf(other)]);
      if (one?.counts && other?.counts) {
        const [was, is] = [one.counts, other.counts].map(
          ([passed, failed, skipped]) => `${passed + failed} run, ${skipped} skipped`,
        );
        if (was !== is) rows.size.push([name, was, is]);
      }
      if (!one?.seconds || !other?.seconds) continue;
      const change = other.seconds - one.seconds;
      if (Math.abs(change) < Math.max(NOTABLE.seconds, NOTABLE.share * one.seconds)) continue;
      const share = `${Math.round((100 * Math.abs(change)) / one.seconds)}% ${change > 0 ? "slower" : "faster"}`;
      rows.time.push([
        name,
        fill.duration(one.seconds),
        `${fill.duration(other.seconds)}, ${share}`,
      ]);
    }
    return rows;
  }

  /** @param {Run} run @param {Job} job */
  function settingsOf(run, job) {
    const lines = run.environments[job.environment].split("\n").filter(Boolean);
    return new Map(
      lines.map((line) => [line.slice(0, line.indexOf("\t")), line.slice(line.indexOf("\t") + 1)]),
    );
  }

  /** Only where both jobs recorded an environment. @param {Run} a @param {Run} b @returns {Row[]} */
  function environmentChanges(a, b) {
    const before = jobsOf(a);
    const changes = new Map();
    for (const job of b.jobs) {
      const earlier = before.get(job.series);
      const [was, is] = [earlier ? settingsOf(a, earlier) : new Map(), settingsOf(b, job)];
      if (!was.size || !is.size) continue;
      for (const key of new Set([...was.keys(), ...is.keys()])) {
        if (was.get(key) === is.get(key)) continue;
        gather(
          changes,
          JSON.stringify([key, was.get(key) ?? "not set", is.get(key) ?? "not set"]),
          job.series,
        );
      }
    }
    return [...changes].map(([change, jobs]) => [...JSON.parse(change), listJobs(jobs)]);
  }

  /** @param {string} id @param {string} heading @param {string[]} columns @param {Row[]} rows */
  function addSection(id, heading, columns, rows) {
    if (!rows.length) return;
    const section = fill.add(page.sections, "section");
    section.heading.closest("section")?.setAttribute("id", id);
    section.heading.textContent = heading;
    section.count.textContent = rows.length.toLocaleString("en");
    section.columns.append(...columns.map((name) => element("th", { scope: "col" }, name)));
    for (const row of rows) {
      section.rows.append(
        element(
          "tr",
          {},
          ...row.map((cell) => element("td", { class: "word" }, element("div", {}, cell))),
        ),
      );
    }
  }

  /** @param {Run} a @param {Run} b @returns {Row} */
  function commitsBetween(a, b) {
    if (!a.commit || !b.commit) return [];
    if (a.commit === b.commit) return [" Both ran on the same commit."];
    if (!b.project || a.project !== b.project) return [" They ran on different commits."];
    const href = `${b.project}/compare/${encodeURIComponent(a.commit)}...${encodeURIComponent(b.commit)}`;
    return [" ", element("a", { href }, "See the commits between them"), "."];
  }

  /** @param {Run} a @param {Run} b */
  function show(a, b) {
    const [from, to] = [a.run.name, b.run.name];
    const [earlier, later] = [failuresOf(a, b), failuresOf(b, a)];
    const jobs = jobChanges(a, b);
    const environment = environmentChanges(a, b);
    const fresh = [...later.only, ...later.unknown];

    /** @type {[Row[], string, string][]} */
    const counts = [
      [fresh, "test", "began to fail"],
      [earlier.only, "test", "stopped failing"],
      [later.both, "test", "failed in both"],
      [jobs.status, "job", "changed status"],
      [jobs.time, "job", "changed duration"],
      [jobs.size, "job", "had other tests"],
      [environment, "setting", "of the environment changed"],
    ];
    const said = counts
      .filter(([rows]) => rows.length)
      .map(([rows, noun, verb]) => `${counted(rows.length, noun)} ${verb}`);

    page.banner.hidden = false;
    page.conclusion.replaceChildren(
      "From ",
      element("a", { href: a.run.href }, from),
      " to ",
      element("a", { href: b.run.href }, to),
      `: ${said.join(", ") || "nothing that they recorded differs"}.`,
      ...commitsBetween(a, b),
    );
    page.sections.replaceChildren();
    addSection("began", `Failing only in ${to}`, ["Test", "Jobs"], fresh);
    addSection("stopped", `Failing only in ${from}`, ["Test", "Jobs"], earlier.only);
    addSection(
      "unknown",
      `Failing in ${from}, with no verdict in ${to}`,
      ["Test", "Jobs"],
      earlier.unknown,
    );
    addSection("status", "Jobs that changed status", ["Job", from, to], jobs.status);
    addSection("environment", "Environment changes", ["Setting", from, to, "Jobs"], environment);
    addSection(
      "durations",
      "Jobs whose duration changed by a fifth or more",
      ["Job", from, to],
      jobs.time,
    );
    addSection("counts", "Jobs whose number of tests changed", ["Job", from, to], jobs.size);
    addSection("both", "Failing in both", ["Test", "Jobs"], later.both);
  }

  async function update() {
    const ids = menus.map((menu) => menu.value);
    for (const menu of menus) cidash.remember(menu.name, menu.value);
    const [a, b] = await Promise.all(
      ids.map((id) => cidash.load(`data/run-${id}.js`).then(numberNamesakes)),
    );
    if (menus.every((menu, at) => menu.value === ids[at])) show(a, b);
  }

  /** @type {{runs: [id: string, workflow: string, description: string, isBaseline: boolean][]}} */
  const { runs } = await cidash.load("data/runs.js");
  page.missing.hidden = runs.length > 1;
  if (runs.length < 2) return;

  // Without a choice: the newest run, and the one before it in its workflow.
  const to = Math.max(
    0,
    runs.findIndex(([id]) => id === cidash.recall("b")),
  );
  const earlier = runs.filter(([, workflow], at) => at > to && workflow === runs[to][1]);
  const from =
    runs.find(([id]) => id === cidash.recall("a")) ??
    earlier.find(([, , , isBaseline]) => isBaseline) ??
    earlier[0] ??
    runs[to ? to - 1 : 1];
  for (const [menu, [chosen]] of /** @type {const} */ ([
    [menus[0], from],
    [menus[1], runs[to]],
  ])) {
    menu.append(
      ...runs.map(([id, workflow, description]) => new Option(`${workflow} ${description}`, id)),
    );
    menu.value = chosen;
    menu.onchange = update;
  }
  await update();
})();
