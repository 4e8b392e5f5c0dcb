// Draws data with the site's own templates, which cidash has parsed (script_templates.c).
"use strict";

/**
 * @typedef {string | {partial: string} | {kind: string, path: string[], inner: Tag[]}} Tag
 * @typedef {{templates: Record<string, Tag[]>, site: object}} Theme
 */

/* exported fill */
const fill = (() => {
  const escape = (/** @type {string} */ text) =>
    text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

  const isMap = (/** @type {unknown} */ value) => value?.constructor === Object;

  /** @param {string[]} path @param {any[]} scopes innermost first */
  function resolve(path, scopes) {
    const scope = path.length
      ? scopes.find((map) => isMap(map) && Object.hasOwn(map, path[0]))
      : scopes[0];
    return path.reduce((value, key) => value?.[key], scope);
  }

  /** @param {Theme} theme @param {Tag[]} tags @param {any[]} scopes @returns {string} */
  function render(theme, tags, scopes) {
    const pieces = tags.map((tag) => {
      if (typeof tag === "string") return tag;
      if ("partial" in tag) return render(theme, theme.templates[tag.partial], scopes);
      const value = resolve(tag.path, scopes);
      if (tag.kind === "raw") return value ?? "";
      if (tag.kind === "escaped") return escape(String(value ?? ""));
      const items = Array.isArray(value) ? value : value ? [value] : [];
      if (tag.kind === "inverted") return items.length ? "" : render(theme, tag.inner, scopes);
      return items.map((item) => render(theme, tag.inner, [item, ...scopes])).join("");
    });
    return pieces.join("");
  }

  /** @param {Theme} theme @param {string} name @param {object} data */
  return (theme, name, data) => {
    const holder = document.createElement("template");
    // eslint-disable-next-line no-restricted-properties -- the values in it were escaped above
    holder.innerHTML = render(theme, theme.templates[name], [data, { root: "", site: theme.site }]);
    return document.importNode(holder.content, true);
  };
})();
