// Users' text reaches the page through `textContent` alone.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {Element} parent
 * @param {K} tag
 * @param {string} [text]
 * @param {string} [style] Its class.
 * @returns {HTMLElementTagNameMap[K]}
 */
export function add(parent, tag, text = "", style = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (style) child.className = style;
  return child;
}

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/** @type {(number: number, least: number, most: number) => number} */
export const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

/** @type {WeakMap<Element, () => void>} */
const fillers = new WeakMap();

/** Has `fill` run once, when `details` is first open. @type {(details: HTMLDetailsElement, fill: () => void) => void} */
export function whenOpen(details, fill) {
  fillers.set(details, fill);
  details.addEventListener("toggle", () => details.open && unfold(details));
  if (details.open) unfold(details);
}

/** Opens and fills `details` now, without waiting for its event. @param {HTMLDetailsElement} details */
export function unfold(details) {
  const fill = fillers.get(details);
  fillers.delete(details);
  details.open = true;
  fill?.();
}

const PAGE_LENGTH = 100;

/**
 * Adds a list that shows a page of items, and more when asked.
 * @template T
 * @param {Element} parent
 * @param {Iterable<T>} items
 * @param {(line: HTMLLIElement, item: T) => void} show
 */
export function addPages(parent, items, show) {
  const [list, button] = [add(parent, "ul"), add(parent, "button", "Show more", "more")];
  const rest = items[Symbol.iterator]();
  let next = rest.next();
  // The list doubles, so that a few clicks reach the end of a long one.
  const extend = () => {
    for (let left = Math.max(PAGE_LENGTH, list.childElementCount); left > 0 && !next.done; left--) {
      show(add(list, "li"), next.value);
      next = rest.next();
    }
    button.hidden = Boolean(next.done);
  };
  button.addEventListener("click", () => {
    const shown = list.childElementCount;
    extend();
    const first = list.children[shown].querySelector("a, button, summary");
    if (first instanceof HTMLElement) first.focus();
  });
  extend();
  return list;
}
