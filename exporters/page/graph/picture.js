// The graph in its window: its scale, and what the pointer does to it.
/** @import { GraphNode } from "./drawing.js" */
import { html, indexUnder, setContent } from "../common/dom.js";
import { clamp } from "../common/scale.js";
import { emptyState } from "../common/widgets.js";
import { drawGraph, nodeWidth } from "./drawing.js";
import { placeGraph, rankGraph } from "./layout.js";

/** The zoom at which the whole graph is in sight. */
export const FIT = 0;
const [LEAST_SCALE, GREATEST_SCALE] = [0.001, 1.5];
const LEAST_COMFORTABLE_SCALE = 0.8;
const USUAL_SCALE = 0.9;
// A window narrower than this gets one column, which scrolls downwards.
const WRAPPING_WIDTH = 560;
const SCROLLBAR = 16;
const SIGHT_MARGIN = 50;
const DRAG_THRESHOLD = 4;

export class GraphPicture {
  scale = 1;
  /** @type {GraphNode[]} */
  #nodes = [];
  /** @type {ReturnType<typeof rankGraph>} */
  #ranks = null;
  #drawnFor = "";
  #connected;

  /**
   * @param {string} label
   * @param {boolean} connected
   * @param {(position: number, clicks: number) => void} onClick
   */
  constructor(label, connected, onClick) {
    this.#connected = connected;
    this.scroller = html("div", {
      class: "graph-scroller",
      tabindex: 0,
      role: "group",
      "aria-label": label,
      "data-keys": "",
    });
    this.#addPointer(onClick);
  }

  /** @param {GraphNode[]} nodes */
  setNodes(nodes) {
    this.#nodes = nodes;
    this.#ranks = rankGraph(
      nodes.map((node) => node.inputs),
      nodes.map(nodeWidth),
    );
    this.#drawnFor = "";
  }

  /**
   * Says whether it had to draw anew.
   * @param {number | null} zoom Null leaves the choice to it.
   */
  draw(zoom) {
    const { scroller } = this;
    const wanted = [zoom, scroller.offsetWidth, scroller.offsetHeight].join();
    if (wanted === this.#drawnFor) return false;
    this.#drawnFor = wanted;
    const ranks = this.#ranks;
    if (!ranks) {
      const advice =
        "Too many of its connections cross other layers. Fold its modules, or export it with --format dot.";
      setContent(scroller, emptyState("This graph is too tangled to draw", advice));
      return true;
    }
    const [width, height] = [scroller.offsetWidth, scroller.offsetHeight - SCROLLBAR];
    const wraps = zoom === FIT || width >= WRAPPING_WIDTH;
    /** @param {number} scale */
    const place = (scale) => placeGraph(ranks, wraps ? height / scale : Infinity);
    /** @param {number} scale */
    const fits = (scale) => {
      const placed = place(scale);
      return placed.width * scale <= width && (!wraps || placed.height * scale <= height);
    };
    const before = this.scale;
    if (zoom === FIT) this.scale = greatestFitting(fits, LEAST_SCALE);
    else if (zoom !== null) this.scale = clamp(zoom, LEAST_SCALE, GREATEST_SCALE);
    else if (fits(LEAST_COMFORTABLE_SCALE))
      this.scale = greatestFitting(fits, LEAST_COMFORTABLE_SCALE);
    else this.scale = USUAL_SCALE;

    const { scrollLeft, scrollTop, scrollWidth } = scroller;
    setContent(scroller, drawGraph(this.#nodes, place(this.scale), this.scale, this.#connected));
    const growth = this.scale === before ? 1 : scroller.scrollWidth / scrollWidth;
    scroller.scrollTo(scrollLeft * growth, (scrollTop * this.scale) / before);
    return true;
  }

  /**
   * Firefox's scrollIntoView stops short of a node in a scaled drawing.
   * @param {Element} node
   */
  bringIntoSight(node) {
    const { scroller } = this;
    const [box, frame] = [node, scroller].map((element) => element.getBoundingClientRect());
    /** @type {(start: number, end: number, room: number) => number} */
    const shift = (start, end, room) => clamp(0, end + SIGHT_MARGIN - room, start - SIGHT_MARGIN);
    scroller.scrollBy(
      shift(box.left - frame.left, box.right - frame.left, scroller.clientWidth),
      shift(box.top - frame.top, box.bottom - frame.top, scroller.clientHeight),
    );
  }

  /**
   * The wheel and a dragging mouse move through the columns. A drag is no click.
   * @param {(position: number, clicks: number) => void} onClick
   */
  #addPointer(onClick) {
    const { scroller } = this;
    const onWheel = (/** @type {WheelEvent} */ event) => {
      if (event.ctrlKey || event.deltaX !== 0 || scroller.scrollHeight > scroller.clientHeight)
        return;
      event.preventDefault();
      scroller.scrollLeft += event.deltaY;
    };
    scroller.addEventListener("wheel", onWheel, { passive: false });

    /** @type {{x: number, y: number, left: number, top: number} | null} */
    let grip = null;
    let dragged = false;
    scroller.addEventListener("pointerdown", (event) => {
      const { clientX: x, clientY: y } = event;
      const onBar =
        event.target === scroller &&
        (event.offsetX >= scroller.clientWidth || event.offsetY >= scroller.clientHeight);
      grip = onBar ? null : { x, y, left: scroller.scrollLeft, top: scroller.scrollTop };
      dragged = false;
    });
    scroller.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) grip = null;
      if (!grip || event.pointerType !== "mouse") return;
      const [dx, dy] = [event.clientX - grip.x, event.clientY - grip.y];
      dragged ||= Math.hypot(dx, dy) > DRAG_THRESHOLD;
      if (dragged) scroller.scrollTo(grip.left - dx, grip.top - dy);
    });
    scroller.addEventListener("click", (event) => {
      const position = indexUnder(event);
      if (!dragged && position !== null) onClick(position, event.detail);
    });
  }
}

/**
 * The greatest scale up to 1 that fits, or nearly.
 * @param {(scale: number) => boolean} fits
 * @param {number} low A scale that does.
 */
function greatestFitting(fits, low) {
  if (fits(1)) return 1;
  for (let high = 1; high / low > 1.03;) {
    const middle = Math.sqrt(low * high);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}
