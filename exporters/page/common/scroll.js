// Keeps a view's scroll position in the shared state, as "left-top-width-height". The last two are
// the window's, because in a window of another size the same position may miss the selection.
/** @import { Context } from "./shell.js" */

/** The position of a view that is scrolled to its start. */
export const atStart = () => `0-0-${innerWidth}-${innerHeight}`;

/**
 * @param {Context} context
 * @param {HTMLElement} scroller
 * @param {object} hooks
 * @param {(top: number) => void} [hooks.prepare] Builds enough of the content to scroll so far.
 * @param {() => void} [hooks.reveal] Scrolls as little as it takes to show the selection.
 */
export function keepScroll({ store, signal }, scroller, { prepare, reveal } = {}) {
  const position = () =>
    [scroller.scrollLeft, scroller.scrollTop, innerWidth, innerHeight].map(Math.round).join("-");
  const record = () => store.adjust({ scroll: position() });

  function follow() {
    if (signal.aborted) return;
    const wanted = store.state.scroll;
    const [left, top, width, height] = wanted.split("-").map(Number);
    prepare?.(top || 0);
    if (wanted === position()) return;
    if (wanted) scroller.scrollTo(left, top);
    if (width !== innerWidth || height !== innerHeight) reveal?.();
    record();
  }

  // The view is in the document, and has taken in the rest of the change, only a moment later.
  store.watch(["scroll"], signal, () => queueMicrotask(follow));
  scroller.addEventListener("scroll", record, { signal });
}
