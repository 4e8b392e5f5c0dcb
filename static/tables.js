// Sorting and filters, kept in the URL. A card with data-filters="status axis" gets a text box and
// a menu for each name, whose choices are what its rows have in data-status and data-axis.
"use strict";

(() => {
  const { element, recall, remember } = cidash;
  const collator = new Intl.Collator("en", { numeric: true });

  /** With fewer rows, a filter would only be in the way. */
  const LEAST_ROWS = 4;

  /** @param {HTMLElement} row @param {string} name */
  function valuesOf(row, name) {
    return (row.dataset[name] ?? "").split("\t").filter(Boolean);
  }

  /** @param {HTMLElement[]} rows @param {string} name @param {string} key its name in the URL */
  function menuFor(rows, name, key) {
    const values = new Set(rows.flatMap((row) => valuesOf(row, name)));
    if (recall(key)) values.add(recall(key));
    else if (values.size < 2) return [];
    const label = name === "axis" ? "axis value" : name;
    const options = [...values].sort(collator.compare).map((value) => new Option(value, value));
    return [
      element(
        "select",
        { name: key, "data-name": name, "aria-label": `Filter by ${label}` },
        new Option(`Any ${label}`, ""),
        ...options,
      ),
    ];
  }

  /** @param {HTMLElement} row @param {HTMLInputElement | HTMLSelectElement} control */
  function passes(row, control) {
    if (!control.value) return true;
    if (control.dataset.name) return valuesOf(row, control.dataset.name).includes(control.value);
    const text = row.textContent.toLowerCase();
    return control.value
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word));
  }

  /** @param {HTMLElement} card @param {string} id */
  function addFilters(card, id) {
    const rows = /** @type {HTMLElement[]} */ ([
      ...card.querySelectorAll(":scope > .scroll tbody > tr, :scope > .items > li"),
    ]);
    if (rows.length < LEAST_ROWS) return;
    const names = (card.dataset.filters ?? "").split(" ").filter(Boolean);
    const controls = [
      element("input", {
        type: "search",
        name: `${id}.text`,
        placeholder: "Filter",
        "aria-label": "Filter by text",
      }),
      ...names.flatMap((name) => menuFor(rows, name, `${id}.${name}`)),
    ];
    const note = element("p", { class: "more", role: "status" });
    const apply = () => {
      for (const row of rows) row.hidden = !controls.every((control) => passes(row, control));
      const shown = rows.filter((row) => !row.hidden).length;
      note.hidden = shown === rows.length;
      note.textContent = `The filter matches ${shown || "none"} of these ${rows.length}.`;
    };
    for (const control of controls) {
      control.value = recall(control.name);
      control.oninput = () => {
        remember(control.name, control.value);
        apply();
      };
    }
    card.querySelector("header")?.append(element("div", { class: "filters" }, ...controls));
    card.append(note);
    apply();
  }

  /** A number, a text, or null for unknown. @param {HTMLTableCellElement} cell */
  function sortKey(cell) {
    const value = cell.dataset.value;
    if (value !== undefined) return value === "" ? null : Number(value);
    return cell.matches(".n") ? null : cell.textContent.trim() || null;
  }

  /** Unknown comes last either way. @param {HTMLTableElement} table @param {number} column @param {boolean} down */
  function sortRows(table, column, down) {
    const body = table.tBodies[0];
    const keyed = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[column]) }));
    keyed.sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const order = typeof a === "number" ? a - Number(b) : collator.compare(a, String(b));
      return down ? -order : order;
    });
    body.append(...keyed.map(({ row }) => row));
    for (const heading of table.rows[0].cells) {
      heading.ariaSort = heading.cellIndex !== column ? null : down ? "descending" : "ascending";
    }
  }

  /** @param {HTMLTableElement} table @param {string} key its name in the URL */
  function addSorting(table, key) {
    if (table.tBodies[0].rows.length < 2) return;
    for (const heading of table.rows[0].cells) {
      if (heading.matches(".timeline")) continue;
      const name = heading.textContent.toLowerCase().replace(/\W+/g, "-");
      const button = element("button", { type: "button" }, ...heading.childNodes);
      heading.append(button);
      button.onclick = () => {
        const down = heading.ariaSort ? heading.ariaSort === "ascending" : heading.matches(".n");
        remember(key, down ? `-${name}` : name);
        sortRows(table, heading.cellIndex, down);
      };
      if (recall(key).replace(/^-/, "") === name)
        sortRows(table, heading.cellIndex, recall(key).startsWith("-"));
    }
  }

  /** On a phone a row becomes a block, whose cells carry their headings. @param {HTMLTableElement} table */
  function labelCells(table) {
    const headings = [...table.rows[0].cells].map((heading) => heading.textContent);
    for (const row of table.tBodies[0].rows) {
      for (const cell of row.cells) cell.dataset.label = headings[cell.cellIndex];
    }
    table.classList.add("stacked");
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

  document.querySelectorAll(".prose p").forEach(restoreTable);
  document.querySelectorAll("section").forEach((card, index) => {
    const id = card.id || String(index);
    const table = /** @type {HTMLTableElement | null} */ (
      card.querySelector(":scope > .scroll > table, .rest table")
    );
    if (table && !table.matches(".grid")) labelCells(table);
    if (table && !("plain" in table.dataset)) addSorting(table, `${id}.sort`);
    if ("filters" in card.dataset) addFilters(card, id);
  });
})();
