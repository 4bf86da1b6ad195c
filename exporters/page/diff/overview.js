// The verdict, its reasons, and the changes behind it.
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import { formatCount, formatDelta, formatDuration } from "../common/format.js";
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
import {
  changeClass,
  differenceBadge,
  labelledBoxPlot,
  labelledEstimate,
  outcomeOf,
  verdictBadge,
} from "./parts.js";

/** @type {Record<GateVerdict, string>} */
const HEADLINES = {
  pass: "Pass: no slowdown was confirmed",
  regression: "Regression",
  inconclusive: "Inconclusive: these runs cannot settle it",
};

/** @param {Comparison} comparison */
function verdictBanner({ verdict, failures, obstacles, baseRuns }) {
  const reasons = [...failures, ...obstacles].map(({ message }) => html("li", {}, message));
  const onlyLimits = verdict === "pass" && baseRuns.length === 0;
  return html(
    "section",
    { class: `banner ${verdict}`, "aria-label": "Verdict" },
    html("h2", {}, onlyLimits ? "Pass: every limit is met" : HEADLINES[verdict]),
    reasons.length > 0 && html("ul", {}, reasons),
  );
}

/** @param {ComparedNetwork} network */
function headline({ inferences: [inference], layerDetectable }) {
  const { before, after, words } = inference;
  /** @type {(label: string, side: Side) => HTMLElement} */
  const sideFigure = (label, side) =>
    figure(
      label,
      formatDuration(side.median),
      formatCount(side.runMedians.length, "run") +
        (side.ofAverages ? " of averages" : `, ${formatCount(side.count, "inference")}`),
    );
  const interval = words.interval && `95%: ${words.interval}`;
  return html(
    "div",
    { class: "figures" },
    before && sideFigure("Base inference", before),
    after && sideFigure("New inference", after),
    words.change && figure("Change", words.change, words.estimate ? "of the medians" : interval),
    words.estimate && figure("Estimate", words.estimate, interval),
    words.detectable &&
      figure(
        "Detectable slowdown",
        words.detectable,
        layerDetectable && `in a typical layer: ${layerDetectable}`,
      ),
  );
}

/**
 * @param {Context} context
 * @param {ComparedNetwork} network
 */
function changesCard({ store, signal }, { layers, shown }) {
  const listed = shown.filter((index) => layers[index].delta !== null || layers[index].time.fails);
  if (listed.length === 0) return null;
  const list = barList(
    listed.map((index) => {
      const layer = layers[index];
      return {
        index,
        label: layer.name,
        short: layer.short,
        size: Math.abs(layer.delta ?? 0),
        figures: [
          layer.delta === null ? "" : formatDelta(layer.delta),
          layer.time.words.change,
          labelledEstimate(layer.time),
          outcomeOf(layer),
        ],
        colour: changeClass(layer),
        onclick: () => store.set({ layer: index }),
      };
    }),
  );
  store.watch(["layer"], signal, () => markCurrent(list, store.state.layer));
  const all = button(
    `All ${formatCount(layers.length, "layer")}`,
    () => store.set({ view: "layers" }),
    "link",
  );
  return card(
    "Largest changes",
    "what each layer adds to one inference, as measured",
    list,
    hint(all),
  );
}

/** @param {Comparison} comparison */
function budgetsCard({ budgets, networks }) {
  if (budgets.length === 0) return null;
  const rows = budgets.map(({ network, layer, statistic, limit, measured, verdict }) => [
    name(networks[network].layers[layer ?? -1]?.name ?? `inference of ${networks[network].name}`),
    statistic,
    verdictBadge(verdict),
    formatDuration(limit),
    formatDuration(measured),
  ]);
  return card(
    "Budgets",
    "",
    plainTable(["Of", "Statistic", "Verdict", "Limit", "Measured"], rows, 3),
  );
}

/** @param {Comparison} comparison */
function runsCard({ baseRuns, newRuns }) {
  const rows = Array.from({ length: Math.max(baseRuns.length, newRuns.length) }, (_, i) =>
    [baseRuns[i], newRuns[i]].map((run) => name(run ?? "")),
  );
  return card("Inputs", "", plainTable(["Base", "New"], rows, 2));
}

/** @param {ComparedNetwork} network */
function inferenceCard({ inferences: [inference, ...others] }) {
  const ofAverages = inference.before?.ofAverages || inference.after?.ofAverages;
  const rows = others.map((time) => [
    time.name,
    differenceBadge(time),
    formatDuration(time.before?.median),
    formatDuration(time.after?.median),
    time.words.change,
  ]);
  return card(
    "Whole inference",
    inference.words.verdict && differenceBadge(inference),
    labelledBoxPlot(inference),
    hint(
      ofAverages
        ? "Each dot is one run's average."
        : "Boxes hold the middle half of the inferences, and whiskers 90%. Each dot is one run's median.",
    ),
    rows.length > 0 && plainTable(["", "Verdict", "Base", "New", "Change"], rows, 2),
  );
}

/**
 * @param {Context} context
 * @param {Comparison} comparison
 * @param {ComparedNetwork | undefined} network
 */
export function diffOverview(context, comparison, network) {
  const explanations = network?.explanations.map((sentence) => hint(sentence)) ?? [];
  return html(
    "div",
    { class: "sheet" },
    verdictBanner(comparison),
    comparison.notes.map(({ message }) => notice("warning", message)),
    network && headline(network),
    html(
      "div",
      { class: "columns" },
      html(
        "div",
        {},
        network && changesCard(context, network),
        budgetsCard(comparison),
        explanations.length > 0 && card("About these figures", "", explanations),
      ),
      html("div", {}, network && inferenceCard(network), runsCard(comparison)),
    ),
  );
}
