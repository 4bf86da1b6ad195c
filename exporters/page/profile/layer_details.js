// All that is known of the selected layer.
/** @import { Store } from "../common/store.js" */
import { html } from "../common/dom.js";
import { formatDuration, formatNumber, formatPercent } from "../common/format.js";
import { neighbourLinks, viewLinks } from "../common/neighbours.js";
import { facts, figure, hint } from "../common/widgets.js";
import { labelledHistogram } from "./charts.js";

/**
 * @param {Layer} layer
 * @param {Stats} cost
 */
function timings(layer, cost) {
  const several = cost.count > 1;
  const byKernels = layer.onlyEnqueued && Boolean(layer.kernels?.total);
  const waits = !layer.onlyEnqueued && (layer.wall?.total ?? 0) > cost.total;
  return [
    html(
      "div",
      { class: "figures" },
      figure("Median", formatDuration(cost.median), ""),
      figure("Share", formatPercent(layer.share), ""),
    ),
    several && labelledHistogram(layer.histogram, cost),
    facts([
      ["Executions", formatNumber(cost.count)],
      ["Fastest", several && formatDuration(cost.min)],
      ["Mean", several && formatDuration(cost.mean)],
      ["90th percentile", several && formatDuration(cost.p90)],
      ["99th percentile", several && formatDuration(cost.p99)],
      ["Slowest", several && formatDuration(cost.max)],
      ["Deviation", several && formatDuration(cost.stddev)],
      ["First inference", several && layer.first !== null && formatDuration(layer.first)],
      ["Kernels", layer.kernels && formatDuration(layer.kernels.median)],
      ["Wall time", (byKernels || waits) && formatDuration(layer.wall?.median)],
    ]),
    waits &&
      hint("Its wall time includes waiting for other layers' kernels, which is not its cost."),
    layer.onlyEnqueued &&
      hint(
        byKernels
          ? "Timed by its kernels. Its wall time is only the time to enqueue them."
          : "On GpuAcc these are only the times to enqueue the work.",
      ),
  ];
}

/**
 * @param {Store} store
 * @param {Network} network
 * @param {number} index
 */
export function describeLayer(store, network, index) {
  const layer = network.layers[index];
  const { tensors, properties } = layer;
  return [
    hint([layer.op, layer.backend, `id ${layer.id}`].filter(Boolean).join(" · ")),
    ...(layer.cost ? timings(layer, layer.cost) : [hint("No execution of this layer was timed.")]),
    ...neighbourLinks(store, network.layers, index),
    tensors.length > 0 && html("h3", {}, "Tensors"),
    facts(tensors.map(({ role, shape, type }) => [role, `${shape} ${type}`])),
    properties.length > 0 && html("h3", {}, "Parameters"),
    facts(properties.map(({ key, value }) => [key, value])),
    viewLinks(store, ["timeline", "layers", "graph"]),
  ];
}
