import { Failure, post, reasonOf } from "./api.js";
import { el, fill, toast } from "./dom.js";
import { loadDraft, saveDraft } from "./drafts.js";

/** @import { Unheard } from "./drafts.js" */

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The acts that have a name, by the end of their route. The others are only words. */
const names = new Map([
  ["halt", "Halt"], ["resume", "Resume"], ["revoke", "Take back"],
  ["cancel", "Cancel"], ["send-back", "Send back"], ["answer", "Your choice"],
]);

/** @param {string} path */
const nameOf = (path) => names.get(path.slice(path.lastIndexOf("/") + 1));

/** The box of a card or a session, and the way out for all that the owner does there. It is never rebuilt. */
export class ReplyBox {
  #owner;
  #draft;
  #acted;
  #words = el("textarea", { rows: "1", enterkeyhint: "send" });
  /** @type {Set<string>} the paths of the acts that are on their way, one after another */
  #going = new Set();
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** @type {Promise<string> | undefined} */
  #settling;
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

  get busy() {
    return this.#going.size > 0;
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
    if (!this.busy) return this.post(path, { ...body, text: this.#words.value.trimEnd() });
    // The words in the box may be the very ones that are on their way.
    const isDoubleClick = this.#going.has(path) && this.#draft.unheard?.text === this.#words.value.trimEnd();
    if (!isDoubleClick) this.#say("That was not sent, since the one before was still on its way. Try again.");
    return undefined;
  }

  /**
   * Sends an act once those before it are done.
   * @template T
   * @param {string} path
   * @param {Record<string, string | boolean>} [body]
   * @returns {Promise<T | undefined>} the reply, if the act was stored
   */
  async post(path, body = {}) {
    if (this.#going.has(path)) return undefined; // It is a double click.
    this.#going.add(path);
    /** @type {Promise<T | undefined>} */
    const sending = this.#last.then(() => this.#send(path, body));
    this.#last = sending.catch(() => {}); // Its own caller gets the error.
    try {
      return await sending;
    } finally {
      this.#going.delete(path);
      this.#acted();
    }
  }

  /** Finds out what became of an act whose reply was lost. It is called whenever beckon is known to reply. */
  settle() {
    if (!this.busy) this.#settleOnce();
  }

  /**
   * @template T
   * @param {string} path
   * @param {Record<string, string | boolean>} body
   * @returns {Promise<T | undefined>}
   */
  async #send(path, body) {
    const text = String(body.text ?? "");
    const delivered = await this.#settleOnce();
    if (this.#draft.unheard) return this.#drop(path, this.#draft.unheard);
    if (delivered && text) return this.#say(`“${delivered}” had been sent already, so nothing more was.`);
    fill(this.problem);
    const key = newKey();
    this.#draft.unheard = { path, key, text };
    this.#save();
    try {
      /** @type {T} */
      const reply = await post(path, body, key);
      this.#heard(text);
      return reply;
    } catch (error) {
      const isRefused = error instanceof Failure && error.status > 0;
      const what = (nameOf(path) ?? "it").replace("Your", "your");
      if (!isRefused) return this.#say(`No reply came. Once beckon replies, this will say whether ${what} was sent.`);
      this.#heard("");
      return this.#say(`That was not used: ${reasonOf(error)}.`);
    }
  }

  /**
   * Gives up an act, since the fate of the one before is unknown. It is named again when that is told.
   * @param {string} path
   * @param {Unheard} before
   */
  #drop(path, before) {
    const name = nameOf(path);
    if (name && path !== before.path) before.dropped = [...new Set(before.dropped).add(name)];
    this.#save();
    return this.#say(`${name ?? "That"} was not sent, since beckon does not reply.`);
  }

  #settleOnce() {
    this.#settling ??= this.#askFate().finally(() => (this.#settling = undefined));
    return this.#settling;
  }

  /** @returns {Promise<string>} the words that turn out to have been sent */
  async #askFate() {
    if (!this.#draft.unheard) return "";
    const { path, key, text, dropped = [] } = this.#draft.unheard;
    /** @type {{stored: boolean} | undefined} */
    const fate = await post("settle", { route: `/api/${decodeURIComponent(path)}`, key }).catch(() => undefined);
    if (!fate) return ""; // The next look asks again.
    const delivered = fate.stored ? text : "";
    this.#heard(delivered);
    const what = [nameOf(path), text && `“${text}”`].filter(Boolean).join(" with ");
    const lost = fate.stored ? dropped : [what, ...dropped];
    this.#say([
      fate.stored && `${what} was sent, though no reply came.`,
      ...lost.map((name) => `${name} was not sent.`),
      lost.length > 0 && "Try again.",
    ].filter(Boolean).join(" "));
    return delivered;
  }

  /** @param {string} delivered the words to take out of the box. More may have been typed meanwhile. */
  #heard(delivered) {
    delete this.#draft.unheard;
    if (delivered && this.#words.value.startsWith(delivered)) {
      this.#words.value = this.#words.value.slice(delivered.length).trimStart();
    }
    this.#save();
  }

  /**
   * @param {string} words
   * @returns {undefined}
   */
  #say(words) {
    fill(this.problem, words);
    toast(words); // The box may be about to move out of sight.
  }

  #save() {
    this.#draft.text = this.#words.value;
    saveDraft(this.#owner, this.#draft);
  }
}
