// The ways on from a selected layer: to its neighbours in the graph, and to other views.
/** @import { Store } from "./store.js" */
import { html } from "./dom.js";
import { button, name } from "./widgets.js";

/**
 * @param {Store} store
 * @param {{name: string, inputs: number[]}[]} layers
 * @param {number} index
 */
export function neighbourLinks(store, layers, index) {
  /** @type {[string, number[]][]} */
  const lists = [
    ["Inputs", [...new Set(layers[index].inputs)]],
    ["Feeds", [...layers.keys()].filter((other) => layers[other].inputs.includes(index))],
  ];
  /** @param {number} layer */
  const link = (layer) => button(name(layers[layer].name), () => store.set({ layer }), "chip");
  return lists
    .filter(([, list]) => list.length > 0)
    .flatMap(([title, list]) => [
      html("h3", {}, title),
      html("div", { class: "chips" }, list.map(link)),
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
