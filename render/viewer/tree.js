/** @typedef {"after" | "before"} Side A profile that is no differential has only "after". */

/**
 * Frames in preorder, over a row of strips. Each strip is one stack's exact count, and a frame spans
 * the strips of all the stacks that pass through it, so its total is one subtraction.
 *
 * Frame 0 is the root. A comparison has a second root, for the paths that only the other side has.
 * A tree is built from left to right with enter, add and leaveTo, and ends with leaveTo(0).
 */
export class Tree {
  /** @type {number[]} */ name = [];
  /** @type {number[]} -1 for a root. */ parent = [];
  /** @type {number[]} */ depth = [];
  /** @type {number[]} The frame after this one's last descendant. */ end = [];
  /** @type {number[]} */ firstStrip = [];
  /** @type {number[]} */ endStrip = [];
  /** @type {Record<Side, bigint[]>} Each frame's own count. */ own = { after: [], before: [] };
  /** @type {Record<Side, bigint[]>} Where each strip starts. */ edges = {
    after: [0n],
    before: [0n],
  };
  /** @type {number[]} The frames entered and not yet left. */ open = [];

  get size() {
    return this.name.length;
  }

  /** The second root, or 0 if there is none. */
  get aside() {
    return this.end[0] < this.size ? this.end[0] : 0;
  }

  /** @param {number} name */
  enter(name) {
    this.parent.push(this.open.length ? this.open[this.open.length - 1] : -1);
    this.depth.push(this.open.length);
    this.open.push(this.size);
    this.name.push(name);
    this.firstStrip.push(this.edges.after.length - 1);
    this.end.push(0);
    this.endStrip.push(0);
    this.own.after.push(0n);
    this.own.before.push(0n);
  }

  /**
   * Adds a strip to the frame last entered.
   * @param {bigint} after
   * @param {bigint} before
   */
  add(after, before) {
    const frame = this.open[this.open.length - 1];
    const strip = this.edges.after.length - 1;
    this.own.after[frame] += after;
    this.own.before[frame] += before;
    this.edges.after.push(this.edges.after[strip] + after);
    this.edges.before.push(this.edges.before[strip] + before);
  }

  /** @param {number} depth How many frames stay open. */
  leaveTo(depth) {
    while (this.open.length > depth) {
      const frame = /** @type {number} */ (this.open.pop());
      this.end[frame] = this.size;
      this.endStrip[frame] = this.edges.after.length - 1;
    }
  }

  /**
   * @param {number} frame
   * @param {Side} side
   */
  total(frame, side) {
    return this.edges[side][this.endStrip[frame]] - this.edges[side][this.firstStrip[frame]];
  }

  /** @param {number} frame */
  hasOwn(frame) {
    return this.own.after[frame] > 0n || this.own.before[frame] > 0n;
  }

  /**
   * Whether `frame` is under the second root.
   * @param {number} frame
   */
  isAside(frame) {
    return frame >= this.end[0];
  }

  /**
   * Whether `frame` is `ancestor` or one of its descendants.
   * @param {number} ancestor
   * @param {number} frame
   */
  contains(ancestor, frame) {
    return frame >= ancestor && frame < this.end[ancestor];
  }

  /** @param {number} frame */
  children(frame) {
    const children = [];
    for (let child = frame + 1; child < this.end[frame]; child = this.end[child]) {
      children.push(child);
    }
    return children;
  }

  /**
   * The names from just above the root up to `frame`.
   * @param {number} frame
   */
  path(frame) {
    const names = [];
    for (; this.depth[frame] > 0; frame = this.parent[frame]) names.push(this.name[frame]);
    return names.reverse();
  }

  /**
   * The frame at the end of as much of `path` as there is.
   * @param {number[]} path
   */
  follow(path) {
    let frame = 0;
    for (const name of path) {
      const child = this.children(frame).find((candidate) => this.name[candidate] === name);
      if (child === undefined) break;
      frame = child;
    }
    return frame;
  }
}

/**
 * @param {Side} side
 * @returns {Side}
 */
export function otherSide(side) {
  return side === "after" ? "before" : "after";
}
