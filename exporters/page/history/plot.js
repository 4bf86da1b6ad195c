// A plot that follows its width, describes the build under the pointer, and links to a chosen one.
/** @import { Content } from "../common/dom.js" */
/** @import { Point, Subject } from "./subjects.js" */
import { html, onResize, setContent, svg } from "../common/dom.js";
import { formatChange, formatCount, formatNumber } from "../common/format.js";
import { clamp } from "../common/scale.js";
import { addTooltip } from "../common/tooltip.js";
import { facts, hint, legend, name } from "../common/widgets.js";
import { columnsOf, drawCourse } from "./drawing.js";
import { buildLink, shortId } from "./parts.js";
import { pointsOf } from "./subjects.js";

const KEY_STEPS = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
  ["Home", -Infinity],
  ["End", Infinity],
]);

/** @type {"usual" | "measured"} */
let shownTime = "usual";
const timeChanges = new EventTarget();

/** Explains every plot, and switches them all between usual and measured times. */
export function plotKey() {
  const box = html("input", { type: "checkbox", checked: shownTime === "measured" && "" });
  box.addEventListener("change", () => {
    shownTime = box.checked ? "measured" : "usual";
    timeChanges.dispatchEvent(new Event("change"));
  });
  return html(
    "div",
    { class: "plot-key" },
    legend([
      ["run-dot", "a run"],
      ["went-up", "slower"],
      ["went-down", "faster"],
      ["remark-line", "something else happened"],
    ]),
    html("label", {}, box, "Plot times as measured"),
  );
}

/**
 * @param {BuildHistory} history
 * @param {Subject} subject
 * @param {Point[]} points
 * @param {number} index Of the build.
 * @returns {Content}
 */
function describeBuild(history, subject, points, index) {
  const build = history.builds[index];
  const point = points.find((each) => each.build === index);
  const change = subject.changes.find((each) => each.build <= index && index <= each.lastBuild);
  const remarks = subject.remarks.filter((remark) => remark.build === index);
  /** @type {[string, Content][]} */
  const pairs = [
    ["Corrected", point && subject.format(point.usual)],
    ["Measured", point && subject.format(point.measured)],
    [
      change?.kind === "creep" ? "Part of a creep of" : "Step",
      change && formatChange(change.change),
    ],
    ["Runs", formatNumber(build.runs)],
    ["Time", build.time],
    ...Object.entries(build.labels),
  ];
  return [name(shortId(build)), facts(pairs), ...remarks.map(({ sentence }) => hint(sentence))];
}

/**
 * @param {BuildHistory} history
 * @param {Subject} subject
 * @param {AbortSignal} signal
 */
export function plot(history, subject, signal, height = 190) {
  const builds = pointsOf(history, subject.course, "builds");
  if (builds.length === 0) return hint("It has no times.");
  const runs = pointsOf(history, subject.course, "runs");
  const drawing = svg("svg", { width: "100%", height, "aria-hidden": "true" });
  const cursor = svg("rect", { class: "cursor", height });
  const label = `${subject.name} over the builds. The arrow keys choose a build.`;
  const area = html("div", { tabindex: 0, role: "group", "aria-label": label }, drawing);
  const caption = html("figcaption", { role: "status" });
  const columns = () => columnsOf(history.builds.length, area.clientWidth);
  let chosen = subject.changes.at(-1)?.build ?? builds[builds.length - 1].build;

  /** @param {number} position */
  function choose(position) {
    chosen = clamp(position, 0, history.builds.length - 1);
    cursor.setAttribute("x", String(columns().left(chosen)));
    cursor.setAttribute("width", String(Math.max(columns().size, 1.5)));
    const point = builds.find((each) => each.build === chosen);
    const build = history.builds[chosen];
    const where = `in ${formatCount(build.runs, "run")}${shownTime === "usual" ? "" : ", as measured"}`;
    const time = point ? `${subject.format(point[shownTime])} ${where}` : "no time";
    setContent(caption, html("span", {}, "Build ", buildLink(build), `: ${time}`));
  }

  function draw() {
    if (area.clientWidth === 0) return;
    const picture = { runs, builds, time: shownTime, width: area.clientWidth, height };
    setContent(drawing, cursor, drawCourse(history, subject, picture));
    choose(chosen);
  }

  /** @param {MouseEvent} event */
  const buildUnder = (event) => columns().at(event.clientX - area.getBoundingClientRect().left);
  onResize(area, signal, draw);
  timeChanges.addEventListener("change", draw, { signal });
  addTooltip(area, (event) => describeBuild(history, subject, builds, buildUnder(event)));
  area.addEventListener("click", (event) => choose(buildUnder(event)));
  // The page has many plots, so the keys belong to the one that has the focus.
  area.addEventListener("keydown", (event) => {
    const by = KEY_STEPS.get(event.key);
    if (by === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(chosen + by);
  });
  return html("figure", { class: "course" }, area, caption);
}
