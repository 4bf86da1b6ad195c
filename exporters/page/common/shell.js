// The frame around the views: the title, the tabs, the theme and the selected layer's details.
/** @import { Content } from "./dom.js" */
/** @import { State } from "./store.js" */
import { html, onKeys, setContent } from "./dom.js";
import { Store } from "./store.js";
import { hideTooltip, tooltip } from "./tooltip.js";
import { button, iconButton, name } from "./widgets.js";

/**
 * A view is built anew when the network or the theme changes; then its signal aborts.
 * @typedef {{store: Store, signal: AbortSignal}} Context
 */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} title
 * @property {(context: Context) => Content} build
 * @property {boolean} [allNetworks] It shows every network, and so outlives a change of network.
 */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {Content[]} remarks
 * @property {{name: string, layers: {name: string}[]}[]} networks
 * @property {View[]} views
 * @property {(store: Store, layer: number) => Content} describeLayer
 */

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Page} page
 * @param {State} state
 * @returns {State}
 */
function mendState(page, state) {
  const network = page.networks[state.network] ? state.network : 0;
  return {
    ...state,
    network,
    view: (page.views.find((view) => view.id === state.view) ?? page.views[0]).id,
    layer: page.networks[network]?.layers[state.layer ?? -1] ? state.layer : null,
    theme: ["light", "dark"].includes(state.theme) ? state.theme : "",
  };
}

/** @param {Store} store */
function themeOf(store) {
  return store.state.theme || (prefersDark.matches ? "dark" : "light");
}

/**
 * @param {Page} page
 * @param {Store} store
 */
function networkChooser(page, store) {
  if (page.networks.length < 2) return null;
  const options = page.networks.map((network) => html("option", {}, network.name));
  const chooser = html("select", { "aria-label": "Network" }, options);
  chooser.addEventListener("change", () =>
    store.set({ network: chooser.selectedIndex, layer: null, inference: null }),
  );
  store.watch(["network"], undefined, () => (chooser.selectedIndex = store.state.network));
  return chooser;
}

/**
 * @param {Page} page
 * @param {Store} store
 */
function masthead(page, store) {
  const tabs = page.views.map(({ id, title }, i) => {
    const tab = button(title, () => store.set({ view: id }), "tab");
    tab.setAttribute("aria-keyshortcuts", String(i + 1));
    store.watch(["view"], undefined, () => {
      tab.setAttribute("aria-current", store.state.view === id ? "page" : "false");
    });
    return tab;
  });
  const switchTheme = () => store.set({ theme: themeOf(store) === "dark" ? "light" : "dark" });
  const remarks = page.remarks.filter(Boolean).map((remark) => html("span", {}, remark));
  return html(
    "header",
    { class: "masthead" },
    html("span", { class: "brand" }, "inferlap"),
    html("h1", {}, name(page.title)),
    html("div", { class: "remarks" }, remarks),
    html("nav", { "aria-label": "Views" }, tabs),
    networkChooser(page, store),
    iconButton("theme", "Switch between light and dark", switchTheme),
  );
}

/**
 * @param {Page} page
 * @param {Store} store
 */
function inspector(page, store) {
  const aside = html("aside", { class: "inspector", "aria-label": "Selected layer", tabindex: -1 });
  store.watch(["network", "layer", "view"], undefined, () => {
    const { network, layer } = store.state;
    const hadFocus = aside.contains(document.activeElement);
    aside.hidden = layer === null;
    if (layer === null) return;
    const title = html("h2", {}, name(page.networks[network].layers[layer].name));
    const close = iconButton("close", "Clear the selection", () => store.set({ layer: null }));
    setContent(aside, html("header", {}, title, close), page.describeLayer(store, layer));
    if (hadFocus) aside.focus();
  });
  return aside;
}

/** @param {Page} page */
export function showShell(page) {
  const store = new Store((state) => mendState(page, state));
  const main = html("main");
  const currentView = () => page.views.find(({ id }) => id === store.state.view);
  let current = new AbortController();

  function showView() {
    const hadFocus = main.contains(document.activeElement);
    current.abort();
    current = new AbortController();
    hideTooltip();
    document.documentElement.dataset.theme = themeOf(store);
    main.dataset.view = store.state.view;
    setContent(main, currentView()?.build({ store, signal: current.signal }));
    main.scrollTop = 0;
    const keyboardTarget = main.querySelector("[tabindex='0']");
    if (hadFocus && keyboardTarget instanceof HTMLElement)
      keyboardTarget.focus({ preventScroll: true });
  }

  document.title = `${page.title} – inferlap`;
  const workspace = html("div", { class: "workspace" }, main, inspector(page, store));
  document.body.append(masthead(page, store), workspace, tooltip);
  let shown = "";
  store.watch(["view", "network", "theme"], undefined, () => {
    const { view, network, theme } = store.state;
    const wanted = [view, theme, currentView()?.allNetworks ? "" : network].join();
    if (wanted !== shown) showView();
    shown = wanted;
  });
  prefersDark.addEventListener("change", showView);
  onKeys(document.body, {
    ...Object.fromEntries(page.views.map(({ id }, i) => [i + 1, () => store.set({ view: id })])),
    "/": () => main.querySelector("input")?.focus(),
    Escape: () => store.set({ layer: null }),
  });
}
