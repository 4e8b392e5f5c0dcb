// What every page shares: the theme, loading data, the URL's state, tooltips and arrow keys.
// These are plain scripts rather than modules, since a browser loads no module from file://.
"use strict";

/* exported cidash */
const cidash = (() => {
  const html = document.documentElement;
  const root = new URL(html.dataset.root || ".", location.href).href;
  html.classList.add("js");

  const MILLISECONDS_A_DAY = 86_400_000;
  const MOST_READINGS = 3;

  /** @type {WeakMap<object, unknown>} what each script of data gave to `receive` */
  const received = new WeakMap();
  /** @type {Map<string, Promise<any>>} by address */
  const loaded = new Map();

  /** @param {string} _path @param {unknown} data */
  function receive(_path, data) {
    received.set(document.currentScript ?? {}, data);
  }

  /** @param {string} base64 */
  function inflate(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).json();
  }

  /** The inverse of src/site/lookup/packing.c. @param {[unknown[], number[][]]} packed */
  function unpack([scalars, nodes]) {
    /** @type {any[]} */
    const made = [];
    const follow = (/** @type {number} */ reference) => {
      const at = Math.floor(reference / 3);
      return reference % 3 === 0 ? scalars[at] : reference % 3 === 1 ? made[at] : at;
    };
    for (const node of nodes) {
      const keys = follow(node[0]);
      const value = /** @type {any} */ (keys ? {} : []);
      for (let at = 1; at < node.length; at++)
        value[keys ? keys[at - 1] : at - 1] = follow(node[at]);
      made.push(value);
    }
    return made.at(-1);
  }

  /** A script, unlike fetch, loads from file:// too. @param {string} path @param {string} version */
  async function loadFile(path, version) {
    const script = element("script", { src: `${root}${path}?v=${version}` });
    await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
    try {
      const packed = /** @type {any} */ (received.get(script));
      return unpack(typeof packed === "string" ? await inflate(packed) : packed);
    } catch {
      throw new Error(`The file ${path} could not be loaded.`);
    }
  }

  /**
   * Runs `reading` on the data of one build. The index is never taken from a cache, and each other
   * file is asked for by the index's stamp. If the site was built again meanwhile, it starts over.
   * @template Result
   * @param {(load: (name: string, at?: number) => Promise<any>, files: Record<string, string[]>) => Promise<Result>} reading
   * @returns {Promise<Result>}
   */
  async function read(reading) {
    const loadIndex = () => loadFile("data/index.js", Math.random().toString(36).slice(2));
    let index = await loadIndex();
    for (let count = 0; count < MOST_READINGS; count++) {
      const { files, stamp } = index;
      const result = reading((name, at = 0) => {
        const address = `${files[name][at]}?${stamp}`;
        const file = loaded.get(address) ?? loadFile(files[name][at], stamp);
        loaded.set(address, file);
        file.catch(() => loaded.delete(address));
        return file;
      }, files);
      await Promise.allSettled([result]);
      index = await loadIndex();
      if (index.stamp === stamp) return result;
    }
    throw new Error("The site is being built again.");
  }

  /** What to tell the reader of an error. @param {unknown} error */
  function complaint(error) {
    return `${error instanceof Error ? error.message : error} Reload the page to try again.`;
  }

  /** Marks the page as busy during `draw`, and says so if that fails. @param {() => Promise<void>} draw */
  async function drawing(draw) {
    const main = /** @type {HTMLElement} */ (document.querySelector("main"));
    main.ariaBusy = "true";
    document.getElementById("complaint")?.remove();
    try {
      await draw();
    } catch (error) {
      const attributes = { id: "complaint", class: "banner failed", role: "alert" };
      (main.querySelector(".title") ?? main).after(element("p", attributes, complaint(error)));
    }
    main.ariaBusy = null;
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

  /** The page's address with this value, or without an empty one. @param {string} name @param {string} value */
  function addressWith(name, value) {
    const url = new URL(location.href);
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
    return url.href;
  }

  /** @param {string} name @param {string} value */
  function remember(name, value) {
    if (recall(name) !== value) history.replaceState(null, "", addressWith(name, value));
  }

  /** A test has a file only while there is something to say of it. @param {string} href */
  function lasting(href) {
    return href.replace(/^(\.\.\/)?tests\/([0-9a-f]{14})\.html/, "$1test.html?id=$2");
  }

  /** What the reader copies from the address bar must outlast a test's file. file:// forbids it. */
  function showLastingAddress() {
    const own = location.pathname.slice(new URL(root).pathname.length);
    if (lasting(own) === own || location.protocol === "file:") return;
    for (const link of document.querySelectorAll("a[href^='../']"))
      link.setAttribute("href", new URL(link.getAttribute("href") ?? "", location.href).href);
    const query = location.search.replace("?", "&");
    history.replaceState(null, "", root + lasting(own) + query + location.hash);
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

  /** The link to the run in whose column a cell of a grid, or a bar, stands. @param {Element} cell */
  function runOf(cell) {
    const column = [...(cell.parentElement?.children ?? [])].indexOf(cell);
    const heading = cell.closest("table")?.querySelector(".runs")?.children[column];
    return heading?.closest("a") ?? heading?.querySelector("a");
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

  const GRID_CELL = ":is(.grid tbody td:not(.verdict), .bars > i)";

  /** @param {Element} target */
  function tipText(target) {
    if (!target.matches(GRID_CELL)) return titleOf(target);
    const run = runOf(target);
    return [
      target.textContent,
      target.closest("tr")?.firstElementChild?.textContent,
      run && titleOf(run),
    ].join("\n");
  }

  /** @param {HTMLElement} tip @param {Element | null} near what the pointer or the focus is on */
  function showTip(tip, near) {
    const target = near?.closest(`${GRID_CELL}, .runs a, .strip a, .chart a, .tile, .span`);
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
    if (target.matches(`${GRID_CELL}:not(.absent)`)) runOf(target)?.click();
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
    for (const link of scope.querySelectorAll("a[href*='tests/']"))
      link.setAttribute("href", lasting(link.getAttribute("href") ?? ""));
  }

  function openTarget() {
    for (const message of document.querySelectorAll(":target details.message"))
      message.toggleAttribute("open", true);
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
    document.body.append(tip);
    /** @type {Element | null} */
    let latest = null;
    for (const type of ["pointerover", "focusin"])
      document.addEventListener(type, ({ target }) =>
        showTip(tip, (latest = /** @type {Element} */ (target))),
      );
    const follow = () =>
      tip.hidden || showTip(tip, latest?.matches(":hover, :focus") ? latest : null);
    document.addEventListener("scroll", follow, true);
    document.addEventListener("keydown", (event) => {
      tip.hidden ||= event.key === "Escape";
    });
    document.addEventListener("click", followCell);
    document.getElementById("theme")?.addEventListener("click", switchTheme);
    addEventListener("hashchange", openTarget);
    addEventListener("load", openTarget);
    keepMatrixView();
    enliven(document);
    showLastingAddress();
  }

  setTheme();
  document.addEventListener("DOMContentLoaded", start);
  return {
    root,
    receive,
    read,
    complaint,
    drawing,
    element,
    recall,
    addressWith,
    remember,
    lasting,
    counted,
    enliven,
  };
})();
