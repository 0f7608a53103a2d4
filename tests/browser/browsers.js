// Starts the system's browsers, for the benchmark and the browser tests.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * @param {string} variable Of the environment, which may give the path.
 * @param {string[]} names Otherwise the first of these on the PATH is taken.
 */
function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`no ${names[0]} found: install it, or set ${variable} to its path`);
  return found;
}

/** The headless shell is the same engine, and opens a page in under half the time. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findBrowser("CHROMIUM", [
      "chromium-headless-shell",
      "chromium",
      "chromium-browser",
      "google-chrome",
    ]),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
  });
}

/** Playwright needs a Firefox of its own making, so this one has another driver. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox", "firefox-esr"]),
  });
}
