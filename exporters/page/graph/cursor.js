// Where the reader is in a graph that folds: which modules are open, and which node is selected.
// All of it is read from the shared state, and only that is changed.
/** @import { Context } from "../common/shell.js" */
/** @import { State } from "../common/store.js" */
/** @import { GraphNode } from "./drawing.js" */
/** @import { Module, Unit } from "./folding.js" */
import { clamp } from "../common/scale.js";
import { Modules, toggled } from "./folding.js";

export class GraphCursor {
  /** @type {Unit[]} */
  units = [];
  /** By layer. @type {number[]} */
  unitOf = [];
  /** The other nodes that the last step along an edge could have reached. @type {number[]} */
  #choices = [];
  #store;
  #inputs;
  #usualLevel;

  /**
   * @param {Context} context
   * @param {GraphNode[]} nodes
   * @param {boolean} folds
   */
  constructor({ store, signal }, nodes, folds) {
    this.#store = store;
    this.connected = nodes.some((node) => node.inputs.length > 0);
    // A layer that runs inside another hangs from that one, unless something else feeds it.
    const inputs = nodes.map((node) =>
      node.inputs.length > 0 || node.parent === undefined ? node.inputs : [node.parent],
    );
    this.#inputs = this.connected ? inputs : null;
    this.modules = new Modules(folds ? nodes : nodes.map(({ name }) => ({ name })));
    this.#usualLevel = this.modules.usualLevel();
    store.watch(["fold", "except"], signal, () => {
      ({ units: this.units, unitOf: this.unitOf } = this.#foldedAs(store.state));
      this.#choices = [];
    });
  }

  get level() {
    return this.#store.state.fold ?? this.#usualLevel;
  }

  /** The selected layer, or the first of the selected module. */
  get #anchor() {
    const { layer, module } = this.#store.state;
    return layer ?? this.modules.all[module ?? -1]?.layers[0] ?? null;
  }

  /** The selected node. */
  get position() {
    const anchor = this.#anchor;
    return anchor === null ? null : this.unitOf[anchor];
  }

  /** The innermost open module around the selected node. */
  get enclosing() {
    const around = this.modules.around[this.#anchor ?? -1] ?? [];
    const level = this.units[this.position ?? -1]?.module?.level;
    return around[(level ?? around.length + 1) - 2] ?? null;
  }

  /**
   * @param {number} position
   * @param {Partial<State>} changes
   */
  select(position, changes = { scroll: "" }) {
    this.#store.set({ ...selectionOf(this.units[position]), ...changes });
  }

  /** @param {1 | -1} direction Down to what the node feeds, or up to its inputs. */
  followEdge(direction) {
    const { position, units } = this;
    if (position === null) return this.select(0);
    const reached = direction > 0 ? this.#outputsOf(position) : units[position].inputs;
    if (reached.length === 0) return undefined;
    // The nearest in the order of running is seldom a shortcut past other layers.
    this.#choices = [...reached].sort((a, b) => (a - b) * direction);
    return this.select(this.#choices[0]);
  }

  /**
   * Moves to another branch of the same fork, or else on in the order of running.
   * @param {1 | -1} direction
   */
  sidestep(direction) {
    const { position, units } = this;
    if (position === null) return this.select(0);
    const branches = this.#choices.includes(position)
      ? [...this.#choices].sort((a, b) => a - b)
      : this.#outputsOf(units[position].inputs[0] ?? -1);
    const branch = branches.includes(position) && branches[branches.indexOf(position) + direction];
    const next = typeof branch === "number" ? branch : position + direction;
    return this.select(clamp(next, 0, units.length - 1));
  }

  /** @param {number} fold */
  foldFrom(fold) {
    this.#refold({ fold, except: "" });
  }

  /** Opens it if it is folded, and else folds it. @param {Module | null | undefined} module */
  toggle(module) {
    if (module) this.#refold({ except: toggled(this.#store.state.except, [module]) });
  }

  /** Opens the modules that hide the selected layer. */
  uncover() {
    const { state } = this.#store;
    const hiding = this.modules.around[state.layer ?? -1]?.filter(this.#foldTest(state)) ?? [];
    if (hiding.length > 0) this.#store.adjust({ except: toggled(state.except, hiding) });
  }

  /** @param {number} position */
  #outputsOf(position) {
    return [...this.units.keys()].filter((other) => this.units[other].inputs.includes(position));
  }

  /**
   * @param {Readonly<State>} state
   * @returns {(module: Module) => boolean}
   */
  #foldTest({ fold, except }) {
    const from = fold ?? this.#usualLevel;
    const exceptions = new Set(except.split("-"));
    return ({ id, level }) => (from > 0 && level >= from) !== exceptions.has(String(id));
  }

  /** @param {Readonly<State>} state */
  #foldedAs(state) {
    return this.modules.fold(this.#foldTest(state), this.#inputs);
  }

  /** The selection moves to the node that then stands for it. @param {Partial<State>} changes */
  #refold(changes) {
    const { units, unitOf } = this.#foldedAs({ ...this.#store.state, ...changes });
    const unit = units[unitOf[this.#anchor ?? -1]];
    this.#store.set({ ...changes, ...(unit && selectionOf(unit)), scroll: "" });
  }
}

/** @param {Unit} unit */
function selectionOf({ module, layers }) {
  return module ? { module: module.id, layer: null } : { module: null, layer: layers[0] };
}
