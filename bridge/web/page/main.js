import { reasonOf, signOut } from "./api.js";
import { showConnection } from "./connection.js";
import { fill, find, toast } from "./dom.js";
import { refreshAges } from "./format.js";
import { inboxView, watchInbox } from "./inbox.js";
import { memoryView } from "./memory.js";
import { metricsView } from "./metrics.js";
import { sessionsView } from "./sessions.js";

/** @type {Map<string, (signal: AbortSignal, argument: string) => HTMLElement>} */
const views = new Map([["inbox", inboxView], ["sessions", sessionsView], ["metrics", metricsView], ["memory", memoryView]]);

let leaving = new AbortController();

/** Shows the view that the address names, as in #sessions/ID. */
function route() {
  const [asked, argument = ""] = location.hash.slice(1).split("/");
  const name = views.has(asked) ? asked : "inbox";
  leaving.abort();
  leaving = new AbortController();
  fill(find("main"), views.get(name)?.(leaving.signal, decodeURIComponent(argument)));
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
}

addEventListener("hashchange", () => {
  route();
  find("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});
find("#sign-out").addEventListener("click", () =>
  signOut().then(() => location.reload(), (error) => toast(`Not signed out: ${reasonOf(error)}.`)));
setInterval(refreshAges, 15_000);
watchInbox(showConnection);
route();
