// The small arithmetic of putting things on a screen.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * The least of 1, 2, 5, 10, 20 … that is not below `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * The first position, from `low` up to `high`, whose value is not below `value`; else `high`.
 * @param {ArrayLike<number>} sorted
 * @param {number} value
 */
export function lowerBound(sorted, value, low = 0, high = sorted.length) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The largest value, or 0. Math.max cannot take a long list.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} valueOf
 */
export function largest(items, valueOf) {
  let result = 0;
  for (const item of items) result = Math.max(result, valueOf(item));
  return result;
}

/** How many classes `heat-0`, `heat-1` … the style sheet has. */
export const HEAT_STEPS = 7;

/**
 * The class that colours a cost, in even steps from 0 to the highest.
 * @param {number} cost
 * @param {number} highest
 */
export function heatClass(cost, highest) {
  const step = highest > 0 ? Math.floor((cost / highest) * HEAT_STEPS) : 0;
  return `heat-${clamp(step, 0, HEAT_STEPS - 1)}`;
}
