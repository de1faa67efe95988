// Charts are plain boxes, so they follow the page's width, colours and text size.

import { el } from "./dom.js";

/** @typedef {{label: string, whole: number, part: number, note: string}} Datum the note says it in words */

/** @param {Record<string, string>} names by the class that gives each its colour */
export const legend = (names) => el("p", "legend", ...Object.entries(names).map(([tone, name]) => el("span", tone, name)));

/**
 * @param {Datum} datum
 * @param {number} most
 * @param {"width" | "height"} side
 */
function bar({ whole, part }, most, side) {
  const inner = el("span", "part");
  const outer = el("span", "whole", inner);
  outer.style[side] = `${(100 * whole) / most}%`;
  inner.style[side] = `${whole ? (100 * part) / whole : 0}%`;
  return outer;
}

/** @param {Datum[]} data */
export function columns(data) {
  const half = Math.max(2, ...data.map((d) => d.whole)) / 2;
  const unit = Math.max(1, 10 ** Math.floor(Math.log10(half)) / 2); // So that the middle line is a round number.
  const most = 2 * unit * Math.ceil(half / unit);
  const described = data.map((d) => {
    const words = `${d.label}: ${d.note}`;
    return el("span", { class: "column", role: "img", title: words, "aria-label": words }, bar(d, most, "height"));
  });
  return el("div", "columns",
    el("div", { class: "scale", "aria-hidden": "true" }, ...[most, most / 2, 0].map((n) => el("span", {}, n.toLocaleString()))),
    el("div", "plot", ...described),
    el("div", "axis", ...[0, data.length >> 1, data.length - 1].map((i) => el("span", {}, data[i].label))));
}

/** @param {Datum[]} data */
export function bars(data) {
  const most = Math.max(1, ...data.map((d) => d.whole));
  return el("div", "bars", ...data.map((d) => el("div", {}, el("p", {}, el("span", {}, d.label), el("span", "aside", d.note)), bar(d, most, "width"))));
}
