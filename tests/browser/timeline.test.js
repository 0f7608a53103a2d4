// The timeline, the threads, the counters and the metrics.
import assert from "node:assert/strict";
import { assertNear, fileTest, viewerTest } from "./harness.js";
import { draw } from "./pictures.js";
import { BURST, perfSample } from "./recordings.js";

const HEAP = "fixtures/recorded/ledger.heaptrack.zst";

/** The stretch of the plot that a path covers, from 0 to 1. */
function extent(view, selector) {
  return view.svg.locator(selector).evaluate((path) => {
    const edges = path.getAttribute("d").match(/(?<=H)\d+/g) ?? [];
    return [edges[0], edges.at(-1)].map(
      (edge) => edge / path.ownerSVGElement.viewBox.baseVal.width,
    );
  });
}

viewerTest("dragging a range redraws the graph, the search and the list", async (open) => {
  const view = await open(draw([], BURST), "?s=burst&top=1");
  assert.match(await view.text("matched"), /^Matched: 9.09% of all/);
  await view.dragRange(0.5, 0.4);
  assert.equal(await view.text("alltime"), "8s\u201310s \u00d7");
  assert.equal((await view.one("burst")).title, "burst (200,000,000 ns, 200 ms, 50.00%)");
  assert.match(await view.text("matched"), /^Matched: 50.00% of the selection/);
  assert.equal((await view.listed())[0], "200 ms 50.00%|50.00%|burst");
  assert.equal(await view.query(), "?s=burst&top=1&since=8&until=10");

  await view.dragRange(0.5, 0.6);
  assert.equal(await view.text("alltime"), "8s\u201312s \u00d7", "that was the end's handle");
  await view.back();
  await view.back();
  assert.match(await view.text("matched"), /^Matched: 9.09% of all/);
});

fileTest("a zoom waits out a range that lacks its frame", async (open) => {
  const view = await open(draw([], BURST));
  await view.click("burst");
  await view.dragRange(0.1, 0.2);
  assert.deepEqual([await view.text("name"), await view.all("burst")], ["all", []]);
  await view.dragRange(0.7, 0.7);
  assert.equal(await view.text("name"), "burst");
});

fileTest("a selection without samples says so", async (open) => {
  const view = await open(draw([], BURST), "?threads=1&until=2&top=1");
  assert.equal(await view.text("details"), "Function: all Nothing was recorded in the selection");
  assert.deepEqual(await view.listed(), []);
});

fileTest("a range is chosen and moved by keyboard", async (open) => {
  const view = await open(draw([], BURST));
  await view.press("]", "Home", "PageUp", "ArrowLeft", "Enter");
  assert.equal(await view.query(), "?until=0.5");
  await view.press(".", ".", ",", "[", "ArrowRight");
  assert.equal(await view.query(), "?since=0.55&until=1");
  assert.match(await view.text("details"), /total 45,000,000 ns/);
  await view.press("Escape");
  assert.equal(await view.query(), "");
});

fileTest(
  "a range and a thread are chosen by touch",
  async (open) => {
    const view = await open(draw([], BURST));
    const plot = await view.svg.locator(".overview .plot").boundingBox();
    const screen = await view.page.context().newCDPSession(view.page);
    const at = (share) => [{ x: plot.x + share * plot.width, y: plot.y + 15 }];
    let timestamp = Date.now() / 1000;
    for (const [type, touchPoints] of [
      ["touchStart", at(0.25)],
      ["touchMove", at(0.4)],
      ["touchMove", at(0.5)],
      ["touchEnd", []],
    ]) {
      timestamp += 0.008; // as quick as a fling
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
    }
    await view.page.waitForURL(/since=5&until=10$/);
    await view.svg.locator("#rows").tap();
    await view.svg.locator(".thread button", { hasText: "worker" }).tap();
    assert.match(await view.text("details"), /all total 200,000,000 ns/);
  },
  { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true },
);

viewerTest("threads have rows, busiest first, and can be chosen", async (open) => {
  const view = await open(draw([], BURST));
  const labels = view.svg.locator(".thread button:visible");
  assert.equal(await labels.count(), 0);
  await view.button("rows");
  assert.deepEqual(await labels.allTextContents(), ["app90.91%", "worker9.09%"]);
  assert.deepEqual(await extent(view, ".thread:nth-child(2) .whole"), [0.4, 0.5]);
  await labels.last().press("Enter");
  assert.deepEqual(await view.all("steady"), []);
  assert.match((await view.one("burst")).title, /100.00%/);
  await view.button("allthreads");
  assert.match((await view.one("burst")).title, /9.09%/);
});

