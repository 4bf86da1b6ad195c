// The timeline: what it paints, and what the pointer and the keys do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";
import {
  assertShows,
  capture,
  drag,
  expected,
  factsIn,
  fragmentWhen,
  pageOf,
  painted,
  summary,
} from "./support.js";
import { writeCapture } from "./synthetic.js";

// Ten inferences of 99 µs, one every 100 µs: "left" takes a third of each, and "right" the rest.
const REGULAR_END = 999_000;
const regular = pageOf(
  writeCapture(
    [
      { name: "left", backend: "CpuRef", inputs: [], nanoseconds: () => 33_000 },
      { name: "right", backend: "CpuRef", inputs: [0], nanoseconds: () => 66_000 },
    ],
    10,
  ),
);
// Where the timeline's parts are on its canvas, in a wide window.
const LABELS_WIDTH = 190;
const LAYERS_ROW_Y = 91;

/** The point of the window at that part of the visible time, in the row of layers. */
async function pointAt(page, fraction) {
  const box = await page.locator("canvas.tracks").boundingBox();
  return [box.x + LABELS_WIDTH + fraction * (box.width - LABELS_WIDTH - 10), box.y + LAYERS_ROW_Y];
}

/** Does something, and returns the range that the timeline then shows. */
async function rangeAfter(page, action) {
  const old = await fragmentWhen(page, () => true);
  await action();
  const { from, to } = await fragmentWhen(
    page,
    (now) => now.from !== old.from || now.to !== old.to,
  );
  return [Number(from ?? 0), Number(to ?? REGULAR_END)];
}

function assertNear(actual, wanted, tolerance) {
  assert.ok(
    actual.every((value, i) => Math.abs(value - wanted[i]) <= tolerance),
    `${actual} is not ${wanted}`,
  );
}

test("the arrow keys reach every execution of an inference, with its true duration", async (t) => {
  const page = await open(t, pageOf(capture("simple")), { fragment: "view=timeline" });
  const { layers, inference_durations_ns: inferences } = expected("simple").networks[0];
  const status = page.locator(".status");
  await page.locator(".tracks-scroller").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assertShows((await factsIn(status)).Duration, inferences[1]);
  await page.keyboard.press("ArrowDown");
  for (const layer of layers) {
    assert.equal(await status.locator("strong").textContent(), layer.name);
    assert.equal(await page.locator(".inspector h2").textContent(), layer.name);
    assertShows((await factsIn(status)).Duration, layer.durations_ns[1]);
    await page.keyboard.press("ArrowRight");
  }
});

