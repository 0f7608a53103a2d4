import { svg } from "./dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {Box} box */
function outlineOf({ x, y, width, height }) {
  const across = Math.round(width * 100) / 100;
  return `M${Math.round(x * 100) / 100} ${y}h${across}v${height}h-${across}z`;
}

/**
 * Frames under a pixel wide. A large graph is mostly these, and they have no labels, so instead of
 * elements of their own they share one path for each colour.
 */
export class Slivers {
  element = svg("g", { class: "slivers" });
  marker = svg("path", { class: "marker" });
  /** @type {Map<string, string>} By colour. */ outlines = new Map();
  /** @type {Map<number, Box>} By frame. */ boxes = new Map();

  clear() {
    this.outlines.clear();
    this.boxes.clear();
  }

  /**
   * @param {number} frame
   * @param {string} fill
   * @param {Box} box
   */
  add(frame, fill, box) {
    this.boxes.set(frame, box);
    this.outlines.set(fill, (this.outlines.get(fill) ?? "") + outlineOf(box));
  }

  show() {
    this.element.replaceChildren();
    for (const [fill, d] of this.outlines) this.element.append(svg("path", { fill, d }));
  }

  /**
   * The frame within the pixel at a point of the picture.
   * @param {number} x
   * @param {number} y
   */
  frameAt(x, y) {
    for (const [frame, box] of this.boxes) {
      if (y >= box.y && y < box.y + box.height && box.x + box.width > x && box.x < x + 1)
        return frame;
    }
    return undefined;
  }

  /** @param {number | undefined} frame Outlined, if it is a sliver. */
  mark(frame) {
    const box = frame === undefined ? undefined : this.boxes.get(frame);
    this.marker.setAttribute("d", box ? outlineOf(box) : "");
  }
}
