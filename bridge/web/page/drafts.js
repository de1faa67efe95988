// What is typed outlasts a reload. It is kept for this tab alone, and goes when the tab is closed or signed out.

/**
 * @typedef {{path: string, key: string, text: string, dropped?: string[]}} Unheard dropped names the acts since
 *
 * @typedef {object} Draft
 * @property {string} text
 * @property {Unheard} [unheard] the last act, until it is known what became of it
 */

/**
 * @param {string} owner the route of a card or a session, such as "cards/k7f2"
 * @returns {Draft}
 */
export const loadDraft = (owner) => JSON.parse(sessionStorage.getItem(owner) ?? '{"text":""}');

/**
 * @param {string} owner
 * @param {Draft} draft
 */
export function saveDraft(owner, draft) {
  if (draft.text === "" && !draft.unheard) sessionStorage.removeItem(owner);
  else sessionStorage.setItem(owner, JSON.stringify(draft));
}

/** The ids of the cards that have words waiting in their boxes. */
export const draftedCards = () =>
  Object.keys(sessionStorage)
    .filter((owner) => owner.startsWith("cards/") && loadDraft(owner).text.trim() !== "")
    .map((owner) => owner.slice("cards/".length));

export const forgetDrafts = () => sessionStorage.clear();
