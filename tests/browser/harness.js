// One browser for a file of tests. Every page that a test opens must stay free of problems.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchBrowser, openPage } from "./support.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** Opens the page for the length of the test, which fails on a console error or a request. */
export async function open(test, file, options) {
  const { page, problems } = await openPage(browser, file, options);
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  return page;
}

/** For a test that looks at the problems itself. */
export const openUnchecked = (file) => openPage(browser, file);
