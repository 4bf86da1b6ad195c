// The whole run in one strip, with the visible part marked. Each inference is as tall as it is long.
/** @import { Theme } from "../common/canvas.js" */
/** @import { Tracks } from "./tracks.js" */
/** @import { Viewport } from "./viewport.js" */
import { Bitmap, inkOf } from "../common/bitmap.js";
import { beginDrawing } from "../common/canvas.js";
import { html } from "../common/dom.js";
import { largest } from "../common/scale.js";

/**
 * The height of the longest inference in each column of pixels; without any, of the longest span.
 * @param {Tracks} tracks
 * @param {number} width
 * @param {number} tallest
 */
function heightsOf(tracks, width, tallest) {
  const inferences = tracks.all.filter((track) => track.role === "inference");
  const columns = new Float64Array(width);
  const scale = width / tracks.end;
  for (const { starts, ends, count } of inferences.length > 0 ? inferences : tracks.all) {
    for (let i = 0; i < count; i++) {
      const first = Math.floor(starts[i] * scale);
      // Wide ones leave their last column free, as a gap.
      const last = Math.floor(ends[i] * scale);
      for (let x = first; x <= (last - first > 3 ? last - 1 : last) && x < width; x++) {
        columns[x] = Math.max(columns[x], ends[i] - starts[i]);
      }
    }
  }
  const longest = largest(columns, (duration) => duration) || 1;
  return Int32Array.from(columns, (duration) => Math.ceil((duration / longest) * tallest));
}

export class Minimap {
  canvas = html("canvas", { class: "minimap", "aria-hidden": "true" });
  #heights = new Int32Array(0);
  #bitmap = new Bitmap();
  #theme;
  #tracks;
  #viewport;

  /**
   * @param {Tracks} tracks
   * @param {Viewport} viewport
   * @param {Theme} theme
   */
  constructor(tracks, viewport, theme) {
    this.#theme = theme;
    this.#tracks = tracks;
    this.#viewport = viewport;
    this.#addDragging();
  }

  paint() {
    const [bitmap, theme] = [this.#bitmap, this.#theme];
    const { pen, height } = beginDrawing(this.canvas, theme);
    const { left, width, from, to, end } = this.#viewport;
    if (this.#heights.length !== width) this.#heights = heightsOf(this.#tracks, width, height - 14);
    const x = left + (from / end) * width;
    const size = Math.max(3, ((to - from) / end) * width);

    bitmap.clear(this.canvas.clientWidth, height, inkOf(theme.surface));
    bitmap.box(inkOf(theme["accent-wash"]), x, 3, size, height - 6);
    for (const { starts, ends } of this.#tracks.all.filter(({ role }) => role === "loss")) {
      starts.forEach((start, i) => {
        const [at, length] = [start, ends[i] - start].map((time) => (time / end) * width);
        bitmap.box(inkOf(theme.warm), left + at, height - 8, length, 4);
      });
    }
    const first = Math.floor(x - left);
    const marked = this.#heights.subarray(first, Math.ceil(x - left + size));
    bitmap.columns(inkOf(theme.crowd), this.#heights, 1, left, height - 4);
    bitmap.columns(inkOf(theme.bar), marked, 1, left + first, height - 4);
    bitmap.show(pen);
    pen.fillStyle = theme.muted;
    pen.fillText("Whole run", 12, height / 2);
    pen.strokeStyle = theme.accent;
    pen.lineWidth = 1.5;
    pen.strokeRect(x, 3, size, height - 6);
  }

  /** Dragging the marked part moves it, dragging elsewhere marks anew, and a click centres it. */
  #addDragging() {
    const { canvas } = this;
    const viewport = this.#viewport;
    /** @param {PointerEvent} event */
    const timeOf = (event) => ((event.offsetX - viewport.left) / viewport.width) * viewport.end;
    /** @type {{time: number, x: number, from: number | null} | null} */
    let grip = null;
    canvas.addEventListener("pointerdown", (event) => {
      const time = timeOf(event);
      const inside = viewport.range < viewport.end && time >= viewport.from && time <= viewport.to;
      grip = { time, x: event.offsetX, from: inside ? viewport.from : null };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!grip || Math.abs(event.offsetX - grip.x) < 3) return;
      const time = timeOf(event);
      if (grip.from === null) viewport.show(Math.min(grip.time, time), Math.max(grip.time, time));
      else viewport.pan(grip.from + time - grip.time - viewport.from);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (grip && Math.abs(event.offsetX - grip.x) < 3) {
        viewport.pan(grip.time - viewport.range / 2 - viewport.from);
      }
    });
    canvas.addEventListener("lostpointercapture", () => (grip = null));
  }
}
