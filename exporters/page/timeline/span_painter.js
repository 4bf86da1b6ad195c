// Paints rows of spans in as much detail as the zoom allows, with at most a box for each pixel.
/** @import { Bitmap } from "../common/bitmap.js" */
/** @import { Theme } from "../common/canvas.js" */
/** @import { Scene } from "./painter.js" */
/** @import { Row } from "./rows.js" */
/** @import { Track } from "./tracks.js" */
import { inkOf } from "../common/bitmap.js";
import { formatDuration } from "../common/format.js";
import { lowerBound } from "../common/scale.js";

/** The space above and below a row's spans. */
export const SPAN_MARGIN = 2;
// Neighbours that start within this many pixels of each other are painted as one crowd.
const CROWD_WIDTH = 1.5;
const LAYER_MARK_WIDTH = 2;
// A layer's row becomes a skyline when it has fewer pixels than this for each span.
const LEAST_MARK_PITCH = 16;
const SKYLINE_PITCH = 6;
const LEAST_CAPTION_WIDTH = 30;
const DIMMED = 0.22;

/**
 * Words for a span. The first choice that fits is shown, or else the fallback, shortened.
 * @typedef {object} Caption
 * @property {number} x
 * @property {number} y
 * @property {number} room
 * @property {string[]} choices
 * @property {Named | null} fallback
 * @property {string} colour
 */

/**
 * @param {Scene} scene
 * @param {number | undefined} kind
 */
export function isSelected({ kinds, state }, kind) {
  if (kind === undefined) return false;
  return kinds[kind].layer === state.layer && kinds[kind].network === state.network;
}

/**
 * @param {Theme} theme
 * @param {number} opacity
 */
function paletteOf(theme, opacity) {
  /** @param {string} colour */
  const ink = (colour) => inkOf(colour, opacity, theme.surface);
  return {
    caption: opacity < 1 ? theme.muted : theme["span-text"],
    layers: theme.spans.map(ink),
    inference: ink(theme["span-inference"]),
    overhead: ink(theme["span-overhead"]),
    loss: ink(theme.warm),
    crowd: ink(theme.crowd),
    chosen: ink(theme.text),
    stripe: ink(theme.surface),
  };
}

export class SpanPainter {
  /** @type {Caption[]} */
  captions = [];
  #bitmap;
  #scene;
  #plain;
  #dimmed;

  /**
   * @param {Bitmap} bitmap
   * @param {Theme} theme
   * @param {Scene} scene
   */
  constructor(bitmap, theme, scene) {
    this.#bitmap = bitmap;
    this.#scene = scene;
    this.#plain = paletteOf(theme, 1);
    this.#dimmed = paletteOf(theme, DIMMED);
  }

  /**
   * @param {Row} row
   * @param {Track} track
   */
  paint(row, track) {
    const { viewport } = this.#scene;
    const first = lowerBound(track.ends, viewport.from);
    const end = lowerBound(track.starts, viewport.to + 1);
    if (row.kind !== undefined && end - first > viewport.width / LEAST_MARK_PITCH) {
      this.#skyline(row, track);
    } else {
      this.#spans(row, track, track.unfinished.has(first - 1) ? first - 1 : first, end);
    }
  }

