// The network's graph, coloured by time.
/** @import { Context } from "../common/shell.js" */
import { html } from "../common/dom.js";
import { formatDuration, formatPercent } from "../common/format.js";
import { HEAT_STEPS, heatClass, largest } from "../common/scale.js";
import { figure } from "../common/widgets.js";
import { graphView } from "../graph/view.js";
import { layerBars, layerTooltip, shareStrip } from "./charts.js";
import { timeCaveat, timeFigure, totalOf } from "./times.js";

/**
 * @param {string} title
 * @param {number} highest
 */
function heatKey(title, highest) {
  const steps = Array.from({ length: HEAT_STEPS }, (_, step) =>
    html("i", { class: `heat-${step}` }),
  );
  const ramp = html("span", { class: "ramp" }, steps);
  const words = `${title.toLowerCase()} time: 0`;
  return html("div", { class: "legend" }, html("span", {}, words, ramp, formatDuration(highest)));
}

/**
 * @param {Context} context
 * @param {Network} network
 */
export function heatGraphView(context, network) {
  const { layers } = network;
  const { title, of } = timeFigure(network);

  /** @param {number[][]} units */
  function dress(units) {
    const totals = units.map((members) => totalOf(network, members, of));
    const highest = largest(totals, ({ time }) => time ?? 0);
    const looks = totals.map(({ time, share }) =>
      time === null
        ? { figure: "not timed", colour: "untimed" }
        : {
            figure: `${formatDuration(time)} · ${formatPercent(share)}`,
            colour: heatClass(time, highest),
          },
    );
    return { looks, key: heatKey(title, highest) };
  }

  /** @param {number[]} members */
  function describeModule(members) {
    const { time, share } = totalOf(network, members, of);
    const inside = new Set(members);
    return [
      html(
        "div",
        { class: "figures" },
        figure("Its layers' time", formatDuration(time), ""),
        figure("Share", formatPercent(share), ""),
      ),
      html("h3", {}, "Costliest layers"),
      layerBars(
        context.store,
        network,
        network.ranking.filter((index) => inside.has(index)),
      ),
    ];
  }

  const nodes = layers.map((layer) => {
    const { name, short, module, parent, backend, inputs } = layer;
    return {
      name,
      short,
      module,
      parent,
      backend,
      inputs,
      figure: "",
      colour: "",
      minor: of(layer) === null,
    };
  });
  return graphView(context, {
    nodes,
    folding: { dress, describe: describeModule },
    caveat: timeCaveat(network),
    navigator: shareStrip(context, network),
    describe: (index) => layerTooltip(network, layers[index]),
  });
}
