import { arrange, button, el, empty, fill, keyed } from "./dom.js";
import { clock, count, day, span } from "./format.js";
import { reportOf } from "./report.js";
import { episode, rows, strip } from "./timeline.js";

/** @import { Episode, Moment, Timeline, Turn } from "./types.js" */

/** @typedef {{turn?: Turn, events: Moment[], episodes: Episode[]}} Part with no turn, it came before them all */

/** @type {Map<string, boolean>} what the reader has opened or closed. It outlives the view, as their place does. */
const folds = new Map();

/** A session's turns, the latest first. One that has no news is not redrawn, so text in it can be selected. */
export class Turns {
  #glance = el("div");
  #list = el("div", "turns");
  #note = el("div");
  node = el("div", {}, this.#glance, this.#list, this.#note);
  /** @type {Map<string, HTMLElement>} by what each shows */
  #drawn = new Map();
  #sendBack;

  /** @param {(turn: Turn) => void} sendBack */
  constructor(sendBack) {
    this.#sendBack = sendBack;
  }

  /** @param {Timeline} t */
  update(t) {
    const parts = partsOf(t).reverse();
    this.#drawn = new Map(parts.map((part) => {
      const json = JSON.stringify(part);
      return [json, this.#drawn.get(json) ?? this.#draw(part)];
    }));
    arrange(this.#list, [...this.#drawn.values()]);
    fill(this.#glance, t.events.some((e) => e.kind === "step") && strip(t.events, t.episodes));
    const { machine } = t.session;
    fill(this.#note,
      parts.length === 0 && empty("No turn is recorded here", "Each appears with its request, answer and report."),
      machine && el("p", "more", `These are the turns that ${machine} has reported. Requests and steps stay there.`),
      t.cut_turns && el("p", "more", "Earlier turns are left out."),
      t.cut && el("p", "more", "Earlier steps are left out."));
  }

  /** @param {Part} part */
  #draw({ turn, events, episodes }) {
    const key = `turn/${turn?.began}`;
    const steps = events.filter((e) => e.kind === "step");
    const failed = steps.filter((e) => e.failed).length;
    const summary = keyed(key, el("summary", {},
      steps.length > 0 ? `Timeline: ${count(steps.length, "step")}` : "Timeline",
      failed > 0 && el("span", "fault", `${failed} failed`)));
    const details = el("details", {}, summary, el("ol", "timeline", ...rows(events, folds)));
    details.open = folds.get(key) ?? (!turn || turn.state === "running");
    summary.addEventListener("click", () => folds.set(key, !details.open));
    return el("section", "panel chapter",
      ...(turn ? request(turn) : [el("p", "meta", "With no turn on record")]),
      ...episodes.map(episode),
      ...(turn ? this.#outcome(turn) : []),
      events.length > 0 && details);
  }

  /** @param {Turn} turn */
  #outcome(turn) {
    const sendBack = button("act", () => this.#sendBack(turn), "Send back");
    return [
      turn.error && el("p", "problem", turn.error),
      turn.answer && titled("The agent answered", foldable(`answer/${turn.began}`, turn.answer)),
      turn.report && titled(turn.state === "running" ? "beckon has seen so far" : "beckon saw", reportOf(turn.report)),
      ...(turn.since ?? []).map((line) => el("p", "aside", line)),
      turn.can_send_back && el("div", "acts", keyed(`back/${turn.began}`, sendBack)),
    ];
  }
}

/**
 * Gives each event and episode to the turn in which it began.
 * @param {Timeline} t
 * @returns {Part[]}
 */
function partsOf({ turns, events, episodes }) {
  /** @type {Part[]} */
  const parts = [undefined, ...turns].map((turn) => ({ turn, events: [], episodes: [] }));
  const partAt = (/** @type {string} */ moment) =>
    parts.findLast(({ turn }) => turn && Date.parse(turn.began) <= Date.parse(moment)) ?? parts[0];
  for (const e of events) partAt(e.at).events.push(e);
  for (const ep of episodes) partAt(ep.began).episodes.push(ep);
  return parts.filter((part) => part.turn || part.events.length + part.episodes.length > 0);
}

/**
 * @param {string} title
 * @param {HTMLElement} part
 */
const titled = (title, part) => el("div", {}, el("h3", {}, title), part);

/**
 * Long words show only their start until asked, so that the report below them stays within reach.
 * @param {string} key
 * @param {string} words
 */
function foldable(key, words) {
  const paragraph = el("p", "summary", words);
  if (words.length <= 1200 && words.split("\n").length <= 16) return paragraph;
  const toggle = keyed(key, button("link", () => {
    folds.set(key, !folds.get(key));
    draw();
    if (!folds.get(key)) toggle.scrollIntoView({ block: "nearest" });
  }));
  function draw() {
    paragraph.classList.toggle("brief", !folds.get(key));
    fill(toggle, folds.get(key) ? "Show less" : "Show all");
  }
  draw();
  return el("div", {}, paragraph, toggle);
}

/** @type {Record<Turn["state"], [words: string, tone: string]>} */
const progress = {
  running: ["Running", "plain"],
  finished: ["Finished", "plain"],
  failed: ["Stopped on an error", "bad"],
  cut: ["Cut short", "warn"],
};

/** @param {Turn} turn */
function request({ began, ended, state, request: words, task }) {
  const [label, tone] = progress[state];
  const isDated = Date.parse(began) > 0;
  const seconds = ended && isDated ? (Date.parse(ended) - Date.parse(began)) / 1000 : 0;
  const when = `${day(began)}, ${clock(began)}${seconds >= 60 ? `, for ${span(seconds)}` : ""}`;
  return [
    el("p", "meta",
      el("span", `result ${tone}`, label),
      isDated && el("span", "when", when)),
    words
      ? titled("You asked", foldable(`request/${began}`, words))
      : el("p", "aside", task ? `Task: ${task}` : "No new request"),
  ];
}
