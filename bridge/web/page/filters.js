import { reasonOf, watch } from "./api.js";
import { el, fill } from "./dom.js";

/** A choice of repository, whose value is "" for all of them. listRepos gives it the others. */
export const repoFilter = () =>
  el("select", { "aria-label": "Repository" }, el("option", { value: "" }, "All repositories"));

/**
 * @param {HTMLSelectElement} select
 * @param {AbortSignal} signal
 */
export function listRepos(select, signal) {
  watch(() => "repos", {
    every: 60_000, signal,
    changed(/** @type {string[]} */ names) {
      const chosen = select.value;
      const offered = [...new Set([...names, chosen])].filter(Boolean);
      fill(select, select.options[0], ...offered.map((name) => el("option", { value: name }, name)));
      select.value = chosen;
    },
    settled() {}, // All of them is still a choice, and the banner tells of a lost connection.
  });
}

/**
 * @param {HTMLElement} node
 * @param {unknown} error why the latest look failed, if it did
 */
export const showStale = (node, error) =>
  fill(node, Boolean(error) && `This could not be brought up to date: ${reasonOf(error)}.`);
