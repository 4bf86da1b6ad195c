// One selection, all of it in the URL: links, reloading, Back, and the ways between views.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./harness.js";
import {
  capture,
  details,
  factsIn,
  fragmentWhen,
  inferlap,
  pageOf,
  painted,
  press,
  scratchPath,
  selectedName,
  visit,
} from "./support.js";

const SMALL = { width: 1120, height: 520 };
// For a screenshot in Firefox, the driver tries to add a style sheet, which the page's policy stops.
const FOR_SCREENSHOTS = { viewport: SMALL, tolerates: /blocked an inline style/ };
const mobile = pageOf(capture("mobile"));
const twoThreads = pageOf(capture("two-threads"));
const statusTitle = (page) => page.locator(".status strong").textContent();

/** The window's pixels. A link carries neither the pointer nor the keyboard's focus. */
async function screenOf(page) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.activeElement.blur());
  await painted(page);
  return page.screenshot();
}

/** Requires the same screen from the link alone, after Back, and after two changes of theme. */
async function assertLinkShowsTheSame(page, file, isWritten) {
  const seen = await screenOf(page);
  const link = new URLSearchParams(await fragmentWhen(page, isWritten));
  await visit(page, file, link);
  assert.ok(seen.equals(await screenOf(page)), `the link ${link} shows another screen`);
  await press(page, "1");
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve());
        history.back();
      }),
  );
  await page.locator(".masthead .icon").evaluate(async (button) => {
    await button.click();
    await button.click();
  });
  assert.ok(seen.equals(await screenOf(page)), "Back or the theme changed the screen");
}

test("a link shows the timeline's search, span, range, rows and measurement", async (t) => {
  const page = await open(t, twoThreads, { fragment: "view=timeline", ...FOR_SCREENSHOTS });
  await page.getByRole("searchbox").fill("block3/project");
  await press(page, "Enter", "Enter", "Enter", "Enter", "Escape", "f", "Shift+ArrowRight");
  assert.match(await statusTitle(page), /^Measured/);
  await page.locator(".tracks-scroller").evaluate((rows) => (rows.scrollTop = 333));
  await assertLinkShowsTheSame(page, twoThreads, ({ scroll }) => scroll?.startsWith("0-333"));
  assert.match(await selectedName(page), /^block3\//);
});

test("a link shows the table's order and scroll, with the selection out of sight", async (t) => {
  const page = await open(t, mobile, {
    fragment: "view=layers&sort=order&layer=1",
    ...FOR_SCREENSHOTS,
  });
  await page.locator(".table-scroller").evaluate((table) => (table.scrollTop = 500));
  await assertLinkShowsTheSame(page, mobile, ({ scroll }) => scroll?.startsWith("0-500"));
});

test("a link from a larger window still shows the selection", async (t) => {
  const fragment = "view=layers&sort=order&layer=40&scroll=0-0-3000-2000";
  const page = await open(t, mobile, { fragment, viewport: SMALL });
  const row = await page.locator("tr[aria-current]").boundingBox();
  assert.ok(row.y + row.height <= SMALL.height);
});

test("a chip or a label takes the selection off the old span", async (t) => {
  const page = await open(t, mobile, { fragment: "view=timeline&search=stem" });
  await press(page, "/", "Enter", "Escape");
  assert.equal(await statusTitle(page), "stem");
  await details(page).getByRole("button", { name: "input" }).click();
  assert.equal(await statusTitle(page), "input");
  const { Start } = await factsIn(page.locator(".status"));
  await press(page, "f");
  const { from, to } = await fragmentWhen(page, (state) => state.to < 1e6);
  assert.ok(from < parseFloat(Start) * 1000 && to > parseFloat(Start) * 1000, Start);

  // The fourth row of layers, below the ruler, two headings and two other rows.
  await page.locator("canvas.tracks").click({ position: { x: 30, y: 5 * 26 + 3 * 17 + 8 } });
  assert.notEqual(await selectedName(page), "input");
  assert.equal(await page.locator(".status strong").count(), 0);
});

test("Jump selects the inference and scrolls to its thread", async (t) => {
  const file = scratchPath("threads.bin");
  inferlap("run", "mean", "--threads", "10", "--runs", "3", "-o", file);
  const threads = pageOf(file);
  // Threads are listed in the order in which they started, so the last to start is out of sight.
  const { networks } = JSON.parse(inferlap("export", file, "-o", "-", "--format", "tree"));
  const starts = networks.map(({ inferences }) => inferences[0].start_ns);
  const last = starts.indexOf(Math.max(...starts));
  const fragment = `view=latency&network=${last}&inference=1`;
  const page = await open(t, threads, { fragment, viewport: SMALL });
  await page.getByRole("button", { name: "Jump to it" }).dispatchEvent("click");
  assert.equal(await statusTitle(page), "inference 1");
  assert.ok(await page.locator(".tracks-scroller").evaluate((rows) => rows.scrollTop > 0));
  await press(page, "ArrowRight");
  assert.equal(await statusTitle(page), "inference 2");
  assert.match(
    (await factsIn(page.locator(".status"))).Network,
    RegExp(`^network ${networks[last].id}\\b`),
  );
});

test("Back undoes a step in the graph and a change of network", async (t) => {
  const page = await open(t, twoThreads, { fragment: "view=graph&layer=0" });
  await press(page, "ArrowDown", "ArrowDown");
  await page.getByRole("combobox", { name: "Network" }).selectOption({ index: 1 });
  for (const name of ["block0/expand", "stem", "input"]) {
    await page.goBack();
    await painted(page);
    assert.equal(await page.locator(".node[aria-current] .title").textContent(), name);
  }
});

test("a link to an inference that does not exist says so", async (t) => {
  const page = await open(t, mobile, { fragment: "view=latency&inference=9999" });
  assert.match(
    await page.getByRole("alert").textContent(),
    /inference 9999, which this page does not/,
  );
  await press(page, "Home");
  assert.equal(await page.locator(".link-notice").textContent(), "");
});
