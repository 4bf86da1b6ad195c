// Folds a graph by module: all the layers of a module can stand as one node.

const MOST_LEVELS = 16;
// A graph of up to this many layers opens unfolded.
const MOST_UNFOLDED = 200;
// A larger one opens at the deepest level that leaves no more nodes than this.
const MOST_FOLDED = 80;

/**
 * A layer with others inside it is a module too, of itself and them.
 * @typedef {object} Module
 * @property {number} id
 * @property {string[]} path
 * @property {number} level From 1, the outermost.
 * @property {number[]} layers
 */

/** @typedef {{path: string[], layers: number[], inner: Map<string | number, Branch>, module?: Module}} Branch */
/** @typedef {{name: string, module?: string, parent?: number}} Member */

/**
 * A node of the folded graph: one layer, or a module's.
 * @typedef {{layers: number[], module?: Module, inputs: number[]}} Unit
 */

/**
 * For each layer, the branches from the root of the tree of paths down to its own.
 * @param {Member[]} layers
 */
function branchesOf(layers) {
  const parents = new Set(layers.map(({ parent }) => parent));
  /** @type {Branch} */
  const root = { path: [], layers: [], inner: new Map() };
  /** @type {Branch[][]} */
  const trails = [];
  layers.forEach(({ name, module = "", parent }, index) => {
    const trail = parent === undefined ? [root] : [...trails[parent]];
    /** @type {(key: string | number, step: string) => void} */
    const descend = (key, step) => {
      if (trail.length > MOST_LEVELS) return;
      const { path, inner } = trail[trail.length - 1];
      const branch = inner.get(key) ?? { path: [...path, step], layers: [], inner: new Map() };
      inner.set(key, branch);
      trail.push(branch);
    };
    for (const step of module.split("/").filter(Boolean)) descend(step, step);
    if (parents.has(index)) descend(index, name);
    for (const branch of trail) branch.layers.push(index);
    trails.push(trail);
  });
  return trails;
}

export class Modules {
  /** By id. @type {Module[]} */
  all = [];
  levels = 0;

  /** @param {Member[]} layers A parent comes before the layers inside it. */
  constructor(layers) {
    /** The modules around each layer, the outermost first. */
    this.around = branchesOf(layers).map((trail) => {
      // It is no use to fold one layer, or just what the branch above it folds.
      const useful = trail.filter(
        (branch, i) =>
          i > 0 && branch.layers.length > 1 && branch.layers.length < trail[i - 1].layers.length,
      );
      this.levels = Math.max(this.levels, useful.length);
      return useful.map((branch, i) => {
        const { path, layers: members } = branch;
        branch.module ??= { id: this.all.length, path, level: i + 1, layers: members };
        return (this.all[branch.module.id] = branch.module);
      });
    });
  }

  /** The level from which to fold until the reader chooses; 0 for none. */
  usualLevel() {
    if (this.around.length <= MOST_UNFOLDED) return 0;
    for (let level = this.levels; level > 1; level--) {
      const nodes = new Set(this.around.map((modules, layer) => modules[level - 1] ?? layer));
      if (nodes.size <= MOST_FOLDED) return level;
    }
    return Math.min(1, this.levels);
  }

  /**
   * @param {(module: Module) => boolean} isFolded
   * @param {number[][] | null} inputs Of each layer. Without them, the units form a chain.
   */
  fold(isFolded, inputs) {
    /** @type {Unit[]} */
    const units = [];
    /** @type {Map<Module | number, number>} */
    const positions = new Map();
    const unitOf = this.around.map((modules, layer) => {
      const module = modules.find(isFolded);
      const position = positions.get(module ?? layer) ?? units.length;
      positions.set(module ?? layer, position);
      units[position] ??= { layers: module?.layers ?? [layer], module, inputs: [] };
      return position;
    });
    units.forEach((unit, position) => {
      const sources = inputs
        ? unit.layers.flatMap((layer) => inputs[layer].map((input) => unitOf[input]))
        : [position - 1];
      unit.inputs = [...new Set(sources)].filter((source) => source >= 0 && source !== position);
    });
    return { units, unitOf };
  }
}

/**
 * @param {Module} module
 * @returns {Named}
 */
export function moduleName({ path }) {
  const tails = [2, 1].filter((count) => count < path.length);
  return { name: path.join("/"), short: tails.map((count) => `…${path.slice(-count).join("/")}`) };
}

/**
 * Adds the modules to a list of ids in the shared state, or takes them out of it.
 * @param {string} list
 * @param {Module[]} modules
 */
export function toggled(list, modules) {
  const ids = new Set(list.split("-").filter(Boolean));
  for (const { id } of modules) if (!ids.delete(String(id))) ids.add(String(id));
  return [...ids].join("-");
}
