// What findings and cases share: a failure's message, and commands to copy.

import { add, find } from "./dom.js";

/** How `assert_eq!` and `assert_ne!` start the lines of their two values. */
const SIDES = ["  left: ", " right: "];

/** Marks where an assertion's left and right values differ. @param {HTMLElement} message */
export function markDifference(message) {
  const lines = message.textContent.split("\n");
  const at = lines.findIndex((_, line) => SIDES.every((side, i) => lines[line + i]?.startsWith(side)));
  if (at < 0) return;
  // Whole words are compared, so that 100 and 199 do not seem to share their start.
  const [left, right] = SIDES.map((side, i) => lines[at + i].slice(side.length).match(/[\p{L}\p{N}]+|./gu) ?? []);
  const [start, end] = sharedEnds(left, right);
  message.replaceChildren();
  add(message, "span", lines.slice(0, at).join("\n"));
  for (const [i, words] of [left, right].entries()) {
    const side = add(message, "span", SIDES[i], "side");
    const value = add(side, "span", words.slice(0, start).join(""));
    // Where nothing is shared, a mark would point to nothing.
    const past = end === undefined ? start + 1 : start + end === 0 ? 0 : words.length - end;
    const mark = add(value, "mark", words.slice(start, past).join(""));
    value.append(words.slice(past).join(""));
    // A long value scrolls by itself, and starts at the difference.
    if (mark.textContent) value.scrollTop = mark.offsetTop - value.clientHeight * 0.4;
  }
  add(message, "span", lines.slice(at + 2).join("\n"));
}

/**
 * How many words two values share at their start and at their end. One that was cut has no known end.
 * @type {(left: string[], right: string[]) => [number, number | undefined]}
 */
function sharedEnds(left, right) {
  const shorter = Math.min(left.length, right.length);
  let [start, end] = [0, 0];
  while (start < shorter && left[start] === right[start]) start++;
  if (left.at(-1) === "…" || right.at(-1) === "…") return [start, undefined];
  while (start + end < shorter && left.at(-1 - end) === right.at(-1 - end)) end++;
  return [start, end];
}

/** Gives a `.command` line a button that copies it without its label. @param {Element} line */
export function offerCopy(line) {
  const [code, button] = [find(line, "code", HTMLElement), add(line, "button", "Copy")];
  button.ariaLive = "polite";
  button.title = `Copy what follows “${find(line, "span", HTMLElement).textContent}”`;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(code)) ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

/** If the browser refuses, the text is left selected. @param {HTMLElement} code */
async function copy(code) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    return true;
  } catch {
    // A page that came over plain HTTP, or is in a frame, has only the older way.
    getSelection()?.selectAllChildren(code);
    return document.execCommand("copy");
  }
}
