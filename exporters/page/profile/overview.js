// Where the time goes, at a glance.
/** @import { Context } from "../common/shell.js" */
/** @import { Store } from "../common/store.js" */
import { html } from "../common/dom.js";
import { formatCount, formatDuration, formatNumber, formatPercent } from "../common/format.js";
import {
  barList,
  button,
  card,
  figure,
  hint,
  markCurrent,
  name,
  notice,
  plainTable,
  shortName,
} from "../common/widgets.js";
import { layerBars, shareStrip } from "./charts.js";
import { moduleTreeCard } from "./module_tree.js";
import { isOfAverages, lossWords, timeCaveat, timeFigure, totalOf } from "./times.js";
import { workPlotCard } from "./work_plot.js";

const LISTED = 10;
const LAYERS_PER_FINDING = 4;

/**
 * The figures that a profile of averages gives, and no others.
 * @param {Network} network
 * @param {Average} average
 */
function averageHeadline({ averageIsSumOfLayers, first }, average) {
  const { perInference, mean, median, p90, min, max, stddev, count } = average;
  const isMedian = mean === null && median !== null;
  const runs = count === null ? "of an unknown number" : `of ${formatNumber(count)}`;
  const others = {
    Median: isMedian ? null : median,
    "90th percentile": p90,
    Fastest: min,
    Slowest: max,
    Deviation: stddev,
    "First inference": first,
  };
  return html(
    "div",
    { class: "figures" },
    averageIsSumOfLayers
      ? figure("Sum of the layers", formatDuration(perInference), "the profile gives no latency")
      : figure(
          isMedian ? "Median inference" : "Mean inference",
          formatDuration(perInference),
          runs,
        ),
    Object.entries(others).map(
      ([label, time]) => time !== null && figure(label, formatDuration(time), ""),
    ),
  );
}

/** @param {Network} network */
function headline(network) {
  const { inferences: stats, average, first, warmup, finished, kernels } = network;
  if (!stats && average) return averageHeadline(network, average);
  if (!stats) {
    const reason =
      finished > 0
        ? "All that finished belong to the warm-up."
        : "The profile has the end of none of them.";
    return notice("warning", `This network's inferences have no statistics. ${reason}`);
  }
  const counted = `of ${formatNumber(stats.count)}${stats.count < finished ? " after warm-up" : ""}`;
  const several = stats.count > 1;
  return html(
    "div",
    { class: "figures" },
    figure(
      several ? "Median inference" : "Inference",
      formatDuration(stats.median),
      several ? counted : "one was timed",
    ),
    several && [
      figure("90th percentile", formatDuration(stats.p90), `99th: ${formatDuration(stats.p99)}`),
      figure("Fastest", formatDuration(stats.min), `slowest: ${formatDuration(stats.max)}`),
      figure("Deviation", formatDuration(stats.stddev), `mean: ${formatDuration(stats.mean)}`),
    ],
    first !== null &&
      warmup > 0 &&
      figure("First inference", formatDuration(first), "left out as warm-up"),
    kernels &&
      kernels.total > 0 &&
      figure("Kernels", formatDuration(kernels.median), "in one inference"),
  );
}

/**
 * @param {Context} context
 * @param {Network} network
 */
function costliestLayers(context, network) {
  const { store, signal } = context;
  const list = layerBars(store, network, network.ranking);
  if (!list) return null;
  store.watch(["layer"], signal, () => markCurrent(list, store.state.layer));
  const all = `All ${formatCount(network.layers.length, "layer")}`;
  const { time } = totalOf(network, network.ranking, timeFigure(network).of);
  const whole = network.lacksLayers ? "of the inference" : `of all layers' ${formatDuration(time)}`;
  const caveat = timeCaveat(network);
  return card(
    "Costliest layers",
    `${timeFigure(network).title.toLowerCase()}, and its share ${whole}`,
    list,
    hint(
      button(all, () => store.set({ view: "layers" }), "link"),
      caveat && ` ${caveat}`,
    ),
  );
}

/** Keeps a line from breaking inside an option such as --by. @param {string} text */
function withWholeFlags(text) {
  return text
    .split(/(--[\w-]+)/)
    .map((part, i) => (i % 2 ? html("span", { class: "flag" }, part) : part));
}

/**
 * @param {Store} store
 * @param {Profile} profile
 */
function findingsCard(store, { findings, networks }) {
  const items = findings.map(({ message, advice, network, layers }) => {
    const links = layers.slice(0, LAYERS_PER_FINDING).map((layer) => {
      const select = () => store.set({ network: network ?? 0, layer });
      return button(shortName(networks[network ?? 0].layers[layer]), select, "chip");
    });
    return notice(
      "warning",
      networks.length > 1 && network !== null && html("strong", {}, networks[network].name),
      html("p", {}, message),
      advice && hint(withWholeFlags(advice)),
      links.length > 0 && html("div", { class: "chips" }, links),
    );
  });
  return card(
    "Findings",
    "",
    items.length > 0 ? items : hint("Nothing in the timings stands out."),
  );
}

/** @param {Profile} profile */
function diagnosticsCard({ diagnostics }) {
  const items = diagnostics.map(({ code, severity, message }) =>
    notice(severity === "info" ? "info" : "bad", html("code", {}, code), html("p", {}, message)),
  );
  return card("Diagnostics", "", items.length > 0 ? items : hint("The profile is whole."));
}

