import { arrange, el, fill, keepingFocus } from "./dom.js";
import { ago, capital, count, place, sessionLink } from "./format.js";

/** @import { Need, Session } from "./types.js" */

/** @type {Record<Need, [words: string, tone: string]>} from the most pressing */
const needs = {
  waiting: ["Waiting for you", "warn"],
  halted: ["Halted", "bad"],
  stuck: ["Still stuck", "bad"],
  error: ["Stopped on an error", "bad"],
  asks: ["Asked you", "warn"],
  failing: ["Left failing", "bad"],
};

/** @param {Session} session */
export function stateOf({ needs: need, state }) {
  if (!need) return el("span", `session-state ${state}`, capital(state));
  const [words, tone] = needs[need];
  return el("span", `session-state needs ${tone}`, words, state === "offline" && ", offline");
}

/**
 * @param {HTMLAnchorElement} link
 * @param {Session} session
 */
function drawRow(link, session) {
  link.href = sessionLink(session.id);
  link.dataset.key = `session/${session.id}`;
  link.title = session.task;
  fill(link,
    el("span", "meta",
      stateOf(session),
      session.open_cards > 0 && el("span", "urgency", count(session.open_cards, "card")),
      el("span", "when", ago(session.last_active))),
    el("span", "name", session.task || "No task yet"),
    el("span", "aside", place(session)));
  return link;
}

/** @param {Session} session */
function rank({ needs: need, state }) {
  const pressing = Object.keys(needs);
  return need ? pressing.indexOf(need) : pressing.length + Number(state === "ended");
}

/** A list in which mere activity moves no row, and nothing moves under the pointer. */
export class Rows {
  node = el("div", "session-list");
  /** @type {Map<string, {link: HTMLAnchorElement, drawn: string}>} */
  #rows = new Map();
  /** @type {Session[]} */
  #order = [];
  #pointedAt = false;

  constructor() {
    this.node.addEventListener("pointerenter", () => (this.#pointedAt = true));
    this.node.addEventListener("pointerleave", () => this.release());
  }

  /** Lets the rows take their places. */
  release() {
    this.#pointedAt = false;
    this.update(this.#order);
  }

  /** @param {Session[]} sessions */
  update(sessions) {
    const before = new Map(this.#order.map((session, i) => [session.id, i]));
    const ofNewcomer = this.#pointedAt ? before.size : -1;
    const was = (/** @type {Session} */ session) => before.get(session.id) ?? ofNewcomer;
    this.#order = sessions.toSorted((a, b) => (this.#pointedAt ? 0 : rank(a) - rank(b)) || was(a) - was(b));
    keepingFocus(() => {
      this.#rows = new Map(this.#order.map((session) => [session.id, this.#rowOf(session)]));
      arrange(this.node, [...this.#rows.values()].map((row) => row.link));
    });
  }

  /** @param {string} id */
  linkTo(id) {
    return this.#rows.get(id)?.link;
  }

  /** @param {string} chosen */
  mark(chosen) {
    for (const [id, { link }] of this.#rows) link.ariaCurrent = String(id === chosen);
  }

  /** @param {Session} session */
  #rowOf(session) {
    const row = this.#rows.get(session.id) ?? { link: el("a"), drawn: "" };
    const json = JSON.stringify(session);
    if (json !== row.drawn) drawRow(row.link, session);
    return { link: row.link, drawn: json };
  }
}
