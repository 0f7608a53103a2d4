// The words in the footer.
import { percentOf, withCommas } from "./numbers.js";

/** @typedef {import("./graph.js").Graph} Graph */
/** @typedef {import("./search.js").Search} Search */

/**
 * @param {Graph} graph
 * @param {number} frame
 * @param {number} zoom
 */
export function describeFrame(graph, frame, zoom) {
  const { tree, scale, side } = graph;
  const compareTotal = () =>
    scale.comparison(tree.total(frame, "before"), tree.total(frame, "after"));
  if (tree.isAside(frame)) return [`${graph.asideNote(frame)}: ${compareTotal()}`];

  const count = graph.count(frame);
  const figures = [
    `total ${scale.amount(count, { withFraction: true })}`,
    `self ${scale.amount(tree.own[side][frame], { withFraction: true })}`,
    `${percentOf(count, graph.whole)} of all`,
  ];
  if (zoom && tree.contains(zoom, frame)) {
    figures.push(`${percentOf(count, graph.count(zoom))} of the zoomed frame`);
  }
  return graph.isDifferential ? [...figures, compareTotal()] : figures;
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
  const place = selected === undefined ? -1 : frames.indexOf(selected);
  const number = withCommas(frames.length);
  parts.push(
    place < 0
      ? `${number} frame${frames.length === 1 ? "" : "s"}`
      : `frame ${withCommas(place + 1)} of ${number}`,
  );
  return parts.join(", ");
}
