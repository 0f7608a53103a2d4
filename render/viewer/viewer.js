import { canMergeFromLeaves } from "./arrange.js";
import { Canvas } from "./canvas.js";
import { COMMANDS } from "./commands.js";
import { describeFrame, describeMatches, describeOverall } from "./details.js";
import { FunctionList } from "./functions.js";
import { Graph } from "./graph.js";
import { Scale, withCommas } from "./numbers.js";
import { Page } from "./page.js";
import { Placement } from "./placement.js";
import { Search, exactPattern } from "./search.js";
import { initialState, stateFromUrl, stateToUrl } from "./state.js";

/** @typedef {import("./state.js").State} State */

/** Going to a frame zooms in until it is this wide, in pixels. */
const FINDABLE_WIDTH = 6;

/**
 * @param {State} a
 * @param {State} b
 */
function isSameArrangement(a, b) {
  return a.heaviest === b.heaviest && a.leaves === b.leaves && a.before === b.before;
}

/** Holds the state, and keeps the page in step with it. */
export class Viewer {
  /** @type {Search | null} */ search = null;
  /** @type {number | undefined} */ hovered;
  /** @type {number | undefined} By keyboard, or by going to a match. */ selected;

  /**
   * @param {SVGSVGElement} root
   * @param {import("./profile.js").Profile} profile
   */
  constructor(root, profile) {
    const { settings } = profile;
    this.profile = profile;
    this.scale = new Scale(settings);
    this.fixedWidth = settings.has("fixedwidth") ? root.width.baseVal.value : 0;
    this.commands = COMMANDS.filter(
      (command) => !command.isForDifferentials || settings.has("differential"),
    );
    this.canvas = new Canvas({
      rowHeight: Number(settings.get("frameheight")),
      fontSize: Number(root.getAttribute("font-size")),
      fontWidth: Number(settings.get("fontwidth")),
    });
    this.functions = new FunctionList(profile, this.scale, (name) => this.goToFunction(name));
    this.page = new Page(root, this.commands, [this.canvas.element, this.functions.element]);
    this.page.fit(this.fixedWidth > 0);
    this.addNotes();

    this.initial = initialState(settings);
    this.state = this.possible(stateFromUrl(this.initial));
    this.graph = new Graph(profile, this.scale, this.state);
    this.placement = new Placement(this.graph, 0, 0);
    this.show(this.state);
  }

  addNotes() {
    const { settings } = this.profile;
    if (settings.has("differential"))
      this.page.addLegend(describeOverall(this.profile, this.scale), settings.has("negate"));
    const dropped = Number(settings.get("dropped"));
    if (dropped) {
      this.page.addNote(
        `The ${withCommas(dropped)} lightest frames did not fit in this file, and count as their parents.`,
      );
    }
  }

  /**
   * `state`, without what this profile does not allow.
   * @param {State} state
   */
  possible(state) {
    const { tree } = this.profile;
    const canTurn = state.leaves === this.initial.leaves || canMergeFromLeaves(tree);
    if (!canTurn)
      this.page.showDetails("", "These stacks are too deep to merge from the other end.", []);
    return {
      ...state,
      leaves: canTurn ? state.leaves : this.initial.leaves,
      before: state.before && tree.total(0, "before") > 0n,
    };
  }

  /** The frame that the details are about. */
  get current() {
    return this.hovered ?? this.selected ?? this.state.zoom;
  }

  /** @param {State} state */
  arrange(state) {
    if (isSameArrangement(state, this.state)) return;
    this.graph = new Graph(this.profile, this.scale, state);
    this.hovered = this.selected = undefined;
    this.state = { ...state, zoom: 0 };
    this.showFunctions();
  }

  /**
   * Makes the page show `wanted`, redoing only what that takes.
   * @param {State} wanted
   */
  show(wanted) {
    this.arrange(wanted);
    const { graph, canvas, page, state: old } = this;
    const isFrame = Number.isInteger(wanted.zoom) && graph.width(wanted.zoom) > 0;
    const state = (this.state = { ...wanted, zoom: isFrame ? wanted.zoom : 0 });

    if (
      this.search?.graph !== graph ||
      state.term !== old.term ||
      state.ignoreCase !== old.ignoreCase
    ) {
      canvas.search = this.search = state.term
        ? new Search(graph, state.term, state.ignoreCase)
        : null;
    }
    if (page.search.value !== state.term) page.search.value = state.term;
    page.element.classList.toggle("zoomed", state.zoom > 0);
    for (const { id = "", isOn } of this.commands) {
      if (isOn) page.buttons.get(id)?.setAttribute("aria-pressed", String(isOn(this)));
    }
    this.draw();
  }

