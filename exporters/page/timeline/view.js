// The timeline as a view: what the pointer and the keys do, and the search.
/** @import { Content } from "../common/dom.js" */
/** @import { Context } from "../common/shell.js" */
/** @import { Row } from "./rows.js" */
/** @import { SpanRef, Tracks } from "./tracks.js" */
import { oncePerFrame, readTheme } from "../common/canvas.js";
import { html, onKeys, onResize, setContent } from "../common/dom.js";
import { formatDuration, formatMoment, formatNumber } from "../common/format.js";
import { clamp } from "../common/scale.js";
import { addTooltip, hideTooltip } from "../common/tooltip.js";
import { button, emptyState, facts, iconButton, searchField } from "../common/widgets.js";
import { describeSample, describeSpan, timelineNotice } from "./describe.js";
import { Minimap } from "./minimap.js";
import { TimelinePainter } from "./painter.js";
import { stackRows } from "./rows.js";
import { RULER_HEIGHT } from "./ruler.js";
import { Viewport } from "./viewport.js";

const KEY_ZOOM = 1.4;
const KEY_PAN = 0.15;
const DRAG_THRESHOLD = 4;
const HELP =
  "Wheel or W and S zoom. Drag or A and D pan. Shift and drag measures. " +
  "Arrow keys select, and F frames the selection.";

class TimelineView {
  canvas = html("canvas", { class: "tracks" });
  status = html("div", { class: "status keys", role: "status" }, HELP);
  matchCount = html("span", { class: "muted" });
  /** @type {SpanRef | null} */
  focus = null;
  /** @type {[number, number] | null} */
  measure = null;
  /** @type {boolean[] | null} */
  matches = null;

  /**
   * @param {Context} context
   * @param {Profile} profile
   * @param {Tracks} tracks
   */
  constructor({ store, signal }, profile, tracks) {
    this.store = store;
    this.profile = profile;
    this.tracks = tracks;
    const { rows, height } = stackRows(tracks, profile.networks);
    this.rows = rows;
    this.viewport = new Viewport(store, signal, tracks.end);
    const theme = readTheme();
    this.painter = new TimelinePainter(this.canvas, theme);
    this.minimap = new Minimap(tracks, this.viewport, theme);
    // The canvas stays put over a tall sheet, which gives the browser's own scroll bar its length.
    this.scroller = html(
      "div",
      { class: "tracks-scroller", tabindex: 0, role: "group", "aria-label": `Timeline. ${HELP}` },
      html("div", { style: { height: `${height + RULER_HEIGHT + 8}px` } }, this.canvas),
    );
    this.redraw = oncePerFrame(signal, () => this.#paint());

    requestAnimationFrame(() => this.#scrollToSelectedLayer());
    onResize(this.scroller, signal, this.redraw);
    this.scroller.addEventListener("scroll", this.redraw);
    store.watch(["from", "to", "layer", "inference"], signal, this.redraw);
    store.watch(["search"], signal, () => this.#search());
    this.#addWheel();
    this.#addDragging();
    this.#addKeys(signal);
    addTooltip(this.canvas, (event) => this.#describe(event));
  }

  #paint() {
    const { viewport, scroller, rows, matches, focus, measure } = this;
    this.canvas.style.height = `${scroller.clientHeight}px`;
    viewport.left = clamp(Math.round(scroller.clientWidth * 0.28), 122, 190);
    viewport.width = Math.max(1, scroller.clientWidth - viewport.left - 10);
    const { kinds } = this.tracks;
    const { state } = this.store;
    const scroll = Math.round(scroller.scrollTop);
    this.painter.paint({ rows, kinds, viewport, scroll, state, matches, focus, measure });
    this.minimap.paint();
  }

  #search() {
    const wanted = this.store.state.search.trim().toLowerCase();
    const { kinds } = this.tracks;
    this.matches = wanted ? kinds.map((kind) => kind.name.toLowerCase().includes(wanted)) : null;
    const count = this.matches && this.tracks.countMarked(this.matches);
    this.matchCount.textContent = count === null ? "" : `${formatNumber(count)} found`;
    this.redraw();
  }

  /** @param {1 | -1} direction */
  findNext(direction) {
    const { matches, focus, tracks, viewport } = this;
    if (!matches) return;
    const edge = direction > 0 ? viewport.from - 1 : viewport.to + 1;
    const found =
      tracks.findMarked(matches, focus ? focus.track.starts[focus.index] : edge, direction) ??
      tracks.findMarked(matches, -direction * Infinity, direction);
    if (!found) return;
    const [start, end] = [found.track.starts[found.index], found.track.ends[found.index]];
    if (end > start && end - start < 8 * viewport.nanosPerPixel) {
      viewport.show(start - 5 * (end - start), end + 5 * (end - start));
    }
    this.#reveal(found);
  }

  /** @param {MouseEvent} event */
  #rowAt({ offsetY }) {
    const y = offsetY - RULER_HEIGHT + this.scroller.scrollTop;
    return offsetY < RULER_HEIGHT ? undefined : this.rows.find((row) => y < row.top + row.height);
  }

  /** @param {MouseEvent} event */
  #spanAt(event) {
    const { viewport } = this;
    const track = this.#rowAt(event)?.track;
    if (!track || event.offsetX < viewport.left) return null;
    const time = viewport.timeAt(event.offsetX);

    const index =
      track.spanNear(time, 3 * viewport.nanosPerPixel) ??
      [...track.unfinished].find(
        (i) => time > track.starts[i] && time < track.openEnd(i, viewport.nanosPerPixel),
      );
    return index === undefined ? null : { track, index };
  }

