// The network's graph, coloured by time.
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import { formatDuration, formatPercent } from "../common/format.js";
import { HEAT_STEPS, largest } from "../common/scale.js";
import { graphView } from "../graph/view.js";
import { gpuCaveat, heatOf, layerTooltip, shareStrip } from "./charts.js";

/** @param {Network} network */
function heatKey({ layers }) {
  const highest = largest(layers, (layer) => layer.cost?.median ?? 0);
  const steps = Array.from({ length: HEAT_STEPS }, (_, step) =>
    html("i", { class: `heat-${step}` }),
  );
  const ramp = html("span", { class: "ramp" }, steps);
  return html(
    "div",
    { class: "legend" },
    html("span", {}, "median time: 0", ramp, formatDuration(highest)),
  );
}

/**
 * @param {Context} context
 * @param {Network} network
 */
export function heatGraphView(context, network) {
  const heat = heatOf(network);
  const nodes = network.layers.map((layer) => ({
    name: layer.name,
    figure: layer.cost
      ? `${formatDuration(layer.cost.median)} · ${formatPercent(layer.share)}`
      : "not timed",
    backend: layer.backend,
    colour: heat(layer),
    inputs: layer.inputs,
    minor: !layer.cost,
  }));
  return graphView(context, {
    nodes,
    caveat: gpuCaveat(network),
    key: heatKey(network),
    navigator: shareStrip(context, network),
    describe: (index) => layerTooltip(network.layers[index]),
  });
}
