// Each inference over the run, and what made the slow ones slow.
/** @import { Context } from "../common/shell.js" */
/** @import { Store } from "../common/store.js" */
/** @import { Series, Tracks } from "../timeline/tracks.js" */
import { html, onKeys, onResize, setContent } from "../common/dom.js";
import {
  formatCount,
  formatDelta,
  formatDuration,
  formatMoment,
  formatNumber,
} from "../common/format.js";
import { PackedReader } from "../common/packed.js";
import { clamp, lowerBound } from "../common/scale.js";
import { addTooltip } from "../common/tooltip.js";
import {
  barList,
  button,
  card,
  emptyState,
  facts,
  hint,
  legend,
  markCurrent,
  notice,
} from "../common/widgets.js";
import { labelledHistogram } from "./charts.js";
import { LatencyChart } from "./latency_chart.js";

/**
 * @param {Packed} packed
 * @param {number} network
 * @param {number} number
 */
function findExplanation(packed, network, number) {
  for (const reader = new PackedReader(packed); !reader.done;) {
    const [itsNetwork, itsNumber, excess, rest, count] = Array.from({ length: 5 }, () =>
      reader.next(),
    );
    const parts = Array.from({ length: count }, () => ({
      layer: reader.next(),
      cost: reader.next(),
      added: reader.next(),
    }));
    if (itsNetwork === network && itsNumber === number) return { excess, rest, parts };
  }
  return null;
}

/** @param {number} duration */
function formatOutcome(duration) {
  return Number.isNaN(duration) ? "never finished" : formatDuration(duration);
}

/**
 * @param {Store} store
 * @param {Profile} profile
 * @param {number} number Of an inference that finished.
 */
function blameList(store, profile, number) {
  const network = profile.networks[store.state.network];
  if ((network.inferences?.count ?? 0) < 2) {
    return [hint("Too few inferences were timed to tell what is usual.")];
  }
  const explanation = findExplanation(profile.explanations, store.state.network, number);
  if (!explanation) {
    return [
      hint(
        `In so long a run, only the slowest inferences and a sample of the others are broken down.`,
      ),
    ];
  }
  const { excess, rest, parts } = explanation;
  const rows = parts.map(({ layer, cost, added }) => ({
    index: layer,
    label: network.layers[layer].name,
    size: added,
    figures: [formatDelta(added), formatDuration(cost)],
    colour: "warm",
    onclick: () => store.set({ layer }),
  }));
  const others = {
    label: "all else together",
    size: rest,
    figures: [formatDelta(rest), ""],
    colour: "quiet",
  };
  const verdict = `${formatDuration(Math.abs(excess))} ${excess < 0 ? "faster" : "slower"} than the median`;
  return [
    html(
      "p",
      {},
      html("strong", {}, verdict),
      parts.length > 0 && ". Layers above their own medians:",
    ),
    parts.length > 0 && barList([...rows, others]),
    parts.length > 0 && hint("Each shows what it added, then its whole time in this inference."),
  ];
}

/**
 * @param {Store} store
 * @param {Profile} profile
 * @param {Series} series
 * @param {number} position
 */
function inferenceCard(store, profile, { numbers, starts, durations }, position) {
  const [number, start, duration] = [numbers[position], starts[position], durations[position]];
  const length = duration || (profile.networks[store.state.network].inferences?.median ?? 0);
  const [from, to] = [start - length * 0.04, start + length * 1.04].map(Math.round);
  const jump = () => store.set({ view: "timeline", inference: number, from, to });
  return card(
    `Inference ${number}`,
    formatOutcome(duration),
    !Number.isNaN(duration) && blameList(store, profile, number),
    html(
      "div",
      { class: "chips actions" },
      button("Jump to it in the timeline", jump, "button primary"),
    ),
  );
}

/**
 * @param {Store} store
 * @param {Network} network
 */
function slowestList(store, { slowest, warmup }) {
  return barList(
    slowest.map(({ number, duration }) => ({
      index: number,
      label: `inference ${number}${number < warmup ? " (warm-up)" : ""}`,
      size: duration,
      figures: [formatDuration(duration)],
      colour: number < warmup ? "quiet" : "",
      onclick: () => store.set({ inference: number }),
    })),
  );
}

/**
 * @param {Context} context
 * @param {Profile} profile
 * @param {Tracks} tracks
 */
export function latencyView({ store, signal }, profile, tracks) {
  const network = profile.networks[store.state.network];
  const series = tracks.seriesOf(store.state.network);
  const { numbers, starts, durations } = series;
  if (!network?.finished || numbers.length === 0) {
    return emptyState("No inference finished", "Latency needs an inference's start and its end.");
  }

  // Until one is chosen, the slowest is shown.
  function selected() {
    const wanted = store.state.inference ?? network.slowest[0].number;
    return clamp(lowerBound(numbers, wanted), 0, numbers.length - 1);
  }
  /** @param {number | null} position */
  function select(position) {
    if (position !== null)
      store.set({ inference: numbers[clamp(position, 0, numbers.length - 1)] });
  }

  const chart = new LatencyChart(series, network);
  const slowest = slowestList(store, network);
  const details = html("div", { "aria-live": "polite" });
  onResize(chart.canvas, signal, () => chart.paint(selected()));
  store.watch(["inference"], signal, () => {
    if (chart.canvas.isConnected) chart.paint(selected());
    markCurrent(slowest, numbers[selected()]);
    setContent(details, inferenceCard(store, profile, series, selected()));
  });
  store.watch(["layer", "inference"], signal, () => markCurrent(details, store.state.layer));
  chart.canvas.addEventListener("click", (event) => select(chart.positionAt(event.offsetX)));
  onKeys(chart.canvas, {
    ArrowLeft: () => select(selected() - 1),
    ArrowRight: () => select(selected() + 1),
    Home: () => select(0),
    End: () => select(Infinity),
  });
  addTooltip(chart.canvas, (event) => {
    const at = chart.positionAt(event.offsetX);
    if (at === null) return null;
    return [
      html("strong", {}, `inference ${numbers[at]}`),
      facts([
        ["Duration", formatOutcome(durations[at])],
        ["Start", formatMoment(starts[at])],
      ]),
    ];
  });

  const stats = network.inferences;
  const spread =
    stats &&
    stats.count > 1 &&
    card(
      "Distribution",
      formatCount(stats.count, "inference"),
      labelledHistogram(network.histogram, stats),
    );
  return html(
    "div",
    { class: "sheet" },
    numbers.length < network.finished &&
      notice(
        "warning",
        `This chart is thinned to ${formatNumber(numbers.length)} of ` +
          `${formatCount(network.finished, "inference")}, the slowest among them. Statistics are exact.`,
      ),
    card("Each inference", legend(chart.key), chart.canvas),
    html(
      "div",
      { class: "columns" },
      html("div", {}, details, spread),
      html("div", {}, card("Slowest", "", slowest)),
    ),
  );
}
