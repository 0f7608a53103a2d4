import { svg } from "./dom.js";

/**
 * Frames under a pixel wide. A large graph is mostly these, and they can be neither read nor
 * pointed at, so instead of elements of their own they share one path for each colour.
 */
export class Slivers {
  element = svg("g", { class: "slivers" });
  /** @type {Map<string, string>} */ outlines = new Map();

  /**
   * @param {string} fill
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  add(fill, x, y, width, height) {
    const across = Math.round(width * 100) / 100;
    const box = `M${Math.round(x * 100) / 100} ${y}h${across}v${height}h-${across}z`;
    this.outlines.set(fill, (this.outlines.get(fill) ?? "") + box);
  }

  /** Shows what was added since the last time, in place of what was there. */
  show() {
    this.element.replaceChildren();
    for (const [fill, d] of this.outlines) this.element.append(svg("path", { fill, d }));
    this.outlines.clear();
  }
}
