// An empty inbox must never be taken for "nothing is waiting" unless the server has just said so.

import { Failure, reasonOf } from "./api.js";
import { el, fill, find } from "./dom.js";
import { clock } from "./format.js";

/** @typedef {"connecting" | "live" | "lost"} Connection */

let heard = 0;
let waiting = 0;

/** @param {number} n */
export function showWaiting(n) {
  waiting = n;
}

/** @param {unknown} [error] why the latest look at the inbox failed, if it did */
export function showConnection(error) {
  if (!error) {
    heard = Date.now();
    return show("live", "Live");
  }
  const status = error instanceof Failure ? error.status : undefined;
  const unseen = `Cards may be waiting that are not shown here${heard ? `; this is how things stood at ${clock(heard)}` : ""}.`;
  if (status === 401) return show("lost", "Signed out", `${unseen} Run “beckon open” to sign in.`);
  if (status === 0) return show("lost", "Connection lost", `${unseen} Trying again.`);
  show("lost", "Not up to date", `${unseen} The cause: ${reasonOf(error)}.`);
}

/**
 * @param {Connection} state
 * @param {string} name
 * @param {string} [warning]
 */
function show(state, name, warning = "") {
  const live = state === "live";
  document.body.dataset.connection = state;
  document.title = live ? `${waiting ? `(${waiting}) ` : ""}beckon` : `${name} · beckon`;
  fill(find("#connection"), name);
  fill(find("#count"), live ? waiting > 0 && String(waiting) : "?");
  // A screen reader reads an alert again whenever it is rewritten.
  if (find("#lost").textContent !== (warning && `${name}. ${warning}`)) {
    fill(find("#lost"), warning && el("p", {}, el("strong", {}, `${name}. `), warning));
  }
}

// A tab that has slept shows old news until its next reply.
document.addEventListener("visibilitychange", () => {
  if (document.body.dataset.connection === "live" && Date.now() - heard > 10_000 && !document.hidden) show("connecting", "Connecting");
});
