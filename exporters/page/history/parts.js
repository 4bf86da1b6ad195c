// The small parts that several of the history's views share.
/** @import { Content } from "../common/dom.js" */
/** @import { Subject } from "./subjects.js" */
import { html, setContent, svg } from "../common/dom.js";
import { formatChange, formatNumber } from "../common/format.js";
import { button } from "../common/widgets.js";
import { pointsOf, totalChange } from "./subjects.js";

/**
 * A commit's hash is cut, as in the terminal.
 * @param {StoredBuild} build
 */
export function shortId({ id }) {
  return /^[0-9a-f]{40,}$/.test(id) ? id.slice(0, 10) : id;
}

/**
 * Its name, as a link if it has one.
 * @param {StoredBuild} build
 */
export function buildLink(build, text = shortId(build)) {
  const attributes = { href: build.link, rel: "noreferrer", target: "_blank" };
  const label = html("bdi", { class: "build", title: build.id }, text);
  return build.link ? html("a", attributes, label) : label;
}

/** @param {number} change */
export function toneOf(change) {
  return change > 0 ? "went-up" : "went-down";
}

/** @param {number | null} change */
export function changeText(change) {
  return change !== null && html("strong", { class: toneOf(change) }, formatChange(change));
}

/**
 * What its changes come to.
 * @param {BuildHistory} history
 * @param {Subject} subject
 */
export function totalText({ threshold }, subject) {
  const change = totalChange(subject);
  const isUndone = subject.changes.length > 1 && Math.abs(change ?? 0) <= threshold;
  return isUndone ? "and back" : changeText(change);
}

/**
 * @param {BuildHistory} history
 * @param {BuildChange} change
 */
export function kindWords({ builds }, { kind, lastBuild, differences }) {
  const how = kind === "step" ? "step" : ["creep until ", buildLink(builds[lastBuild])];
  return html("span", {}, how, differences);
}

/**
 * Shows the first of many items, and more on request.
 * @template Item
 * @param {Item[]} items
 * @param {number} step
 * @param {(shown: Item[]) => Content} build
 */
export function inPortions(items, step, build) {
  const root = html("div", { class: "portions" });
  /** @param {number} count */
  function show(count) {
    const rest = items.length - count;
    const more = rest > 0 && button(`Show more (${formatNumber(rest)})`, () => show(count + step));
    setContent(root, build(items.slice(0, count)), more);
  }
  show(step);
  return root;
}

/**
 * @param {BuildHistory} history
 * @param {Subject} subject
 */
export function sparkline(history, { course, changes }) {
  const [WIDTH, HEIGHT, LEAST_RANGE] = [160, 18, 0.4];
  const points = pointsOf(history, course, "builds");
  const low = points.reduce((least, { usual }) => Math.min(least, usual), Infinity);
  const range = points.reduce((most, { usual }) => Math.max(most, usual - low), LEAST_RANGE * low);
  const path = points.map(({ build, usual }, i) => {
    const x = (WIDTH * build) / Math.max(history.builds.length - 1, 1);
    const y = HEIGHT * (1 - (usual - low) / range);
    const place = `${x.toFixed(1)} ${y.toFixed(1)}`;
    return points[i - 1]?.build === build - 1 ? `L${place}` : `M${place}h0`;
  });
  const last = changes.at(-1);
  return svg(
    "svg",
    {
      class: `sparkline ${last ? toneOf(last.change) : ""}`,
      viewBox: `-2 -2 ${WIDTH + 4} ${HEIGHT + 4}`,
      "aria-hidden": "true",
    },
    svg("path", { d: path.join("") }),
  );
}