/**
 * @param {string} title
 * @param {Group[]} groups
 * @param {string | false} whyNone Said if the input names none. If false, the card is left out.
 */
function groupCard(title, groups, whyNone) {
  const named = groups.reduce((sum, group) => sum + (group.name ? group.share : 0), 0);
  const unnamed = groups.find((group) => !group.name)?.share ?? 0;
  // A chart that is mostly "(unknown)" tells nothing.
  if (!groups.some((group) => group.name) || unnamed > named)
    return whyNone && card(title, "", hint(whyNone));
  const rows = groups.slice(0, LISTED).map((group) => ({
    label: group.name || "(unknown)",
    short: group.short,
    size: group.perInference,
    figures: [formatDuration(group.perInference), formatPercent(group.share)],
  }));
  const more = groups.length - rows.length;
  return card(
    title,
    "mean in one inference",
    barList(rows),
    more > 0 && hint(`And ${formatNumber(more)} more.`),
  );
}

/**
 * @param {Profile} profile
 * @param {Network} network
 */
function groupCards({ noOperatorsTip }, { groups, layers }) {
  // Where layers name them and no time is left to add up, the headline says why.
  const noOperators = layers.length > 0 && !layers.some((layer) => layer.op);
  const noBackends = layers.length > 0 && !layers.some((layer) => layer.backend);
  return {
    operators: groupCard(
      "Time by operator",
      groups.operators,
      noOperators && `This profile names no operators. ${noOperatorsTip}`,
    ),
    kernels: groupCard("Time by kernel", groups.kernels, false),
    backends: groupCard(
      "Time by back end",
      groups.backends,
      noBackends && "This profile names no back ends.",
    ),
  };
}

/** @param {Network} network */
function overheadsCard({ overheads }) {
  if (overheads.length === 0) return null;
  const rows = overheads.map((overhead) => ({
    label: overhead.name,
    size: overhead.time?.median ?? 0,
    figures: [formatDuration(overhead.time?.median)],
    colour: "quiet",
  }));
  const waits = overheads.filter((overhead) => overhead.waitsForGpu).map((wait) => wait.name);
  return card(
    "Overheads",
    "median in one inference",
    barList(rows),
    waits.length > 0 &&
      hint(`${waits.join(", ")}: this time is a wait for the GPU, not further work.`),
  );
}

/** @param {Profile} profile */
function countersCard({ counters }) {
  if (counters.length === 0) return null;
  const rows = counters.map((counter) => [
    name(counter.name),
    counter.unit,
    ...[counter.samples, counter.min, counter.mean, counter.max, counter.total].map(formatNumber),
  ]);
  const titles = ["Counter", "Unit", "Samples", "Least", "Mean", "Most", "Total"];
  return card("Counters", "", plainTable(titles, rows, 2));
}

/** @param {Profile} profile */
function processCards({ processes }) {
  const phases = processes.flatMap((process) => process.startup);
  const fallbacks = processes.flatMap((process) => process.fallbacks);
  const phaseRows = phases.map((phase) => ({
    label: phase.name,
    size: phase.duration,
    figures: [formatDuration(phase.duration)],
    colour: "quiet",
  }));
  const fallbackNotices = fallbacks.map(({ op, backend, reason, count }) =>
    notice(
      "warning",
      html("p", {}, `${backend} refused ${formatCount(count, `${op} layer`)}.`),
      hint(reason),
    ),
  );
  return [
    phases.length > 0 && card("Start-up", "before the first inference", barList(phaseRows)),
    fallbacks.length > 0 && card("Fallbacks", "", fallbackNotices),
  ];
}

/**
 * @param {Context} context
 * @param {Profile} profile
 * @param {string} whyFewViews Empty if the page has all its views.
 */
export function overview(context, profile, whyFewViews) {
  /** @type {Network | undefined} */
  const network = profile.networks[context.store.state.network];
  const groups = network && groupCards(profile, network);
  const damaged = profile.diagnostics.some(({ severity }) => severity !== "info");
  const lost = network?.losses.length ? ` ${lossWords(network.losses)}` : "";
  const remarks = [
    network?.inferencesAre && `Taken as one inference: ${network.inferencesAre}.`,
    network?.match.length ? `The model file: ${network.match.join(", ")}.` : "",
    whyFewViews,
  ].filter(Boolean);
  return html(
    "div",
    { class: "sheet" },
    damaged &&
      notice("bad", `This profile is damaged or incomplete. See Diagnostics below.${lost}`),
    network ? headline(network) : notice("info", "This profile describes no network."),
    remarks.length > 0 && notice("info", remarks.join(" ")),
    network?.layers.some((layer) => layer.share > 0) &&
      card(
        isOfAverages(network) ? "An average inference" : "One inference",
        `its layers in ${isOfAverages(network) ? "the profile's " : ""}order, each as wide as its share`,
        shareStrip(context, network),
      ),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        {},
        network && costliestLayers(context, network),
        network && moduleTreeCard(context, network),
        groups?.operators,
        groups?.kernels,
        countersCard(profile),
      ),
      html(
        "div",
        {},
        findingsCard(context.store, profile),
        diagnosticsCard(profile),
        network && workPlotCard(context, profile),
        groups?.backends,
        network && overheadsCard(network),
        processCards(profile),
      ),
    ),
  );
}
