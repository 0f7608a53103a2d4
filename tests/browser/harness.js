// Draws profiles with the built flamegraph and opens them in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchChromium } from "./chromium.js";

export const SHOP = "fixtures/synthetic/shop.folded";
export const CHANGED_SHOP = "fixtures/synthetic/shop-changed.folded";

const folder = mkdtempSync(join(tmpdir(), "flamekit-browser-"));
let browser;
let files = 0;

before(async () => (browser = await launchChromium()));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function save(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** The path of an SVG. Without `input`, `options` must name the files. */
export function draw(options, input = "") {
  const path = join(folder, `${++files}.svg`);
  execFileSync(process.env.FLAMEGRAPH ?? "build/bin/flamegraph", ["-q", "-o", path, ...options], {
    input,
  });
  return path;
}

/** One open SVG. `svg` is its Playwright frame. */
class View {
  constructor(page, svg) {
    this.page = page;
    this.svg = svg;
  }

  /** Lets scrolling and resizing take effect. */
  settle() {
    return this.svg.evaluate(async () => {
      for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
    });
  }

  /** What is drawn: each frame's title, name, label, fill, classes and place in the window. */
  frames() {
    return this.svg.evaluate(() =>
      [...document.getElementById("frames").children].map((group) => {
        const rect = group.querySelector("rect");
        const title = group.querySelector("title").textContent;
        const { x, y, width } = rect.getBoundingClientRect();
        return {
          title,
          name: title.replace(/ \((\d|removed|new)[^(]*$/, ""),
          label: group.querySelector("text")?.textContent,
          fill: rect.getAttribute("fill"),
          classes: [...group.classList],
          x,
          y,
          width,
        };
      }),
    );
  }

  async all(name) {
    return (await this.frames())
      .filter((frame) => frame.name === name)
      .sort((a, b) => a.x - b.x || b.y - a.y);
  }

  async one(name) {
    const [frame] = await this.all(name);
    assert.ok(frame, `${name} is drawn`);
    return frame;
  }

  async having(className) {
    return (await this.frames())
      .filter(({ classes }) => classes.includes(className))
      .map(({ name }) => name)
      .sort();
  }

  async hover(name) {
    const { x, y, width } = await this.one(name);
    await this.page.mouse.move(x + width / 2, y + 7);
  }

  async click(name) {
    await this.hover(name);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async search(term) {
    await this.press("/");
    await this.page.keyboard.type(term);
  }

  button(id) {
    return this.svg.locator(`#${id}`).click();
  }

  async text(id) {
    return (await this.svg.locator(`#${id}`).textContent()).trim();
  }

  box(id) {
    return this.svg.evaluate(
      (id) => document.getElementById(id).getBoundingClientRect().toJSON(),
      id,
    );
  }

  query() {
    return this.svg.evaluate(() => location.search);
  }
}

const WAYS = {
  "as a file": async (page, url) => {
    await page.goto(url);
    return page.mainFrame();
  },
  "in an object": async (page, url) => {
    const style = "position:fixed;inset:0;width:100%;height:100%";
    await page.goto(
      `file://${save(`${++files}.html`, `<object data="${url}" style="${style}"></object>`)}`,
    );
    return page.frames()[1];
  },
};

/** Runs `body` once for each way of opening an SVG. It is given a function that opens one. */
export function viewerTest(name, body, contextOptions = {}) {
  for (const [way, load] of Object.entries(WAYS)) {
    test(`${name}, ${way}`, async () => {
      const viewport = { width: 1000, height: 600 };
      const context = await browser.newContext({
        viewport,
        permissions: ["clipboard-read", "clipboard-write"],
        ...contextOptions,
      });
      const problems = [];
      context.on("console", (message) => problems.push(message.text()));
      context.on("weberror", (error) => problems.push(error.error().stack));
      context.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
      try {
        await body(async (path, query = "") => {
          const page = await context.newPage();
          const view = new View(page, await load(page, `file://${path}${query}`));
          if (contextOptions.javaScriptEnabled === false) return view;
          await view.svg.locator(".canvas").focus();
          await view.settle();
          return view;
        });
        assert.deepEqual(problems, []);
      } finally {
        await context.close();
      }
    });
  }
}

export function assertNear(got, wanted, slack = 0.6) {
  assert.ok(Math.abs(got - wanted) <= slack, `${got} is not near ${wanted}`);
}
