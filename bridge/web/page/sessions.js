import { watch } from "./api.js";
import { el, empty, fill } from "./dom.js";
import { listRepos, repoFilter, showStale } from "./filters.js";
import { Rows } from "./rows.js";
import { sessionStory } from "./session.js";

/** @import { Session } from "./types.js" */

const states = {
  "": "Any state", needs: "Needs you", working: "Working", idle: "Idle", halted: "Halted", ended: "Ended",
};

// These outlive the view, so the search and the reader's place survive a look at a session or at the inbox.
const words = el("input", {
  type: "search", maxlength: "500", placeholder: "Search tasks, turns and cards", "aria-label": "Search sessions",
});
const state = el("select", { "aria-label": "State" },
  ...Object.entries(states).map(([value, name]) => el("option", { value }, name)));
const repo = repoFilter();
const filters = el("div", { class: "filters", role: "search" }, words, state, repo);
const problem = el("p", "problem");
const rows = new Rows();
const none = el("div");
const mostListed = 200;
const more = el("p", { class: "more", hidden: "" }, `Only the first ${mostListed} are listed. Search to find others.`);
const detail = el("div", { class: "session", tabindex: "-1" });
const view = el("section", "sessions",
  el("h1", "unseen", "Sessions"), el("div", "side", filters, problem, none, rows.node, more), detail);

let chosen = "";
let scrolled = 0;

/**
 * @param {AbortSignal} signal
 * @param {string} asked a session's id. Without one, a wide screen shows the last that was open, or else the first.
 */
export function sessionsView(signal, asked) {
  let isFollowing = false;
  let filtered = query();

  /** @param {string} id */
  function follow(id) {
    chosen = id;
    isFollowing = true;
    fill(detail, ...sessionStory(signal, id, () => refresh()));
  }

  /** @param {Session[]} found */
  function draw(found) {
    if (filtered !== query()) rows.update([]); // Another search owes nothing to the order of the last.
    filtered = query();
    rows.update(found);
    if (!isFollowing && found.length > 0) follow(found[0].id);
    rows.mark(chosen);
    more.hidden = found.length < mostListed;
    const isFiltered = [words, state, repo].some((control) => control.value !== "");
    fill(none, found.length === 0 && (isFiltered
      ? empty("No session matches", "Each word must be in its task, its last 50 turns or its recent cards.")
      : empty("No sessions yet", "One appears when an agent that has beckon’s hooks starts.")));
    view.classList.toggle("none", !chosen && !isFiltered);
  }

  const settled = (/** @type {unknown} */ error) => showStale(problem, error);
  const refresh = watch(() => `sessions?${query()}`, { every: 2000, signal, changed: draw, settled });
  if (asked || chosen) follow(asked || chosen);
  rows.mark(chosen);
  listRepos(repo, signal);
  view.classList.toggle("chosen", asked !== "");

  let typing = 0;
  filters.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(refresh, 200);
  }, { signal });
  signal.addEventListener("abort", () => (scrolled = rows.node.scrollTop || (rows.node.offsetParent ? 0 : scrolled)));
  if (!view.isConnected) rows.release();
  queueMicrotask(() => { // By then the view is on the page.
    rows.node.scrollTop = scrolled;
    (asked ? detail : rows.linkTo(chosen))?.focus({ preventScroll: true });
  });
  return view;
}

const query = () => String(new URLSearchParams({ q: words.value, state: state.value, repo: repo.value }));

export function forgetSessions() {
  chosen = words.value = "";
  rows.update([]);
  repo.length = 1;
  fill(detail);
}
