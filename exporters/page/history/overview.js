// What changed, at which build, with the plots that show it.
/** @import { Context } from "../common/shell.js" */
/** @import { Subjects } from "./subjects.js" */
import { html } from "../common/dom.js";
import { formatDuration, formatPercent } from "../common/format.js";
import { button, card, hint, plainTable, shortName } from "../common/widgets.js";
import { layerPlots } from "./layers.js";
import { buildLink, changeText, inPortions, kindWords } from "./parts.js";
import { plot, plotKey } from "./plot.js";

const ROWS = 12;

/**
 * Newest first, and otherwise in their order.
 * @template {{build: number, network: number}} Item
 * @param {Item[]} items
 * @param {number} network
 */
function newestOf(items, network) {
  return items.filter((item) => item.network === network).sort((a, b) => b.build - a.build);
}

/**
 * @param {Context} context
 * @param {BuildHistory} history
 */
function changesCard({ store }, history) {
  const { layers } = history.networks[store.state.network];
  const changes = newestOf(history.changes, store.state.network);
  /** @param {BuildChange} change */
  const row = (change) => [
    buildLink(history.builds[change.build]),
    change.layer === null
      ? "Whole inference"
      : button(shortName(layers[change.layer]), () => store.set({ layer: change.layer }), "link"),
    kindWords(history, change),
    changeText(change.change),
    formatDuration(change.before),
    formatDuration(change.after),
    change.share !== null && formatPercent(change.share),
  ];
  const titles = ["Build", "Layer", "How", "Change", "Before", "After", "Share"];
  return card(
    "Changes",
    history.conclusion,
    changes.length > 0 &&
      inPortions(changes, ROWS, (shown) => plainTable(titles, shown.map(row), 3)),
  );
}

/**
 * @param {BuildHistory} history
 * @param {number} network
 */
function remarksCard(history, network) {
  const remarks = newestOf(history.remarks, network);
  /** @param {BuildRemark} remark */
  const row = ({ build, sentence }) => [
    buildLink(history.builds[build]),
    html("bdi", {}, sentence),
  ];
  /** @param {BuildRemark[]} shown */
  const table = (shown) => plainTable(["Build", "Event"], shown.map(row), 2);
  return remarks.length > 0 && card("What else happened", "", inPortions(remarks, ROWS, table));
}

/**
 * @param {Context} context
 * @param {BuildHistory} history
 * @param {Subjects} subjects
 */
export function historyOverview(context, history, { layers, inference, machine }) {
  const { store, signal } = context;
  const network = history.networks[store.state.network];
  const changed = network.ranking.filter((layer) => layers[layer].changes.length > 0);
  return html(
    "div",
    { class: "sheet history" },
    changesCard(context, history),
    remarksCard(history, store.state.network),
    html("div", {}, plotKey(), hint(network.explanation)),
    html(
      "div",
      { class: "plots" },
      card(inference.name, "", plot(history, inference, signal)),
      machine.course.now !== null &&
        card(machine.name, "taken out of other plots", plot(history, machine, signal)),
    ),
    changed.length > 0 && layerPlots(context, history, layers, changed),
  );
}
