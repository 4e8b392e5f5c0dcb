// For the pages that a script fills: their templates, and the words for a duration.
"use strict";

/* exported fill */
const fill = {
  /**
   * The elements within `scope` by their data-slot.
   * @param {ParentNode} scope
   * @returns {Record<string, HTMLElement>}
   */
  slots(scope) {
    return Object.fromEntries(
      [...scope.querySelectorAll("[data-slot]")].map((slot) => [
        slot.getAttribute("data-slot"),
        slot,
      ]),
    );
  },

  /** Appends a copy of a <template> and returns its slots. @param {HTMLElement} parent @param {string} id */
  add(parent, id) {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
    const copy = document.importNode(template.content, true);
    const slots = fill.slots(copy);
    parent.append(copy);
    return slots;
  },

  /** @param {number} seconds */
  duration(seconds) {
    const whole = Math.round(seconds);
    const pair = (
      /** @type {number} */ count,
      /** @type {string} */ large,
      /** @type {string} */ small,
    ) => `${Math.floor(count / 60)}${large} ${String(count % 60).padStart(2, "0")}${small}`;
    if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
    if (whole < 60) return `${Number(seconds.toFixed(1))} s`;
    return whole < 3600 ? pair(whole, "m", "s") : pair(Math.round(whole / 60), "h", "m");
  },
};
