// The table of one network's layers.
/** @import { Column } from "../common/layer_table.js" */
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import { UNKNOWN, formatDuration, formatPercent } from "../common/format.js";
import { layerTable, nameColumns, textColumn } from "../common/layer_table.js";
import { largest } from "../common/scale.js";
import { bar } from "../common/widgets.js";
import { gpuCaveat, heatOf, histogramChart } from "./charts.js";

/**
 * @param {string} key
 * @param {string} title
 * @param {(layer: Layer) => number | null | undefined} timeOf
 * @returns {Column<Layer>}
 */
function timeColumn(key, title, timeOf, className = "number optional") {
  return { key, title, className, sortBy: timeOf, cell: (layer) => formatDuration(timeOf(layer)) };
}

/**
 * @param {Context} context
 * @param {Network} network
 */
export function layersView(context, network) {
  const { layers } = network;
  const heat = heatOf(network);
  const widest = largest(layers, (layer) => layer.share);
  const repeated = layers.some((layer) => (layer.cost?.count ?? 0) > 1);
  const byKernels = layers.some((layer) => layer.onlyEnqueued && layer.kernels?.total);
  /** @type {(Column<Layer> | false)[]} */
  const columns = [
    ...nameColumns(),
    textColumn("operator", "Operator", layers, (layer) => layer.op),
    textColumn("backend", "Back end", layers, (layer) => layer.backend),
    timeColumn("median", "Median", (layer) => layer.cost?.median, "number strong"),
    repeated && timeColumn("p90", "p90", (layer) => layer.cost?.p90),
    repeated && timeColumn("max", "Slowest", (layer) => layer.cost?.max, "number optional extra"),
    network.warmup > 0 &&
      timeColumn("first", "First", (layer) => layer.first, "number optional extra"),
    byKernels && timeColumn("wall", "Wall time", (layer) => layer.wall?.median),
    {
      key: "share",
      title: "Share",
      className: "share",
      sortBy: (layer) => layer.share,
      cell: (layer) =>
        html(
          "div",
          {},
          html("span", { class: "number" }, layer.cost ? formatPercent(layer.share) : UNKNOWN),
          bar(layer.share / widest, heat(layer)),
        ),
    },
    repeated && {
      key: "distribution",
      title: "Distribution",
      className: "picture optional",
      cell: (layer) => layer.cost && histogramChart(layer.histogram, layer.cost),
    },
  ];
  const warmup = network.warmup > 0 ? "The warm-up is left out." : "";
  return layerTable(context, {
    rows: layers,
    columns: columns.filter((column) => column !== false),
    order: network.ranking,
    orderedAs: "-median",
    textOf: (layer) => `${layer.name} ${layer.op} ${layer.backend}`,
    remark: `${gpuCaveat(network)} ${warmup}`,
  });
}
