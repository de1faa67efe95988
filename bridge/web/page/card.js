import { content, haltNote, heading, whereToAnswer } from "./content.js";
import { code } from "./diff.js";
import { button, el, fill, isShifting, keyed, markShifting, toast } from "./dom.js";
import { sessionRoute } from "./format.js";
import { ReplyBox } from "./reply.js";
import { reportOf } from "./report.js";

/** @import { Card, Option, Receipt } from "./types.js" */

const undoSeconds = 5;

/** One card. Its reply box is never rebuilt, so no news of the card can lose what is typed there. */
export class CardView {
  card;
  node = el("article", { tabindex: "-1" });
  #drawn = "";
  #unfolded = false;
  #cancelTimer = 0;
  #box;
  #body = el("div", "body");
  #cancel = button("quiet", () => this.#toggleCancel());

  /**
   * @param {Card} card
   * @param {() => void} acted
   */
  constructor(card, acted) {
    this.card = card;
    this.#box = new ReplyBox(`cards/${card.id}`, { submit: () => this.#say("steer"), acted });
    this.#box.form.append(this.#cancel);
    this.node.id = `card-${card.id}`;
    fill(this.node, this.#body, card.kind !== "dialog" && this.#box.form, this.#box.problem);
  }

  /** @param {Card} card */
  update(card) {
    const json = JSON.stringify(card);
    if (json === this.#drawn) return;
    this.card = card;
    this.#drawn = json;
    this.#unfolded ||= this.#box.hasDraft() && !card.undecided && !this.#box.busy;
    if (!card.undecided) this.#stopCancelling();
    this.#draw();
  }

  settle() {
    this.#box.settle();
  }

  /** Shows all of it, at the top of the window. */
  reveal() {
    this.#unfolded ||= !this.card.undecided;
    this.#draw();
    this.node.scrollIntoView();
    this.node.focus({ preventScroll: true });
  }

  #draw() {
    const card = this.card;
    const isOpen = card.undecided;
    const full = isOpen || this.#unfolded;
    const hasResume = card.halts && card.kind !== "dialog";
    // A choice on an expired card corrects its default. Allow and Deny would only look like buttons.
    const choosing = full && (isOpen || card.status === "expired") && card.options.length > 0 && !card.dialog?.grants;
    const wordsAnswer = isOpen && (card.kind === "alert" || card.options.length === 0);
    this.node.className = `card ${card.kind} ${isOpen ? card.urgency : "closed"}`;
    this.node.ariaLabel = card.title;
    this.#box.prompt(wordsAnswer ? "Answer in your words" : "Steer in your words");
    this.#box.form.hidden = !full && !hasResume;
    this.#drawCancel();
    fill(this.#body,
      heading(card),
      ...(full ? content(card) : [card.summary && el("p", "summary brief", card.summary)]),
      isOpen && card.halted && el("p", "warning", haltNote(card)),
      card.report && reportOf(card.report),
      full && card.diff && code(card.diff, true),
      choosing && el("div", "options", ...card.options.map((o) => this.#option(o))),
      el("div", "state",
        ...card.state.map((line) => el("p", {}, line)),
        hasResume && !isOpen && el("p", {}, "The session is halted. Resume it, or write to it."),
        isOpen && card.dialog && el("p", "elsewhere", whereToAnswer(card))),
      !isOpen && el("div", "acts",
        hasResume && keyed(`${card.id}/resume`, button("act primary", () => this.#resume(), "Resume")),
        card.can_send_back && keyed(`${card.id}/back`, button("act", () => this.#sendBack(), "Send back")),
        this.#fold()));
  }

  /** @param {Option} option */
  #option({ key, label, consequence, halts }) {
    const recommended = key === this.card.recommend;
    const parts = [
      el("span", "label", label, recommended && el("span", "tag", "Recommended")),
      consequence && el("span", "consequence", consequence),
    ];
    if (this.card.kind === "dialog") return el("div", "choice", ...parts);
    const className = `option${recommended ? " recommended" : ""}${halts ? " halts" : ""}`;
    const choose = () => this.#say("answer", { option: key });
    return keyed(`${this.card.id}/option/${key}`, button(className, choose, ...parts));
  }

  #fold() {
    const toggle = () => {
      this.#unfolded = !this.#unfolded;
      this.#draw();
      this.node.focus();
    };
    const more = this.card.kind === "dialog" ? "Show more" : "Show more, or reply";
    return keyed(`${this.card.id}/fold`, button("link", toggle, this.#unfolded ? "Show less" : more));
  }

  /** An agent cannot be made to forget a cancel, so that is sent only after a time in which to undo it. */
  #toggleCancel() {
    if (isShifting(this.#cancel)) return; // It is a double click.
    markShifting(this.#cancel);
    if (this.#cancelTimer) return this.#stopCancelling();
    this.#cancelTimer = setTimeout(async () => {
      this.#stopCancelling();
      confirm(await this.#box.post(`cards/${this.card.id}/cancel`));
    }, undoSeconds * 1000);
    this.#drawCancel();
  }

  #stopCancelling() {
    clearTimeout(this.#cancelTimer);
    this.#cancelTimer = 0;
    this.#drawCancel();
  }

  #drawCancel() {
    const name = this.card.mail ? "Close card" : "Cancel card";
    this.#cancel.hidden = !this.card.undecided;
    this.#cancel.classList.toggle("undo", this.#cancelTimer !== 0);
    fill(this.#cancel, this.#cancelTimer ? `Undo: it closes within ${undoSeconds} s` : name);
  }

  #sendBack() {
    return this.#say("send-back", { objection: Boolean(this.card.report?.objection) });
  }

  async #resume() {
    /** @type {Receipt | undefined} */
    const receipt = await this.#box.postWithWords(`${sessionRoute(this.card.origin.session ?? "")}/resume`);
    confirm(receipt?.notice);
  }

  /**
   * Whatever is typed goes with it.
   * @param {"answer" | "steer" | "send-back"} verb
   * @param {Record<string, string | boolean>} [body]
   */
  async #say(verb, body) {
    this.#stopCancelling();
    const wasHalted = this.card.halted;
    /** @type {Card | undefined} */
    const card = await this.#box.postWithWords(`cards/${this.card.id}/${verb}`, body);
    confirm(card, ...(wasHalted && !card?.halted ? ["That has lifted the session’s halt."] : []));
  }
}

/**
 * @param {Card | undefined} card
 * @param {...string} more
 */
function confirm(card, ...more) {
  if (card) toast(`#${card.id} · ${[...card.state, ...more].join(" ")}`);
}
