// Which figure stands for a layer's time, and what a reader must know about it.
import { formatCount, formatDuration } from "../common/format.js";

/** Whether the input gives only averages for the network's layers. @param {Network} network */
export function isOfAverages({ layers }) {
  return layers.some((layer) => layer.average);
}

/**
 * The figure that every view shows for the network's layers, and what to call it.
 * @param {Network} network
 * @returns {{title: string, of: (layer: Layer) => number | null}}
 */
export function timeFigure({ layers }) {
  const timed = layers.filter((layer) => layer.perInference !== null);
  // With no finished inference, only single executions are known.
  if (timed.length === 0) return { title: "Median call", of: (layer) => layer.call };
  const title = timed.every((layer) => layer.isMean) ? "Mean" : "Median";
  return { title, of: (layer) => layer.perInference };
}

/**
 * The figures of several layers, added. The time is null if none of them has one.
 * @param {Network} network
 * @param {number[]} members
 * @param {(layer: Layer) => number | null} timeOf As `timeFigure` gives it.
 */
export function totalOf({ layers }, members, timeOf) {
  const timed = members.map((index) => layers[index]).filter((layer) => timeOf(layer) !== null);
  return {
    time: timed.length > 0 ? timed.reduce((sum, layer) => sum + (timeOf(layer) ?? 0), 0) : null,
    share: timed.reduce((sum, layer) => sum + layer.share, 0),
  };
}

/** Whether its wall time is only the time to put work on a device's queue. @param {Layer} layer */
export function queues({ meaning }) {
  return meaning === "deviceWork" || meaning === "queueing";
}

/**
 * Says what the figures are, wherever they are not each layer's wall time.
 * @param {Network} network
 */
export function timeCaveat({ layers }) {
  /** @param {Layer["meaning"]} meaning */
  const backendsThat = (meaning) => {
    const meant = layers.filter((layer) => layer.meaning === meaning);
    return [...new Set(meant.map((layer) => layer.backend || "GPU"))].join(" and ");
  };
  const [timed, queued] = [backendsThat("deviceWork"), backendsThat("queueing")];
  const sentences = [
    layers.some((layer) => layer.parent !== undefined) &&
      "A layer's time leaves out the layers that run inside it.",
    timed &&
      `${timed} layers are timed by their kernels. Their wall time is only the time to enqueue.`,
    queued &&
      `${queued} times here are only the time to enqueue, because this profile has no kernel times.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Loss[]} losses */
export function lossWords(losses) {
  const inferences = losses.reduce((sum, loss) => sum + loss.inferences, 0);
  const time = losses.reduce((sum, loss) => sum + loss.duration, 0);
  return (
    `The records of about ${formatCount(inferences, "inference")} were lost: ` +
    `${formatDuration(time)} in ${formatCount(losses.length, "gap")}.`
  );
}
