// The page without a mouse, on a small screen, and through a screen reader.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { open } from "./harness.js";
import { IN_FIREFOX } from "./launch.js";
import {
  NARROW,
  assertShows,
  capture,
  details,
  expected,
  factsIn,
  fixture,
  fragmentWhen,
  pageOf,
  press,
  selectedName,
  tableRows,
  visitViews,
} from "./support.js";

const mobile = pageOf(capture("mobile"));
const focusedClass = (page) => page.evaluate(() => document.activeElement.className);

test("the keys work at once after a change of view, a click on Fit, and closing the details", async (t) => {
  const page = await open(t, mobile, { fragment: "sort=order" });
  await press(page, "3", "ArrowDown");
  assert.equal(await selectedName(page), "input");
  await press(page, "4", "ArrowDown");
  assert.equal(await selectedName(page), "stem");
  await page.getByRole("button", { name: "Fit" }).click();
  await press(page, "ArrowUp");
  assert.equal(await selectedName(page), "input");
  await page.getByRole("button", { name: "Clear the selection" }).press("Enter");
  assert.equal(await focusedClass(page), "graph-scroller");
});

test("Enter and Down lead from the filter into the table, and Escape leaves a field", async (t) => {
  const page = await open(t, mobile, { fragment: "view=layers&sort=order&filter=add" });
  for (const key of ["Enter", "ArrowDown"]) {
    await press(page, "/", key);
    assert.deepEqual(
      [await selectedName(page), await focusedClass(page)],
      ["block0/add", "table-scroller"],
    );
    await press(page, "Escape");
  }
  await press(page, "2", "/", "x", "Escape");
  assert.equal(await focusedClass(page), "tracks-scroller");
  assert.equal(await page.getByRole("searchbox").inputValue(), "x");
});

test("the search finds an inference, and shows all of it", async (t) => {
  const fragment = "view=timeline&from=0&to=1000&search=inference";
  const page = await open(t, mobile, { fragment });
  await press(page, "/", "Enter", "Enter", "Enter");
  assert.equal(await page.locator(".tally").textContent(), "3 of 10");
  await page.keyboard.type(" 7");
  await press(page, "Enter");
  assert.equal(await page.locator(".tally").textContent(), "1 of 1");
  const start = parseFloat((await factsIn(page.locator(".status"))).Start) * 1e6;
  const { from, to } = await fragmentWhen(
    page,
    (state) => state.inference === "7" && state.from > 1.5e8,
  );
  assert.ok(
    from <= start && to >= start + expected("mobile").networks[0].inference_durations_ns[7],
  );
});

test("the keys read counters and measure", async (t) => {
  const page = await open(t, pageOf(capture("counters")), { fragment: "view=timeline" });
  const status = page.locator(".status");
  await press(page, "ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft");
  const measured = (await status.locator("strong").textContent()).replace("Measured ", "");
  assertShows(measured, expected("counters").networks[0].inference_durations_ns[0]);
  await press(page, "ArrowDown", "ArrowDown", "Home");
  const first = await factsIn(status);
  await press(page, "End");
  const last = await factsIn(status);
  assert.match(first.Change ?? first.Value, /^\d/);
  assert.notEqual(first["Sampled at"], last["Sampled at"]);
});

test("Show in layers lifts a filter that hides the layer, and sorting goes to the top", async (t) => {
  const page = await open(t, mobile, { fragment: "view=graph&layer=40&filter=depthwise" });
  await page.getByRole("button", { name: "Show in layers" }).click();
  assert.equal(await page.locator("tr[aria-current] .name").textContent(), "output");
  const scroll = () => page.locator(".table-scroller").evaluate((table) => table.scrollTop);
  assert.ok((await scroll()) > 0);
  await page.getByRole("button", { name: "p90" }).click();
  assert.equal(await scroll(), 0);
});

test("at 420 px the details leave the timeline its room, and every column can be reached", async (t) => {
  const page = await open(t, mobile, {
    fragment: "view=timeline&layer=3&inference=2",
    viewport: NARROW,
  });
  assert.ok((await page.locator(".tracks-scroller").boundingBox()).height > 300);
  assert.ok((await details(page).locator("h2").boundingBox()).y < NARROW.height - 24);
  await press(page, "3");
  assert.ok(await page.getByRole("button", { name: "p90" }).isVisible());
  await page.getByRole("combobox", { name: "Sort by" }).selectOption("Slowest");
  assert.ok(await page.getByRole("button", { name: "Slowest" }).isVisible());
  const slowest = Math.max(
    ...expected("mobile").networks[0].layers.flatMap((l) => l.durations_ns.slice(1)),
  );
  assertShows((await tableRows(page))[0].Slowest, slowest);
});

for (const theme of ["light", "dark"]) {
  const skip = IN_FIREFOX && "the markup and colours are the same as in Chromium";
  test(`axe-core finds nothing serious in the ${theme} theme`, { skip }, async (t) => {
    const file = pageOf(fixture("onnxruntime/control-flow.json.gz"));
    const page = await open(t, file, { fragment: `theme=${theme}&layer=1&inference=2` });
    await page.evaluate(axe.source);
    // Only the colours differ between the themes.
    const options = {
      resultTypes: ["violations"],
      ...(theme === "dark" && { runOnly: ["color-contrast"] }),
    };
    await visitViews(page, async (view) => {
      const { violations } = await page.evaluate((given) => window.axe.run(given), options);
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      assert.deepEqual(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
        view,
      );
    });
  });
}
