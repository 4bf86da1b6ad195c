// The timeline's data, unpacked into rows that can be searched by time.
import { PackedReader } from "../common/packed.js";
import { largest, lowerBound } from "../common/scale.js";

// How far a span that never finished is drawn. An inference is drawn on until the next.
const UNFINISHED_PIXELS = 120;

/** Spans by start, none overlapping the next. One that never finished ends where it starts. */
export class Track {
  /** @type {Set<number>} */
  unfinished = new Set();
  /** The longest duration, in a track of one layer. */
  longest = 0;

  /**
   * @param {string} thread
   * @param {Role} role
   * @param {number} count
   */
  constructor(thread, role, count) {
    this.thread = thread;
    this.role = role;
    this.count = count;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.kinds = new Uint32Array(count);
    this.numbers = new Uint32Array(role === "inference" ? count : 0);
  }

  /**
   * Where a span that never finished is drawn to end.
   * @param {number} index
   * @param {number} nanosPerPixel
   */
  openEnd(index, nanosPerPixel) {
    const reach = this.role === "inference" ? Infinity : UNFINISHED_PIXELS * nanosPerPixel;
    return Math.min(this.starts[index] + reach, this.starts[index + 1] ?? Infinity);
  }

  /**
   * For each of `count` equal stretches of time, the height of the longest span that starts in it.
   * @param {number} origin
   * @param {number} pitch
   * @param {number} count
   * @param {number} tallest The height of the track's longest.
   */
  skyline(origin, pitch, count, tallest) {
    const { starts, ends } = this;
    const heights = new Int32Array(count);
    const scale = tallest / (this.longest || 1);
    for (let column = 0, i = lowerBound(starts, origin); column < count; column++) {
      const until = origin + (column + 1) * pitch;
      let most = -1;
      for (; i < starts.length && starts[i] < until; i++) {
        if (ends[i] - starts[i] > most) most = ends[i] - starts[i];
      }
      heights[column] = most < 0 ? 0 : Math.max(1, most * scale + 0.5);
    }
    return heights;
  }

  /**
   * Where a crowd from `first` on stops: at a gap or a span as long as `grain`, or at `end`.
   * @param {number} first
   * @param {number} end
   * @param {number} grain
   */
  crowdEnd(first, end, grain) {
    const { starts, ends } = this;
    let next = first;
    // Of the spans that start within a grain, only the last can be longer than it.
    while (next < end && ends[next] - starts[next] < grain) {
      if (next > first && starts[next] - ends[next - 1] >= grain) break;
      const after = lowerBound(starts, starts[next] + grain, next + 1, end);
      next = ends[after - 1] - starts[after - 1] < grain ? after : after - 1;
    }
    return next;
  }

  /**
   * The span at that time, else the nearest within `tolerance`, else null.
   * @param {number} time
   * @param {number} tolerance
   */
  spanNear(time, tolerance) {
    const next = lowerBound(this.ends, time);
    const ahead = next < this.count ? Math.max(0, this.starts[next] - time) : Infinity;
    const behind = next > 0 ? time - this.ends[next - 1] : Infinity;
    if (Math.min(ahead, behind) > tolerance) return null;
    return ahead <= behind ? next : next - 1;
  }
}

/** @typedef {{track: Track, index: number}} SpanRef */
/** @typedef {{counter: Counter, times: Float64Array, values: Float64Array}} CounterTrack */

/**
 * One network's inferences, by number. One that never finished has the duration NaN.
 * @typedef {{numbers: Uint32Array, starts: Float64Array, durations: Float64Array}} Series
 */

/** @param {TimelineRow} row */
function unpackTrack({ thread, role, count, spans }) {
  const track = new Track(thread, role, count);
  const reader = new PackedReader(spans);
  const numbered = role === "inference";
  /** @type {number[]} */
  const successors = [];
  let [end, kind, number] = [0, 0, 0];
  for (let i = 0; i < count; i++) {
    const gap = reader.next();
    const foreseen = gap >= 0;
    if (!foreseen) successors[kind] = reader.next();
    track.kinds[i] = kind = successors[kind];
    if (numbered) track.numbers[i] = number += foreseen ? 1 : reader.next();
    const start = end + (foreseen ? gap : -1 - gap);
    const duration = reader.next();
    if (duration < 0) track.unfinished.add(i);
    track.starts[i] = start;
    track.ends[i] = end = start + Math.max(0, duration);
  }
  return track;
}

/**
 * @param {Counter} counter
 * @param {Timeline} timeline
 * @returns {CounterTrack}
 */
function unpackCounter(counter, timeline) {
  const { steps, values } = timeline.counters[counter.track];
  const reader = new PackedReader(steps);
  let time = 0;
  return {
    counter,
    times: Float64Array.from(values, () => (time += reader.next())),
    values: Float64Array.from(values, (value) => value ?? 0),
  };
}

/**
 * For each kind, the first kind that belongs to the same layer.
 * @param {SpanKind[]} kinds
 */
function layerKeys(kinds) {
  /** @type {Map<string, number>} */
  const firsts = new Map();
  return kinds.map(({ network, layer }, kind) => {
    const first = firsts.get(`${network} ${layer}`) ?? kind;
    firsts.set(`${network} ${layer}`, first);
    return first;
  });
}

