// Draws a placed graph as SVG.
/** @import { Placement, Point } from "./layout.js" */
/** @import { Pen } from "../common/canvas.js" */
import { elide, fitName, penOf, readTheme } from "../common/canvas.js";
import { html, svg } from "../common/dom.js";
import { NODE_HEIGHT } from "./layout.js";

/**
 * @typedef {object} GraphNode
 * @property {string} name
 * @property {string[]} [short] Shorter forms of the name.
 * @property {string} [module]
 * @property {number} [parent] The node that it runs inside.
 * @property {boolean} [folded] It stands for a module.
 * @property {string} [note] Shown in place of the back end.
 * @property {string} figure What the colour stands for, in words.
 * @property {string} backend
 * @property {string} colour A class.
 * @property {number[]} inputs
 * @property {boolean} minor It has no times, and is drawn small.
 */

const PADDING = 9;
const CORNER = 7;
// Below this scale no text could be read, and the nodes are only colours.
const LEAST_SCALE_WITH_TEXT = 0.45;

/** @param {GraphNode} node */
export function nodeWidth(node) {
  return node.minor && node.inputs.length === 0 ? 96 : 196;
}

/**
 * Whether data goes from one back end to another between these nodes.
 * @param {GraphNode} from
 * @param {GraphNode} to
 */
export function changesBackend(from, to) {
  return from.backend !== "" && to.backend !== "" && from.backend !== to.backend;
}

/**
 * The point on the way from `corner` to `other` where a rounded corner begins.
 * @param {Point} corner
 * @param {Point} other
 */
function nearCorner(corner, other) {
  const length = Math.hypot(other.x - corner.x, other.y - corner.y);
  const part = Math.min(0.5, CORNER / length);
  return `${corner.x + (other.x - corner.x) * part} ${corner.y + (other.y - corner.y) * part}`;
}

/**
 * A line through the points, with rounded corners.
 * @param {Point[]} points
 */
function roundedPath(points) {
  const [first, last] = [points[0], points[points.length - 1]];
  const turns = points.slice(1, -1).map((corner, i) => {
    const [before, after] = [points[i], points[i + 2]];
    return `L${nearCorner(corner, before)}Q${corner.x} ${corner.y} ${nearCorner(corner, after)}`;
  });
  return `M${first.x} ${first.y}${turns.join("")}L${last.x} ${last.y}`;
}

/**
 * @param {GraphNode} node
 * @param {Pen} pen Measures the text.
 * @param {string} font
 */
function nodeText(node, pen, font) {
  const room = nodeWidth(node) - 2 * PADDING;
  pen.font = `600 12px ${font}`;
  const title = fitName(pen, node, room);
  pen.font = `11px ${font}`;
  const figure = elide(pen, node.figure, room);
  const backend = elide(
    pen,
    node.note ?? node.backend,
    room - pen.measureText(figure).width - PADDING,
  );
  return [
    svg("text", { class: "title", x: PADDING, y: 17 }, title),
    svg("text", { x: PADDING, y: 32 }, figure),
    svg("text", { x: PADDING + room, y: 32, "text-anchor": "end" }, backend),
  ];
}

/**
 * @param {GraphNode[]} nodes
 * @param {Placement} placed
 * @param {number} scale
 * @param {boolean} connected Otherwise the edges only stand for the order of running.
 */
export function drawGraph(nodes, placed, scale, connected) {
  const paths = { plain: "", wrapping: "", heads: "", changes: "" };
  // The diamonds stay large enough to be seen in a small graph.
  const r = Math.max(7, 5 / scale);
  for (const edge of placed.edges) {
    paths[edge.wraps ? "wrapping" : "plain"] += roundedPath(edge.points);
    if (edge.to === null) continue;
    const { x, y } = edge.points[edge.points.length - 1];
    if (changesBackend(nodes[edge.from], nodes[edge.to])) {
      paths.changes += `M${x} ${y - 8 - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`;
    }
    paths.heads += `M${x} ${y}l-3.5-6h7z`;
  }

  const pen = penOf(html("canvas"));
  const { font } = readTheme();
  const boxes = nodes.map((node, index) => {
    const { x, y } = placed.corners[index];
    const size = { width: nodeWidth(node), height: NODE_HEIGHT, rx: 6 };
    return svg(
      "g",
      { class: `node ${node.colour}`, "data-index": index, transform: `translate(${x} ${y})` },
      // A module looks like a pile of layers, and an inner layer has a bar at its side.
      node.folded && svg("rect", { x: 4, y: 4, ...size }),
      svg("rect", size),
      node.parent !== undefined && svg("path", { class: "inner", d: `M3.5 6v${NODE_HEIGHT - 12}` }),
      scale >= LEAST_SCALE_WITH_TEXT && nodeText(node, pen, font),
    );
  });
  return svg(
    "svg",
    {
      class: connected ? "graph" : "graph unconnected",
      viewBox: `0 0 ${placed.width} ${placed.height}`,
      width: Math.floor(placed.width * scale),
      height: Math.floor(placed.height * scale),
    },
    svg("path", { class: "edges wrapping", d: paths.wrapping }),
    svg("path", { class: "edges", d: paths.plain }),
    connected && svg("path", { class: "arrowheads", d: paths.heads }),
    boxes,
    paths.changes && svg("path", { class: "backend-changes", d: paths.changes }),
  );
}
