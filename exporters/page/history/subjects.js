// What can be plotted: a layer, the whole inference or the machine, with all that happened to it.
import { formatDuration, formatNumber } from "../common/format.js";
import { PackedReader } from "../common/packed.js";

/**
 * @typedef {object} Point
 * @property {number} build
 * @property {number} usual
 * @property {number} measured
 * @property {number} fitted Only a build has one.
 */

/**
 * @typedef {object} Subject
 * @property {string} name
 * @property {PackedCourse} course
 * @property {BuildChange[]} changes
 * @property {BuildRemark[]} remarks
 * @property {(value: number) => string} format
 */

/**
 * @param {BuildHistory} history
 * @param {PackedCourse} course
 * @param {"runs" | "builds"} kind
 * @returns {Point[]}
 */
export function pointsOf(history, course, kind) {
  const reader = new PackedReader(course[kind]);
  const sums = [0, 0, 0, 0];
  const next = (/** @type {number} */ field) => (sums[field] += reader.next());
  const nextTime = (/** @type {number} */ field) => Math.exp(next(field) / history.logSteps);
  const points = [];
  while (!reader.done) {
    points.push({
      build: kind === "runs" ? history.runBuilds[next(0)] : next(0),
      usual: nextTime(1),
      measured: nextTime(2),
      fitted: kind === "builds" ? nextTime(3) : NaN,
    });
  }
  return points;
}

/**
 * @param {BuildHistory} history
 * @param {number} index Of the network.
 */
export function subjectsOf(history, index) {
  const network = history.networks[index];
  /** @type {(name: string, course: PackedCourse) => Subject} */
  const subject = (name, course) => ({
    name,
    course,
    changes: [],
    remarks: [],
    format: formatDuration,
  });
  const layers = network.layers.map((layer) => subject(layer.name, layer.time));
  const inference = subject("Whole inference", network.inference);
  const machine = subject("The machine's slowness", network.machine);
  machine.format = (factor) => `${formatNumber(Number(factor.toFixed(2)))}×`;
  for (const change of history.changes) {
    if (change.network === index) (layers[change.layer ?? -1] ?? inference).changes.push(change);
  }
  for (const remark of history.remarks) {
    if (remark.network !== index) continue;
    (remark.ofMachine ? machine : (layers[remark.layer ?? -1] ?? inference)).remarks.push(remark);
  }
  return { layers, inference, machine };
}

/** @typedef {ReturnType<typeof subjectsOf>} Subjects */

/**
 * What its changes come to, or null if it has none.
 * @param {Subject} subject
 */
export function totalChange({ changes }) {
  return changes.length > 0 ? changes.reduce((all, { change }) => all * (1 + change), 1) - 1 : null;
}
