// Paints the duration of each inference over the run. Where they outnumber the pixels, each column
// is solid up to its fastest, and pale up to its slowest.
/** @import { Series } from "../timeline/tracks.js" */
import { beginDrawing, elide, readTheme } from "../common/canvas.js";
import { html } from "../common/dom.js";
import { formatDuration, formatMoment, formatNumber } from "../common/format.js";
import { clamp, largest, lowerBound, roundStep } from "../common/scale.js";

const MARGIN = { left: 68, right: 14, top: 14, bottom: 28 };
const WIDEST_BAR = 44;
const LEAST_WORDED_GAP = 110;
const PALE = 0.5;
const CROWDED_SLOTS = 1000;
// In a crowd, the pointer takes the slowest inference this many pixels to either side.
const REACH = 4;

/**
 * Room in the chart for inferences that were lost. All gaps together take at most half of it.
 * @param {Series} series
 * @param {Loss[]} losses By start.
 * @param {number} slots
 */
function gapsOf({ numbers, starts }, losses, slots) {
  const lost = losses.reduce((sum, loss) => sum + Math.max(1, loss.inferences), 0);
  let total = 0;
  return losses.map((loss) => {
    const size = Math.max(1, loss.inferences) * Math.min(1, slots / lost);
    const next = lowerBound(starts, loss.start + 1);
    const before = numbers[next] ?? numbers[next - 1] + 1;
    return { loss, before, size, total: (total += size) };
  });
}

export class LatencyChart {
  canvas = html("canvas", {
    class: "latency",
    tabindex: 0,
    role: "group",
    "aria-label": "Duration of each inference. The arrow keys select one.",
    "data-keys": "",
  });
  #theme = readTheme();
  #series;
  #network;
  #first;
  #last;
  #slots;
  #gaps;
  #gapNumbers;
  #step;
  #top;
  #width = 1;
  #height = 1;

  /**
   * @param {Series} series
   * @param {Network} network
   */
  constructor(series, network) {
    this.#series = series;
    this.#network = network;
    this.#first = series.numbers[0];
    this.#last = series.numbers[series.numbers.length - 1];
    this.#gaps = gapsOf(series, network.losses, this.#last - this.#first + 1);
    this.#gapNumbers = this.#gaps.map((gap) => gap.before);
    this.#slots = this.#last - this.#first + 1 + (this.#gaps.at(-1)?.total ?? 0);
    const slowest = largest(series.durations, (duration) => duration || 0);
    this.#step = roundStep(slowest / 5);
    this.#top = Math.max(1, slowest * 1.04);
  }

