// Stacks the timeline's tracks into labelled rows, under headings.
/** @import { CounterTrack, Track, Tracks } from "./tracks.js" */

const HEADING_HEIGHT = 26;
const TRACK_HEIGHT = 26;
const LAYER_HEIGHT = 17;
const COUNTER_HEIGHT = 48;

/** @type {Record<Role, string>} */
const ROLE_LABELS = {
  inference: "Inferences",
  layer: "Layers",
  overhead: "Overheads",
  kernel: "Kernels (placed)",
  entity: "Other entities",
  event: "Events",
};

/**
 * A heading has neither a track nor a counter.
 * @typedef {object} Row
 * @property {string} label
 * @property {number} top
 * @property {number} height
 * @property {Track} [track]
 * @property {number} [kind] Of all its spans, in a row that shows one layer.
 * @property {CounterTrack} [counter]
 */

/**
 * Each thread's rows, then the counters, then a row for each layer.
 * @param {Tracks} tracks
 */
export function stackRows(tracks) {
  /** @type {Row[]} */
  const rows = [];
  let top = 0;
  let heading = "";
  /** @type {(title: string, row: Omit<Row, "top">) => void} */
  const add = (title, row) => {
    const added = title === heading ? [row] : [{ label: title, height: HEADING_HEIGHT }, row];
    heading = title;
    for (const next of added) {
      rows.push({ ...next, top });
      top += next.height;
    }
  };
  for (const track of tracks.all) {
    add(track.thread, { label: ROLE_LABELS[track.role], height: TRACK_HEIGHT, track });
  }
  for (const counter of tracks.counters) {
    add("Counters", { label: counter.counter.name, height: COUNTER_HEIGHT, counter });
  }
  for (const track of tracks.byLayer) {
    const kind = track.kinds[0];
    const label = tracks.kinds[kind].name;
    add(`${track.thread}, layer by layer`, { label, height: LAYER_HEIGHT, track, kind });
  }
  return { rows, height: top };
}
