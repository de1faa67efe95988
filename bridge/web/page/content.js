// The parts of a card that only show it.

import { code } from "./diff.js";
import { el } from "./dom.js";
import { ago, capital, exactClock, place, sessionLink } from "./format.js";

/** @import { Card, Prompt } from "./types.js" */

/** @param {Card} card */
export function heading(card) {
  const { id, kind, status, urgency, origin } = card;
  const from = place({ ...origin, place: card.place });
  const isUrgent = status === "open" && (urgency === "high" || urgency === "critical");
  return el("div", "head",
    el("p", "meta",
      el("span", "kind", capital(kind)),
      isUrgent && el("span", "urgency", capital(urgency)),
      origin.session
        ? el("a", { class: "from", href: sessionLink(origin.session), "data-key": `${id}/session` }, from || "Session")
        : el("span", "from", from),
      el("span", "when", ago(card.closed ?? card.created), el("code", {}, `#${id}`))),
    el("h2", {}, card.title));
}

/** @param {Card} card */
export function content({ origin, summary, facts, dialog, file }) {
  return [
    origin.task && el("p", "task", `Task: ${origin.task}`),
    summary && el("p", "summary", summary),
    facts && el("ul", "facts", ...facts.map((fact) => el("li", {}, fact))),
    dialog?.detail && code(dialog.detail),
    ...(dialog ? warnings(dialog) : []).map((words) => words && el("p", "warning", words)),
    file && el("p", "aside", `It has a file, which only a chat can show: ${file.name}`),
  ];
}

/** @param {Prompt} prompt */
const warnings = ({ cut, secret_file: secretFile, masked }) => [
  cut && "This was cut short, and allowing it allows all of it. The agent’s terminal shows the rest.",
  secretFile && "Values of a file meant for secrets are shown only in the agent’s terminal.",
  masked && "Parts were masked because they look like secrets or are invisible. The agent’s terminal shows all.",
];

/** @param {Card} card an open one, whose session is halted */
export function haltNote({ kind, options }) {
  if (kind === "dialog") return "Its session is halted.";
  const halting = options.find((option) => option.halts);
  return `Its session is halted. Any answer${halting ? ` but ${halting.label}` : ""} resumes it.`;
}

/**
 * While a hook holds the call, as the guard does in some clients, the agent shows no prompt of its own.
 * @param {Card} card
 */
export function whereToAnswer({ dialog, no_chat: noChat }) {
  if (!dialog?.until) {
    return `The agent is waiting. A dialog is answered only in its own prompt${noChat ? "" : " or in the DM"}.`;
  }
  const waits = `The agent waits until ${exactClock(dialog.until)} for an answer from`;
  return `${waits} ${noChat ? "a chat, but none is paired" : "the DM"}. The page cannot give one.`;
}