  /** @param {PointerEvent} event */
  #describe(event) {
    const row = this.#rowAt(event);
    if (event.offsetX < this.viewport.left) return row?.label;
    if (row?.counter) return describeSample(row.counter, this.viewport.timeAt(event.offsetX));
    const span = this.#spanAt(event);
    return span && describeSpan(this.profile, this.tracks, span);
  }

  /** @param {Content} content With none, the status line lists the keys. */
  #say(content) {
    this.status.classList.toggle("keys", !content);
    setContent(this.status, content ?? HELP);
  }

  /** @param {SpanRef | null} span */
  #select(span) {
    this.focus = span;
    this.measure = null;
    this.#say(span && describeSpan(this.profile, this.tracks, span));
    const kind = span && this.tracks.kinds[span.track.kinds[span.index]];
    this.#share(kind, span && this.tracks.inferenceAround(span));
    this.redraw();
  }

  /**
   * @param {SpanKind | null} kind
   * @param {number | null} inference
   */
  #share(kind, inference) {
    const network = kind?.network ?? this.store.state.network;
    this.store.set({ network, layer: kind?.layer ?? null, inference });
  }

  /**
   * Selects the span, and scrolls to it if it is out of sight.
   * @param {SpanRef} span
   */
  #reveal(span) {
    const { viewport } = this;
    const [start, end] = [span.track.starts[span.index], span.track.ends[span.index]];
    if (end < viewport.from || start > viewport.to) {
      viewport.pan(start - viewport.from - viewport.range / 3);
    }
    this.#scrollTo(this.rows.find(({ track }) => track === span.track));
    this.#select(span);
  }

  /** @param {Row | undefined} row */
  #scrollTo(row) {
    if (!row) return;
    const { scroller } = this;
    const least = row.top + 2 * row.height + RULER_HEIGHT - scroller.clientHeight;
    scroller.scrollTop = clamp(scroller.scrollTop, least, row.top);
  }

  #scrollToSelectedLayer() {
    const { network, layer } = this.store.state;
    const selected = this.tracks.kinds.map((k) => k.network === network && k.layer === layer);
    this.#scrollTo(this.rows.find((row) => selected[row.kind ?? -1]));
  }

  /**
   * Moves the selection to a neighbouring span or row.
   * @param {number} across
   * @param {number} down
   */
  #step(across, down) {
    const { focus, viewport } = this;
    const tracks = this.rows.flatMap((row) => row.track ?? []);
    const track =
      tracks[clamp(focus ? tracks.indexOf(focus.track) + down : 0, 0, tracks.length - 1)];
    if (!track) return;
    const time = focus ? focus.track.starts[focus.index] + 1 : viewport.from;
    const index = focus?.track === track ? focus.index + across : track.spanNear(time, Infinity);
    this.#reveal({ track, index: clamp(index ?? 0, 0, track.count - 1) });
  }

  #frameSelection() {
    const { focus, measure, viewport } = this;
    if (measure) viewport.frame(...measure);
    else if (focus) viewport.frame(focus.track.starts[focus.index], focus.track.ends[focus.index]);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #setMeasure(from, to) {
    const [start, end] = [Math.min(from, to), Math.max(from, to)].map(Math.round);
    this.measure = [start, end];
    this.#say([
      html("strong", {}, `Measured ${formatDuration(end - start)}`),
      facts([
        ["From", formatMoment(start)],
        ["To", formatMoment(end)],
      ]),
    ]);
    this.redraw();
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
    const { canvas, viewport, scroller } = this;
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
        this.#setMeasure(grip.time, viewport.timeAt(event.offsetX));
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
      if (kind === undefined) this.#select(this.#spanAt(event));
      else this.#share(this.tracks.kinds[kind], null);
    });
    canvas.addEventListener("dblclick", () => this.#frameSelection());
  }

  /** @param {AbortSignal} signal */
  #addKeys(signal) {
    const { viewport } = this;
    onKeys(this.scroller, {
      ArrowLeft: () => this.#step(-1, 0),
      ArrowRight: () => this.#step(1, 0),
      ArrowUp: () => this.#step(0, -1),
      ArrowDown: () => this.#step(0, 1),
    });
    // These work wherever the focus is, as they do in other trace viewers.
    const anywhere = {
      w: () => viewport.zoom(1 / KEY_ZOOM),
      s: () => viewport.zoom(KEY_ZOOM),
      a: () => viewport.pan(-KEY_PAN * viewport.range),
      d: () => viewport.pan(KEY_PAN * viewport.range),
      f: () => this.#frameSelection(),
      0: () => viewport.show(0, viewport.end),
      Escape: () => this.#select(null),
    };
    onKeys(document.body, anywhere, signal);
  }
}

/**
 * @param {Context} context
 * @param {Profile} profile
 * @param {Tracks} tracks
 */
export function timelineView(context, profile, tracks) {
  if (tracks.all.length === 0 && tracks.counters.length === 0) {
    return emptyState(
      "Nothing to place in time",
      "This input holds no start times and no counters.",
    );
  }
  const view = new TimelineView(context, profile, tracks);
  const { viewport } = view;
  const search = searchField(context.store, context.signal, "search", "Search");
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter") view.findNext(event.shiftKey ? -1 : 1);
  });
  const toolbar = html(
    "div",
    { class: "toolbar" },
    search,
    iconButton("left", "Previous match", () => view.findNext(-1)),
    iconButton("right", "Next match", () => view.findNext(1)),
    view.matchCount,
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
