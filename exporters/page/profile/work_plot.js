// Each layer's time against its multiply-accumulates. Both axes are logarithmic, so layers that
// work at one rate lie on one diagonal, and a slow one stands above its like.
/** @import { Context } from "../common/shell.js" */
import { html, indexUnder, svg } from "../common/dom.js";
import { formatCompact, formatMoment, formatNumber } from "../common/format.js";
import { addTooltip } from "../common/tooltip.js";
import { card, hint, legend, markCurrent } from "../common/widgets.js";
import { layerTooltip } from "./charts.js";

// More dots than this could not be told apart. The costliest layers get them.
const MOST_DOTS = 2000;
const MOST_LABELS = 3;
const KIND_COLOURS = 6;

/**
 * An axis over the powers of ten around the values.
 * @param {number[]} powers The values' logarithms.
 */
function axisOver(powers) {
  const low = Math.floor(Math.min(...powers) - 0.05);
  const high = Math.ceil(Math.max(...powers) + 0.05);
  const step = Math.ceil((high - low) / 5);
  const marks = Array.from(
    { length: Math.floor((high - low) / step) + 1 },
    (_, i) => low + i * step,
  );
  return {
    low,
    high,
    marks,
    partOf: (/** @type {number} */ power) => (power - low) / (high - low),
  };
}

/** @typedef {ReturnType<typeof axisOver>} Axis */

/** @param {number} part */
const percent = (part) => `${(part * 100).toFixed(2)}%`;

/**
 * The marks of both axes, and a diagonal for each tenfold rate. One multiply-accumulate in a
 * nanosecond is 1 GMAC/s.
 * @param {Axis} work
 * @param {Axis} time
 */
function grid(work, time) {
  /** @type {(across: number, up: number) => string[]} */
  const point = (across, up) => [percent(work.partOf(across)), percent(1 - time.partOf(up))];
  const parts = [];
  for (let rate = work.low - time.high + 1; rate < work.high - time.low; rate++) {
    const [first, last] = [
      Math.max(work.low, time.low + rate),
      Math.min(work.high, time.high + rate),
    ];
    const [[x1, y1], [x2, y2]] = [point(first, first - rate), point(last, last - rate)];
    parts.push(svg("line", { x1, y1, x2, y2 }));
    if (last < work.high) continue;
    parts.push(svg("text", { x: x2, y: y2, dx: 5, dy: 4 }, formatNumber(10 ** rate)));
  }
  for (const power of work.marks) {
    const [x, y] = point(power, time.low);
    parts.push(svg("text", { x, y, dy: 16, "text-anchor": "middle" }, formatCompact(10 ** power)));
  }
  for (const power of time.marks) {
    const [x, y] = point(work.low, power);
    parts.push(
      svg("text", { x, y, dx: -6, dy: 4, "text-anchor": "end" }, formatMoment(10 ** power)),
    );
  }
  return svg("g", { class: "grid" }, svg("rect", { width: "100%", height: "100%" }), parts);
}

/**
 * @param {Context} context
 * @param {Profile} profile
 */
export function workPlotCard({ store, signal }, { networks, findings }) {
  const network = networks[store.state.network];
  const points = network.ranking
    .flatMap((index) => {
      const { macs, macsPerSecond, kind = "other" } = network.layers[index].work ?? {};
      if (!macs || !macsPerSecond) return [];
      return {
        index,
        kind,
        work: Math.log10(macs),
        time: Math.log10((macs / macsPerSecond) * 1e9),
      };
    })
    .slice(0, MOST_DOTS);
  if (points.length < 2) return null;

  const slow = findings
    .filter(
      (finding) => finding.code === "slow-for-its-size" && finding.network === store.state.network,
    )
    .flatMap((finding) => finding.layers);
  const work = axisOver(points.map((point) => point.work));
  const time = axisOver(points.map((point) => point.time));
  const kinds = [...new Set(points.map((point) => point.kind))];
  /** @param {string} kind */
  const colourOf = (kind) => `kind-${kinds.indexOf(kind) % KIND_COLOURS}`;
  // The costliest are drawn last, and so on top.
  const dots = points.reverse().flatMap((point) => {
    const { index, kind } = point;
    const isLeft = work.partOf(point.work) < 0.5;
    const [x, y] = [percent(work.partOf(point.work)), percent(1 - time.partOf(point.time))];
    const look = `dot ${colourOf(kind)}${slow.includes(index) ? " slow" : ""}`;
    const dot = svg("circle", { class: look, cx: x, cy: y, r: 5, "data-index": index });
    if (!slow.slice(0, MOST_LABELS).includes(index)) return dot;
    const { name, short } = network.layers[index];
    const place = { x, y, dy: -9, "text-anchor": isLeft ? "start" : "end" };
    return [dot, svg("text", place, short?.at(-1) ?? name)];
  });

  const label = "Time against work. The table of layers has the same rates.";
  const plot = html(
    "div",
    { class: "work-plot" },
    svg("svg", { role: "img", "aria-label": label }, grid(work, time), dots),
  );
  plot.addEventListener("click", (event) =>
    store.set({ layer: indexUnder(event) ?? store.state.layer }),
  );
  addTooltip(plot, (event) => {
    const layer = network.layers[indexUnder(event) ?? -1];
    return layer ? layerTooltip(network, layer) : null;
  });
  store.watch(["layer"], signal, () => markCurrent(plot, store.state.layer));
  return card(
    "Time against work",
    legend(kinds.map((kind) => [colourOf(kind), kind])),
    plot,
    hint(
      "The horizontal axis is the multiply-accumulates in one call. Each diagonal marks one rate, which is given in GMAC/s at the right. " +
        "A layer above others of its kind is slow for its size.",
    ),
  );
}
