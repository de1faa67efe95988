import { Failure, reasonOf, signOut } from "./api.js";
import { showConnection } from "./connection.js";
import { fill, find, toast } from "./dom.js";
import { forgetDrafts } from "./drafts.js";
import { refreshAges } from "./format.js";
import { forgetInbox, inboxView, watchInbox } from "./inbox.js";
import { memoryView } from "./memory.js";
import { metricsView } from "./metrics.js";
import { forgetSessions, sessionsView } from "./sessions.js";

/** @type {Map<string, (signal: AbortSignal, argument: string) => HTMLElement>} */
const views = new Map([
  ["inbox", inboxView], ["sessions", sessionsView], ["metrics", metricsView], ["memory", memoryView],
]);
const main = find("main");

/** @type {Map<string, number>} how far down the reader was at each address */
const places = new Map();
let leaving = new AbortController();
let signedOut = false;

/** @param {string} part of an address, which may have been typed or cut short */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/**
 * Goes back to a place, also once a view that is still loading has grown that far, unless the reader moves first.
 * @param {number} top
 */
function returnTo(top) {
  const growth = new ResizeObserver(go);
  function go() {
    scrollTo(0, top);
    if (scrollY >= top - 1) growth.disconnect();
  }
  growth.observe(main);
  go();
  const { signal } = leaving;
  signal.addEventListener("abort", () => growth.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => growth.disconnect(), { signal, passive: true });
  }
}

/** Shows the view that the address names, as in #sessions/ID or #inbox/ID. */
function route() {
  const [asked, argument = ""] = location.hash.slice(1).split("/");
  const name = views.has(asked) ? asked : "inbox";
  leaving.abort();
  leaving = new AbortController();
  const view = signedOut ? undefined : views.get(name)?.(leaving.signal, decoded(argument));
  if (view?.parentNode !== main) fill(main, view);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
  }
}

/**
 * A tab that is no longer signed in shows nothing, and fills again if another tab signs in.
 * @param {unknown} [error] why the latest look at the inbox failed, if it did
 */
function noteAccess(error) {
  showConnection(error);
  const isRefused = error instanceof Failure && error.status === 401;
  if (isRefused === signedOut || (error && !isRefused)) return;
  signedOut = isRefused;
  route();
  if (signedOut) forgetAll();
}

function forgetAll() {
  forgetInbox();
  forgetSessions();
  fill(find("#toast"));
}

async function leave() {
  await signOut();
  forgetDrafts();
  location.reload();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", ({ oldURL, newURL }) => {
  places.set(oldURL, scrollY);
  route();
  main.focus({ preventScroll: true });
  returnTo(places.get(newURL) ?? 0);
});
find("#sign-out").addEventListener("click", () => leave().catch((e) => toast(`Not signed out: ${reasonOf(e)}.`)));
// Drafts go when another tab signs out, but wait out a sign-in that has merely lapsed.
addEventListener("storage", ({ newValue }) => newValue === null && forgetDrafts());
setInterval(refreshAges, 15_000);
route();
watchInbox(noteAccess);
