// The grid with what stands around it: its legend, ways to move in it, and the chosen pair's panel.

import { add, addPages, find } from "./dom.js";
import { Grid } from "./grid.js";
import { addOutcome } from "./lists.js";
import { Miniature } from "./miniature.js";
import { FORBIDDEN, MARKED, RANKED } from "./pairs.js";
/** @import { Pair, Pairs } from "./pairs.js" */

export class Explorer {
  /**
   * Takes the place of the suite's curve, which it then holds.
   * @param {HTMLElement} suite
   * @param {Pairs} pairs
   */
  constructor(suite, pairs) {
    const copy = document.importNode(find(document, "template", HTMLTemplateElement).content, true);
    const [element, curve] = [find(copy, ".explorer", HTMLElement), find(suite, ".curve", HTMLElement)];
    curve.replaceWith(element);
    element.append(curve);
    this.element = element;
    this.id = suite.id;
    this.pairs = pairs;
    this.panel = find(element, ".chosen", HTMLElement);
    this.selects = [...element.querySelectorAll("select")];
    this.miniature = new Miniature(find(element, ".miniature", HTMLElement), pairs, (pair) => this.visit(pair));
    this.grid = new Grid(find(element, ".scroller", HTMLElement), pairs, suite.id, {
      onChoose: (pair) => this.visit(pair),
      onDraw: () => {
        const { corner, counts } = this.grid;
        element.classList.toggle("fits", counts.every((count) => count === pairs.size));
        this.miniature.show(corner, counts);
      },
    });
    const { table } = this.grid;
    table.addEventListener("focus", () => table.matches(":focus-visible") && this.scrollIntoView());
    for (const look of RANKED.filter((other) => pairs.has(other))) {
      const item = add(find(element, ".legend", HTMLElement), "li");
      add(item, "i", look.mark, look.style);
      item.append(look.words);
    }
    this.offerJumps();
    this.grid.fit();
    this.choose(pairs.first());
  }

  offerJumps() {
    const { pairs, grid } = this;
    for (const [axis, select] of this.selects.entries()) {
      for (const [a, { index }] of pairs.values.entries()) {
        if (index === 0) add(select, "option", pairs.name(a)).value = String(a);
      }
      select.addEventListener("change", () => {
        const [a, b] = grid.cursor.with(axis, Number(select.value));
        this.choose([a, b]);
        this.scrollIntoView();
      });
    }
    const button = find(this.element, ".next", HTMLButtonElement);
    button.hidden = !MARKED.some((look) => pairs.has(look));
    button.addEventListener("click", () => {
      const next = pairs.with(MARKED, pairs.place(...grid.cursor)).next().value ?? pairs.with(MARKED).next().value;
      if (next) this.choose(next);
      this.scrollIntoView();
    });
  }

  /** The scroller's margin has room for the panel. */
  scrollIntoView() {
    this.grid.scroller.scrollIntoView({ block: "nearest" });
  }

  /** Chooses a pair, and gives the grid the focus. @param {Pair} pair */
  visit(pair) {
    this.choose(pair);
    this.grid.table.focus({ preventScroll: true });
    this.scrollIntoView();
  }

  /** @param {Pair} pair */
  choose(pair) {
    const { pairs, panel, grid } = this;
    grid.moveTo(pair);
    for (const [axis, select] of this.selects.entries()) {
      select.value = String(pairs.values[grid.cursor[axis]].first);
    }
    const look = pairs.look(...grid.cursor);
    panel.replaceChildren();
    add(panel, "h3", pairs.text(grid.cursor));
    if (look === FORBIDDEN) this.listRules();
    else add(panel, "p", look.words);
    // A known failure's case has forbidden pairs.
    const cases = pairs.casesWith(grid.cursor).toSorted((a, b) => a.outcome - b.outcome);
    addPages(panel, cases, (line, testCase) => {
      addOutcome(line, pairs, testCase);
      const link = add(line, "a", testCase.reason ? `${testCase.name} (${testCase.reason})` : testCase.name);
      Object.assign(link, { href: `#${this.id}/case-${testCase.number}`, title: link.textContent });
    });
    panel.scrollTop = 0;
  }

  listRules() {
    const all = this.pairs.data.forbidden.rules;
    const { kind, rules = [] } = this.pairs.reason(this.grid.cursor);
    const words = {
      rules: rules.length === 1 ? "forbidden by this rule:" : "forbidden by these rules together:",
      some_rules: "forbidden by some of these rules together:",
      two_invalid: "forbidden, because a case has at most one invalid value",
      unplanned: "left out of the plan, though no rule forbids it",
    };
    add(this.panel, "p", words[kind]);
    const texts = kind === "some_rules" ? all : rules.map((rule) => all[rule]);
    addPages(this.panel, texts, (line, text) => add(line, "code", text));
  }
}
