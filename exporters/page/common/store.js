// The state that all views share. It lives in the URL's fragment, so a link restores the screen.

/**
 * @typedef {object} State
 * @property {string} view
 * @property {number} network
 * @property {number | null} layer The selected layer of that network.
 * @property {number | null} inference The number of its selected inference.
 * @property {number | null} row The timeline's row that holds the selected span.
 * @property {number | null} span That span's position in its row.
 * @property {string} measure The stretch that is measured: its start and end, with "-" between.
 * @property {number | null} from The timeline's range.
 * @property {number | null} to
 * @property {string} search What the timeline and the graph highlight.
 * @property {string} filter What the layer table shows.
 * @property {string} sort A column's key, after "-" if descending.
 * @property {number | null} zoom The graph's scale; 0 fits the window.
 * @property {number | null} fold The level from which the graph folds modules; 0 folds none.
 * @property {string} except The modules that are folded otherwise, with "-" between.
 * @property {number | null} module The selected one.
 * @property {string} tree The modules that were opened or closed in the overview, with "-" between.
 * @property {string} scroll See scroll.js. Empty asks the view to show the selection.
 * @property {string} theme "light" or "dark"; empty follows the system.
 * @property {string} missing What the link asked for in vain. It alone is not in the fragment.
 */

/** @typedef {keyof State} Key */

/** @type {Readonly<State>} */
const DEFAULTS = {
  view: "",
  network: 0,
  layer: null,
  inference: null,
  row: null,
  span: null,
  measure: "",
  from: null,
  to: null,
  search: "",
  filter: "",
  sort: "",
  zoom: null,
  fold: null,
  except: "",
  module: null,
  tree: "",
  scroll: "",
  theme: "",
  missing: "",
};
const KEYS = /** @type {Key[]} */ (Object.keys(DEFAULTS)).filter((key) => key !== "missing");

/** @type {Key[]} */
export const SELECTION = ["network", "layer", "inference", "row", "span", "module"];
/** A change of one of these makes an entry in the browser's history. @type {Key[]} */
const PLACE = ["view", ...SELECTION, "fold", "except"];

/**
 * What goes back to its default when something else changes, unless the same change sets it. This
 * keeps the parts of the selection from contradicting each other.
 * @type {[lapsing: Key[], causes: Key[]][]}
 */
const LAPSES = [
  [["layer", "inference", "fold", "except", "tree"], ["network"]],
  [
    ["row", "span", "module"],
    ["network", "layer", "inference"],
  ],
  [["measure"], SELECTION],
  [
    ["scroll", "missing"],
    ["view", ...SELECTION],
  ],
];

// Browsers refuse to change the URL as often as a wheel turns.
const URL_DELAY_MS = 150;

/** @returns {State} */
function readFragment() {
  const state = { ...DEFAULTS };
  const fields = new URLSearchParams(location.hash.slice(1));
  for (const key of KEYS) {
    const text = fields.get(key);
    if (!text) continue;
    if (typeof DEFAULTS[key] === "string") Object.assign(state, { [key]: text });
    else if (Number.isFinite(Number(text))) Object.assign(state, { [key]: Number(text) });
  }
  return state;
}

/** @param {State} state */
function fragmentOf(state) {
  const changed = KEYS.filter((key) => state[key] !== DEFAULTS[key]);
  return `#${new URLSearchParams(changed.map((key) => [key, String(state[key])]))}`;
}

/**
 * @param {State} before
 * @param {State} after
 * @param {Key[]} keys
 */
function differ(before, after, keys) {
  return keys.some((key) => before[key] !== after[key]);
}

export class Store {
  /** @type {Readonly<State>} */
  state;
  #changes = new EventTarget();
  #timer = 0;
  #keyIsHeld = false;

  /** @param {(state: State) => State} mend Drops what a link names that this page lacks. */
  constructor(mend) {
    this.state = mend(readFragment());
    window.addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.#timer = 0;
      this.#apply(mend(readFragment()));
    });
    window.addEventListener("keydown", (event) => (this.#keyIsHeld = event.repeat), true);
    for (const type of ["keyup", "blur"]) {
      window.addEventListener(type, () => (this.#keyIsHeld = false));
    }
  }

  /**
   * What the reader did. Back undoes a change of place; a key that is held down makes one change.
   * @param {Partial<State>} changes
   */
  set(changes) {
    const next = this.#after(changes);
    if (differ(this.state, next, PLACE) && !this.#keyIsHeld) {
      if (this.#timer) this.#record();
      history.pushState(null, "", fragmentOf(next));
    }
    this.adjust(changes);
  }

  /**
   * What follows from the reader's last step, and so is no step of its own.
   * @param {Partial<State>} changes
   */
  adjust(changes) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#record(), URL_DELAY_MS);
    this.#apply(this.#after(changes));
  }

  /**
   * Calls `listener` now, and whenever one of the keys changes, until the signal aborts.
   * @param {Key[]} keys
   * @param {AbortSignal | undefined} signal
   * @param {() => void} listener
   */
  watch(keys, signal, listener) {
    let seen = this.state;
    const check = () => {
      const changed = differ(seen, this.state, keys);
      seen = this.state;
      if (changed) listener();
    };
    this.#changes.addEventListener("change", check, { signal });
    listener();
  }

  /** @param {Partial<State>} changes */
  #after(changes) {
    const next = { ...this.state, ...changes };
    for (const [lapsing, causes] of LAPSES) {
      if (!differ(this.state, next, causes)) continue;
      for (const key of lapsing) {
        if (!(key in changes)) Object.assign(next, { [key]: DEFAULTS[key] });
      }
    }
    return next;
  }

  #record() {
    this.#timer = 0;
    history.replaceState(null, "", fragmentOf(this.state));
  }

  /** @param {State} state */
  #apply(state) {
    this.state = state;
    this.#changes.dispatchEvent(new Event("change"));
  }
}
