// Fills in one suite.

import { find, unfold } from "./dom.js";
import { markDifference, offerCopy } from "./evidence.js";
import { Explorer } from "./explorer.js";
import { Lists } from "./lists.js";
import { Pairs } from "./pairs.js";

export class Suite {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.id = element.id;
    for (const message of element.querySelectorAll("pre")) if (message.matches(".failure")) markDifference(message);
    for (const line of element.querySelectorAll(".command")) offerCopy(line);
    const pairs = new Pairs(JSON.parse(find(element, "script", HTMLScriptElement).text));
    const explorer = pairs.data.marks ? new Explorer(element, pairs) : undefined;
    this.lists = new Lists(element, pairs, (pair) => explorer?.visit(pair));
  }

  /** Makes sure that the case with this number is on the page, if there is one. @param {number} number */
  makeCase(number) {
    const found = this.lists.listOf(number);
    if (!found) return;
    unfold(found.list);
    if (!document.getElementById(`${this.id}/case-${number}`)) this.lists.addEarly(found.list, found.testCase);
  }
}
