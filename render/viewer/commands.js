// All that can be done, in one table that gives the keys, the buttons and the help.

/** @typedef {import("./viewer.js").Viewer} Viewer */

/**
 * @typedef {object} Command
 * @property {string[]} keys As KeyboardEvent.key spells them, after "Ctrl-" if that is held.
 * @property {string} help
 * @property {(viewer: Viewer) => void} run
 * @property {string} [id] Of its button.
 * @property {string} [label]
 * @property {(viewer: Viewer) => boolean} [isOn]
 * @property {boolean} [isForDifferentials]
 */

/**
 * @param {import("./state.js").Flag} flag
 * @returns {Pick<Command, "run" | "isOn">}
 */
function toggling(flag) {
  return {
    run: (viewer) => viewer.change({ [flag]: !viewer.state[flag] }),
    isOn: (viewer) => viewer.state[flag],
  };
}

/** @type {Command[]} */
export const COMMANDS = [
  { keys: ["ArrowUp"], help: "Select the frame above", run: (viewer) => viewer.moveVertically(-1) },
  {
    keys: ["ArrowDown"],
    help: "Select the frame below",
    run: (viewer) => viewer.moveVertically(1),
  },
  {
    keys: ["ArrowLeft"],
    help: "Select the frame to the left",
    run: (viewer) => viewer.moveSideways(-1),
  },
  {
    keys: ["ArrowRight"],
    help: "Select the frame to the right",
    run: (viewer) => viewer.moveSideways(1),
  },
  {
    keys: ["Enter"],
    help: "Zoom into the frame, as a click does",
    run: (viewer) => viewer.zoomTo(viewer.current),
  },
  { keys: ["Backspace"], help: "Zoom out by one frame", run: (viewer) => viewer.zoomOut() },
  {
    keys: [],
    id: "unzoom",
    label: "Reset zoom",
    help: "Show the whole graph",
    run: (viewer) => viewer.zoomTo(0),
  },
  { keys: ["Escape"], help: "Reset the zoom and the search", run: (viewer) => viewer.reset() },
  {
    keys: ["/", "Ctrl-f", "F3"],
    help: "Search names, by regular expression or text",
    run: (viewer) => viewer.page.focusSearch(),
  },
  {
    keys: ["n"],
    id: "next",
    label: "\u203a",
    help: "Next match",
    run: (viewer) => viewer.goToMatch(1),
  },
  {
    keys: ["N"],
    id: "previous",
    label: "\u2039",
    help: "Previous match",
    run: (viewer) => viewer.goToMatch(-1),
  },
  {
    keys: ["i", "Ctrl-i"],
    id: "ignorecase",
    label: "Aa",
    help: "Ignore case",
    ...toggling("ignoreCase"),
  },
  {
    keys: ["c"],
    id: "copy",
    label: "Copy name",
    help: "Copy the name that is shown below",
    run: (viewer) => viewer.page.copyName(),
  },
  {
    keys: ["h"],
    id: "heaviest",
    label: "Heaviest first",
    help: "Put the heaviest frames first",
    ...toggling("heaviest"),
  },
  {
    keys: ["f"],
    id: "flip",
    label: "Flip",
    help: "Put the root at the top",
    ...toggling("flipped"),
  },
  {
    keys: ["l"],
    id: "leaves",
    label: "From leaves",
    help: "Merge stacks from their leaves",
    ...toggling("leaves"),
  },
  {
    keys: ["b"],
    id: "before",
    label: "Before widths",
    help: "Draw the widths before the change",
    isForDifferentials: true,
    ...toggling("before"),
  },
  {
    keys: ["t"],
    id: "top",
    label: "Top functions",
    help: "List the top functions",
    run: (viewer) => viewer.toggleFunctions(),
    isOn: (viewer) => !viewer.functions.element.hidden,
  },
  {
    keys: ["d"],
    id: "theme",
    label: "\u25d0",
    help: "Switch between light and dark",
    run: (viewer) => viewer.page.switchTheme(),
  },
  {
    keys: ["?"],
    id: "keys",
    label: "?",
    help: "Show these keys",
    run: (viewer) => viewer.page.toggleHelp(),
  },
];

/** @param {KeyboardEvent} event */
export function keyName(event) {
  return (event.altKey ? "Alt-" : "") + (event.ctrlKey || event.metaKey ? "Ctrl-" : "") + event.key;
}
