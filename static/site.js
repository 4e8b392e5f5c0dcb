// What every page shares: the theme, loading data, the URL's state, tooltips and arrow keys.
// These are plain scripts rather than modules, since a browser loads no module from file://.
"use strict";

/* exported cidash */
const cidash = (() => {
  const html = document.documentElement;
  const root = html.dataset.root ?? "";
  html.classList.add("js");

  const MILLISECONDS_A_DAY = 86_400_000;

  /** @type {Map<string, (data: any) => void>} */
  const waiting = new Map();

  /**
   * Loads a file of data, which calls `receive`. Unlike fetch, this works from file:// too.
   * @param {string} path
   * @returns {Promise<any>}
   */
  function load(path) {
    return new Promise((resolve, reject) => {
      const earlier = waiting.get(path);
      waiting.set(path, (data) => {
        earlier?.(data);
        resolve(data);
      });
      const script = element("script", { src: root + path });
      script.onerror = () => reject(new Error(`cannot load ${path}`));
      document.head.append(script);
    });
  }

  /** @param {string} path @param {unknown} data */
  function receive(path, data) {
    waiting.get(path)?.(data);
    waiting.delete(path);
  }

  /**
   * Strings among the children become text, never markup.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {Record<string, string | null>} attributes @param {(Node | string)[]} children
   */
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== null) made.setAttribute(name, value);
    }
    made.append(...children);
    return made;
  }

  /** @param {string} name */
  function recall(name) {
    return new URLSearchParams(location.search).get(name) ?? "";
  }

  /** Keeps a value in the URL, or drops an empty one. @param {string} name @param {string} value */
  function remember(name, value) {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    history.replaceState(null, "", url);
  }

  /** @param {number} count @param {string} noun */
  function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  }

  /** Storage may be forbidden; the theme then lasts for one page. @param {string} [chosen] */
  function setTheme(chosen) {
    if (chosen) html.dataset.theme = chosen;
    try {
      if (chosen) localStorage.setItem("cidash-theme", chosen);
      html.dataset.theme = localStorage.getItem("cidash-theme") ?? "";
    } catch {
      // See above.
    }
  }

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    setTheme((html.dataset.theme || system) === "dark" ? "light" : "dark");
  }

  /** The link to the run in whose column a cell of a grid stands. @param {HTMLTableCellElement} cell */
  function runOf(cell) {
    return cell
      .closest("table")
      ?.querySelector(".runs")
      ?.children[cell.cellIndex].querySelector("a");
  }

  /** Takes over the browser's own tooltip, which would show too. @param {Element} target */
  function titleOf(target) {
    const inner = target.querySelector(":scope > title");
    const title = target.getAttribute("title") ?? inner?.textContent;
    if (title) target.setAttribute("data-tip", title);
    if (title && inner) target.setAttribute("aria-label", title);
    target.removeAttribute("title");
    inner?.remove();
    return target.getAttribute("data-tip") ?? "";
  }

  const GRID_CELL = ".grid tbody td:not(.verdict)";

  /** @param {Element} target */
  function tipText(target) {
    if (!(target instanceof HTMLTableCellElement)) return titleOf(target);
    const run = runOf(target);
    return [
      target.textContent,
      target.parentElement?.firstElementChild?.textContent,
      run && titleOf(run),
    ].join("\n");
  }

  /** @param {HTMLElement} tip @param {Event} event */
  function showTip(tip, event) {
    const target = /** @type {Element} */ (event.target).closest(
      `${GRID_CELL}, .runs a, .strip a, .chart a, .tile, .span`,
    );
    tip.hidden = !target;
    if (!target) return;
    tip.textContent = tipText(target);
    const box = (target.querySelector("circle") ?? target).getBoundingClientRect();
    const left = box.left + box.width / 2 - tip.offsetWidth / 2;
    const above = box.top - tip.offsetHeight - 8;
    tip.style.left = `${Math.max(4, Math.min(left, html.clientWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${above > 0 ? above : box.bottom + 8}px`;
  }

  /** @param {MouseEvent} event */
  function followCell(event) {
    const target = /** @type {Element} */ (event.target);
    if (target instanceof HTMLTableCellElement && target.matches(`${GRID_CELL}:not(.absent)`)) {
      runOf(target)?.click();
    }
  }

  /** A chart or a grid is one stop for the Tab key, and arrows move within it. @param {Element} group */
  function rove(group) {
    const links = /** @type {HTMLElement[]} */ ([...group.querySelectorAll("a[href]")]);
    links.forEach((link, index) => {
      link.tabIndex = index ? -1 : 0;
    });
    group.addEventListener("keydown", (event) => {
      const key = /** @type {KeyboardEvent} */ (event).key;
      const shown = links.filter((link) => !link.closest("[hidden]"));
      const at = shown.indexOf(/** @type {HTMLElement} */ (event.target));
      const to = {
        ArrowRight: at + 1,
        ArrowDown: at + 1,
        ArrowLeft: at - 1,
        ArrowUp: at - 1,
        Home: 0,
        End: shown.length - 1,
      }[key];
      if (to === undefined || !shown[to]) return;
      event.preventDefault();
      shown[to].focus();
    });
  }

  /** Without a clipboard, as on plain http, the command is left selected. @param {Element} command */
  function addCopyButton(command) {
    const button = element("button", { type: "button", class: "button" }, "Copy");
    button.ariaLive = "polite";
    button.onclick = async () => {
      try {
        await navigator.clipboard.writeText(command.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection()?.selectAllChildren(command);
        button.textContent = "Selected";
      }
    };
    button.onblur = () => (button.textContent = "Copy");
    const box = element("div", { class: "copyable" });
    command.replaceWith(box);
    box.append(command, button);
  }

  /**
   * A static page cannot know how old it is. Its notice stays hidden until `data-after-days` have
   * passed since the day in `data-since`.
   * @param {Element} notice
   */
  function showAge(notice) {
    const since = Date.parse(notice.getAttribute("data-since") ?? "");
    const days = Math.floor((Date.now() - since) / MILLISECONDS_A_DAY);
    notice.toggleAttribute("hidden", !(days >= Number(notice.getAttribute("data-after-days"))));
    notice.querySelector("[data-age]")?.replaceChildren(counted(days, "day"));
  }

  /** Call again for what a script adds to the page. @param {ParentNode} scope */
  function enliven(scope) {
    scope.querySelectorAll("[data-rove]").forEach(rove);
    scope.querySelectorAll("pre.command").forEach(addCopyButton);
    scope.querySelectorAll("[data-since]").forEach(showAge);
    scope.querySelectorAll(".newest").forEach((box) => {
      box.scrollLeft = box.scrollWidth;
    });
  }

  function keepMatrixView() {
    for (const choice of document.getElementsByName("view")) {
      if (!(choice instanceof HTMLInputElement)) continue;
      if (choice.value === recall("view")) choice.checked = true;
      choice.onchange = () => remember("view", choice.defaultChecked ? "" : choice.value);
    }
  }

  function start() {
    const tip = element("div", { class: "tip", "aria-hidden": "true", hidden: "" });
    document.querySelector("main")?.append(tip);
    document.addEventListener("pointerover", (event) => showTip(tip, event));
    document.addEventListener("focusin", (event) => showTip(tip, event));
    document.addEventListener(
      "scroll",
      () => {
        tip.hidden = true;
      },
      true,
    );
    document.addEventListener("keydown", (event) => {
      tip.hidden ||= event.key === "Escape";
    });
    document.addEventListener("click", followCell);
    document.getElementById("theme")?.addEventListener("click", switchTheme);
    const current = document.querySelector(".top [aria-current]");
    if (current instanceof HTMLElement)
      current.parentElement?.scrollTo(current.offsetLeft - html.clientWidth / 3, 0);
    keepMatrixView();
    enliven(document);
  }

  setTheme();
  document.addEventListener("DOMContentLoaded", start);
  return { root, load, receive, element, recall, remember, counted, enliven };
})();
