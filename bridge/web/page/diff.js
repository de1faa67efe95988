import { el } from "./dom.js";

/**
 * Shows a command, a plan or a change, character for character. Colour is only ever added: no line is hidden.
 * @param {string} text
 * @param {boolean} [isDiff] by default, whether it has a hunk, or is a path above nothing but added lines
 */
export function code(text, isDiff = /^@@/m.test(text) || /^[^\n]+(\n\+ [^\n]*)+$/.test(text)) {
  const lines = text.replace(/\n$/, "").split("\n");
  let next = 0; // The next line's number in the new file, or 0 if no hunk has said.
  const rows = lines.map((line, i) => {
    const kind = isDiff ? kindOf(line, i, lines[i + 1] ?? "") : "";
    const row = el("span", `line ${kind}`, line, "\n");
    if (kind === "hunk" || kind === "file") next = Number(/^@@ \S+ \+(\d+)/.exec(line)?.[1] ?? 0);
    else if (next && kind !== "removed") row.dataset.number = String(next++);
    return row;
  });
  return el("pre", isDiff ? `code diff${rows.some((row) => row.dataset.number) ? " numbered" : ""}` : "code", ...rows);
}

/**
 * @param {string} line
 * @param {number} index
 * @param {string} following
 */
function kindOf(line, index, following) {
  if (line.startsWith("@@")) return "hunk";
  // A removed line can start with dashes too, so a file's name is known by what follows it.
  if (/^(---|\+\+\+) /.test(line) && (/^(@@|\+\+\+ )/.test(following) || line.endsWith("not shown)"))) return "file";
  if (line.startsWith("+")) return "added";
  if (line.startsWith("-")) return "removed";
  return index === 0 ? "file" : "";
}
