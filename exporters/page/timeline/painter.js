// Paints the timeline: first all its boxes into a bitmap, then the words and the ruler over them.
/** @import { Pen, Theme } from "../common/canvas.js" */
/** @import { State } from "../common/store.js" */
/** @import { Row } from "./rows.js" */
/** @import { Caption } from "./span_painter.js" */
/** @import { SpanRef } from "./tracks.js" */
/** @import { Viewport } from "./viewport.js" */
import { Bitmap, inkOf } from "../common/bitmap.js";
import { beginDrawing, elide } from "../common/canvas.js";
import { formatNumber } from "../common/format.js";
import { paintCounter } from "./counter_painter.js";
import { RULER_HEIGHT, Ruler } from "./ruler.js";
import { SPAN_MARGIN, SpanPainter, isSelected } from "./span_painter.js";

/**
 * @typedef {object} Scene
 * @property {Row[]} rows
 * @property {SpanKind[]} kinds
 * @property {Viewport} viewport
 * @property {number} scroll
 * @property {Readonly<State>} state
 * @property {boolean[] | null} matches By kind; null while nothing is searched for.
 * @property {SpanRef | null} focus
 * @property {[number, number] | null} measure
 */

export class TimelinePainter {
  #bitmap = new Bitmap();
  #canvas;
  #theme;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Theme} theme
   */
  constructor(canvas, theme) {
    this.#canvas = canvas;
    this.#theme = theme;
  }

  /** @param {Scene} scene */
  paint(scene) {
    const { pen, width, height } = beginDrawing(this.#canvas, this.#theme);
    const { scroll } = scene;
    const rows = scene.rows
      .filter((row) => row.top + row.height > scroll && row.top < scroll + height)
      .map((row) => ({ ...row, top: row.top - scroll + RULER_HEIGHT }));
    const ruler = new Ruler(this.#theme, scene.viewport);

    const captions = this.#paintBoxes(scene, rows, ruler, width, height);
    this.#bitmap.show(pen);
    this.#paintCaptions(pen, captions);
    for (const row of rows) {
      this.#paintLabel(pen, scene, row, width);
      this.#outlineFocus(pen, scene, row);
    }
    ruler.paint(pen, width);
    if (scene.measure) ruler.paintMeasure(pen, scene.measure, width, height);
  }

  /**
   * @param {Scene} scene
   * @param {Row[]} rows
   * @param {Ruler} ruler
   * @param {number} width
   * @param {number} height
   */
  #paintBoxes(scene, rows, ruler, width, height) {
    const [bitmap, theme] = [this.#bitmap, this.#theme];
    const line = inkOf(theme.line);
    bitmap.clear(width, height, inkOf(theme.surface));
    for (const row of rows.filter(({ kind }) => isSelected(scene, kind))) {
      bitmap.box(inkOf(theme["accent-wash"]), 0, row.top, width, row.height);
    }
    for (const { x } of ruler.marks) bitmap.box(line, x, 0, 1, height);
    const spans = new SpanPainter(bitmap, theme, scene);
    for (const row of rows) {
      if (row.track) {
        spans.paint(row, row.track);
      } else if (row.counter) {
        paintCounter(bitmap, inkOf(theme.bar), scene.viewport, row, row.counter);
        bitmap.box(line, 0, row.top + row.height - 1, width, 1);
      } else {
        bitmap.box(inkOf(theme.sunken), 0, row.top + 2, width, row.height - 4);
      }
    }
    return spans.captions;
  }

  /**
   * @param {Pen} pen
   * @param {Caption[]} captions
   */
  #paintCaptions(pen, captions) {
    for (const { x, y, room, choices, fallback, colour } of captions) {
      const fitting = choices.find((choice) => pen.measureText(choice).width <= room);
      pen.fillStyle = colour;
      pen.fillText(fitting ?? elide(pen, fallback, room), x, y);
    }
  }

  /**
   * @param {Pen} pen
   * @param {Scene} scene
   * @param {Row} row
   * @param {number} width
   */
  #paintLabel(pen, scene, row, width) {
    const theme = this.#theme;
    const { left } = scene.viewport;
    const middle = row.top + row.height / 2;
    /** @type {(colour: string, text: string, y: number, x?: number, room?: number) => void} */
    const write = (colour, text, y, x = 12, room = left - 18) => {
      pen.fillStyle = colour;
      pen.fillText(elide(pen, text, room), x, y);
    };
    if (row.counter) {
      const { unit, max, delta } = row.counter.counter;
      const peak = `up to ${formatNumber(max)}${delta ? " per sample" : ""}`;
      write(theme.text, row.label, middle - 8);
      write(theme.muted, unit, middle + 8);
      write(theme.muted, peak, row.top + 8, left + 4, scene.viewport.width);
    } else if (row.track) {
      const plain = row.kind === undefined || isSelected(scene, row.kind);
      write(plain ? theme.text : theme.muted, row.label, middle + 0.5);
    } else {
      pen.font = `600 12px ${theme.font}`;
      write(theme.text, row.label, middle + 0.5, 12, width - 24);
      pen.font = `12px ${theme.font}`;
    }
  }

  /**
   * @param {Pen} pen
   * @param {Scene} scene
   * @param {Row} row
   */
  #outlineFocus(pen, { focus, viewport }, row) {
    if (!focus || focus.track !== row.track) return;
    const [start, end] = [focus.track.starts[focus.index], focus.track.ends[focus.index]];
    if (end < viewport.from || start > viewport.to) return;
    const x = viewport.edgeOf(start);
    const width = Math.max(1, viewport.edgeOf(end) - x);
    pen.strokeStyle = this.#theme.text;
    pen.lineWidth = 2;
    pen.strokeRect(x, row.top + SPAN_MARGIN, width, row.height - 2 * SPAN_MARGIN);
  }
}
