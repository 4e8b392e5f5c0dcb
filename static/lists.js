// Filters, sorts and pages all runs or all tests. The rows come from the data that the card's id
// names, and are drawn with the page's own template.
"use strict";

cidash.drawing(async () => {
  const { recall, remember } = cidash;
  const card = document.querySelector("[data-rows]");
  if (!(card instanceof HTMLElement)) return;
  const [theme, parts] = await cidash.read((load, files) =>
    Promise.all([load("templates"), Promise.all(files[card.id].map((_, at) => load(card.id, at)))]),
  );
  const size = Number(card.dataset.pageSize);
  const key = `${card.id}.page`;

  /** Gives a function that takes a value such as "run.state.word" from a row. @param {string} path */
  function reader(path = "") {
    const keys = path.split(".");
    return (/** @type {any} */ row) => keys.reduce((value, name) => value?.[name], row) ?? null;
  }
  const groupOf = reader(card.dataset.group);
  const texts = (card.dataset.text ?? "").split(" ").map(reader);

  /** @param {object[]} rows @param {boolean} isSorted @param {number} wanted */
  const showPage = (rows, isSorted, wanted) => {
    const total = Math.max(1, Math.ceil(rows.length / size));
    const number = Math.max(1, Math.min(Math.floor(wanted) || 1, total));
    remember(key, number === Number(card.dataset.page) ? "" : String(number));
    const items = rows.slice((number - 1) * size, number * size).map((row, at, shown) => ({
      ...row,
      starts_group: !isSorted && groupOf(row) !== groupOf(shown[at - 1]),
    }));
    const address = (/** @type {number} */ to) =>
      to > 0 && to <= total && cidash.addressWith(key, String(to));
    const page = fill(theme, `${card.id}.html`, {
      ...parts[0],
      [card.dataset.rows ?? ""]: items,
      is_sorted: isSorted,
      pager: total > 1 && {
        number,
        total,
        previous: address(number - 1),
        next: address(number + 1),
      },
    });
    cidash.enliven(page);
    card.querySelector("tbody")?.replaceWith(...page.querySelectorAll("tbody"));
    document.querySelector(".pager")?.remove();
    card.after(...page.querySelectorAll(".pager"));
  };

  tables.control(card, card.id, {
    rows: parts.flatMap((/** @type {any} */ part) => part.rows),
    text: (row) => texts.map((read) => read(row)).join(" "),
    facet: (name) => {
      const read = reader(card.dataset[name]);
      return (row) => [read(row) ?? []].flat();
    },
    column: (heading) => reader(heading.dataset.sort),
    show: (rows, isSorted, isFirst) =>
      showPage(rows, isSorted, isFirst ? Number(recall(key) || card.dataset.page) : 1),
  });
});
