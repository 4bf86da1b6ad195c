// A table of layers that sorts, filters and shares the selection.
/** @import { Content } from "./dom.js" */
/** @import { Context } from "./shell.js" */
import { html, indexUnder, onKeys, setContent } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { clamp } from "./scale.js";
import { button, emptyState, markCurrent, name, searchField } from "./widgets.js";

// More rows than this are built only on request, so that typing a filter stays quick.
const PAGE_ROWS = 500;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(row: Row, index: number) => Content} cell
 * @property {(row: Row, index: number) => number | string | null | undefined} [sortBy]
 * @property {boolean} [ascends] The first click sorts it upwards.
 * @property {string} [className] "optional" hides it where room is short.
 */

/**
 * @template Row
 * @typedef {object} TableSpec
 * @property {Row[]} rows
 * @property {Column<Row>[]} columns
 * @property {number[]} order The rows' positions until a column is chosen.
 * @property {string} [orderedAs] The sort that `order` amounts to.
 * @property {(row: Row) => string} textOf What the filter looks in.
 * @property {string} remark
 * @property {Content} [key] Explains the pictures in the rows.
 */

/**
 * The positions of the rows that the state asks for. Rows without a value sort last.
 * @template Row
 * @param {TableSpec<Row>} spec
 * @param {{filter: string, sort: string}} state
 */
function arrange({ rows, columns, order, textOf }, { filter, sort }) {
  const words = filter.toLowerCase().split(/\s+/);
  const shown = order.filter((i) => words.every((w) => textOf(rows[i]).toLowerCase().includes(w)));
  const sortBy = columns.find((column) => column.key === sort.replace(/^-/, ""))?.sortBy;
  if (!sortBy) return shown;
  const collator = new Intl.Collator("en", { numeric: true });
  const values = rows.map((row, i) => sortBy(row, i) ?? null);
  const sign = sort.startsWith("-") ? -1 : 1;
  return shown.sort((i, j) => {
    const [a, b] = [values[i], values[j]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b));
  });
}

/**
 * @template Row
 * @param {Context} context
 * @param {TableSpec<Row>} spec
 * @param {Column<Row>} column
 */
function headerCell({ store, signal }, spec, { key, title, sortBy, ascends, className }) {
  const cell = html("th", { class: className, scope: "col" }, title);
  if (!sortBy) return cell;
  const current = () => store.state.sort || spec.orderedAs;
  const [first, second] = ascends ? [key, `-${key}`] : [`-${key}`, key];
  const toggle = () => store.set({ sort: current() === first ? second : first });
  setContent(cell, button(title, toggle, "sorter"));
  store.watch(["sort"], signal, () => {
    const direction = current() === key ? "ascending" : "descending";
    cell.setAttribute(
      "aria-sort",
      current() === first || current() === second ? direction : "none",
    );
  });
  return cell;
}

/**
 * @template Row
 * @param {Context} context
 * @param {TableSpec<Row>} spec
 */
export function layerTable(context, spec) {
  const { store, signal } = context;
  const { rows, columns } = spec;
  const head = columns.map((column) => headerCell(context, spec, column));
  const body = html("tbody");
  const foot = html("div", { class: "table-foot" });
  const count = html("span", { class: "muted", role: "status" });
  const scroller = html(
    "div",
    { class: "table-scroller", tabindex: 0, role: "group", "aria-label": "Table of layers" },
    html("table", { class: "layers" }, html("thead", {}, html("tr", {}, head)), body),
    foot,
  );
  /** @type {number[]} */
  let shown = [];

  /** @param {number} wanted */
  function extendTo(wanted) {
    for (const index of shown.slice(body.childElementCount, wanted)) {
      const cells = columns.map((c) =>
        html("td", { class: c.className }, c.cell(rows[index], index)),
      );
      body.append(html("tr", { "data-index": index }, cells));
    }
    const built = body.childElementCount;
    setContent(
      foot,
      built < shown.length && button("Show more", () => extendTo(built + PAGE_ROWS)),
      shown.length === 0 && emptyState("No layer matches", "Clear the filter to see them all."),
    );
  }

  function showSelection() {
    extendTo(Math.max(PAGE_ROWS, shown.indexOf(store.state.layer ?? -1) + 1));
    const row = markCurrent(body, store.state.layer);
    requestAnimationFrame(() => row?.scrollIntoView({ block: "nearest" }));
  }

  /** @param {number} by */
  function step(by) {
    const at = clamp(shown.indexOf(store.state.layer ?? -1) + by, 0, shown.length - 1);
    store.set({ layer: shown[at] ?? null });
  }

  store.watch(["filter", "sort"], signal, () => {
    shown = arrange(spec, store.state);
    const all = formatCount(rows.length, "layer");
    count.textContent =
      shown.length < rows.length ? `${formatNumber(shown.length)} of ${all}` : all;
    body.replaceChildren();
    showSelection();
  });
  store.watch(["layer"], signal, showSelection);
  body.addEventListener("click", (event) => store.set({ layer: indexUnder(event) }));
  onKeys(scroller, {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    Home: () => step(-Infinity),
    End: () => step(Infinity),
  });

  const filter = searchField(store, signal, "filter", "Filter layers");
  const remark = html("div", { class: "remark" }, html("span", {}, spec.remark), spec.key);
  const toolbar = html("div", { class: "toolbar" }, filter, count, remark);
  return html("div", { class: "panel" }, toolbar, scroller);
}

/**
 * The columns with which every table begins: the order of running, and the name.
 * @returns {Column<{name: string}>[]}
 */
export function nameColumns() {
  return [
    {
      key: "order",
      title: "#",
      className: "number muted order",
      ascends: true,
      sortBy: (_, index) => index,
      cell: (_, index) => index + 1,
    },
    {
      key: "name",
      title: "Layer",
      className: "layer-name",
      ascends: true,
      sortBy: (row) => row.name,
      cell: (row) => name(row.name),
    },
  ];
}

/**
 * A column of text, or false if no row has any.
 * @template Row
 * @param {string} key
 * @param {string} title
 * @param {Row[]} rows
 * @param {(row: Row) => string} textOf
 * @returns {Column<Row> | false}
 */
export function textColumn(key, title, rows, textOf) {
  const className = "muted optional";
  return (
    rows.some(textOf) && { key, title, className, ascends: true, sortBy: textOf, cell: textOf }
  );
}
