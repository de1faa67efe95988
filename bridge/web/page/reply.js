import { Failure, post, reasonOf } from "./api.js";
import { el, fill, toast } from "./dom.js";
import { loadDraft, saveDraft } from "./drafts.js";

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The box of a card or a session, and the way out for all that the owner does there. It is never rebuilt. */
export class ReplyBox {
  #owner;
  #draft;
  #acted;
  #words = el("textarea", { rows: "1", enterkeyhint: "send" });
  busy = false;
  form = el("form", "reply", this.#words, el("button", {}, "Send"));
  problem = el("p", { class: "problem", role: "alert" });

  /**
   * @param {string} owner the route of the card or the session
   * @param {{submit: () => void, acted: () => void}} on submit is Send or Enter, and acted follows each request
   */
  constructor(owner, { submit, acted }) {
    this.#owner = owner;
    this.#acted = acted;
    this.#draft = loadDraft(owner);
    this.#words.value = this.#draft.text;
    this.#words.addEventListener("input", () => this.#save());
    this.#words.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.form.requestSubmit();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.hasDraft()) submit();
    });
  }

  hasDraft() {
    return this.#words.value.trim() !== "";
  }

  /** @param {string} words */
  prompt(words) {
    this.#words.placeholder = this.#words.ariaLabel = words;
  }

  /**
   * Is `post`, with what is typed. The box is emptied once that is stored.
   * @template T
   * @param {string} path
   * @param {Record<string, string | boolean>} [body]
   * @returns {Promise<T | undefined>}
   */
  async postWithWords(path, body = {}) {
    const text = this.#words.value.trimEnd();
    /** @type {T | undefined} */
    const reply = await this.post(path, { ...body, text });
    if (reply && this.#words.value.startsWith(text)) { // More may have been typed meanwhile.
      this.#words.value = this.#words.value.slice(text.length).trimStart();
      this.#save();
    }
    this.#acted();
    return reply;
  }

  /**
   * An act whose reply was lost keeps its key, so doing it again cannot do it twice.
   * @template T
   * @param {string} path
   * @param {Record<string, string | boolean>} [body]
   * @returns {Promise<T | undefined>} the reply, if the act was stored
   */
  async post(path, body = {}) {
    if (this.busy) return undefined;
    this.busy = true;
    fill(this.problem);
    const request = JSON.stringify([path, body]);
    const key = this.#draft.unheard?.request === request ? this.#draft.unheard.key : newKey();
    this.#draft.unheard = { request, key };
    this.#save();
    try {
      /** @type {T} */
      const reply = await post(path, body, key);
      delete this.#draft.unheard;
      return reply;
    } catch (error) {
      const isRefused = error instanceof Failure && error.status > 0;
      const words = isRefused
        ? `That was not used: ${reasonOf(error)}.`
        : "No reply came, so this may not have been sent. Try again: it cannot go twice.";
      fill(this.problem, words);
      toast(words); // The box may be about to move out of sight.
      return undefined;
    } finally {
      this.busy = false;
      this.#save();
      this.#acted();
    }
  }

  #save() {
    this.#draft.text = this.#words.value;
    saveDraft(this.#owner, this.#draft);
  }
}
