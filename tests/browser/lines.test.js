// The lines of source, against `flamekit top --lines`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { Lines } from "../../render/viewer/model/lines.js";
import { edgeTime } from "../../render/viewer/model/numbers.js";
import { fileTest } from "./harness.js";
import { SHOP, draw, loadScene, save, top } from "./pictures.js";
import { perfSample } from "./recordings.js";

const SOURCE = save(
  "work.c",
  Array.from({ length: 30 }, (_, i) => `\t<b>step ${i + 1}</b>\r\n`).join(""),
);
const at = (name, line) => `${name}@/private/folder/work.c:${line}`;

/** Ten seconds on line 10, and on another thread the last two of them on line 20, recursively. */
const WORK = save(
  "work.perf",
  Array.from({ length: 100 }, (_, tick) => {
    const late = perfSample(
      "late",
      2,
      tick / 10,
      `${at("main", 3)};${at("work", 12)};${at("work", 12)};${at("work", 20)}`,
    );
    return (
      perfSample(
        "app",
        1,
        tick / 10,
        `${at("main", 2)};${at("work", 10)}${tick % 10 ? "" : ";memcpy"}`,
      ) + (tick < 80 ? "" : late)
    );
  }).join(""),
);

function assertAsTop(lines, { state, profile }, options) {
  const { costs, scale } = lines.within(state);
  const ours = costs
    .filter(({ line }) => line)
    .map(({ index, file, line, self, total }) =>
      [
        profile.functions[index],
        file.get("name"),
        line,
        scale.approximate(self),
        scale.approximate(total),
      ].join(),
    );
  const theirs = top(["--lines", ...options]).lines.map(({ name, file, line, self, total }) =>
    [name, file.split("/").at(-1), line, self, total].join(),
  );
  assert.ok(theirs.length);
  assert.deepEqual(ours.sort(), theirs.sort());
}

for (const [file, ...options] of [
  [WORK],
  [WORK, "--reverse"],
  [WORK, "--flamechart"],
  ["fixtures/kept/timed-wall.pprof"],
  ["fixtures/recorded/words.heaptrack.zst"],
  ["fixtures/runtimes/orders-17.jfr.zst"],
]) {
  test(`the figures are top's, in ${file.split("/").at(-1)} [${options}]`, async () => {
    const drawn = loadScene(draw([...options, file]), "?threads=");
    const { timeline, metrics } = drawn.profile;
    const lines = await Lines.unpack(drawn.profile);
    metrics.forEach(({ name, counts }, metric) => {
      if (counts.some(Boolean))
        assertAsTop(lines, drawn.after({ metric }), ["--metric", name, file]);
    });
    if (!metrics[0].cells) return;
    const since = timeline.buckets >> 1;
    assertAsTop(lines, drawn.after({ since }), ["--since", edgeTime(timeline, since), file]);
    assertAsTop(lines, drawn.after({ threads: [1] }), [
      "--only-thread",
      `^${timeline.threads[1].id}$`,
      file,
    ]);
  });
}

test("a function that --minwidth leaves out has no lines, and the others keep theirs", async () => {
  const samples = Array.from({ length: 100 }, (_, tick) =>
    perfSample(
      "app",
      1,
      tick,
      tick ? `${at("main", 2)};${at("work", 10)}` : `${at("main", 3)};${at("rare", 5)}`,
    ),
  );
  const { state, profile } = loadScene(draw(["--minwidth", "5%", "--samples"], samples.join("")));
  const lines = await Lines.unpack(profile);
  const { costs, scale } = lines.within(state);
  const totals = costs
    .filter(({ line }) => line)
    .map(
      ({ index, line, total }) => `${profile.functions[index]}:${line} ${scale.approximate(total)}`,
    );
  assert.deepEqual(totals.sort(), ["main:2 99", "main:3 1", "work:10 99"]);
  assert.ok(!lines.moreFunctions);
});

