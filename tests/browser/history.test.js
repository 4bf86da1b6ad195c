// The page of a history.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { open } from "./harness.js";
import { assertShows, factsIn, inferlap, scratchPath, showView, tableRows } from "./support.js";

const AWKWARD = '</script><img src=x onerror="alert(1)">';

/** Writes three inferences as ONNX Runtime does, with a layer for each time. */
function writeProfile(microseconds) {
  const event = (cat, name, ts, dur, args) => ({
    cat,
    pid: 1,
    tid: 1,
    dur,
    ts,
    ph: "X",
    name,
    args,
  });
  const events = [0, 1e6, 2e6].flatMap((start) => {
    let now = start;
    const layers = microseconds.map((time, i) => {
      const args = { op_name: "Conv", node_index: `${i}`, provider: "CPUExecutionProvider" };
      return event("Node", `layer${i}_kernel_time`, (now += time) - time + 1, time, args);
    });
    return [...layers, event("Session", "model_run", start, now - start + 2, {})];
  });
  const file = scratchPath("profile.json");
  fs.writeFileSync(file, JSON.stringify(events));
  return file;
}

/** Four builds of three runs. From the third on, one layer takes twice as long. */
function history() {
  const store = scratchPath("history.db");
  for (const build of [0, 1, 2, 3]) {
    const runs = [0, 1, 2].map((run) => {
      const timeOf = (_, i) => (i === 6 && build >= 2 ? 2000 : 1000) + ((run * 31 + i * 17) % 11);
      return writeProfile(Array.from({ length: 20 }, timeOf));
    });
    const details = ["--link", `https://example.com/${build}`, "--label", `note=${AWKWARD}`];
    const id = build === 3 ? AWKWARD : `b${build}`;
    inferlap("history", "add", store, "--build", id, ...details, ...runs);
  }
  const file = scratchPath("history.html");
  inferlap("history", "show", store, "-o", file);
  const document = JSON.parse(inferlap("history", "show", store, "--format", "json"));
  return { file, document, slow: "layer6" };
}

test("a layer's plot has its runs, its change and a link to each build", async (t) => {
  const { file, document, slow } = history();
  const page = await open(t, file);
  const row = page.getByRole("region", { name: "Changes" }).getByRole("row", { name: slow });
  assert.equal(await row.getByRole("link").getAttribute("href"), "https://example.com/2");
  const cells = await row.getByRole("cell").allTextContents();
  assertShows(cells[5], document.changes.at(-1).after_ns);

  const plot = page.getByRole("region", { name: slow, exact: true });
  const dots = (await plot.locator(".dots").getAttribute("d")).match(/[\d.]+ [\d.]+/g);
  const [xs, ys] = [0, 1].map((axis) => dots.map((dot) => Number(dot.split(" ")[axis])));
  assert.deepEqual([dots.length, new Set(xs).size], [12, 4]);
  assert.ok(Math.max(...ys.slice(6)) < Math.min(...ys.slice(0, 6)) - 50);
  const mark = parseFloat((await plot.locator(".changed path").getAttribute("d")).slice(1));
  assert.ok(xs[5] < mark && mark < xs[6]);
  assert.equal(await plot.locator(".changed text").textContent(), cells[3]);

  const area = plot.getByRole("group");
  await area.click({ position: { x: xs[0], y: 60 } });
  assert.equal(await plot.getByRole("link").getAttribute("href"), "https://example.com/0");
  await area.press("End");
  assert.equal(await plot.getByRole("link").textContent(), AWKWARD);
  await area.hover({ position: { x: xs[11], y: 60 } });
  const facts = await factsIn(page.getByRole("tooltip"));
  assertShows(facts.Measured, document.layers[6].measured_ns[3]);
  assert.equal(facts.note, AWKWARD);

  await showView(page, "Layers");
  const [first] = await tableRows(page);
  assert.deepEqual([first.Layer, first.Changed, first["Last change"]], [slow, cells[3], "b2"]);
  await page.locator("table.layers tbody tr").first().click();
  await page.getByRole("complementary").locator(".dots").waitFor();

  await showView(page, "Plots");
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator("main figure").count(), document.layers.length);
  await showView(page, "Builds");
  assert.equal(await page.getByRole("main").getByRole("link").count(), 4);
  assert.equal(await page.locator("img").count(), 0);
});
