import { el } from "./dom.js";

/** @param {number} seconds */
export function span(seconds) {
  if (seconds < 60) return `${Math.round(seconds)} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} word */
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("-", " ");

/** @param {string | number} moment */
export const clock = (moment) =>
  new Date(moment).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {string} moment */
export const exactClock = (moment) => new Date(moment).toLocaleTimeString([], { hourCycle: "h23" });

/** @param {string | number} moment */
export const day = (moment) => new Date(moment).toLocaleDateString([], { month: "short", day: "numeric" });

/** @param {{place?: string, branch?: string, host?: string, agent?: string}} origin */
export const place = ({ place: repo, branch, host, agent }) =>
  [branch ? `${repo} (${branch})` : repo, host, agent].filter(Boolean).join(" · ");

/** @param {string} id */
export const sessionRoute = (id) => `sessions/${encodeURIComponent(id)}`;

/** @param {string} id */
export const sessionLink = (id) => `#${sessionRoute(id)}`;

/** @param {string} id */
export const cardLink = (id) => `#inbox/${id}`;

/** @param {string} moment */
function age(moment) {
  const seconds = (Date.now() - Date.parse(moment)) / 1000;
  return seconds < 60 ? "just now" : `${span(seconds)} ago`;
}

/**
 * An age that refreshAges keeps true. Go's zero time gives nothing.
 * @param {string} moment
 */
export const ago = (moment) =>
  Date.parse(moment) > 0 && el("time", { class: "ago", datetime: moment, title: new Date(moment).toLocaleString() }, age(moment));

export function refreshAges() {
  for (const node of document.querySelectorAll("time.ago")) node.textContent = age(node.getAttribute("datetime") ?? "");
}