/** Samples in `functions` functions, each on one of `lines` lines, in no order that compresses. */
function scattered(functions, lines, samples) {
  let seed = 1;
  const next = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const sample = (_, i) =>
    perfSample("app", 1, i / 1000, at(`f${next(functions)}`, 1 + next(lines)));
  return save("scattered.perf", Array.from({ length: samples }, sample).join(""));
}

for (const [what, shape, isLimited] of [
  [
    "times get coarser",
    [1, 100, 100000],
    ({ merged, moreFunctions }) => merged > 1 && !moreFunctions,
  ],
  ["light functions lose theirs", [20, 60000, 30000], ({ moreFunctions }) => moreFunctions > 0],
]) {
  fileTest(`lines add at most a fifth: ${what}, and the page says so`, async (open) => {
    const file = scattered(...shape);
    const path = draw([file]);
    const markup = readFileSync(path, "utf8");
    assert.ok(
      markup.length <= 1.2 * markup.replace(/<metadata id="lines">[^<]*<\/metadata>\n/, "").length,
    );
    const scene = loadScene(path, "?since=1.3&until=9.1");
    const lines = await Lines.unpack(scene.profile);
    assert.ok(isLimited(lines));
    const view = await open(path, "?since=1.3&until=9.1&lines=1");
    const notes = await view.svg.locator("#listing p").last().textContent();
    if (lines.moreFunctions)
      return assert.match(notes, /^The lines of \d+ light functions did not fit/);
    const [, since, until] = notes.match(
      /^Lines have coarser times, so these are for (.*)\u2013(.*)\.$/,
    );
    assertAsTop(lines, scene, ["--since", since, "--until", until, file]);
  });
}

async function listing(view) {
  await view.svg.waitForSelector("#listing h2");
  return view.listed("listing");
}

fileTest("a function's lines follow the range and the threads", async (open) => {
  assert.equal(await (await open(draw([SHOP]))).svg.locator("#bylines").count(), 0);
  const view = await open(draw([WORK]), "?rows=1");
  await view.button("bylines");
  assert.equal((await listing(view))[0], "90 ms 75.00%|100 ms 83.33%|work.c:10|work");
  await view.svg.locator("#listing tbody tr").first().click();
  assert.deepEqual(await listing(view), [
    "90 ms 75.00%|100 ms 83.33%|work.c:10|",
    "|20 ms 16.67%|work.c:12|",
    "20 ms 16.67%|20 ms 16.67%|work.c:20|",
  ]);
  await view.dragRange(0.8, 1);
  assert.equal((await listing(view))[0], "18 ms 45.00%|20 ms 50.00%|work.c:10|");
  await view.svg.getByTitle("late 2").click();
  await view.click("work");
  assert.deepEqual(await listing(view), [
    "|20 ms 100.00%|work.c:12|",
    "20 ms 100.00%|20 ms 100.00%|work.c:20|",
  ]);
});

fileTest(
  "only --source brings the text, which stays text, and no folder ever comes",
  async (open) => {
    const plain = draw([WORK]);
    const path = draw(["--source", "--source-dir", dirname(SOURCE), WORK]);
    assert.deepEqual(
      [plain, path].map((each) => readFileSync(each, "utf8").includes("step 10%3C")),
      [false, true],
    );
    for (const markup of [plain, path].map((each) => readFileSync(each, "utf8")))
      assert.ok(!markup.includes("private/folder") && !markup.includes(dirname(SOURCE)));
    const view = await open(path, "?lines=1");
    await view.click("work");
    const rows = await listing(view);
    assert.deepEqual(rows.slice(0, 4), [
      "|work.c",
      "||8|\t<b>step 8</b>",
      "||9|\t<b>step 9</b>",
      "90 ms 75.00%|100 ms 83.33%|10|\t<b>step 10</b>",
    ]);
    assert.deepEqual(rows.slice(7, 10), [
      "||14|\t<b>step 14</b>",
      "|\u22ee",
      "||18|\t<b>step 18</b>",
    ]);
  },
);
