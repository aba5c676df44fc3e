// A suite's data, as `data.rs` writes it, and questions about its pairs.

/**
 * @typedef {{name: string, values: string[], notes: string[]}} Parameter
 * @typedef {object} Case
 * @property {number} number
 * @property {string} name
 * @property {number} outcome An index into `outcomes`.
 * @property {number[]} row An absent value is one past the last.
 * @property {number} [invalid] The parameter that has an invalid value.
 * @property {[parameter: number, note: string][]} [notes]
 * @property {string} [reason] Why it was skipped.
 * @property {string} [failure]
 * @property {[label: string, command: string][]} [commands]
 * @typedef {{kind: "rules" | "some_rules" | "two_invalid" | "unplanned", rules?: number[]}} Reason
 * @typedef {object} Data
 * @property {Parameter[]} parameters
 * @property {string[]} outcomes
 * @property {Case[]} cases
 * @property {string} marks A digit for each pair: each value against those of later parameters.
 * @property {[parameter: number, value: number][] | null} lead Two values of a finding.
 * @property {{rules: string[], reasons: Reason[], pairs: number[]}} forbidden
 * @typedef {[number, number]} Pair
 * @typedef {{style: string, mark: string, words: string}} Look
 */

/** By a pair's digit. @type {Look[]} */
const LOOKS = [
  { style: "forbidden", mark: "/", words: "forbidden" },
  { style: "unrun", mark: "○", words: "not run" },
  { style: "failed", mark: "×", words: "seen only in failures" },
  { style: "passed", mark: "·", words: "passed" },
  { style: "", mark: "", words: "never together, so no pair" },
  { style: "cause", mark: "!", words: "holds a cause" },
  { style: "in-failure", mark: "±", words: "passed, but part of a failure" },
];
export const [FORBIDDEN, NOT_RUN, FAILED, PASSED, , CAUSE, IN_FAILURE] = LOOKS;
/** @type {Look} */
const NO_PAIR = { style: "", mark: "", words: "one parameter, so no pair" };
/** The looks that need attention, the worst first. */
export const MARKED = [CAUSE, FAILED, IN_FAILURE, NOT_RUN];
export const RANKED = [...MARKED, FORBIDDEN, PASSED];

/** By a case's outcome. */
export const OUTCOME_LOOKS = [FAILED, FAILED, PASSED, FORBIDDEN, NOT_RUN, NOT_RUN, NOT_RUN];

/** Values are numbered straight through the parameters that have more than one. */
export class Pairs {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    /** Each value's parameter, its place there, and the numbers of that parameter's first and past its last. */
    this.values = data.parameters.flatMap(({ values }, parameter) =>
      values.length > 1 ? values.map((text, index) => ({ parameter, index, text, first: 0, end: 0 })) : [],
    );
    this.size = this.values.length;
    /** Where each value's pairs start in `marks`. */
    this.starts = [0];
    for (const [a, value] of this.values.entries()) {
      value.first = a - value.index;
      value.end = value.first + data.parameters[value.parameter].values.length;
      this.starts.push(this.starts[a] + this.size - value.end);
    }
  }

  /** @type {(a: number) => string} */
  name(a) {
    return this.data.parameters[this.values[a].parameter].name;
  }

  /** @type {(pair: Pair) => string} */
  text([a, b]) {
    const both = [...new Set([Math.min(a, b), Math.max(a, b)])];
    return both.map((c) => `${this.name(c)} = ${this.values[c].text}`).join(", ");
  }

  /** A pair's place in `marks`, or -1 for two values of one parameter. @type {(a: number, b: number) => number} */
  place(a, b) {
    const low = Math.min(a, b);
    const offset = Math.max(a, b) - this.values[low].end;
    return offset < 0 ? -1 : this.starts[low] + offset;
  }

  /** @type {(a: number, b: number) => Look} */
  look(a, b) {
    const place = this.place(a, b);
    return place < 0 ? NO_PAIR : LOOKS[Number(this.data.marks[place])];
  }

  /** @type {(look: Look) => boolean} */
  has(look) {
    return this.data.marks.includes(String(LOOKS.indexOf(look)));
  }

  /** How many pairs before the place `end` have a look. @type {(look: Look, end?: number) => number} */
  count(look, end = this.data.marks.length) {
    const digit = String(LOOKS.indexOf(look));
    let count = 0;
    for (let place = 0; place < end; place++) if (this.data.marks[place] === digit) count++;
    return count;
  }

  /** Why a forbidden pair is so. @type {(pair: Pair) => Reason} */
  reason(pair) {
    const { reasons, pairs } = this.data.forbidden;
    return reasons[pairs[this.count(FORBIDDEN, this.place(...pair))]];
  }

  /**
   * The pairs that have one of `looks`, starting past the place `after`.
   * @param {Look[]} looks
   * @returns {Generator<Pair, undefined>}
   */
  *with(looks, after = -1) {
    for (let a = 0; a < this.size; a++) {
      const first = this.values[a].end + Math.max(0, after + 1 - this.starts[a]);
      for (let b = first; b < this.size; b++) if (looks.includes(this.look(a, b))) yield [a, b];
    }
  }

  /** The pair that most deserves a first look. @returns {Pair} */
  first() {
    const worst = MARKED.find((look) => this.has(look));
    if (worst !== CAUSE && this.data.lead) {
      const [a, b] = this.data.lead.map(([p, index]) => this.values.findIndex((it) => it.parameter === p) + index);
      return [a, b];
    }
    return (worst && this.with([worst]).next().value) ?? [0, this.values[0].end];
  }

  /** The cases that speak for a pair. @type {(pair: Pair) => Case[]} */
  casesWith(pair) {
    const [p, q] = pair.map((a) => this.values[a]);
    return this.data.cases.filter(
      ({ row, invalid }) =>
        row[p.parameter] === p.index &&
        row[q.parameter] === q.index &&
        [undefined, p.parameter, q.parameter].includes(invalid),
    );
  }

  /** @type {(testCase: Case) => Pair[]} */
  touchedBy({ row, invalid }) {
    const held = [...this.values.keys()].filter((a) => row[this.values[a].parameter] === this.values[a].index);
    /** @type {(a: number) => boolean} */
    const counts = (a) => invalid === undefined || this.values[a].parameter === invalid;
    return held.flatMap((a) =>
      held.filter((b) => b > a && (counts(a) || counts(b))).map((b) => /** @type {Pair} */ ([a, b])),
    );
  }
}
