// Time by module, as a tree that opens level by level.
/** @import { Context } from "../common/shell.js" */
/** @import { BarRow } from "../common/widgets.js" */
import { html, setContent } from "../common/dom.js";
import { formatCount, formatDuration, formatPercent } from "../common/format.js";
import { barList, card, markCurrent } from "../common/widgets.js";
import { Modules, toggled } from "../graph/folding.js";
import { timeFigure, totalOf } from "./times.js";

// Of the parts of one module, only the costliest get rows of their own.
const MOST_PARTS = 14;

/**
 * @param {Context} context
 * @param {Network} network
 */
export function moduleTreeCard({ store, signal }, network) {
  const modules = new Modules(network.layers);
  if (modules.levels === 0) return null;
  const { title, of } = timeFigure(network);

  /**
   * @param {number[]} layers
   * @param {number} depth
   */
  function figuresOf(layers, depth) {
    const { time, share } = totalOf(network, layers, of);
    return { share, size: time ?? 0, figures: [formatDuration(time), formatPercent(share)], depth };
  }

  /**
   * The rows for the modules and the layers directly in a module.
   * @param {number[]} members
   * @param {number} depth
   * @param {number} shownSteps How much of their paths the rows above show.
   * @returns {BarRow[]}
   */
  function rowsOf(members, depth, shownSteps) {
    const parts = [...new Set(members.map((layer) => modules.around[layer][depth] ?? layer))]
      .map((part) => {
        const layers = typeof part === "number" ? [part] : part.layers;
        return { part, layers, row: figuresOf(layers, depth) };
      })
      .sort((a, b) => b.row.size - a.row.size);
    const rows = parts.slice(0, MOST_PARTS).flatMap(({ part, row }) => {
      if (typeof part === "number") {
        const { name, short } = network.layers[part];
        return [
          { ...row, label: name, short, index: part, onclick: () => store.set({ layer: part }) },
        ];
      }
      // One that takes most of the time tells nothing until it is open.
      const isOpen = store.state.tree.split("-").includes(String(part.id)) !== row.share > 0.5;
      const steps = part.path.slice(shownSteps);
      return [
        {
          ...row,
          label: steps.join("/"),
          short: steps.length > 1 ? [`…${steps.at(-1)}`] : [],
          isOpen,
          onclick: () => store.set({ tree: toggled(store.state.tree, [part]) }),
        },
        ...(isOpen ? rowsOf(part.layers, depth + 1, part.path.length) : []),
      ];
    });
    const rest = parts.slice(MOST_PARTS).flatMap(({ layers }) => layers);
    if (rest.length === 0) return rows;
    const label = formatCount(rest.length, "other layer");
    return [...rows, { ...figuresOf(rest, depth), label, colour: "quiet" }];
  }

  const tree = html("div");
  store.watch(["tree"], signal, () => {
    // The rows above the one that was pressed stay as they are, so it keeps its position.
    const focused = [...tree.querySelectorAll("button")].findIndex(
      (row) => row === document.activeElement,
    );
    setContent(tree, barList(rowsOf([...network.layers.keys()], 0, 0)));
    tree.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
  });
  store.watch(["tree", "layer"], signal, () => markCurrent(tree, store.state.layer));
  return card("Time by module", `its layers' ${title.toLowerCase()}s, added`, tree);
}
