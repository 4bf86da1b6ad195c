// What the timeline says in words: about a span, about a counter, and about itself.
/** @import { SpanRef, Tracks } from "./tracks.js" */
import { html } from "../common/dom.js";
import { formatCount, formatDuration, formatMoment, formatNumber } from "../common/format.js";
import { facts, hint, notice, shortName } from "../common/widgets.js";
import { lossWords, queues } from "../profile/times.js";
import { endOf, inferenceOf, startOf } from "./tracks.js";

/**
 * @param {Role} role
 * @param {SpanKind} kind
 * @param {Layer | undefined} layer
 */
function caveatOf(role, kind, layer) {
  if (role === "loss") return "The runtime was not idle. The count is an estimate.";
  if (kind.placed)
    return "Its duration is measured. Its start is placed by inferlap, not measured.";
  if (kind.waitsForGpu) return "This is a wait for the GPU, not work of its own.";
  if (role === "layer" && layer && queues(layer))
    return "This is only the time to enqueue the work.";
  return "";
}

/**
 * @param {Tracks} tracks
 * @param {SpanRef} sample
 */
function describeSample(tracks, sample) {
  const [{ counter, values }] = tracks.counters.filter(({ track }) => track === sample.track);
  return [
    html("strong", {}, shortName(counter)),
    facts([
      [counter.delta ? "Change" : "Value", `${formatNumber(values[sample.index])} ${counter.unit}`],
      ["Sampled at", formatMoment(startOf(sample))],
    ]),
    counter.description && hint(counter.description),
  ];
}

/**
 * @param {Profile} profile
 * @param {Tracks} tracks
 * @param {SpanRef} span
 */
export function describeSpan(profile, tracks, span) {
  const { role, unfinished } = span.track;
  if (role === "counter") return describeSample(tracks, span);
  const kind = tracks.kindOf(span);
  /** @type {Network | undefined} */
  const network = profile.networks[kind.network ?? -1];
  const layer = network?.layers[kind.layer ?? -1];
  const inference = inferenceOf(span);
  const isInference = role === "inference";
  // A layer's median is of its own time in a whole inference, which not every span shows.
  const isWhole = role === "layer" && layer?.perInference === layer?.wall;
  const median = isInference ? network?.inferences?.median : isWhole && layer?.perInference;
  const kernels = role === "layer" && layer?.meaning === "deviceWork" ? tracks.linkedTo(span) : [];
  const kernelTime = kernels.reduce((sum, kernel) => sum + endOf(kernel) - startOf(kernel), 0);
  const duration = unfinished.has(span.index)
    ? "its end is unknown"
    : formatDuration(endOf(span) - startOf(span));
  const placed = kind.placed || network?.startsArePlaced;
  const caveat = caveatOf(role, kind, layer);
  return [
    html("strong", {}, shortName(isInference ? { name: `inference ${inference}` } : kind)),
    facts([
      ["Duration", role !== "event" && duration],
      ["Its kernels", kernels.length > 0 && formatDuration(kernelTime)],
      ["Median", typeof median === "number" && formatDuration(median)],
      ["Start", formatMoment(startOf(span)) + (placed ? " (placed)" : "")],
      ["Inference", !isInference && inference !== null && String(inference)],
      ["Layer", role === "kernel" && layer && shortName(layer)],
      ["Back end", layer?.backend],
      ["Network", profile.networks.length > 1 && network?.name],
      [role === "kernel" ? "Launch" : "Type", kind.detail],
    ]),
    caveat && hint(caveat),
  ];
}

/** @param {[number, number]} stretch */
export function describeMeasure([start, end]) {
  return [
    html("strong", {}, `Measured ${formatDuration(end - start)}`),
    facts([
      ["From", formatMoment(start)],
      ["To", formatMoment(end)],
    ]),
  ];
}

/**
 * What a reader must know before trusting the picture.
 * @param {Profile} profile
 */
export function timelineNotice({ timeline, networks, counters }) {
  const { thinned, crowdedOut } = timeline;
  const losses = networks.flatMap((network) => network.losses);
  const sentences = [
    losses.length > 0 && `${lossWords(losses)} The tinted stretches are not idle time.`,
    thinned &&
      thinned.full < thinned.inferences &&
      `This timeline is thinned. It shows the layers of ${formatNumber(thinned.full)} of ` +
        `${formatCount(thinned.inferences, "inference")}: the first, the slowest, and others ` +
        "spread evenly. All statistics are exact. Use --inferences A:B to see a stretch in full.",
    thinned &&
      thinned.looseStride > 1 &&
      `Of the spans outside any inference, one in ${formatNumber(thinned.looseStride)} is shown.`,
    counters.some(({ track, samples }) => timeline.counters[track].values.length < samples) &&
      "Counters show only their peaks and troughs.",
    crowdedOut > 0 &&
      `The timeline leaves out ${formatCount(crowdedOut, "span")} where too many overlap.`,
    networks.some((network) => network.startsArePlaced) &&
      "The profile gives only durations, so the spans are placed end to end.",
    networks.some((network) => network.layers.some(queues)) &&
      "For a layer that runs on a device, the span is only the time to enqueue its work.",
    timeline.kinds.some((kind) => kind.placed) &&
      "Kernels have measured durations, but their starts are placed by inferlap, not measured.",
  ].filter(Boolean);
  return (
    sentences.length > 0 &&
    notice(thinned || losses.length > 0 ? "warning" : "info", sentences.join(" "))
  );
}
