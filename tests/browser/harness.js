// One browser for all tests. Every page that a test opens must stay free of problems.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchBrowser } from "./launch.js";
import { WIDE, openPage, visit } from "./support.js";

let browser;
let shared;
after(() => browser?.close());

async function openTab(file, options) {
  browser ??= await launchBrowser();
  return openPage(browser, file, options);
}

/**
 * Opens the page for the length of the test, which fails on a console error or a request. A new tab
 * costs more than most tests, so they share one unless they are `alone` or need other
 * settings than a size.
 * Problems that match `tolerates` do not count.
 */
export async function open(
  test,
  file,
  { fragment = "", viewport = WIDE, tolerates, alone, ...settings } = {},
) {
  let tab = shared;
  if (alone || Object.keys(settings).length > 0) {
    tab = await openTab(file, { fragment, viewport, ...settings });
    test.after(() => tab.page.close());
  } else if (tab) {
    const { width, height } = tab.page.viewportSize();
    if (width !== viewport.width || height !== viewport.height)
      await tab.page.setViewportSize(viewport);
    await visit(tab.page, file, fragment);
  } else {
    tab = shared = await openTab(file, { fragment, viewport });
  }
  test.after(() =>
    assert.deepEqual(
      tab.problems.splice(0).filter((problem) => !tolerates?.test(problem)),
      [],
    ),
  );
  return tab.page;
}
