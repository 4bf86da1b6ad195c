// The state that all views share. It lives in the URL's fragment, so a link restores it.

/**
 * @typedef {object} State
 * @property {string} view
 * @property {number} network
 * @property {number | null} layer The selected layer of that network.
 * @property {number | null} inference The number of its selected inference.
 * @property {number | null} from The timeline's range.
 * @property {number | null} to
 * @property {string} search What the timeline highlights.
 * @property {string} filter What the layer table shows.
 * @property {string} sort A column's key, after "-" if descending.
 * @property {number | null} zoom The graph's scale.
 * @property {string} theme "light" or "dark"; empty follows the system.
 */

/** @type {Readonly<State>} */
const DEFAULTS = {
  view: "",
  network: 0,
  layer: null,
  inference: null,
  from: null,
  to: null,
  search: "",
  filter: "",
  sort: "",
  zoom: null,
  theme: "",
};
const KEYS = /** @type {(keyof State)[]} */ (Object.keys(DEFAULTS));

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

export class Store {
  /** @type {Readonly<State>} */
  state;
  #mend;
  #changes = new EventTarget();
  #timer = 0;

  /** @param {(state: State) => State} mend Drops what names nothing in this page. */
  constructor(mend) {
    this.#mend = mend;
    this.state = mend(readFragment());
    window.addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.#apply(readFragment());
    });
  }

  /**
   * A change of view makes an entry in the browser's history; other changes do not.
   * @param {Partial<State>} changes
   */
  set(changes) {
    clearTimeout(this.#timer);
    const record = () => history.replaceState(null, "", fragmentOf(this.state));
    if (changes.view !== undefined && changes.view !== this.state.view) {
      record();
      history.pushState(null, "", fragmentOf({ ...this.state, ...changes }));
    }
    this.#apply({ ...this.state, ...changes });
    this.#timer = setTimeout(record, URL_DELAY_MS);
  }

  /**
   * Calls `listener` now, and whenever one of the keys changes, until the signal aborts.
   * @param {(keyof State)[]} keys
   * @param {AbortSignal | undefined} signal
   * @param {() => void} listener
   */
  watch(keys, signal, listener) {
    let seen = this.state;
    const check = () => {
      const changed = keys.some((key) => seen[key] !== this.state[key]);
      seen = this.state;
      if (changed) listener();
    };
    this.#changes.addEventListener("change", check, { signal });
    listener();
  }

  /** @param {State} state */
  #apply(state) {
    this.state = this.#mend(state);
    this.#changes.dispatchEvent(new Event("change"));
  }
}
