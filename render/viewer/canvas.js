import { html, setAttributes, svg } from "./dom.js";
import { MARGIN } from "./placement.js";
import { Slivers } from "./slivers.js";

/** @typedef {import("./placement.js").Placement} Placement */
/** @typedef {import("./search.js").Search} Search */

/**
 * @typedef {object} Sprite The elements of one frame.
 * @property {SVGElement} group
 * @property {SVGRectElement} rect
 * @property {SVGTextElement | null} label
 * @property {string} fill Its own colour.
 * @property {boolean} isMatch
 * @property {number} placed The number of the placement that it was last positioned for.
 */

const MATCH_FILL = "rgb(230,0,230)";

/** How far outside the window frames are kept ready, in pixels. */
const OVERSCAN = 100;

/** So few frames all get elements, however narrow, and in view or not. */
const FEW_FRAMES = 1500;

/**
 * At most `room` characters, going by their mean width: measuring text is what makes zooming slow.
 * @param {string} name
 * @param {number} room
 */
function fitLabel(name, room) {
  if (name.length <= room) return name;
  const characters = [...name.slice(0, 2 * room + 2)];
  return characters.length <= room ? name : `${characters.slice(0, room - 2).join("")}..`;
}

/** The scrolling picture. It holds elements for the frames in view, and for no others. */
export class Canvas {
  /** @type {Map<number, Sprite>} */ sprites = new Map();
  /** @type {WeakMap<Element, number>} */ framesByGroup = new WeakMap();
  /** @type {Placement | null} */ placement = null;
  /** @type {Search | null} */ search = null;
  /** @type {[Element, string][]} */ marks = [];
  slivers = new Slivers();
  /** @type {unknown[]} What the picture was last painted for. */
  painted = [];
  placements = 0;
  isFlipped = false;
  height = 0;
  windowHeight = 0;

  /** @param {{rowHeight: number, fontSize: number, fontWidth: number}} metrics */
  constructor({ rowHeight, fontSize, fontWidth }) {
    this.rowHeight = rowHeight;
    this.baseline = (rowHeight - 1) / 2 + fontSize / 3;
    this.characterWidth = fontSize * fontWidth;
    this.group = svg("g", { id: "frames" });
    this.outline = svg("rect", { id: "removed", y: 1, rx: 3 });
    this.picture = svg("svg");
    this.picture.append(this.outline, this.slivers.element, this.group, this.slivers.marker);
    this.element = html(
      "div",
      { class: "canvas", tabindex: 0, "aria-label": "Flame graph" },
      this.picture,
    );
  }

  /**
   * The frame that an event happened on.
   * @param {MouseEvent} event
   */
  frameAt(event) {
    const group = event.target instanceof Element && event.target.closest("#frames > *");
    if (group) return this.framesByGroup.get(group);
    const { left, top } = this.picture.getBoundingClientRect();
    return this.slivers.frameAt(event.clientX - left, event.clientY - top);
  }

  /** @param {number} depth */
  top(depth) {
    const fromRoot = MARGIN / 2 + depth * this.rowHeight;
    return this.isFlipped ? fromRoot : this.height - fromRoot - this.rowHeight + 1;
  }

  /**
   * The rows stay where they are, as far as the new height allows.
   * @param {Placement} placement
   * @param {boolean} isFlipped
   */
  place(placement, isFlipped) {
    const { element } = this;
    const { clientHeight, scrollTop } = element;
    if (
      placement === this.placement &&
      isFlipped === this.isFlipped &&
      clientHeight === this.windowHeight
    )
      return;
    let fromRoot = this.isFlipped ? scrollTop : this.height - this.windowHeight - scrollTop;
    if (placement.graph !== this.placement?.graph) this.clear();
    if (isFlipped !== this.isFlipped || !this.placement) fromRoot = 0;

    this.placement = placement;
    this.placements++;
    this.isFlipped = isFlipped;
    this.windowHeight = clientHeight;
    this.height = Math.max(placement.rows * this.rowHeight + MARGIN, clientHeight);
    setAttributes(this.picture, { width: placement.pageWidth, height: this.height });
    element.classList.toggle("wide", placement.pageWidth > element.offsetWidth);
    const left = placement.aside ? placement.left(placement.aside) - MARGIN / 2 : 0;
    setAttributes(this.outline, {
      x: left,
      width: placement.aside ? placement.width(placement.aside) + MARGIN : 0,
      height: this.height - 2,
    });
    element.scrollTop = isFlipped ? fromRoot : this.height - clientHeight - fromRoot;
  }

  clear() {
    this.sprites.clear();
    this.group.replaceChildren();
  }

  /** @param {Placement} placement */
  framesInView(placement) {
    if (placement.frames.length <= FEW_FRAMES) return placement.frames;
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.element;
    const { depth } = placement.graph.tree;
    return placement.frames.filter((frame) => {
      const y = this.top(depth[frame]) - scrollTop;
      if (y < -OVERSCAN - this.rowHeight || y > clientHeight + OVERSCAN) return false;
      const x = placement.left(frame) - scrollLeft;
      return x < clientWidth + OVERSCAN && x + placement.width(frame) > -OVERSCAN;
    });
  }

