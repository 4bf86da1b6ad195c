// Lays a network out in ranks from top to bottom, and wraps the ranks into columns as a newspaper
// wraps text. A deep network then fills the window instead of being one thin line.

export const NODE_HEIGHT = 40;
const RANK_PITCH = 60;
const ITEM_GAP = 14;
const COLUMN_GAP = 40;
const LANE_PITCH = 5;
const MARGIN = 32;
// Where many tensors stay alive across many ranks, the wires could number the square of the nodes.
const MAX_WIRES = 200_000;

/**
 * A node, or one rank's worth of the wire that carries a node's output past other nodes.
 * @typedef {object} Item
 * @property {number} node For a wire, the node that it comes from.
 * @property {boolean} isWire
 * @property {Item[]} parents In the rank above.
 * @property {number} width
 * @property {number} left Within its column.
 */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{from: number, to: number | null, points: Point[], wraps: boolean}} Edge */
/** @typedef {{corners: Point[], edges: Edge[], width: number, height: number}} Placement */

/**
 * Each node's rank: below all its inputs. A cycle is cut at its earliest node.
 * @param {number[][]} inputs
 */
function assignRanks(inputs) {
  /** @type {number[][]} */
  const outputs = inputs.map(() => []);
  inputs.forEach((list, node) => list.forEach((input) => outputs[input].push(node)));
  const waiting = inputs.map((list) => list.length);
  const ranks = inputs.map(() => 0);
  const done = inputs.map(() => false);
  const all = [...inputs.keys()];
  for (const seed of [...all.filter((node) => waiting[node] === 0), ...all]) {
    const ready = done[seed] ? [] : [seed];
    for (const node of ready) {
      done[node] = true;
      for (const next of outputs[node].filter((other) => !done[other])) {
        ranks[next] = Math.max(ranks[next], ranks[node] + 1);
        if (--waiting[next] === 0) ready.push(next);
      }
    }
  }
  // Weights and other constants go just above their first use, not all to the top.
  for (const node of all.filter((i) => inputs[i].length === 0 && outputs[i].length > 0)) {
    ranks[node] = outputs[node].reduce((least, next) => Math.min(least, ranks[next] - 1), Infinity);
  }
  return ranks;
}

/**
 * Moves items to the right until none touches the one before it, and no wire turns back left.
 * @param {Item[]} rank
 */
function spaceOut(rank) {
  let cursor = 0;
  for (const item of rank) {
    const above = item.isWire && item.parents[0].isWire ? item.parents[0].left : 0;
    item.left = Math.max(item.left, above, cursor);
    cursor = item.left + item.width + (item.isWire ? LANE_PITCH * 2 : ITEM_GAP);
  }
}

/**
 * Orders the items as their leftmost parents are ordered, and packs them from the left.
 * @param {Item[]} rank
 */
function placeAcross(rank) {
  /** @param {Item} item */
  const pull = ({ parents }) =>
    parents.reduce((least, parent) => Math.min(least, parent.left), Number.MAX_SAFE_INTEGER);
  rank.sort((a, b) => pull(a) - pull(b) || Number(a.isWire) - Number(b.isWire));
  spaceOut(rank);
}

/**
 * The ranks, each in order from the left; null if the graph is too tangled to draw.
 * @param {number[][]} inputs Each node's inputs.
 * @param {number[]} widths
 */
export function rankGraph(inputs, widths) {
  const rankOf = assignRanks(inputs);
  /** @type {Item[][]} */
  const ranks = [];
  // For each node: itself, then its wire in each rank below. All that use its output share that.
  /** @type {Item[][]} */
  const trails = widths.map((width, node) => [
    { node, isWire: false, parents: [], width, left: 0 },
  ]);
  trails.forEach(([item], node) => (ranks[rankOf[node]] ??= []).push(item));

  let wires = 0;
  for (const [node, list] of inputs.entries()) {
    for (const input of new Set(list)) {
      const distance = rankOf[node] - rankOf[input];
      const trail = trails[input];
      while (trail.length < distance) {
        if (++wires > MAX_WIRES) return null;
        const wire = { node: input, isWire: true, parents: trail.slice(-1), width: 0, left: 0 };
        (ranks[rankOf[input] + trail.length] ??= []).push(wire);
        trail.push(wire);
      }
      if (distance > 0) trails[node][0].parents.push(trail[distance - 1]);
    }
  }
  const filled = ranks.filter(Boolean);
  filled.forEach(placeAcross);
  // A wire that must give way further down does so from its start, and so runs straight.
  for (const [, ...wire] of trails) {
    for (const piece of wire) piece.left = wire[wire.length - 1].left;
  }
  filled.forEach(spaceOut);
  return filled;
}

