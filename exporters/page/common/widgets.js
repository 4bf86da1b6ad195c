// The small parts from which views are made.
/** @import { Content } from "./dom.js" */
import { html, svg } from "./dom.js";

// A name of up to this many letters is shown whole, on two lines where it must be.
const LONGEST_NAME = 44;
const LONGEST_NAME_IF_NARROW = 26;
const NARROW_WINDOW = 760;
// Drawn as paths, because not every machine has a font with such signs.
const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  left: "M10 3L5 8l5 5",
  right: "M6 3l5 5-5 5",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2v12M10 3v10M12 4v8",
};

/**
 * @param {Content} label
 * @param {() => void} onclick
 */
export function button(label, onclick, className = "button") {
  return html("button", { type: "button", class: className, onclick }, label);
}

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(icon, label, onclick) {
  return html(
    "button",
    { type: "button", class: "button icon", "aria-label": label, title: label, onclick },
    svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[icon] })),
  );
}

/**
 * Text from an input. It keeps its spaces, and cannot turn the text around it.
 * @param {string} text
 */
export function name(text) {
  return html("bdi", { class: "name", title: text }, text);
}

/**
 * A name in a list: the longest of its forms that is short enough. Its tooltip has all of it.
 * @param {Named} named
 */
export function shortName(
  { name: whole, short = [] },
  letters = innerWidth > NARROW_WINDOW ? LONGEST_NAME : LONGEST_NAME_IF_NARROW,
) {
  const text = [whole, ...short].find((form) => form.length <= letters) ?? short.at(-1) ?? whole;
  const className = text.length <= LONGEST_NAME ? "name wraps" : "name";
  return html("bdi", { class: className, title: whole }, text);
}

/**
 * The head of the details: the name, the button that closes them, and all of a long name.
 * @param {Named} named
 * @param {() => void} close
 */
export function detailsHead(named, close) {
  const title = shortName(named);
  return [
    html("header", {}, html("h2", {}, title), iconButton("close", "Clear the selection", close)),
    title.textContent !== named.name && html("p", { class: "hint whole-name" }, name(named.name)),
  ];
}

/**
 * @param {string} title
 * @param {Content} remark
 * @param {Content[]} body
 */
export function card(title, remark, ...body) {
  return html(
    "section",
    { class: "card", "aria-label": title },
    html("header", {}, html("h2", {}, title), remark && html("span", { class: "muted" }, remark)),
    ...body,
  );
}

/**
 * @param {"info" | "warning" | "bad"} tone
 * @param {Content[]} body
 */
export function notice(tone, ...body) {
  return html("div", { class: `notice ${tone}` }, ...body);
}

/**
 * Says why there is nothing to show.
 * @param {string} title
 * @param {string} reason
 */
export function emptyState(title, reason) {
  return html("div", { class: "empty" }, html("h2", {}, title), html("p", {}, reason));
}

/** @param {Content[]} body */
export function hint(...body) {
  return html("p", { class: "hint" }, ...body);
}

/**
 * A headline figure.
 * @param {string} label
 * @param {Content} value
 * @param {Content} remark
 */
export function figure(label, value, remark) {
  return html(
    "div",
    { class: "figure", role: "group", "aria-label": label },
    html("span", { class: "label" }, label),
    html("strong", {}, value),
    html("span", { class: "muted" }, remark),
  );
}

/**
 * Pairs of a label and a value. Those with no value are left out.
 * @param {[string, Content][]} pairs
 */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  const cells = given.flatMap(([label, value]) => [html("dt", {}, label), html("dd", {}, value)]);
  return html("dl", { class: "facts" }, cells);
}

/** @param {number} fraction Of the full width. */
export function bar(fraction, className = "") {
  const width = `${Math.min(1, fraction || 0) * 100}%`;
  return html("span", { class: "bar" }, html("span", { class: className, style: { width } }));
}

/**
 * @typedef {object} BarRow
 * @property {string} label
 * @property {string[]} [short] Its shorter forms.
 * @property {number} size Only its ratio to the other rows' matters.
 * @property {string[]} figures
 * @property {string} [colour] A class for the bar.
 * @property {number} [depth] In a tree.
 * @property {boolean} [isOpen] Of a row that opens to show others.
 * @property {() => void} [onclick]
 * @property {number} [index] What `markCurrent` knows the row by.
 */

/** @param {BarRow[]} rows */
export function barList(rows) {
  const most = Math.max(...rows.map((row) => row.size));
  const items = rows.map(({ label, short, size, figures, colour, onclick, index, depth, isOpen }) =>
    html(
      onclick ? "button" : "div",
      {
        class: depth === undefined ? "bar-row" : "bar-row in-tree",
        onclick,
        "data-index": index,
        "aria-expanded": isOpen !== undefined && String(isOpen),
        style: { "--depth": String(depth ?? 0) },
      },
      shortName({ name: label, short }),
      bar(Math.max(0, size) / most, colour),
      figures.map((text) => html("span", { class: "number" }, text)),
    ),
  );
  const style = { "--figures": String(rows[0]?.figures.length) };
  return html("div", { class: "bar-list", style }, items);
}

/**
 * Marks the elements below `root` whose `data-index` is the given one, and returns the first.
 * @param {Element} root
 * @param {number | null} index
 */
export function markCurrent(root, index) {
  for (const old of root.querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
  const marked = root.querySelectorAll(`[data-index="${index}"]`);
  for (const element of marked) element.setAttribute("aria-current", "true");
  return /** @type {Element | undefined} */ (marked[0]);
}

/** @param {[className: string, label: string][]} entries */
export function legend(entries) {
  const items = entries.map(([className, label]) =>
    html("span", {}, html("i", { class: `swatch ${className}` }), label),
  );
  return html("div", { class: "legend" }, items);
}

/**
 * A small table that does not sort. Columns after the first `textColumns` hold numbers.
 * @param {string[]} titles
 * @param {Content[][]} rows
 */
export function plainTable(titles, rows, textColumns = 1) {
  /** @type {(tag: "th" | "td", cells: Content[]) => HTMLElement} */
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell, i) => html(tag, { class: i >= textColumns && "number" }, cell)),
    );
  const body = rows.map((row) => line("td", row));
  return html(
    "div",
    { class: "scrolls", tabindex: 0, role: "group", "aria-label": titles.join(", ") },
    html(
      "table",
      { class: "plain" },
      html("thead", {}, line("th", titles)),
      html("tbody", {}, body),
    ),
  );
}
