// What the page says is true: lost data, causes, measurements, and figures that agree.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open } from "./harness.js";
import {
  assertShows,
  capture,
  details,
  drag,
  expected,
  factsIn,
  inferlap,
  pageOf,
  press,
  report,
  scratchPath,
  tableRows,
} from "./support.js";
import { writeGpuReport } from "./synthetic.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });

/** How many pixels of one line of the canvas have that colour of the style sheet. */
function countPixels(canvas, y, colour) {
  return canvas.evaluate(
    (element, [line, name]) => {
      const wanted = getComputedStyle(element).getPropertyValue(`--${name}`);
      const { data } = element.getContext("2d").getImageData(0, line, element.width, 1);
      const hexAt = (x) =>
        [0, 1, 2].map((i) => data[4 * x + i].toString(16).padStart(2, "0")).join("");
      return Array.from({ length: element.width }).filter((_, x) => `#${hexAt(x)}` === wanted)
        .length;
    },
    [y, colour],
  );
}

test("lost inferences are marked where they were lost, in the timeline and in latency", async (t) => {
  // 238 of 400 inferences arrived, and the gap is about two fifths of the run.
  const page = await open(t, pageOf(capture("dropped")), { fragment: "view=timeline&search=lost" });
  for (const [key, selector, y] of [
    ["2", "canvas.tracks", 500],
    ["5", "canvas.latency", 16],
  ]) {
    await press(page, key);
    const [, count] = /about (\d+) inferences were lost: [\d.]+ ms/.exec(
      await page.getByRole("main").textContent(),
    );
    assert.ok(Math.abs(count - 162) < 40, count);
    const tinted = await countPixels(page.locator(selector), y, "warm-wash");
    assert.ok(tinted > 350 && tinted < 600, `${tinted} pixels`);
  }
  await press(page, "2", "/", "Enter");
  assert.match(await page.locator(".status strong").textContent(), /^about \d+ inferences lost$/);
});

test("time between layers is a cause like any other", async (t) => {
  const page = await open(t, pageOf(capture("mobile")), { fragment: "view=latency&inference=1" });
  const { layers, inference_durations_ns: inferences } = expected("mobile").networks[0];
  const gaps = inferences.map((time, i) =>
    layers.reduce((rest, layer) => rest - layer.durations_ns[i], time),
  );
  const usual = gaps.slice(1).sort((a, b) => a - b)[4];
  const [name, , added, whole] = await region(page, "Inference 1")
    .locator(".bar-row")
    .first()
    .locator("> *")
    .allTextContents();
  assert.equal(name, "between layers");
  assertShows(added, gaps[1] - usual);
  assertShows(whole, gaps[1]);
});

test("a measurement stops at the labels", async (t) => {
  const fragment = "view=timeline&from=100000000&to=157000000";
  const page = await open(t, pageOf(capture("mobile")), { fragment });
  const { x, y, width } = await page.locator("canvas.tracks").boundingBox();
  await drag(page, [x + width - 3, y + 10], [x + 5, y + 10]);
  assert.equal(await page.locator(".status strong").textContent(), "Measured 57.0 ms");
});

test("searching for a GPU layer finds its kernels too, and one median shows", async (t) => {
  const page = await open(t, pageOf(writeGpuReport()), {
    fragment: "view=timeline&search=softmax_1",
  });
  await press(page, "/", "Enter");
  const status = await factsIn(page.locator(".status"));
  assert.deepEqual(
    [status.Duration, status["Its kernels"], status.Median],
    ["10.0 µs", "5.00 ms", undefined],
  );
  assert.equal(await details(page).locator(".figure strong").first().textContent(), "5.00 ms");
  await press(page, "Enter");
  assert.equal(await page.locator(".status strong").textContent(), "softmax_norm");
  assert.equal(await page.locator(".tally").textContent(), "2 of 2");
});

test("an unfinished inference is drawn and explained", async (t) => {
  const page = await open(t, pageOf(capture("aborted")), { fragment: "view=latency&inference=1" });
  assert.match(await region(page, "Each inference").textContent(), /never finished/);
  assert.match(await region(page, "Inference 1").textContent(), /Its end is not in the profile/);
});

test("groups are those of the chosen network, and a long warm-up hides no names", async (t) => {
  const page = await open(t, pageOf(capture("two-threads")), { fragment: "network=1" });
  const { layers } = expected("two-threads").networks[1];
  const warm = layers.flatMap((layer) => layer.durations_ns.slice(1));
  const shown = await region(page, "Time by back end").locator(".number").first().textContent();
  assertShows(shown, warm.reduce((sum, time) => sum + time) / 4);

  await open(t, pageOf(capture("mobile"), "--warmup", "20"));
  assert.doesNotMatch(await page.getByRole("main").textContent(), /names no back ends/);
});

test("a stream and a repeated layer have one name everywhere", async (t) => {
  const joined = scratchPath("joined.bin");
  fs.writeFileSync(
    joined,
    Buffer.concat(["simple", "names"].map((name) => fs.readFileSync(capture(name)))),
  );
  const page = await open(t, pageOf(joined), {
    fragment: "view=layers&sort=order&network=1&layer=2",
  });
  assert.equal((await tableRows(page))[2].Layer, "relu #2");
  assert.equal(await details(page).locator("h2").textContent(), "relu #2");
  assert.match(inferlap("export", joined, "-o", "-", "--format", "folded"), /;relu #2 /);
  const { rows } = await page.evaluate(
    () => JSON.parse(document.getElementById("data").textContent).timeline,
  );
  assert.match(rows.at(-1).group, /, stream 1$/);
  assert.match(await page.locator(".masthead option").last().textContent(), /^network 1:/);
});

test("a page names its inputs' files, and not their folders", () => {
  // The second report is cut off, so that a diagnostic speaks of it.
  const cut = scratchPath("cut.json");
  fs.writeFileSync(cut, fs.readFileSync(report("mobile.json")).subarray(0, -3000));
  const text = fs.readFileSync(pageOf(capture("mobile"), "--report", cut), "utf8");
  assert.ok(text.includes("mobile.bin"));
  for (const file of [capture("mobile"), cut]) assert.ok(!text.includes(path.dirname(file)), file);
});