/**
 * Cuts the ranks into columns, each near its full height at a place that few edges cross.
 * @param {Item[][]} ranks
 * @param {number} rows
 */
function cutColumns(ranks, rows) {
  /** @param {number} at */
  const crossing = (at) => ranks[at].reduce((sum, item) => sum + item.parents.length, 0);
  const columns = [];
  for (let first = 0; first < ranks.length;) {
    let end = Math.min(first + rows, ranks.length);
    for (let at = end - 1; end < ranks.length && at >= first + rows * 0.65; at--) {
      if (crossing(at) < crossing(end)) end = at;
    }
    columns.push(ranks.slice(first, end));
    first = end;
  }
  return columns;
}

/**
 * The way to the next rank. It turns early, and so arrives from straight above.
 * @param {Point} from
 * @param {Point} to
 * @param {number} lane Keeps it apart from those of neighbouring items.
 */
function stepDown(from, to, lane) {
  const y = from.y + 5 + (lane % 3) * 3;
  return from.x === to.x ? [from, to] : [from, { x: from.x, y }, { x: to.x, y }, to];
}

/**
 * The way from the foot of one column to the head of the next.
 * @param {Point} from
 * @param {Point} to
 * @param {number} lane Keeps it apart from the others that go this way.
 * @param {number} gutter The middle of the gap between the columns.
 */
function wrapAround(from, to, lane, gutter) {
  const offset = (lane % 4) * LANE_PITCH;
  const [x, below, above] = [gutter - 8 + offset, from.y + 10 + offset, to.y - 24 + offset];
  const corners = [
    [from.x, below],
    [x, below],
    [x, above],
    [to.x, above],
  ];
  return [from, ...corners.map(([cx, cy]) => ({ x: cx, y: cy })), to];
}

/**
 * @param {Item[][]} ranks
 * @param {number} height The room for one column; Infinity for a single one.
 * @returns {Placement}
 */
export function placeGraph(ranks, height) {
  const spare = RANK_PITCH - NODE_HEIGHT;
  const rows = Math.max(4, Math.floor((height - 2 * MARGIN + spare) / RANK_PITCH));
  /** @type {Placement} */
  const placed = { corners: [], edges: [], width: 0, height: 0 };
  /** @type {Map<Item, {foot: Point, position: number}>} */
  const feet = new Map();
  let left = MARGIN;
  for (const column of cutColumns(ranks, rows)) {
    let right = left;
    let lane = 0;
    for (const [row, rank] of column.entries()) {
      const y = MARGIN + row * RANK_PITCH;
      for (const [position, item] of rank.entries()) {
        const head = { x: left + item.left + item.width / 2, y };
        const foot = { x: head.x, y: y + NODE_HEIGHT };
        feet.set(item, { foot, position });
        if (!item.isWire) placed.corners[item.node] = { x: left + item.left, y };
        right = Math.max(right, left + item.left + item.width);
        for (const parent of item.parents) {
          const above = feet.get(parent) ?? { foot: head, position };
          const wraps = row === 0;
          const points = wraps
            ? wrapAround(above.foot, head, lane++, left - COLUMN_GAP / 2)
            : stepDown(above.foot, head, above.position);
          if (item.isWire) points.push(foot);
          placed.edges.push({
            from: parent.node,
            to: item.isWire ? null : item.node,
            points,
            wraps,
          });
        }
      }
      placed.height = Math.max(placed.height, y + NODE_HEIGHT + MARGIN);
    }
    placed.width = right + MARGIN;
    left = right + COLUMN_GAP;
  }
  return placed;
}
