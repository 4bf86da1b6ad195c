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
  /** The track that this one shows one layer of, or else itself. @type {Track} */
  source = this;
  // Only a source has these: each span's inference or -1, and when each kernel was launched.
  numbers = new Int32Array(0);
  launches = new Float64Array(0);

  /**
   * @param {Omit<TimelineRow, "count" | "spans">} place
   * @param {number} count
   */
  constructor({ group, role, lane, depth }, count) {
    this.group = group;
    this.role = role;
    this.lane = lane;
    this.depth = depth;
    this.count = count;
    this.starts = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.kinds = new Uint32Array(count);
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
/** Each span of the track is a sample. @typedef {{counter: Counter, track: Track, values: Float64Array}} CounterTrack */

/**
 * One network's inferences, by number. One that never finished has the duration NaN.
 * @typedef {{numbers: Uint32Array, starts: Float64Array, durations: Float64Array}} Series
 */

/** @param {SpanRef} span */
export const startOf = ({ track, index }) => track.starts[index];
/** @param {SpanRef} span */
export const endOf = ({ track, index }) => track.ends[index];

/**
 * The same span in the track that it first came in.
 * @param {SpanRef} span
 * @returns {SpanRef}
 */
export function originalOf(span) {
  const { source } = span.track;
  if (source === span.track) return span;
  const first = lowerBound(source.starts, startOf(span));
  return { track: source, index: source.kinds.indexOf(span.track.kinds[span.index], first) };
}

/** The inference that the span is, or belongs to. @param {SpanRef} span */
export function inferenceOf(span) {
  const { track, index } = originalOf(span);
  return track.numbers[index] >= 0 ? track.numbers[index] : null;
}

/** @param {TimelineRow} row */
function unpackTrack(row) {
  const { count } = row;
  const track = new Track(row, count);
  const isKernel = row.role === "kernel";
  track.numbers = new Int32Array(count);
  if (isKernel) track.launches = new Float64Array(count);
  const reader = new PackedReader(row.spans);
  /** @type {number[]} */
  const successors = [];
  /** @type {number[]} */
  const steps = [];
  let [end, kind, number, launch] = [0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    const gap = reader.next();
    if (gap < 0) {
      successors[kind] = reader.next();
      steps[kind] = reader.next();
    }
    track.numbers[i] = number += steps[kind];
    track.kinds[i] = kind = successors[kind];
    const start = end + (gap < 0 ? -1 - gap : gap);
    const duration = reader.next();
    if (duration < 0) track.unfinished.add(i);
    track.starts[i] = start;
    track.ends[i] = end = start + Math.max(0, duration);
    if (isKernel) track.launches[i] = launch += reader.next();
  }
  return track;
}

/**
 * @param {Counter} counter
 * @param {Timeline} timeline
 * @param {number} kind
 * @returns {CounterTrack}
 */
function unpackCounter(counter, timeline, kind) {
  const { steps, values } = timeline.counters[counter.track];
  const track = new Track({ group: "Counters", role: "counter", lane: 0, depth: 0 }, values.length);
  const reader = new PackedReader(steps);
  for (let i = 0, time = 0; i < track.count; i++) {
    track.starts[i] = track.ends[i] = time += reader.next();
  }
  track.kinds.fill(kind);
  return { counter, track, values: Float64Array.from(values, (value) => value ?? 0) };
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
    if (at === 0) {
      parts.push((ofKey[key] = new Track(track, counts[key])));
      ofKey[key].source = track;
    }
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
  constructor({ timeline, counters, networks }) {
    /** @type {(SpanKind & Named)[]} */
    this.kinds = timeline.kinds.map((kind) => {
      const layer = networks[kind.network ?? -1]?.layers[kind.layer ?? -1];
      return {
        ...kind,
        name: kind.name ?? layer.name,
        short: kind.name === undefined ? layer.short : undefined,
      };
    });
    this.all = timeline.rows.map(unpackTrack);
    this.counters = counters.map((counter) =>
      unpackCounter(counter, timeline, this.kinds.push({ name: counter.name }) - 1),
    );
    const times = [...this.all, ...this.counters.map(({ track }) => track)].map((t) => t.ends);
    const last = largest(times, (list) => list.at(-1) ?? 0);
    // A span that never finished needs room to be seen.
    const open = this.all.some((track) => track.unfinished.has(track.count - 1));
    this.end = Math.max(1, Math.ceil(open ? last * 1.04 : last));
  }

  /** The kernel runs and then the executions again, with one track for each layer in each lane. */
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

  /** @param {SpanRef} span */
  kindOf({ track, index }) {
    return this.kinds[track.kinds[index]];
  }

  /**
   * The first span of that inference that `accepts` takes.
   * @param {number} network
   * @param {number} inference
   * @param {(role: Role, kind: SpanKind) => boolean} accepts
   * @returns {SpanRef | null}
   */
  find(network, inference, accepts) {
    for (const track of this.all) {
      const { numbers, role } = track;
      for (let index = -1; (index = numbers.indexOf(inference, index + 1)) >= 0;) {
        const kind = this.kinds[track.kinds[index]];
        if (kind.network === network && accepts(role, kind)) return { track, index };
      }
    }
    return null;
  }

  /**
   * The kernels that an execution launched, or the execution that launched a kernel.
   * @param {SpanRef} span
   */
  linkedTo(span) {
    const { track: own, index: position } = originalOf(span);
    /** @type {SpanRef[]} */
    const linked = [];
    if (own.role !== "layer" && own.role !== "kernel") return linked;
    const { network, layer } = this.kindOf(span);
    const isKernel = own.role === "kernel";
    const launch = (isKernel ? own.launches : own.starts)[position];
    for (const track of this.all.filter(({ role }) => role === (isKernel ? "layer" : "kernel"))) {
      const times = isKernel ? track.starts : track.launches;
      for (let index = -1; (index = times.indexOf(launch, index + 1)) >= 0;) {
        const kind = this.kinds[track.kinds[index]];
        if (kind.network === network && kind.layer === layer) linked.push({ track, index });
      }
    }
    return linked;
  }
}
