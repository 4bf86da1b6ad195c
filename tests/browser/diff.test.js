// The page of a comparison.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open } from "./harness.js";
import {
  assertShows,
  capture,
  factsIn,
  inferlap,
  scratchPath,
  showView,
  tableRows,
} from "./support.js";
import { deepNetwork, writeCapture } from "./synthetic.js";

/** Five runs of the layers, each with up to 1% of noise. */
function runsOf(layers) {
  return [0, 1, 2, 3, 4].map((run) => {
    const noisy = layers.map((layer, i) => ({
      ...layer,
      nanoseconds: (n) =>
        Math.round(layer.nanoseconds() * (1 + ((run * 31 + i * 17 + n * 7) % 11) / 1000)),
    }));
    return writeCapture(noisy, 8);
  });
}

function diffPage(words) {
  const file = scratchPath("diff.html");
  fs.writeFileSync(file, inferlap("diff", ...words, "--format", "html"));
  return file;
}

test("verdicts, distributions and colours are those of the comparison", async (t) => {
  const base = deepNetwork(4).map((layer) => ({ ...layer, nanoseconds: () => 100_000 }));
  const changed = [...base, { ...base[0], name: "extra", inputs: [19], nanoseconds: () => 100 }];
  changed[6] = { ...base[6], nanoseconds: () => 200_000 };
  changed[11] = { ...base[11], nanoseconds: () => 50_000 };
  const words = ["--base", ...runsOf(base), "--new", ...runsOf(changed)];
  const { verdict, layers } = JSON.parse(inferlap("diff", ...words, "--format", "json"));
  const page = await open(t, diffPage(words));
  assert.equal(verdict, "regression");
  assert.match(
    await page.getByRole("region", { name: "Verdict" }).textContent(),
    /^Regression.*block1\/conv3x3/,
  );
  assert.equal(
    await page.getByRole("region", { name: "Whole inference" }).locator("rect").count(),
    2,
  );

  await showView(page, "Layers");
  const rows = await tableRows(page);
  assert.equal(rows.length, 21);
  for (const row of rows) {
    const layer = layers.find(({ name }) => name === row.Layer);
    assert.equal(row.Verdict, layer.verdict === "same" ? "unchanged" : layer.verdict);
    if (layer.change === null) continue;
    assert.ok(Math.abs(parseFloat(row.Change) - 100 * layer.measured_change) <= 0.5);
    if (layer.basis !== "corrected") assert.equal(row.Corrected, "");
    else assert.ok(Math.abs(parseFloat(row.Corrected) - 100 * layer.change) <= 0.5);
  }
  assert.equal(await page.locator("tbody .base").count(), 20);
  assert.equal(await page.locator("tbody .new").count(), 21);

  await showView(page, "Graph");
  const titles = (verdictClass) => page.locator(`.node.${verdictClass} .title`).allTextContents();
  assert.deepEqual(await titles("change-slower"), [base[6].name]);
  assert.deepEqual(await titles("change-faster"), [base[11].name]);
  assert.deepEqual(await titles("change-added"), ["extra"]);
  await page.locator(".node.change-faster").click();
  const facts = await factsIn(page.locator(".inspector"));
  assertShows(facts["New median"].replace(/\.\d/, ""), 50_250);
});

const overviewText = (page) => page.getByRole("main").textContent();

test("it says all that the terminal says, and names no folder", async (t) => {
  const base = deepNetwork(4).map((layer) => ({ ...layer, nanoseconds: () => 100_000 }));
  const changed = base.with(6, { ...base[6], nanoseconds: () => 115_000 });
  const words = [runsOf(base)[0], runsOf(changed)[1], "--ignore", base[2].name];
  const file = diffPage(words);
  const text = await overviewText(await open(t, file));
  const terminal = inferlap("diff", ...words).replace(/\s+/g, " ");
  for (const pattern of [
    /The times are.*?out\./,
    /These may be slower.*?\)\./,
    /These layers are ignored.*?\./,
    /One run.*?\./,
  ]) {
    assert.ok(text.includes(terminal.match(pattern)[0]), String(pattern));
  }
  assert.ok(!fs.readFileSync(file, "utf8").includes(path.dirname(words[0])));
});

test("it opens on the network that failed, and lists a fallback", async (t) => {
  const join = (...contents) => {
    const file = scratchPath("joined.bin");
    fs.writeFileSync(file, contents.join(""), "latin1");
    return file;
  };
  const [first, second] = ["names", "mobile"].map((name) =>
    fs.readFileSync(capture(name), "latin1"),
  );
  const file = diffPage([join(first, second.replaceAll("CpuRef", "CpuAcc")), join(first, second)]);
  const changes = (await open(t, file)).getByRole("region", { name: "Largest changes" });
  assert.match(await changes.textContent(), /block\d\/expand.*?fell back/);
});

test("it claims no changes where nothing was compared", async (t) => {
  const page = await open(t, diffPage([capture("mobile"), capture("counters")]));
  assert.match(await overviewText(page), /nothing was compared/);
  assert.doesNotMatch(await overviewText(page), /Largest changes/);
});

test("awkward names stay text, on a narrow window too", async (t) => {
  const file = diffPage([capture("names"), capture("names")]);
  const page = await open(t, file, { viewport: { width: 380, height: 700 }, fragment: "layer=11" });
  for (const view of ["Overview", "Layers", "Graph"]) {
    await showView(page, view);
    assert.equal(await page.locator(".inspector h2").textContent(), "</script><b>bold</b>");
    assert.equal(await page.locator("b").count(), 0);
    assert.ok(
      await page.getByRole("main").evaluate((main) => main.scrollWidth <= main.clientWidth),
    );
  }
});
