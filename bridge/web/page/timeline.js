import { legend } from "./charts.js";
import { el, empty } from "./dom.js";
import { capital, clock, count, day, span } from "./format.js";

/** @import { Episode, Moment, Timeline } from "./types.js" */

/** @type {Record<Episode["result"], [words: string, tone: string]>} */
const results = {
  shadow: ["Only recorded: shadow mode", "plain"],
  hinted: ["No card so far", "plain"],
  settled: ["Ended without a card", "good"],
  waiting: ["Waiting for you", "warn"],
  closed: ["Closed", "plain"],
  persists: ["Still stuck", "bad"],
  cleared: ["Recovered", "good"],
};

/**
 * A session at a glance, then its trouble, then all that happened.
 * @param {Timeline} t
 * @param {Set<string>} unfolded the runs of steps that the reader has opened
 */
export function timeline({ events, episodes, cut }, unfolded) {
  if (events.length === 0) return [empty("Nothing is recorded here", "Steps are kept on the machine that runs the session, while its page is on.")];
  const hasSteps = events.some((e) => e.kind === "step");
  return [
    hasSteps && strip(events, episodes),
    episodes.length > 0 && el("h3", "heading", "Where it got stuck"),
    ...episodes.map(episode),
    el("h3", "heading", "Timeline"),
    cut && el("p", "more", "Earlier steps are left out."),
    el("ol", "timeline", ...rows(events, unfolded)),
  ];
}

/**
 * One mark for each event, in order. Those of an episode stand on a band in the colour of its result.
 * @param {Moment[]} events
 * @param {Episode[]} episodes
 */
function strip(events, episodes) {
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
    legend({ step: "Step", failed: "Failed", hint: "Hint", card: "Card", answer: "Your answer", cleared: "Cleared" }));
}

/** @param {Episode} ep */
function episode(ep) {
  const [words, tone] = results[ep.result];
  const seconds = (Date.parse(ep.last) - Date.parse(ep.began)) / 1000;
  const path = [ep.hints > 0 && count(ep.hints, "hint"), ep.card && `card #${ep.card}`, ep.answer && `you: “${ep.answer}”`].filter(Boolean).join(" → ");
  return el("div", `panel episode ${tone}`,
    el("p", "meta",
      el("span", "result", ep.result === "closed" && ep.answer ? "Answered" : words),
      el("span", "from", capital(ep.detector ?? "")),
      el("span", "when", `${clock(ep.began)}${seconds >= 60 ? `, for ${span(seconds)}` : ""}`)),
    el("p", "name", ep.title),
    el("p", "path", path),
    ep.outcome && el("p", "outcome", ep.outcome),
    ep.result === "waiting" && el("a", { href: "#inbox", "data-key": `episode/${ep.card}` }, "Answer it in the inbox"));
}

/**
 * @param {Moment[]} events
 * @param {Set<string>} unfolded
 */
function rows(events, unfolded) {
  /** @type {Moment[][]} */
  const groups = [];
  for (const e of events) {
    const last = groups.at(-1);
    if (last && e.kind === "step" && last[0].kind === "step" && day(e.at) === day(last[0].at)) last.push(e);
    else groups.push([e]);
  }
  return groups.flatMap((group, i) => {
    const [first] = group;
    const newDay = day(first.at) !== day(i > 0 ? groups[i - 1][0].at : Date.now());
    const tone = group.every((e) => e.failed) ? "failed" : first.kind;
    return [
      newDay && el("li", "day", day(first.at)),
      el("li", tone, el("time", {}, clock(first.at)), first.kind === "step" ? run(group, unfolded) : moment(first)),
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
 * @param {Set<string>} unfolded
 */
function run(steps, unfolded) {
  const lines = steps.map((e) => el("p", "step-line",
    el("span", "tool", e.label), el("code", {}, e.text), e.subagent && el("span", "tag", "Subagent"), e.failed && el("span", "fault", "failed")));
  if (steps.length <= 3) return el("div", {}, ...lines);
  const key = steps[0].at;
  const failed = steps.filter((e) => e.failed).length;
  const summary = el("summary", { "data-key": `run/${key}` }, count(steps.length, "step"), failed > 0 && el("span", "fault", `${failed} failed`));
  const details = el("details", {}, summary, ...lines);
  details.open = unfolded.has(key);
  details.addEventListener("toggle", () => (details.open ? unfolded.add(key) : unfolded.delete(key)));
  return details;
}
