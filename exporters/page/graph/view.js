// The graph as a view: its toolbar, its search and its keys. Its colours are the caller's.
/** @import { Content } from "../common/dom.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { GraphNode } from "./drawing.js" */
/** @import { Module, Unit } from "./folding.js" */
import { html, indexUnder, onKeys, onResize, setContent } from "../common/dom.js";
import { formatCount } from "../common/format.js";
import { keepScroll } from "../common/scroll.js";
import { searchBar, searchedText } from "../common/search.js";
import { addTooltip } from "../common/tooltip.js";
import {
  button,
  detailsHead,
  facts,
  hint,
  iconButton,
  legend,
  markCurrent,
  name,
  notice,
} from "../common/widgets.js";
import { GraphCursor } from "./cursor.js";
import { changesBackend } from "./drawing.js";
import { moduleName } from "./folding.js";
import { FIT, GraphPicture } from "./picture.js";

const SCALES = [1.5, 1.25, 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1];
const UNCONNECTED =
  "This profile has no connections between layers, so they are shown in the order in which they " +
  "ran. If you have the model file, add --model to see the connections.";
/** @type {[string, string][]} */
const KEYS = [
  ["Down, Up", "follow an edge"],
  ["Left, Right", "take another branch"],
  ["Plus, minus, 0", "zoom in, out, to fit"],
];
/** @type {[string, string][]} */
const FOLDING_KEYS = [
  ["Enter, double click", "open a module"],
  ["Backspace", "fold it again"],
];

/**
 * How a graph that folds looks.
 * @typedef {object} Folding
 * @property {(units: number[][]) => {looks: {figure: string, colour: string}[], key: Content}} dress
 *   Gives each set of layers its look, and explains the colours.
 * @property {(layers: number[]) => Content} describe For the details of a module.
 */

/**
 * @typedef {object} GraphSpec
 * @property {GraphNode[]} nodes In the order in which they run.
 * @property {Content} [key] Explains the colours, unless `folding` does.
 * @property {Folding} [folding] Without it, every layer is a node.
 * @property {string} [caveat]
 * @property {Content} [navigator] Shown above the graph.
 * @property {(index: number) => Content} describe For the tooltip.
 */

/**
 * @param {GraphNode[]} nodes
 * @param {Unit} unit
 * @returns {GraphNode}
 */
function nodeOf(nodes, { layers, module, inputs }) {
  const first = nodes[layers[0]];
  if (!module) {
    const parent = nodes[first.parent ?? -1];
    return { ...first, inputs, note: parent && `in ${parent.short?.at(-1) ?? parent.name}` };
  }
  const shared = layers.every((layer) => nodes[layer].backend === first.backend);
  return {
    ...moduleName(module),
    figure: "",
    colour: "",
    backend: shared ? first.backend : "",
    note: formatCount(layers.length, "layer"),
    inputs,
    minor: false,
    folded: true,
  };
}

/**
 * @param {Context} context
 * @param {GraphCursor} cursor
 */
function foldingControls({ store, signal }, cursor) {
  const { levels } = cursor.modules;
  if (levels === 0) return [];
  const options = Array.from({ length: levels + 1 }, (_, level) =>
    html("option", {}, level === 0 ? "All layers" : `Modules, level ${level}`),
  );
  const chooser = html("select", { "aria-label": "Folding" }, options);
  chooser.addEventListener("change", () => cursor.foldFrom(chooser.selectedIndex));
  const fold = button("Fold", () => cursor.toggle(cursor.enclosing));
  store.watch(["fold", "except", "layer", "module"], signal, () => {
    chooser.selectedIndex = cursor.level;
    fold.setAttribute("aria-disabled", String(!cursor.enclosing));
    fold.title = "Fold the module around the selection";
  });
  return [chooser, fold];
}

/**
 * Fills the place of the details while no layer is selected.
 * @param {Context} context
 * @param {GraphCursor} cursor
 * @param {Folding | undefined} folding
 */
function fillAside({ store, signal, aside }, cursor, folding) {
  const keys = cursor.modules.levels > 0 ? [...KEYS, ...FOLDING_KEYS] : KEYS;
  store.watch(["module", "fold", "except"], signal, () => {
    /** @type {Module | undefined} */
    const module = cursor.modules.all[store.state.module ?? -1];
    if (!module || !folding)
      return setContent(aside, hint("Choose a node to see its details here."), facts(keys));
    return setContent(
      aside,
      detailsHead(moduleName(module), () => store.set({ module: null })),
      hint(`A module of ${formatCount(module.layers.length, "layer")}`),
      html(
        "div",
        { class: "chips" },
        button("Open it", () => cursor.toggle(module), "button primary"),
      ),
      folding.describe(module.layers),
    );
  });
}

/**
 * Finds layers by name, and steps through them in the order of running.
 * @param {Context} context
 * @param {GraphNode[]} nodes
 */
