import { Failure, post, reasonOf } from "./api.js";
import { code } from "./diff.js";
import { button, el, fill, toast } from "./dom.js";
import { ago, capital, place } from "./format.js";

/** @import { Card, Option } from "./types.js" */

/** One card. Its reply box is never rebuilt, so no news of the card can lose what is typed there. */
export class CardView {
  #card;
  #drawn = "";
  #acted;
  #busy = false;
  #unfolded = false;
  #body = el("div", "body");
  #words = el("textarea", { rows: "1", enterkeyhint: "send" });
  #cancel = button("quiet", () => this.#send("cancel"), "Cancel card");
  #form = el("form", "reply", this.#words, el("button", {}, "Send"), this.#cancel);
  #problem = el("p", { class: "problem", role: "alert" });
  node = el("article", { tabindex: "-1" }, this.#body, this.#form, this.#problem);

  /**
   * @param {Card} card
   * @param {() => void} acted
   */
  constructor(card, acted) {
    this.#card = card;
    this.#acted = acted;
    this.node.id = `card-${card.id}`;
    if (card.kind === "dialog") this.#form.remove();
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = this.#words.value;
      if (this.hasDraft() && (await this.#send("steer", { text })) && this.#words.value === text) this.#words.value = "";
    });
    this.#words.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#form.requestSubmit();
    });
  }

  hasDraft() {
    return this.#words.value.trim() !== "";
  }

  /** @param {Card} card */
  update(card) {
    const json = JSON.stringify(card);
    if (json === this.#drawn) return;
    this.#card = card;
    this.#drawn = json;
    this.#unfolded ||= this.hasDraft() && !card.undecided && !this.#busy;
    this.#draw();
  }

  #draw() {
    const card = this.#card;
    const isOpen = card.undecided;
    const full = isOpen || this.#unfolded;
    // A choice on an expired card corrects its default. Allow and Deny would only look like buttons.
    const choosing = full && (isOpen || card.status === "expired") && card.options.length > 0 && !card.dialog?.grants;
    const prompt = isOpen && (card.kind === "alert" || card.options.length === 0) ? "Answer in your words" : "Steer in your words";
    this.node.className = `card ${card.kind} ${isOpen ? card.urgency : "closed"}`;
    this.node.ariaLabel = card.title;
    this.#words.placeholder = this.#words.ariaLabel = prompt;
    this.#form.hidden = !full;
    this.#cancel.hidden = !isOpen;
    fill(this.#body,
      heading(card),
      ...(full ? content(card) : []),
      choosing && el("div", "options", ...card.options.map((o) => this.#option(o))),
      el("div", "state",
        ...card.state.map((line) => el("p", {}, line)),
        isOpen && card.kind === "dialog" && el("p", "elsewhere", "The agent is waiting. A dialog is answered only in its own prompt or in the DM."),
        !isOpen && this.#fold()));
  }

  /** @param {Option} option */
  #option({ key, label, consequence, halts }) {
    const card = this.#card;
    const recommended = key === card.recommend;
    const parts = [el("span", "label", label, recommended && el("span", "tag", "Recommended")), consequence && el("span", "consequence", consequence)];
    if (card.kind === "dialog") return el("div", "choice", ...parts);
    const node = button(`option${recommended ? " recommended" : ""}${halts ? " halts" : ""}`, () => this.#send("answer", { option: key }), ...parts);
    node.dataset.key = `${card.id}/option/${key}`;
    return node;
  }

  #fold() {
    const node = button("link", () => {
      this.#unfolded = !this.#unfolded;
      this.#draw();
      this.node.focus();
    }, this.#unfolded ? "Show less" : this.#card.kind === "dialog" ? "Show more" : "Show more, or reply");
    node.dataset.key = `${this.#card.id}/fold`;
    return node;
  }

  /**
   * @param {"answer" | "steer" | "cancel"} verb
   * @param {Record<string, string>} [body]
   * @returns {Promise<boolean>} whether it was stored
   */
  async #send(verb, body) {
    if (this.#busy) return false;
    this.#busy = true;
    fill(this.#problem);
    try {
      /** @type {Card} */
      const card = await post(`cards/${this.#card.id}/${verb}`, body);
      toast(`#${card.id} · ${card.state.join(" ")}`);
      return true;
    } catch (error) {
      const unheard = error instanceof Failure && error.status === 0;
      const words = unheard ? "No reply came, so this may not have been sent. Check the card once the page is live." : `That was not used: ${reasonOf(error)}.`;
      fill(this.#problem, words);
      toast(words); // The card may be about to move out of sight.
      return false;
    } finally {
      this.#busy = false;
      this.#acted();
    }
  }
}

/** @param {Card} card */
function heading({ id, kind, status, urgency, origin, title, created, closed }) {
  const from = place(origin);
  return el("div", "head",
    el("p", "meta",
      el("span", "kind", capital(kind)),
      status === "open" && (urgency === "high" || urgency === "critical") && el("span", "urgency", capital(urgency)),
      origin.session ? el("a", { class: "from", href: `#sessions/${encodeURIComponent(origin.session)}`, "data-key": `${id}/session` }, from || "Session") : el("span", "from", from),
      el("span", "when", ago(closed ?? created), el("code", {}, `#${id}`))),
    el("h2", {}, title));
}

/** @param {Card} card */
function content({ origin, summary, facts, dialog, diff }) {
  return [
    origin.task && el("p", "task", `Task: ${origin.task}`),
    summary && el("p", "summary", summary),
    facts && el("ul", "facts", ...facts.map((fact) => el("li", {}, fact))),
    dialog?.detail && code(dialog.detail),
    dialog?.cut && el("p", "warning", "This was cut short, and allowing it allows all of it. The agent’s terminal shows the rest."),
    dialog?.secret_file && el("p", "warning", "Values of a file meant for secrets are shown only in the agent’s terminal."),
    dialog?.masked && el("p", "warning", "Parts were masked because they look like secrets or are invisible. The agent’s terminal shows all."),
    diff && code(diff, true),
  ];
}
