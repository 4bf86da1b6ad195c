// The layers over the builds: all in a table, all as plots, and one in detail.
/** @import { Column } from "../common/layer_table.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { Subject, Subjects } from "./subjects.js" */
import { html, setContent } from "../common/dom.js";
import { formatDuration } from "../common/format.js";
import { layerTable, nameColumns, textColumn } from "../common/layer_table.js";
import { textField } from "../common/search.js";
import { button, emptyState, figure, hint, shortName } from "../common/widgets.js";
import { buildLink, changeText, inPortions, kindWords, sparkline, totalText } from "./parts.js";
import { plot, plotKey } from "./plot.js";
import { totalChange } from "./subjects.js";

const PLOTS = 12;

/** @param {FollowedLayer} layer */
const nowWords = (layer) => (layer.removed ? "removed" : formatDuration(layer.time.now));
/** @param {FollowedLayer} layer */
const searchedText = (layer) => `${layer.name} ${layer.op} ${layer.backend}`;

/**
 * @param {Context} context
 * @param {BuildHistory} history
 * @param {Subjects} subjects
 */
export function followedLayersView(context, history, subjects) {
  const { layers, ranking, explanation } = history.networks[context.store.state.network];
  /** @param {number} layer */
  const lastChange = (layer) => subjects.layers[layer].changes.at(-1)?.build;
  /** @type {(Column<FollowedLayer> | false)[]} */
  const columns = [
    ...nameColumns(),
    textColumn("operator", "Operator", layers, (layer) => layer.op),
    textColumn("backend", "Back end", layers, (layer) => layer.backend),
    {
      key: "now",
      title: "Median now",
      className: "number",
      sortBy: (layer) => (layer.removed ? null : layer.time.now),
      cell: nowWords,
    },
    { key: "trend", title: "Trend", cell: (_, i) => sparkline(history, subjects.layers[i]) },
    {
      key: "changed",
      title: "Changed",
      className: "number",
      sortBy: (_, i) => totalChange(subjects.layers[i]),
      cell: (_, i) => totalText(history, subjects.layers[i]),
    },
    {
      key: "last",
      title: "Last change",
      className: "optional",
      sortBy: (_, i) => lastChange(i),
      cell: (_, i) => {
        const build = lastChange(i);
        return build !== undefined && buildLink(history.builds[build]);
      },
    },
  ];
  return layerTable(context, {
    rows: layers,
    columns: columns.filter((column) => column !== false),
    order: ranking,
    textOf: searchedText,
    remark: explanation,
  });
}

/**
 * @param {Context} context
 * @param {BuildHistory} history
 * @param {Subject[]} layers
 * @param {number[]} wanted
 */
export function layerPlots({ store, signal }, history, layers, wanted) {
  /** @type {HTMLElement[]} */
  const cards = [];
  /** @param {number} layer */
  const cardOf = (layer) => {
    const subject = layers[layer];
    const title = button(
      shortName(history.networks[store.state.network].layers[layer]),
      () => store.set({ layer }),
      "link",
    );
    return (cards[layer] ??= html(
      "section",
      { class: "card", "aria-label": subject.name },
      html("header", {}, html("h2", {}, title), totalText(history, subject)),
      plot(history, subject, signal),
    ));
  };
  return inPortions(wanted, PLOTS, (shown) => html("div", { class: "plots" }, shown.map(cardOf)));
}

/**
 * @param {Context} context
 * @param {BuildHistory} history
 * @param {Subjects} subjects
 */
export function plotsView(context, history, subjects) {
  const { store, signal } = context;
  const { layers, ranking } = history.networks[store.state.network];
  const plots = html("div");
  let current = new AbortController();
  signal.addEventListener("abort", () => current.abort());
  store.watch(["filter"], signal, () => {
    current.abort();
    current = new AbortController();
    const words = store.state.filter.toLowerCase().split(/\s+/);
    const wanted = ranking.filter((i) =>
      words.every((word) => searchedText(layers[i]).toLowerCase().includes(word)),
    );
    setContent(
      plots,
      wanted.length > 0
        ? layerPlots({ ...context, signal: current.signal }, history, subjects.layers, wanted)
        : emptyState("No layer matches", "Clear the filter to see them all."),
    );
  });
  const filter = textField(
    context,
    "filter",
    "Filter layers",
    (text) => store.set({ filter: text }),
    () => plots.querySelector("button")?.focus(),
  );
  const tools = html("div", { class: "plot-key" }, filter, plotKey());
  return html("div", { class: "sheet history" }, tools, plots);
}

let described = new AbortController();

/**
 * @param {BuildHistory} history
 * @param {FollowedLayer} layer
 * @param {Subject} subject
 */
export function describeFollowedLayer(history, layer, subject) {
  described.abort();
  described = new AbortController();
  const changes = subject.changes.map((change) => ({
    build: change.build,
    words: html("span", {}, changeText(change.change), ", ", kindWords(history, change)),
  }));
  const remarks = subject.remarks.map(({ build, sentence }) => ({
    build,
    words: html("bdi", {}, sentence),
  }));
  const items = [...changes, ...remarks]
    .sort((a, b) => b.build - a.build)
    .map(({ build, words }) => html("li", {}, buildLink(history.builds[build]), ": ", words));
  return [
    hint([layer.op, layer.backend].filter(Boolean).join(" · ")),
    html(
      "div",
      { class: "figures" },
      figure("Median now", nowWords(layer), ""),
      figure("Changed", totalText(history, subject) || "no", ""),
    ),
    plot(history, subject, described.signal),
    items.length > 0 && html("ul", { class: "happenings" }, items),
  ];
}
