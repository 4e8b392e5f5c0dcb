// Writes docs/screenshot.png: the top of the Overview of sample-logs/. Run it with `npm run screenshot`.
import path from "node:path";
import { ROOT, buildSite, launch, openTab, serve } from "./harness.js";

const browser = await launch();
const { page } = await openTab(browser, await serve(buildSite()), {
  deviceScaleFactor: 1.5,
  viewport: { width: 1400, height: 700 },
});
// The sample is from April 2025, and would be called out of date.
await page.clock.setFixedTime("2025-04-30T08:00:00Z");
await page.goto("index.html");
await page.screenshot({ path: path.join(ROOT, "docs", "screenshot.png") });
await browser.close();
