// Draws compare.html?a=…&b=…. It joins the facts of two runs, and looks up what cidash has ruled on
// each failure for the fate that its test has in the other run (src/site/lookup/compare.c).
"use strict";

/**
 * @typedef {{list: string, mark: string, rank: number}} Ruling
 * @typedef {object} Failure
 * @property {number} [test] its place in the list of tests; none where the job itself failed
 * @property {number} broke_in the order of the run in which its breakage began, or 0
 * @property {number} group @property {string} fate @property {string} headline
 * @property {Record<string, Ruling>} as_later @property {Record<string, Ruling>} as_earlier
 * @property {number} failing @property {number} repeats @property {number[] | null} allowances
 */

/**
 * @typedef {object} Job
 * @property {number} series @property {string} key @property {string} cell @property {string} family
 * @property {string} name @property {string | null} href @property {{word: string}} state
 * @property {{value: number | null}} duration @property {string} fate @property {string} fate_of_unnamed
 * @property {Set<number>} named @property {Set<number>} skipped @property {number[]} unexpected_passes
 * @property {boolean} has_tests @property {boolean} names_all_tests
 * @property {Map<number | undefined, Failure>} failures
 * @property {Map<string, string>} environment @property {boolean} environment_is_whole
 */

/** @typedef {{test?: number, jobs: Job[], ruling?: Ruling, failures: Failure[]}} Difference */