fileTest("a frame, or the matches, show when they ran", async (open) => {
  const view = await open(draw([], BURST));
  assert.deepEqual(await extent(view, ".overview .part"), [NaN, NaN]);
  await view.hover("burst");
  assert.deepEqual(await extent(view, ".overview .part"), [0.4, 0.5]);
  await view.click("steady");
  assert.deepEqual(await extent(view, ".overview .part"), [0, 1]);
  await view.search("^run$");
  assert.deepEqual(await extent(view, ".overview .part"), [0.4, 0.5]);
});

fileTest("a trace's counters are curves on the same axis", async (open) => {
  const view = await open(draw(["fixtures/synthetic/query.trace.json"]));
  assert.equal(await view.svg.locator(".counter .label").textContent(), "jemalloc_allocated64 KiB");
  assertNear((await extent(view, ".counter .whole"))[0], 1 / 7, 0.01);
  const { x, y, width } = await view.svg.locator(".counter .plot").boundingBox();
  await view.page.mouse.move(x + width * 0.25, y + 10);
  assert.match(
    await view.text("details"),
    /^Time: 0\.17\d*ms to .* jemalloc_allocated: up to 4 KiB/,
  );
});

viewerTest("metrics switch in place, with their titles and units", async (open) => {
  const view = await open(draw([HEAP]));
  assert.equal(await view.svg.locator(".overview:visible").count(), 0);
  for (const metric of ["leaked", "allocations", "peak"]) {
    const drawn = await open(draw(["--metric", metric, HEAP]));
    await view.svg.selectOption("#metric", metric);
    assert.deepEqual(await view.titles(), await drawn.titles());
    assert.equal(await view.text("title"), await drawn.text("title"));
  }
  await view.press("m");
  assert.equal(await view.query(), "?metric=leaked");
});

fileTest("the names of threads, metrics and counters stay text", async (open) => {
  const text = `]]></metadata><img src=x onerror=alert(1)>"&amp%41\t[threads]`;
  const events = [1, 2].flatMap((tid) => [
    { ph: "M", name: "thread_name", pid: 1, tid, args: { name: `${text}${tid}` } },
    { ph: "X", name: "work", pid: 1, tid, ts: 0, dur: 300 / tid },
    { ph: "C", name: text, pid: 1, tid, ts: 5, args: { [text]: 7 } },
  ]);
  const view = await open(draw([], JSON.stringify(events)), "?rows=1");
  const labels = await view.svg.locator("#timeline .tag").allTextContents();
  const tabless = (name) => name.replace(/\s/g, " ");
  assert.deepEqual(labels.map(tabless), [text, `${text}1`, `${text}2`].map(tabless));
  assert.equal(await view.svg.locator("img").count(), 0);

  const input = ["cycles", "<b>&x"].map((event, i) => perfSample("app", 1, i, "main", event));
  const metrics = await open(draw([], input.join("")));
  assert.deepEqual(await metrics.svg.locator("option").allTextContents(), ["cycles", "<b>&x"]);
});

fileTest("the threads' shares follow the range", async (open) => {
  const view = await open(draw([], BURST), "?rows=1&since=8&until=10");
  const labels = view.svg.locator(".thread button:visible");
  assert.deepEqual(await labels.allTextContents(), ["app50.00%", "worker50.00%"]);
});

fileTest("a chosen thread keeps its row in a metric that it lacks", async (open) => {
  const view = await open(draw(["fixtures/runtimes/orders-25.jfr.zst"]), "?rows=1");
  const labels = view.svg.locator(".thread button:visible");
  const titles = () => labels.evaluateAll((all) => all.map(({ title }) => title));
  const busy = await titles();
  await view.svg.selectOption("#metric", "lock");
  const waiting = await titles();
  const idle = busy.find((title) => !waiting.includes(title));
  await view.back();
  await view.svg.getByTitle(idle, { exact: true }).click();
  await view.svg.selectOption("#metric", "lock");
  assert.ok((await titles()).includes(idle));
});

fileTest("after a click on a thread, the keys work the graph", async (open) => {
  const view = await open(draw([], BURST), "?rows=1");
  await view.svg.locator(".thread button", { hasText: "worker" }).click();
  await view.page.mouse.move(0, 0);
  await view.press("ArrowUp", "Enter");
  assert.match(await view.query(), /threads=1/);
  assert.match(await view.query(), /z=/);
});

fileTest(
  "a tap reads the timeline",
  async (open) => {
    const view = await open(draw([], BURST));
    await view.svg.locator(".overview .plot").tap();
    assert.match(await view.text("details"), /^Time: [\d.]+s to [\d.]+s \d+,000,000 ns/);
  },
  { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true },
);
