// All that is known of the selected layer.
/** @import { Content } from "../common/dom.js" */
/** @import { Store } from "../common/store.js" */
import { html } from "../common/dom.js";
import {
  formatCompact,
  formatDuration,
  formatNumber,
  formatPercent,
  formatRate,
} from "../common/format.js";
import { neighbourLinks, viewLinks } from "../common/neighbours.js";
import { barList, facts, figure, hint, name } from "../common/widgets.js";
import { labelledHistogram } from "./charts.js";
import { timeFigure } from "./times.js";

const MOST_KERNELS = 20;
/** @type {Record<Layer["meaning"], string>} */
const MEANINGS = {
  work: "",
  deviceWork: "It is timed by its kernels. Its wall time is only the time to enqueue them.",
  queueing: "This is only the time to enqueue its work. How long the work itself takes is unknown.",
  waiting: "This includes waiting for the work that the layers before it enqueued.",
};
const ORIGINS = {
  name: "",
  order: "It was matched by order, because its name does not identify it.",
  added: "It has none, because the runtime added it.",
  unknown: "It was not found in the model file.",
};

/**
 * @param {Partial<Record<"min" | "mean" | "p90" | "p99" | "max" | "stddev", number | null>>} spread
 * @returns {[string, Content][]}
 */
function spreadFacts({ min, mean, p90, p99, max, stddev }) {
  const figures = {
    Fastest: min,
    Mean: mean,
    "90th percentile": p90,
    "99th percentile": p99,
    Slowest: max,
    Deviation: stddev,
  };
  return Object.entries(figures).map(([label, time]) => [
    label,
    typeof time === "number" && formatDuration(time),
  ]);
}

/**
 * @param {Layer} layer
 * @param {boolean} hasInner
 */
function measuredFacts(layer, hasInner) {
  const { time, calls, call, wall } = layer;
  const several = time !== null && time.count > 1;
  const repeats = calls !== null && calls !== 1;
  const waits = layer.meaning === "work" && !hasInner && wall !== call;
  return [
    several &&
      layer.isMean &&
      hint(
        "It runs in only some inferences. The mean above is over all inferences, and the figures below are over those in which it ran.",
      ),
    several && labelledHistogram(layer.histogram, time),
    facts([
      ["Executions", layer.executions > 0 && formatNumber(layer.executions)],
      ["In one inference", repeats && formatNumber(calls)],
      ["Median call", repeats && formatDuration(call)],
      ...(several ? spreadFacts({ ...time, mean: layer.isMean ? null : time.mean }) : []),
      ["First inference", several && layer.first !== null && formatDuration(layer.first)],
      [
        hasInner ? "A call with its inner layers" : "Wall time",
        wall !== call && formatDuration(wall),
      ],
    ]),
    waits &&
      hint("Its wall time includes waiting for other layers' kernels, which is not its cost."),
  ];
}

/**
 * @param {Layer} layer
 * @param {Average} average
 * @param {boolean} hasInner
 */
function averageFacts({ calls, isMean }, average, hasInner) {
  const repeats = calls !== null && calls !== 1;
  // Where these are of the figure above, they would only repeat it.
  const differs = repeats || hasInner;
  return [
    facts([
      ["Executions", average.count !== null && formatNumber(average.count)],
      ["In one inference", repeats && formatNumber(calls)],
      ["With its inner layers", hasInner && formatDuration(average.perInference)],
      [
        differs ? "Median call" : "Median",
        (isMean || differs) && average.median !== null && formatDuration(average.median),
      ],
      ["Mean call", repeats && average.mean !== null && formatDuration(average.mean)],
      ...spreadFacts({ ...average, mean: null }),
    ]),
    hint("This profile gives only averages, so single executions are unknown."),
  ];
}

/**
 * @param {Network} network
 * @param {number} index
 */
function timings(network, index) {
  const layer = network.layers[index];
  const { title, of } = timeFigure(network);
  if (of(layer) === null) return [hint("No execution of this layer was timed.")];
  const hasInner = network.layers.some(({ parent }) => parent === index);
  const byCall = layer.perInference === null;
  const label = byCall ? title : layer.isMean ? "Mean" : "Median";
  const scope = `${hasInner ? "its own, " : ""}in one ${byCall ? "execution" : "inference"}`;
  return [
    html(
      "div",
      { class: "figures" },
      figure(label, formatDuration(of(layer)), scope),
      figure("Share", formatPercent(layer.share), ""),
    ),
    MEANINGS[layer.meaning] && hint(MEANINGS[layer.meaning]),
    ...(layer.average
      ? averageFacts(layer, layer.average, hasInner)
      : measuredFacts(layer, hasInner)),
  ];
}

/** @param {Layer} layer */
function kernelList({ kernels }) {
  const rows = kernels
    .map(({ name: label, short, perInference }) => ({
      label,
      short,
      size: perInference ?? 0,
      figures: [formatDuration(perInference)],
    }))
    .sort((a, b) => b.size - a.size);
  if (rows.length === 0) return [];
  const more = rows.length - MOST_KERNELS;
  return [
    html("h3", {}, "Kernels, in one inference"),
    barList(rows.slice(0, MOST_KERNELS)),
    more > 0 && hint(`And ${formatNumber(more)} more.`),
  ];
}

/** @param {Layer} layer */
function workFacts({ work, source }) {
  if (!work) return [];
  const { kind, macs, bytes, macsPerSecond, bytesPerSecond } = work;
  return [
    html("h3", {}, "Work, in one call"),
    facts([
      ["Kind", kind],
      ["Multiply-accumulates", macs !== null && formatNumber(macs)],
      ["GMAC/s", macsPerSecond !== null && formatRate(macsPerSecond)],
      ["Bytes read and written", bytes !== null && formatCompact(bytes)],
      ["GB/s", bytesPerSecond !== null && formatRate(bytesPerSecond)],
      ["Layout", work.layout],
    ]),
    work.multiplies &&
      macs === null &&
      hint(source ? "Its size is unknown." : "Give --model to see its size."),
  ];
}

/** @param {Layer} layer */
function sourceNodes({ source }) {
  if (!source) return [];
  const nodes = source.nodes.map((node) =>
    html("p", { class: "whole-name" }, name(node.op ? `${node.name} (${node.op})` : node.name)),
  );
  return [
    html("h3", {}, "Nodes in the model"),
    ...nodes,
    ORIGINS[source.origin] && hint(ORIGINS[source.origin]),
  ];
}

/**
 * @param {Store} store
 * @param {Network} network
 * @param {number} index
 * @param {string[]} views Those that can show a layer.
 */
export function describeLayer(store, network, index, views) {
  const layer = network.layers[index];
  const { tensors, properties } = layer;
  return [
    hint(
      [layer.op, layer.backend, layer.added && "added by the runtime"].filter(Boolean).join(" · "),
    ),
    ...timings(network, index),
    ...workFacts(layer),
    ...kernelList(layer),
    ...neighbourLinks(store, network.layers, index),
    ...sourceNodes(layer),
    tensors.length > 0 && html("h3", {}, "Tensors"),
    facts(tensors.map(({ role, shape, type }) => [role, `${shape} ${type}`])),
    properties.length > 0 && html("h3", {}, "Parameters"),
    facts(properties.map(({ key, value }) => [key, value])),
    html("h3", {}, "Elsewhere"),
    facts([
      ["Module", !layer.name.includes(layer.module) && layer.module],
      ["Its id in exports", layer.id],
    ]),
    viewLinks(store, views),
  ];
}
