// Paints the timeline. The work grows with the pixels on the screen, not with the spans.
/** @import { Theme } from "../common/canvas.js" */
/** @import { Row } from "./rows.js" */
/** @import { CounterTrack, SpanRef, Track } from "./tracks.js" */
/** @import { Viewport } from "./viewport.js" */
/** @import { State } from "../common/store.js" */
import { beginDrawing, elide } from "../common/canvas.js";
import { formatDuration, formatMoment, formatNumber } from "../common/format.js";
import { clamp, lowerBound, roundStep } from "../common/scale.js";

export const AXIS_HEIGHT = 26;
// Neighbours that start within this many pixels of each other are painted as one crowd.
const CROWD_WIDTH = 1.5;
const LAYER_MARK_WIDTH = 2;
// A layer's row becomes a skyline when it has more spans than columns of this width.
const SKYLINE_PITCH = 6;
const LEAST_LABEL_WIDTH = 30;
const DIMMED = 0.22;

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

class Painter {
  #colour = "";

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Theme} theme
   * @param {Scene} scene
   */
  constructor(canvas, theme, scene) {
    const { pen, width, height } = beginDrawing(canvas, theme);
    this.pen = pen;
    this.width = width;
    this.height = height;
    this.theme = theme;
    this.scene = scene;
    this.viewport = scene.viewport;
  }

  paint() {
    const { rows, scroll } = this.scene;
    const visible = rows
      .filter((row) => row.top + row.height > scroll && row.top < scroll + this.height)
      .map((row) => ({ ...row, top: row.top - scroll + AXIS_HEIGHT }));
    const ticks = this.#ticks();
    for (const row of visible) {
      if (this.#isSelected(row.kind)) this.#box(this.theme["accent-wash"], 0, this.width, row);
    }
    for (const { x } of ticks.marks)
      this.#box(this.theme.line, x, 1, { top: 0, height: this.height });
    for (const row of visible) {
      if (row.track) this.#spans(row, row.track);
      else if (row.counter) this.#counter(row, row.counter);
      this.#label(row);
    }
    this.#axis(ticks);
    this.#measure();
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} width
   * @param {{top: number, height: number}} band
   */
  #box(colour, x, width, { top, height }) {
    this.#use(colour);
    // Whole pixels are sharper, and much quicker to fill.
    const left = Math.round(x);
    this.pen.fillRect(left, top, Math.max(1, Math.round(x + width) - left), height);
  }

  /**
   * Setting a colour costs as much as filling a small box, so it is set only when it changes.
   * @param {string} colour
   */
  #use(colour) {
    if (colour !== this.#colour) this.pen.fillStyle = this.#colour = colour;
  }

  /**
   * @param {string} colour
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  #text(colour, text, x, y, room) {
    this.#use(colour);
    this.pen.fillText(elide(this.pen, text, room), x, y);
  }

  /** @param {number | undefined} kind */
  #isSelected(kind) {
    if (kind === undefined) return false;
    const { network, layer } = this.scene.kinds[kind];
    return layer === this.scene.state.layer && network === this.scene.state.network;
  }

  /**
   * @param {Role} role
   * @param {number} kind
   */
  #colourOf(role, kind) {
    const { theme } = this;
    if (role === "inference") return theme["span-inference"];
    if (role === "overhead") return theme["span-overhead"];
    return theme.spans[(this.scene.kinds[kind].layer ?? kind) % theme.spans.length];
  }

  /** @param {Row} row */
  #label(row) {
    const { pen, theme } = this;
    const middle = row.top + row.height / 2;
    const room = this.viewport.left - 18;
    if (row.counter) {
      this.#text(theme.text, row.label, 12, middle - 8, room);
      this.#text(theme.muted, row.counter.counter.unit, 12, middle + 8, room);
    } else if (row.track) {
      const plain = row.kind === undefined || this.#isSelected(row.kind);
      this.#text(plain ? theme.text : theme.muted, row.label, 12, middle + 0.5, room);
    } else {
      this.#box(theme.sunken, 0, this.width, { top: row.top + 2, height: row.height - 4 });
      pen.font = `600 12px ${theme.font}`;
      this.#text(theme.text, row.label, 12, middle + 0.5, this.width - 24);
      pen.font = `12px ${theme.font}`;
    }
  }

  /**
   * @param {Row} row
   * @param {Track} track
   */
  #spans(row, track) {
    const { viewport, pen, scene } = this;
    const { starts, ends, count } = track;
    const band = { top: row.top + 2, height: row.height - 4 };
    const grain = CROWD_WIDTH * viewport.nanosPerPixel;
    const crowdColour =
      row.kind === undefined ? this.theme.crowd : this.#colourOf(track.role, row.kind);
    const crowdAlpha = scene.matches && !scene.matches[row.kind ?? -1] ? DIMMED : 1;

    let i = lowerBound(ends, viewport.from);
    const end = lowerBound(starts, viewport.to);
    if (row.kind !== undefined && end - i > viewport.width / SKYLINE_PITCH) {
      pen.globalAlpha = crowdAlpha;
      this.#skyline(crowdColour, track, i, end, band);
      i = count;
    } else if (track.unfinished.has(i - 1)) {
      i--;
    }
    while (i < count && starts[i] <= viewport.to) {
      // A crowd grows a grain at a time, until a gap or a span that is wide enough to be seen.
      let next = i;
      while (next < count && starts[next] <= viewport.to && ends[next] - starts[next] < grain) {
        if (next > i && starts[next] - ends[next - 1] >= grain) break;
        const after = lowerBound(starts, starts[next] + grain, next + 1);
        next = ends[after - 1] - starts[after - 1] < grain ? after : after - 1;
      }
      if (next - i > 2) {
        const { x, width } = this.#extent(starts[i], ends[next - 1]);
        pen.globalAlpha = crowdAlpha;
        this.#box(crowdColour, x, width, band);
        if (track.unfinished.has(next - 1)) this.#span(row, { track, index: next - 1 }, band);
        i = next;
      } else {
        do this.#span(row, { track, index: i }, band);
        while (++i < next);
      }
    }
    pen.globalAlpha = 1;
    this.#outlineFocus(track, band);
  }

  /**
   * Columns that are each as tall as the longest span that starts in them.
   * @param {string} colour
   * @param {Track} track
   * @param {number} first
   * @param {number} end
   * @param {{top: number, height: number}} band
   */
  #skyline(colour, { starts, ends, longest }, first, end, band) {
    const pitch = SKYLINE_PITCH * this.viewport.nanosPerPixel;
    for (let i = first; i < end;) {
      const from = Math.floor(starts[i] / pitch) * pitch;
      let most = 0;
      do most = Math.max(most, ends[i] - starts[i]);
      while (++i < end && starts[i] < from + pitch);
      const height = Math.max(1, Math.round((band.height * most) / (longest || 1)));
      const { x, width } = this.#extent(from, from + pitch);
      this.#box(colour, x, width - 1, { top: band.top + band.height - height, height });
    }
  }

  /**
   * The visible part of a stretch of time, as a left edge and a width of at least one pixel.
   * @param {number} start
   * @param {number} end
   */
  #extent(start, end) {
    const { viewport } = this;
    const right = viewport.left + viewport.width;
    const x = clamp(viewport.xOf(start), viewport.left, right);
    return { x, width: Math.max(1, Math.min(viewport.xOf(end), right) - x) };
  }

  /**
   * @param {Row} row
   * @param {SpanRef} span
   * @param {{top: number, height: number}} band
   */
  #span(row, { track, index }, band) {
    const { pen, theme, scene, viewport } = this;
    const kind = track.kinds[index];
    const start = track.starts[index];
    const open = start === track.ends[index] && track.unfinished.has(index);
    const end = open ? track.openEnd(index, viewport.nanosPerPixel) : track.ends[index];
    if (end < viewport.from) return;
    const { x, width } = this.#extent(start, end);
    const isInference = track.role === "inference";
    const middle = band.top + band.height / 2 + 0.5;

    if (scene.matches) pen.globalAlpha = scene.matches[kind] ? 1 : DIMMED;
    this.#box(
      this.#colourOf(track.role, kind),
      x,
      Math.max(row.kind === undefined ? 1 : LAYER_MARK_WIDTH, width - 1),
      band,
    );
    // Stripes say that its end is unknown.
    for (let at = 3; open && at < width; at += 6) {
      this.#box(theme.surface, x + at, 3, { top: band.top + band.height - 4, height: 4 });
    }
    const chosen = isInference
      ? track.numbers[index] === scene.state.inference &&
        scene.kinds[kind].network === scene.state.network
      : row.kind === undefined && this.#isSelected(kind);
    if (chosen) this.#box(theme.text, x, width, { top: band.top + band.height - 3, height: 3 });
    if (width < LEAST_LABEL_WIDTH) return;

    const duration = open ? "unfinished" : formatDuration(end - start);
    const title = isInference ? `inference ${track.numbers[index]}` : scene.kinds[kind].name;
    const choices = row.kind === undefined ? [`${title}   ${duration}`, title] : [duration];
    if (isInference) choices.push(String(track.numbers[index]));
    const fitting = choices.find((text) => pen.measureText(text).width <= width - 10);
    const text = fitting ?? (row.kind === undefined && width > 3 * LEAST_LABEL_WIDTH ? title : "");
    this.#text(theme["span-text"], text, x + 5, middle, width - 10);
  }

  /**
   * @param {Track} track
   * @param {{top: number, height: number}} band
   */
  #outlineFocus(track, band) {
    const { focus } = this.scene;
    if (focus?.track !== track) return;
    const [start, end] = [track.starts[focus.index], track.ends[focus.index]];
    if (end < this.viewport.from || start > this.viewport.to) return;
    const { x, width } = this.#extent(start, end);
    this.pen.strokeStyle = this.theme.text;
    this.pen.lineWidth = 2;
    this.pen.strokeRect(x, band.top, width, band.height);
  }

  /**
   * Each column of pixels shows the highest sample in it, else the one that still holds.
   * @param {Row} row
   * @param {CounterTrack} track
   */
  #counter(row, { counter, times, values }) {
    const { pen, viewport, theme } = this;
    const [low, high] = [Math.min(0, counter.min ?? 0), Math.max(0, counter.max ?? 0)];
    const floor = row.top + row.height - 4;
    /** @param {number} value */
    const yOf = (value) => floor - ((value - low) / (high - low || 1)) * (row.height - 20) - 1;
    const first = Math.max(viewport.left, Math.floor(viewport.xOf(times[0])));
    const last = Math.min(
      viewport.left + viewport.width,
      viewport.xOf(times[times.length - 1]) + 1,
    );
    if (first < last) {
      pen.beginPath();
      pen.moveTo(first, floor);
      let next = lowerBound(times, viewport.timeAt(first));
      let [y, x] = [floor, first];
      for (; x < last; x++) {
        // A level holds from its sample on. A change is what happened up to its sample.
        let value = values[clamp(counter.delta ? next : next - 1, 0, values.length - 1)];
        const until = viewport.timeAt(x + 1);
        for (; next < times.length && times[next] < until; next++)
          value = Math.max(value, values[next]);
        if (yOf(value) === y) continue;
        pen.lineTo(x, y);
        pen.lineTo(x, (y = yOf(value)));
      }
      pen.lineTo(x, y);
      pen.lineTo(x, floor);
      this.#use(theme.bar);
      pen.fill();
    }
    const peak = `up to ${formatNumber(counter.max)}${counter.delta ? " per sample" : ""}`;
    this.#text(theme.muted, peak, viewport.left + 4, row.top + 8, viewport.width);
    this.#box(theme.line, 0, this.width, { top: row.top + row.height - 1, height: 1 });
  }

  /** Deep in a long run, marks count from a base, so that their labels stay short. */
  #ticks() {
    const { viewport } = this;
    const step = roundStep(viewport.nanosPerPixel * 90);
    const coarse = 10 ** Math.ceil(Math.log10(step * 10));
    const base = viewport.from > step * 1000 ? Math.floor(viewport.from / coarse) * coarse : 0;
    const marks = [];
    const first = Math.ceil(viewport.from / step);
    for (let i = 0; i < viewport.range / step + 1 && (first + i) * step <= viewport.to; i++) {
      const time = (first + i) * step;
      const label = (base ? "+" : "") + formatMoment(time - base, viewport.to - base);
      marks.push({ x: Math.round(viewport.xOf(time)), label });
    }
    return { base, marks };
  }

  /** @param {{base: number, marks: {x: number, label: string}[]}} ticks */
  #axis({ base, marks }) {
    const { theme, pen } = this;
    this.#box(theme.surface, 0, this.width, { top: 0, height: AXIS_HEIGHT });
    this.#box(theme.line, 0, this.width, { top: AXIS_HEIGHT - 1, height: 1 });
    if (base) this.#text(theme.text, formatMoment(base), 12, 13, this.viewport.left - 14);
    for (const { x, label } of marks) {
      this.#box(theme.crowd, x, 1, { top: 8, height: AXIS_HEIGHT - 8 });
      if (x + 5 + pen.measureText(label).width > this.width) continue;
      this.#text(theme.muted, label, x + 5, 13, Infinity);
    }
  }

  #measure() {
    const { pen, theme, scene } = this;
    if (!scene.measure) return;
    const [start, end] = [Math.min(...scene.measure), Math.max(...scene.measure)];
    if (end < this.viewport.from || start > this.viewport.to) return;
    const { x, width } = this.#extent(start, end);
    const whole = { top: 0, height: this.height };
    pen.globalAlpha = 0.14;
    this.#box(theme.accent, x, width, whole);
    pen.globalAlpha = 1;
    for (const edge of [x, x + width - 1]) this.#box(theme.accent, edge, 1, whole);
    const label = formatDuration(end - start);
    const size = pen.measureText(label).width + 14;
    const left = clamp(x + (width - size) / 2, 0, this.width - size);
    this.#box(theme.accent, left, size, { top: 3, height: AXIS_HEIGHT - 6 });
    this.#text(theme.surface, label, left + 7, 13.5, Infinity);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Theme} theme
 * @param {Scene} scene
 */
export function paintTimeline(canvas, theme, scene) {
  new Painter(canvas, theme, scene).paint();
}