test("spans are painted where they are, and as a crowd when they are too small", async (t) => {
  const coloursAt = (page, fractions) =>
    page.locator("canvas.tracks").evaluate(
      (canvas, [parts, left, y]) => {
        const style = getComputedStyle(canvas);
        return parts.map((part) => {
          const x = left + part * (canvas.width - left - 10);
          const rgb = [
            ...canvas
              .getContext("2d")
              .getImageData(x, y - 9, 1, 1)
              .data.slice(0, 3),
          ];
          const hex = `#${rgb.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
          return ["span-0", "span-1", "crowd"].find(
            (name) => style.getPropertyValue(`--${name}`) === hex,
          );
        });
      },
      [fractions, LABELS_WIDTH, LAYERS_ROW_Y],
    );
  const near = await open(t, regular, { fragment: "view=timeline&from=200000&to=300000" });
  assert.deepEqual(await coloursAt(near, [0.32, 0.34, 0.98, 0.995]), [
    "span-0",
    "span-1",
    "span-1",
    undefined,
  ]);
  const tiny = { name: "tiny", backend: "CpuRef", inputs: [], nanoseconds: () => 1000 };
  const far = await open(t, pageOf(writeCapture(Array(50).fill(tiny), 60)), {
    fragment: "view=timeline",
  });
  assert.deepEqual(await coloursAt(far, [0.1, 0.5, 0.9]), ["crowd", "crowd", "crowd"]);
});

test("the wheel, dragging, WASD and the minimap move the view", async (t) => {
  const page = await open(t, regular, { fragment: "view=timeline&from=400000&to=500000" });
  const press = (key) => rangeAfter(page, () => page.keyboard.press(key));
  assert.deepEqual(await press("d"), [415_000, 515_000]);
  assert.deepEqual(await press("a"), [400_000, 500_000]);
  assert.deepEqual(await press("s"), [380_000, 520_000]);
  assert.deepEqual(await press("w"), [400_000, 500_000]);

  const [quarter, middle] = [await pointAt(page, 0.25), await pointAt(page, 0.5)];
  assertNear(await rangeAfter(page, () => drag(page, middle, quarter)), [425_000, 525_000], 200);
  const [from, to] = await rangeAfter(page, () => page.mouse.wheel(0, -300));
  assert.ok(to - from < 60_000);
  assertNear([from + (to - from) / 4], [450_000], 300);

  assert.deepEqual(await press("0"), [0, REGULAR_END]);
  const y = (await page.locator("canvas.minimap").boundingBox()).y + 20;
  const marked = await rangeAfter(page, () => drag(page, [quarter[0], y], [middle[0], y]));
  assertNear(marked, [REGULAR_END / 4, REGULAR_END / 2], 1500);
});

test("the pointer describes a span, and measures with shift", async (t) => {
  const page = await open(t, regular, { fragment: "view=timeline&from=200000&to=300000" });
  await page.mouse.move(...(await pointAt(page, 0.5)));
  assert.deepEqual(await factsIn(page.getByRole("tooltip")), {
    Duration: "66.0 µs",
    Median: "66.0 µs",
    Start: "233 µs",
    Inference: "2",
    "Back end": "CpuRef",
  });
  await page.keyboard.down("Shift");
  await drag(page, await pointAt(page, 0.75), await pointAt(page, 0.25));
  await page.keyboard.up("Shift");
  const [, measured] = /^Measured (.*) µs$/.exec(
    await page.locator(".status strong").textContent(),
  );
  assertNear([measured], [50], 0.2);
});

test("the search counts its matches and steps through them", async (t) => {
  const page = await open(t, regular, { fragment: "view=timeline" });
  const search = page.getByRole("searchbox");
  await search.fill("RIGHT");
  assert.equal(await page.getByText("10 found").count(), 1);
  const starts = [];
  for (const key of ["Enter", "Enter", "Shift+Enter", "Shift+Enter"]) {
    await search.press(key);
    starts.push((await factsIn(page.locator(".status"))).Start);
  }
  assert.deepEqual(starts, ["33 µs", "133 µs", "33 µs", "933 µs"]);
});

test("counters have their names and units, in the overview and on the timeline", async (t) => {
  const page = await open(t, pageOf(capture("counters")));
  const { counters } = summary(capture("counters"));
  const rows = await page
    .getByRole("region", { name: "Counters" })
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  assert.deepEqual(
    rows.map((row) => row.slice(0, 2)),
    counters.map(({ name, unit }) => [name, unit ?? ""]),
  );
  const sums = Object.values(expected("counters").counter_samples).map(({ sum }) => sum);
  assert.deepEqual(
    rows.map((row) => Number(row.at(-1))),
    sums,
  );

  await page.keyboard.press("2");
  await painted(page);
  const [x, y] = await pointAt(page, 0.5);
  await page.mouse.move(x, y + 60);
  assert.equal(await page.getByRole("tooltip").locator("strong").textContent(), counters[0].name);
});

/** The colours down one column of the timeline's canvas, each by its name in the style sheet. */
function coloursDown(page, x, top, height) {
  return page.locator("canvas.tracks").evaluate(
    (canvas, box) => {
      const style = getComputedStyle(canvas);
      const [left, from, size] = box.map((length) => Math.round(length * devicePixelRatio));
      const { data } = canvas.getContext("2d").getImageData(left, from, 1, size);
      return Array.from({ length: size }, (_, y) => {
        const hex = [...data.slice(4 * y, 4 * y + 3)].map((b) => b.toString(16).padStart(2, "0"));
        const names = ["span-0", "span-1", "surface"];
        return names.find((name) => style.getPropertyValue(`--${name}`) === `#${hex.join("")}`);
      });
    },
    [x, top, height],
  );
}

function pageOfUnevenLayers() {
  // Each inference takes 100 µs. "left" takes twice as long in every tenth of the second half.
  const left = (number) => (number >= 2000 && number % 10 === 0 ? 66_000 : 33_000);
  const layers = [
    { name: "left", backend: "CpuRef", inputs: [], nanoseconds: left },
    { name: "right", backend: "CpuRef", inputs: [0], nanoseconds: (n) => 99_000 - left(n) },
  ];
  return pageOf(writeCapture(layers, 4000));
}
const uneven = pageOfUnevenLayers();

for (const deviceScaleFactor of [1, 2]) {
  test(`a layer's columns are as tall as their longest, at density ${deviceScaleFactor}`, async (t) => {
    const settings = deviceScaleFactor === 1 ? {} : { deviceScaleFactor };
    const page = await open(t, uneven, { fragment: "view=timeline", ...settings });
    assert.equal(await page.evaluate(() => devicePixelRatio), deviceScaleFactor);
    const heightAt = async (column) => {
      const colours = await coloursDown(page, LABELS_WIDTH + 6 * column + 2, 130, 26);
      return colours.filter((name) => name === "span-0").length / deviceScaleFactor;
    };
    assert.deepEqual([await heightAt(40), await heightAt(150)], [11, 22]);
  });
}

test("spans keep their layers and durations where the order of layers changes", async (t) => {
  // By inference, then by layer. A layer without a duration does not run.
  const durations = [
    [13, 14, 895],
    [896, 57_343, 57_344],
    [7, null, 2 ** 40],
    [null, 3, 4],
    [5, 6, 7],
  ];
  const layers = ["a", "b", "c"].map((name, i) => ({
    name,
    backend: "CpuRef",
    inputs: [],
    nanoseconds: (number) => durations[number][i],
  }));
  const page = await open(t, pageOf(writeCapture(layers, 5)), { fragment: "view=timeline" });
  const status = page.locator(".status");
  await page.locator(".tracks-scroller").focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  for (const [number, row] of durations.entries()) {
    for (const [i, duration] of row.entries()) {
      if (duration === null) continue;
      assert.equal(await status.locator("strong").textContent(), layers[i].name);
      const facts = await factsIn(status);
      assertShows(facts.Duration, duration);
      assert.equal(facts.Inference, String(number));
      await page.keyboard.press("ArrowRight");
    }
  }
});
