// The same stacks, arranged in other ways. Each function gives a new tree.
import { Tree, otherSide } from "./tree.js";

/** @typedef {import("./tree.js").Side} Side */
/** @typedef {{name: number, weight: bigint, frames: number[], depth: number}} Group */

/** Stacks share little at their leaves, so that tree can be as large as all their depths together. */
const MAX_FRAMES_FROM_LEAVES = 8e6;

/**
 * Merges siblings of one name, and sorts them: heaviest on `side` first, or without one by name.
 * @param {Tree} source
 * @param {string[]} names
 * @param {Side | null} side
 */
export function sortSiblings(source, names, side) {
  const tree = new Tree();
  /** @type {Group[]} */
  const pending = [{ name: 0, weight: 0n, frames: [0], depth: 0 }];
  for (let group; (group = pending.pop());) {
    tree.leaveTo(group.depth);
    tree.enter(group.name);
    /** @type {Map<number, Group>} */
    const children = new Map();
    for (const frame of group.frames) {
      if (source.hasOwn(frame)) tree.add(source.own.after[frame], source.own.before[frame]);
      for (const child of source.children(frame)) {
        const name = source.name[child];
        const merged = children.get(name) ?? {
          name,
          weight: 0n,
          frames: [],
          depth: group.depth + 1,
        };
        merged.weight += side ? source.total(child, side) : 0n;
        merged.frames.push(child);
        children.set(name, merged);
      }
    }
    const lastFirst = [...children.values()].sort(
      (a, b) => Number(a.weight - b.weight) || (names[a.name] < names[b.name] ? 1 : -1),
    );
    for (const child of lastFirst) pending.push(child);
  }
  tree.leaveTo(0);
  return tree;
}

/** @param {Tree} source */
function stackEnds(source) {
  const ends = [];
  for (let frame = 0; frame < source.size; frame++) if (source.hasOwn(frame)) ends.push(frame);
  return ends;
}

/** @param {Tree} source */
export function canMergeFromLeaves(source) {
  const frames = stackEnds(source).reduce((sum, frame) => sum + source.depth[frame], 0);
  return frames <= MAX_FRAMES_FROM_LEAVES;
}

/**
 * Turns every stack upside down.
 * @param {Tree} source
 * @param {string[]} names
 */
export function mergeFromLeaves(source, names) {
  const { name, parent } = source;
  /**
   * Follows two stacks from their leaves for as long as they agree.
   * @param {number} a
   * @param {number} b
   */
  const diverge = (a, b) => {
    let shared = 0;
    for (; a && b && name[a] === name[b]; shared++) [a, b] = [parent[a], parent[b]];
    return { a, b, shared };
  };
  const ends = stackEnds(source).sort((first, second) => {
    const { a, b } = diverge(first, second);
    return a && b ? (names[name[a]] < names[name[b]] ? -1 : 1) : a - b;
  });

  const tree = new Tree();
  tree.enter(0);
  let previous = 0;
  for (const end of ends) {
    const { b: rest, shared } = diverge(previous, end);
    tree.leaveTo(shared + 1);
    for (let frame = rest; frame; frame = parent[frame]) tree.enter(name[frame]);
    tree.add(source.own.after[end], source.own.before[end]);
    previous = end;
  }
  tree.leaveTo(0);
  return tree;
}

/**
 * Copies the stacks that end at the frames for which `isWanted` holds, under a root of their own.
 * @param {Tree} source
 * @param {Tree} tree
 * @param {(frame: number) => boolean} isWanted
 * @returns {number[]} For each new frame, the source's.
 */
function copyStacks(source, tree, isWanted) {
  const origins = [];
  /** @type {number[]} */
  const path = [];
  for (const end of stackEnds(source).filter(isWanted)) {
    while (path.length && !source.contains(path[path.length - 1], end)) path.pop();
    tree.leaveTo(path.length);
    const missing = [];
    for (
      let frame = end;
      frame >= 0 && source.depth[frame] >= path.length;
      frame = source.parent[frame]
    ) {
      missing.push(frame);
    }
    for (const frame of missing.reverse()) {
      tree.enter(source.name[frame]);
      path.push(frame);
      origins.push(frame);
    }
    tree.add(source.own.after[end], source.own.before[end]);
  }
  tree.leaveTo(0);
  return origins;
}

/**
 * Adds a second root, with the paths that have no count on `side`.
 * @param {Tree} source
 * @param {Side} side
 * @returns {{tree: Tree, onlyLeading: Set<number>}} With the frames there that `side` has too.
 */
export function setVanishedAside(source, side) {
  const tree = new Tree();
  copyStacks(source, tree, () => true);
  const firstAside = tree.size;
  const origins = copyStacks(
    source,
    tree,
    (frame) => !source.total(frame, side) && source.own[otherSide(side)][frame] > 0n,
  );
  const onlyLeading = new Set();
  origins.forEach((frame, i) => source.total(frame, side) && onlyLeading.add(firstAside + i));
  return { tree, onlyLeading };
}
