import { el } from "./dom.js";

/** @import { Report } from "./types.js" */

const tones = new Map([["✓", "good"], ["✗", "bad"], ["!", "warn"]]);

/**
 * What beckon saw for itself of a turn. The reviewer's objection stands apart, since beckon does not vouch for it.
 * @param {Report} report
 */
export const reportOf = ({ lines, objection }) =>
  el("div", "report",
    el("ul", { "aria-label": "What beckon saw" }, ...lines.map(({ mark = "", text }) =>
      el("li", tones.get(mark) ?? "plain", el("span", "sign", mark), el("span", {}, text)))),
    objection && el("p", "objection", el("strong", {}, "A model’s opinion: "), objection));
