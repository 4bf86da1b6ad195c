// Which rows a table of layers shows, and in what order.

/**
 * Rows without a value sort last.
 * @param {number[]} positions
 * @param {(number | string | null)[]} values By position.
 * @param {1 | -1} sign
 */
export function sortedBy(positions, values, sign) {
  const collator = new Intl.Collator("en", { numeric: true });
  return [...positions].sort((i, j) => {
    const [a, b] = [values[i], values[j]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b));
  });
}

/**
 * Puts each row below the layer that it runs inside, which is added if it is not among them. A
 * family stands where the first of its members did.
 * @param {number[]} positions
 * @param {{parent?: number}[]} rows
 */
export function underParents(positions, rows) {
  const TOP = -1;
  /** @type {Map<number, number[]>} */
  const inner = new Map();
  const placed = new Set([TOP]);
  for (let at of positions) {
    while (!placed.has(at)) {
      placed.add(at);
      const parent = rows[at].parent ?? TOP;
      if (!inner.get(parent)?.push(at)) inner.set(parent, [at]);
      at = parent;
    }
  }
  const ordered = [];
  for (let at = TOP, waiting = []; ;) {
    for (const row of inner.get(at)?.reverse() ?? []) waiting.push(row);
    const next = waiting.pop();
    if (next === undefined) return ordered;
    ordered.push((at = next));
  }
}

/**
 * How many layers each one runs inside. A parent comes before its inner layers.
 * @param {{parent?: number}[]} rows
 */
export function depthsOf(rows) {
  /** @type {number[]} */
  const depths = [];
  for (const { parent } of rows) depths.push(parent === undefined ? 0 : depths[parent] + 1);
  return depths;
}
