// The spans that a search finds, in the order of their starts.
/** @import { SpanRef, Track, Tracks } from "./tracks.js" */
import { lowerBound } from "../common/scale.js";
import { originalOf, startOf } from "./tracks.js";

export class Matches {
  #tracks;
  #kinds;
  /** The one inference that was asked for, if any. */
  #number;

  /**
   * It finds spans by name, a layer's kernels with the layer, and "inference 7".
   * @param {Tracks} tracks
   * @param {Network[]} networks
   * @param {string} wanted In lower case.
   */
  constructor(tracks, networks, wanted) {
    const digits = /^inference\s*(\d+)$/.exec(wanted)?.[1];
    this.#tracks = tracks.all;
    this.#number = digits === undefined ? null : Number(digits);
    this.#kinds = tracks.kinds.map(({ name, network, layer }) => {
      if (digits !== undefined) return name === "inference" && layer === undefined;
      const owner = networks[network ?? -1]?.layers[layer ?? -1];
      return [name, owner?.name].some((text) => text?.toLowerCase().includes(wanted));
    });
    this.count = this.#countUpTo((track) => track.count);
  }

  /**
   * @param {number} kind
   * @param {number} [inference]
   */
  has(kind, inference) {
    return this.#kinds[kind] && (this.#number === null || inference === this.#number);
  }

  /**
   * Its place among the matches, from 1; 0 if it is none.
   * @param {SpanRef} span
   */
  rankOf(span) {
    const original = originalOf(span);
    if (!this.#holds(original.track, original.index)) return 0;
    return 1 + this.#countUpTo((track) => this.#countBefore(track, original));
  }

  /**
   * The match after or before a span or a moment. Past the last comes the first.
   * @param {SpanRef | number} from
   * @param {1 | -1} direction
   */
  next(from, direction) {
    const origin = typeof from === "number" ? from : originalOf(from);
    return this.#nearest(origin, direction) ?? this.#nearest(-direction * Infinity, direction);
  }

  /**
   * @param {Track} track
   * @param {number} index
   */
  #holds({ kinds, numbers }, index) {
    return this.has(kinds[index], numbers[index]);
  }

  /** @param {(track: Track) => number} endIn */
  #countUpTo(endIn) {
    let count = 0;
    for (const track of this.#tracks) {
      for (let i = 0, end = endIn(track); i < end; i++) if (this.#holds(track, i)) count++;
    }
    return count;
  }

  /**
   * How many of the track's spans come before. Of two that start together, the upper is first.
   * @param {Track} track
   * @param {SpanRef | number} origin
   */
  #countBefore(track, origin) {
    if (typeof origin === "number") return lowerBound(track.starts, origin);
    if (track === origin.track) return origin.index;
    const isAbove = this.#tracks.indexOf(track) < this.#tracks.indexOf(origin.track);
    return lowerBound(track.starts, startOf(origin) + Number(isAbove));
  }

  /**
   * @param {SpanRef | number} origin
   * @param {1 | -1} direction
   */
  #nearest(origin, direction) {
    /** @type {SpanRef | null} */
    let best = null;
    for (const track of direction > 0 ? this.#tracks : [...this.#tracks].reverse()) {
      const isOwn = typeof origin !== "number" && origin.track === track;
      let index = this.#countBefore(track, origin) + (direction < 0 ? -1 : Number(isOwn));
      while (index >= 0 && index < track.count && !this.#holds(track, index)) index += direction;
      if (index < 0 || index >= track.count) continue;
      if (!best || (track.starts[index] - startOf(best)) * direction < 0) best = { track, index };
    }
    return best;
  }
}
