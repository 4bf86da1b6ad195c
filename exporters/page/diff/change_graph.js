// The network's graph, coloured by change.
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import { formatChange, formatDuration } from "../common/format.js";
import { facts, legend, name } from "../common/widgets.js";
import { graphView } from "../graph/view.js";
import { backendWords, changeClass, verdictWords } from "./parts.js";

/** @param {ComparedLayer} layer */
function changeTooltip(layer) {
  const { time } = layer;
  return [
    html("strong", {}, name(layer.name)),
    facts([
      ["Verdict", verdictWords(time)],
      ["Base", formatDuration(time.before?.median)],
      ["New", formatDuration(time.after?.median)],
      ["Change", formatChange(time.change)],
      ["Back end", backendWords(layer)],
    ]),
  ];
}

/**
 * @param {Context} context
 * @param {ComparedNetwork} network
 */
export function changeGraphView(context, { layers }) {
  const nodes = layers.map((layer) => {
    const { change, verdict, suspect, before, after } = layer.time;
    const word = layer.fellBack ? "fell back" : suspect ? "suspect" : verdict;
    return {
      name: layer.name,
      figure: change === null ? word : `${formatChange(change)} · ${word}`,
      backend: layer.backendAfter || layer.backendBefore,
      colour: changeClass(layer),
      inputs: layer.inputs,
      minor: !before && !after,
    };
  });
  const present = ["slower", "suspect", "faster", "added", "removed", "unclear", "same"].filter(
    (word) => nodes.some((node) => node.colour.startsWith(`change-${word}`)),
  );
  return graphView(context, {
    nodes,
    key: legend(present.map((word) => [`change-${word}`, word])),
    describe: (index) => changeTooltip(layers[index]),
  });
}
