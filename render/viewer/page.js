import { html, svg } from "./dom.js";
import { changeFill } from "./graph.js";

/** @typedef {import("./commands.js").Command} Command */

/** @type {Record<string, string>} */
const KEY_LABELS = {
  ArrowUp: "\u2191",
  ArrowDown: "\u2193",
  ArrowLeft: "\u2190",
  ArrowRight: "\u2192",
  Escape: "Esc",
};

/** @param {Command[]} commands */
function helpDialog(commands) {
  const rows = commands
    .filter(({ keys }) => keys.length)
    .map(({ keys, help }) => {
      const labels = keys.map((key) => html("kbd", {}, KEY_LABELS[key] ?? key));
      return html("tr", {}, html("td", {}, ...labels), html("td", {}, help));
    });
  return html(
    "div",
    { id: "help", role: "dialog", "aria-label": "Keys", hidden: "" },
    html("table", {}, html("tbody", {}, ...rows)),
    html("p", {}, "Back undoes a zoom. Ctrl-click zooms into a frame that is a link."),
  );
}

/** The controls and the details around the graph. It replaces the static picture. */
export class Page {
  /** @type {Map<string, HTMLButtonElement>} */ buttons = new Map();

  /**
   * @param {SVGSVGElement} root
   * @param {Command[]} commands
   * @param {HTMLElement[]} panes What goes between the header and the footer.
   */
  constructor(root, commands, panes) {
    this.root = root;
    for (const { id, label = "", help, keys } of commands) {
      const title = keys.length ? `${help} (${KEY_LABELS[keys[0]] ?? keys[0]})` : help;
      if (id) this.buttons.set(id, html("button", { id, title }, label));
    }
    this.search = html("input", {
      id: "search",
      placeholder: "Search",
      "aria-label": "Search",
      spellcheck: "false",
    });
    this.nameType = html("span", { class: "quiet" });
    this.name = html("span", { id: "name" });
    this.figures = html("div", { class: "figures" });
    this.matched = html("div", { id: "matched", role: "status" });
    this.notes = html("div", { class: "notes quiet" });
    this.help = helpDialog(commands);
    this.element = html(
      "div",
      { class: "page" },
      this.header(),
      html("main", {}, ...panes),
      this.footer(),
      this.help,
    );

    const holder = svg("foreignObject", { width: "100%", height: "100%" });
    holder.append(this.element);
    for (const part of root.querySelectorAll(":scope > text, #frames, #legend, #removed"))
      part.remove();
    root.append(holder);
  }

  /**
   * @param {string} className
   * @param {...(string | HTMLElement)} parts Buttons by their ids, or elements.
   */
  controls(className, ...parts) {
    const elements = parts.flatMap((part) =>
      typeof part === "string" ? (this.buttons.get(part) ?? []) : part,
    );
    return html("div", { class: className }, ...elements);
  }

  header() {
    const headings = ["title", "subtitle"].flatMap((id) => {
      const text = this.root.querySelector(`#${id}`)?.textContent;
      return text ? html("div", { id, title: text }, text) : [];
    });
    return html(
      "header",
      {},
      html("div", { class: "headings" }, ...headings),
      this.controls("loose", "unzoom"),
      this.controls("joined", "heaviest", "flip", "leaves", "before", "top"),
      this.controls(
        "together",
        this.controls("joined", this.search, "ignorecase", "previous", "next"),
        this.controls("joined", "theme", "keys"),
      ),
    );
  }

  footer() {
    const nameLine = html("div", { class: "name" }, this.nameType, this.name);
    return html(
      "footer",
      {},
      this.notes,
      html("div", { class: "slot" }, html("div", { id: "details" }, nameLine, " ", this.figures)),
      this.controls("beside", "copy", this.matched),
    );
  }

  /**
   * Fills the window, or the frame that the picture is embedded in.
   * @param {boolean} keepsWidth
   */
  fit(keepsWidth) {
    const { root } = this;
    const width = root.width.baseVal.value;
    root.removeAttribute("viewBox");
    if (root.parentNode === document) {
      root.style.width = keepsWidth ? `min(${width}px, 100%)` : "100%";
      root.style.height = "100%";
    }
  }

  /**
   * Asks an embedding page for more height, which it gives unless it has set one.
   * @param {number} pixels
   */
  grow(pixels) {
    const { root, element } = this;
    const missing = pixels + element.scrollHeight - element.clientHeight;
    // A page that has set only the width scales the height that is asked for.
    const scale = element.clientHeight / root.height.baseVal.value;
    if (missing > 0 && scale > 0)
      root.setAttribute("height", String(root.height.baseVal.value + missing / scale));
  }

  /**
   * @param {string} overall
   * @param {boolean} isNegated
   */
  addLegend(overall, isNegated) {
    const swatches = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((step) => {
      const swatch = html("i");
      swatch.style.background = changeFill(isNegated ? -step : step, 4);
      return swatch;
    });
    this.element.classList.add("differential");
    this.notes.append(
      html("span", {}, overall),
      html("span", { id: "legend" }, "shrank ", ...swatches, " grew"),
    );
  }

  /** @param {string} note */
  addNote(note) {
    this.notes.append(html("span", {}, note));
  }

  /**
   * @param {string} nameType
   * @param {string} name
   * @param {string[]} figures
   */
  showDetails(nameType, name, figures) {
    this.nameType.textContent = `${nameType} `;
    if (this.name.textContent !== name) this.name.textContent = name;
    this.figures.replaceChildren(...figures.map((figure) => html("span", {}, `${figure} `)));
  }

  focusSearch() {
    this.search.focus();
    this.search.select();
  }

  /** Where there is no clipboard to write to, the selection leaves only Ctrl-C to press. */
  copyName() {
    getSelection()?.selectAllChildren(this.name);
    navigator.clipboard?.writeText(this.name.textContent ?? "").catch(() => {});
  }

  switchTheme() {
    const { classList } = this.root;
    const isDark = classList.contains("auto")
      ? matchMedia("(prefers-color-scheme: dark)").matches
      : classList.contains("dark");
    classList.remove("auto", "light", "dark");
    classList.add(isDark ? "light" : "dark");
  }

  toggleHelp() {
    this.help.hidden = !this.help.hidden;
  }
}
