// Search over tests, jobs, runs, commits and errors. The index is loaded when the box is first used.
"use strict";

(() => {
  const { element } = cidash;
  const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const [popup, list, count] = ["found", "results", "result-count"].map(
    (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
  );
  if (!input) return;

  const MOST_SHOWN = 30;

  /** @typedef {{kind: string, title: string, detail: string, href: string, key?: string, name: string, text: string}} Entry */

  /** @type {Promise<Entry[]> | undefined} */
  let index;
  let selected = 0;

  /** @returns {Promise<Entry[]>} */
  async function loadIndex() {
    const { files } = await cidash.load("data/search.js");
    const parts = await Promise.all(files.map(cidash.load));
    return parts.flatMap(({ kind, entries }) =>
      entries
        .filter((/** @type {string[]} */ entry) => entry[2])
        .map((/** @type {string[]} */ [title, detail, href, more, key]) => ({
          kind,
          title,
          detail,
          href,
          key,
          name: title.toLowerCase(),
          text: `${detail}.${title} ${detail}::${title} ${more ?? ""}`.toLowerCase(),
        })),
    );
  }

  /**
   * Entries that hold every word: exact names, then names that start with the query, names that
   * hold it, and the rest. Within each of those the kinds take turns, so that none hides another.
   * @param {Entry[]} entries @param {string} query
   */
  function find(entries, query) {
    const words = query.split(/\s+/);
    const keys = new Set();
    /** @type {Map<string, number>} */
    const turns = new Map();
    const found = [];
    let total = 0;
    for (const entry of entries) {
      if (!words.every((word) => entry.text.includes(word)) || keys.has(entry.key)) continue;
      if (entry.key) keys.add(entry.key);
      total++;
      const at = entry.name.indexOf(query);
      const rank = entry.name === query ? 0 : at === 0 ? 1 : at > 0 ? 2 : 3;
      const turn = turns.get(rank + entry.kind) ?? 0;
      turns.set(rank + entry.kind, turn + 1);
      if (turn < MOST_SHOWN) found.push({ entry, order: rank * MOST_SHOWN + Math.floor(turn / 5) });
    }
    found.sort((a, b) => a.order - b.order);
    return { total, best: found.slice(0, MOST_SHOWN).map(({ entry }) => entry) };
  }

  /** @param {number} to */
  function select(to) {
    const options = [...list.children];
    selected = (to + options.length) % options.length || 0;
    options.forEach((option, at) => {
      option.ariaSelected = String(at === selected);
    });
    options[selected]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
  }

  /** @param {boolean} open */
  function setOpen(open) {
    popup.hidden = !open;
    input.ariaExpanded = String(open);
  }

  async function update() {
    const entries = await (index ??= loadIndex());
    const query = input.value.trim().toLowerCase();
    setOpen(query !== "");
    if (!query) return;
    const { total, best } = find(entries, query);
    list.replaceChildren(
      ...best.map((entry, at) =>
        element(
          "a",
          { id: `result-${at}`, role: "option", tabindex: "-1", href: cidash.root + entry.href },
          element("small", {}, entry.kind),
          element("span", {}, entry.title),
          element("small", {}, entry.detail),
        ),
      ),
    );
    count.textContent = total
      ? cidash.counted(total, "result") +
        (total > best.length ? "; more words narrow them down" : "")
      : "No test, job, commit or error has these words.";
    select(0);
  }

  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  input.addEventListener("keydown", (event) => {
    const option = list.children[selected];
    if (event.key === "ArrowDown") select(selected + 1);
    else if (event.key === "ArrowUp") select(selected - 1);
    else if (event.key === "Enter" && !popup.hidden && option instanceof HTMLElement)
      option.click();
    else if (event.key === "Escape" && !popup.hidden) setOpen(false);
    else return;
    event.preventDefault();
  });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, (event) => {
      if (!(/** @type {Element} */ (event.target).closest(".search"))) setOpen(false);
    });
  }
  document.addEventListener("keydown", (event) => {
    const typing = /** @type {Element} */ (event.target).matches("input[type=search], select");
    if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.select();
    input.focus();
  });
})();
