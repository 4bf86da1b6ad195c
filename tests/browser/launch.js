// Starts the browser that TEST_BROWSER names, without the parts that the tests have no use for.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium, firefox } from "playwright-core";

export const IN_FIREFOX = process.env.TEST_BROWSER === "firefox";

const FIREFOX_PREFERENCES = {
  // Fewer processes and threads.
  "fission.autostart": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "extensions.webextensions.remote": false,
  "network.process.enabled": false,
  "media.rdd-process.enabled": false,
  "browser.newtab.preload": false,
  "remote.events.async.enabled": false,
  // Fewer frames.
  "layout.frame_rate": 20,
  "ui.prefersReducedMotion": 1,
  // No record of the pages that were visited.
  "browser.sessionhistory.max_total_viewers": 0,
  "browser.sessionstore.debug.no_auto_updates": true,
  "places.history.enabled": false,
  // None of the features that look at every page as it loads.
  "browser.chrome.site_icons": false,
  "browser.translations.enable": false,
  "extensions.formautofill.addresses.supported": "off",
  "extensions.formautofill.creditCards.supported": "off",
  "extensions.webcompat.enable_interventions": false,
  "extensions.webcompat.enable_shims": false,
  "reader.parse-on-load.enabled": false,
  // A page lives for a second, which repays neither optimised code nor frequent collections.
  "javascript.options.ion": false,
  "javascript.options.asyncstack": false,
  "javascript.options.gc_delay": 60_000,
  "javascript.options.mem.gc_allocation_threshold_mb": 300,
  "javascript.options.mem.nursery.min_kb": 16_384,
};

// Redrawing only a part shades curves a little differently, which would fail comparisons.
const CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-partial-raster"];
// These save a process, the optimising compilers, and a new compositor for each page.
const LIGHT_CHROMIUM_FLAGS = [
  "--in-process-gpu",
  "--js-flags=--no-opt --no-maglev",
  "--disable-features=RenderDocument,PaintHolding",
];

/** The program that the variable names, or else the first of those names on PATH. */
function findProgram(variable, names) {
  const folders = process.env.PATH.split(path.delimiter);
  const found =
    process.env[variable] ??
    names
      .flatMap((name) => folders.map((folder) => path.join(folder, name)))
      .find((candidate) => fs.existsSync(candidate));
  assert.ok(found, `${names[0]} is not on PATH; install it, or set ${variable}`);
  return found;
}

/** A benchmark asks for Chromium `asUsersHaveIt`. Tests get the lightest that there is. */
export function launchBrowser({ asUsersHaveIt = false } = {}) {
  if (IN_FIREFOX) {
    return firefox.launch({
      executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
      channel: "moz-firefox", // This drives an ordinary Firefox, through WebDriver BiDi.
      args: ["--kiosk"], // There is then no toolbar to draw.
      firefoxUserPrefs: FIREFOX_PREFERENCES,
    });
  }
  const whole = ["chromium", "chromium-browser", "google-chrome"];
  // The headless shell has no window to draw, and so takes half the time.
  const names = asUsersHaveIt ? whole : ["chromium-headless-shell", ...whole];
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", names),
    args: asUsersHaveIt ? CHROMIUM_FLAGS : [...CHROMIUM_FLAGS, ...LIGHT_CHROMIUM_FLAGS],
  });
}
