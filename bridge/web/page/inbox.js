import { watch } from "./api.js";
import { CardView } from "./card.js";
import { showWaiting } from "./connection.js";
import { arrange, el, empty, fill, keepingFocus } from "./dom.js";
import { count } from "./format.js";

/** @import { Card, Inbox } from "./types.js" */

// These nodes outlive the view, so a reply that is half written survives a look at the sessions.
const open = el("div", "cards open");
const recent = el("div", "cards recent");
const note = el("div");
const recentHeading = el("h2", { class: "heading", hidden: "" }, "In the last day");
const unknown = el("div", "unless-live", empty("Waiting for beckon", "Until it replies, there is no telling what is open."));
const view = el("section", "inbox", el("h1", "unseen", "Inbox"), open, note, unknown, recentHeading, recent);

/** @type {Map<string, CardView>} */
const shown = new Map();
let refresh = () => {};
let shiftTimer = 0;

/** @param {(error?: unknown) => void} settled */
export function watchInbox(settled) {
  refresh = watch("inbox", { every: 1000, settled, changed: draw });
}

/** @param {AbortSignal} signal */
export function inboxView(signal) {
  document.addEventListener("keydown", step, { signal });
  return view;
}

/** @param {Inbox} inbox */
function draw(inbox) {
  const listed = new Set([...inbox.open, ...inbox.recent].map((card) => card.id));
  for (const [id, card] of shown) {
    if (!listed.has(id) && !card.hasDraft()) shown.delete(id);
  }
  const drafts = [...shown].filter(([id]) => !listed.has(id)).map(([, card]) => card.node);
  const places = new Map([...open.querySelectorAll(".option")].map((option) => [option, pageTop(option)]));
  const ids = [...open.children].map((node) => node.id);

  keepingFocus(() => {
    arrange(open, inbox.open.map(nodeOf));
    arrange(recent, [...drafts, ...inbox.recent.map(nodeOf)]);
  });
  const reordered = ids.some((id, i) => open.children[i] && open.children[i].id !== id);
  if (reordered || [...places].some(([option, top]) => option.isConnected && pageTop(option) !== top)) pauseClicks();

  const unlisted = inbox.waiting - inbox.open.length;
  fill(note,
    Boolean(inbox.missing) && el("p", "problem", inbox.missing),
    inbox.waiting === 0 && !inbox.missing && el("div", "if-live", empty("Nothing is waiting", "Cards appear here as soon as an agent needs you.")),
    unlisted > 0 && el("p", "more", `${count(unlisted, "more card")} will appear as these are answered.`));
  unknown.hidden = inbox.waiting > 0;
  recentHeading.hidden = recent.children.length === 0;
  showWaiting(inbox.waiting);
}

/** @param {Element} node */
const pageTop = (node) => Math.round(node.getBoundingClientRect().top + scrollY);

/** @param {Card} card */
function nodeOf(card) {
  const one = shown.get(card.id) ?? new CardView(card, () => refresh());
  shown.set(card.id, one);
  one.update(card);
  return one.node;
}

/** A click that was aimed at one card must not land on another that has just taken its place. */
function pauseClicks() {
  open.classList.add("shifting");
  clearTimeout(shiftTimer);
  shiftTimer = setTimeout(() => open.classList.remove("shifting"), 600);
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
