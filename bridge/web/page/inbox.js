import { post, watch } from "./api.js";
import { CardView } from "./card.js";
import { showWaiting } from "./connection.js";
import { arrange, el, empty, fill, keepingFocus, markShifting, toast } from "./dom.js";
import { draftedCards } from "./drafts.js";
import { count } from "./format.js";
import { Rows } from "./rows.js";

/** @import { Card, Inbox, Session } from "./types.js" */

// These nodes outlive the view, so the reader's place survives a look at the sessions.
const open = el("div", "cards open");
const recent = el("div", "cards recent");
const note = el("div");
const needy = new Rows();
const needySection = el("div", { class: "needy", hidden: "" },
  el("h2", "heading", "Sessions that need you"), needy.node);
const earlier = el("p", "more");
const recentHeading = el("h2", { class: "heading", hidden: "" }, "In the last day");
const unknown = el("div", "unless-live",
  empty("Waiting for beckon", "Until it replies, there is no telling what is open."));
const view = el("section", "inbox",
  el("h1", "unseen", "Inbox"), open, needySection, note, unknown, recentHeading, recent, earlier);

/** @type {Map<string, CardView>} */
const shown = new Map();
/** The card that the address names, and whether the window has yet to go to it. */
let target = { id: "", due: false };
let refreshCards = () => {};
let refreshSessions = () => {};
/** What needs the owner. A session that has an open card is counted by that. */
const waiting = { cards: 0, sessions: 0 };
/** @type {{card: Element, at: number} | undefined} where the focused card stood among the open ones, until it closed */
let vacated;
/** When the owner last used the pointer or a key here. */
let touched = 0;

/** @param {(error?: unknown) => void} settled */
export function watchInbox(settled) {
  // A card that has a draft is asked for by name, so that it is never left showing an old state.
  const path = () => `inbox?${new URLSearchParams({ also: [target.id, ...draftedCards()].join(",") })}`;
  refreshCards = watch(path, {
    every: 1000,
    changed: draw,
    settled(error) {
      settled(error);
      if (error) return;
      for (const card of shown.values()) card.settle();
      reportSeen();
    },
  });
  refreshSessions = watch(() => "sessions?state=needs", { every: 3000, changed: drawNeedy, settled() {} });
  for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
    addEventListener(type, () => (touched = Date.now()), { passive: true });
  }
}

/**
 * @param {AbortSignal} signal
 * @param {string} id of the card to go to, if any
 */
export function inboxView(signal, id) {
  target = { id, due: id !== "" };
  signal.addEventListener("abort", () => (target = { id: "", due: false }));
  document.addEventListener("keydown", step, { signal });
  needy.release();
  refreshSessions();
  if (id) {
    queueMicrotask(() => shown.get(id)?.reveal());
    refreshCards();
  }
  return view;
}

export function forgetInbox() {
  shown.clear();
  for (const node of [open, recent, note, earlier]) fill(node);
  needy.update([]);
  needySection.hidden = recentHeading.hidden = true;
}

/** @param {Inbox} inbox */
function draw(inbox) {
  const also = inbox.also ?? [];
  const listed = new Set([...inbox.open, ...also, ...inbox.recent].map((card) => card.id));
  for (const id of shown.keys()) {
    if (!listed.has(id)) shown.delete(id);
  }
  const unlisted = inbox.waiting - inbox.open.length;
  const isClear = inbox.waiting === 0 && !inbox.missing;
  const at = [...open.children].findIndex((card) => card.contains(document.activeElement));
  const focused = open.children[at];
  guardingClicks(() => {
    arrange(open, [...inbox.open, ...also.filter((card) => card.undecided)].map(nodeOf));
    arrange(recent, [...also.filter((card) => !card.undecided), ...inbox.recent].map(nodeOf));
    fill(note,
      Boolean(inbox.missing) && el("p", "problem", inbox.missing),
      isClear && el("div", "if-live", empty("Nothing is waiting", "Cards appear here as soon as an agent needs you.")),
      unlisted > 0 && el("p", "more", `${count(unlisted, "more card")} will appear as these are answered.`));
    unknown.hidden = inbox.waiting > 0;
    recentHeading.hidden = recent.children.length === 0;
  });
  if (focused && focused.parentNode !== open) vacated = { card: focused, at };
  fill(earlier, ...(inbox.earlier
    ? [`Not listed: ${count(inbox.earlier, "earlier card")}. `, el("a", { href: "#sessions" }, "See the sessions")]
    : []));
  waiting.cards = inbox.waiting;
  showWaiting(waiting.cards + waiting.sessions);
  if (target.due) goToTarget();
}

function goToTarget() {
  target.due = false;
  const card = shown.get(target.id);
  if (card) card.reveal();
  else toast(`There is no card #${target.id}. It may have been pruned.`);
}

/** @param {Session[]} sessions */
function drawNeedy(sessions) {
  const listed = sessions.filter((session) => session.open_cards === 0 || session.needs === "halted");
  guardingClicks(() => {
    needy.update(listed);
    needySection.hidden = listed.length === 0;
  });
  waiting.sessions = sessions.filter((session) => session.open_cards === 0).length;
  showWaiting(waiting.cards + waiting.sessions);
}

/** @param {Card} card */
function nodeOf(card) {
  const acted = () => {
    refreshCards();
    refreshSessions();
  };
  const one = shown.get(card.id) ?? new CardView(card, acted);
  shown.set(card.id, one);
  one.update(card);
  return one.node;
}

/** @param {Element} node */
const pageTop = (node) => Math.round(node.getBoundingClientRect().top + scrollY);

/**
 * A click that was aimed at one card must not land on another that has just taken its place.
 * @param {() => void} redraw
 */
function guardingClicks(redraw) {
  const controls = [...view.querySelectorAll(".option, .act, .needy a")];
  const places = new Map(controls.map((control) => [control, pageTop(control)]));
  const ids = [...open.children].map((node) => node.id);
  keepingFocus(redraw);
  const reordered = ids.some((id, i) => open.children[i] && open.children[i].id !== id);
  const moved = [...places].some(([control, top]) => control.isConnected && pageTop(control) !== top);
  if (reordered || moved) markShifting(view);
}

/** A card that was before the owner must not expire as one that they were never told of. A window proves no owner. */
function reportSeen() {
  if (!document.hasFocus() || Date.now() - touched > 5000) return;
  for (const { card, node } of shown.values()) {
    if (!card.unseen || !node.isConnected) continue;
    const { top, bottom } = node.getBoundingClientRect();
    if (top < innerHeight && bottom > 0) post(`cards/${card.id}/seen`).catch(() => {}); // The next look tries again.
  }
}

/**
 * J and K go to the next and the previous card. From one that has just closed, they go on from where it stood.
 * @param {KeyboardEvent} event
 */
function step(event) {
  const by = { j: 1, k: -1 }[event.key];
  if (!by || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLTextAreaElement) return;
  const cards = [...view.querySelectorAll("article")];
  let next = cards.findIndex((card) => card.contains(document.activeElement)) + by;
  if (vacated?.card.contains(document.activeElement) && open.children.length > 0) {
    next = Math.min(by > 0 ? vacated.at : vacated.at - 1, open.children.length - 1);
  }
  vacated = undefined;
  cards[Math.max(0, next)]?.focus();
}
