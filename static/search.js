// The search over tests, jobs, runs, commits, pull requests and errors, and the list of results
// below a text box, which the pickers of Compare use too.
"use strict";

/**
 * @typedef {object} Entry
 * @property {string} kind @property {string} title @property {string} detail @property {string} href
 * @property {string} [name] what it is exactly called, if that is not its title
 * @property {string} [words] more that it is found by
 * @property {string} [suite] @property {string} [commit] @property {string} [url]
 * @property {boolean} [numbers_vary]
 * @property {string} [text] all its words in lower case, once they were needed
 */

/* exported search */
const search = (() => {
  const { element, counted } = cidash;

  const MOST_SHOWN = 30;
  /** How many results of one kind come before the next kind has its turn. */
  const TURN = 5;
  /** The share of a query's letters that a result must have, if it lacks some of its words. */
  const LEAST_SHARE = 0.6;
  const SHORT_HASH = 7;
  /** How well an entry fits, best first. Those that are only near are shown if there is no other. */
  const [SPELLED, NAMED, ENDED, QUOTED, IN_TITLE, ALL_WORDS, OTHER_NUMBERS, NEAR] = Array(8).keys();

  const GAP = "[^\\p{L}\\p{N}]";
  const wordsOf = (/** @type {string} */ text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

  /** "PR 431" and its address become "#431", and a commit's address its hash. @param {string} typed */
  function understand(typed) {
    const pull =
      /^(?:(?:pr|mr|pull|pull request|merge request) *[#!]?|!|http\S*\/(?:pull|merge_requests)\/)(\d+)(?:[/?#]\S*)?$/i.exec(
        typed,
      );
    const commit = /^(?:commit +|http\S*\/commits?\/)([0-9a-f]{7,})(?:[/?#.]\S*)?$/i.exec(typed);
    const query = commit?.[1] ?? (pull ? `#${pull[1]}` : typed);
    return { query, kind: pull && !commit ? "Pull request" : null };
  }

  /**
   * Gives a function that ranks an entry, or says null. Whatever lies between words is ignored, so
   * each runner's way to write a test's name finds it. A number matches only a whole number.
   * @param {string} query @returns {(entry: Entry) => number | null}
   */
  function rankerFor(query) {
    const words = wordsOf(query);
    const lower = query.toLowerCase();
    const isHash = /^[0-9a-f]{4,}$/.test(lower) && (/\D/.test(lower) || lower.length >= SHORT_HASH);
    const phrase = words.join(`${GAP}+`);
    const [named, ended, within] = [
      `^${GAP}*${phrase}${GAP}*$`,
      `(^|${GAP})${phrase}${GAP}*$`,
      phrase,
    ].map((source) => new RegExp(source, "iu"));
    const tests = [...new Set(words.length ? words : [lower])].map((word) => ({
      word,
      isNumber: /^\d|^[0-9a-f]*\d[0-9a-f]*$/.test(word),
      whole: /^\d+$/.test(word) ? new RegExp(`(?<!\\d)${word}(?!\\d)`) : null,
    }));
    const letters = tests.reduce(
      (sum, { word, isNumber }) => sum + (isNumber ? 1 : word.length),
      0,
    );
    const isSentence = tests.filter(({ isNumber }) => !isNumber).length > 2;

    return (entry) => {
      if (isHash && entry.commit?.startsWith(lower)) return NAMED;
      if (
        entry.url &&
        `${query}/`.replace(/[?#]/, "/").startsWith(`${entry.url.replace(/\/$/, "")}/`)
      )
        return SPELLED;
      const { title, detail, suite = "" } = entry;
      const text = (entry.text ??=
        `${entry.suite ?? detail} ${title} ${entry.words ?? ""}`.toLowerCase());
      let missing = 0;
      let lacksWord = false;
      for (const { word, isNumber, whole } of tests) {
        if (text.includes(word) && (!whole || whole.test(text))) continue;
        missing += isNumber ? 1 : word.length;
        lacksWord ||= !isNumber;
        if (missing > letters * (1 - LEAST_SHARE)) return null;
      }
      const name = entry.name ?? title;
      // A test's name after a path or a class that the report spelled in another way.
      const isQuoted = () =>
        entry.kind === "Test" &&
        name.length <= query.length &&
        ` ${words.join(" ")} `.includes(` ${wordsOf(name).join(" ")} `);
      if (missing) {
        if (!lacksWord && isSentence && entry.numbers_vary)
          return OTHER_NUMBERS + missing / letters;
        return (isQuoted() ? QUOTED : NEAR) + missing / letters;
      }
      if (name === query) return SPELLED;
      if (!words.length) return ALL_WORDS;
      if (named.test(name) || (suite && named.test(`${suite} ${name}`))) return NAMED;
      if (ended.test(`${suite} ${name}`)) return ENDED;
      return within.test(title) ? IN_TITLE : isQuoted() ? QUOTED : ALL_WORDS;
    };
  }

  /**
   * The best entries, and words for how many there are. Among equally good ones the kinds take
   * turns, so that none hides another.
   * @param {Entry[]} entries @param {string} typed
   */
  function find(entries, typed) {
    const { query, kind } = understand(typed);
    const rankOf = query ? rankerFor(query) : () => ALL_WORDS;
    /** @type {Map<string, number>} */
    const turns = new Map();
    const found = [];
    let total = 0;
    for (const entry of entries) {
      const rank = kind && (entry.kind !== kind || entry.name !== query) ? null : rankOf(entry);
      if (rank === null) continue;
      total += Number(rank < NEAR);
      const turn = turns.get(rank + entry.kind) ?? 0;
      turns.set(rank + entry.kind, turn + 1);
      if (turn < MOST_SHOWN) found.push({ entry, rank, turn: Math.floor(turn / TURN) });
    }
    found.sort((a, b) => a.rank - b.rank || a.turn - b.turn);
    const best = found.slice(0, Math.min(total || Infinity, MOST_SHOWN)).map(({ entry }) => entry);
    const narrow = total > best.length ? "; more words narrow them down" : "";
    const none = best.length
      ? "Nothing has all these words. These come closest."
      : "Nothing has these words.";
    return { best, summary: total ? counted(total, "result") + narrow : none };
  }

  /**
   * Shows what `input` finds in the list that it controls.
   * @param {HTMLInputElement} input
   * @param {() => Promise<Entry[]>} load
   * @param {() => string | null} typed what to look for, or null to show nothing
   */
  function attach(input, load, typed) {
    const list = /** @type {HTMLElement} */ (
      document.getElementById(input.getAttribute("aria-controls") ?? "")
    );
    const [popup, status] = /** @type {HTMLElement[]} */ ([
      list.parentElement,
      list.nextElementSibling,
    ]);
    let selected = 0;
    let answered = Promise.resolve();

    /** @param {number} to */
    function select(to) {
      const options = [...list.children];
      selected = (to + options.length) % options.length || 0;
      options.forEach((option, at) => (option.ariaSelected = String(at === selected)));
      options[selected]?.scrollIntoView({ block: "nearest" });
      input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    }

    /** @param {boolean} open */
    function setOpen(open) {
      popup.hidden = !open;
      input.ariaExpanded = String(open);
    }

    async function update() {
      const { best, summary } = await load().then(
        (entries) => find(entries, typed() ?? ""),
        (error) => ({ best: [], summary: cidash.complaint(error) }),
      );
      list.replaceChildren(
        ...best.map(({ kind, title, detail, href }, at) =>
          element(
            "a",
            {
              id: `${list.id}-${at}`,
              role: "option",
              tabindex: "-1",
              href: cidash.root + cidash.lasting(href),
            },
            element("small", {}, kind),
            element("span", {}, title),
            element("small", {}, detail),
          ),
        ),
      );
      list.hidden = !best.length;
      status.textContent = summary;
      setOpen(typed() !== null && document.activeElement === input);
      select(0);
    }

    for (const type of ["focus", "input"])
      input.addEventListener(type, () => (answered = update()));
    input.addEventListener("keydown", (event) => {
      if (event.key === "ArrowDown") select(selected + 1);
      else if (event.key === "ArrowUp") select(selected - 1);
      else if (event.key === "Escape" && !popup.hidden) setOpen(false);
      else if (event.key === "Enter")
        answered.then(() => popup.hidden || list.querySelectorAll("a")[selected]?.click());
      else return;
      event.preventDefault();
    });
    list.addEventListener("click", () => setOpen(false));
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, ({ target }) => {
        if (!popup.parentElement?.contains(/** @type {Node} */ (target))) setOpen(false);
      });
    }
  }

  /** A row of the list of runs, or one of Compare's choices. @param {any} row @returns {Entry} */
  function entryOfRun({ run, whole_commit: commit, url }) {
    const facts = [run.dated, run.branch, run.commit?.name, run.state.word, run.title];
    return {
      kind: "Run",
      title: `${run.workflow.name} ${run.name}`,
      name: run.whole_name,
      detail: facts.filter(Boolean).join(" · "),
      suite: run.workflow.name,
      words: [run.whole_name, run.day, run.branch, run.state.word, run.title, run.pull || ""].join(
        " ",
      ),
      href:
        run.href ??
        `runs.html?runs.text=${encodeURIComponent(`${run.workflow.name} ${run.whole_name}`)}`,
      commit,
      url,
    };
  }

  /** @param {any} row @returns {Entry} */
  function entryOfTest({ test, whole_suite: suite, file, state }) {
    return {
      kind: "Test",
      title: test.name,
      detail: [test.suite, state.word].filter(Boolean).join(" · "),
      suite: suite ?? "",
      words: file,
      href: test.href,
    };
  }

  /** @returns {Promise<Entry[]>} */
  function loadEntries() {
    const same = (/** @type {Entry} */ entry) => entry;
    const sources = Object.entries({
      names: same,
      tests: entryOfTest,
      runs: entryOfRun,
      errors: same,
    });
    return cidash.read(async (load, files) => {
      const parts = sources.flatMap(([name, entryOf]) =>
        files[name].map(async (_, at) => (await load(name, at)).rows.map(entryOf)),
      );
      return (await Promise.all(parts)).flat();
    });
  }

  const input = document.getElementById("search");
  if (input instanceof HTMLInputElement) {
    /** @type {Promise<Entry[]> | null} */
    let entries = null;
    const load = () =>
      (entries ??= loadEntries().catch((error) => {
        entries = null;
        throw error;
      }));
    attach(input, load, () => input.value.trim() || null);
    document.addEventListener("keydown", (event) => {
      const typing = /** @type {Element} */ (event.target).matches("input[type=search], select");
      if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      input.select();
      input.focus();
    });
  }
  return { attach, entryOfRun };
})();
