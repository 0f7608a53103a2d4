// What the page shows, and its place in the URL. Only what differs from the file's own is written.

/**
 * @typedef {object} State
 * @property {string} term
 * @property {number} zoom A frame of the arrangement that the flags below choose.
 * @property {boolean} ignoreCase
 * @property {boolean} heaviest
 * @property {boolean} leaves
 * @property {boolean} flipped
 * @property {boolean} before
 */

/** @typedef {Exclude<keyof State, "term" | "zoom">} Flag */

/** @type {[Flag, string][]} */
const FLAG_PARAMETERS = [
  ["ignoreCase", "ic"],
  ["heaviest", "heaviest"],
  ["leaves", "leaves"],
  ["flipped", "flip"],
  ["before", "before"],
];

/**
 * @param {Map<string, string>} settings
 * @returns {State}
 */
export function initialState(settings) {
  return {
    term: "",
    zoom: 0,
    ignoreCase: false,
    heaviest: settings.has("byweight"),
    leaves: settings.has("reversed"),
    flipped: settings.has("inverted"),
    before: false,
  };
}

function urlParameters() {
  // As in flamegraph.pl's links, "+" is itself and not a space.
  return new URLSearchParams(location.search.replaceAll("+", "%2B"));
}

/**
 * @param {State} initial
 * @returns {State}
 */
export function stateFromUrl(initial) {
  const parameters = urlParameters();
  const state = { ...initial, term: parameters.get("s") ?? "", zoom: Number(parameters.get("z")) };
  for (const [flag, name] of FLAG_PARAMETERS) {
    if (parameters.has(name)) state[flag] = parameters.get(name) !== "0";
  }
  return state;
}

/**
 * @param {State} state
 * @param {State} initial
 * @param {boolean} isStep Whether Back should undo it.
 */
export function stateToUrl(state, initial, isStep) {
  // Other parameters stay as they are spelled: they may be the signature of a CI artifact's link.
  const ours = ["s", "z", ...FLAG_PARAMETERS.map(([, name]) => name)];
  const parts = location.search
    .slice(1)
    .split("&")
    .filter((part) => part && !ours.includes(part.split("=")[0]));
  try {
    if (state.term) parts.push(`s=${encodeURIComponent(state.term)}`);
    if (state.zoom) parts.push(`z=${state.zoom}`);
    for (const [flag, name] of FLAG_PARAMETERS) {
      if (state[flag] !== initial[flag]) parts.push(`${name}=${Number(state[flag])}`);
    }
    const url = new URL(location.href);
    url.search = parts.join("&");
    history[isStep ? "pushState" : "replaceState"](null, "", url);
  } catch {
    // A data: URL or a sandboxed frame has no history to keep. The page works without.
  }
}
