// All of a suite's pairs in one small picture, with a frame around the part that the grid shows.

import { find } from "./dom.js";
import { CAUSE, RANKED } from "./pairs.js";
/** @import { Pair, Pairs } from "./pairs.js" */

/** No more than the picture is wide at its smallest, so that no dot is lost when it is scaled. */
const MOST_DOTS = 96;

export class Miniature {
  /**
   * @param {HTMLElement} element
   * @param {Pairs} pairs
   * @param {(pair: Pair) => void} onChoose
   */
  constructor(element, pairs, onChoose) {
    this.size = pairs.size;
    this.canvas = find(element, "canvas", HTMLCanvasElement);
    this.frame = find(element, "div", HTMLElement);
    this.dots = this.canvas.width = this.canvas.height = Math.min(pairs.size, MOST_DOTS);
    /** Where pairs share a dot, it shows the one that most needs attention. @type {Map<number, {rank: number, pair: Pair}>} */
    this.worst = new Map();
    for (const [a, b] of pairs.with(RANKED)) {
      const rank = RANKED.indexOf(pairs.look(a, b));
      this.offer(rank, a, b);
      this.offer(rank, b, a);
    }
    this.paint();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
    this.canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const [a, b] = [offsetY, offsetX].map((at) => Math.floor((at / this.canvas.clientWidth) * this.size));
      onChoose(this.worst.get(this.dot(a, b))?.pair ?? [a, b]);
    });
  }

  /** @type {(a: number, b: number) => number} */
  dot(a, b) {
    return Math.floor((a * this.dots) / this.size) * this.dots + Math.floor((b * this.dots) / this.size);
  }

  /** @type {(rank: number, a: number, b: number) => void} */
  offer(rank, a, b) {
    const dot = this.dot(a, b);
    if (rank < (this.worst.get(dot)?.rank ?? Infinity)) this.worst.set(dot, { rank, pair: [a, b] });
  }

  paint() {
    const [pen, style] = [this.canvas.getContext("2d"), getComputedStyle(this.canvas)];
    if (!pen) return;
    for (const [rank, look] of [...RANKED.entries()].toReversed()) {
      // The legend takes its colours from the same properties.
      pen.fillStyle = style.getPropertyValue(`--${look.style}`);
      // Among many dots, one alone is too small to notice.
      const margin = look === CAUSE && this.dots > MOST_DOTS / 2 ? 1 : 0;
      for (const [dot, worst] of this.worst) {
        const [x, y] = [dot % this.dots, Math.floor(dot / this.dots)];
        if (worst.rank === rank) pen.fillRect(x - margin, y - margin, 1 + 2 * margin, 1 + 2 * margin);
      }
    }
  }

  /** Frames `counts` rows and columns from `corner` on. @type {(corner: number[], counts: number[]) => void} */
  show(corner, counts) {
    const [top, left, height, width] = [...corner, ...counts].map((values) => `${(100 * values) / this.size}%`);
    Object.assign(this.frame.style, { top, left, height, width });
  }
}
