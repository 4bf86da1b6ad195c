// The graph as a view: zooming, scrolling and selecting. Its colours are the caller's.
/** @import { Content } from "../common/dom.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { GraphNode } from "./drawing.js" */
import { html, indexUnder, onKeys, onResize, setContent } from "../common/dom.js";
import { clamp } from "../common/scale.js";
import { addTooltip } from "../common/tooltip.js";
import { button, emptyState, iconButton, legend, markCurrent, notice } from "../common/widgets.js";
import { changesBackend, drawGraph, nodeWidth } from "./drawing.js";
import { placeGraph, rankGraph } from "./layout.js";

const SCALES = [1.5, 1.25, 1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1];
const LEAST_COMFORTABLE_SCALE = 0.8;
// A window narrower than this gets one column, which scrolls downwards.
const WRAPPING_WIDTH = 560;
const SCROLLBAR = 16;
const UNCONNECTED =
  "This input has no connections between layers: a profiler report lists none. " +
  "The layers are shown in the order in which they ran.";

/**
 * @typedef {object} GraphSpec
 * @property {GraphNode[]} nodes In the order in which they run.
 * @property {Content} key Explains the colours.
 * @property {string} [caveat]
 * @property {Content} [navigator] Shown above the graph.
 * @property {(index: number) => Content} describe For the tooltip.
 */

/**
 * Lets the wheel and a dragging mouse move through the columns.
 * @param {HTMLElement} scroller
 */
function addPanning(scroller) {
  const onWheel = (/** @type {WheelEvent} */ event) => {
    if (event.ctrlKey || event.deltaX !== 0 || scroller.scrollHeight > scroller.clientHeight)
      return;
    event.preventDefault();
    scroller.scrollLeft += event.deltaY;
  };
  scroller.addEventListener("wheel", onWheel, { passive: false });
  scroller.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    scroller.scrollBy(-event.movementX, -event.movementY);
  });
}

/**
 * @param {Context} context
 * @param {GraphSpec} spec
 */
export function graphView({ store, signal }, { nodes, key, caveat, navigator, describe }) {
  const connected = nodes.some((node) => node.inputs.length > 0);
  const inputs = nodes.map((node, i) => (connected || i === 0 ? node.inputs : [i - 1]));
  const ranks = rankGraph(inputs, nodes.map(nodeWidth));
  if (!ranks) {
    return emptyState(
      "This graph is too tangled to draw",
      "Too many of its connections pass other layers. Graphviz may do better: export it as dot.",
    );
  }

  const scroller = html("div", {
    class: "graph-scroller",
    tabindex: 0,
    role: "group",
    "aria-label": "Graph of layers. Arrow keys select; plus and minus zoom.",
  });
  const scaleLabel = html("span", { class: "scale number muted" });
  let scale = 1;
  let drawnFor = "";

  /** @param {number} at */
  const place = (at) =>
    placeGraph(
      ranks,
      scroller.offsetWidth < WRAPPING_WIDTH ? Infinity : (scroller.offsetHeight - SCROLLBAR) / at,
    );
  const fittingScale = () =>
    SCALES.find((at) => at <= 1 && place(at).width * at <= scroller.clientWidth) ??
    SCALES[SCALES.length - 1];

  function showSelection() {
    const node = markCurrent(scroller, store.state.layer);
    node?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  function draw() {
    if (!scroller.isConnected) return;
    const wanted = store.state.zoom ?? fittingScale();
    const readable = store.state.zoom !== null || wanted >= LEAST_COMFORTABLE_SCALE;
    scale = readable ? clamp(wanted, SCALES[SCALES.length - 1], SCALES[0]) : 0.9;
    const placed = place(scale);
    const shape = [scale, placed.width, placed.height].join();
    if (shape !== drawnFor) {
      const progress = scroller.scrollLeft / scroller.scrollWidth;
      setContent(scroller, drawGraph(nodes, placed, scale, connected));
      scroller.scrollLeft = progress * scroller.scrollWidth;
    }
    drawnFor = shape;
    scaleLabel.textContent = `${Math.round(scale * 100)}%`;
    showSelection();
  }

  const zoomIn = () => store.set({ zoom: SCALES.filter((at) => at > scale).pop() ?? scale });
  const zoomOut = () => store.set({ zoom: SCALES.find((at) => at < scale) ?? scale });
  const fit = () => store.set({ zoom: fittingScale() });
  /** @param {number} by */
  const step = (by) => () =>
    store.set({ layer: clamp((store.state.layer ?? -1) + by, 0, nodes.length - 1) });

  onResize(scroller, signal, draw);
  store.watch(["zoom"], signal, draw);
  store.watch(["layer"], signal, showSelection);
  addPanning(scroller);
  addTooltip(scroller, (event) => {
    const index = indexUnder(event);
    return index === null ? null : describe(index);
  });
  scroller.addEventListener("click", (event) => {
    store.set({ layer: indexUnder(event) ?? store.state.layer });
  });
  onKeys(scroller, {
    ArrowDown: step(1),
    ArrowRight: step(1),
    ArrowUp: step(-1),
    ArrowLeft: step(-1),
    Home: step(-Infinity),
    End: step(Infinity),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: fit,
  });

  const mixed = nodes.some((node, i) => inputs[i].some((j) => changesBackend(nodes[j], node)));
  const warnings = `${connected || nodes.length < 2 ? "" : UNCONNECTED} ${caveat ?? ""}`.trim();
  return [
    warnings && notice("info", warnings),
    html(
      "div",
      { class: "panel" },
      html(
        "div",
        { class: "toolbar" },
        iconButton("minus", "Zoom out", zoomOut),
        scaleLabel,
        iconButton("plus", "Zoom in", zoomIn),
        button("Fit", fit),
        html("div", { class: "remark" }, mixed && legend([["diamond", "back end changes"]]), key),
      ),
      navigator,
      scroller,
    ),
  ];
}
