// The ways on from a selected layer: to its neighbours in the graph, and to other views.
/** @import { Store } from "./store.js" */
import { html } from "./dom.js";
import { formatNumber } from "./format.js";
import { button, hint, shortName } from "./widgets.js";

const MOST_LINKS = 24;

/**
 * @param {Store} store
 * @param {(Named & {inputs: number[], parent?: number})[]} layers
 * @param {number} index
 */
export function neighbourLinks(store, layers, index) {
  const { inputs, parent } = layers[index];
  const all = [...layers.keys()];
  /** @type {[string, number[]][]} */
  const lists = [
    ["Runs inside", parent === undefined ? [] : [parent]],
    ["Inside it", all.filter((other) => layers[other].parent === index)],
    ["Inputs", [...new Set(inputs)]],
    ["Feeds", all.filter((other) => layers[other].inputs.includes(index))],
  ];
  /** @param {number} layer */
  const link = (layer) => button(shortName(layers[layer]), () => store.set({ layer }), "chip");
  return lists
    .filter(([, list]) => list.length > 0)
    .flatMap(([title, list]) => [
      html("h3", {}, title),
      html("div", { class: "chips" }, list.slice(0, MOST_LINKS).map(link)),
      list.length > MOST_LINKS && hint(`And ${formatNumber(list.length - MOST_LINKS)} more.`),
    ]);
}

/**
 * @param {Store} store
 * @param {string[]} views
 */
export function viewLinks(store, views) {
  const others = views.filter((view) => view !== store.state.view);
  const links = others.map((view) => button(`Show in ${view}`, () => store.set({ view })));
  return html("div", { class: "chips actions" }, links);
}
