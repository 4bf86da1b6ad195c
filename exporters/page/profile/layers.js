// The table of one network's layers.
/** @import { Column } from "../common/layer_table.js" */
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import {
  UNKNOWN,
  formatDuration,
  formatNumber,
  formatPercent,
  formatRate,
} from "../common/format.js";
import { layerTable, nameColumns, textColumn } from "../common/layer_table.js";
import { largest } from "../common/scale.js";
import { bar } from "../common/widgets.js";
import { heatOf, histogramChart } from "./charts.js";
import { timeCaveat, timeFigure } from "./times.js";

/**
 * A column of durations, or false if no layer has one.
 * @param {string} key
 * @param {string} title
 * @param {Layer[]} layers
 * @param {(layer: Layer) => number | null | undefined} timeOf
 * @returns {Column<Layer> | false}
 */
function timeColumn(key, title, layers, timeOf, className = "number optional") {
  return (
    layers.some((layer) => typeof timeOf(layer) === "number") && {
      key,
      title,
      className,
      sortBy: timeOf,
      cell: (layer) => formatDuration(timeOf(layer)),
    }
  );
}

/**
 * A column of rates, which sorts the slowest first, or false if no layer has one.
 * @param {string} key
 * @param {string} title
 * @param {Layer[]} layers
 * @param {(layer: Layer) => number | null | undefined} rateOf
 * @param {string} className
 * @returns {Column<Layer> | false}
 */
function rateColumn(key, title, layers, rateOf, className) {
  const column = timeColumn(key, title, layers, rateOf, className);
  return column && { ...column, ascends: true, cell: (layer) => formatRate(rateOf(layer)) };
}

/**
 * What is known of how the layer's time varies, where that is of the same thing as its figure.
 * @param {Layer} layer
 */
function spreadOf({ time, isMean, average, calls, perInference }) {
  if (average) return (calls ?? 1) === 1 && average.perInference === perInference ? average : null;
  return time && time.count > 1 && !isMean ? time : null;
}

/**
 * @param {Context} context
 * @param {Network} network
 */
export function layersView(context, network) {
  const { layers } = network;
  const heat = heatOf(network);
  const widest = largest(layers, (layer) => layer.share);
  const { title, of } = timeFigure(network);
  /** @param {Layer} layer */
  const isOddMean = (layer) => layer.isMean && title !== "Mean" && of(layer) !== null;
  const repeats = layers.some(({ calls }) => calls && Math.abs(calls - 1) > 0.005);
  const EXTRA = "number optional extra";
  /** @type {(Column<Layer> | false)[]} */
  const columns = [
    ...nameColumns(),
    textColumn("operator", "Operator", layers, (layer) => layer.op),
    textColumn("backend", "Back end", layers, (layer) => layer.backend),
    repeats && {
      key: "calls",
      title: "Calls",
      className: "number muted optional",
      sortBy: (layer) => layer.calls,
      cell: (layer) => formatNumber(layer.calls),
    },
    {
      key: "median",
      title,
      className: "number strong",
      sortBy: of,
      cell: (layer) => (isOddMean(layer) ? "* " : "") + formatDuration(of(layer)),
    },
    title === "Mean" && timeColumn("p50", "Median", layers, (layer) => spreadOf(layer)?.median),
    timeColumn("p90", "p90", layers, (layer) => spreadOf(layer)?.p90, "number"),
    timeColumn("max", "Slowest", layers, (layer) => spreadOf(layer)?.max, EXTRA),
    network.warmup > 0 && timeColumn("first", "First", layers, (layer) => layer.first, EXTRA),
    layers.some((layer) => layer.meaning === "deviceWork") &&
      timeColumn("wall", "Wall time", layers, (layer) => layer.wall),
    rateColumn("gmacs", "GMAC/s", layers, (layer) => layer.work?.macsPerSecond, "number optional"),
    rateColumn("gbs", "GB/s", layers, (layer) => layer.work?.bytesPerSecond, EXTRA),
    {
      key: "share",
      title: "Share",
      className: "share",
      sortBy: (layer) => layer.share,
      cell: (layer) =>
        html(
          "div",
          {},
          html(
            "span",
            { class: "number" },
            of(layer) === null ? UNKNOWN : formatPercent(layer.share),
          ),
          bar(layer.share / widest, heat(layer)),
        ),
    },
    layers.some(({ time }) => time && time.count > 1) && {
      key: "distribution",
      title: "Distribution",
      className: "picture optional",
      cell: (layer) => layer.time && histogramChart(layer.histogram, layer.time),
    },
  ];
  const remarks = [
    repeats &&
      title !== "Median call" &&
      "Each time is the sum of a layer's calls in one inference.",
    timeCaveat(network),
    layers.some(isOddMean) &&
      "* This is the mean over all inferences, because the layer runs in only some of them.",
    network.warmup > 0 && "The warm-up is left out.",
  ];
  return layerTable(context, {
    rows: layers,
    columns: columns.filter((column) => column !== false),
    order: network.ranking,
    orderedAs: "-median",
    textOf: (layer) => `${layer.name} ${layer.op} ${layer.backend}`,
    remark: remarks.filter(Boolean).join(" "),
  });
}
