// What the browser tests share: running inferlap, and opening its pages from disk.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const INFERLAP = path.resolve(ROOT, process.env.INFERLAP_BUILD ?? "build", "inferlap");

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "inferlap-browser-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
let scratchFiles = 0;

export const scratchPath = (name) => path.join(scratch, `${scratchFiles++}-${name}`);
export const capture = (name) => path.join(ROOT, "fixtures/captures", `${name}.bin`);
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

export const summary = (...words) => JSON.parse(inferlap("summary", ...words, "--format", "json"));

/** Writes the page of an input, and returns its path. */
export function pageOf(...words) {
  return inferlap("view", ...words, "-o", scratchPath("page.html"), "--no-open").trim();
}

export function launchBrowser() {
  const folders = process.env.PATH.split(path.delimiter);
  const executablePath =
    process.env.CHROMIUM ??
    ["chromium", "chromium-browser", "google-chrome"]
      .flatMap((name) => folders.map((folder) => path.join(folder, name)))
      .find((candidate) => fs.existsSync(candidate));
  assert.ok(executablePath, "Chromium is not on PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a page from disk. `problems` gathers its errors, warnings and requests. */
export async function openPage(browser, file, { fragment = "", ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.setDefaultTimeout(20_000);
  const url = pathToFileURL(file).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(message.text());
  });
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== url) problems.push(`request for ${request.url()}`);
  });
  await page.goto(`${url}#${fragment}`);
  await painted(page);
  return { page, problems };
}

/** Waits until all that was asked for has been painted. */
export function painted(page) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return page.evaluate(frame).then(() => page.evaluate(frame));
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
