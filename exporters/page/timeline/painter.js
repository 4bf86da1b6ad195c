// Paints the timeline: first all its boxes into a bitmap, then the words and the ruler over them.
/** @import { Pen, Theme } from "../common/canvas.js" */
/** @import { State } from "../common/store.js" */
/** @import { Row } from "./rows.js" */
/** @import { Caption } from "./span_painter.js" */
/** @import { Matches } from "./matches.js" */
/** @import { SpanRef, Track } from "./tracks.js" */
/** @import { Viewport } from "./viewport.js" */
import { Bitmap, inkOf } from "../common/bitmap.js";
import { beginDrawing, elide, fitName } from "../common/canvas.js";
import { formatNumber } from "../common/format.js";
import { clamp, lowerBound } from "../common/scale.js";
import { paintCounter } from "./counter_painter.js";
import { RULER_HEIGHT, Ruler } from "./ruler.js";
import { SPAN_MARGIN, SpanPainter, isSelected } from "./span_painter.js";
import { endOf, startOf } from "./tracks.js";

const INDENT = 10;
const FAR = 100_000;
// One launch of a whole graph can queue thousands of kernels.
const MOST_LINKS = 300;

/**
 * @typedef {object} Scene
 * @property {Row[]} rows
 * @property {(SpanKind & Named)[]} kinds
 * @property {Track[]} losses
 * @property {Viewport} viewport
 * @property {number} scroll
 * @property {Readonly<State>} state
 * @property {Matches | null} matches Null while nothing is searched for.
 * @property {SpanRef | null} focus
 * @property {SpanRef[]} linked The kernels that the focus launched, or what launched it.
 * @property {Map<Track, Row>} rowOf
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
    for (const row of rows) this.#paintLabel(pen, scene, row, width);
    this.#paintFocus(pen, scene, height);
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
    for (const track of scene.losses) this.#paintLosses(scene.viewport, track, height);
    for (const { x } of ruler.marks) bitmap.box(line, x, 0, 1, height);
    const spans = new SpanPainter(bitmap, theme, scene);
    for (const row of rows) {
      if (row.counter) {
        paintCounter(bitmap, inkOf(theme.bar), scene.viewport, row, row.counter);
        bitmap.box(line, 0, row.top + row.height - 1, width, 1);
      } else if (row.track) {
        spans.paint(row, row.track);
      } else {
        bitmap.box(inkOf(theme.sunken), 0, row.top + 2, width, row.height - 4);
      }
    }
    return spans.captions;
  }

  /**
   * Tints all rows where records were lost, so that the gap does not read as idle time.
   * @param {Viewport} viewport
   * @param {Track} track
   * @param {number} height
   */
  #paintLosses(viewport, { starts, ends, count }, height) {
    const ink = inkOf(this.#theme["warm-wash"]);
    let painted = 0;
    for (let i = lowerBound(ends, viewport.from); i < count && starts[i] <= viewport.to; i++) {
      const [left, right] = [viewport.edgeOf(starts[i]), viewport.edgeOf(ends[i])];
      if (right < painted) continue;
      this.#bitmap.box(ink, left, 0, right - left, height);
      painted = right + 1;
    }
  }

  /**
   * @param {Pen} pen
   * @param {Caption[]} captions
   */
  #paintCaptions(pen, captions) {
    for (const { x, y, room, choices, fallback, colour } of captions) {
      const fitting = choices.find((choice) => pen.measureText(choice).width <= room);
      pen.fillStyle = colour;
      pen.fillText(fitting ?? (fallback ? fitName(pen, fallback, room) : ""), x, y);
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
      write(theme.text, row.label.name, middle - 8);
      write(theme.muted, unit, middle + 8);
      write(theme.muted, peak, row.top + 8, left + 4, scene.viewport.width);
    } else if (row.track) {
      const plain = row.kind === undefined || isSelected(scene, row.kind);
      const x = 12 + Math.min(row.track.depth, 4) * INDENT;
      pen.fillStyle = plain ? theme.text : theme.muted;
      pen.fillText(fitName(pen, row.label, left - 6 - x), x, middle + 0.5);
    } else {
      pen.font = `600 12px ${theme.font}`;
      write(theme.text, row.label.name, middle + 0.5, 12, width - 24);
      pen.font = `12px ${theme.font}`;
    }
  }

  /**
   * Outlines the selected span, and joins an execution to the kernels that it launched.
   * @param {Pen} pen
   * @param {Scene} scene
   * @param {number} height
   */
  #paintFocus(pen, { focus, linked, rowOf, viewport, scroll }, height) {
    if (!focus) return;
    /** @param {SpanRef} span */
    const boxOf = (span) => {
      const row = rowOf.get(span.track) ?? { top: 0, height: 0 };
      // Far outside the canvas, coordinates lose their precision.
      const [x, right] = [startOf(span), endOf(span)].map((time) =>
        clamp(viewport.xOf(time), -FAR, FAR),
      );
      const y = row.top - scroll + RULER_HEIGHT + SPAN_MARGIN;
      return { x, y, width: Math.max(1, right - x), height: row.height - 2 * SPAN_MARGIN };
    };
    pen.save();
    pen.beginPath();
    pen.rect(viewport.left - 1, 0, viewport.width + 2, height);
    pen.clip();
    const own = boxOf(focus);
    pen.strokeStyle = this.#theme.accent;
    pen.lineWidth = 1.5;
    pen.beginPath();
    for (const box of linked.slice(0, MOST_LINKS).map(boxOf)) {
      const [upper, lower] = box.y < own.y ? [box, own] : [own, box];
      pen.moveTo(upper.x, upper.y + upper.height);
      pen.lineTo(lower.x, lower.y);
      pen.rect(box.x, box.y, box.width, box.height);
    }
    pen.stroke();
    pen.strokeStyle = this.#theme.text;
    pen.lineWidth = 2;
    pen.strokeRect(own.x, own.y, own.width, own.height);
    pen.restore();
  }
}
