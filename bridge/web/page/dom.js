// Every node is made here, and a string only ever becomes a text node.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} [attributes] a string is the class
 * @param {...Child} children any that is empty is left out
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    node.setAttribute(name, value);
  }
  fill(node, ...children);
  return node;
}

/**
 * @param {Element} node
 * @param {...Child} children
 */
export function fill(node, ...children) {
  node.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @param {string} selector of an element that index.html has
 * @returns {HTMLElement}
 */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function button(className, onClick, ...children) {
  const node = el("button", { type: "button", class: className }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/**
 * Names a control, so that keepingFocus finds the one that replaces it.
 * @template {HTMLElement} T
 * @param {string} key
 * @param {T} node
 */
export function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

/**
 * @param {string} title
 * @param {string} words
 */
export const empty = (title, words) => el("div", "empty", el("h2", {}, title), el("p", {}, words));

/**
 * Runs a redraw, and gives the focus back: to the same node, to the new one with its data-key, or to what held it.
 * @param {() => void} redraw
 */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const holder = before?.closest("[tabindex]");
  redraw();
  if (!(before instanceof HTMLElement)) return;
  for (const node of [before, document.querySelector(`[data-key="${CSS.escape(before.dataset.key ?? "")}"]`), holder]) {
    if (node instanceof HTMLElement && document.activeElement === document.body) node.focus({ preventScroll: true });
  }
}

/**
 * Makes a list's children these nodes, and moves none that is in its place: a move loses scroll and selection.
 * @param {Element} list
 * @param {Element[]} nodes
 */
export function arrange(list, nodes) {
  for (const child of [...list.children]) {
    if (!nodes.includes(child)) child.remove();
  }
  nodes.forEach((node, i) => list.children[i] === node || list.insertBefore(node, list.children[i] ?? null));
}

/** @type {WeakMap<Element, number>} */
const shiftTimers = new WeakMap();

/**
 * Marks, for a moment, what has just moved or changed its meaning. A click there was aimed at what it was before.
 * @param {Element} node
 */
export function markShifting(node) {
  node.classList.add("shifting");
  clearTimeout(shiftTimers.get(node));
  shiftTimers.set(node, setTimeout(() => node.classList.remove("shifting"), 600));
}

/** @param {Element} node */
export const isShifting = (node) => node.classList.contains("shifting");

let toastTimer = 0;

/** @param {string} words */
export function toast(words) {
  fill(find("#toast"), words);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(find("#toast")), 6000);
}
