// What the browser tests share: running inferlap, and opening its pages from disk.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const INFERLAP = path.resolve(ROOT, process.env.INFERLAP_BUILD ?? "build", "inferlap");
export const WIDE = { width: 1400, height: 900 };
export const NARROW = { width: 420, height: 740 };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "inferlap-browser-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
let scratchFiles = 0;

export const scratchPath = (name) => path.join(scratch, `${scratchFiles++}-${name}`);
export const capture = (name) => path.join(ROOT, "fixtures/captures", `${name}.bin`);
export const fixture = (name) => path.join(ROOT, "fixtures", name);
export const report = (name) => path.join(ROOT, "fixtures/reports", name);

/** What an independent reader found in the capture. */
export function expected(name) {
  return JSON.parse(fs.readFileSync(capture(name).replace(/bin$/, "expected.json"), "utf8"));
}

/** Runs inferlap, which must not fail, and returns its output. A verdict is no failure. */
export function inferlap(...words) {
  const result = spawnSync(INFERLAP, words, { encoding: "utf8", maxBuffer: 1 << 28 });
  assert.ifError(result.error);
  assert.ok([0, 1, 3].includes(result.status), result.stderr);
  return result.stdout;
}

/** Calls `make` only once for each list of words, since many tests read the same inputs. */
function remembered(make) {
  const made = new Map();
  return (...words) => {
    const key = JSON.stringify(words);
    if (!made.has(key)) made.set(key, make(words));
    return made.get(key);
  };
}

const summaryText = remembered((words) => inferlap("summary", ...words, "--format", "json"));
export const summary = (...words) => JSON.parse(summaryText(...words));

/** Writes the page of an input, and returns its path. */
export const pageOf = remembered((words) =>
  inferlap("view", ...words, "-o", scratchPath("page.html"), "--no-open").trim(),
);

let visits = 0;

/** Loads the page afresh, as a link from elsewhere does. */
export async function visit(page, file, fragment) {
  await page.goto(`${pathToFileURL(file).href}?visit=${visits++}#${fragment}`);
  await painted(page);
}

/** Opens a page from disk in a new tab. `problems` gathers its errors and requests. */
export async function openPage(browser, file, { fragment = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: WIDE, ...options });
  page.setDefaultTimeout(20_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.isNavigationRequest()) problems.push(`request for ${request.url()}`);
  });
  await visit(page, file, fragment);
  return { page, problems };
}

/** Waits until all that was asked for has been painted. */
export function painted(page) {
  return page.evaluate(async () => {
    for (let frames = 0; frames < 2; frames++) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
  });
}

/** The state in the fragment, once it satisfies `isReady`. The page writes it after a pause. */
export async function fragmentWhen(page, isReady) {
  const read = (url) => Object.fromEntries(new URLSearchParams(new URL(url).hash.slice(1)));
  await page.waitForURL((url) => Boolean(isReady(read(url))));
  return read(page.url());
}

export async function showView(page, title) {
  await page.getByRole("navigation").getByRole("button", { name: title }).click();
  await painted(page);
}

/** The rows of the table of layers, each as an object from column title to text. */
export function tableRows(page) {
  return page.locator("table.layers").evaluate((table) => {
    const [titles, ...rows] = [...table.rows].map((row) =>
      [...row.cells].map((c) => c.textContent),
    );
    return rows.map((row) => Object.fromEntries(row.map((text, i) => [titles[i], text])));
  });
}

/** The labelled values in a tooltip, a status line or the details. */
export function factsIn(locator) {
  return locator
    .locator("dt")
    .evaluateAll((terms) =>
      Object.fromEntries(terms.map((term) => [term.textContent, term.nextSibling.textContent])),
    );
}

/** Requires that a text such as "9.21 ms" is the duration, rounded to the digits that it shows. */
export function assertShows(text, nanoseconds) {
  const [, number, decimals, unit] = /^\+?(-?\d+\.?(\d*)) (ns|µs|ms|s)$/.exec(text) ?? [];
  const size = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 }[unit];
  const error = Math.abs(number * size - nanoseconds);
  assert.ok(error <= 0.5001 * size * 10 ** -decimals?.length, `"${text}" is not ${nanoseconds} ns`);
}

/** The details of the selected layer. */
export const details = (page) => page.locator(".inspector[aria-label='Selected layer']");
export const selectedName = (page) => details(page).locator("h2").textContent();

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await painted(page);
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

/** Goes through the views by their keys, which is quicker than clicking. */
export async function visitViews(page, check) {
  const views = await page.locator("nav button").allTextContents();
  for (const [i, view] of views.entries()) {
    await press(page, String(i + 1));
    assert.equal(await page.locator("nav [aria-current=page]").textContent(), view);
    await check(view);
  }
  return views;
}
