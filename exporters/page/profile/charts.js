// The small pictures of a profile: histograms, and one inference as a strip of its layers.
/** @import { Context } from "../common/shell.js" */
/** @import { Store } from "../common/store.js" */
import { html, indexUnder, svg } from "../common/dom.js";
import { formatDuration, formatNumber, formatPercent, formatRate } from "../common/format.js";
import { clamp, heatClass, largest } from "../common/scale.js";
import { addTooltip } from "../common/tooltip.js";
import { barList, facts, markCurrent, name, shortName } from "../common/widgets.js";
import { timeFigure } from "./times.js";

const LAYER_BARS = 10;
// How much of a name fits in the strip, for each pixel of the window that its layer's share covers.
const LETTERS_PER_PIXEL = 0.1;
const BIN_PITCH = 10;
const CHART_HEIGHT = 100;

/**
 * The bins, a line at the median, and apart on the right the count of far outliers.
 * @param {Histogram} histogram
 * @param {Stats} stats
 */
export function histogramChart({ low, high, bins, above }, stats) {
  const tallest = Math.max(above, ...bins);
  const width = bins.length * BIN_PITCH;
  /** @type {(count: number, position: number) => string} */
  const column = (count, position) => {
    const height = Math.max(8, (count / tallest) * CHART_HEIGHT);
    return count ? `M${position * BIN_PITCH} ${CHART_HEIGHT}v${-height}h8.5v${height}z` : "";
  };
  const median = clamp((stats.median - low) / (high - low || 1), 0, 1) * width;
  return svg(
    "svg",
    {
      class: "histogram",
      viewBox: `0 0 ${width + (above ? 2 * BIN_PITCH : 0)} ${CHART_HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `From ${formatDuration(stats.min)} to ${formatDuration(stats.max)}`,
    },
    svg("path", { class: "bins", d: bins.map(column).join("") }),
    above > 0 && svg("path", { class: "outliers", d: column(above, bins.length + 1) }),
    svg("path", { class: "median", d: `M${median} 0V${CHART_HEIGHT}` }),
  );
}

/**
 * @param {Histogram} histogram
 * @param {Stats} stats
 */
export function labelledHistogram(histogram, stats) {
  const { low, high, above } = histogram;
  const far = above > 0 && html("span", { class: "warm" }, `, ${formatNumber(above)} beyond`);
  return html(
    "figure",
    {},
    histogramChart(histogram, stats),
    html(
      "figcaption",
      {},
      html("span", {}, formatDuration(low)),
      html("span", {}, formatDuration(high), far),
    ),
  );
}

/**
 * Gives the class that colours each layer of the network by its time.
 * @param {Network} network
 * @returns {(layer: Layer) => string}
 */
export function heatOf(network) {
  const { of } = timeFigure(network);
  const highest = largest(network.layers, (layer) => of(layer) ?? 0);
  return (layer) => (of(layer) === null ? "untimed" : heatClass(of(layer) ?? 0, highest));
}

/**
 * The first of the layers that have a time, as bars that select them.
 * @param {Store} store
 * @param {Network} network
 * @param {number[]} ranking
 */
export function layerBars(store, network, ranking) {
  const { of } = timeFigure(network);
  const heat = heatOf(network);
  const timed = ranking.filter((index) => of(network.layers[index]) !== null);
  const rows = timed.slice(0, LAYER_BARS).map((index) => {
    const layer = network.layers[index];
    return {
      index,
      label: layer.name,
      short: layer.short,
      size: of(layer) ?? 0,
      figures: [formatDuration(of(layer)), formatPercent(layer.share)],
      colour: heat(layer),
      onclick: () => store.set({ layer: index }),
    };
  });
  return rows.length > 0 ? barList(rows) : null;
}

/**
 * @param {Network} network
 * @param {Layer} layer
 */
export function layerTooltip(network, layer) {
  const { title, of } = timeFigure(network);
  const time = of(layer);
  return [
    html("strong", {}, name(layer.name)),
    facts([
      [layer.isMean ? "Mean" : title, time === null ? "not timed" : formatDuration(time)],
      ["Share", time !== null && formatPercent(layer.share)],
      ["GMAC/s", layer.work?.macsPerSecond && formatRate(layer.work.macsPerSecond)],
      ["Operator", layer.op],
      ["Back end", layer.backend],
    ]),
  ];
}

/**
 * The layers in the order in which they run, each as wide as its share. The keyboard reaches the
 * same layers in the table and the graph.
 * @param {Context} context
 * @param {Network} network
 */
export function shareStrip({ store, signal }, network) {
  const heat = heatOf(network);
  const parts = network.layers.map(
    (layer, index) =>
      layer.share > 0 &&
      html(
        "span",
        {
          class: `${heat(layer)}${layer.share > 0.003 ? " parted" : ""}`,
          style: { "flex-grow": String(layer.share) },
          "data-index": index,
        },
        layer.share > 0.03 && shortName(layer, layer.share * innerWidth * LETTERS_PER_PIXEL),
      ),
  );
  const strip = html("div", { class: "strip", "aria-hidden": "true" }, parts);
  strip.addEventListener("click", (event) => store.set({ layer: indexUnder(event) }));
  addTooltip(strip, (event) => {
    const index = indexUnder(event);
    return index === null ? null : layerTooltip(network, network.layers[index]);
  });
  store.watch(["layer"], signal, () => markCurrent(strip, store.state.layer));
  return strip;
}
