// Draws one time over the builds: runs as dots, the fitted level as a line, and what changed.
/** @import { Point, Subject } from "./subjects.js" */
import { svg } from "../common/dom.js";
import { formatChange } from "../common/format.js";
import { clamp, roundStep } from "../common/scale.js";
import { shortId, toneOf } from "./parts.js";

const MARGIN = { left: 62, right: 8, top: 20, bottom: 22 };
const CHARACTER_WIDTH = 7;
const LONGEST_TICK = 12;
// The height covers at least this much of the time, so that noise does not fill it.
const LEAST_RANGE = 0.3;

/**
 * @typedef {object} Picture
 * @property {Point[]} runs
 * @property {Point[]} builds
 * @property {"usual" | "measured"} time
 * @property {number} width
 * @property {number} height
 */

/**
 * Each build has a column of its own.
 * @param {number} builds
 * @param {number} width
 */
export function columnsOf(builds, width) {
  const size = (width - MARGIN.left - MARGIN.right) / builds;
  return {
    size,
    left: (/** @type {number} */ build) => MARGIN.left + size * build,
    at: (/** @type {number} */ x) => clamp(Math.floor((x - MARGIN.left) / size), 0, builds - 1),
  };
}

/** @param {Picture} picture */
function scaleOf({ runs, builds, time, height }) {
  // A few wild runs are put on the edge, rather than flatten all the others.
  const sorted = Float64Array.from(runs, (run) => run[time]).sort();
  const wild = Math.floor(sorted.length / 200);
  let [low, high] = [sorted[wild], sorted[sorted.length - 1 - wild]];
  for (const { [time]: value } of builds)
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  const spare = Math.max((LEAST_RANGE * low - (high - low)) / 2, (high - low) / 20);
  [low, high] = [Math.max(0, low - spare), high + spare];
  const step = roundStep(((high - low) * 1000 * 32) / height) / 1000;
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) ticks.push(i * step);
  const bottom = height - MARGIN.bottom;
  /** @param {number} value */
  const y = (value) => bottom - clamp((value - low) / (high - low), 0, 1) * (bottom - MARGIN.top);
  return { y, ticks, bottom };
}

/**
 * @param {BuildHistory} history
 * @param {Picture} picture
 */
function buildTicks({ builds }, { width, height }) {
  const columns = columnsOf(builds.length, width);
  const texts = builds.map(shortId).map((id) => {
    return id.length > LONGEST_TICK ? `…${id.slice(1 - LONGEST_TICK)}` : id;
  });
  const room = CHARACTER_WIDTH * texts.reduce((most, text) => Math.max(most, text.length), 0);
  const step = Math.ceil((room + 2 * CHARACTER_WIDTH) / columns.size);
  const ticks = [];
  for (let build = 0; build < builds.length; build += Math.max(step, 1)) {
    const x = columns.left(build + 0.5);
    if (x + room / 2 > width) break;
    ticks.push(svg("text", { x, y: height - 6, "text-anchor": "middle" }, texts[build]));
  }
  return ticks;
}

/**
 * @param {Subject} subject
 * @param {ReturnType<typeof columnsOf>} columns
 * @param {number} bottom
 * @param {number} width
 */
function marks({ changes, remarks }, columns, bottom, width) {
  const LABEL_WIDTH = 56;
  const line = (/** @type {number} */ build) =>
    `M${columns.left(build)} ${MARGIN.top - 4}V${bottom}`;
  const drawn = remarks.map(({ build }) => svg("path", { class: "remarked", d: line(build) }));
  let labelled = -Infinity;
  const changed = changes.map(({ kind, build, lastBuild, change }) => {
    const left = columns.left(build);
    const band = kind === "creep" ? columns.left(lastBuild + 1) - left : 0;
    const x = Math.min(left + band / 2, width - LABEL_WIDTH / 2);
    const hasRoom = x - labelled >= LABEL_WIDTH;
    if (hasRoom) labelled = x;
    return svg(
      "g",
      { class: `changed ${toneOf(change)}` },
      band > 0
        ? svg("rect", { x: left, y: MARGIN.top - 4, width: band, height: bottom - MARGIN.top + 4 })
        : svg("path", { d: line(build) }),
      hasRoom && svg("text", { x, y: 11, "text-anchor": "middle" }, formatChange(change)),
    );
  });
  return [...drawn, ...changed];
}

/**
 * @param {BuildHistory} history
 * @param {Subject} subject
 * @param {Picture} picture
 */
export function drawCourse(history, subject, picture) {
  const { runs, builds, time, width } = picture;
  const columns = columnsOf(history.builds.length, width);
  const { y, ticks, bottom } = scaleOf(picture);
  /** @type {(build: number, value: number) => string} */
  const place = (build, value) => `${columns.left(build + 0.5).toFixed(1)} ${y(value).toFixed(1)}`;

  const steps = new Set(subject.changes.filter((c) => c.kind === "step").map((c) => c.build));
  const line = builds.map(({ build, fitted, measured }, i) => {
    const to = place(build, time === "usual" ? fitted : measured);
    const joins = builds[i - 1]?.build === build - 1 && (time === "measured" || !steps.has(build));
    return joins ? `L${to}` : `M${to}h0`;
  });
  const dots = runs.map((run) => `M${place(run.build, run[time])}h0`);
  return [
    ...ticks.flatMap((tick) => [
      svg("path", { class: "grid", d: `M${MARGIN.left} ${y(tick)}H${width - MARGIN.right}` }),
      svg(
        "text",
        { x: MARGIN.left - 6, y: y(tick) + 4, "text-anchor": "end" },
        subject.format(tick),
      ),
    ]),
    ...buildTicks(history, picture),
    ...marks(subject, columns, bottom, width),
    svg("path", { class: "dots", d: dots.join(""), "stroke-width": clamp(columns.size / 2, 2, 6) }),
    svg("path", { class: "level", d: line.join("") }),
  ];
}
