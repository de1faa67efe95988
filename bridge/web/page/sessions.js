import { reasonOf, watch } from "./api.js";
import { el, empty, fill, keepingFocus } from "./dom.js";
import { ago, capital, count, place } from "./format.js";
import { timeline } from "./timeline.js";

/** @import { Session, Timeline } from "./types.js" */

const every = 2000;

/**
 * @param {AbortSignal} signal
 * @param {string} chosen a session's id. Without one, a wide screen shows the first.
 */
export function sessionsView(signal, chosen) {
  const list = el("div", "session-list");
  const detail = el("div", "session");
  const problem = el("p", "problem");
  const view = el("section", `sessions${chosen ? " chosen" : ""}`, el("h1", "unseen", "Sessions"), problem, list, detail);

  function follow() {
    const missing = el("p", "problem");
    const story = el("div");
    /** @type {Set<string>} */
    const unfolded = new Set();
    fill(detail, el("a", { class: "back", href: "#sessions" }, "← All sessions"), missing, story);
    watch(`sessions/${encodeURIComponent(chosen)}`, {
      every, signal,
      settled: (error) => report(missing, error),
      changed: (/** @type {Timeline} */ t) => keepingFocus(() => fill(story, header(t.session), ...timeline(t, unfolded))),
    });
  }

  if (chosen) follow();
  watch("sessions", {
    every, signal,
    settled: (error) => report(problem, error),
    changed(/** @type {Session[]} */ all) {
      if (!chosen && all.length > 0) {
        chosen = all[0].id;
        follow();
      }
      view.classList.toggle("none", !chosen);
      keepingFocus(() => fill(list, ...all.map((session) => row(session, session.id === chosen)),
        all.length === 0 && empty("No sessions yet", "One appears when an agent that has beckon’s hooks starts.")));
    },
  });
  return view;
}

/**
 * @param {HTMLElement} node
 * @param {unknown} error
 */
const report = (node, error) => fill(node, Boolean(error) && `This could not be brought up to date: ${reasonOf(error)}.`);

/** @param {Session} session */
const state = (session) => el("span", `session-state ${session.state}`, capital(session.state));

/**
 * @param {Session} session
 * @param {boolean} current
 */
function row(session, current) {
  return el("a", { href: `#sessions/${encodeURIComponent(session.id)}`, "aria-current": String(current), "data-key": `session/${session.id}` },
    el("span", "meta", state(session), session.open_cards > 0 && el("span", "urgency", count(session.open_cards, "card")), el("span", "when", ago(session.last_active))),
    el("span", "name", session.task || "No task yet"),
    el("span", "meta", place(session)));
}

/** @param {Session} session */
function header(session) {
  return el("div", "head",
    el("p", "meta", state(session), el("span", "from", place(session)), el("span", "when", ago(session.last_active))),
    el("h2", {}, session.task || "No task yet"));
}
