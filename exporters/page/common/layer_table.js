// A table of layers that sorts, filters and shares the selection.
/** @import { Content } from "./dom.js" */
/** @import { Context } from "./shell.js" */
import { html, indexUnder, onKeys, setContent } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { clamp } from "./scale.js";
import { atStart, keepScroll } from "./scroll.js";
import { textField } from "./search.js";
import { depthsOf, sortedBy, underParents } from "./table_order.js";
import { button, emptyState, markCurrent, shortName } from "./widgets.js";

// More rows than this are built only on request, so that typing a filter stays quick.
const PAGE_ROWS = 500;
const DEEPEST_INDENT = 8;

/** @typedef {Named & {parent?: number}} TableRow */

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
 * The positions of the rows that match the filter, in the order that the state asks for.
 * @template Row
 * @param {TableSpec<Row>} spec
 * @param {{filter: string, sort: string}} state
 */
function matching({ rows, columns, order, textOf }, { filter, sort }) {
  const words = filter.toLowerCase().split(/\s+/);
  const found = order.filter((i) => words.every((w) => textOf(rows[i]).toLowerCase().includes(w)));
  const sortBy = columns.find((column) => column.key === sort.replace(/^-/, ""))?.sortBy;
  if (!sortBy) return found;
  const values = rows.map((row, i) => sortBy(row, i) ?? null);
  return sortedBy(found, values, sort.startsWith("-") ? -1 : 1);
}

/** The two ways to sort by a column, the usual one first. @param {Column<never>} column */
function sortsOf({ key, ascends }) {
  return ascends ? [key, `-${key}`] : [`-${key}`, key];
}

/**
 * @param {Context} context
 * @param {() => string} currentSort
 * @param {Column<never>} column
 */
function headerCell({ store, signal }, currentSort, column) {
  const { key, title, sortBy, className } = column;
  const cell = html("th", { class: className, scope: "col" }, title);
  if (!sortBy) return cell;
  const [first, second] = sortsOf(column);
  const toggle = () =>
    store.set({ sort: currentSort() === first ? second : first, scroll: atStart() });
  setContent(cell, button(title, toggle, "sorter"));
  store.watch(["sort"], signal, () => {
    const isSorted = [first, second].includes(currentSort());
    const direction = currentSort() === key ? "ascending" : "descending";
    cell.setAttribute("aria-sort", isSorted ? direction : "none");
    cell.classList.toggle("sorted", isSorted);
  });
  return cell;
}

/**
 * Reaches the columns that a narrow window hides. The one that is sorted by always shows.
 * @param {Context} context
 * @param {() => string} currentSort
 * @param {Column<never>[]} columns
 */
function sortChooser({ store, signal }, currentSort, columns) {
  const sortable = columns.filter((column) => column.sortBy);
  const options = sortable.map(({ title }) => html("option", {}, title));
  const chooser = html(
    "select",
    { class: "sort-chooser", "aria-label": "Sort by" },
    html("option", { disabled: "" }, "Sort by"),
    options,
  );
  chooser.addEventListener("change", () =>
    store.set({ sort: sortsOf(sortable[chooser.selectedIndex - 1])[0], scroll: atStart() }),
  );
  store.watch(["sort"], signal, () => {
    chooser.selectedIndex = 1 + sortable.findIndex((c) => sortsOf(c).includes(currentSort()));
  });
  return chooser;
}

/**
 * @template {TableRow} Row
 * @param {Context} context
 * @param {TableSpec<Row>} spec
 */
export function layerTable(context, spec) {
  const { store, signal } = context;
  const { rows, columns } = spec;
  const depths = depthsOf(rows);
  const currentSort = () => store.state.sort || (spec.orderedAs ?? "");
  const head = columns.map((column) => headerCell(context, currentSort, column));
  const body = html("tbody");
  const foot = html("div", { class: "table-foot" });
  const count = html("span", { class: "muted", role: "status" });
  const scroller = html(
    "div",
    {
      class: "table-scroller",
      tabindex: 0,
      role: "group",
      "aria-label": "Table of layers",
      "data-keys": "",
    },
    html("table", { class: "layers" }, html("thead", {}, html("tr", {}, head)), body),
    foot,
  );
  /** @type {number[]} */
  let found = [];
  /** Those, and the layers that they run inside. @type {number[]} */
  let shown = [];

  /** @param {number} wanted */
  function extendTo(wanted) {
    const classes = columns.map((column) =>
      sortsOf(column).includes(currentSort())
        ? `${column.className ?? ""} sorted`
        : column.className,
    );
    for (const index of shown.slice(body.childElementCount, wanted)) {
      const cells = columns.map((c, i) =>
        html("td", { class: classes[i] }, c.cell(rows[index], index)),
      );
      const depth = Math.min(depths[index], DEEPEST_INDENT);
      const nesting = depth > 0 && { class: "inner", style: { "--depth": String(depth) } };
      body.append(html("tr", { "data-index": index, ...nesting }, cells));
    }
    const built = body.childElementCount;
    setContent(
      foot,
      built < shown.length && button("Show more", () => extendTo(built + PAGE_ROWS)),
      shown.length === 0 && emptyState("No layer matches", "Clear the filter to see them all."),
    );
    return markCurrent(body, store.state.layer);
  }

  /** @param {number} top */
  function prepare(top) {
    while (
      top > 0 &&
      body.childElementCount < shown.length &&
      scroller.scrollHeight < top + scroller.clientHeight - 1
    ) {
      extendTo(body.childElementCount + PAGE_ROWS);
    }
  }

  function reveal() {
    const { layer } = store.state;
    if (layer === null) return;
    if (!shown.includes(layer)) store.adjust({ filter: "" });
    const pages = Math.ceil((shown.indexOf(layer) + 1) / PAGE_ROWS);
    extendTo(pages * PAGE_ROWS)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} by */
  function step(by) {
    const at = clamp(shown.indexOf(store.state.layer ?? -1) + by, 0, shown.length - 1);
    store.set({ layer: shown[at] ?? null, scroll: "" });
  }

  function enterTable() {
    if (found.length === 0) return;
    store.set({ layer: found[0], scroll: "" });
    scroller.focus();
  }

  store.watch(["filter", "sort"], signal, () => {
    found = matching(spec, store.state);
    shown = underParents(found, rows);
    const all = formatCount(rows.length, "layer");
    count.textContent =
      found.length < rows.length ? `${formatNumber(found.length)} of ${all}` : all;
    body.replaceChildren();
    extendTo(PAGE_ROWS);
  });
  store.watch(["layer"], signal, () => markCurrent(body, store.state.layer));
  keepScroll(context, scroller, { prepare, reveal });
  body.addEventListener("click", (event) => store.set({ layer: indexUnder(event) }));
  const moves = {
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    Home: () => step(-Infinity),
    End: () => step(Infinity),
  };
  onKeys(moves, signal);

  const setFilter = (/** @type {string} */ filter) => store.set({ filter, scroll: atStart() });
  const toolbar = html(
    "div",
    { class: "toolbar" },
    textField(context, "filter", "Filter layers", setFilter, enterTable),
    sortChooser(context, currentSort, columns),
    count,
    html("div", { class: "remark" }, html("span", {}, spec.remark), spec.key),
  );
  return html("div", { class: "panel" }, toolbar, scroller);
}

/**
 * The columns with which every table begins: the order of running, and the name.
 * @returns {Column<Named>[]}
 */
export function nameColumns() {
  return [
    {
      key: "order",
      title: "Order",
      className: "number muted optional order",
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
      cell: (row) => shortName(row),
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
