import { mergeFromLeaves } from "./arrange.js";
import { html } from "./dom.js";
import { magnitude, percentOf, signOf } from "./numbers.js";

/** @typedef {import("./profile.js").Profile} Profile */
/** @typedef {import("./numbers.js").Scale} Scale */
/** @typedef {import("./tree.js").Side} Side */
/** @typedef {{name: string, self: Record<Side, bigint>, total: Record<Side, bigint>}} Tally */
/** @typedef {{heading: string, measure: "self" | "total", isChange: boolean}} Column */

const LISTED_FUNCTIONS = 100;

/** @type {Column[]} */
const COLUMNS = [
  { heading: "Self change", measure: "self", isChange: true },
  { heading: "Total change", measure: "total", isChange: true },
  { heading: "Self", measure: "self", isChange: false },
  { heading: "Total", measure: "total", isChange: false },
];

/**
 * @param {Profile} profile
 * @returns {Tally[]}
 */
function tallyFunctions({ tree: drawn, names, functions, functionOf, settings }) {
  const tree = settings.has("reversed") ? mergeFromLeaves(drawn, names) : drawn;
  const tallies = functions.map((name) => ({
    name,
    self: { after: 0n, before: 0n },
    total: { after: 0n, before: 0n },
  }));
  // A frame within another of the same function is already in its total.
  const countedUpTo = new Int32Array(functions.length);
  for (let frame = 1; frame < tree.size; frame++) {
    const index = functionOf[tree.name[frame]];
    const { self, total } = tallies[index];
    self.after += tree.own.after[frame];
    self.before += tree.own.before[frame];
    if (frame >= countedUpTo[index]) {
      total.after += tree.total(frame, "after");
      total.before += tree.total(frame, "before");
      countedUpTo[index] = tree.end[frame];
    }
  }
  return tallies.filter(({ total }) => total.after || total.before);
}

/**
 * @param {Tally} tally
 * @param {Column} column
 * @param {Side} side
 */
function cellValue(tally, { measure, isChange }, side) {
  return isChange ? tally[measure].after - tally[measure].before : tally[measure][side];
}

/** The top functions of the whole profile, beside the graph. */
export class FunctionList {
  /** @type {Tally[] | null} Worked out when first shown. */ tallies = null;

  /**
   * @param {Profile} profile
   * @param {Scale} scale
   * @param {(name: string) => void} onChoose
   */
  constructor(profile, scale, onChoose) {
    this.profile = profile;
    this.scale = scale;
    this.onChoose = onChoose;
    this.columns = COLUMNS.filter(
      ({ isChange }) => !isChange || profile.settings.has("differential"),
    );
    this.sortColumn = this.columns[0];
    this.element = html("aside", { id: "functions", hidden: "" });
  }

  /**
   * @param {Side} side
   * @param {bigint} whole
   */
  show(side, whole) {
    this.tallies ??= tallyFunctions(this.profile);
    /** @param {Tally} tally */
    const rank = (tally) => magnitude(cellValue(tally, this.sortColumn, side));
    const top = [...this.tallies]
      .sort((a, b) => Number(rank(b) - rank(a)) || (a.name < b.name ? -1 : 1))
      .slice(0, LISTED_FUNCTIONS);
    const headings = this.columns.map((column) =>
      this.heading(column, () => this.show(side, whole)),
    );
    this.element.replaceChildren(
      html(
        "table",
        {},
        html("thead", {}, html("tr", {}, ...headings, html("th", { class: "name" }, "Function"))),
        html("tbody", {}, ...top.map((tally) => this.row(tally, side, whole))),
      ),
    );
  }

  /**
   * @param {Column} column
   * @param {() => void} refresh
   */
  heading(column, refresh) {
    const button = html("button", {}, column.heading);
    button.addEventListener("click", () => {
      this.sortColumn = column;
      refresh();
    });
    return html("th", { "aria-sort": column === this.sortColumn ? "descending" : "none" }, button);
  }

  /**
   * @param {Tally} tally
   * @param {Side} side
   * @param {bigint} whole
   */
  row(tally, side, whole) {
    const cells = this.columns.map((column) => {
      const value = cellValue(tally, column, side);
      const sign = column.isChange ? signOf(value) : "";
      const size = magnitude(value);
      const base = column.isChange ? this.profile.tree.total(0, "before") : whole;
      const share = sign + percentOf(size, base);
      const count = sign + (this.scale.quantity(size) || this.scale.decimal(size));
      // To leave room for the names, only the column that is sorted by has its counts.
      const parts = column === this.sortColumn ? [count, html("small", {}, ` ${share}`)] : [share];
      return html(
        "td",
        { class: { "+": "grew", "-": "shrank", "": "" }[sign], title: count },
        ...parts,
      );
    });
    const name = html("td", { class: "name" }, html("button", { title: tally.name }, tally.name));
    const row = html("tr", {}, ...cells, name);
    row.addEventListener("click", () => this.onChoose(tally.name));
    return row;
  }
}
