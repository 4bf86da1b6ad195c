// The page of one capture or report: which views it has.
/** @import { Context, Page, View } from "../common/shell.js" */
/** @import { Content } from "../common/dom.js" */
import { baseName, formatCount } from "../common/format.js";
import { emptyState } from "../common/widgets.js";
import { Tracks } from "../timeline/tracks.js";
import { timelineView } from "../timeline/view.js";
import { heatGraphView } from "./heat_graph.js";
import { latencyView } from "./latency.js";
import { describeLayer } from "./layer_details.js";
import { layersView } from "./layers.js";
import { overview } from "./overview.js";

/**
 * @param {Profile} profile
 * @returns {Page}
 */
export function profilePage(profile) {
  const { networks } = profile;
  // Unpacked only when a view needs them, so that a large page opens at once.
  /** @type {Tracks | undefined} */
  let unpacked;
  const tracks = () => (unpacked ??= new Tracks(profile));

  /**
   * @param {(context: Context, network: Network) => Content} build
   * @returns {View["build"]}
   */
  const withLayers = (build) => (context) => {
    const network = networks[context.store.state.network];
    if (network?.layers.length) return build(context, network);
    return emptyState(
      "No layers are known",
      "This input describes no network's layers. If recording began after the network was " +
        "loaded, record again from the start.",
    );
  };

  /** @param {(network: Network) => number} countOf */
  const total = (countOf) => networks.reduce((sum, network) => sum + countOf(network), 0);
  const layers = total((network) => network.layers.length);
  const inferences = total((network) => network.finished);
  return {
    title: baseName(profile.name),
    remarks: [
      ...new Set(profile.processes.map((process) => process.runtime)),
      networks.length > 1 && formatCount(networks.length, "network"),
      formatCount(layers, "layer"),
      formatCount(inferences, "inference"),
    ],
    networks,
    views: [
      { id: "overview", title: "Overview", build: (context) => overview(context, profile) },
      {
        id: "timeline",
        title: "Timeline",
        build: (context) => timelineView(context, profile, tracks()),
        allNetworks: true,
      },
      { id: "layers", title: "Layers", build: withLayers(layersView) },
      { id: "graph", title: "Graph", build: withLayers(heatGraphView) },
      {
        id: "latency",
        title: "Latency",
        build: (context) => latencyView(context, profile, tracks()),
      },
    ],
    describeLayer: (store, layer) => describeLayer(store, networks[store.state.network], layer),
  };
}