(() => {
  const { counted, recall, remember } = cidash;
  const [FIRST_ROWS, FEWEST_ROWS, MORE_ROWS, JOBS_NAMED, ERRORS_NAMED] = [64, 5, 500, 3, 4];

  /** What became of a test, by how the same cell of each run names it. */
  const TEST_CHANGES = new Map([
    ["absent run", "added"],
    ["absent skipped", "added"],
    ["run absent", "removed"],
    ["skipped absent", "removed"],
    ["run skipped", "skipped"],
    ["skipped run", "unskipped"],
  ]);

  /** The inverse of test_set_text. @param {string} text */
  function testSet(text) {
    const tests = new Set();
    let next = 0;
    (text.match(/[a-z]*[A-Z]/g) ?? []).forEach((letters, at) => {
      const length = [...letters].reduceRight((sum, one) => sum * 26 + parseInt(one, 36) - 10, 0);
      for (let step = 0; at % 2 && step < length; step++) tests.add(next + step);
      next += length;
    });
    return tests;
  }

  /** @param {any} written @returns {Job} */
  function openJob({ facts, ...job }) {
    return {
      ...facts,
      ...job,
      named: testSet(facts.named),
      skipped: testSet(facts.skipped),
      environment: new Map(facts.environment),
      failures: new Map(facts.failures.map((/** @type {Failure} */ one) => [one.test, one])),
    };
  }

  /** Those of `jobs` in the cell of `job`, with its own series first. @param {Job[]} jobs @param {Job} job */
  function cellOf(jobs, job) {
    const isOwn = (/** @type {Job} */ other) => Number(other.series === job.series);
    return jobs.filter(({ cell }) => cell === job.cell).sort((a, b) => isOwn(b) - isOwn(a));
  }

  /** @param {Job[]} cell @param {Failure} failure one of the other run */
  function fateIn(cell, { test, group }) {
    for (const job of test === undefined ? cell.slice(0, 1) : cell) {
      const own = job.failures.get(test);
      if (own) return own.group === group ? own.fate : "failed";
      if (test === undefined) return job.fate;
      const fate = !job.named.has(test)
        ? job.fate_of_unnamed
        : job.skipped.has(test)
          ? "not_run"
          : "passed";
      if (fate !== "not_run") return fate;
    }
    return "not_run";
  }

  /** @param {Job[]} cell @param {number} test */
  function namingIn(cell, test) {
    const naming = cell.filter((job) => job.named.has(test));
    return !naming.length
      ? "absent"
      : naming.every((job) => job.skipped.has(test))
        ? "skipped"
        : "run";
  }

  /** Lists of Difference, each by its test or its family of jobs. @param {Job[]} before @param {Job[]} after @param {number} order that of the run `before` @param {any} rules */
  function joinTests(before, after, order, rules) {
    /** @type {Record<string, Map<number | string, Difference>>} */
    const lists = { new: new Map(), unresolved: new Map() };

    /** The failure of the lowest rank comes first. @param {string} name @param {Job} job @param {number} [test] @param {Failure} [failure] @param {Ruling} [ruling] */
    function add(name, job, test, failure, ruling) {
      const list = (lists[name] ??= new Map());
      const difference = list.get(test ?? job.family) ?? { test, jobs: [], failures: [], ruling };
      list.set(test ?? job.family, difference);
      const leads = ruling && difference.ruling && ruling.rank < difference.ruling.rank;
      if (leads) difference.ruling = ruling;
      difference.jobs[leads ? "unshift" : "push"](job);
      if (failure) difference.failures[leads ? "unshift" : "push"](failure);
    }

    for (const job of after) {
      const cell = cellOf(before, job);
      for (const failure of job.failures.values()) {
        const fate = fateIn(cell, failure);
        const isBeforeBreakage = fate === "not_run" && order < failure.broke_in;
        const ruling = failure.as_later[isBeforeBreakage ? "not_run_nor_broken" : fate];
        if (ruling) add(ruling.list, job, failure.test, failure, ruling);
      }
      for (const test of job.unexpected_passes)
        if (!cell[0]?.unexpected_passes.includes(test)) add("newly_passing", job, test);
    }
    for (const job of before) {
      const cell = cellOf(after, job);
      for (const failure of job.failures.values()) {
        const [fate, subject] = [fateIn(cell, failure), failure.test ?? job.family];
        const fails = lists.new.has(subject) || lists.unresolved.has(subject);
        const ruling = failure.as_earlier[fate === "not_run" && fails ? "fails_elsewhere" : fate];
        if (ruling) add(ruling.list, job, failure.test, failure, ruling);
      }
    }
    for (const [subject, difference] of lists.new) {
      const { failures, ruling } = difference;
      const sum = (/** @type {"failing" | "repeats"} */ key) =>
        failures.reduce((all, one) => all + one[key], 0);
      const allowed = ruling?.mark === rules.flake && failures[0].allowances?.[sum("repeats")];
      if (typeof allowed === "number" && sum("failing") > allowed) difference.ruling = rules.own;
      (lists[difference.ruling?.mark === rules.own.mark ? "began" : "excused"] ??= new Map()).set(
        subject,
        difference,
      );
    }
    delete lists.new;

    // A test counts as absent only from a cell all of whose shards named all their tests.
    const unknown = new Set();
    for (const [own, others, isLater] of /** @type {const} */ ([
      [after, before, true],
      [before, after, false],
    ])) {
      for (const job of own) {
        const [here, there] = [cellOf(own, job), cellOf(others, job)];
        const isWhole =
          there.length >= here.length && there.every((other) => other.names_all_tests);
        if (!isWhole && job.has_tests) unknown.add(job.key);
        for (const test of job.has_tests ? job.named : []) {
          const [mine, theirs] = [namingIn(here, test), namingIn(there, test)];
          const isTold =
            theirs === "absent"
              ? isWhole
              : isLater &&
                (mine === "skipped") === job.skipped.has(test) &&
                (isWhole || theirs === "run");
          const name =
            isTold && TEST_CHANGES.get(isLater ? `${theirs} ${mine}` : `${mine} ${theirs}`);
          if (name) add(name, job, test);
        }
      }
    }
    return { lists, unknown: unknown.size };
  }

  /** @param {Job[]} before @param {Job[]} after @param {any} rules */
  function joinJobs(before, after, rules) {
    const [earlier, later] = [before, after].map(
      (jobs) => new Map(jobs.map((job) => [job.key, job])),
    );
    const [statuses, durations] = /** @type {object[][]} */ ([[], []]);
    for (const [key, { name }] of new Map([...later, ...earlier])) {
      const [one, other] = [earlier.get(key), later.get(key)];
      if (!one || !other || one.state.word !== other.state.word) {
        statuses.push({
          name,
          before: one?.state ?? rules.absent,
          after: other?.state ?? rules.absent,
        });
      } else if (one.duration.value && other.duration.value) {
        const change = Math.abs(other.duration.value - one.duration.value);
        const percent = Math.round((100 * change) / one.duration.value);
        const slower = other.duration.value > one.duration.value;
        if (percent >= rules.notable_percent && change >= 1000 * rules.notable_seconds)
          durations.push({ name, before: one.duration, after: other.duration, percent, slower });
      }
    }
    return { statuses, durations };
  }

  /** A setting that one job lacks counts only if that job ran to its end. @param {Job[]} before @param {Job[]} after */
  function joinEnvironments(before, after) {
    const counts = new Map();
    let known = 0;
    for (const job of after) {
      const [earlier] = cellOf(before, job);
      if (!earlier?.environment.size || !job.environment.size) continue;
      known++;
      for (const key of new Set([...earlier.environment.keys(), ...job.environment.keys()])) {
        const [was, is] = [earlier, job].map(({ environment }) => environment.get(key) ?? null);
        const isTold = [earlier, job].every(
          (one) => one.environment.has(key) || one.environment_is_whole,
        );
        const change = JSON.stringify([key, was, is]);
        if (was !== is && isTold) counts.set(change, (counts.get(change) ?? 0) + 1);
      }
    }
    const changes = [...counts.keys()].sort().map((change) => {
      const [key, was, is] = JSON.parse(change);
      return { key, before: was, after: is, jobs: counted(counts.get(change), "job") };
    });
    return { changes, known };
  }

  /** The errors that most of a long list have. @param {Difference[]} differences */
  function commonErrors(differences) {
    const errors = new Map();
    for (const { failures } of differences.length > FEWEST_ROWS ? differences : []) {
      const [{ group, headline } = { group: 0, headline: "" }] = failures;
      if (headline) errors.set(group, { headline, times: (errors.get(group)?.times ?? 0) + 1 });
    }
    const common = [...errors.values()].filter(({ times }) => times > 1);
    return common.sort((a, b) => b.times - a.times).slice(0, ERRORS_NAMED);
  }

  /** For parts/compared-tests.html. @param {string} name @param {Difference[]} differences @param {any[]} tests */
  function listOfTests(name, differences, tests) {
    const rank = (/** @type {Difference} */ one) => one.ruling?.rank ?? 0;
    differences.sort(
      (a, b) => rank(a) - rank(b) || (a.test ?? tests.length) - (b.test ?? tests.length),
    );
    const jobCount = differences.filter(({ test }) => test === undefined).length;
    const counts = { test: differences.length - jobCount, job: jobCount };
    return {
      count: Object.entries(counts)
        .flatMap(([noun, count]) => (count ? counted(count, noun) : []))
        .join(" and "),
      errors: commonErrors(differences),
      items: differences.map(({ test, jobs, ruling, failures }) => ({
        test: test === undefined ? null : tests[test],
        family: jobs[0].family,
        mark: name === "excused" || name === "unresolved" ? ruling?.mark : null,
        jobs: jobs.slice(0, JOBS_NAMED).map(({ name, href }, at) => ({ name, href, follows: at })),
        other_jobs: jobs.length > JOBS_NAMED && counted(jobs.length - JOBS_NAMED, "more job"),
        headline: failures[0]?.headline ?? null,
      })),
    };
  }

  /** The data for parts/comparison.html, with its lists apart. @param {any} a @param {any} b @param {any[]} tests @param {any} rules */
  function compare(a, b, tests, rules) {
    if (a.id === b.id) return { data: { same_run: true }, lists: {} };
    if (a.project !== b.project) return { data: { other_projects: true }, lists: {} };
    const [before, after] = [a.jobs.map(openJob), b.jobs.map(openJob)];
    const ofTests = joinTests(before, after, a.run.order, rules);
    const { statuses, durations } = joinJobs(before, after, rules);
    const { changes, known } = joinEnvironments(before, after);
    const lists = Object.entries({
      ...Object.fromEntries(
        Object.entries(ofTests.lists).map(([name, list]) => [
          name,
          listOfTests(name, [...list.values()], tests),
        ]),
      ),
      statuses: { count: counted(statuses.length, "job"), items: statuses },
      durations: { count: counted(durations.length, "job"), items: durations },
      environment: { count: counted(changes.length, "change"), items: changes },
    }).filter(([, { items }]) => items.length);

    const [older, newer] = a.run.order < b.run.order ? [a, b] : [b, a];
    const hasCommits = a.whole_commit && b.whole_commit;
    const jobs = (/** @type {number} */ count) => count > 0 && counted(count, "job");
    const data = {
      is_compared: true,
      rules,
      from: a.run,
      to: b.run,
      differs: lists.length > 0,
      is_backwards: older === b,
      same_commit: hasCommits && a.whole_commit === b.whole_commit,
      other_commits: hasCommits && a.whole_commit !== b.whole_commit,
      range: older.range && newer.range?.replace(rules.commit_placeholder, older.whole_commit),
      environment_unknown: jobs(after.length - known),
      environment_same: !changes.length && jobs(known),
      tests_unknown: jobs(ofTests.unknown),
    };
    return { data, lists: Object.fromEntries(lists) };
  }

  /** Without a choice: the newest run, and the one before it in its workflow. @param {any[]} choices */
  function choose(choices) {
    const named = (/** @type {string} */ side) => choices.find(({ id }) => id === recall(side));
    const b = recall("b") ? named("b") : choices[0];
    const older = choices.slice(choices.indexOf(b) + 1);
    const earlier = older.filter(({ workflow }) => workflow === b?.workflow);
    const usual =
      earlier.find(({ is_baseline }) => is_baseline) ?? earlier[0] ?? older[0] ?? choices.at(-2);
    return [recall("a") ? named("a") : b && usual, b];
  }

  /** @param {(name: string, at?: number) => Promise<any>} load @param {Record<string, string[]>} files */
  async function readPair(load, files) {
    const [theme, { choices, rules }, ...parts] = await Promise.all([
      load("templates"),
      load("run-choices"),
      ...files.tests.map((_, at) => load("tests", at)),
    ]);
    const pair = await Promise.all(
      choose(choices).map(
        async (run) => run && { ...run, ...(await load("run-facts", run.file)).runs[run.place] },
      ),
    );
    const tests = [];
    for (const { place, test } of parts.flatMap(({ rows }) => rows)) tests[place] = test;
    return { theme, choices, rules, pair, tests };
  }

  /** Draws the start of each list, and more of one on demand. @param {Theme} theme @param {object} data @param {Record<string, {items: object[]}>} lists */
  function show(theme, data, lists) {
    const first = Math.max(FEWEST_ROWS, Math.floor(FIRST_ROWS / Object.keys(lists).length));
    /** @type {Record<string, number>} */
    const shown = {};
    const holder = /** @type {HTMLElement} */ (document.getElementById("comparison"));
    const draw = () => {
      const cut = Object.entries(lists).map(([name, list]) => {
        const items = list.items.slice(0, (shown[name] ??= first));
        const rest = list.items.length - items.length;
        const total = list.items.length.toLocaleString("en");
        return [name, { ...list, items, total, rest: rest && rest.toLocaleString("en") }];
      });
      holder.replaceChildren(
        fill(theme, "parts/comparison.html", { ...data, ...Object.fromEntries(cut) }),
      );
      cidash.enliven(holder);
    };
    holder.onclick = ({ target }) => {
      const list = /** @type {Element} */ (target).closest("[data-more]")?.closest("section");
      if (!list) return;
      shown[list.id] += MORE_ROWS;
      draw();
    };
    draw();
  }

  /** @param {string} side @param {any} own @param {any} other @param {any[]} choices */
  function addPicker(side, own, other, choices) {
    const input = /** @type {HTMLInputElement} */ (document.getElementById(side));
    const chosen = (input.value = own ? `${own.run.workflow.name} ${own.description}` : "");
    const entries = choices.map((choice) => {
      const ids = side === "a" ? [choice.id, other?.id] : [other?.id, choice.id];
      return {
        ...search.entryOfRun(choice),
        href: `compare.html?a=${ids[0] ?? ""}&b=${ids[1] ?? ""}`,
      };
    });
    input.onfocus = () => input.select();
    input.onblur = () => (input.value = chosen);
    search.attach(
      input,
      async () => entries,
      () => (input.value === chosen ? "" : input.value.trim()),
    );
  }

  cidash.drawing(async () => {
    const { theme, choices, rules, pair, tests } = await cidash.read(readPair);
    const [a, b] = pair;
    document
      .querySelector("[data-slot=sections]")
      ?.append(fill(theme, "parts/run-pickers.html", {}));
    addPicker("a", a, b, choices);
    addPicker("b", b, a, choices);
    document.getElementById("swap")?.addEventListener("click", () => {
      location.search = String(new URLSearchParams({ a: recall("b"), b: recall("a") }));
    });
    const gone = [recall("a") && !a && "From", recall("b") && !b && "To"].flatMap((side) =>
      side ? { side } : [],
    );
    if (gone.length || choices.length < 2) return show(theme, { gone, too_few: !gone.length }, {});
    remember("a", a.id);
    remember("b", b.id);
    const { data, lists } = compare(a, b, tests, rules);
    show(theme, data, lists);
  });
})();