  get #pitch() {
    return this.#width / this.#slots;
  }

  /** @param {number} number */
  #xOf(number) {
    const passed = lowerBound(this.#gapNumbers, number + 1);
    const skipped = passed > 0 ? this.#gaps[passed - 1].total : 0;
    return MARGIN.left + (number - this.#first + skipped + 0.5) * this.#pitch;
  }

  /** @param {ReturnType<typeof gapsOf>[number]} gap */
  #edgesOf({ before, size, total }) {
    const right = MARGIN.left + (before - this.#first + total) * this.#pitch;
    return [right - size * this.#pitch, right];
  }

  /** @param {number} x */
  lossAt(x) {
    return (
      this.#gaps.find((gap) => x >= this.#edgesOf(gap)[0] && x <= this.#edgesOf(gap)[1])?.loss ??
      null
    );
  }

  /** @param {number} duration */
  #yOf(duration) {
    return Math.round(MARGIN.top + this.#height * (1 - duration / this.#top));
  }

  /**
   * The position in the series of the inference that the pointer means, or null.
   * @param {number} x
   */
  positionAt(x) {
    const { numbers, durations } = this.#series;
    const reach = Math.max(this.#pitch / 2, REACH);
    let best = null;
    for (let i = 0; i < numbers.length; i++) {
      if (Math.abs(this.#xOf(numbers[i]) - x) > reach) continue;
      if (best === null || durations[i] > durations[best]) best = i;
    }
    return best;
  }

  /** @param {number | null} selected A position in the series. */
  paint(selected) {
    const theme = this.#theme;
    const { pen, width, height } = beginDrawing(this.canvas, theme);
    pen.fillStyle = theme.surface;
    pen.fillRect(0, 0, width, height);
    this.#width = Math.max(1, width - MARGIN.left - MARGIN.right);
    this.#height = Math.max(1, height - MARGIN.top - MARGIN.bottom);
    this.#paintAxes(pen);
    this.#paintGaps(pen);
    if (selected !== null) {
      const size = clamp(this.#pitch, 7, WIDEST_BAR + 20);
      const x = this.#xOf(this.#series.numbers[selected]);
      pen.fillStyle = theme["accent-wash"];
      pen.fillRect(x - size / 2, MARGIN.top - 6, size, this.#height + 6);
      pen.fillStyle = theme.accent;
      pen.fillRect(x - size / 2, MARGIN.top - 9, size, 3);
      pen.fillRect(x - size / 2, this.#yOf(0) + 1, size, 3);
    }
    this.#paintBars(pen);
    this.#paintUnfinished(pen);
    const median = this.#network.inferences?.median;
    if (median === undefined) return;
    pen.fillStyle = theme.text;
    for (let x = 0; x < this.#width; x += 8) pen.fillRect(MARGIN.left + x, this.#yOf(median), 4, 1);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paintAxes(pen) {
    const theme = this.#theme;
    pen.textAlign = "right";
    for (let duration = 0; duration <= this.#top; duration += this.#step) {
      pen.fillStyle = theme.line;
      pen.fillRect(MARGIN.left, this.#yOf(duration), this.#width, 1);
      pen.fillStyle = theme.muted;
      pen.fillText(formatMoment(duration, this.#top), MARGIN.left - 8, this.#yOf(duration));
    }
    pen.textAlign = "center";
    const end = this.#last + 1;
    const step = roundStep((pen.measureText(formatNumber(end)).width + 28) / this.#pitch);
    for (let number = Math.ceil(this.#first / step) * step; number < end; number += step) {
      pen.fillText(formatNumber(number), this.#xOf(number), this.#yOf(0) + 16);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paintGaps(pen) {
    for (const gap of this.#gaps) {
      const [left, right] = this.#edgesOf(gap);
      pen.fillStyle = this.#theme["warm-wash"];
      pen.fillRect(left, MARGIN.top, Math.max(1, right - left), this.#height);
      const words = `about ${formatNumber(gap.loss.inferences)} lost, ${formatDuration(gap.loss.duration)}`;
      pen.fillStyle = this.#theme["warm-text"];
      if (right - left > LEAST_WORDED_GAP)
        pen.fillText(elide(pen, words, right - left - 8), (left + right) / 2, MARGIN.top + 12);
    }
  }

  /** An inference with no end is an empty frame, open at the top. @param {CanvasRenderingContext2D} pen */
  #paintUnfinished(pen) {
    const { numbers, durations } = this.#series;
    const size = Math.max(2, this.#barWidth);
    pen.globalAlpha = 1;
    pen.strokeStyle = this.#theme["warm-text"];
    pen.setLineDash([4, 3]);
    pen.beginPath();
    for (let i = 0, last = 0; i < numbers.length; i++) {
      if (!Number.isNaN(durations[i])) continue;
      const left = Math.round(this.#xOf(numbers[i]) - size / 2) + 0.5;
      if (left === last) continue;
      last = left;
      pen.moveTo(left, MARGIN.top);
      pen.lineTo(left, this.#yOf(0));
      pen.lineTo(left + size, this.#yOf(0));
      pen.lineTo(left + size, MARGIN.top);
    }
    pen.stroke();
    pen.setLineDash([]);
  }

  get #barWidth() {
    return this.#pitch < 3 ? Math.ceil(this.#pitch) : Math.min(WIDEST_BAR, this.#pitch * 0.72);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #paintBars(pen) {
    const { numbers, durations } = this.#series;
    const theme = this.#theme;
    const size = this.#barWidth;
    const median = this.#network.inferences?.median ?? Infinity;
    /** @param {number} i */
    const leftOf = (i) => Math.round(this.#xOf(numbers[i]) - size / 2);
    for (let i = 0; i < numbers.length;) {
      const x = leftOf(i);
      const warmup = numbers[i] < this.#network.warmup;
      let [fastest, slowest] = [Infinity, 0];
      for (; i < numbers.length && leftOf(i) === x; i++) {
        fastest = Math.min(fastest, durations[i] || 0);
        slowest = Math.max(slowest, durations[i] || 0);
      }
      for (const [duration, alpha] of [
        [slowest, PALE],
        [fastest, 1],
      ]) {
        const [top, usual] = [this.#yOf(duration), this.#yOf(Math.min(duration, median))];
        pen.globalAlpha = alpha;
        pen.fillStyle = warmup ? theme.crowd : theme.bar;
        pen.fillRect(x, usual, size, this.#yOf(0) - usual);
        pen.fillStyle = theme.warm;
        pen.fillRect(x, top, size, usual - top);
      }
    }
  }

  /** @returns {[string, string][]} */
  get key() {
    const { inferences, warmup } = this.#network;
    /** @type {[string, string][]} */
    const entries = warmup > this.#first ? [["quiet", "warm-up"]] : [];
    if (this.#slots > CROWDED_SLOTS) entries.push(["pale", "pale: fastest to slowest"]);
    if (this.#gaps.length > 0) entries.push(["lost", "records lost"]);
    if (this.#series.durations.some(Number.isNaN)) entries.push(["unfinished", "never finished"]);
    if (!inferences) return entries;
    return [
      ...entries,
      ["warm", "beyond the median"],
      ["dashes", `median ${formatDuration(inferences.median)}`],
    ];
  }
}
