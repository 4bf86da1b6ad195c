// The fields that search and filter.
/** @import { Context } from "./shell.js" */
import { html } from "./dom.js";
import { formatNumber } from "./format.js";
import { iconButton } from "./widgets.js";

/**
 * @param {Context} context
 * @param {"search" | "filter"} key The text of the shared state that it shows.
 * @param {string} label
 * @param {(text: string) => void} edit
 * @param {(direction: 1 | -1) => void} go For Enter and the keys Down and Up.
 */
export function textField({ store, signal }, key, label, edit, go) {
  const field = html("input", { type: "search", placeholder: label, "aria-label": label });
  field.addEventListener("input", () => edit(field.value));
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    go(event.key === "ArrowUp" || event.shiftKey ? -1 : 1);
  });
  store.watch([key], signal, () => {
    if (field.value !== store.state[key]) field.value = store.state[key];
  });
  return field;
}

/** What is searched for, in lower case. @param {{search: string}} state */
export function searchedText({ search }) {
  return search.trim().toLowerCase();
}

/**
 * A field, the buttons that step through its matches, and their count.
 * @param {Context} context
 * @param {(direction: 1 | -1) => void} step
 */
export function searchBar(context, step) {
  const { store } = context;
  const tally = html("span", { class: "tally muted", role: "status" });
  return {
    parts: [
      textField(context, "search", "Search", (search) => store.set({ search }), step),
      iconButton("left", "Previous match", () => step(-1)),
      iconButton("right", "Next match", () => step(1)),
      tally,
    ],
    /**
     * @param {number | null} count Null while nothing is searched for.
     * @param {number} rank Of the selected match, from 1; 0 if none is selected.
     */
    report(count, rank) {
      const all = formatNumber(count);
      tally.textContent =
        count === null ? "" : rank ? `${formatNumber(rank)} of ${all}` : `${all} found`;
    },
  };
}