  /** @param {number} frame */
  isSliver(frame) {
    const { placement } = this;
    return placement !== null && placement.frames.length > FEW_FRAMES && placement.width(frame) < 1;
  }

  /** Brings the elements up to date with the placement, the search and the scrolling. */
  paint() {
    const { placement, sprites: old } = this;
    const { scrollTop, scrollLeft, clientWidth } = this.element;
    const subject = [this.placements, this.search, scrollTop, scrollLeft, clientWidth];
    if (!placement || subject.every((part, i) => part === this.painted[i])) return;
    this.painted = subject;
    const added = document.createDocumentFragment();
    this.sprites = new Map();
    this.slivers.clear();
    for (const frame of this.framesInView(placement)) {
      if (this.isSliver(frame)) {
        const fill = this.search?.matches(frame) ? MATCH_FILL : placement.graph.fill(frame);
        this.slivers.add(frame, fill, {
          x: placement.left(frame),
          y: this.top(placement.graph.tree.depth[frame]),
          width: placement.width(frame),
          height: this.rowHeight - 1,
        });
        continue;
      }
      const sprite = old.get(frame) ?? this.makeSprite(placement, frame, added);
      old.delete(frame);
      this.sprites.set(frame, sprite);
      if (sprite.placed !== this.placements) this.position(sprite, placement, frame);
      if (sprite.isMatch !== (this.search?.matches(frame) ?? false)) {
        sprite.isMatch = sprite.group.classList.toggle("match");
        sprite.rect.setAttribute("fill", sprite.isMatch ? MATCH_FILL : sprite.fill);
      }
    }
    for (const sprite of old.values()) sprite.group.remove();
    this.group.append(added);
    this.slivers.show();
  }

  /**
   * @param {Placement} placement
   * @param {number} frame
   * @param {DocumentFragment} parent
   * @returns {Sprite}
   */
  makeSprite({ graph }, frame, parent) {
    const dress = graph.dress(frame);
    const group = svg(dress?.tag === "a" ? "a" : "g");
    for (const [name, value] of dress?.attributes ?? []) {
      if (name !== "#title") setAttributes(group, { [name]: value });
    }
    const title = svg("title");
    title.textContent = graph.title(frame);
    const fill = graph.fill(frame);
    const rect = svg("rect", { height: this.rowHeight - 1, fill, rx: 2 });
    group.append(title, rect);
    parent.append(group);
    this.framesByGroup.set(group, frame);
    return { group, rect, label: null, fill, isMatch: false, placed: 0 };
  }

  /**
   * @param {Sprite} sprite
   * @param {Placement} placement
   * @param {number} frame
   */
  position(sprite, placement, frame) {
    const left = placement.left(frame);
    const width = placement.width(frame);
    const y = this.top(placement.graph.tree.depth[frame]);
    const tenths = Math.round(left * 10);
    sprite.placed = this.placements;
    sprite.rect.setAttribute("x", String(tenths / 10));
    sprite.rect.setAttribute("y", String(y));
    sprite.rect.setAttribute("width", String((Math.round((left + width) * 10) - tenths) / 10));
    sprite.group.classList.toggle("below", placement.isBelowZoom(frame));

    const room = Math.floor(width / this.characterWidth);
    if (room < 3) {
      sprite.label?.remove();
      sprite.label = null;
      return;
    }
    sprite.label ??= sprite.group.appendChild(
      svg("text", placement.graph.isDark(frame) ? { fill: "#fff" } : {}),
    );
    sprite.label.setAttribute("x", String(tenths / 10 + 3));
    sprite.label.setAttribute("y", String(y + this.baseline));
    sprite.label.textContent = fitLabel(placement.graph.name(frame), room);
  }

  /**
   * Outlines a frame, and the others of the same function.
   * @param {number | undefined} current
   */
  mark(current) {
    for (const [group, mark] of this.marks) group.classList.remove(mark);
    this.marks = [];
    this.slivers.mark(current);
    const graph = this.placement?.graph;
    if (current === undefined || !graph) return;
    const wanted = graph.functionOf(current);
    for (const [frame, { group }] of this.sprites) {
      if (frame === current) this.marks.push([group, "current"]);
      else if (wanted >= 0 && graph.functionOf(frame) === wanted) this.marks.push([group, "same"]);
    }
    for (const [group, mark] of this.marks) group.classList.add(mark);
  }

  /** @param {number} frame */
  scrollTo(frame) {
    const { element, placement } = this;
    if (!placement) return;
    const y = this.top(placement.graph.tree.depth[frame]) - element.scrollTop;
    if (y < 0 || y + this.rowHeight > element.clientHeight)
      element.scrollTop += y - element.clientHeight / 2;
    const x = placement.left(frame) - element.scrollLeft;
    if (x + placement.width(frame) < 0 || x > element.clientWidth) element.scrollLeft += x - MARGIN;
  }
}
