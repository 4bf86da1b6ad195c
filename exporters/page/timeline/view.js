// The timeline as a view: what the pointer and the keys do, and the search.
/** @import { Content } from "../common/dom.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { Row } from "./rows.js" */
/** @import { SpanRef, Tracks } from "./tracks.js" */
import { oncePerFrame, readTheme } from "../common/canvas.js";
import { html, onKeys, onResize, setContent } from "../common/dom.js";
import { clamp, lowerBound } from "../common/scale.js";
import { keepScroll } from "../common/scroll.js";
import { searchBar, searchedText } from "../common/search.js";
import { SELECTION } from "../common/store.js";
import { addTooltip, hideTooltip } from "../common/tooltip.js";
import { button, iconButton } from "../common/widgets.js";
import { describeMeasure, describeSpan, timelineNotice } from "./describe.js";
import { Matches } from "./matches.js";
import { Minimap } from "./minimap.js";
import { TimelinePainter } from "./painter.js";
import { stackRows } from "./rows.js";
import { RULER_HEIGHT } from "./ruler.js";
import { TimelineSelection } from "./selection.js";
import { endOf, startOf } from "./tracks.js";
import { Viewport } from "./viewport.js";

const KEY_ZOOM = 1.4;
const KEY_PAN = 0.15;
const DRAG_THRESHOLD = 4;
// A match that is narrower than this many pixels is zoomed in on.
const LEAST_MATCH_WIDTH = 8;
const HELP =
  "Zoom with the wheel or W and S. Pan by dragging, or with A and D. The arrow keys select, and F zooms to the selection. " +
  "Hold Shift to measure.";

class TimelineView {
  canvas = html("canvas", { class: "tracks" });
  status = html("div", { class: "status", role: "status" });
  /** @type {Matches | null} */
  matches = null;

