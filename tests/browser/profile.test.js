// The page of a capture or a report: its frame, overview, table and latency.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";
import { open } from "./harness.js";
import { IN_FIREFOX } from "./launch.js";
import {
  assertShows,
  capture,
  details,
  expected,
  factsIn,
  fragmentWhen,
  pageOf,
  report,
  scratchPath,
  selectedName,
  showView,
  summary,
  tableRows,
  visitViews,
} from "./support.js";
import { writeCapture, writeGpuReport } from "./synthetic.js";

const mobile = pageOf(capture("mobile"));

const figureText = (page, name) =>
  page.getByRole("main").getByRole("group", { name }).locator("strong").textContent();

for (const [kind, words] of [
  ["a capture", [capture("mobile")]],
  ["a capture with its warm-up", [capture("mobile"), "--warmup", "0"]],
  ["a report", [report("mobile.json")]],
]) {
  test(`the numbers of ${kind} are those of summary`, async (t) => {
    const page = await open(t, pageOf(...words));
    const { networks, findings } = summary(...words);
    const { inferences, layers } = networks[0];
    assertShows(await figureText(page, "Median inference"), inferences.median_ns);
    assertShows(await figureText(page, "90th percentile"), inferences.p90_ns);
    assertShows(await figureText(page, "Deviation"), inferences.stddev_ns);
    const shownFindings = await page.getByRole("region", { name: "Findings" }).textContent();
    for (const { message } of findings) assert.ok(shownFindings.includes(message), message);

    await showView(page, "Layers");
    const rows = await tableRows(page);
    assert.equal(rows.length, layers.length);
    for (const row of rows) {
      const layer = layers[row.Order - 1];
      assert.deepEqual(
        [row.Layer.replace(/ #\d+$/, ""), row["Back end"]],
        [layer.name, layer.backend ?? ""],
      );
      assertShows(row.Median, layer.per_inference_ns);
      assertShows(row.p90, layer.p90_ns);
      assertShows(row.Slowest, layer.max_ns);
    }
    assert.equal(await page.locator("tbody .histogram").count(), layers.length);
  });
}

test("the table sorts, filters and follows the keyboard", async (t) => {
  const page = await open(t, mobile, { fragment: "view=layers" });
  const { layers } = summary(capture("mobile")).networks[0];
  const names = async () => (await tableRows(page)).map((row) => row.Layer);
  const fastestFirst = [...layers].sort((a, b) => a.max_ns - b.max_ns).map((layer) => layer.name);
  await page.getByRole("button", { name: "Slowest" }).click();
  assert.deepEqual(await names(), [...fastestFirst].reverse());
  await page.keyboard.press("Enter");
  assert.deepEqual(await names(), fastestFirst);

  await page.keyboard.press("/");
  await page.keyboard.type("DEPTH");
  const depthwise = fastestFirst.filter((name) => name.includes("depthwise"));
  assert.deepEqual(await names(), depthwise);
  await page.getByRole("group", { name: "Table of layers" }).focus();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowUp");
  assert.equal(await selectedName(page), depthwise.at(-2));
});

test("views share one selection, which the fragment keeps", async (t) => {
  const page = await open(t, mobile);
  const row = page.getByRole("region", { name: "Costliest layers" }).getByRole("button").nth(2);
  const name = await row.locator(".name").textContent();
  await row.click();
  await page.getByRole("button", { name: "Show in graph" }).click();
  assert.equal(await page.locator(".node[aria-current] .title").textContent(), name);
  await showView(page, "Layers");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();

  await fragmentWhen(page, (state) => state.theme === "dark");
  await page.reload();
  assert.equal(await page.locator("tr[aria-current] .name").textContent(), name);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await page.goBack();
  assert.equal(await page.locator(".node[aria-current] .title").textContent(), name);
  await page.keyboard.press("Escape");
  assert.equal(await details(page).count(), 0);
});

test("a fragment that names nothing falls back to what there is", async (t) => {
  const fragment =
    "view=no&network=7&layer=0.5&inference=-4&from=9e99&to=x&zoom=-1&sort=%&theme=red";
  const page = await open(t, mobile, { fragment });
  await visitViews(page, async () => assert.equal(await details(page).count(), 0));
});

test("awkward names show as text in every view", async (t) => {
  const page = await open(t, pageOf(capture("names")), {
    fragment: "view=layers&sort=order&layer=11",
  });
  const names = (await tableRows(page)).map((row) => row.Layer);
  expected("names").networks[0].layers.forEach(({ name }, i) => {
    if (name !== "<Unnamed>") assert.equal(names[i], i === 2 ? "relu #2" : name);
  });
  await visitViews(page, async (view) => {
    assert.equal(await selectedName(page), "</script><b>bold</b>");
    assert.equal(await page.locator("b").count(), 0);
    if (view === "Graph")
      assert.deepEqual(await page.locator(".node .title").allTextContents(), names);
  });
});

test("names cannot be mistaken for the page's own markers", async (t) => {
  const names = ["<!--<script>", "@DATA@", "\u2028&amp;"];
  const layers = names.map((name) => ({ name, backend: "<i>", inputs: [], nanoseconds: () => 5 }));
  const page = await open(t, pageOf(writeCapture(layers, 2)), { fragment: "view=layers" });
  assert.deepEqual(
    (await tableRows(page)).map((row) => row.Layer),
    names,
  );
});

test("the policy stops a request, and a script that is not the page's", async (t) => {
  const altered = scratchPath("altered.html");
  const addition = "<script>window.ran = true</script></body>";
  fs.writeFileSync(altered, fs.readFileSync(mobile, "utf8").replace("</body>", addition));
  // Firefox reports a refusal late, when a shared tab would be the next test's.
  const page = await open(t, altered, {
    alone: true,
    tolerates: /Content.Security.Policy|page\.png/,
  });
  assert.equal(await page.evaluate(() => window.ran), undefined);

  let requests = 0;
  const server = http.createServer((_, response) => response.end(String(++requests)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const refusalOf = (url) =>
    new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      setTimeout(() => resolve("nothing was refused"), 10_000);
      new Image().src = url;
    });
  const url = `http://127.0.0.1:${server.address().port}/page.png`;
  assert.deepEqual([await page.evaluate(refusalOf, url), requests], ["img-src", 0]);
});

test("a click on a slow inference names its cause and leads to the timeline", async (t) => {
  const layers = ["a", "b", "c"].map((name) => ({
    name,
    backend: "CpuRef",
    inputs: [],
    nanoseconds: (n) =>
      10_000 + (name === "b" && n === 2 ? 7000 : name === "c" && n === 4 ? 9000 : 0),
  }));
  const page = await open(t, pageOf(writeCapture(layers, 5)), { fragment: "view=latency" });
  const causes = (name) =>
    page.getByRole("region", { name }).locator("button.bar-row > *").allTextContents();
  assert.deepEqual(await causes("Inference 4"), ["c", "", "+9.00 µs", "19.0 µs"]);
  await page.locator("canvas.latency").click();
  assert.deepEqual(await causes("Inference 2"), ["b", "", "+7.00 µs", "17.0 µs"]);

  await page.getByRole("button", { name: "Jump to it in the timeline" }).click();
  const { from, to } = await fragmentWhen(page, (state) => state.view === "timeline");
  // Two inferences of 30 µs, each with a pause of 1 µs, come before this one of 37 µs.
  assert.ok(from > 59_000 && from < 62_000 && to > 99_000 && to < 102_000, `${from} to ${to}`);
});

test("each network of two has its own numbers", async (t) => {
  const page = await open(t, pageOf(capture("two-threads")));
  for (const [index, { inferences }] of summary(capture("two-threads")).networks.entries()) {
    await page.getByRole("combobox", { name: "Network" }).selectOption({ index });
    assertShows(await figureText(page, "Median inference"), inferences.median_ns);
  }
});

test("GPU layers rank by their kernels, and the page says so", async (t) => {
  const page = await open(t, pageOf(writeGpuReport()), { fragment: "view=layers&layer=0" });
  const [first, second] = await tableRows(page);
  assert.deepEqual([first.Median, second.Median], ["5.00 ms", "3.00 ms"]);
  assert.equal((await factsIn(page.locator(".inspector")))["Wall time"], "10.0 µs");
  await visitViews(page, async (view) => {
    const text = await page.getByRole("main").textContent();
    if (view !== "Latency") assert.match(text, /only the time to enqueue/);
    if (view === "Timeline") assert.match(text, /their starts are placed/);
    if (view === "Graph") assert.match(text, /has no connections/);
  });
});

test("a damaged capture shows its diagnostics, and every view still opens", async (t) => {
  const page = await open(t, pageOf(capture("aborted")));
  const codes = await page
    .getByRole("region", { name: "Diagnostics" })
    .locator("code")
    .allTextContents();
  assert.deepEqual(
    codes,
    summary(capture("aborted")).diagnostics.map(({ code }) => code),
  );
  assert.ok(codes.length > 0);
  await visitViews(page, async () =>
    assert.notEqual(await page.getByRole("main").textContent(), ""),
  );
});

test("nothing runs off a narrow window", async (t) => {
  const options = {
    viewport: { width: 380, height: 700 },
    fragment: "layer=3",
  };
  const page = await open(t, pageOf(capture("two-threads")), options);
  await visitViews(page, async (view) => {
    const overflowing = await page
      .locator("html, main, .inspector, .table-scroller")
      .evaluateAll((all) => all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.tagName));
    assert.deepEqual(overflowing, [], view);
  });
});

test(
  "the page follows the system's theme",
  { skip: IN_FIREFOX && "its driver cannot set one" },
  async (t) => {
    const page = await open(t, mobile, { colorScheme: "dark" });
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  },
);
