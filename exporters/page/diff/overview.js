// The verdict, its reasons, and the changes behind it.
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import {
  formatChange,
  formatCount,
  formatDelta,
  formatDuration,
  formatPercent,
} from "../common/format.js";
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
  intervalWords,
  labelledBoxPlot,
  verdictBadge,
  verdictWords,
} from "./parts.js";

const LISTED = 10;

/** @type {Record<GateVerdict, string>} */
const HEADLINES = {
  pass: "Pass: no slowdown was confirmed",
  regression: "Regression",
  inconclusive: "Inconclusive: these runs cannot settle it",
};

/** @param {Comparison} comparison */
function verdictBanner({ verdict, failures, obstacles }) {
  const reasons = [...failures, ...obstacles].map(({ message }) => html("li", {}, message));
  return html(
    "section",
    { class: `banner ${verdict}`, "aria-label": "Verdict" },
    html("h2", {}, HEADLINES[verdict]),
    reasons.length > 0 && html("ul", {}, reasons),
  );
}

/** @param {ComparedNetwork} network */
function headline({ inference, layerDetectable }) {
  const { before, after, change, interval, detectable } = inference;
  /** @type {(label: string, side: Side | null) => HTMLElement} */
  const sideFigure = (label, side) =>
    figure(
      label,
      formatDuration(side?.median),
      side
        ? `${formatCount(side.runMedians.length, "run")}, ${formatCount(side.count, "inference")}`
        : "not run",
    );
  return html(
    "div",
    { class: "figures" },
    sideFigure("Base inference", before),
    sideFigure("New inference", after),
    figure(
      "Estimated change",
      formatChange(change),
      interval && `95%: ${intervalWords(inference)}`,
    ),
    (detectable ?? layerDetectable) !== null &&
      figure(
        "Detectable slowdown",
        formatPercent(detectable),
        layerDetectable !== null && `in a typical layer: ${formatPercent(layerDetectable)}`,
      ),
  );
}

/**
 * @param {Context} context
 * @param {ComparedNetwork} network
 */
function changesCard({ store, signal }, { layers, ranking }) {
  if (!layers.some((layer) => layer.delta !== null)) return null;
  const list = barList(
    ranking.slice(0, LISTED).map((index) => {
      const layer = layers[index];
      return {
        index,
        label: layer.name,
        size: Math.abs(layer.delta ?? 0),
        figures: [formatDelta(layer.delta), formatChange(layer.time.change), layer.time.verdict],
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
  return card("Largest changes", "what each layer adds to one inference", list, hint(all));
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

/**
 * @param {Context} context
 * @param {Comparison} comparison
 */
export function diffOverview(context, comparison) {
  /** @type {ComparedNetwork | undefined} */
  const network = comparison.networks[context.store.state.network];
  const notes = comparison.notes.map(({ message }) => notice("info", message));
  const inference =
    network &&
    card(
      "Whole inference",
      verdictBadge(network.inference.verdict, verdictWords(network.inference)),
      labelledBoxPlot(network.inference),
      hint(
        "Boxes hold the middle half of the inferences, and whiskers 90%. Each dot is one " +
          "run's median. The change is estimated from all the dots, not from the two medians alone.",
      ),
    );
  return html(
    "div",
    { class: "sheet" },
    verdictBanner(comparison),
    network && headline(network),
    html(
      "div",
      { class: "columns" },
      html("div", {}, network && changesCard(context, network), budgetsCard(comparison)),
      html(
        "div",
        {},
        inference,
        notes.length > 0 && card("Notes", "", notes),
        runsCard(comparison),
      ),
    ),
  );
}