  /** Also for when the window has changed size, or scrolled. */
  draw() {
    const { graph, canvas, state, placement: old } = this;
    const width = this.fixedWidth || canvas.element.clientWidth;
    if (old.graph !== graph || old.zoom !== state.zoom || old.pageWidth !== width) {
      this.placement = new Placement(graph, state.zoom, width);
    }
    canvas.place(this.placement, state.flipped);
    canvas.paint();
    this.page.matched.textContent =
      this.search && describeMatches(this.search, state.zoom, this.selected);
    this.showCurrent();
  }

  showCurrent() {
    const { graph, current } = this;
    const nameType = this.profile.settings.get("nametype") ?? "";
    this.page.showDetails(
      nameType,
      graph.name(current),
      describeFrame(graph, current, this.state.zoom),
    );
    this.page.element.classList.toggle("pointing", this.hovered !== undefined);
    this.canvas.mark(this.hovered ?? this.selected);
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    const { state: old, graph } = this;
    const state = this.possible({ ...old, ...changes });
    if (state.leaves !== (changes.leaves ?? old.leaves)) return;
    if (!isSameArrangement(state, old)) {
      const keepsZoom = state.leaves === old.leaves && !graph.tree.isAside(old.zoom);
      this.arrange(state);
      state.zoom = keepsZoom ? this.graph.tree.follow(graph.tree.path(old.zoom)) : 0;
    }
    this.show(state);
    stateToUrl(this.state, this.initial, "zoom" in changes && state.zoom !== old.zoom);
  }

  restoreFromUrl() {
    this.hovered = this.selected = undefined;
    this.show(this.possible(stateFromUrl(this.initial)));
  }

  /** @param {number | undefined} frame */
  hover(frame) {
    if (frame === this.hovered) return;
    this.hovered = frame;
    this.showCurrent();
  }

  /** @param {number} frame */
  zoomTo(frame) {
    if (frame !== this.selected) this.selected = undefined;
    this.hovered = undefined;
    this.change({ zoom: frame });
  }

  zoomOut() {
    this.zoomTo(Math.max(this.graph.tree.parent[this.state.zoom], 0));
  }

  reset() {
    if (!this.page.help.hidden) return this.page.toggleHelp();
    this.hovered = this.selected = undefined;
    this.change({ zoom: 0, term: "" });
  }

  /** @param {number | undefined} frame One that the placement has, or nothing to do. */
  select(frame) {
    if (frame === undefined) return;
    this.hovered = undefined;
    this.selected = frame;
    this.canvas.scrollTo(frame);
    this.draw();
  }

  /** @param {1 | -1} direction 1 is down the page. */
  moveVertically(direction) {
    const { graph, current, placement } = this;
    const { parent } = graph.tree;
    if (direction > 0 !== this.state.flipped)
      return this.select(parent[current] < 0 ? current : parent[current]);
    const children = placement.frames.filter((frame) => parent[frame] === current);
    this.select(children.sort((a, b) => graph.width(b) - graph.width(a))[0]);
  }

  /** @param {1 | -1} direction 1 is to the right. */
  moveSideways(direction) {
    const { current, placement } = this;
    const { depth } = this.graph.tree;
    const row = placement.frames.filter((frame) => depth[frame] === depth[current]);
    this.select(row[row.indexOf(current) + direction]);
  }

  /**
   * Selects `frame`, zooming out or in as little as it takes to see it.
   * @param {number | undefined} frame
   */
  goTo(frame) {
    if (frame === undefined) return;
    const { graph } = this;
    /** @param {number} zoom */
    const shows = (zoom) =>
      (!zoom || graph.tree.contains(zoom, frame)) &&
      graph.width(frame) * this.placement.pageWidth >= graph.width(zoom) * FINDABLE_WIDTH;
    if (!shows(this.state.zoom)) {
      let zoom = frame;
      while (graph.tree.parent[zoom] >= 0 && shows(graph.tree.parent[zoom]))
        zoom = graph.tree.parent[zoom];
      this.change({ zoom: shows(0) ? 0 : zoom });
    }
    this.select(frame);
  }

  /** @param {1 | -1} direction */
  goToMatch(direction) {
    this.goTo(this.search?.neighbour(this.selected ?? this.state.zoom, direction));
  }

  /** @param {string} name */
  goToFunction(name) {
    this.change({ term: exactPattern(name) });
    const frames = [...(this.search?.frames ?? [])];
    this.goTo(frames.sort((a, b) => this.graph.width(b) - this.graph.width(a))[0]);
  }

  showFunctions() {
    if (!this.functions.element.hidden) this.functions.show(this.graph.side, this.graph.whole);
  }

  toggleFunctions() {
    this.functions.element.hidden = !this.functions.element.hidden;
    this.showFunctions();
    this.show(this.state);
  }
}
