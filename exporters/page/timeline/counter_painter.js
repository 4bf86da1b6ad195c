// Paints a counter's row.
/** @import { Bitmap } from "../common/bitmap.js" */
/** @import { Row } from "./rows.js" */
/** @import { CounterTrack } from "./tracks.js" */
/** @import { Viewport } from "./viewport.js" */
import { clamp, lowerBound } from "../common/scale.js";

/**
 * Each column of pixels shows the highest sample in it, else the one that still holds.
 * @param {Bitmap} bitmap
 * @param {number} ink
 * @param {Viewport} viewport
 * @param {Row} row
 * @param {CounterTrack} samples
 */
export function paintCounter(bitmap, ink, viewport, row, { counter, track, values }) {
  const times = track.starts;
  const [low, high] = [Math.min(0, counter.min ?? 0), Math.max(0, counter.max ?? 0)];
  const scale = (row.height - 20) / (high - low || 1);
  const first = Math.max(viewport.left, Math.floor(viewport.xOf(times[0])));
  const last = Math.min(viewport.left + viewport.width, viewport.xOf(times[times.length - 1]) + 1);
  let next = lowerBound(times, viewport.timeAt(first));
  const heights = new Int32Array(Math.max(0, Math.ceil(last - first)));
  for (let x = first; x < last; x++) {
    // A level holds from its sample on. A change is what happened up to its sample.
    let value = values[clamp(counter.delta ? next : next - 1, 0, values.length - 1)];
    const until = viewport.timeAt(x + 1);
    while (next < times.length && times[next] < until) value = Math.max(value, values[next++]);
    heights[x - first] = Math.round((value - low) * scale) + 1;
  }
  bitmap.columns(ink, heights, 1, first, row.top + row.height - 4);
}
