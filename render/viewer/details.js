// The words in the footer.
import { Scale, parseDecimal, percentOf, withCommas } from "./numbers.js";
import { otherSide } from "./tree.js";

/** @typedef {import("./graph.js").Graph} Graph */
/** @typedef {import("./search.js").Search} Search */

/**
 * @param {import("./profile.js").Profile} profile A differential.
 * @param {Scale} scale
 */
export function describeOverall({ settings, tree }, scale) {
  const after = tree.total(0, "after");
  const unscaled = settings.get("unscaled");
  if (!unscaled) return `Overall: ${scale.comparison(tree.total(0, "before"), after)}`;
  // The recorded total need not be a whole number of steps.
  const finest = new Scale(new Map(settings).set("step", "0.000000000000000001"));
  const overall = finest.comparison(parseDecimal(unscaled), after * scale.step);
  return `Overall: ${overall}. Frames are scaled to the total after`;
}

/**
 * @param {Graph} graph
 * @param {number} frame
 * @param {number} zoom
 */
export function describeFrame(graph, frame, zoom) {
  const { tree, scale, side } = graph;
  if (tree.isAside(frame)) return [graph.figures(frame)];

  const count = graph.count(frame);
  const own = graph.isFromLeaves ? count : tree.own[side][frame];
  // Beyond the first row, frames merged from the leaves are callers, and the count is not theirs.
  const hasOwn = !graph.isFromLeaves || tree.depth[frame] === 1;
  const figures = [
    `total ${scale.amount(count, { withFraction: true })}`,
    ...(hasOwn ? [`self ${scale.amount(own, { withFraction: true })}`] : []),
    `${percentOf(count, graph.whole)} of all`,
  ];
  if (zoom && tree.contains(zoom, frame)) {
    figures.push(`${percentOf(count, graph.count(zoom))} of the zoomed frame`);
  }
  return graph.isDifferential ? [...figures, graph.comparison(frame)] : figures;
}

/**
 * @param {Search} search
 * @param {number} zoom
 * @param {number | undefined} selected
 */
export function describeMatches(search, zoom, selected) {
  const { graph, frames } = search;
  const parts = [`Matched: ${percentOf(search.countWithin(0), graph.whole)} of all`];
  if (zoom)
    parts.push(`${percentOf(search.countWithin(zoom), graph.count(zoom))} of the zoomed frame`);
  const { tree } = graph;
  const aside = tree.aside && !zoom ? search.countWithin(tree.aside) : 0n;
  if (aside) {
    const side = otherSide(graph.side);
    parts.push(`${percentOf(aside, tree.total(0, side))} of ${side} in ${graph.asideName} paths`);
  }
  const place = selected === undefined ? -1 : frames.indexOf(selected);
  const number = withCommas(frames.length);
  parts.push(
    place < 0
      ? `${number} frame${frames.length === 1 ? "" : "s"}`
      : `frame ${withCommas(place + 1)} of ${number}`,
  );
  return parts.join(", ");
}
