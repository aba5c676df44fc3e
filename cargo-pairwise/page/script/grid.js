// The grid of pairs. As in a spreadsheet, the headings stay put and only the cells in view exist,
// so it scrolls alike over 20 values or 20,000.

import { add, clamp, find } from "./dom.js";
/** @import { Pair, Pairs } from "./pairs.js" */

/** Headings have little room, so they drop a type's name that all of a parameter's values share. @param {string[]} values */
function shorten(values) {
  const path = values[0]?.match(/^(\w+::)+/)?.[0] ?? "";
  return values.every((value) => value.startsWith(path)) ? values.map((value) => value.slice(path.length)) : values;
}

/** @param {string[]} texts */
const longest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);

/** Things that come in twos here are for the rows and then for the columns. */
export class Grid {
  /**
   * @param {HTMLElement} scroller
   * @param {Pairs} pairs
   * @param {string} id
   * @param {{onChoose: (pair: Pair) => void, onDraw: () => void}} listeners
   */
  constructor(scroller, pairs, id, { onChoose, onDraw }) {
    this.scroller = scroller;
    this.pairs = pairs;
    this.id = id;
    this.onDraw = onDraw;
    this.table = find(scroller, "table", HTMLTableElement);
    /** The first values in view. */
    this.corner = [0, 0];
    /** How many are wholly in view. */
    this.counts = [1, 1];
    /** @type {Pair} */
    this.cursor = [0, 0];
    /** A cell's size in pixels. */
    this.step = 1;

    const varying = pairs.data.parameters.filter(({ values }) => values.length > 1);
    this.labels = varying.flatMap(({ values }) => shorten(values));
    scroller.style.setProperty("--size", String(pairs.size));
    scroller.style.setProperty("--name-length", String(longest(varying.map(({ name }) => name))));
    scroller.style.setProperty("--value-length", String(longest(this.labels)));
    this.table.ariaRowCount = this.table.ariaColCount = String(pairs.size + 2);

    scroller.addEventListener("scroll", () => this.follow());
    new ResizeObserver(() => this.fit()).observe(scroller);
    this.table.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.row) {
        onChoose([Number(target.dataset.row), Number(target.dataset.column)]);
      }
    });
    this.table.addEventListener("keydown", (event) => {
      const move = this.moveFor(event);
      if (!move || event.altKey || event.metaKey) return;
      event.preventDefault();
      onChoose([this.cursor[0] + move[0], this.cursor[1] + move[1]]);
    });
  }

  /** @type {(event: KeyboardEvent) => Pair | undefined} */
  moveFor({ key, ctrlKey }) {
    const [all, page] = [this.pairs.size, this.counts[0]];
    /** @type {Record<string, Pair | undefined>} */
    const moves = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [ctrlKey ? -all : 0, -all],
      End: [ctrlKey ? all : 0, all],
    };
    return moves[key];
  }

  /** Counts the cells that there is room for, and keeps the cursor among them. */
  fit() {
    const { clientHeight, clientWidth, scrollHeight, scrollWidth } = this.scroller;
    if (clientWidth === 0) return;
    this.step = parseFloat(getComputedStyle(this.scroller).getPropertyValue("--cell"));
    const hidden = [scrollHeight - clientHeight, scrollWidth - clientWidth];
    this.counts = hidden.map((pixels) => Math.max(1, this.pairs.size - Math.ceil(pixels / this.step)));
    const { style } = find(this.scroller, ".window", HTMLElement);
    Object.assign(style, { height: `${clientHeight}px`, width: `${clientWidth}px` });
    this.moveTo(this.cursor);
  }

  /** Shows the part that the user has scrolled to. */
  follow() {
    const { scrollTop, scrollLeft } = this.scroller;
    // On a zoomed screen, a position may be off by a part of a pixel.
    const corner = [scrollTop, scrollLeft].map((pixels, axis) =>
      clamp(Math.ceil((pixels - 0.9) / this.step), 0, this.pairs.size - this.counts[axis]),
    );
    if (corner.every((first, axis) => first === this.corner[axis])) return;
    this.corner = corner;
    this.draw();
  }

  /** Moves the cursor and scrolls to it: by a step if it is next to the view, and else to the middle. @param {Pair} pair */
  moveTo(pair) {
    const all = this.pairs.size;
    this.cursor = [clamp(pair[0], 0, all - 1), clamp(pair[1], 0, all - 1)];
    this.corner = this.corner.map((first, axis) => {
      const [at, count] = [this.cursor[axis], this.counts[axis]];
      const nearest = clamp(first, at - count + 1, at);
      return clamp(Math.abs(nearest - first) > 1 ? at - Math.floor(count / 2) : nearest, 0, all - count);
    });
    this.scroller.scrollTo(this.corner[1] * this.step, this.corner[0] * this.step);
    this.draw();
  }

  draw() {
    const { pairs, table } = this;
    // One more than fits is drawn in part, which shows that there is more.
    const [rows, columns] = this.corner.map((first, axis) =>
      Array.from({ length: Math.min(this.counts[axis] + 1, pairs.size - first) }, (_, i) => first + i),
    );
    table.replaceChildren();
    const widths = add(table, "colgroup");
    for (let column = 0; column < columns.length + 2; column++) add(widths, "col");
    const head = table.createTHead();
    const [names, values] = [head.insertRow(), head.insertRow()];
    Object.assign(add(names, "td"), { colSpan: 2, rowSpan: 2 });
    for (const b of columns) this.addHeadings(names, values, b, columns, "col");
    const body = table.createTBody();
    for (const a of rows) {
      const line = add(body, "tr", "", pairs.values[a].index === 0 ? "first" : "");
      line.ariaRowIndex = String(a + 3);
      this.addHeadings(line, line, a, rows, "row");
      for (const b of columns) this.addCell(line, a, b);
    }
    table.setAttribute("aria-activedescendant", `${this.id}/${this.cursor.join("-")}`);
    this.onDraw();
  }

  /** @type {(line: Element, a: number, b: number) => void} */
  addCell(line, a, b) {
    const look = this.pairs.look(a, b);
    const cell = add(line, "td", look.mark, look.style);
    cell.classList.toggle("first", this.pairs.values[b].index === 0);
    cell.title = cell.ariaLabel = `${this.pairs.text([a, b])}: ${look.words}`;
    cell.ariaColIndex = String(b + 3);
    Object.assign(cell.dataset, { row: a, column: b });
    if (a === this.cursor[0] && b === this.cursor[1]) {
      Object.assign(cell, { id: `${this.id}/${a}-${b}`, ariaSelected: "true" });
    }
  }

  /**
   * Adds the heading of the value `a`, after that of its parameter if it is the first in `shown`.
   * @type {(names: Element, values: Element, a: number, shown: number[], scope: "row" | "col") => void}
   */
  addHeadings(names, values, a, shown, scope) {
    const { index, end, text } = this.pairs.values[a];
    /** @type {(parent: Element, title: string, label: string) => HTMLTableCellElement} */
    const heading = (parent, title, label) => {
      const cell = Object.assign(add(parent, "th", "", index === 0 ? "first" : ""), { scope, title });
      add(add(cell, "div"), "span", label);
      return cell;
    };
    if (index === 0 || a === shown[0]) {
      // A path may wrap after each of its parts.
      const cell = heading(names, this.pairs.name(a), this.pairs.name(a).replaceAll(/[._]/g, "$&\u200b"));
      cell.classList.add("parameter");
      cell[`${scope}Span`] = Math.min(end, shown[0] + shown.length) - a;
    }
    heading(values, text, this.labels[a]).classList.toggle("current", a === this.cursor[scope === "row" ? 0 : 1]);
  }
}
