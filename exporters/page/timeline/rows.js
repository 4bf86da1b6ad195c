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
  kernel: "Kernels",
  entity: "Entities",
  event: "Events",
  loss: "Not recorded",
  counter: "Samples",
};

/**
 * A heading has no track.
 * @typedef {object} Row
 * @property {Named} label
 * @property {number} top
 * @property {number} height
 * @property {Track} [track]
 * @property {number} [kind] Of its first span, in a row that shows one layer.
 * @property {CounterTrack} [counter]
 */

/**
 * Gives each track's heading. Where there are several networks, a thread's names those that it ran.
 * @param {Tracks} tracks
 * @param {Network[]} networks
 * @returns {(track: Track) => string}
 */
function headingsOf(tracks, networks) {
  /** @type {Map<string, Set<string>>} */
  const ran = new Map();
  for (const { group, kinds, role } of networks.length > 1 ? tracks.byLayer : []) {
    const network = role === "layer" && networks[tracks.kinds[kinds[0]].network ?? -1];
    if (network) ran.set(group, (ran.get(group) ?? new Set()).add(network.name));
  }
  return ({ group }) => {
    const names = ran.get(group);
    const title = group.charAt(0).toUpperCase() + group.slice(1);
    return names ? `${title} (${[...names].join(", ")})` : title;
  };
}

/** @param {Track} track */
function laneWords({ lane }) {
  return lane > 0 ? `, lane ${lane + 1}` : "";
}

/**
 * The rows of each thread and stream, then the counters, then a row for each layer.
 * @param {Tracks} tracks
 * @param {Network[]} networks
 */
export function stackRows(tracks, networks) {
  const headingOf = headingsOf(tracks, networks);
  /** @type {Row[]} */
  const rows = [];
  let top = 0;
  let heading = "";
  /** @type {(title: string, row: Omit<Row, "top">) => void} */
  const add = (title, row) => {
    const added =
      title === heading ? [row] : [{ label: { name: title }, height: HEADING_HEIGHT }, row];
    heading = title;
    for (const next of added) {
      rows.push({ ...next, top });
      top += next.height;
    }
  };
  for (const track of tracks.all) {
    const name = (track.depth > 0 ? "Inside them" : ROLE_LABELS[track.role]) + laneWords(track);
    add(headingOf(track), { label: { name }, height: TRACK_HEIGHT, track });
  }
  for (const counter of tracks.counters) {
    const { track } = counter;
    add(track.group, { label: counter.counter, height: COUNTER_HEIGHT, track, counter });
  }

  /** @type {Map<string, Track[]>} */
  const sections = new Map();
  for (const track of tracks.byLayer) {
    const title = `${headingOf(track)}${laneWords(track)}, layer by layer`;
    if (!sections.get(title)?.push(track)) sections.set(title, [track]);
  }
  const height = tracks.byLayer.length > FEW_LAYERS ? LAYER_HEIGHT : TRACK_HEIGHT;
  /** @param {Track} track */
  const kindOf = (track) => tracks.kinds[track.kinds[0]];
  for (const [title, section] of sections) {
    // In the order of running, which puts inner layers below their parent.
    section.sort((a, b) => {
      const [first, second] = [kindOf(a), kindOf(b)];
      return (
        (first.network ?? -1) - (second.network ?? -1) || (first.layer ?? -1) - (second.layer ?? -1)
      );
    });
    for (const track of section) {
      const kind = kindOf(track);
      const label = networks[kind.network ?? -1]?.layers[kind.layer ?? -1] ?? kind;
      add(title, { label, height, track, kind: track.kinds[0] });
    }
  }
  return { rows, height: top };
}
