// The ruler above the timeline, and the stretch that is being measured on it.
/** @import { Pen, Theme } from "../common/canvas.js" */
/** @import { Viewport } from "./viewport.js" */
import { elide } from "../common/canvas.js";
import { formatDuration, formatMoment } from "../common/format.js";
import { clamp, roundStep } from "../common/scale.js";

export const RULER_HEIGHT = 26;
const MIDDLE = RULER_HEIGHT / 2;

export class Ruler {
  /** @type {{x: number, label: string}[]} */
  marks = [];
  #base;
  #theme;
  #viewport;

  /**
   * @param {Theme} theme
   * @param {Viewport} viewport
   */
  constructor(theme, viewport) {
    this.#theme = theme;
    this.#viewport = viewport;
    const step = roundStep(viewport.nanosPerPixel * 90);
    // Deep in a long run, marks count from a base, so that their labels stay short.
    const coarse = 10 ** Math.ceil(Math.log10(step * 10));
    const base = viewport.from > step * 1000 ? Math.floor(viewport.from / coarse) * coarse : 0;
    this.#base = base;
    const first = Math.ceil(viewport.from / step);
    for (let i = 0; i < viewport.range / step + 1 && (first + i) * step <= viewport.to; i++) {
      const time = (first + i) * step;
      const label = (base ? "+" : "") + formatMoment(time - base, viewport.to - base);
      this.marks.push({ x: Math.round(viewport.xOf(time)), label });
    }
  }

  /**
   * @param {Pen} pen
   * @param {number} width
   */
  paint(pen, width) {
    const theme = this.#theme;
    pen.fillStyle = theme.surface;
    pen.fillRect(0, 0, width, RULER_HEIGHT);
    pen.fillStyle = theme.line;
    pen.fillRect(0, RULER_HEIGHT - 1, width, 1);
    if (this.#base) {
      pen.fillStyle = theme.text;
      pen.fillText(elide(pen, formatMoment(this.#base), this.#viewport.left - 14), 12, MIDDLE);
    }
    pen.fillStyle = theme.crowd;
    for (const { x } of this.marks) pen.fillRect(x, 8, 1, RULER_HEIGHT - 8);
    pen.fillStyle = theme.muted;
    for (const { x, label } of this.marks) {
      if (x + 5 + pen.measureText(label).width <= width) pen.fillText(label, x + 5, MIDDLE);
    }
  }

  /**
   * @param {Pen} pen
   * @param {[number, number]} stretch
   * @param {number} width
   * @param {number} height
   */
  paintMeasure(pen, [start, end], width, height) {
    const viewport = this.#viewport;
    if (end < viewport.from || start > viewport.to) return;
    const left = Math.round(viewport.edgeOf(start));
    const size = Math.max(1, Math.round(viewport.edgeOf(end)) - left);
    pen.fillStyle = this.#theme.accent;
    pen.globalAlpha = 0.14;
    pen.fillRect(left, 0, size, height);
    pen.globalAlpha = 1;
    for (const edge of [left, left + size - 1]) pen.fillRect(edge, 0, 1, height);
    const label = formatDuration(end - start);
    const room = Math.round(pen.measureText(label).width) + 14;
    const x = Math.round(clamp(left + (size - room) / 2, 0, width - room));
    pen.fillRect(x, 3, room, RULER_HEIGHT - 6);
    pen.fillStyle = this.#theme.surface;
    pen.fillText(label, x + 7, MIDDLE + 0.5);
  }
}
