import { get } from "./api.js";
import { el } from "./dom.js";

/** A choice of repository, whose value is "" for all of them. */
export function repoFilter() {
  const select = el("select", { "aria-label": "Repository" }, el("option", { value: "" }, "All repositories"));
  get("repos").then(
    (/** @type {string[]} */ names) => select.append(...names.map((name) => el("option", { value: name }, name))),
    () => {}, // All of them is still a choice, and the banner tells of a lost connection.
  );
  return select;
}
