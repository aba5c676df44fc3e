// Fills in each suite when it is opened, and opens whatever the address names.

import { unfold, whenOpen } from "./dom.js";
import { Suite } from "./suite.js";

/** @type {Map<Element, Suite>} */
const suites = new Map();
for (const element of document.querySelectorAll("details")) {
  whenOpen(element, () => suites.set(element, new Suite(element)));
}

/** Opens the suite that `hash` names and the part of it, and gives that part. @param {string} hash */
function reveal(hash) {
  const id = hash.slice(1);
  const [name, part = ""] = id.split("/");
  const suite = document.getElementById(name);
  if (!(suite instanceof HTMLDetailsElement)) return undefined;
  unfold(suite);
  if (part.startsWith("case-")) suites.get(suite)?.makeCase(Number(part.slice("case-".length)));
  const target = document.getElementById(id) ?? suite;
  if (target instanceof HTMLDetailsElement) unfold(target);
  return target;
}

/** @param {HTMLElement | undefined} target */
function goTo(target) {
  target?.scrollIntoView();
  (target?.querySelector("summary") ?? target)?.focus({ preventScroll: true });
}

// The browser then follows the link, and keeps the history.
document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (link) reveal(link.hash);
});

// Going back returns to where the reader was, unless that has been closed since.
addEventListener("hashchange", () => {
  const before = document.getElementById(location.hash.slice(1));
  if (!before || before.closest("details:not([open])")) goTo(reveal(location.hash));
});

goTo(reveal(location.hash));
