// Draws test.html?id=… with the template and the data that a test's own page has.
"use strict";

cidash.drawing(async () => {
  const id = cidash.recall("id");
  const found = await cidash.read(async (load, files) => {
    if (!/^[0-9a-f]{14}$/.test(id)) return null;
    const directory = await load("test-ids", parseInt(id, 16) % files["test-ids"].length);
    const place = directory.places[directory.ids.indexOf(id)];
    if (place === undefined) return null;
    const [{ tests }, theme] = await Promise.all([
      load("test-pages", Math.floor(place / directory.tests_per_file)),
      load("templates"),
    ]);
    return { test: tests[place % directory.tests_per_file], theme };
  });
  document.querySelector("[data-slot=missing]")?.toggleAttribute("hidden", found !== null);
  if (!found) return;

  const page = fill(found.theme, "test.html", found.test);
  cidash.enliven(page);
  tables.enliven(page);
  document.querySelector("main")?.replaceChildren(page);
  document.title = document.title.replace("Test", () => found.test.heading);
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
});
