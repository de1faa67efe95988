import { watch } from "./api.js";
import { button, el, fill, keepingFocus, keyed, toast } from "./dom.js";
import { showStale } from "./filters.js";
import { ago, cardLink, place, sessionLink, sessionRoute } from "./format.js";
import { ReplyBox } from "./reply.js";
import { stateOf } from "./rows.js";
import { Turns } from "./turns.js";

/** @import { Card, Receipt, Session, Timeline, Turn } from "./types.js" */

/**
 * One session: what it needs, the box in which to tell it something, and its turns.
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {() => void} acted
 */
export function sessionStory(signal, id, acted) {
  const route = sessionRoute(id);
  const problem = el("p", "problem");
  const head = el("div", "head");
  const control = el("span");
  const pending = el("div", "pending");
  const box = new ReplyBox(route, {
    submit: () => command("tell"),
    acted() {
      refresh();
      acted();
    },
  });
  const turns = new Turns(sendBack);
  const controls = el("div", { class: "controls", hidden: "" }, box.form, box.problem, pending);
  box.form.append(control);

  /** @param {"tell" | "halt" | "resume" | "revoke"} verb */
  async function command(verb) {
    const path = `${route}/${verb}`;
    /** @type {Receipt | undefined} */
    const receipt = await (verb === "tell" || verb === "resume" ? box.postWithWords(path) : box.post(path));
    if (receipt?.notice) toast(receipt.notice.state.join(" "));
  }

  /** @param {Turn} turn */
  async function sendBack({ card: cardID, report }) {
    /** @type {Card | undefined} */
    const card = await box.postWithWords(`cards/${cardID}/send-back`, { objection: Boolean(report?.objection) });
    if (card) toast(card.state.join(" "));
  }

  /** @param {Timeline} t */
  function draw(t) {
    const { session } = t;
    const hasEnded = session.state === "ended";
    fill(head, ...header(session));
    controls.hidden = false;
    if (t.continues_as) box.prompt("Tell the session that continues it");
    else box.prompt(hasEnded ? "Leave words for when it is resumed" : "Tell it something");
    if (control.dataset.state !== session.state) { // A button that is replaced in mid-click takes no click.
      control.dataset.state = session.state;
      fill(control, !hasEnded && keyed("halt", session.state === "halted"
        ? button("resume primary", () => command("resume"), "Resume")
        : button("halt", () => command("halt"), "Halt")));
    }
    fill(pending,
      t.continues_as && el("p", "warn",
        keyed("continues", el("a", { href: sessionLink(t.continues_as) }, "Another session continues this one")),
        ". What you send from here goes to it, and lifts its halt."),
      ...t.open.map((card) => el("p", "warn",
        keyed(`open/${card.id}`, el("a", { href: cardLink(card.id) }, `Open card #${card.id}`)), `: ${card.title}`)),
      ...t.unread.map((line) => el("p", "aside", line)),
      t.grants.length > 0 && el("p", "grants",
        `Allowed for the rest of this session: ${t.grants.join("; ")}. `,
        keyed("revoke", button("link", () => command("revoke"), "Take back"))));
    turns.update(t);
  }

  const refresh = watch(() => route, {
    every: 2000, signal,
    settled(error) {
      showStale(problem, error);
      if (!error) box.settle();
    },
    changed: (/** @type {Timeline} */ t) => keepingFocus(() => draw(t)),
  });
  return [el("a", { class: "back", href: "#sessions" }, "← All sessions"), problem, head, controls, turns.node];
}

/** @param {Session} session */
const header = (session) => [
  el("p", "meta", stateOf(session), el("span", "from", place(session)), el("span", "when", ago(session.last_active))),
  el("h2", {}, session.task || "No task yet"),
];
