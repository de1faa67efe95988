import { watch } from "./api.js";
import { button, el, fill, isShifting, keepingFocus, keyed, markShifting, toast } from "./dom.js";
import { showStale } from "./filters.js";
import { ago, cardLink, place, sessionLink, sessionRoute } from "./format.js";
import { ReplyBox } from "./reply.js";
import { stateOf } from "./rows.js";
import { Turns } from "./turns.js";

/** @import { Receipt, Session, Timeline, Turn } from "./types.js" */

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
  const control = button("", press);
  const pending = el("div", "pending");
  const box = new ReplyBox(route, {
    submit: () => say("tell"),
    acted() {
      refresh();
      acted();
    },
  });
  const turns = new Turns(sendBack);
  const controls = el("div", { class: "controls", hidden: "" }, box.form, box.problem, pending);
  box.form.append(control);

  /** @param {"tell" | "resume"} verb */
  async function say(verb) {
    confirm(await box.postWithWords(`${route}/${verb}`));
  }

  /** What is typed goes with it, but nothing that befalls the words may hold it up. */
  async function halt() {
    const path = `${route}/halt`;
    /** @type {Receipt | undefined} */
    const withWords = box.hasDraft() && !box.busy ? await box.postWithWords(path) : undefined;
    if (withWords) return confirm(withWords, "Your words wait until it is resumed.");
    confirm(await box.post(path), ...(box.hasDraft() ? ["The words in the box were not sent."] : []));
  }

  /**
   * It takes no words: the box is far from its button, and may hold half of another thought.
   * @param {Turn} turn
   */
  async function sendBack({ card, ended = "", report }) {
    if (!card) return confirm(await box.post(`${route}/send-back`, { ended }));
    confirm({ notice: await box.post(`cards/${card}/send-back`, { objection: Boolean(report?.objection) }) });
  }

  /** Halt and Resume share a place, so a second press must not undo the first. */
  function press() {
    const resumes = control.classList.contains("resume");
    if (!isShifting(control)) return resumes ? say("resume") : halt();
    if (resumes) markShifting(control); // One who hammers on Halt stays halted.
  }

  /** @param {boolean} isHalted */
  function drawControl(isHalted) {
    const name = isHalted ? "Resume" : "Halt";
    if (control.textContent === name) return;
    control.className = isHalted ? "resume primary" : "halt";
    if (control.textContent) markShifting(control);
    fill(control, name);
  }

  /** @param {Timeline} t */
  function draw(t) {
    const { session } = t;
    const hasEnded = session.state === "ended";
    fill(head, ...header(session));
    controls.hidden = false;
    if (t.continues_as) box.prompt("Tell the session that continues it");
    else box.prompt(hasEnded ? "Leave words for when it is resumed" : "Tell it something");
    control.hidden = hasEnded;
    drawControl(session.state === "halted");
    fill(pending,
      t.continues_as && el("p", "warn",
        keyed("continues", el("a", { href: sessionLink(t.continues_as) }, "Another session continues this one")),
        ". What you send from here goes to it, and lifts its halt."),
      ...t.open.map((card) => el("p", "warn",
        keyed(`open/${card.id}`, el("a", { href: cardLink(card.id) }, `Open card #${card.id}`)), `: ${card.title}`)),
      ...t.unread.map((line) => el("p", "aside", line)),
      t.grants.length > 0 && el("p", "grants",
        `Allowed for the rest of this session: ${t.grants.join("; ")}. `,
        keyed("revoke", button("link", async () => confirm(await box.post(`${route}/revoke`)), "Take back"))));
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

/**
 * @param {Receipt | undefined} receipt
 * @param {...string} more
 */
function confirm(receipt, ...more) {
  if (receipt?.notice) toast([...receipt.notice.state, ...more].join(" "));
}

/** @param {Session} session */
const header = (session) => [
  el("p", "meta", stateOf(session), el("span", "from", place(session)), el("span", "when", ago(session.last_active))),
  el("h2", {}, session.task || "No task yet"),
];
