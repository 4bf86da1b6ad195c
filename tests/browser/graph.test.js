// The graph: its layout alone, and then in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NODE_HEIGHT, placeGraph, rankGraph } from "../../exporters/page/graph/layout.js";
import { open } from "./harness.js";
import { capture, pageOf, painted, summary } from "./support.js";
import { deepNetwork, writeCapture } from "./synthetic.js";

const WIDTH = 100;
const layOut = (inputs, height) =>
  placeGraph(
    rankGraph(
      inputs,
      inputs.map(() => WIDTH),
    ),
    height,
  );

function randomInputs(seed) {
  let state = seed;
  const below = (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
  return Array.from({ length: 60 }, (_, node) => [
    ...new Set(Array.from({ length: node && below(4) }, () => Math.max(0, node - 1 - below(9)))),
  ]);
}

test("every connection arrives, and no node lies on another or under an edge", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const inputs = randomInputs(seed);
    const { corners, edges } = layOut(inputs, seed % 2 ? 500 : Infinity);
    const arriving = inputs.map((_, node) => edges.filter((e) => e.to === node).map((e) => e.from));
    assert.deepEqual(arriving, inputs);
    const touched = (a, b) =>
      corners.filter(
        ({ x, y }) =>
          Math.max(a.x, b.x) > x &&
          Math.min(a.x, b.x) < x + WIDTH &&
          Math.max(a.y, b.y) > y &&
          Math.min(a.y, b.y) < y + NODE_HEIGHT,
      );
    for (const corner of corners) {
      assert.deepEqual(touched(corner, { x: corner.x + WIDTH, y: corner.y + NODE_HEIGHT }), [
        corner,
      ]);
    }
    for (const { points } of edges) {
      points
        .slice(1)
        .forEach((point, i) => assert.deepEqual(touched(points[i], point), [], `seed ${seed}`));
    }
  }
});

test("a cycle is laid out, and a hopeless tangle is refused", () => {
  assert.deepEqual(
    layOut([[2], [0, 1], [1]], Infinity).corners.map(({ y }) => y),
    [32, 92, 152],
  );
  const tangle = Array.from({ length: 2000 }, (_, i) => (i < 1000 ? [i - 1] : [i - 1, i - 1000]));
  tangle[0] = [];
  assert.equal(
    rankGraph(
      tangle,
      tangle.map(() => WIDTH),
    ),
    null,
  );
});

test("the costliest layer is the hottest, and a click shows its neighbours", async (t) => {
  const page = await open(t, pageOf(capture("mobile")), { fragment: "view=graph" });
  const { layers } = summary(capture("mobile")).networks[0];
  const [costliest] = [...layers].sort((a, b) => b.median_ns - a.median_ns);
  const node = (name) => page.locator(".node", { has: page.getByText(name, { exact: true }) });
  assert.equal(await node(costliest.name).getAttribute("class"), "node heat-6");
  assert.equal(await node("input").getAttribute("class"), "node heat-0");
  assert.equal(await page.locator(".backend-changes").count(), 0);
  await node("input").click();
  assert.deepEqual(await page.locator(".inspector .chip").allTextContents(), [layers[1].name]);
});

test("500 layers are readable, fit the window on request, and mark each change of back end", async (t) => {
  const layers = deepNetwork(100);
  const page = await open(t, pageOf(writeCapture(layers, 2)), { fragment: "view=graph&fold=0" });
  assert.deepEqual(
    await page.locator(".node .title").allTextContents(),
    layers.map(({ name }) => name),
  );
  assert.ok((await page.locator(".node .title").first().boundingBox()).height >= 11);
  // Each of the ten layers on CpuRef has two edges in and one out.
  assert.equal(
    (await page.locator(".backend-changes").getAttribute("d")).split("M").length - 1,
    30,
  );

  const scroller = page.locator(".graph-scroller");
  await scroller.press("End");
  const [last, window] = [
    await page.locator(".node").last().boundingBox(),
    await scroller.boundingBox(),
  ];
  assert.ok(last.x > window.x && last.x + last.width < window.x + window.width);
  await scroller.press("0");
  await painted(page);
  assert.ok(
    await scroller.evaluate(
      (e) => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight,
    ),
  );
});
