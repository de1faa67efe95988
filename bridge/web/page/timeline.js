import { legend } from "./charts.js";
import { el, keyed } from "./dom.js";
import { capital, cardLink, clock, count, day, span } from "./format.js";

/** @import { Episode, Moment } from "./types.js" */

/** @type {Record<Episode["result"], [words: string, tone: string]>} */
const results = {
  shadow: ["Only recorded: shadow mode", "plain"],
  hinted: ["No card so far", "plain"],
  settled: ["Ended without a card", "plain"],
  waiting: ["Waiting for you", "warn"],
  closed: ["Closed", "plain"],
  persists: ["Still stuck", "bad"],
  left: ["Left, not seen to be fixed", "warn"],
  cleared: ["Recovered", "good"],
};

/**
 * One mark for each event, in order. Those of an episode stand on a band in the colour of its result.
 * @param {Moment[]} events
 * @param {Episode[]} episodes
 */
export function strip(events, episodes) {
  const marks = events.map((e) => {
    const at = Date.parse(e.at);
    const during = episodes.findLast((ep) => Date.parse(ep.began) <= at && (at <= Date.parse(ep.last) || ep.result === "waiting"));
    const title = `${clock(e.at)} ${e.kind === "step" ? e.text : e.label}`;
    return el("span", { class: `mark ${e.failed ? "failed" : e.kind} ${during ? `during ${results[during.result][1]}` : ""}`, title });
  });
  const steps = events.filter((e) => e.kind === "step");
  const sum = `${count(steps.length, "step")}, ${steps.filter((e) => e.failed).length} failed`;
  return el("figure", "panel glance",
    el("div", { class: "strip", role: "img", "aria-label": sum }, ...marks),
    el("div", "axis", el("span", {}, clock(events[0].at)), el("span", {}, sum), el("span", {}, clock(events[events.length - 1].at))),
    legend({
      step: "Step", failed: "Failed", hint: "Hint or refusal", card: "Card", answer: "Your words", cleared: "Put right",
    }));
}

/** @param {Episode} ep */
export function episode(ep) {
  const [words, tone] = results[ep.result];
  const seconds = (Date.parse(ep.last) - Date.parse(ep.began)) / 1000;
  const path = [ep.hints > 0 && count(ep.hints, "hint"), ep.card && `card #${ep.card}`, ep.answer && `you: “${ep.answer}”`].filter(Boolean).join(" → ");
  return el("div", `episode ${tone}`,
    el("p", "meta",
      el("span", "result", ep.result === "closed" && ep.answer ? "Answered" : words),
      el("span", "from", capital(ep.detector ?? "")),
      el("span", "when", `${clock(ep.began)}${seconds >= 60 ? `, for ${span(seconds)}` : ""}`)),
    el("p", "name", ep.title),
    el("p", "path", path),
    ep.outcome && el("p", "path", ep.outcome),
    ep.recovered && el("p", "outcome", `It was put right on ${day(ep.recovered)}, at ${clock(ep.recovered)}.`),
    ep.result === "waiting" && ep.card &&
      keyed(`episode/${ep.card}`, el("a", { href: cardLink(ep.card) }, "Answer it in the inbox")));
}

/**
 * @param {Moment[]} events
 * @param {Map<string, boolean>} folds what the reader has opened or closed
 */
export function rows(events, folds) {
  /** @type {Moment[][]} */
  const groups = [];
  for (const e of events) {
    const last = groups.at(-1);
    if (last && e.kind === "step" && last[0].kind === "step" && day(e.at) === day(last[0].at)) last.push(e);
    else groups.push([e]);
  }
  return groups.flatMap((group, i) => {
    const [first] = group;
    const newDay = i > 0 && day(first.at) !== day(groups[i - 1][0].at);
    const tone = group.every((e) => e.failed) ? "failed" : first.kind;
    return [
      newDay && el("li", "day", day(first.at)),
      el("li", tone, el("time", {}, clock(first.at)), first.kind === "step" ? run(group, folds) : moment(first)),
    ];
  });
}

/** @param {Moment} e */
function moment(e) {
  return el("div", {},
    el("p", "name", e.label, e.card && el("code", {}, `#${e.card}`), e.subagent && el("span", "tag", "Subagent")),
    e.text && el("p", {}, e.text),
    ...(e.state ?? []).map((line) => el("p", "aside", line)));
}

/**
 * Steps that follow each other. A long run is folded.
 * @param {Moment[]} steps
 * @param {Map<string, boolean>} folds
 */
function run(steps, folds) {
  const lines = steps.map((e) => el("p", "step-line",
    el("span", "tool", e.label), el("code", {}, e.text), e.subagent && el("span", "tag", "Subagent"), e.failed && el("span", "fault", "failed")));
  if (steps.length <= 3) return el("div", {}, ...lines);
  const key = steps[0].at;
  const failed = steps.filter((e) => e.failed).length;
  const summary = el("summary", { "data-key": `run/${key}` }, count(steps.length, "step"), failed > 0 && el("span", "fault", `${failed} failed`));
  const details = el("details", {}, summary, ...lines);
  details.open = folds.get(key) ?? false;
  summary.addEventListener("click", () => folds.set(key, !details.open));
  return details;
}
