import { edgeTime } from "../model/numbers.js";
import { html, setAttributes } from "./dom.js";

/** @typedef {"since" | "until"} End */

/** A pointer that has moved less than this, in pixels, is making a click. */
const DRAG_THRESHOLD = 4;

/** @type {Record<string, number>} How many buckets each key moves a handle by. */
const HANDLE_KEYS = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
};

/** Chooses a range of time: by dragging across a plot, or by the handles at the range's ends. */
export class RangePicker {
  /**
   * @param {import("./viewer.js").Viewer} viewer
   * @param {HTMLElement} area Has all the plots.
   * @param {HTMLElement} plot The one with the handles.
   * @param {HTMLElement} axis As wide as the plots, and shown even when that one is not.
   */
  constructor(viewer, area, plot, axis) {
    this.viewer = viewer;
    this.timeline = viewer.scene.profile.timeline;
    this.area = area;
    this.axis = axis;
    this.handles = { since: this.#handle("since", "Start"), until: this.#handle("until", "End") };
    plot.append(this.handles.since, this.handles.until);
    area.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  /**
   * @param {End} end
   * @param {string} label
   */
  #handle(end, label) {
    const handle = html("div", { id: end, class: "handle", role: "slider", tabindex: 0 });
    setAttributes(handle, {
      "aria-label": `${label} of the range`,
      "aria-valuemax": this.timeline.buckets,
    });
    handle.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(HANDLE_KEYS, event.key) || event.altKey) return;
      const { state } = this.viewer.scene;
      const [least, most] =
        end === "since" ? [0, state.until - 1] : [state.since + 1, this.timeline.buckets];
      const edge = state[end] + HANDLE_KEYS[event.key] * (event.shiftKey ? 10 : 1);
      this.viewer.change({ [end]: Math.max(least, Math.min(edge, most)) }, handle);
      event.preventDefault();
      event.stopPropagation();
    });
    return handle;
  }

  /**
   * The time at the pointer, in buckets and fractions of one.
   * @param {MouseEvent} event
   */
  timeAt({ clientX }) {
    const { left, width } = this.axis.getBoundingClientRect();
    return Math.max(0, Math.min((clientX - left) / width, 1)) * this.timeline.buckets;
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const { viewer, area, handles } = this;
    const { target } = start;
    const { state, selection } = viewer.scene;
    const isOnPlot = target instanceof Element && target.closest(".plot, .ticks");
    if (!isOnPlot || start.button || !selection.metric.cells) return;
    const otherEnd =
      target === handles.since ? state.until : target === handles.until ? state.since : undefined;
    const anchor = (selection.hasRange ? otherEnd : undefined) ?? Math.round(this.timeAt(start));
    let hasMoved = false;

    const listening = new AbortController();
    const { signal } = listening;
    /** @param {PointerEvent} event */
    const move = (event) => {
      hasMoved ||= Math.abs(event.clientX - start.clientX) >= DRAG_THRESHOLD;
      if (!hasMoved) return;
      const edge = Math.round(this.timeAt(event));
      const since = Math.min(anchor, edge, this.timeline.buckets - 1);
      viewer.change({ since, until: Math.max(anchor, edge, since + 1) }, start);
    };
    const finish = () => {
      if (!hasMoved && otherEnd === undefined)
        viewer.change({ since: 0, until: this.timeline.buckets });
    };
    area.setPointerCapture(start.pointerId);
    area.addEventListener("pointermove", move, { signal });
    area.addEventListener("pointerup", finish, { signal });
    // Otherwise Chromium takes a quick drag for a fling, and drops the next tap.
    area.addEventListener("touchmove", (event) => hasMoved && event.preventDefault(), { signal });
    for (const type of ["pointerup", "pointercancel"])
      area.addEventListener(type, () => listening.abort(), { signal });
  }

  /** @param {import("../model/scene.js").Scene} scene */
  show({ state, selection }) {
    for (const end of /** @type {End[]} */ (["since", "until"])) {
      this.area.style.setProperty(`--${end}`, `${(100 * state[end]) / this.timeline.buckets}%`);
      this.handles[end].hidden = !selection.metric.cells;
      setAttributes(this.handles[end], {
        "aria-valuenow": state[end],
        "aria-valuetext": edgeTime(this.timeline, state[end]),
      });
    }
    this.area.classList.toggle("ranged", selection.hasRange);
  }
}
