// Each inference over the run, and what made the slow ones slow.
/** @import { Context } from "../common/shell.js" */
/** @import { Store } from "../common/store.js" */
/** @import { BarRow } from "../common/widgets.js" */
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
import { clamp } from "../common/scale.js";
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
import { lossWords } from "./times.js";

/**
 * @param {Packed} packed
 * @param {number} network
 * @param {number} number
 */
function findExplanation(packed, network, number) {
  for (const reader = new PackedReader(packed); !reader.done;) {
    const [itsNetwork, itsNumber, excess, rest, between, betweenAdded, shapes, count] = Array.from(
      { length: 8 },
      () => reader.next(),
    );
    const parts = Array.from({ length: count }, () => ({
      layer: reader.next(),
      cost: reader.next(),
      added: reader.next(),
    }));
    if (itsNetwork === network && itsNumber === number) {
      return { excess, rest, between, betweenAdded, shapes, parts };
    }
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
        `This run is so long that only the slowest inferences and a sample of the others are broken down.`,
      ),
    ];
  }
  const { excess, rest, between, betweenAdded, shapes, parts } = explanation;
  /** @type {BarRow[]} */
  const rows = parts.map(({ layer, cost, added }) => ({
    index: layer,
    label: network.layers[layer].name,
    short: network.layers[layer].short,
    size: added,
    figures: [formatDelta(added), formatDuration(cost)],
    colour: "warm",
    onclick: () => store.set({ layer }),
  }));
  const gap = Math.max(0, betweenAdded);
  if (gap > 0) {
    const figures = [formatDelta(gap), formatDuration(between)];
    rows.push({ label: "between layers", size: gap, figures, colour: "warm" });
    rows.sort((a, b) => b.size - a.size);
  }
  const others = {
    label: "everything else",
    size: rest - gap,
    figures: [formatDelta(rest - gap), ""],
    colour: "quiet",
  };
  const verdict = `${formatDuration(Math.abs(excess))} ${excess < 0 ? "faster" : "slower"} than the median`;
  return [
    facts([["Input shapes", profile.inputShapes[shapes]]]),
    html("p", {}, html("strong", {}, verdict), rows.length > 0 && ". What took longer than usual:"),
    rows.length > 0 && barList([...rows, others]),
    rows.length > 0 &&
      hint("Each row shows the extra time, and then the whole time in this inference."),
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
  const jump = () =>
    store.set({
      view: "timeline",
      inference: number,
      layer: null,
      row: null,
      span: null,
      measure: "",
      from,
      to,
    });
  return card(
    `Inference ${number}`,
    formatOutcome(duration),
    Number.isNaN(duration)
      ? hint(
          "Its end is not in the profile, because the run was cut short or records were lost. The statistics leave it out.",
        )
      : blameList(store, profile, number),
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
    const chosen = numbers.indexOf(store.state.inference ?? -1);
    return chosen >= 0 ? chosen : Math.max(0, numbers.indexOf(network.slowest[0].number));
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
  const moves = {
    ArrowLeft: () => select(selected() - 1),
    ArrowRight: () => select(selected() + 1),
    Home: () => select(0),
    End: () => select(Infinity),
  };
  onKeys(moves, signal);
  addTooltip(chart.canvas, (event) => {
    const at = chart.positionAt(event.offsetX);
    const loss = chart.lossAt(event.offsetX);
    if (at === null) return loss && lossWords([loss]);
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
        `This chart shows only ${formatNumber(numbers.length)} of ` +
          `${formatCount(network.finished, "inference")}, including the slowest. The statistics use them all.`,
      ),
    network.losses.length > 0 && notice("warning", lossWords(network.losses)),
    card("Each inference", legend(chart.key), chart.canvas),
    html(
      "div",
      { class: "columns" },
      html("div", {}, details, spread),
      html("div", {}, card("Slowest", "", slowest)),
    ),
  );
}
