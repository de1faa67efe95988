import { get, reasonOf } from "./api.js";
import { el, empty, fill } from "./dom.js";
import { listRepos, repoFilter } from "./filters.js";
import { capital } from "./format.js";

/** @import { Item, Recalled } from "./types.js" */

/** @param {AbortSignal} signal */
export function memoryView(signal) {
  const words = el("input", { type: "search", required: "", maxlength: "500", placeholder: "Words, a file or a symbol", "aria-label": "Search memory" });
  const repo = repoFilter();
  const form = el("form", { class: "filters", role: "search" }, words, repo, el("button", "primary", "Search"));
  const results = el("div", { "aria-live": "polite" }, empty("What was decided, and why", "Search your answers, notes and plans, and each repository’s history."));
  let latest = 0;
  listRepos(repo, signal);

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const mine = ++latest;
    const drawn = await get(`memory?${new URLSearchParams({ q: words.value, repo: repo.value })}`).then(
      report, (error) => [el("p", "problem", `Memory could not be searched: ${reasonOf(error)}.`)]);
    if (mine === latest) fill(results, ...drawn);
  });
  repo.addEventListener("change", () => words.value && form.requestSubmit());
  return el("section", "memory", el("h1", "unseen", "Memory"), form, results);
}

/** @param {Recalled[]} searched */
function report(searched) {
  if (searched.length === 0) return [empty("This machine has no memory there yet", "It grows as agents work, and “beckon replay git” adds a repository’s history.")];
  const found = searched.filter((r) => r.items.length > 0 || r.problem);
  if (found.length === 0) return [empty("Memory has nothing on that", `Searched: ${searched.map((r) => r.repo).join(", ")}.`)];
  return found.flatMap((r) => [
    el("h2", "heading", r.repo),
    r.problem ? el("p", "problem", r.problem) : el("ol", "panel records", ...r.items.map(record)),
  ]);
}

/** @param {Item} item */
function record({ text, ref, id, source, time, rejected, files, failed, superseded_by: successor }) {
  return el("li", {},
    el("p", "meta",
      el("span", "kind", capital(source)),
      ref !== id && el("code", { title: ref }, source === "commit" ? ref.slice(0, 12) : ref),
      failed && el("span", "urgency", "Failed"),
      successor && el("span", "urgency", `Superseded by ${successor}`),
      el("span", "when", new Date(time).toLocaleDateString([], { dateStyle: "medium" }), el("code", {}, id))),
    el("p", {}, text),
    rejected && el("p", "aside", `Not: ${rejected.join(", ")}`),
    files && el("p", "aside", files.slice(0, 5).join(", "), files.length > 5 && ` and ${files.length - 5} more`));
}
