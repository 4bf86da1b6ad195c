// The compared layers: all in a table, and one in detail.
/** @import { Column } from "../common/layer_table.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { Store } from "../common/store.js" */
import { html } from "../common/dom.js";
import { formatDelta, formatDuration, formatPercent } from "../common/format.js";
import { layerTable, nameColumns, textColumn } from "../common/layer_table.js";
import { neighbourLinks, viewLinks } from "../common/neighbours.js";
import { facts, figure, hint } from "../common/widgets.js";
import {
  backendWords,
  boxPlot,
  labelledBoxPlot,
  labelledEstimate,
  layerBadges,
  outcomeOf,
  sidesKey,
} from "./parts.js";

/**
 * @param {string} key
 * @param {string} title
 * @param {(layer: ComparedLayer) => number | null} valueOf
 * @param {(value: number | null) => string} format
 * @returns {Column<ComparedLayer>}
 */
function numberColumn(key, title, valueOf, format) {
  const className = "number optional";
  return { key, title, className, sortBy: valueOf, cell: (layer) => format(valueOf(layer)) };
}

/**
 * @param {Context} context
 * @param {ComparedNetwork} network
 */
export function comparedLayersView(context, { layers, ranking, estimateTitle }) {
  /** @type {(Column<ComparedLayer> | false)[]} */
  const columns = [
    ...nameColumns(),
    new Set(layers.map(backendWords)).size > 1 &&
      textColumn("backend", "Back end", layers, backendWords),
    {
      key: "verdict",
      title: "Verdict",
      ascends: true,
      sortBy: outcomeOf,
      cell: layerBadges,
    },
    numberColumn("base", "Base", (layer) => layer.time.before?.median ?? null, formatDuration),
    numberColumn("new", "New", (layer) => layer.time.after?.median ?? null, formatDuration),
    {
      key: "change",
      title: "Change",
      className: "number strong",
      sortBy: (layer) => layer.time.measuredChange,
      cell: (layer) => layer.time.words.change,
    },
    layers.some((layer) => layer.time.words.estimate) && {
      key: "estimate",
      title: estimateTitle === "corrected" ? "Corrected" : "Estimate",
      className: "number",
      sortBy: (layer) => layer.time.change,
      cell: (layer) => layer.time.words.estimate,
    },
    layers.some((layer) => layer.time.words.interval) && {
      key: "interval",
      title: "95% interval",
      className: "number muted optional extra",
      cell: (layer) => layer.time.words.interval,
    },
    numberColumn("adds", "Adds", (layer) => layer.delta, formatDelta),
    {
      key: "distributions",
      title: "Distributions",
      className: "picture optional",
      cell: (layer) => boxPlot(layer.time, false),
    },
  ];
  return layerTable(context, {
    rows: layers,
    columns: columns.filter((column) => column !== false),
    order: ranking,
    textOf: (layer) => `${layer.name} ${layer.op} ${backendWords(layer)} ${outcomeOf(layer)}`,
    remark: layers.some((layer) => layer.time.words.estimate)
      ? "Verdicts rest on the column after the measured change."
      : "",
    key: sidesKey(),
  });
}

/**
 * @param {Store} store
 * @param {ComparedNetwork} network
 * @param {number} index
 */
export function describeComparedLayer(store, { layers }, index) {
  const layer = layers[index];
  const { time } = layer;
  return [
    hint([layer.op, backendWords(layer)].filter(Boolean).join(" · ")),
    html("div", { class: "chips" }, layerBadges(layer)),
    html(
      "div",
      { class: "figures" },
      figure("Change", time.words.change || "–", labelledEstimate(time)),
      figure(
        "Adds",
        formatDelta(layer.delta),
        layer.share !== null && `${formatPercent(layer.share)} of all changes`,
      ),
    ),
    labelledBoxPlot(time),
    facts([
      ["Base median", formatDuration(time.before?.median)],
      ["New median", formatDuration(time.after?.median)],
      ["Base 99th percentile", Boolean(time.before?.p99) && formatDuration(time.before?.p99)],
      ["New 99th percentile", Boolean(time.after?.p99) && formatDuration(time.after?.p99)],
      ["Estimate", labelledEstimate(time)],
      ["95% interval", time.words.interval],
      ["Threshold", formatPercent(time.threshold)],
      ["Detectable slowdown", time.words.detectable],
    ]),
    ...layer.changes.map(({ what, before, after }) =>
      hint(`Its ${what} changed: ${before} → ${after}`),
    ),
    layer.changes.length === 0 && time.words.remark && hint(`Note: ${time.words.remark}`),
    ...neighbourLinks(store, layers, index),
    viewLinks(store, ["layers", "graph"]),
  ];
}
