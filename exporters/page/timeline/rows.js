// Stacks the timeline's tracks into labelled rows, under headings.
/** @import { CounterTrack, Track, Tracks } from "./tracks.js" */

const HEADING_HEIGHT = 26;
const TRACK_HEIGHT = 26;
const LAYER_HEIGHT = 17;
// Up to this many layers get rows of the full height.
const FEW_LAYERS = 16;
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
 * @property {number} [kind] Of its first span, in a row that shows one layer.
 * @property {CounterTrack} [counter]
 */

/**
 * Each thread's heading. Where there are several networks, it names those that the thread ran.
 * @param {Tracks} tracks
 * @param {Network[]} networks
 */
function threadTitles(tracks, networks) {
  /** @type {Map<string, Set<string>>} */
  const ran = new Map();
  for (const { thread, kinds } of networks.length > 1 ? tracks.byLayer : []) {
    const network = networks[tracks.kinds[kinds[0]].network ?? -1];
    if (network) ran.set(thread, (ran.get(thread) ?? new Set()).add(network.name));
  }
  return new Map(
    [...ran].map(([thread, names]) => [thread, `${thread} (${[...names].join(", ")})`]),
  );
}

/**
 * Each thread's rows, then the counters, then a row for each layer.
 * @param {Tracks} tracks
 * @param {Network[]} networks
 */
export function stackRows(tracks, networks) {
  const titles = threadTitles(tracks, networks);
  /** @param {Track} track */
  const titleOf = ({ thread }) => titles.get(thread) ?? thread;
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
    add(titleOf(track), { label: ROLE_LABELS[track.role], height: TRACK_HEIGHT, track });
  }
  for (const counter of tracks.counters) {
    add("Counters", { label: counter.counter.name, height: COUNTER_HEIGHT, counter });
  }
  const height = tracks.byLayer.length > FEW_LAYERS ? LAYER_HEIGHT : TRACK_HEIGHT;
  for (const track of tracks.byLayer) {
    const kind = track.kinds[0];
    const { network, layer, name } = tracks.kinds[kind];
    const label = networks[network ?? -1]?.layers[layer ?? -1]?.name ?? name;
    const what = track.role === "kernel" ? "kernels (placed) by layer" : "layer by layer";
    add(`${titleOf(track)}, ${what}`, { label, height, track, kind });
  }
  return { rows, height: top };
}
