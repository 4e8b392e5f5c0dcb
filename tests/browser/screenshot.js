// Writes docs/screenshot.png: the Overview of sample-logs/. Run it with `npm run screenshot`.
import path from "node:path";
import { ROOT, buildSite, launch, openTab, serve } from "./harness.js";

const browser = await launch();
const { page } = await openTab(browser, await serve(buildSite()), { deviceScaleFactor: 1.5 });
await page.goto("index.html");
await page.screenshot({ path: path.join(ROOT, "docs", "screenshot.png"), fullPage: true });
await browser.close();
