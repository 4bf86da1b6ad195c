// The page of a history: which views it has.
/** @import { Content } from "../common/dom.js" */
/** @import { Context, Page, View } from "../common/shell.js" */
/** @import { Subjects } from "./subjects.js" */
import { html } from "../common/dom.js";
import { formatCount, formatNumber, formatPercent } from "../common/format.js";
import { card, name, plainTable } from "../common/widgets.js";
import { describeFollowedLayer, followedLayersView, plotsView } from "./layers.js";
import { historyOverview } from "./overview.js";
import { buildLink, inPortions } from "./parts.js";
import { subjectsOf } from "./subjects.js";

const BUILD_ROWS = 200;

/** @param {BuildHistory} history */
function buildsView({ builds, changes }) {
  const counts = builds.map(() => 0);
  for (const change of changes) counts[change.build]++;
  const rows = builds.map((build, i) => {
    const labels = Object.entries(build.labels).map(([key, value]) => `${key}=${value}`);
    return () => [
      buildLink(build, build.id),
      build.time,
      name(labels.join(" ")),
      formatNumber(build.runs),
      counts[i] > 0 && formatNumber(counts[i]),
    ];
  });
  const titles = ["Build", "Time", "Labels", "Runs", "Changes"];
  const table = inPortions(rows.reverse(), BUILD_ROWS, (shown) =>
    plainTable(
      titles,
      shown.map((row) => row()),
      3,
    ),
  );
  return html("div", { class: "sheet history" }, card("Builds", "newest first", table));
}

/**
 * @param {BuildHistory} history
 * @returns {Page}
 */
export function historyPage(history) {
  const { networks, builds } = history;
  const subjects = networks.map((_, network) => subjectsOf(history, network));
  /**
   * @param {(context: Context, history: BuildHistory, subjects: Subjects) => Content} build
   * @returns {View["build"]}
   */
  const ofNetwork = (build) => (context) =>
    build(context, history, subjects[context.store.state.network]);
  return {
    title: history.series === "default" ? "History" : `History of ${history.series}`,
    remarks: [
      formatCount(builds.length, "build"),
      formatCount(history.runBuilds.length, "run"),
      `threshold ${formatPercent(history.threshold)}`,
    ],
    networks,
    views: [
      { id: "overview", title: "Overview", build: ofNetwork(historyOverview) },
      { id: "layers", title: "Layers", build: ofNetwork(followedLayersView) },
      { id: "plots", title: "Plots", build: ofNetwork(plotsView) },
      { id: "builds", title: "Builds", build: () => buildsView(history), allNetworks: true },
    ],
    describeLayer: ({ state: { network } }, layer) =>
      describeFollowedLayer(
        history,
        networks[network].layers[layer],
        subjects[network].layers[layer],
      ),
  };
}
