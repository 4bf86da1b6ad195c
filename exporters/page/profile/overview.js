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
} from "../common/widgets.js";
import { gpuCaveat, heatOf, shareStrip } from "./charts.js";

const LISTED = 10;
const LAYERS_PER_FINDING = 4;

/** @param {Network} network */
function headline({ inferences: stats, first, warmup, finished, kernels }) {
  if (!stats) {
    const reason = finished > 0 ? "All that finished are warm-up." : "None of them finished.";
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
  const heat = heatOf(network);
  const timed = network.ranking.filter((index) => network.layers[index].cost);
  if (timed.length === 0) return null;
  const list = barList(
    timed.slice(0, LISTED).map((index) => {
      const layer = network.layers[index];
      return {
        index,
        label: layer.name,
        size: layer.cost?.median ?? 0,
        figures: [formatDuration(layer.cost?.median), formatPercent(layer.share)],
        colour: heat(layer),
        onclick: () => store.set({ layer: index }),
      };
    }),
  );
  store.watch(["layer"], signal, () => markCurrent(list, store.state.layer));
  const all = `All ${formatCount(network.layers.length, "layer")}`;
  const caveat = gpuCaveat(network);
  return card(
    "Costliest layers",
    "median, and its share of all layers",
    list,
    hint(
      button(all, () => store.set({ view: "layers" }), "link"),
      caveat && ` ${caveat}`,
    ),
  );
}

/**
 * @param {Store} store
 * @param {Profile} profile
 */
function findingsCard(store, { findings, networks }) {
  const items = findings.map(({ message, advice, network, layers }) => {
    const links = layers.slice(0, LAYERS_PER_FINDING).map((layer) => {
      const select = () => store.set({ network: network ?? 0, layer });
      return button(name(networks[network ?? 0].layers[layer].name), select, "chip");
    });
    return notice(
      "warning",
      networks.length > 1 && network !== null && html("strong", {}, networks[network].name),
      html("p", {}, message),
      advice && hint(advice),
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
  return card("Diagnostics", "", items.length > 0 ? items : hint("The input is whole."));
}

/**
 * @param {string} title
 * @param {Group[]} groups
 * @param {string} scope
 * @param {string} whyNone Said if the input names none; if this is empty, the card is left out.
 */
function groupCard(title, groups, scope, whyNone) {
  if (!groups.some((group) => group.name)) return whyNone && card(title, "", hint(whyNone));
  const rows = groups.slice(0, LISTED).map((group) => ({
    label: group.name || "(unknown)",
    size: group.perInference,
    figures: [formatDuration(group.perInference), formatPercent(group.share)],
  }));
  const more = groups.length - rows.length;
  return card(title, scope, barList(rows), more > 0 && hint(`And ${formatNumber(more)} more.`));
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
    waits.length > 0 && hint(`${waits.join(", ")}: a wait for the GPU, not further work.`),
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
 */
export function overview(context, profile) {
  /** @type {Network | undefined} */
  const network = profile.networks[context.store.state.network];
  const scope = `mean in one inference${profile.networks.length > 1 ? " of every network" : ""}`;
  const noOperators =
    "This input names no operators. A profiler report does: join one with --report.";
  const damaged = profile.diagnostics.some(({ severity }) => severity !== "info");
  return html(
    "div",
    { class: "sheet" },
    damaged && notice("bad", "This input is damaged or incomplete: see Diagnostics below."),
    network ? headline(network) : notice("info", "This input describes no network."),
    network?.layers.some((layer) => layer.share > 0) &&
      card(
        "One inference",
        "its layers in order, each as wide as its share",
        shareStrip(context, network),
      ),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        {},
        network && costliestLayers(context, network),
        groupCard("Time by operator", profile.operators, scope, noOperators),
        groupCard("Time by kernel", profile.kernels, scope, ""),
        countersCard(profile),
      ),
      html(
        "div",
        {},
        findingsCard(context.store, profile),
        diagnosticsCard(profile),
        groupCard("Time by back end", profile.backends, scope, "This input names no back ends."),
        network && overheadsCard(network),
        processCards(profile),
      ),
    ),
  );
}