  /**
   * @param {number | undefined} kind
   * @param {number} [inference]
   */
  #paletteFor(kind, inference) {
    const { matches } = this.#scene;
    return !matches || matches.has(kind ?? -1, inference) ? this.#plain : this.#dimmed;
  }

  /**
   * @param {Role} role
   * @param {number | undefined} kind None for a crowd of several.
   */
  #inkFor(role, kind, palette = this.#paletteFor(kind)) {
    if (role === "loss") return palette.loss;
    if (kind === undefined) return palette.crowd;
    if (role === "inference") return palette.inference;
    if (role === "overhead") return palette.overhead;
    return palette.layers[(this.#scene.kinds[kind].layer ?? kind) % palette.layers.length];
  }

  /**
   * Columns that are each as tall as the longest span that starts in them.
   * @param {Row} row
   * @param {Track} track
   */
  #skyline(row, track) {
    const { viewport } = this.#scene;
    const pitch = SKYLINE_PITCH * viewport.nanosPerPixel;
    // Columns keep their stretch of time, so that they move whole as the view pans.
    const origin = Math.round(viewport.from / pitch) * pitch;
    const count = Math.ceil(viewport.width / SKYLINE_PITCH);
    const heights = track.skyline(origin, pitch, count, row.height - 2 * SPAN_MARGIN);
    const floor = row.top + row.height - SPAN_MARGIN;
    const ink = this.#inkFor(track.role, row.kind);
    this.#bitmap.columns(ink, heights, SKYLINE_PITCH, Math.round(viewport.xOf(origin)) | 0, floor);
  }

  /**
   * @param {Row} row
   * @param {Track} track
   * @param {number} first
   * @param {number} end
   */
  #spans(row, track, first, end) {
    const { viewport } = this.#scene;
    const grain = CROWD_WIDTH * viewport.nanosPerPixel;
    const crowdInk = this.#inkFor(track.role, row.kind);
    for (let i = first; i < end;) {
      const next = Math.max(i + 1, track.crowdEnd(i, end, grain));
      if (next - i > 2) {
        const x = viewport.edgeOf(track.starts[i]);
        const width = viewport.edgeOf(track.ends[next - 1]) - x;
        this.#bitmap.box(crowdInk, x, row.top + SPAN_MARGIN, width, row.height - 2 * SPAN_MARGIN);
        i = track.unfinished.has(next - 1) ? next - 1 : next;
      }
      for (; i < next; i++) this.#span(row, track, i);
    }
  }

  /**
   * @param {Row} row
   * @param {Track} track
   * @param {number} index
   */
  #span(row, track, index) {
    const scene = this.#scene;
    const { viewport, state } = scene;
    const kind = track.kinds[index];
    const start = track.starts[index];
    const open = start === track.ends[index] && track.unfinished.has(index);
    const end = open ? track.openEnd(index, viewport.nanosPerPixel) : track.ends[index];
    if (end < viewport.from) return;
    const x = viewport.edgeOf(start);
    const width = Math.max(1, viewport.edgeOf(end) - x);
    const top = row.top + SPAN_MARGIN;
    const floor = row.top + row.height - SPAN_MARGIN;
    const palette = this.#paletteFor(kind, track.role === "inference" ? track.numbers[index] : -1);

    const filled = Math.max(row.kind === undefined ? 1 : LAYER_MARK_WIDTH, width - 1);
    this.#bitmap.box(this.#inkFor(track.role, kind, palette), x, top, filled, floor - top);
    // Stripes say that its end is unknown.
    for (let at = 3; open && at < width; at += 6) {
      this.#bitmap.box(palette.stripe, x + at, floor - 4, 3, 4);
    }
    const chosen =
      track.role === "inference"
        ? track.numbers[index] === state.inference && scene.kinds[kind].network === state.network
        : row.kind === undefined && isSelected(scene, kind);
    if (chosen) this.#bitmap.box(palette.chosen, x, floor - 3, width, 3);
    if (width >= LEAST_CAPTION_WIDTH) this.#caption(row, track, index, x, width, palette.caption);
  }

  /**
   * @param {Row} row
   * @param {Track} track
   * @param {number} index
   * @param {number} x
   * @param {number} width
   * @param {string} colour
   */
  #caption(row, track, index, x, width, colour) {
    const kind = track.kinds[index];
    const number = track.role === "inference" ? [String(track.numbers[index])] : [];
    const named = number.length > 0 ? { name: `inference ${number[0]}` } : this.#scene.kinds[kind];
    const title = named.name;
    const duration = track.unfinished.has(index)
      ? "end unknown"
      : formatDuration(track.ends[index] - track.starts[index]);
    const titled = row.kind === undefined;
    this.captions.push({
      x: x + 5,
      y: row.top + row.height / 2 + 0.5,
      room: width - 10,
      choices: titled ? [`${title}   ${duration}`, title, ...number] : [duration],
      fallback: titled && width > 3 * LEAST_CAPTION_WIDTH ? named : null,
      colour,
    });
  }
}