/**
 * One track for each key that the spans have, in the order in which they first come.
 * @param {Track} track
 * @param {number[]} keys By kind.
 */
function splitTrack(track, keys) {
  const counts = new Uint32Array(keys.length);
  for (let i = 0; i < track.count; i++) counts[keys[track.kinds[i]]]++;
  const filled = new Uint32Array(keys.length);
  /** @type {Track[]} */
  const ofKey = new Array(keys.length);
  const parts = [];
  for (let i = 0; i < track.count; i++) {
    const key = keys[track.kinds[i]];
    const at = filled[key]++;
    if (at === 0) parts.push((ofKey[key] = new Track(track.thread, track.role, counts[key])));
    const part = ofKey[key];
    part.starts[at] = track.starts[i];
    part.ends[at] = track.ends[i];
    part.kinds[at] = track.kinds[i];
    part.longest = Math.max(part.longest, track.ends[i] - track.starts[i]);
    if (track.starts[i] === track.ends[i] && track.unfinished.has(i)) part.unfinished.add(at);
  }
  return parts;
}

/**
 * @param {Track[]} tracks
 * @param {SpanKind[]} kinds
 * @param {number} network
 * @returns {Series}
 */
function gatherSeries(tracks, kinds, network) {
  /** @param {(track: Track, index: number) => void} visit */
  const forEachInference = (visit) => {
    for (const track of tracks.filter(({ role }) => role === "inference")) {
      for (let i = 0; i < track.count; i++) {
        if (kinds[track.kinds[i]].network === network) visit(track, i);
      }
    }
  };
  /** @type {number[]} */
  const found = [];
  forEachInference((track, i) => found.push(track.numbers[i]));
  const numbers = new Uint32Array(found).sort();
  const [starts, durations] = [new Float64Array(found.length), new Float64Array(found.length)];
  forEachInference((track, i) => {
    const at = lowerBound(numbers, track.numbers[i]);
    starts[at] = track.starts[i];
    durations[at] = track.unfinished.has(i) ? NaN : track.ends[i] - track.starts[i];
  });
  return { numbers, starts, durations };
}

export class Tracks {
  /** @type {Map<number, Series>} */
  #series = new Map();
  /** @type {Track[] | undefined} */
  #byLayer;

  /** @param {Profile} profile */
  constructor({ timeline, counters }) {
    this.kinds = timeline.kinds;
    this.all = timeline.rows.map(unpackTrack);
    this.counters = counters.map((counter) => unpackCounter(counter, timeline));
    const times = [...this.all.map((t) => t.ends), ...this.counters.map((c) => c.times)];
    const last = largest(times, (list) => list.at(-1) ?? 0);
    // A span that never finished needs room to be seen.
    const open = this.all.some((track) => track.unfinished.has(track.count - 1));
    this.end = Math.max(1, Math.ceil(open ? last * 1.04 : last));
  }

  /** The kernel runs and then the executions again, with one track for each layer on each thread. */
  get byLayer() {
    const keys = layerKeys(this.kinds);
    this.#byLayer ??= ["kernel", "layer"]
      .flatMap((role) => this.all.filter((track) => track.role === role))
      .flatMap((track) => splitTrack(track, keys));
    return this.#byLayer;
  }

  /**
   * @param {number} network
   * @returns {Series}
   */
  seriesOf(network) {
    const series = this.#series.get(network) ?? gatherSeries(this.all, this.kinds, network);
    this.#series.set(network, series);
    return series;
  }

  /**
   * The inference that is the span, or in which it starts.
   * @param {SpanRef} span
   */
  inferenceAround({ track, index }) {
    if (track.role === "inference") return track.numbers[index];
    const time = track.starts[index];
    const network = this.kinds[track.kinds[index]].network;
    for (const other of this.all) {
      if (other.role !== "inference" || other.thread !== track.thread) continue;
      const at = lowerBound(other.starts, time + 1) - 1;
      if (at < 0 || (other.ends[at] < time && !other.unfinished.has(at))) continue;
      if (network === undefined || this.kinds[other.kinds[at]].network === network) {
        return other.numbers[at];
      }
    }
    return null;
  }

  /**
   * The first span of a marked kind that starts after `time`, or the last that starts before it.
   * @param {boolean[]} marked By kind.
   * @param {number} time
   * @param {1 | -1} direction
   */
  findMarked(marked, time, direction) {
    /** @type {SpanRef | null} */
    let best = null;
    for (const track of this.all) {
      let index = lowerBound(track.starts, time + direction / 2) - (direction < 0 ? 1 : 0);
      while (index >= 0 && index < track.count && !marked[track.kinds[index]]) index += direction;
      if (index < 0 || index >= track.count) continue;
      if (!best || (track.starts[index] - best.track.starts[best.index]) * direction < 0) {
        best = { track, index };
      }
    }
    return best;
  }

  /** @param {boolean[]} marked By kind. */
  countMarked(marked) {
    let count = 0;
    for (const { kinds } of this.all) {
      for (let i = 0; i < kinds.length; i++) if (marked[kinds[i]]) count++;
    }
    return count;
  }
}
