// What the views of a comparison share: verdicts as words and colours, and both sides as boxes.
import { html, svg } from "../common/dom.js";
import { formatDuration } from "../common/format.js";
import { legend } from "../common/widgets.js";

const BOX_WIDTH = 1000;
// A confirmed change of this size or more gets the stronger colour.
const LARGE_CHANGE = 0.25;

/**
 * @param {GateVerdict | ChangeVerdict} verdict
 * @param {string} label
 */
export function verdictBadge(verdict, label = verdict) {
  return html("span", { class: `badge ${verdict}` }, label);
}

/** @param {Difference} difference */
export function differenceBadge({ verdict, fails, words }) {
  const ignored = words.verdict === "ignored";
  return verdictBadge(fails ? "slower" : ignored ? "same" : verdict, words.verdict);
}

/**
 * What became of a layer, in a word or two.
 * @param {ComparedLayer} layer
 */
export function outcomeOf({ time, fellBack }) {
  return fellBack ? "fell back" : time.words.verdict;
}

/** @param {ComparedLayer} layer */
export function layerBadges({ time, fellBack, moved }) {
  return [
    time.words.verdict && differenceBadge(time),
    fellBack ? verdictBadge("slower", "fell back") : moved && verdictBadge("same", "moved"),
  ];
}

/**
 * The class that colours a layer by its change. Only a failure or a confirmed change gets a hue.
 * @param {ComparedLayer} layer
 */
export function changeClass({ time, ignored }) {
  if (ignored) return "change-same";
  if (time.fails && time.verdict !== "slower") return "change-slower large";
  const large = Math.abs(time.change ?? 0) >= LARGE_CHANGE;
  return `change-${time.suspect ? "suspect" : time.verdict}${large ? " large" : ""}`;
}

/**
 * The estimate that the verdict rests on, with its label, where that is not the measured change.
 * @param {Difference} difference
 */
export function labelledEstimate({ words }) {
  return /^[^a-z]/.test(words.estimate) ? `corrected ${words.estimate}` : words.estimate;
}

/** @param {ComparedLayer} layer */
export function backendWords({ backendBefore, backendAfter, moved }) {
  return moved ? `${backendBefore} to ${backendAfter}` : backendAfter || backendBefore;
}

/**
 * @param {Side} side
 * @param {number} fraction
 */
function quantile({ quantiles, median, ofAverages }, fraction) {
  if (ofAverages) return median; // The input holds no spread to draw.
  return quantiles[Math.round(fraction * (quantiles.length - 1))];
}

/**
 * The stretch of time that holds both sides' whiskers and runs.
 * @param {Difference} difference
 */
function extentOf({ before, after }) {
  const times = [before, after].flatMap((side) =>
    side ? [quantile(side, 0.05), quantile(side, 0.95), ...side.runMedians] : [],
  );
  return [Math.min(...times), Math.max(...times)];
}

/**
 * The base above the new build, on one scale. Each has whiskers from 5% to 95%, a box from 25% to
 * 75%, a line at the median and, if asked for, a dot for each run's median.
 * @param {Difference} difference
 * @param {boolean} withRuns
 */
export function boxPlot(difference, withRuns) {
  const { before, after } = difference;
  if (!before && !after) return null;
  const [low, high] = extentOf(difference);
  /** @param {number} time */
  const x = (time) => (high > low ? (time - low) / (high - low) : 0.5) * BOX_WIDTH;
  /** @type {(side: Side | null, className: string, y: number) => SVGElement | null} */
  const box = (side, className, y) => {
    if (!side) return null;
    const [p5, p25, p75, p95] = [0.05, 0.25, 0.75, 0.95].map((part) => x(quantile(side, part)));
    const half = withRuns ? 11 : 17;
    const runs = side.runMedians.map((median) => `M${x(median)} ${y + 19}h0`);
    return svg(
      "g",
      { class: className },
      svg("path", { class: "whisker", d: `M${p5} ${y}H${p95}` }),
      svg("rect", { x: p25, y: y - half, width: p75 - p25, height: 2 * half }),
      svg("path", { class: "median", d: `M${x(side.median)} ${y - half - 2}v${2 * half + 4}` }),
      withRuns && runs.length > 1 && svg("path", { class: "runs", d: runs.join("") }),
    );
  };
  const label = `Base ${formatDuration(before?.median)}, new ${formatDuration(after?.median)}`;
  return svg(
    "svg",
    {
      class: "boxes",
      viewBox: `0 0 ${BOX_WIDTH} 100`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": label,
    },
    box(before, "base", withRuns ? 20 : 26),
    box(after, "new", withRuns ? 70 : 74),
  );
}

/** @param {Difference} difference */
export function labelledBoxPlot(difference) {
  const plot = boxPlot(difference, true);
  const ends = extentOf(difference).map((time) => html("span", {}, formatDuration(time)));
  return plot && html("figure", {}, plot, html("figcaption", {}, ends[0], sidesKey(), ends[1]));
}

export function sidesKey() {
  return legend([
    ["base", "base"],
    ["new", "new"],
  ]);
}