  /**
   * @param {Context} context
   * @param {Profile} profile
   * @param {Tracks} tracks
   */
  constructor(context, profile, tracks) {
    const { store, signal } = context;
    this.store = store;
    this.profile = profile;
    this.tracks = tracks;
    const { rows, height } = stackRows(tracks, profile.networks);
    this.rows = rows;
    this.rowOf = new Map(rows.flatMap((row) => (row.track ? [[row.track, row]] : [])));
    /** The least and the greatest. @type {[number, number]} */
    this.labelWidths = rows.some(({ label }) => label.short) ? [150, 220] : [122, 190];
    this.losses = tracks.all.filter(({ role }) => role === "loss");
    this.selection = new TimelineSelection(context, tracks, rows);
    this.viewport = new Viewport(store, signal, tracks.end);
    this.search = searchBar(context, (direction) => this.#findNext(direction));
    const theme = readTheme();
    this.painter = new TimelinePainter(this.canvas, theme);
    this.minimap = new Minimap(tracks, this.viewport, theme);
    // The canvas stays put over a tall sheet, which gives the browser's own scroll bar its length.
    this.scroller = html(
      "div",
      {
        class: "tracks-scroller",
        tabindex: 0,
        role: "group",
        "aria-label": `Timeline. ${HELP}`,
        "data-keys": "",
      },
      html("div", { style: { height: `${height + RULER_HEIGHT + 8}px` } }, this.canvas),
    );
    const redraw = oncePerFrame(signal, () => this.#paint());

    keepScroll(context, this.scroller, { reveal: () => this.#scrollToSelection() });
    onResize(this.scroller, signal, redraw);
    store.watch(["search"], signal, () => {
      const wanted = searchedText(store.state);
      this.matches = wanted ? new Matches(tracks, profile.networks, wanted) : null;
    });
    store.watch([...SELECTION, "measure", "search"], signal, () => this.#report());
    store.watch([...SELECTION, "measure", "search", "from", "to", "scroll"], signal, redraw);
    this.#addWheel();
    this.#addDragging();
    this.#addKeys(signal);
    addTooltip(this.canvas, (event) => this.#describe(event));
  }

  #paint() {
    const { viewport, scroller, rows, rowOf, losses, matches } = this;
    this.canvas.style.height = `${scroller.clientHeight}px`;
    viewport.left = clamp(Math.round(scroller.clientWidth * 0.28), ...this.labelWidths);
    viewport.width = Math.max(1, scroller.clientWidth - viewport.left - 10);
    const { focus, linked, measure } = this.selection;
    const { kinds } = this.tracks;
    const { state } = this.store;
    const scroll = Math.round(scroller.scrollTop);
    const content = { rows, rowOf, kinds, losses };
    this.painter.paint({ ...content, viewport, scroll, state, matches, focus, linked, measure });
    this.minimap.paint();
  }

  /** Puts the selection into words. With none, the status line lists the keys. */
  #report() {
    const { focus, measure } = this.selection;
    const words = measure
      ? describeMeasure(measure)
      : focus && describeSpan(this.profile, this.tracks, focus);
    this.status.classList.toggle("keys", !words);
    setContent(this.status, words ?? HELP);
    this.search.report(this.matches?.count ?? null, (focus && this.matches?.rankOf(focus)) ?? 0);
  }

  /** @param {1 | -1} direction */
  #findNext(direction) {
    const { selection, viewport } = this;
    const edge = direction > 0 ? viewport.from : viewport.to;
    const found = this.matches?.next(selection.focus ?? edge, direction);
    if (!found) return;
    selection.select(found);
    const [start, end] = selection.stretch ?? [0, 0];
    if (end > start && end - start < LEAST_MATCH_WIDTH * viewport.nanosPerPixel) {
      viewport.show(start - 5 * (end - start), end + 5 * (end - start));
    }
    viewport.include(start, end);
  }

  /** @param {MouseEvent} event */
  #rowAt({ offsetY }) {
    const y = offsetY - RULER_HEIGHT + this.scroller.scrollTop;
    return offsetY < RULER_HEIGHT ? undefined : this.rows.find((row) => y < row.top + row.height);
  }

  /**
   * @param {MouseEvent} event
   * @returns {SpanRef | null}
   */
  #spanAt(event) {
    const { viewport } = this;
    const { track, counter } = this.#rowAt(event) ?? {};
    if (!track || event.offsetX < viewport.left) return null;
    const time = viewport.timeAt(event.offsetX);
    if (counter) {
      // A level holds from its sample on. A change is what happened up to its sample.
      const index = lowerBound(track.starts, time) - (counter.counter.delta ? 0 : 1);
      return { track, index: clamp(index, 0, track.count - 1) };
    }
    const index =
      track.spanNear(time, 3 * viewport.nanosPerPixel) ??
      [...track.unfinished].find(
        (i) => time > track.starts[i] && time < track.openEnd(i, viewport.nanosPerPixel),
      );
    return index === undefined ? null : { track, index };
  }

  /**
   * @param {PointerEvent} event
   * @returns {Content}
   */
  #describe(event) {
    if (event.offsetX < this.viewport.left) return this.#rowAt(event)?.label.name;
    const span = this.#spanAt(event);
    return span && describeSpan(this.profile, this.tracks, span);
  }

