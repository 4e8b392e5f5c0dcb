// Sorting and filters, kept in the URL. A card with data-filters="status axis" gets a text box and
// a menu for each name, whose choices are what its rows have in data-status and data-axis.
"use strict";

/**
 * A card's rows: its own elements, or for a long list the data behind them.
 * @typedef {object} Rows
 * @property {any[]} rows
 * @property {(row: any) => string} text
 * @property {(name: string) => (row: any) => string[]} facet the values that a menu filters by
 * @property {(heading: HTMLTableCellElement) => (row: any) => number | string | null} column
 * @property {(rows: any[], isSorted: boolean, isFirst: boolean) => void} show
 */

/* exported tables */
const tables = (() => {
  const { element, recall, remember } = cidash;
  const collator = new Intl.Collator("en", { numeric: true });

  /** With fewer rows, a filter would only be in the way. */
  const LEAST_ROWS = 4;

  /** @param {Rows} source @param {string} name @param {string} key its name in the URL */
  function menuFor(source, name, key) {
    const valuesOf = source.facet(name);
    const values = new Set(source.rows.flatMap(valuesOf));
    const [first] = values;
    const isChoice = source.rows.some((row) => !valuesOf(row).includes(first)) || values.size > 1;
    if (recall(key)) values.add(recall(key));
    else if (!values.size || !isChoice) return [];
    const label = name === "axis" ? "axis value" : name;
    const options = [...values].sort(collator.compare).map((value) => new Option(value, value));
    const attributes = { name: key, "data-name": name, "aria-label": `Filter by ${label}` };
    return [element("select", attributes, new Option(`Any ${label}`, ""), ...options)];
  }

  /** @param {HTMLElement} card @param {string} id @param {Rows} source */
  function addFilters(card, id, source) {
    const names = card.dataset.filters?.split(" ").filter(Boolean);
    if (!names || (source.rows.length < LEAST_ROWS && !location.search.includes(`${id}.`)))
      return [];
    const attributes = {
      name: `${id}.text`,
      placeholder: "Filter",
      "aria-label": "Filter by text",
    };
    const filters = [
      element("input", { type: "search", ...attributes }),
      ...names.flatMap((name) => menuFor(source, name, `${id}.${name}`)),
    ];
    for (const filter of filters) filter.value = recall(filter.name);
    card.querySelector("header")?.append(element("div", { class: "filters" }, ...filters));
    return filters;
  }

  /** @param {any[]} rows @param {Rows} source @param {HTMLInputElement | HTMLSelectElement} filter */
  function filtered(rows, source, { value, dataset }) {
    if (!value) return rows;
    const valuesOf = dataset.name && source.facet(dataset.name);
    if (valuesOf) return rows.filter((row) => valuesOf(row).includes(value));
    const words = value.toLowerCase().split(/[\s.:/#]+/);
    return rows.filter((row) => {
      const text = source.text(row).toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }

  /** Unknown comes last either way. @param {Rows} source @param {HTMLTableCellElement} heading @param {boolean} down */
  function sorted(source, heading, down) {
    const keyOf = source.column(heading);
    const keyed = source.rows.map((row) => ({ row, key: keyOf(row) }));
    keyed.sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const order = typeof a === "number" ? a - Number(b) : collator.compare(a, String(b));
      return down ? -order : order;
    });
    return keyed.map(({ row }) => row);
  }

  /** @param {HTMLElement} card */
  function tableOf(card) {
    const table = card.querySelector(":scope > .scroll > table, .rest table");
    return /** @type {HTMLTableElement | null} */ (table);
  }

  /** Gives a card its filters and sorting. @param {HTMLElement} card @param {string} id @param {Rows} source */
  function control(card, id, source) {
    const table = tableOf(card);
    const isSortable = table && !("plain" in table.dataset) && source.rows.length > 1;
    const headings = [...(isSortable ? table.rows[0].cells : [])].filter(
      (heading) => !heading.matches(".timeline"),
    );
    const nameOf = (/** @type {Element} */ heading) =>
      heading.textContent.toLowerCase().replace(/\W+/g, "-");
    const filters = addFilters(card, id, source);
    const note = element("p", { class: "more", role: "status", hidden: "" });
    if (filters.length) card.append(note);
    let ordered = source.rows;

    function sort() {
      const order = recall(`${id}.sort`);
      const down = order.startsWith("-");
      for (const heading of headings) {
        const isChosen = nameOf(heading) === order.slice(Number(down));
        heading.ariaSort = !isChosen ? null : down ? "descending" : "ascending";
        if (isChosen) ordered = sorted(source, heading, down);
      }
    }

    function show(isFirst = false) {
      const rows = filters.reduce((left, filter) => filtered(left, source, filter), ordered);
      const [count, all] = [rows, ordered].map(({ length }) => length.toLocaleString("en"));
      note.hidden = rows.length === ordered.length;
      note.textContent = `The filter matches ${rows.length ? count : "none"} of these ${all}.`;
      source.show(rows, ordered !== source.rows, isFirst);
    }

    for (const filter of filters) {
      filter.oninput = () => {
        remember(filter.name, filter.value);
        show();
      };
    }
    for (const heading of headings) {
      const button = element("button", { type: "button" }, ...heading.childNodes);
      heading.append(button);
      button.onclick = () => {
        const down = heading.ariaSort ? heading.ariaSort === "ascending" : heading.matches(".n");
        remember(`${id}.sort`, (down ? "-" : "") + nameOf(heading));
        sort();
        show();
      };
    }
    sort();
    show(true);
  }

  /** A number, a text, or null for unknown. @param {HTMLTableCellElement} cell */
  function sortKey(cell) {
    const value = cell.dataset.value;
    if (value !== undefined) return value === "" ? null : Number(value);
    return cell.matches(".n") ? null : cell.textContent.trim() || null;
  }

  /** @param {HTMLElement} card @returns {Rows} */
  function ownRows(card) {
    const rows = /** @type {HTMLElement[]} */ ([
      ...(tableOf(card)?.tBodies[0].rows ?? card.querySelectorAll(":scope > .items > li")),
    ]);
    return {
      rows,
      text: (row) => row.textContent,
      facet: (name) => (row) => (row.dataset[name] ?? "").split("\t").filter(Boolean),
      column: (heading) => (row) => sortKey(row.cells[heading.cellIndex]),
      show(shown, isSorted) {
        const kept = new Set(shown);
        for (const row of rows) row.hidden = !kept.has(row);
        if (isSorted) rows[0].parentElement?.append(...shown);
      },
    };
  }

  /**
   * CommonMark has no tables, so those of job summaries arrive as lines of a paragraph.
   * @param {Element} paragraph
   */
  function restoreTable(paragraph) {
    if (!/^\|.*\n\|[ :|-]*-[ :|-]*\n/.test(paragraph.textContent)) return;
    const table = element("table");
    let row = table.createTHead().insertRow();
    const body = table.createTBody();
    for (const node of [...paragraph.childNodes]) {
      if (node.nodeName === "BR") {
        row = body.insertRow();
      } else if (node instanceof Text) {
        node.data.split("|").forEach((text, at) => {
          if (at) row.append(element(row.rowIndex ? "td" : "th"));
          row.lastElementChild?.append(text);
        });
      } else {
        row.lastElementChild?.append(node);
      }
    }
    body.deleteRow(0);
    for (const { lastElementChild: last } of table.rows) {
      if (!last?.textContent.trim()) last?.remove();
    }
    paragraph.replaceWith(element("div", { class: "scroll", tabindex: "0" }, table));
  }

  /** Call again for what a script adds to the page. @param {ParentNode} scope */
  function enliven(scope) {
    scope.querySelectorAll(".prose p").forEach(restoreTable);
    scope.querySelectorAll("section").forEach((card, index) => {
      if (!card.dataset.rows) control(card, card.id || String(index), ownRows(card));
    });
  }

  enliven(document);
  return { control, enliven };
})();
