// What other runtimes bring: nested layers, a device's streams, and profiles of averages.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { open } from "./harness.js";
import {
  assertShows,
  details,
  factsIn,
  fixture,
  pageOf,
  press,
  scratchPath,
  summary,
  tableRows,
  visitViews,
} from "./support.js";

const expectedOf = (name) => JSON.parse(fs.readFileSync(fixture(`${name}.expected.json`), "utf8"));
const statusTitle = (page) => page.locator(".status strong").textContent();

function writeJson(name, value) {
  const file = scratchPath(name);
  fs.writeFileSync(file, JSON.stringify(value));
  return file;
}

test("inner layers are under their parent in the table, the graph and the timeline", async (t) => {
  const file = fixture("onnxruntime/control-flow.json.gz");
  const page = await open(t, pageOf(file), { fragment: "view=layers&filter=then_act" });
  const rows = await tableRows(page);
  assert.deepEqual(
    rows.map((row) => row.Layer),
    ["loop", "choose", "then_act"],
  );
  const { layers } = summary(file).networks[0];
  for (const row of rows) assertShows(row.Median, layers[row.Order - 1].per_inference_ns);

  await press(page, "4");
  assert.match(await page.locator(".node", { hasText: "then_act" }).textContent(), /in choose$/);
  await press(page, "2", "ArrowRight", "ArrowDown", "ArrowRight");
  assert.equal(await statusTitle(page), "loop");
  await press(page, "ArrowDown");
  const inner = expectedOf("onnxruntime/control-flow").layers.find(({ parent }) => parent);
  assert.equal(await statusTitle(page), inner.name);
  assert.doesNotMatch(await page.locator("body").innerText(), /Arm NN|CpuRef|GpuAcc/);
});

test("an operator leads to its kernels on their stream, whose starts are measured", async (t) => {
  const file = fixture("pytorch/cuda-steps.json.gz");
  const page = await open(t, pageOf(file), { fragment: "view=timeline&inference=2&layer=1" });
  const layer = summary(file).networks[0].layers[1];
  assertShows(
    await details(page).locator(".figure strong").first().textContent(),
    layer.per_inference_ns,
  );
  const times = await details(page).locator(".bar-row .number").allTextContents();
  const kernels = layer.kernel_times.map((kernel) => kernel.per_inference_ns).sort((a, b) => b - a);
  assert.equal(times.length, kernels.length);
  kernels.forEach((time, i) => assertShows(times[i], time));
  assert.match(await details(page).textContent(), /\[128,3,224,224\] float/);

  await page.getByRole("searchbox").fill(layer.name);
  await press(page, "Enter");
  const kernel = await factsIn(page.locator(".status"));
  assert.deepEqual([kernel.Layer, kernel.Inference], [layer.name, "2"]);
  assert.doesNotMatch(await page.getByRole("main").textContent(), /placed/);
});

test("a profile of averages shows means and runs, and says why views are left out", async (t) => {
  const layers = [1, 3].map((mean) => ({
    name: `conv${mean}`,
    timeMs: 40 * mean,
    averageMs: mean,
    percentage: 25 * mean,
  }));
  const file = writeJson("profile.json", [{ count: 40 }, ...layers]);
  const page = await open(t, pageOf(file), { fragment: "layer=1" });
  assert.match(await page.locator(".masthead").textContent(), /averages of 40 inferences/);
  assert.match(
    await page.getByRole("main").textContent(),
    /only averages, so there is no timeline/,
  );
  const views = await visitViews(page, async (view) => {
    assert.doesNotMatch(await page.locator(".workspace").textContent(), /median|p90|percentile/i);
    if (view === "Layers")
      assert.deepEqual(
        (await tableRows(page)).map((row) => row.Mean),
        ["3.00 ms", "1.00 ms"],
      );
  });
  assert.deepEqual(views, ["Overview", "Layers", "Graph"]);
});

test("a layer that is slow for its size stands out, with its rate and its nodes", async (t) => {
  const words = [
    fixture("onnxruntime/odd-channels.json.gz"),
    "--model",
    fixture("onnxruntime/models/odd-channels.onnx.gz"),
  ];
  const page = await open(t, pageOf(...words));
  const slow = page.locator(".dot.slow");
  await slow.dispatchEvent("click");
  assert.match(await details(page).locator("h2").textContent(), /^block2\/depthwise/);
  const layer = summary(...words).networks[0].layers.find(({ name }) =>
    name.startsWith("block2/depthwise"),
  );
  const facts = await factsIn(details(page));
  assert.equal(facts["Multiply-accumulates"], layer.macs.toLocaleString("en-US"));
  assert.ok(Math.abs(facts["GMAC/s"] / (layer.macs / layer.per_inference_ns) - 1) < 0.01);
  assert.match(await details(page).textContent(), /Nodes in the modelblock2\/depthwise \(Conv\)/);
  const heights = await page
    .locator(`.dot.${/kind-\d/.exec(await slow.getAttribute("class"))}`)
    .evaluateAll((dots) => dots.map((dot) => parseFloat(dot.getAttribute("cy"))));
  assert.equal(parseFloat(await slow.getAttribute("cy")), Math.min(...heights));
});
