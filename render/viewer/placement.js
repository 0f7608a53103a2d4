/** @typedef {import("./graph.js").Graph} Graph */

/** The blank space at each side, and between the areas. */
export const MARGIN = 10;

/** In pixels, as in the static picture. */
const NARROWEST = 0.1;

/** Where the frames go across the page, at one zoom and one width. Rows come later. */
export class Placement {
  /**
   * @param {Graph} graph
   * @param {number} zoom The frame that fills the width.
   * @param {number} pageWidth
   */
  constructor(graph, zoom, pageWidth) {
    const { tree } = graph;
    this.graph = graph;
    this.zoom = zoom;
    this.pageWidth = pageWidth;
    /** The second root, if it is in the picture. */
    this.aside = zoom ? 0 : tree.aside;
    const room = Math.max(pageWidth - (this.aside ? 3 : 2) * MARGIN, 1);
    this.pixelsPerStep = room / (graph.width(zoom) + (this.aside && graph.width(this.aside)) || 1);

    /** @type {number[]} The frames that are wide enough to draw, in preorder. */
    this.frames = [];
    for (let frame = tree.parent[zoom]; frame >= 0; frame = tree.parent[frame])
      this.frames.push(frame);
    this.frames.reverse();
    this.rows = 0;
    const narrowest = NARROWEST / this.pixelsPerStep;
    for (let frame = zoom, end = zoom ? tree.end[zoom] : tree.size; frame < end;) {
      if (frame !== zoom && graph.width(frame) < narrowest) {
        frame = tree.end[frame];
      } else {
        this.rows = Math.max(this.rows, tree.depth[frame] + 1);
        this.frames.push(frame++);
      }
    }
  }

  /**
   * Whether `frame` is one of those that lead up to the zoomed one.
   * @param {number} frame
   */
  isBelowZoom(frame) {
    return this.graph.tree.depth[frame] < this.graph.tree.depth[this.zoom];
  }

  /** @param {number} frame */
  left(frame) {
    const { graph, aside, pixelsPerStep } = this;
    if (this.isBelowZoom(frame)) return MARGIN;
    if (aside && frame >= aside) {
      return (
        2 * MARGIN + (graph.width(0) + graph.start(frame) - graph.start(aside)) * pixelsPerStep
      );
    }
    return MARGIN + (graph.start(frame) - graph.start(this.zoom)) * pixelsPerStep;
  }

  /** @param {number} frame */
  width(frame) {
    return this.graph.width(this.isBelowZoom(frame) ? this.zoom : frame) * this.pixelsPerStep;
  }
}
