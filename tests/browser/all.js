// Runs every file of tests in this one process, so that they share one browser.
import fs from "node:fs";
import { describe } from "node:test";
import "./harness.js";

// One suite around them keeps the browser open while the next file loads.
describe(process.env.TEST_BROWSER ?? "chromium", async () => {
  for (const file of fs.readdirSync(new URL(".", import.meta.url)).sort()) {
    if (file.endsWith(".test.js")) await import(`./${file}`);
  }
});
