// Times a page in Chromium for tests/bench/page.py, and prints the figures as JSON.
//
// usage: node measure.js PAGE
import assert from "node:assert/strict";
import { launchBrowser } from "./launch.js";
import { openPage, painted } from "./support.js";

/** Runs in the page. Zooms in from the whole run 40 million times and back, timing each frame. */
async function timeRedraws() {
  const canvas = document.querySelector("canvas.tracks");
  const { left, top, width } = canvas.getBoundingClientRect();
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const times = [];
  for (let step = 0; step < 140; step++) {
    // Callbacks run in order, so these two enclose the one that the wheel asks for.
    let start = 0;
    requestAnimationFrame(() => (start = performance.now()));
    const deltaY = step < 70 ? -100 : 100;
    const wheel = { deltaY, clientX: left + width / 2, clientY: top + 90, cancelable: true };
    canvas.dispatchEvent(new WheelEvent("wheel", wheel));
    await nextFrame();
    // Reading a pixel makes the browser do the painting that it would put off.
    for (const each of document.querySelectorAll("canvas"))
      each.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
    if (step === 69) {
      await new Promise((resolve) => setTimeout(resolve, 300));
      if (!location.hash.includes("from=")) throw new Error("the wheel did not zoom");
    }
  }
  return times;
}

const browser = await launchBrowser({ asUsersHaveIt: true });
const viewport = { width: 1920, height: 1080 };
const figures = { openMs: {}, redrawMs: [] };
// The timeline is opened afresh three times, so that each round begins with cold code.
for (const view of ["overview", "layers", "graph", "latency", ...Array(3).fill("timeline")]) {
  const { page, problems } = await openPage(browser, process.argv[2], {
    fragment: `view=${view}`,
    viewport,
  });
  await painted(page);
  figures.openMs[view] = await page.evaluate(() => performance.now());
  if (view === "timeline") {
    figures.saysThinned = (await page.getByRole("main").textContent()).includes("is thinned");
    figures.redrawMs.push(await page.evaluate(timeRedraws));
  }
  if (view === "layers") {
    await page.locator("tbody tr").first().click();
    figures.executionsOfALayer = await page.locator(".inspector dd").first().textContent();
  }
  assert.deepEqual(problems, []);
  await page.close();
}
await browser.close();
console.log(JSON.stringify(figures));
