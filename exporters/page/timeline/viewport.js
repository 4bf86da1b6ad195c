// The stretch of time that the timeline shows, and where on the canvas each moment is.
/** @import { Store } from "../common/store.js" */
import { clamp } from "../common/scale.js";

const LEAST_RANGE = 50;

export class Viewport {
  /** Where time begins on the canvas; labels are to the left of it. */
  left = 0;
  width = 1;
  // Not 0: a field that turns from whole to fractional makes the engine compile its readers again.
  from = NaN;
  to = NaN;
  #store;

  /**
   * @param {Store} store
   * @param {AbortSignal} signal
   * @param {number} end Of all time.
   */
  constructor(store, signal, end) {
    this.#store = store;
    this.end = end;
    store.watch(["from", "to"], signal, () => {
      [this.from, this.to] = this.#inside(store.state.from ?? 0, store.state.to ?? end);
    });
  }

  get range() {
    return this.to - this.from;
  }

  get nanosPerPixel() {
    return this.range / this.width;
  }

  /** @param {number} time */
  xOf(time) {
    return this.left + (time - this.from) / this.nanosPerPixel;
  }

  /**
   * As xOf, but a time that is out of sight is at the edge.
   * @param {number} time
   */
  edgeOf(time) {
    return clamp(this.xOf(time), this.left, this.left + this.width);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (x - this.left) * this.nanosPerPixel;
  }

  /**
   * @param {number} wantedFrom
   * @param {number} wantedTo
   */
  show(wantedFrom, wantedTo) {
    const [from, to] = this.#inside(wantedFrom, wantedTo);
    this.#store.set(to - from < this.end ? { from, to } : { from: null, to: null });
  }

  /**
   * Shows a span with a little room on both sides.
   * @param {number} start
   * @param {number} end
   */
  frame(start, end) {
    const room = (end - start || this.range) * 0.04;
    this.show(start - room, end + room);
  }

  /**
   * Moves, and if need be zooms out, until all of the stretch is in sight.
   * @param {number} start
   * @param {number} end
   */
  include(start, end) {
    if (start >= this.from && end <= this.to) return;
    if (end - start > this.range) this.frame(start, end);
    else this.pan((start + end - this.from - this.to) / 2);
  }

  /** @param {number} nanoseconds */
  pan(nanoseconds) {
    this.show(this.from + nanoseconds, this.to + nanoseconds);
  }

  /**
   * @param {number} factor Below 1 to zoom in.
   * @param {number} fixed The moment that stays in its place.
   */
  zoom(factor, fixed = this.from + this.range / 2) {
    const allowed = Math.max(factor, LEAST_RANGE / this.range);
    this.show(fixed + (this.from - fixed) * allowed, fixed + (this.to - fixed) * allowed);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #inside(from, to) {
    const range = Math.min(this.end, Math.max(LEAST_RANGE, Math.round(to - from)));
    const start = clamp(Math.round(from), 0, this.end - range);
    return [start, start + range];
  }
}
