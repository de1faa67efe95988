import { post, watch } from "./api.js";
import { CardView } from "./card.js";
import { showWaiting } from "./connection.js";
import { arrange, el, empty, fill, keepingFocus, toast } from "./dom.js";
import { draftedCards } from "./drafts.js";
import { count } from "./format.js";
import { drawRow } from "./rows.js";

/** @import { Card, Inbox, Session } from "./types.js" */

// These nodes outlive the view, so the reader's place survives a look at the sessions.
const open = el("div", "cards open");
const recent = el("div", "cards recent");
const note = el("div");
const needy = el("div", "session-list");
const needySection = el("div", { class: "needy", hidden: "" }, el("h2", "heading", "Sessions that need you"), needy);
const recentHeading = el("h2", { class: "heading", hidden: "" }, "In the last day");
const unknown = el("div", "unless-live",
  empty("Waiting for beckon", "Until it replies, there is no telling what is open."));
const view = el("section", "inbox",
  el("h1", "unseen", "Inbox"), open, needySection, note, unknown, recentHeading, recent);

/** @type {Map<string, CardView>} */
const shown = new Map();
/** The card that the address names, and whether the window has yet to go to it. */
let target = { id: "", due: false };
let refreshCards = () => {};
let refreshSessions = () => {};
let shiftTimer = 0;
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
  refreshSessions = watch(() => "sessions?state=needs", { every: 3000, signal, changed: drawNeedy, settled() {} });
  if (id) {
    queueMicrotask(() => shown.get(id)?.reveal());
    refreshCards();
  }
  return view;
}

export function forgetInbox() {
  shown.clear();
  for (const node of [open, recent, note, needy]) fill(node);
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
  showWaiting(inbox.waiting);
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
  const withNoCard = sessions.filter((session) => session.open_cards === 0);
  guardingClicks(() => {
    fill(needy, ...withNoCard.map((session) => drawRow(el("a"), session)));
    needySection.hidden = withNoCard.length === 0;
  });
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
  const places = new Map([...view.querySelectorAll(".option, .act")].map((control) => [control, pageTop(control)]));
  const ids = [...open.children].map((node) => node.id);
  keepingFocus(redraw);
  const reordered = ids.some((id, i) => open.children[i] && open.children[i].id !== id);
  const moved = [...places].some(([control, top]) => control.isConnected && pageTop(control) !== top);
  if (!reordered && !moved) return;
  view.classList.add("shifting");
  clearTimeout(shiftTimer);
  shiftTimer = setTimeout(() => view.classList.remove("shifting"), 600);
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
 * J and K go to the next and the previous card.
 * @param {KeyboardEvent} event
 */
function step(event) {
  const by = { j: 1, k: -1 }[event.key];
  if (!by || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLTextAreaElement) return;
  const cards = [...view.querySelectorAll("article")];
  cards[Math.max(0, cards.findIndex((card) => card.contains(document.activeElement)) + by)]?.focus();
}
