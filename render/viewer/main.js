// Starts the viewer, and connects it to the mouse, the keys and the window.
import { keyName } from "./commands.js";
import { unpackProfile } from "./profile.js";
import { Viewer } from "./viewer.js";

/** @param {Viewer} viewer */
function listenToMouse(viewer) {
  const { canvas, page } = viewer;
  canvas.element.addEventListener("mousemove", (event) => viewer.hover(canvas.frameAt(event)));
  canvas.element.addEventListener("mouseover", (event) => viewer.hover(canvas.frameAt(event)));
  canvas.element.addEventListener("mouseleave", () => viewer.hover(undefined));
  canvas.element.addEventListener("click", (event) => {
    const frame = canvas.frameAt(event);
    const isLink = frame !== undefined && viewer.graph.dress(frame)?.tag === "a";
    if (frame === undefined || (isLink && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    viewer.zoomTo(frame);
  });
  page.help.addEventListener("click", () => page.toggleHelp());
  for (const { id = "", run } of viewer.commands) {
    page.buttons.get(id)?.addEventListener("click", (event) => {
      run(viewer);
      // After a real click, Enter should zoom rather than press the button again.
      if (event.detail) canvas.element.focus({ preventScroll: true });
    });
  }
}

/**
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key was ours.
 */
function pressKey(viewer, event) {
  const key = keyName(event);
  if (event.target === viewer.page.search && !key.startsWith("Ctrl-")) {
    if (key === "Enter") viewer.goToMatch(event.shiftKey ? -1 : 1);
    if (key === "Escape") {
      viewer.change({ term: "" });
      viewer.canvas.element.focus({ preventScroll: true });
    }
    return key === "Enter" || key === "Escape";
  }
  if (key === "Enter" && event.target instanceof HTMLButtonElement) return false;
  const command = viewer.commands.find(({ keys }) => keys.includes(key));
  command?.run(viewer);
  return command !== undefined;
}

/**
 * @param {Viewer} viewer
 * @param {EventTarget} keyboard
 */
function listenToWindow(viewer, keyboard) {
  const { canvas, page } = viewer;
  keyboard.addEventListener("keydown", (event) => {
    if (event instanceof KeyboardEvent && pressKey(viewer, event)) event.preventDefault();
  });
  page.search.addEventListener("input", () => viewer.change({ term: page.search.value }));
  canvas.element.addEventListener("scroll", () => viewer.draw());
  addEventListener("popstate", () => viewer.restoreFromUrl());
  // In the next frame, since drawing may change the very size that is being observed.
  new ResizeObserver(() => requestAnimationFrame(() => viewer.draw())).observe(canvas.element);
}

/** @param {SVGSVGElement} root */
function startViewer(root) {
  const viewer = new Viewer(root, unpackProfile(root.querySelector("#profile")?.textContent ?? ""));
  const isDocument = root.parentNode === document;
  listenToMouse(viewer);
  listenToWindow(viewer, isDocument ? document : root);
  if (!isDocument || window !== parent) {
    viewer.page.grow(viewer.canvas.height - viewer.canvas.element.clientHeight);
  }
}

/**
 * The static frames are about to be replaced, and styling them is a third of the time to load. So
 * their group is taken out as soon as it opens, and the parser fills it off the page.
 * @param {SVGSVGElement} root
 */
function startWhenParsed(root) {
  const observer = new MutationObserver(() => root.querySelector(":scope > #frames")?.remove());
  observer.observe(root, { childList: true });
  addEventListener("DOMContentLoaded", () => {
    observer.disconnect();
    startViewer(root);
  });
}

const svgRoot = document.currentScript?.closest("svg");
if (svgRoot && document.readyState === "loading") startWhenParsed(svgRoot);
else if (svgRoot) queueMicrotask(() => startViewer(svgRoot));
