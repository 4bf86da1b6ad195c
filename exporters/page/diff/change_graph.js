// The network's graph, coloured by change.
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import { formatDuration } from "../common/format.js";
import { facts, legend, name } from "../common/widgets.js";
import { graphView } from "../graph/view.js";
import { backendWords, changeClass, labelledEstimate, outcomeOf } from "./parts.js";

/** @type {[string, string][]} */
const COLOURS = [
  ["change-slower", "slower, or fails the gate"],
  ["change-suspect", "suspect"],
  ["change-faster", "faster"],
  ["change-added", "added"],
  ["change-removed", "removed"],
  ["change-unclear", "cannot tell"],
  ["change-same", "unchanged, too small or ignored"],
];

/** @param {ComparedLayer} layer */
function changeTooltip(layer) {
  const { time } = layer;
  return [
    html("strong", {}, name(layer.name)),
    facts([
      ["Verdict", outcomeOf(layer)],
      ["Base", formatDuration(time.before?.median)],
      ["New", formatDuration(time.after?.median)],
      ["Change", time.words.change],
      ["Estimate", labelledEstimate(time)],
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
    const { words, before, after } = layer.time;
    const change = labelledEstimate(layer.time) || words.change;
    return {
      name: layer.name,
      short: layer.short,
      figure: layer.fellBack ? outcomeOf(layer) : change || words.verdict,
      backend: layer.backendAfter || layer.backendBefore,
      colour: changeClass(layer),
      inputs: layer.inputs,
      minor: !before && !after,
    };
  });
  const present = COLOURS.filter(([colour]) =>
    nodes.some((node) => node.colour.startsWith(colour)),
  );
  return graphView(context, {
    nodes,
    key: legend(present),
    describe: (index) => changeTooltip(layers[index]),
  });
}
