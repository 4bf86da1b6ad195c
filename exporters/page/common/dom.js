// Builds elements. Strings only ever become text nodes, so no name in an input can be markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Content */
/** @typedef {string | number | false | null | undefined} AttributeValue */
/**
 * `style` holds CSS properties, and a name such as `onclick` holds a listener.
 * @typedef {Record<string, AttributeValue | Record<string, string> | (() => void)>} Attributes
 */

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Content[]} children
 * @returns {T}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), () => value());
    } else if (typeof value === "object") {
      // The content security policy forbids the style attribute, but not this way of setting it.
      for (const [property, text] of Object.entries(value))
        element.style.setProperty(property, text);
    } else {
      element.setAttribute(name, String(value));
    }
  }
  setContent(element, ...children);
  return element;
}

/**
 * Replaces the element's children. What is false, null or empty is left out.
 * @param {Element} element
 * @param {Content[]} children
 */
export function setContent(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child));
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Calls `listener` once the element is laid out, and whenever its size changes.
 * @param {Element} element
 * @param {AbortSignal} signal
 * @param {() => void} listener
 */
export function onResize(element, signal, listener) {
  const observer = new ResizeObserver(listener);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Runs the action that is named after the key, wherever the focus is. A key keeps its own meaning
 * in a field, on a button, and as part of a browser's shortcut.
 * @param {Record<string, (event: KeyboardEvent) => void>} actions Letters are in lower case.
 * @param {AbortSignal} [signal]
 */
export function onKeys(actions, signal) {
  const listener = (/** @type {KeyboardEvent} */ event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, key)) return;
    const owners = key === "Enter" ? "input, select, button, summary" : "input, select";
    if (key !== "Escape" && event.target instanceof Element && event.target.matches(owners)) return;
    event.preventDefault();
    actions[key](event);
  };
  document.addEventListener("keydown", listener, { signal });
}

/**
 * The position that the element under the event carries in `data-index`, if any.
 * @param {Event} event
 */
export function indexUnder(event) {
  const marked = event.target instanceof Element ? event.target.closest("[data-index]") : null;
  return marked ? Number(marked.getAttribute("data-index")) : null;
}
