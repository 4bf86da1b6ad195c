// The page of one profile: which views it has.
/** @import { Context, Page, View } from "../common/shell.js" */
/** @import { Content } from "../common/dom.js" */
import { formatCount } from "../common/format.js";
import { emptyState } from "../common/widgets.js";
import { Tracks } from "../timeline/tracks.js";
import { timelineView } from "../timeline/view.js";
import { heatGraphView } from "./heat_graph.js";
import { latencyView } from "./latency.js";
import { describeLayer } from "./layer_details.js";
import { layersView } from "./layers.js";
import { overview } from "./overview.js";
import { isOfAverages } from "./times.js";

/**
 * The views that the input cannot fill, and the reason in words.
 * @param {Profile} profile
 * @returns {[ids: string[], reason: string]}
 */
function viewsLeftOut({ networks, timeline, counters }) {
  const lacksInferences = networks.every(({ finished }) => finished === 0);
  const lacksTimes = timeline.rows.length === 0 && counters.length === 0;
  const lacksLayers = networks.every(({ layers }) => layers.length === 0);
  const cause = networks.some((network) => network.average || isOfAverages(network))
    ? "This profile holds only averages"
    : "This profile times no single inference";
  const sentences = [
    lacksInferences &&
      `${cause}, so there is no ${lacksTimes ? "timeline and no " : ""}chart of latency.`,
    lacksLayers && "This profile describes no layers, so there is no table or graph of them.",
  ];
  const ids = [
    lacksTimes && "timeline",
    lacksInferences && "latency",
    ...(lacksLayers ? ["layers", "graph"] : []),
  ];
  return [ids.filter((id) => id !== false), sentences.filter(Boolean).join(" ")];
}

/** "10 inferences", or what stands for them in a profile of averages. @param {Network[]} networks */
function inferenceWords(networks) {
  const finished = networks.reduce((sum, network) => sum + network.finished, 0);
  if (finished > 0 || !networks.some((network) => network.average))
    return formatCount(finished, "inference");
  const runs = networks.length === 1 && networks[0].average?.count;
  return runs ? `averages of ${formatCount(runs, "inference")}` : "averages";
}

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
      "The profile does not describe this network's layers.",
    );
  };

  const [leftOut, whyFewViews] = viewsLeftOut(profile);
  /** @type {View[]} */
  const views = [
    {
      id: "overview",
      title: "Overview",
      build: (context) => overview(context, profile, whyFewViews),
    },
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
  ];
  const timesLayers = profile.timeline.rows.some(({ role }) => role === "layer");
  const layerViews = [...(timesLayers ? ["timeline"] : []), "layers", "graph"];
  const layers = networks.reduce((sum, network) => sum + network.layers.length, 0);
  return {
    title: profile.name,
    remarks: [
      ...new Set(profile.processes.map((process) => process.runtime)),
      networks.length > 1 && formatCount(networks.length, "network"),
      formatCount(layers, "layer"),
      inferenceWords(networks),
    ],
    networks,
    views: views.filter(({ id }) => !leftOut.includes(id)),
    describeLayer: (store, layer) =>
      describeLayer(store, networks[store.state.network], layer, layerViews),
    hasInference: (network, inference) => tracks().find(network, inference, () => true) !== null,
  };
}
