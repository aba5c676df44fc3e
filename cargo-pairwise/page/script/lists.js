// A suite's lists: its untested pairs, and its cases with their values.

import { add, addPages, whenOpen } from "./dom.js";
import { markDifference, offerCopy } from "./evidence.js";
import { FAILED, FORBIDDEN, NOT_RUN, OUTCOME_LOOKS, PASSED } from "./pairs.js";
/** @import { Case, Pair, Pairs } from "./pairs.js" */

/** @type {(parent: Element, title: string, fill: (list: HTMLDetailsElement) => void) => HTMLDetailsElement} */
function addFolded(parent, title, fill) {
  const list = add(parent, "details", "", "list");
  add(list, "summary", title);
  whenOpen(list, () => fill(list));
  return list;
}

export class Lists {
  /**
   * @param {HTMLElement} suite
   * @param {Pairs} pairs
   * @param {(pair: Pair) => void} showPair
   */
  constructor(suite, pairs, showPair) {
    this.id = suite.id;
    this.pairs = pairs;
    this.showPair = showPair;
    /** The cases that a link led to before their page of the list was shown. @type {Map<Case, HTMLElement>} */
    this.early = new Map();

    const untested = pairs.count(NOT_RUN);
    if (untested > 0) {
      const title = `Untested pairs (${untested})`;
      addFolded(suite, title, (list) => this.listUntested(list)).id = `${this.id}/untested`;
    }
    const [failed, ...others] = [FAILED, NOT_RUN, FORBIDDEN, PASSED].map((look) =>
      pairs.data.cases.filter(({ outcome }) => OUTCOME_LOOKS[outcome] === look),
    );
    const rest = others.flat();
    this.failed = this.addCases(suite, "Failed cases", failed);
    this.rest = this.addCases(suite, failed.length > 0 ? "Other cases" : "Cases", rest);
    this.failed.open = true;
    if (untested === 0) this.rest.id = `${this.id}/untested`;
  }

  /** @type {(suite: Element, title: string, cases: Case[]) => HTMLDetailsElement} */
  addCases(suite, title, cases) {
    const list = addFolded(suite, `${title} (${cases.length})`, (parent) => {
      addPages(parent, cases, (line, testCase) => {
        const early = this.early.get(testCase);
        if (early) line.append(early);
        else this.addCase(line, testCase);
      });
    });
    list.hidden = cases.length === 0;
    return list;
  }

  /** The list that has, or would have, the case with this number. @param {number} number */
  listOf(number) {
    const testCase = this.pairs.data.cases.find((other) => other.number === number);
    return testCase && { testCase, list: OUTCOME_LOOKS[testCase.outcome] === FAILED ? this.failed : this.rest };
  }

  /** Adds a case from a page that is not shown yet. @type {(list: Element, testCase: Case) => void} */
  addEarly(list, testCase) {
    this.early.set(testCase, this.addCase(list, testCase));
  }

  /** @type {(parent: Element, testCase: Case) => HTMLElement} */
  addCase(parent, testCase) {
    const details = add(parent, "details", "", "case");
    details.id = `${this.id}/case-${testCase.number}`;
    const summary = add(details, "summary");
    addOutcome(summary, this.pairs, testCase);
    summary.append(` ${testCase.name}`);
    whenOpen(details, () => this.describe(details, testCase));
    return details;
  }

  /** @type {(details: Element, testCase: Case) => void} */
  describe(details, testCase) {
    const [values, seen] = [add(details, "dl", "", "values"), new Map(testCase.notes)];
    for (const [index, parameter] of this.pairs.data.parameters.entries()) {
      const value = testCase.row[index];
      if (value >= parameter.values.length) continue;
      add(values, "dt", parameter.name);
      const [cell, note] = [add(values, "dd", parameter.values[value]), seen.get(index) ?? parameter.notes[value]];
      if (note) add(cell, "small", `(${note})`);
    }
    if (testCase.reason) add(details, "p", `skipped: ${testCase.reason}`);
    if (testCase.failure) markDifference(add(details, "pre", testCase.failure, "failure"));
    for (const [label, command] of testCase.commands ?? []) {
      const line = add(details, "p", "", "command");
      add(line, "span", `${label}:`);
      add(line, "code", command);
      offerCopy(line);
    }
    const touched = this.pairs.data.marks ? this.pairs.touchedBy(testCase) : [];
    if (touched.length === 0) return;
    /** @type {(pair: Pair) => number} */
    const rank = (pair) => Number(this.pairs.look(...pair) === PASSED);
    addFolded(details, `Pairs touched (${touched.length})`, (list) => {
      addPages(list, touched.toSorted((a, b) => rank(a) - rank(b)), (line, pair) => {
        this.addPair(line, pair, rank(pair) ? "" : this.pairs.look(...pair).words);
      });
    });
  }

  /** @param {Element} list */
  listUntested(list) {
    addPages(list, this.pairs.with([NOT_RUN]), (line, pair) => {
      const [first] = this.pairs.casesWith(pair);
      const why = first ? `case ${first.number} ${this.pairs.data.outcomes[first.outcome]}` : "in no case";
      this.addPair(line, pair, first?.reason ? `${why}: ${first.reason}` : why);
    });
  }

  /** @type {(line: Element, pair: Pair, note: string) => void} */
  addPair(line, pair, note) {
    add(line, "button", this.pairs.text(pair), "link").addEventListener("click", () => this.showPair(pair));
    if (note) line.append(" ", add(line, "small", note));
  }
}

/** @type {(parent: Element, pairs: Pairs, testCase: Case) => void} */
export function addOutcome(parent, pairs, { outcome }) {
  add(parent, "b", pairs.data.outcomes[outcome], `outcome ${OUTCOME_LOOKS[outcome].style}`);
}
