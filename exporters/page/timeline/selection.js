// What is selected in the timeline. It is read from the shared state, and only that is changed.
/** @import { Context } from "../common/shell.js" */
/** @import { State } from "../common/store.js" */
/** @import { Row } from "./rows.js" */
/** @import { SpanRef, Tracks } from "./tracks.js" */
import { SELECTION } from "../common/store.js";
import { endOf, inferenceOf, startOf } from "./tracks.js";

/**
 * @param {number} from
 * @param {number} to
 */
function measureText(from, to) {
  return [Math.min(from, to), Math.max(from, to)].map(Math.round).join("-");
}

export class TimelineSelection {
  /** @type {SpanRef | null} */
  focus = null;
  /** The kernels that the focus launched, or the execution that launched it. @type {SpanRef[]} */
  linked = [];
  #store;
  #tracks;
  #rows;

  /**
   * @param {Context} context
   * @param {Tracks} tracks
   * @param {Row[]} rows
   */
  constructor({ store, signal }, tracks, rows) {
    this.#store = store;
    this.#tracks = tracks;
    this.#rows = rows;
    store.watch(SELECTION, signal, () => {
      this.focus = this.#focusOf(store.state);
      this.linked = this.focus ? tracks.linkedTo(this.focus) : [];
    });
  }

  /** @returns {[number, number] | null} */
  get measure() {
    const [, start, end] = /^(\d+)-(\d+)$/.exec(this.#store.state.measure) ?? [];
    return start === undefined ? null : [Number(start), Number(end)];
  }

  /**
   * What is measured, or else the focus. An execution's takes in the work that it queued.
   * @returns {[number, number] | null}
   */
  get stretch() {
    const { focus, measure } = this;
    if (measure || !focus) return measure;
    const kernels = focus.track.role === "layer" ? this.linked : [];
    return [
      startOf(focus),
      kernels.reduce((end, span) => Math.max(end, endOf(span)), endOf(focus)),
    ];
  }

  /**
   * @param {SpanRef | null} span
   * @param {string} measure
   */
  select(span, measure = "") {
    const kind = span && this.#tracks.kindOf(span);
    this.#store.set({
      network: kind?.network ?? this.#store.state.network,
      layer: kind?.layer ?? null,
      inference: span && kind?.network !== undefined ? inferenceOf(span) : null,
      row: span && this.#rows.findIndex(({ track }) => track === span.track),
      span: span && span.index,
      measure,
      scroll: "",
    });
  }

  /** Selects a layer, and none of its spans. @param {SpanKind} kind */
  selectLayer({ network = this.#store.state.network, layer }) {
    this.#store.set({
      network,
      layer: layer ?? null,
      inference: null,
      row: null,
      span: null,
      measure: "",
    });
  }

  /**
   * Selects the span, and measures up to it from where the measurement began.
   * @param {SpanRef} span
   */
  measureTo(span) {
    const focus = this.focus ?? span;
    const [start, end] = this.measure ?? [startOf(focus), endOf(focus)];
    // The end at which the focus stands is the one that moves.
    const holdsStart = this.measure && endOf(focus) === end && startOf(focus) > start;
    const holdsEnd = this.measure && startOf(focus) === start && endOf(focus) < end;
    const from = Math.min(startOf(span), holdsEnd ? end : start);
    const to = Math.max(endOf(span), holdsStart ? start : end);
    this.select(span, measureText(from, to));
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  setMeasure(from, to) {
    this.#store.set({ measure: measureText(from, to) });
  }

  /**
   * The span that the state names. Where it names only an inference, that is the inference's own,
   * or the selected layer's in it.
   * @param {Readonly<State>} state
   */
  #focusOf({ row, span, network, layer, inference }) {
    const track = this.#rows[row ?? -1]?.track;
    if (track && span !== null && track.kinds[span] !== undefined) {
      const named = { track, index: span };
      if ((this.#tracks.kindOf(named).layer ?? null) === layer) return named;
    }
    if (inference === null) return null;
    return this.#tracks.find(network, inference, (role, kind) =>
      layer === null ? role === "inference" : role === "layer" && kind.layer === layer,
    );
  }
}
