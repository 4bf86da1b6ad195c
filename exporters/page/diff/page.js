// The page of a comparison: which views it has.
/** @import { Content } from "../common/dom.js" */
/** @import { Context, Page, View } from "../common/shell.js" */
import { emptyState } from "../common/widgets.js";
import { changeGraphView } from "./change_graph.js";
import { comparedLayersView, describeComparedLayer } from "./layers.js";
import { diffOverview } from "./overview.js";
import { verdictBadge } from "./parts.js";

/** @param {string[]} runs */
function sideTitle(runs) {
  return (runs[0] ?? "") + (runs.length > 1 ? ` and ${runs.length - 1} more` : "");
}

/**
 * Those that fail the gate come first, so that the page opens on one.
 * @param {Comparison} comparison
 */
function failedFirst({ networks, budgets }) {
  const failed = networks.filter(
    ({ inferences, layers }, index) =>
      inferences.some((time) => time.fails) ||
      layers.some((layer) => layer.time.fails) ||
      budgets.some((budget) => budget.network === index && budget.verdict === "regression"),
  );
  return [...new Set([...failed, ...networks])];
}

/**
 * @param {Comparison} comparison
 * @returns {Page}
 */
export function diffPage(comparison) {
  const { baseRuns, newRuns } = comparison;
  const networks = failedFirst(comparison);
  /**
   * @param {(context: Context, network: ComparedNetwork) => Content} build
   * @returns {View["build"]}
   */
  const withLayers = (build) => (context) => {
    const network = networks[context.store.state.network];
    if (network?.layers.length) return build(context, network);
    return emptyState("No layers to compare", "The overview says what could not be judged.");
  };
  return {
    title:
      baseRuns.length > 0
        ? `${sideTitle(newRuns)} against ${sideTitle(baseRuns)}`
        : sideTitle(newRuns),
    remarks: [verdictBadge(comparison.verdict), comparison.inputs],
    networks,
    views: [
      {
        id: "overview",
        title: "Overview",
        build: (context) =>
          diffOverview(context, comparison, networks[context.store.state.network]),
      },
      { id: "layers", title: "Layers", build: withLayers(comparedLayersView) },
      { id: "graph", title: "Graph", build: withLayers(changeGraphView) },
    ],
    describeLayer: (store, layer) =>
      describeComparedLayer(store, networks[store.state.network], layer),
  };
}
