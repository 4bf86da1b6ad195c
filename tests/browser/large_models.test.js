// Models of real size: long names, and a graph of two thousand layers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";
import {
  capture,
  details,
  drag,
  pageOf,
  painted,
  press,
  selectedName,
  tableRows,
} from "./support.js";
import { deepNetwork, longNamedNetwork, writeCapture } from "./synthetic.js";

const large = pageOf(writeCapture(longNamedNetwork(12, 14), 1));
const titles = (page) => page.locator(".node .title").allTextContents();
const current = (page) => page.locator(".node[aria-current] .title").textContent();

test("long names show the parts that differ", async (t) => {
  const file = pageOf(writeCapture(longNamedNetwork(5, 1), 1));
  const page = await open(t, file, { fragment: "view=layers&sort=order&layer=39" });
  const rows = (await tableRows(page)).map((row) => row.Layer);
  assert.match(
    await details(page).locator(".whole-name").textContent(),
    /^Stateful.*conv_3.*depthwise\/Conv2D$/,
  );
  await press(page, "4");
  for (const names of [rows, await titles(page)]) {
    assert.equal(new Set(names).size, 60);
    assert.match(names[39], /^….*3.*depthwise.*Conv/);
  }
});

test("2,016 layers open as their twelve blocks, which open, fold and are searched", async (t) => {
  const page = await open(t, large, { fragment: "view=graph" });
  assert.deepEqual(
    await titles(page),
    Array.from({ length: 12 }, (_, i) => `…expanded_conv_${i}`),
  );
  await press(page, "Home", "ArrowDown");
  // Each of its 14 units has 12 layers of 2 µs and 0 to 1.1 µs more.
  assert.equal(await page.locator(".inspector .figure strong").first().textContent(), "428 µs");
  await press(page, "Enter");
  assert.equal((await titles(page)).length, 11 + 14);
  await press(page, "Backspace");
  assert.deepEqual([(await titles(page)).length, await current(page)], [12, "…expanded_conv_1"]);

  await page.getByRole("searchbox").fill("conv_7/unit_9/squeeze");
  assert.equal(await page.locator(".node:not(.dimmed) .title").textContent(), "…expanded_conv_7");
  await press(page, "Enter", "Enter", "Enter");
  assert.equal(await page.locator(".tally").textContent(), "3 of 3");
  assert.match(await current(page), /7.*9.*Relu6/);
});

test("the overview's tree adds up each module, and opens it", async (t) => {
  const page = await open(t, large);
  const rows = page.getByRole("region", { name: "Time by module" }).locator(".bar-row");
  const cellsOf = (row) => rows.nth(row).locator(".name, .number").allTextContents();
  // The last block has 14 units of 12 layers, which take 12 µs and 0 to 1.1 µs more.
  assert.deepEqual(await cellsOf(0), ["…expanded_conv_11", "2.11 ms", "14.8%"]);
  await rows.first().dispatchEvent("click");
  assert.deepEqual([await rows.count(), await cellsOf(1)], [12 + 14, ["unit_0", "151 µs", "1.1%"]]);
});

test("Fit fits all of 2,016 layers, even in a small window", async (t) => {
  const page = await open(t, large, {
    fragment: "view=graph&fold=0&zoom=0",
    viewport: { width: 420, height: 740 },
  });
  assert.equal(await page.locator(".node").count(), 2016);
  const fits = (e) => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight;
  assert.ok(await page.locator(".graph-scroller").evaluate(fits));
});

test("the keys follow the graph's edges, and take its other branches", async (t) => {
  const page = await open(t, pageOf(writeCapture(deepNetwork(2), 1)), {
    fragment: "view=graph&layer=0",
  });
  const walk = [
    ["ArrowDown", "conv3x3"],
    ["ArrowDown", "concat"],
    ["ArrowUp", "pool"],
    ["ArrowLeft", "conv3x3"],
    ["ArrowUp", "expand"],
  ];
  for (const [key, name] of walk) {
    await page.keyboard.press(key);
    assert.equal(await selectedName(page), `block0/${name}`);
  }
});

test("a drag selects nothing, and the first click moves nothing", async (t) => {
  const page = await open(t, pageOf(capture("mobile")), { fragment: "view=graph&zoom=1.5" });
  const node = page.locator(".node .title").nth(10);
  const start = await node.boundingBox();
  await drag(page, [start.x + 90, start.y + 20], [start.x + 30, start.y + 20]);
  const dragged = await node.boundingBox();
  assert.deepEqual([await details(page).count(), Math.round(start.x - dragged.x)], [0, 60]);
  await page.mouse.click(dragged.x + 20, dragged.y + 5);
  await painted(page);
  assert.deepEqual([await details(page).count(), await node.boundingBox()], [1, dragged]);
});
