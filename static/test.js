// Fills test.html?id=… for a test that has no page of its own, from src/site/pages/test_viewer.c.
"use strict";

(async () => {
  const { element, counted } = cidash;
  const page = fill.slots(document);
  const HEADING_SPAN = 6;

  /** @typedef {{key: string, word: string}} State */
  /** @typedef {[name: string, href: string | null, day: string | null]} Brief */

  /** @param {State[]} states @param {string[]} keys */
  const countOf = (states, ...keys) => states.filter(({ key }) => keys.includes(key)).length;
  /** @param {State[]} states */
  const failuresIn = (states) => countOf(states, "failed", "outage", "flaky");
  /** @param {Brief} run */
  const describe = ([name, , day]) => (day ? `${name} · ${day}` : name);

  /** "h2l1" is two of state 7, then one of state 11. @param {string} text @param {State[]} states */
  function unpack(text, states) {
    return [...text.matchAll(/([a-z])(\d+)/g)].flatMap(([, letter, length]) =>
      Array(Number(length)).fill(states[parseInt(letter, 36) - 10]),
    );
  }

  /** @param {State[]} states */
  function verdictOf(states) {
    const [passed, failed] = [countOf(states, "passed", "unnamed"), failuresIn(states)];
    const latest = states.findLast(({ key }) => key !== "absent");
    if (passed + failed <= 1 || latest?.key === "skipped") return latest?.word ?? "";
    return failed ? `Failed ${failed} of ${passed + failed}` : `Passed all ${passed}`;
  }

  /** @param {{name: string, runs: Brief[], series: Brief[]}} board @param {State[]} states */
  function addGrid({ name, runs, series }, states) {
    const grid = fill.add(page.sections, "grid");
    grid.workflow.textContent = name;
    grid.extent.textContent = `The last ${counted(runs.length, "run")}, worst job first`;
    runs.forEach((run, at) => {
      grid.runs.before(
        element(
          "th",
          { scope: "col" },
          element("a", { href: run[1], title: describe(run) }, run[0]),
        ),
      );
      if (at % HEADING_SPAN) return;
      const span = Math.min(HEADING_SPAN, runs.length - at);
      const label =
        span === HEADING_SPAN || at === 0 ? [element("span", {}, run[2] ?? run[0])] : [];
      grid.dates.before(element("td", { colspan: String(span) }, ...label));
    });
    const rows = series
      .map(([job, href], at) => ({
        job,
        href,
        own: states.slice(at * runs.length, (at + 1) * runs.length),
      }))
      .filter(({ own }) => countOf(own, "absent") < own.length)
      .sort((a, b) => failuresIn(b.own) - failuresIn(a.own));
    grid.rows.append(
      ...rows.map(({ job, href, own }) =>
        element(
          "tr",
          {},
          element("th", { scope: "row" }, element("a", { href }, job)),
          ...own.map(({ key, word }) => element("td", { class: key }, word)),
          element("td", { class: "verdict" }, verdictOf(own)),
        ),
      ),
    );
  }

  /** @param {string} tag @param {Record<string, string | number | null>} attributes @param {(Node | string)[]} children */
  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== null) made.setAttribute(name, String(value));
    }
    made.append(...children);
    return made;
  }

  /** @param {{name: string, runs: Brief[]}} track @param {string} milliseconds */
  function addChart({ name, runs }, milliseconds) {
    const points = milliseconds
      .split(",")
      .flatMap((text, at) => (text ? [{ at, seconds: Number(text) / 1000 }] : []));
    if (points.length < 2) return;
    const chart = fill.add(page.sections, "chart");
    chart.series.textContent = name;
    const highest = Math.max(0.001, ...points.map(({ seconds }) => seconds));
    const least = Math.max(0.001, highest / 4);
    const step =
      [1, 2, 5, 10]
        .map((times) => times * 10 ** Math.floor(Math.log10(least)))
        .find((size) => size >= least) ?? least;
    const steps = Math.ceil(highest / step);
    const pitch = 100 / runs.length;
    const x = (/** @type {number} */ at) => (at + 0.5) * pitch;
    const y = (/** @type {number} */ seconds) => 100 - (100 * seconds) / (steps * step);

    for (let tick = 0; tick <= steps; tick++) {
      const level = `${y(tick * step)}%`;
      chart.scale.append(
        shape("line", { class: "rule", x2: "100%", y1: level, y2: level }),
        shape("text", { class: "tick", x: -8, y: level }, fill.duration(tick * step)),
      );
    }
    for (const [place, at] of Object.entries({ first: 0, last: runs.length - 1 })) {
      chart.scale.append(
        shape(
          "text",
          { class: `date ${place}`, x: `${x(at)}%`, y: "100%", dy: 20 },
          runs[at][2] ?? runs[at][0],
        ),
      );
    }
    chart.line.setAttribute(
      "points",
      points.map(({ at, seconds }) => `${x(at)},${y(seconds)}`).join(" "),
    );
    chart.plot.append(
      ...points.map(({ at, seconds }) =>
        shape(
          "a",
          { href: runs[at][1] },
          shape("title", {}, `${fill.duration(seconds)} · ${describe(runs[at])}`),
          shape("rect", { x: `${at * pitch}%`, width: `${pitch}%`, height: "100%" }),
          shape("circle", { cx: `${x(at)}%`, cy: `${y(seconds)}%`, r: 2.5 }),
        ),
      ),
    );
  }

  /** @param {{count: number, outage: boolean, message: string | null, href: string | null, job: string, run: string}} failure */
  function addFailure({ count, outage, message, href, job, run }) {
    const card = fill.add(page.sections, "failure");
    card.place.append(
      element("a", { href }, `${job} in ${run}`),
      `${outage ? ", in an outage" : ""}; ${counted(count, "failure")} in all`,
    );
    card.message.textContent = message ?? "No message was recorded.";
  }

  /** @param {State[]} states @param {boolean} vanished @returns {[tone: string, words: string]} */
  function conclusionOf(states, vanished) {
    const [passed, failed] = [countOf(states, "passed"), failuresIn(states)];
    const outages = countOf(states, "outage");
    if (vanished) return ["unknown", "Vanished: no job names it any more."];
    if (failed > outages)
      return ["failed", `Failed ${failed} of its last ${counted(passed + failed, "execution")}.`];
    if (outages)
      return [
        "outage",
        `Passed ${counted(passed, "time")} lately, and failed only in ${counted(outages, "outage")}.`,
      ];
    if (passed > 1) return ["passed", `Passed all of its last ${counted(passed, "execution")}.`];
    if (passed) return ["passed", "Passed its only execution."];
    if (countOf(states, "skipped")) return ["skipped", "Skipped wherever it was named lately."];
    return ["unknown", "The latest runs on the default branch do not name this test."];
  }

  /** @param {State[]} states @param {boolean} vanished */
  function conclude(states, vanished) {
    const [passed, failed, skipped] = [
      countOf(states, "passed"),
      failuresIn(states),
      countOf(states, "skipped"),
    ];
    const [tone, words] = conclusionOf(states, vanished);
    page.banner.classList.add(tone);
    page.conclusion.textContent = words;
    for (const [slot, count] of Object.entries({ passed, failed, skipped })) {
      page[slot].textContent = count.toLocaleString("en");
    }
  }

  const id = cidash.recall("id");
  const frame = await cidash.load("data/test-frame.js");
  const file =
    id && frame.files.find((/** @type {{ids: string}} */ { ids }) => ` ${ids}`.includes(` ${id} `));
  page.missing.hidden = Boolean(file);
  if (!file) return;
  const test = (await cidash.load(file.path)).tests[file.ids.split(" ").indexOf(id)];
  if (test.page) {
    location.replace(test.page);
    return;
  }

  page.name.textContent = test.name || "(unnamed)";
  document.title = document.title.replace("Test", () => page.name.textContent);
  page.suite.textContent = test.suite ? ` / ${test.suite}` : "";
  page.typical.textContent = test.typical ?? "–";
  page.found.hidden = false;
  conclude(
    test.grids.flatMap((/** @type {[number, string]} */ [board, text]) => {
      const states = unpack(text, frame.states);
      addGrid(frame.boards[board], states);
      return states;
    }),
    test.vanished,
  );
  if (test.failure) addFailure(test.failure);
  if (test.ms)
    addChart(
      frame.tracks.find((/** @type {{id: number}} */ track) => track.id === test.track),
      test.ms,
    );
  cidash.enliven(page.sections);
})();
