// The compared layers: all in a table, and one in detail.
/** @import { Column } from "../common/layer_table.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { Store } from "../common/store.js" */
import { html } from "../common/dom.js";
import { formatChange, formatDelta, formatDuration, formatPercent } from "../common/format.js";
import { layerTable, nameColumns, textColumn } from "../common/layer_table.js";
import { neighbourLinks, viewLinks } from "../common/neighbours.js";
import { facts, figure, hint } from "../common/widgets.js";
import {
  backendWords,
  boxPlot,
  intervalWords,
  labelledBoxPlot,
  layerBadges,
  sidesKey,
  verdictWords,
} from "./parts.js";

const CORRECTED = "Changes are corrected for the machine's speed; medians are as measured.";

/**
 * @param {string} key
 * @param {string} title
 * @param {(layer: ComparedLayer) => number | null} valueOf
 * @param {(value: number | null) => string} format
 * @returns {Column<ComparedLayer>}
 */
function numberColumn(key, title, valueOf, format, className = "number optional") {
  return { key, title, className, sortBy: valueOf, cell: (layer) => format(valueOf(layer)) };
}

/**
 * @param {Context} context
 * @param {ComparedNetwork} network
 */
export function comparedLayersView(context, { layers, ranking }) {
  /** @type {(Column<ComparedLayer> | false)[]} */
  const columns = [
    ...nameColumns(),
    textColumn("backend", "Back end", layers, backendWords),
    {
      key: "verdict",
      title: "Verdict",
      ascends: true,
      sortBy: (layer) => layer.time.verdict,
      cell: layerBadges,
    },
    numberColumn("base", "Base", (layer) => layer.time.before?.median ?? null, formatDuration),
    numberColumn("new", "New", (layer) => layer.time.after?.median ?? null, formatDuration),
    numberColumn("change", "Change", (layer) => layer.time.change, formatChange, "number strong"),
    {
      key: "interval",
      title: "95% interval",
      className: "number muted optional extra",
      cell: (layer) => intervalWords(layer.time),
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
    textOf: (layer) =>
      `${layer.name} ${layer.op} ${backendWords(layer)} ${verdictWords(layer.time)}`,
    remark: layers.some((layer) => layer.time.corrected) ? CORRECTED : "",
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
      figure("Change", formatChange(time.change), ""),
      figure("Adds", formatDelta(layer.delta), ""),
    ),
    labelledBoxPlot(time),
    facts([
      ["Base median", formatDuration(time.before?.median)],
      ["New median", formatDuration(time.after?.median)],
      ["Base 99th percentile", formatDuration(time.before?.p99)],
      ["New 99th percentile", formatDuration(time.after?.p99)],
      ["95% interval", intervalWords(time)],
      ["Threshold", formatPercent(time.threshold)],
      ["Detectable slowdown", time.detectable !== null && formatPercent(time.detectable)],
    ]),
    time.corrected && hint(CORRECTED),
    ...neighbourLinks(store, layers, index),
    viewLinks(store, ["layers", "graph"]),
  ];
}