function layerSearch(context, nodes) {
  const { store, signal } = context;
  /** @type {number[] | null} */
  let found = null;
  const bar = searchBar(context, (direction) => {
    const ordered = direction > 0 ? (found ?? []) : [...(found ?? [])].reverse();
    const now = store.state.layer ?? -direction * Infinity;
    const layer = ordered.find((other) => (other - now) * direction > 0) ?? ordered[0];
    if (layer !== undefined) store.set({ layer, scroll: "" });
  });
  store.watch(["search"], signal, () => {
    const wanted = searchedText(store.state);
    found = wanted
      ? [...nodes.keys()].filter((i) => nodes[i].name.toLowerCase().includes(wanted))
      : null;
  });
  store.watch(["search", "layer"], signal, () =>
    bar.report(found && found.length, 1 + (found?.indexOf(store.state.layer ?? -1) ?? -1)),
  );
  return { parts: bar.parts, found: () => found };
}

/**
 * @param {Context} context
 * @param {GraphSpec} spec
 */
export function graphView(context, { nodes, key, folding, caveat, navigator, describe }) {
  const { store, signal } = context;
  const cursor = new GraphCursor(context, nodes, Boolean(folding));
  const label = `Graph of layers. ${KEYS.map((pair) => pair.join(": ")).join(". ")}.`;
  const picture = new GraphPicture(label, cursor.connected, (position, clicks) => {
    // What was clicked is in sight, so nothing need move.
    if (clicks < 2) cursor.select(position, { scroll: store.state.scroll });
    else cursor.toggle(cursor.units[position].module);
  });
  const { scroller } = picture;
  const search = layerSearch(context, nodes);
  const scaleLabel = html("span", { class: "scale number muted" });
  const keys = html("div", { class: "remark" });

  function mark() {
    const found = search.found();
    const lit = new Set(found?.map((layer) => cursor.unitOf[layer]));
    scroller.querySelectorAll(".node").forEach((node, position) => {
      node.classList.toggle("dimmed", found !== null && !lit.has(position));
    });
    return markCurrent(scroller, cursor.position);
  }

  function draw() {
    if (!scroller.isConnected || !picture.draw(store.state.zoom)) return;
    scaleLabel.textContent = `${Math.round(picture.scale * 100) || "<1"}%`;
    mark();
  }

  function reveal() {
    cursor.uncover();
    const node = mark();
    if (node) picture.bringIntoSight(node);
  }

  store.watch(["fold", "except"], signal, () => {
    const dressed = folding?.dress(cursor.units.map((unit) => unit.layers));
    const shown = cursor.units.map((unit, i) => ({ ...nodeOf(nodes, unit), ...dressed?.looks[i] }));
    const mixed = shown.some((node) => node.inputs.some((i) => changesBackend(shown[i], node)));
    setContent(keys, mixed && legend([["diamond", "back end changes"]]), dressed?.key ?? key);
    picture.setNodes(shown);
    draw();
  });
  store.watch(["zoom"], signal, draw);
  store.watch(["layer", "module", "search"], signal, mark);
  onResize(scroller, signal, draw);
  keepScroll(context, scroller, { prepare: draw, reveal });
  fillAside(context, cursor, folding);
  addTooltip(scroller, (event) => {
    const unit = cursor.units[indexUnder(event) ?? -1];
    if (!unit?.module) return unit ? describe(unit.layers[0]) : null;
    return [
      html("strong", {}, name(moduleName(unit.module).name)),
      hint("A double click opens it."),
    ];
  });

  /** @param {number | undefined} zoom */
  const zoomTo = (zoom) => zoom !== undefined && store.set({ zoom, scroll: "" });
  const zoomIn = () => zoomTo(SCALES.filter((at) => at > picture.scale).pop());
  const zoomOut = () => zoomTo(SCALES.find((at) => at < picture.scale));
  const actions = {
    ArrowDown: () => cursor.followEdge(1),
    ArrowUp: () => cursor.followEdge(-1),
    ArrowRight: () => cursor.sidestep(1),
    ArrowLeft: () => cursor.sidestep(-1),
    Home: () => cursor.select(0),
    End: () => cursor.select(cursor.units.length - 1),
    Enter: () => cursor.toggle(cursor.units[cursor.position ?? -1]?.module),
    Backspace: () => cursor.toggle(cursor.enclosing),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: () => zoomTo(FIT),
  };
  onKeys(actions, signal);

  const warnings =
    `${cursor.connected || nodes.length < 2 ? "" : UNCONNECTED} ${caveat ?? ""}`.trim();
  const toolbar = html(
    "div",
    { class: "toolbar" },
    search.parts,
    html(
      "div",
      { class: "remark controls" },
      foldingControls(context, cursor),
      iconButton("minus", "Zoom out", zoomOut),
      scaleLabel,
      iconButton("plus", "Zoom in", zoomIn),
      button("Fit", () => zoomTo(FIT)),
    ),
  );
  return [
    warnings && notice("info", warnings),
    html(
      "div",
      { class: "panel" },
      toolbar,
      navigator,
      scroller,
      html("div", { class: "status" }, keys),
    ),
  ];
}
