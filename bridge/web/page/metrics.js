import { watch } from "./api.js";
import { bars, columns, legend } from "./charts.js";
import { el, empty, fill } from "./dom.js";
import { listRepos, repoFilter, showStale } from "./filters.js";
import { capital, count, day, span } from "./format.js";

/** @import { Friction, Metrics } from "./types.js" */

/** @param {AbortSignal} signal */
export function metricsView(signal) {
  const period = el("select", { "aria-label": "Period" },
    ...["7", "30", "90"].map((days) => el("option", { value: days }, `Last ${days} days`)));
  const repo = repoFilter();
  const filters = el("div", "filters", period, repo);
  const problem = el("p", "problem");
  const results = el("div");
  period.value = "30";
  listRepos(repo, signal);

  const load = watch(() => `metrics?${new URLSearchParams({ days: period.value, repo: repo.value })}`, {
    every: 30_000, signal,
    changed: (/** @type {Metrics} */ m) => fill(results, ...report(m, Number(period.value))),
    settled(error) {
      showStale(problem, error);
      if (error) fill(results); // They may be those of another period or repository.
    },
  });
  filters.addEventListener("change", load);
  return el("section", {}, el("h1", "unseen", "Metrics"), filters, problem, results);
}

/**
 * @param {Metrics} m
 * @param {number} days
 */
function report(m, days) {
  if (m.turns + m.interruptions + m.waits + m.hints.length === 0) return [empty("Nothing was recorded in that time", "The hooks record each turn as it ends.")];
  const calendar = everyDay(m.by_day, days);
  const enoughWork = m.working_hours >= 0.25; // A rate from less would mislead.
  return [
    el("div", "figures",
      figure("Turns", m.turns.toLocaleString(), `in ${span(m.working_hours * 3600)} of work`),
      figure("With trouble", share(m.troubled_turns, m.turns), `${count(m.troubled_turns, "turn")} had a hint or a card`),
      figure("Interruptions", m.interruptions.toLocaleString(), enoughWork ? `${m.interruptions_per_hour.toFixed(1)} for each hour of work` : ""),
      figure("Median wait", m.waits ? span(m.median_wait_seconds) : "–", `for you, over ${count(m.waits, "card")}`)),
    el("div", "charts",
      m.turns > 0 && chart("Turns by day", "hint", { whole: "Without trouble", part: "With trouble" },
        columns(calendar.map((f) => ({ label: f.label, whole: f.turns, part: f.troubled_turns, note: `${f.troubled_turns} of ${count(f.turns, "turn")} had trouble` })))),
      m.steps > 0 && chart("Steps by day", "failed", { whole: "Did not fail", part: "Failed" },
        columns(calendar.map((f) => ({ label: f.label, whole: f.steps, part: f.failed_steps, note: `${f.failed_steps} of ${count(f.steps, "step")} failed` })))),
      m.hints.length > 0 && chart("Turns with a hint", "answer", { part: "Ended without a card", whole: "Needed a card" },
        bars(m.hints.map((h) => ({
          label: capital(h.detector), whole: h.hinted, part: h.ended,
          note: `${count(h.hinted, "turn")}, ${h.ended} without a card`,
        })))),
      m.by_context.length > 0 && chart("Trouble by size of context, in estimated tokens", "hint", { part: "Share of turns with trouble" },
        bars(m.by_context.map((f) => ({ label: capital(f.label), whole: 1, part: f.troubled_turns / f.turns, note: `${share(f.troubled_turns, f.turns)} of ${count(f.turns, "turn")}` })))),
      m.stalls.length > 0 && chart("Where agents stall", "hint", { part: "Turns with trouble while editing the file" },
        bars(m.stalls.map((s) => ({ label: `${s.path} in ${s.repo}`, whole: s.turns, part: s.turns, note: count(s.turns, "turn") }))))),
  ];
}

/**
 * @param {number} part
 * @param {number} whole
 */
const share = (part, whole) => (whole ? `${Math.round((100 * part) / whole)}%` : "–");

/**
 * Adds the days that had no turn, so that a gap in the work is a gap in the chart.
 * @param {Friction[]} worked
 * @param {number} days
 * @returns {Friction[]}
 */
function everyDay(worked, days) {
  const dayLength = 86_400_000;
  const byDay = new Map(worked.map((f) => [Date.parse(f.label), f])); // Each is midnight UTC, so days are all of one length.
  const now = new Date();
  const today = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
  const calendar = [];
  for (let at = Math.min(today - (days - 1) * dayLength, ...byDay.keys()); at <= Math.max(today, ...byDay.keys()); at += dayLength) {
    const label = day(`${new Date(at).toISOString().slice(0, 10)}T12:00`);
    calendar.push({ turns: 0, troubled_turns: 0, steps: 0, failed_steps: 0, ...byDay.get(at), label });
  }
  return calendar;
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} note
 */
const figure = (name, value, note) => el("div", "panel", el("p", "aside", name), el("p", "value", value), el("p", "aside", note));

/**
 * @param {string} title
 * @param {string} tone the class that colours the part of each bar
 * @param {Record<string, string>} names
 * @param {HTMLElement} plot
 */
const chart = (title, tone, names, plot) => el("figure", `panel chart ${tone}`, el("figcaption", {}, title), plot, legend(names));
