// Draws each suite's grid of pairs. Users' text reaches the page through `textContent` alone.

/**
 * @typedef {{name: string, outcome: string, row: number[], invalid?: number, reason?: string}} Case
 * @typedef {[parameter: number, value: number]} Cell
 * @typedef {object} Grid What `html.rs` writes.
 * @property {[name: string, values: string[]][]} parameters
 * @property {string} statuses A digit for each pair: each value against those of later parameters.
 * @property {Cell[][]} causes
 * @property {Case[]} cases
 * @typedef {{style: string, mark: string, words: string}} Look
 */

/** By a status's digit. @type {Look[]} */
const LOOKS = [
  { style: "forbidden", mark: "/", words: "forbidden" },
  { style: "unrun", mark: "○", words: "not run" },
  { style: "failed", mark: "×", words: "seen only in failures" },
  { style: "passed", mark: "·", words: "passed" },
  { style: "", mark: "", words: "never together, so no pair" },
];
const [, NOT_RUN, FAILED, PASSED] = LOOKS;
/** @type {Look} */
const CAUSE = { style: "cause", mark: "!", words: "holds a cause" };
/** @type {Look} */
const NO_PAIR = { style: "", mark: "", words: "one parameter, so no pair" };

/** The most rows and columns drawn at once. A wider grid is a window that follows the cursor. */
const WINDOW = 32;
const MINIATURE_PIXELS = 480;
const CASES_LISTED = 500;

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {Element} parent
 * @param {K} tag
 * @param {string} [text]
 * @returns {HTMLElementTagNameMap[K]}
 */
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/**
 * @template {Element} T
 * @param {Element} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/** @type {(number: number, least: number, most: number) => number} */
const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

/** A suite's pairs. Values are numbered straight through all the parameters. */
class Pairs {
  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
    /** @type {Cell[]} */
    this.cells = grid.parameters.flatMap(([, values], p) =>
      values.map((_, v) => /** @type {Cell} */ ([p, v])),
    );
    /** Each parameter's first value, and then the number of values. */
    this.firsts = [0];
    for (const [p, [, values]] of grid.parameters.entries()) {
      this.firsts.push(this.firsts[p] + values.length);
    }
    /** Where each value's pairs start in `statuses`. */
    this.starts = [0];
    for (const [a, [p]] of this.cells.entries()) {
      this.starts.push(this.starts[a] + this.cells.length - this.firsts[p + 1]);
    }
    this.causes = grid.causes.map((cause) => cause.map(([p, v]) => this.firsts[p] + v));
  }

  /** @type {(a: number) => string} */
  value(a) {
    const [p, v] = this.cells[a];
    return this.grid.parameters[p][1][v];
  }

  /** @type {(a: number, b: number) => string} */
  text(a, b) {
    const both = [...new Set([Math.min(a, b), Math.max(a, b)])];
    return both.map((c) => `${this.grid.parameters[this.cells[c][0]][0]} = ${this.value(c)}`).join(", ");
  }

  /** @type {(a: number, b: number) => Look} */
  status(a, b) {
    const [low, high] = a < b ? [a, b] : [b, a];
    const offset = high - this.firsts[this.cells[low][0] + 1];
    return offset < 0 ? NO_PAIR : LOOKS[Number(this.grid.statuses[this.starts[low] + offset])];
  }

  /** @type {(a: number, b: number) => Look} */
  look(a, b) {
    const status = this.status(a, b);
    /** @type {(cause: number[]) => boolean} */
    const isHeld = (cause) => cause.length > 0 && cause.every((c) => c === a || c === b);
    return (status === FAILED || status === NOT_RUN) && this.causes.some(isHeld) ? CAUSE : status;
  }

  /** The cases that speak for a pair. @type {(a: number, b: number) => number[]} */
  casesWith(a, b) {
    const [[p, v], [q, w]] = [this.cells[a], this.cells[b]];
    return this.grid.cases.flatMap(({ row, invalid }, index) =>
      row[p] === v && row[q] === w && [undefined, p, q].includes(invalid) ? [index] : [],
    );
  }

  /** @type {(index: number) => [number, number][]} */
  touchedBy(index) {
    const { row, invalid } = this.grid.cases[index];
    /** @type {[number, number][]} */
    const pairs = [];
    for (let p = 0; p < row.length; p++) {
      for (let q = p + 1; q < row.length; q++) {
        const [a, b] = [this.firsts[p] + row[p], this.firsts[q] + row[q]];
        const exists = a < this.firsts[p + 1] && b < this.firsts[q + 1];
        if (exists && [undefined, p, q].includes(invalid)) pairs.push([a, b]);
      }
    }
    return pairs;
  }

  /**
   * The first pair after `a` and `b`, going round, that has one of `looks`.
   * @type {(a: number, b: number, looks: Look[]) => [number, number] | undefined}
   */
  next(a, b, looks) {
    const size = this.cells.length;
    for (let step = 0; step <= size; step++) {
      const row = (a + step) % size;
      const first = Math.max(this.firsts[this.cells[row][0] + 1], step === 0 ? b + 1 : 0);
      for (let column = first; column < size; column++) {
        if (looks.includes(this.look(row, column))) return [row, column];
      }
    }
    return undefined;
  }
}

