// The frame around the views: the title, the tabs, the theme and the selected layer's details.
/** @import { Content } from "./dom.js" */
/** @import { State } from "./store.js" */
import { html, onKeys, setContent } from "./dom.js";
import { keepScroll } from "./scroll.js";
import { Store } from "./store.js";
import { hideTooltip, tooltip } from "./tooltip.js";
import { button, detailsHead, iconButton, name, notice } from "./widgets.js";

/**
 * A view is built anew when the network or the theme changes; then its signal aborts.
 * @typedef {object} Context
 * @property {Store} store
 * @property {AbortSignal} signal
 * @property {HTMLElement} aside What a view puts here takes the details' place while no layer is
 *   selected, so that selecting one does not change the view's size.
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
 * @property {{name: string, layers: Named[]}[]} networks
 * @property {View[]} views
 * @property {(store: Store, layer: number) => Content} describeLayer
 * @property {(network: number, inference: number) => boolean} [hasInference]
 */

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {Page} page
 * @param {State} state
 * @returns {State}
 */
function mendState(page, state) {
  const { view, network, layer, inference } = state;
  const lacksView = !page.views.some(({ id }) => id === view);
  const lacksNetwork = !page.networks[network];
  const lacksLayer = layer !== null && !page.networks[network]?.layers[layer];
  const lacksInference = inference !== null && !page.hasInference?.(network, inference);
  const missing = [
    lacksView && view !== "" && `the view "${view}"`,
    lacksNetwork && network !== 0 && "a network",
    lacksLayer && "a layer",
    lacksInference && `inference ${inference}`,
  ];
  const keepsSpan = !lacksLayer && !lacksInference;
  return {
    ...state,
    view: lacksView ? page.views[0].id : view,
    network: lacksNetwork ? 0 : network,
    layer: lacksLayer ? null : layer,
    inference: lacksInference ? null : inference,
    span: keepsSpan ? state.span : null,
    theme: ["light", "dark"].includes(state.theme) ? state.theme : "",
    missing: missing.filter(Boolean).join(" and "),
  };
}

/** @param {Store} store */
function linkNotice(store) {
  const element = html("div", { class: "link-notice", role: "alert" });
  store.watch(["missing"], undefined, () => {
    const { missing } = store.state;
    const words = `The link asked for ${missing}, which this page does not have.`;
    setContent(element, missing && notice("warning", words));
  });
  return element;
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
  chooser.addEventListener("change", () => store.set({ network: chooser.selectedIndex }));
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
 * @param {number} layer
 */
function layerDetails(page, store, layer) {
  const named = page.networks[store.state.network].layers[layer];
  const close = () => store.set({ layer: null });
  return [detailsHead(named, close), page.describeLayer(store, layer)].flat();
}

/**
 * Escape leaves a field, or else clears the selection, or else the search.
 * @param {Store} store
 * @param {() => void} focusView
 */
function escape(store, focusView) {
  const { layer, inference, span, module, measure } = store.state;
  if (document.activeElement?.matches("input, select")) focusView();
  else if (measure || [layer, inference, span, module].some((part) => part !== null))
    store.set({ layer: null, inference: null, row: null, span: null, module: null, measure: "" });
  else store.set({ search: "", filter: "" });
}

/** @param {Page} page */
export function showShell(page) {
  const store = new Store((state) => mendState(page, state));
  const main = html("main", { tabindex: -1 });
  const inspector = html("aside", { class: "inspector", tabindex: 0 });
  const aside = html("div", { class: "instead" });
  const currentView = () => page.views.find(({ id }) => id === store.state.view);
  let current = new AbortController();

  function focusView() {
    const target = main.querySelector("[data-keys]");
    (target instanceof HTMLElement ? target : main).focus({ preventScroll: true });
  }

  function showDetails() {
    const { layer } = store.state;
    const hadFocus = inspector.contains(document.activeElement);
    inspector.hidden = layer === null && !aside.hasChildNodes();
    inspector.setAttribute("aria-label", layer === null ? "About this view" : "Selected layer");
    setContent(inspector, layer === null ? aside : layerDetails(page, store, layer));
    inspector.scrollTop = 0;
    if (hadFocus && layer === null) focusView();
    else if (hadFocus) inspector.focus({ preventScroll: true });
  }

  function showView() {
    const isFirst = main.dataset.view === undefined;
    const takesFocus =
      main.dataset.view !== store.state.view || main.contains(document.activeElement);
    current.abort();
    current = new AbortController();
    const context = { store, signal: current.signal, aside };
    hideTooltip();
    aside.replaceChildren();
    document.documentElement.dataset.theme = themeOf(store);
    main.dataset.view = store.state.view;
    setContent(main, currentView()?.build(context));
    main.scrollTop = 0;
    if (main.querySelector(".sheet")) keepScroll(context, main);
    showDetails();
    if (isFirst) main.focus();
    else if (takesFocus) focusView();
  }

  document.title = `${page.title} – inferlap`;
  const workspace = html("div", { class: "workspace" }, main, inspector);
  document.body.append(masthead(page, store), linkNotice(store), workspace, tooltip);
  let shown = "";
  store.watch(["view", "network", "theme", "layer"], undefined, () => {
    const { view, network, theme } = store.state;
    const wanted = [view, theme, currentView()?.allNetworks ? "" : network].join();
    const isNew = wanted !== shown;
    shown = wanted;
    if (isNew) showView();
    else showDetails();
  });
  prefersDark.addEventListener("change", showView);
  onKeys({
    ...Object.fromEntries(page.views.map(({ id }, i) => [i + 1, () => store.set({ view: id })])),
    "/": () => main.querySelector("input")?.focus(),
    Escape: () => escape(store, focusView),
  });
}
