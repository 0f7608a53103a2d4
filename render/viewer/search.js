/** @typedef {import("./graph.js").Graph} Graph */

/**
 * A pattern that matches `name` and nothing else.
 * @param {string} name
 */
export function exactPattern(name) {
  return `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
}

/**
 * Whether each name matches.
 * @param {string[]} names
 * @param {string} term A regular expression, or plain text if it is not a valid one.
 * @param {boolean} ignoreCase
 */
function matchNames(names, term, ignoreCase) {
  try {
    const pattern = new RegExp(term, ignoreCase ? "i" : "");
    return names.map((name) => pattern.test(name));
  } catch {
    const fold = (/** @type {string} */ text) => (ignoreCase ? text.toLowerCase() : text);
    const text = fold(term);
    // The exact pattern of a very long name is valid, but too large for the browser.
    const mayBeExact = term.startsWith("^") && term.endsWith("$");
    return names.map(
      (name) => fold(name).includes(text) || (mayBeExact && exactPattern(name) === term),
    );
  }
}

/** The frames whose names match a term, whether or not they are wide enough to see. */
export class Search {
  /**
   * @param {Graph} graph
   * @param {string} term
   * @param {boolean} ignoreCase
   */
  constructor(graph, term, ignoreCase) {
    this.graph = graph;
    this.isMatchingFunction = matchNames(graph.profile.functions, term, ignoreCase);
    /** @type {number[]} In preorder. */
    this.frames = [];
    for (let frame = 1; frame < graph.tree.size; frame++) {
      if (this.matches(frame) && graph.width(frame) > 0) this.frames.push(frame);
    }
  }

  /** @param {number} frame */
  matches(frame) {
    const index = this.graph.functionOf(frame);
    return index >= 0 && this.isMatchingFunction[index];
  }

  /**
   * The count of the stacks that have a match at or above `base`. Each is counted once.
   * @param {number} base
   */
  countWithin(base) {
    const { tree } = this.graph;
    let sum = 0n;
    let countedUpTo = base;
    for (const frame of this.frames) {
      if (frame >= countedUpTo && frame < tree.end[base]) {
        sum += this.graph.count(frame);
        countedUpTo = tree.end[frame];
      }
    }
    return sum;
  }

  /**
   * The match after `frame`, or before it, going round at the ends.
   * @param {number} frame
   * @param {1 | -1} direction
   * @returns {number | undefined}
   */
  neighbour(frame, direction) {
    const inOrder = direction > 0 ? this.frames : [...this.frames].reverse();
    return inOrder.find((match) => (match - frame) * direction > 0) ?? inOrder[0];
  }
}