  /** Shows the selected span's row, or else the nearest row of the selected layer. */
  #scrollToSelection() {
    const { scroller } = this;
    const { focus } = this.selection;
    const { network, layer } = this.store.state;
    /** @param {Row} row */
    const isWanted = (row) => {
      const kind = this.tracks.kinds[row.kind ?? -1];
      return focus ? row.track === focus.track : kind?.network === network && kind.layer === layer;
    };
    const now = scroller.scrollTop;
    const tops = this.rows
      .filter(isWanted)
      .map(({ top, height }) =>
        clamp(now, top + height + RULER_HEIGHT + 4 - scroller.clientHeight, top),
      );
    scroller.scrollTop = tops.sort((a, b) => Math.abs(a - now) - Math.abs(b - now))[0] ?? now;
  }

  /**
   * Moves the selection to a neighbouring span or row.
   * @param {number} across
   * @param {number} down
   * @param {boolean} measures
   */
  #step(across, down, measures) {
    const { selection, viewport } = this;
    const { focus } = selection;
    const tracks = [...this.rowOf.keys()];
    const track =
      tracks[clamp(focus ? tracks.indexOf(focus.track) + down : 0, 0, tracks.length - 1)];
    const time = focus ? startOf(focus) + 1 : viewport.from;
    const index = focus?.track === track ? focus.index + across : track.spanNear(time, Infinity);
    const span = { track, index: clamp(index ?? 0, 0, track.count - 1) };
    if (measures) selection.measureTo(span);
    else selection.select(span);
    if (endOf(span) < viewport.from || startOf(span) > viewport.to) {
      viewport.pan(startOf(span) - viewport.from - viewport.range / 3);
    }
  }

  #frameSelection() {
    const { stretch } = this.selection;
    if (stretch) this.viewport.frame(...stretch);
  }

  #addWheel() {
    const { viewport } = this;
    const onWheel = (/** @type {WheelEvent} */ event) => {
      // Over the labels, the wheel scrolls the rows.
      if (event.offsetX < viewport.left) return;
      event.preventDefault();
      hideTooltip();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
      const [x, y] = [event.deltaX * unit, event.deltaY * unit];
      if (event.shiftKey || Math.abs(x) > Math.abs(y))
        viewport.pan((x || y) * viewport.nanosPerPixel);
      else viewport.zoom(Math.exp(y / 400), viewport.timeAt(event.offsetX));
    };
    this.canvas.addEventListener("wheel", onWheel, { passive: false });
  }

  #addDragging() {
    const { canvas, viewport, scroller, selection } = this;
    /** @type {{event: PointerEvent, time: number, scroll: number, measures: boolean} | null} */
    let grip = null;
    let dragged = false;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      const measures = event.shiftKey || event.offsetY < RULER_HEIGHT;
      grip = { event, time: viewport.timeAt(event.offsetX), scroll: scroller.scrollTop, measures };
      dragged = false;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!grip) return;
      const [dx, dy] = [event.clientX - grip.event.clientX, event.clientY - grip.event.clientY];
      dragged ||= Math.hypot(dx, dy) > DRAG_THRESHOLD;
      if (!dragged) return;
      if (grip.measures) {
        // The labels hide the time that lies under them, so a measurement stops at their edge.
        const [from, to] = [grip.time, viewport.timeAt(event.offsetX)].map((time) =>
          clamp(time, viewport.from, viewport.to),
        );
        selection.setMeasure(from, to);
      } else {
        viewport.pan(grip.time - viewport.timeAt(event.offsetX));
        scroller.scrollTop = grip.scroll - dy;
      }
    });
    canvas.addEventListener("lostpointercapture", () => (grip = null));
    canvas.addEventListener("click", (event) => {
      // The first click of two may have opened the details, and so moved all that is drawn.
      if (dragged || event.detail > 1) return;
      const kind = event.offsetX < viewport.left ? this.#rowAt(event)?.kind : undefined;
      if (kind === undefined) selection.select(this.#spanAt(event));
      else selection.selectLayer(this.tracks.kinds[kind]);
    });
    canvas.addEventListener("dblclick", () => this.#frameSelection());
  }

  /** @param {AbortSignal} signal */
  #addKeys(signal) {
    const { viewport } = this;
    /** @type {(across: number, down: number) => (event: KeyboardEvent) => void} */
    const step = (across, down) => (event) => this.#step(across, down, event.shiftKey);
    const actions = {
      ArrowLeft: step(-1, 0),
      ArrowRight: step(1, 0),
      ArrowUp: step(0, -1),
      ArrowDown: step(0, 1),
      Home: step(-Infinity, 0),
      End: step(Infinity, 0),
      w: () => viewport.zoom(1 / KEY_ZOOM),
      s: () => viewport.zoom(KEY_ZOOM),
      a: () => viewport.pan(-KEY_PAN * viewport.range),
      d: () => viewport.pan(KEY_PAN * viewport.range),
      f: () => this.#frameSelection(),
      0: () => viewport.show(0, viewport.end),
    };
    onKeys(actions, signal);
  }
}

/**
 * @param {Context} context
 * @param {Profile} profile
 * @param {Tracks} tracks
 */
export function timelineView(context, profile, tracks) {
  const view = new TimelineView(context, profile, tracks);
  const { viewport } = view;
  const toolbar = html(
    "div",
    { class: "toolbar" },
    view.search.parts,
    html(
      "div",
      { class: "remark" },
      iconButton("minus", "Zoom out", () => viewport.zoom(2)),
      iconButton("plus", "Zoom in", () => viewport.zoom(0.5)),
      button("All", () => viewport.show(0, viewport.end)),
    ),
  );
  return [
    timelineNotice(profile),
    html("div", { class: "panel" }, toolbar, view.minimap.canvas, view.scroller, view.status),
  ];
}
