// The small pictures of a profile: histograms, and one inference as a strip of its layers.
/** @import { Context } from "../common/shell.js" */
import { html, indexUnder, svg } from "../common/dom.js";
import { formatDuration, formatNumber, formatPercent } from "../common/format.js";
import { clamp, heatClass, largest } from "../common/scale.js";
import { addTooltip } from "../common/tooltip.js";
import { facts, markCurrent, name } from "../common/widgets.js";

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
 * Gives the class that colours each layer of the network by its median time.
 * @param {Network} network
 * @returns {(layer: Layer) => string}
 */
export function heatOf(network) {
  const highest = largest(network.layers, (layer) => layer.cost?.median ?? 0);
  return (layer) => (layer.cost ? heatClass(layer.cost.median, highest) : "untimed");
}

/** @param {Layer} layer */
export function layerTooltip(layer) {
  return [
    html("strong", {}, name(layer.name)),
    facts([
      ["Median", layer.cost ? formatDuration(layer.cost.median) : "not timed"],
      ["Share", layer.cost && formatPercent(layer.share)],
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
          style: { width: `${layer.share * 100}%` },
          "data-index": index,
        },
        layer.share > 0.03 && name(layer.name),
      ),
  );
  const strip = html("div", { class: "strip", "aria-hidden": "true" }, parts);
  strip.addEventListener("click", (event) => store.set({ layer: indexUnder(event) }));
  addTooltip(strip, (event) => {
    const index = indexUnder(event);
    return index === null ? null : layerTooltip(network.layers[index]);
  });
  store.watch(["layer"], signal, () => markCurrent(strip, store.state.layer));
  return strip;
}

/**
 * What a reader must know about the network's times, if it ran on a GPU.
 * @param {Network} network
 */
export function gpuCaveat(network) {
  const onGpu = network.layers.filter((layer) => layer.onlyEnqueued);
  if (onGpu.length === 0) return "";
  return onGpu.some((layer) => layer.kernels?.total)
    ? "GpuAcc layers are timed by their kernels; their wall time is only the time to enqueue."
    : "GpuAcc times here are only the time to enqueue: this input has no kernel times.";
}