/** One suite's grid, its cursor and the list of the chosen pair's cases. */
class Explorer {
  /** @param {HTMLElement} suite @param {Pairs} pairs */
  constructor(suite, pairs) {
    this.suite = suite;
    this.pairs = pairs;
    this.table = find(suite, "table", HTMLTableElement);
    this.size = Math.min(WINDOW, pairs.cells.length);
    /** The first row and column that are drawn. */
    this.corner = [0, 0];
    this.cursor = [0, 0];
    /** @type {ImageData | undefined} */
    this.miniature = undefined;

    this.table.addEventListener("keydown", (event) => this.onKey(event));
    this.table.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.row) {
        this.choose(Number(target.dataset.row), Number(target.dataset.column)).focus();
      }
    });
    const button = find(suite, ".hint button", HTMLButtonElement);
    button.addEventListener("click", () => {
      const next = pairs.next(this.cursor[0], this.cursor[1], [CAUSE, FAILED, NOT_RUN]);
      if (next) this.choose(...next);
    });
    if (pairs.cells.length > WINDOW) this.offerJumps();
    this.draw();
    const worst = pairs.next(0, 0, [CAUSE]) ?? pairs.next(0, 0, [FAILED]) ?? pairs.next(0, 0, [NOT_RUN]);
    button.hidden = !worst;
    this.choose(...(worst ?? /** @type {const} */ ([0, pairs.firsts[1]])));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const all = this.pairs.cells.length;
    /** @type {Record<string, [number, number] | undefined>} */
    const moves = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-WINDOW, 0],
      PageDown: [WINDOW, 0],
      Home: [event.ctrlKey ? -all : 0, -all],
      End: [event.ctrlKey ? all : 0, all],
    };
    const move = moves[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.choose(this.cursor[0] + move[0], this.cursor[1] + move[1]).focus();
  }

  /** The miniature and the two lists, which move the window of a wide grid. */
  offerJumps() {
    const wide = find(this.suite, ".wide", HTMLElement);
    const all = this.pairs.cells.length;
    wide.hidden = false;
    for (const [axis, select] of [...wide.querySelectorAll("select")].entries()) {
      for (const [name] of this.pairs.grid.parameters) add(select, "option", name);
      select.addEventListener("change", () => {
        this.cursor[axis] = this.pairs.firsts[select.selectedIndex];
        this.corner[axis] = Math.min(this.cursor[axis], all - this.size);
        this.draw();
        this.choose(this.cursor[0], this.cursor[1]);
      });
    }
    const canvas = find(wide, "canvas", HTMLCanvasElement);
    canvas.width = canvas.height = Math.min(all, MINIATURE_PIXELS);
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const [row, column] = [offsetY, offsetX].map((at) => Math.floor((at / canvas.clientWidth) * all));
      this.choose(row, column).focus();
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.miniature = undefined;
      this.drawMiniature();
    });
  }

  drawMiniature() {
    const canvas = find(this.suite, "canvas", HTMLCanvasElement);
    const pen = canvas.getContext("2d");
    const [all, pixels] = [this.pairs.cells.length, canvas.width];
    if (!pen || all <= WINDOW) return;
    const style = getComputedStyle(canvas);
    if (!this.miniature) {
      // Where pairs share a pixel, the one that most needs attention shows.
      const ranked = [NO_PAIR, LOOKS[0], PASSED, NOT_RUN, FAILED, CAUSE];
      const ranks = new Uint8Array(pixels * pixels);
      for (let a = 0; a < all; a++) {
        for (let b = 0; b < all; b++) {
          const pixel = Math.floor((a * pixels) / all) * pixels + Math.floor((b * pixels) / all);
          ranks[pixel] = Math.max(ranks[pixel], ranked.indexOf(this.pairs.look(a, b)));
        }
      }
      const colours = ["page", "forbidden", "passed", "faint", "cause", "ink"].map((name) =>
        style.getPropertyValue(`--${name}`),
      );
      for (const [pixel, rank] of ranks.entries()) {
        if (rank !== ranks[pixel - 1]) pen.fillStyle = colours[rank];
        pen.fillRect(pixel % pixels, Math.floor(pixel / pixels), 1, 1);
      }
      this.miniature = pen.getImageData(0, 0, pixels, pixels);
    }
    pen.putImageData(this.miniature, 0, 0);
    const [top, left, side] = [...this.corner, this.size].map((values) => (values * pixels) / all);
    pen.strokeStyle = style.getPropertyValue("--accent");
    pen.lineWidth = pixels / 120;
    pen.strokeRect(left, top, side, side);
  }

  draw() {
    const { pairs, table } = this;
    const [rows, columns] = this.corner.map((first) => Array.from({ length: this.size }, (_, i) => first + i));
    table.replaceChildren();
    const head = table.createTHead();
    const [names, values] = [head.insertRow(), head.insertRow()];
    Object.assign(add(names, "td"), { colSpan: 2, rowSpan: 2 });
    for (const b of columns) this.addHeadings(names, values, b, columns, "col");
    const body = table.createTBody();
    for (const a of rows) {
      const line = body.insertRow();
      line.classList.toggle("first", pairs.cells[a][1] === 0);
      this.addHeadings(line, line, a, rows, "row");
      for (const b of columns) {
        const look = pairs.look(a, b);
        const cell = add(line, "td", look.mark);
        cell.className = look.style;
        cell.classList.toggle("first", pairs.cells[b][1] === 0);
        cell.title = cell.ariaLabel = `${pairs.text(a, b)}: ${look.words}`;
        Object.assign(cell.dataset, { row: a, column: b });
      }
    }
    this.drawMiniature();
  }

  /**
   * Adds the heading of the value `a`, after that of its parameter if it is the first in `shown`.
   * @type {(names: Element, values: Element, a: number, shown: number[], scope: "row" | "col") => void}
   */
  addHeadings(names, values, a, shown, scope) {
    const [p, v] = this.pairs.cells[a];
    /** @type {(parent: Element, text: string) => HTMLTableCellElement} */
    const heading = (parent, text) => {
      const cell = Object.assign(add(parent, "th"), { scope, title: text });
      cell.classList.toggle("first", v === 0);
      add(cell, "span", text);
      return cell;
    };
    if (v === 0 || a === shown[0]) {
      const cell = heading(names, this.pairs.grid.parameters[p][0]);
      cell.classList.add("name");
      cell[`${scope}Span`] = Math.min(this.pairs.firsts[p + 1], shown[0] + shown.length) - a;
    }
    heading(values, this.pairs.value(a));
  }

  /** Moves the cursor, and gives its cell. @type {(row: number, column: number) => HTMLElement} */
  choose(row, column) {
    const all = this.pairs.cells.length;
    this.cursor = [row, column].map((at) => clamp(at, 0, all - 1));
    const corner = this.corner.map((first, axis) => {
      const at = this.cursor[axis];
      const isShown = at >= first && at < first + this.size;
      return isShown ? first : clamp(at - this.size / 2, 0, all - this.size);
    });
    if (corner.some((first, axis) => first !== this.corner[axis])) {
      this.corner = corner;
      this.draw();
    }
    const [a, b] = this.cursor;
    for (const [axis, select] of [...this.suite.querySelectorAll("select")].entries()) {
      select.selectedIndex = this.pairs.cells[this.cursor[axis]][0];
    }
    const previous = this.table.querySelector("[aria-selected]");
    previous?.removeAttribute("aria-selected");
    previous?.setAttribute("tabindex", "-1");
    const cell = find(this.table, `[data-row="${a}"][data-column="${b}"]`, HTMLElement);
    Object.assign(cell, { ariaSelected: "true", tabIndex: 0 });
    this.listCases(a, b);
    return cell;
  }

  /** @type {(a: number, b: number) => void} */
  listCases(a, b) {
    const panel = find(this.suite, ".chosen", HTMLElement);
    const cases = this.pairs.casesWith(a, b);
    panel.replaceChildren();
    add(add(panel, "h3"), "code", this.pairs.text(a, b));
    const looks = new Set([this.pairs.look(a, b), this.pairs.status(a, b)]);
    const verdict = [...looks].map((look) => look.words).join("; ");
    add(panel, "p", `${verdict}; in ${cases.length} ${cases.length === 1 ? "case" : "cases"}`);
    const list = add(panel, "ul");
    for (const index of cases.slice(0, CASES_LISTED)) {
      const { name, outcome, reason } = this.pairs.grid.cases[index];
      const item = add(list, "li");
      add(item, "b", reason ? `${outcome} (${reason}) ` : `${outcome} `);
      const details = document.getElementById(`${this.suite.id}-case-${index}`);
      if (details) add(item, "a", name).href = `#${details.id}`;
      else item.append(name);
    }
    if (cases.length > CASES_LISTED) add(list, "li", `and ${cases.length - CASES_LISTED} more`);
  }
}

/** Runs `job` once, when `details` is first open. @type {(details: Element, job: () => void) => void} */
function whenOpen(details, job) {
  if (details.hasAttribute("open")) job();
  else details.addEventListener("toggle", job, { once: true });
}

/** @type {(details: HTMLElement, pairs: Pairs) => void} */
function listPairsTouched(details, pairs) {
  const touched = pairs.touchedBy(Number(details.dataset.case));
  add(details, "p", `pairs touched (${touched.length}):`);
  const list = add(details, "ul");
  for (const [a, b] of touched) {
    const [item, look] = [add(list, "li", `${pairs.text(a, b)} `), pairs.look(a, b)];
    if (look !== PASSED) add(item, "b", look.words);
  }
}

for (const suite of document.querySelectorAll("details.suite")) {
  const data = suite.querySelector("script");
  if (!data || !(suite instanceof HTMLElement)) continue;
  whenOpen(suite, () => {
    const pairs = new Pairs(JSON.parse(data.text));
    void new Explorer(suite, pairs);
    for (const details of suite.querySelectorAll("details")) {
      whenOpen(details, () => listPairsTouched(details, pairs));
    }
  });
}

// A link to a suite or a case opens it.
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement) document.querySelector(target.hash)?.setAttribute("open", "");
});
