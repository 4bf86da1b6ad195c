// What the timeline says in words: about a span, about a counter, and about itself.
/** @import { CounterTrack, SpanRef, Tracks } from "./tracks.js" */
import { html } from "../common/dom.js";
import { formatCount, formatDuration, formatMoment, formatNumber } from "../common/format.js";
import { clamp, lowerBound } from "../common/scale.js";
import { facts, hint, name, notice } from "../common/widgets.js";

/**
 * @param {Role} role
 * @param {SpanKind} kind
 * @param {Layer | undefined} layer
 */
function caveatOf(role, kind, layer) {
  if (role === "kernel") return "Its duration is measured. Its start is placed, not measured.";
  if (kind.waitsForGpu) return "This is a wait for the GPU, not work of its own.";
  if (layer?.onlyEnqueued) return "On GpuAcc this is only the time to enqueue the work.";
  return "";
}

/**
 * @param {Profile} profile
 * @param {Tracks} tracks
 * @param {SpanRef} span
 */
export function describeSpan(profile, tracks, span) {
  const { track, index } = span;
  const kind = tracks.kinds[track.kinds[index]];
  /** @type {Network | undefined} */
  const network = profile.networks[kind.network ?? -1];
  const layer = network?.layers[kind.layer ?? -1];
  const inference = tracks.inferenceAround(span);
  const isInference = track.role === "inference";
  const usual = isInference ? network?.inferences : track.role === "layer" ? layer?.wall : null;
  const duration = track.unfinished.has(index)
    ? "never finished"
    : formatDuration(track.ends[index] - track.starts[index]);
  const caveat = caveatOf(track.role, kind, layer);
  return [
    html("strong", {}, name(isInference ? `inference ${inference}` : kind.name)),
    facts([
      ["Duration", track.role !== "event" && duration],
      ["Median", usual && formatDuration(usual.median)],
      ["Start", formatMoment(track.starts[index]) + (network?.startsArePlaced ? " (placed)" : "")],
      ["Inference", !isInference && inference !== null && String(inference)],
      ["Layer", track.role === "kernel" && layer && name(layer.name)],
      ["Back end", layer?.backend],
      ["Network", profile.networks.length > 1 && network?.name],
      [track.role === "kernel" ? "Launch" : "Type", kind.detail],
    ]),
    caveat && hint(caveat),
  ];
}

/**
 * @param {CounterTrack} track
 * @param {number} time
 */
export function describeSample({ counter, times, values }, time) {
  const next = lowerBound(times, time);
  const at = clamp(counter.delta ? next : next - 1, 0, times.length - 1);
  return [
    html("strong", {}, name(counter.name)),
    facts([
      [counter.delta ? "Change" : "Value", `${formatNumber(values[at])} ${counter.unit}`],
      ["Sampled at", formatMoment(times[at])],
    ]),
    counter.description && hint(counter.description),
  ];
}

/**
 * What a reader must know before trusting the picture.
 * @param {Profile} profile
 */
export function timelineNotice({ timeline, networks, counters }) {
  const { thinned, crowdedOut } = timeline;
  const sentences = [
    thinned &&
      thinned.full < thinned.inferences &&
      `This timeline is thinned: it shows the layers of ${formatNumber(thinned.full)} of ` +
        `${formatCount(thinned.inferences, "inference")}: the first, the slowest, and others ` +
        "spread evenly. All statistics are exact. Use --inferences A:B to see a stretch in full.",
    thinned &&
      thinned.looseStride > 1 &&
      `Of the spans outside any inference, one in ${formatNumber(thinned.looseStride)} is shown.`,
    counters.some(({ track, samples }) => timeline.counters[track].values.length < samples) &&
      "Counters are thinned to their peaks and troughs.",
    crowdedOut > 0 &&
      `Left out for overlapping too many others: ${formatCount(crowdedOut, "span")}.`,
    networks.some((network) => network.startsArePlaced) &&
      "The input gives only durations, so starts are placed end to end.",
    networks.some((network) => network.layers.some((layer) => layer.onlyEnqueued)) &&
      "A GpuAcc layer's span is only the time to enqueue its work.",
    timeline.rows.some((row) => row.role === "kernel") &&
      "Kernels have measured durations, but their starts are placed.",
  ].filter(Boolean);
  return sentences.length > 0 && notice(thinned ? "warning" : "info", sentences.join(" "));
}
