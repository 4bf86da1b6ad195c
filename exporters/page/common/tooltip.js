// The one tooltip, which follows the pointer.
/** @import { Content } from "./dom.js" */
import { html, setContent } from "./dom.js";
import { clamp } from "./scale.js";

const GAP = 14;
const MARGIN = 6;

export const tooltip = html("div", { class: "tooltip", role: "tooltip", hidden: "" });

export function hideTooltip() {
  tooltip.hidden = true;
}

/**
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => Content | null} describe Null where there is nothing to say.
 */
export function addTooltip(element, describe) {
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("pointermove", (event) => {
    const content = event.buttons === 0 ? describe(event) : null;
    tooltip.hidden = !content;
    if (!content) return;
    setContent(tooltip, content);
    const { width, height } = tooltip.getBoundingClientRect();
    const left = clamp(event.clientX + GAP, MARGIN, innerWidth - width - MARGIN);
    const fitsBelow = event.clientY + GAP + height < innerHeight;
    const top = fitsBelow ? event.clientY + GAP : Math.max(0, event.clientY - GAP - height);
    tooltip.style.transform = `translate(${left}px, ${top}px)`;
  });
}
