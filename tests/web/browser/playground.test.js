import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { parse, Picture } from "#druse";
import { useBrowser } from "./harness.js";
import { assertClose, BLUE, countWakeUps, GREEN, look, RED, touch } from "./screen.js";

/* global view, wakeUps */

const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">\n${body}\n</svg>`;
const HALVES = svg(
  '<rect id="west" width="100" height="100" fill="red"/>\n<rect id="east" x="100" width="100" height="100" fill="blue"/>',
);
const PANES = ["#view", "#browser"];

const browser = useBrowser();

/** Runs `action`, and waits until both pictures show what it loads. */
async function loading(page, action) {
  await page.evaluate(() => (window.lastImage = document.querySelector("#browser img")));
  await action();
  await page.waitForFunction(() => ![null, window.lastImage].includes(document.querySelector("#browser img")));
}

async function openPlayground(options) {
  const page = await browser.open("/playground/", options);
  await page.waitForSelector("#browser img");
  return page;
}

function pick(page, files) {
  const payloads = Object.entries(files).map(([name, data]) => ({
    name,
    mimeType: name.endsWith(".png") ? "image/png" : "application/octet-stream",
    buffer: Buffer.from(data),
  }));
  return page.setInputFiles("#picker", payloads);
}

/** The colours in a pane at points of the document, each moved sideways by some of the page's pixels. */
async function colours(page, pane, ...points) {
  const { a, e, f } = await page.evaluate(() => view.finished().then(() => view.transform));
  const at = await look(page.locator(pane));
  return points.map(([x, y, shift = 0]) => at(a * x + e + shift, a * y + f));
}

/** Types over the first `old` in the source. */
async function retype(page, old, text) {
  await page.locator("#text").evaluate((area, old) => {
    area.focus();
    area.setSelectionRange(area.value.indexOf(old), area.value.indexOf(old) + old.length);
  }, old);
  await page.keyboard.insertText(text);
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return { name: download.suggestedFilename(), data: await readFile(await download.path()) };
}

describe("the playground on a desktop", () => {
  let opened;
  const desktop = () => (opened ??= openPlayground({ viewport: { width: 1000, height: 640 }, before: countWakeUps }));
  const showing = async (files) => {
    const page = await desktop();
    await loading(page, () => pick(page, files));
    return page;
  };

  after(async () => (await opened)?.close());

  test("it opens on the geode, and each sample loads with no warning", async () => {
    const page = await desktop();
    assert.match(await page.evaluate(() => view.drawing.title), /geode/);
    for (const title of ["Orrery", "Dusk", "City"]) {
      await loading(page, () => page.getByRole("button", { name: title }).click());
      assert.equal(await page.textContent("#verdict"), "No problems", title);
      assert.equal(await page.isVisible("#play"), title === "Orrery");
    }
    assert.ok((await page.evaluate(() => view.drawing.findAll("path").length)) > 30_000);
  });

  test("a drag on either picture moves both, and both stay sharp in a deep zoom", async () => {
    const page = await showing({ "halves.svgz": gzipSync(HALVES) });
    for (const pane of PANES) {
      const [{ x, y }, before] = [await page.locator(pane).boundingBox(), await page.evaluate(() => view.transform)];
      await page.mouse.move(x + 100, y + 100);
      await page.mouse.down();
      await page.mouse.move(x + 130, y + 100);
      await page.mouse.up();
      assertClose(await page.evaluate(() => view.transform), { e: before.e + 30 });
    }
    for (const zoom of [3, 5000]) {
      await page.evaluate((zoom) => (view.view = { x: 100 + 20 / zoom, y: 50, zoom }), zoom);
      await page.waitForFunction(() => !document.querySelector("#browser-layer").style.transform);
      for (const pane of PANES)
        assert.deepEqual(await colours(page, pane, [100, 50, -2], [100, 50, 2]), [RED, BLUE], pane);
    }
  });

  test("an edit shows in both, and an error is marked in its place over the last good picture", async () => {
    const page = await showing({ "halves.svg": HALVES });
    await loading(page, () => retype(page, "red", "green"));
    await retype(page, 'x="100"', "x=100");
    await page.waitForSelector("#stale");
    const error = await parse(await page.inputValue("#text")).catch((error) => error);
    assert.equal(await page.textContent("#problems"), `Error3:${error.column}${error.reason}`);
    assert.equal(await page.textContent("#gutter .error"), "3");
    assert.equal(await page.locator("#marks mark").evaluate((mark) => mark.previousSibling.length), error.column - 1);
    assert.deepEqual((await page.locator(".syntax-tag").allTextContents()).join(), "svg,rect,rect,svg");
    for (const pane of PANES) assert.deepEqual(await colours(page, pane, [50, 50], [150, 50]), [GREEN, BLUE], pane);
    await loading(page, () => page.keyboard.press("Control+z"));
    assert.equal(await page.isVisible("#stale"), false);
  });

  test("a file runs no script and fetches nothing, and its words stay text", async () => {
    const page = await desktop();
    browser.requests.length = 0;
    await showing({
      "<b>.svg": svg(`<image href="${browser.origin}/linked.png" width="9" height="9"/>
        <style>@import "${browser.origin}/linked.css";</style><script>top.ran = true</script>
        <rect width="200" height="100" fill="red" onload="top.ran = true"/>`),
    });
    assert.deepEqual(await colours(page, "#browser", [50, 50]), [RED]);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    assert.deepEqual(
      browser.requests.filter((path) => path.includes("linked")),
      [],
    );
    assert.match(await page.textContent("#file"), /^<b>\.svg/);
    assert.match(await page.textContent("#problems"), /Warning2.*linked\.png/);
  });

  test("a drop and a paste open a file, in its own encoding", async () => {
    const page = await desktop();
    const latin = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${svg("<title>Café</title>")}`, "latin1");
    await loading(page, () =>
      page.evaluate(
        (bytes) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], "dropped.svg"));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        },
        [...latin],
      ),
    );
    assert.equal(await page.evaluate(() => view.drawing.title), "Café");
    await loading(page, () =>
      page.evaluate((text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      }, HALVES),
    );
    assert.deepEqual(await colours(page, "#view", [150, 50]), [BLUE]);
  });

  test("a file that cannot be read or drawn is explained", async () => {
    const page = await showing({ "halves.svg": HALVES });
    await pick(page, { "cut.svgz": gzipSync(HALVES).subarray(0, 40) });
    await page.getByText("cut.svgz cannot be read").waitFor();
    await pick(page, { "latin.svg": Buffer.from(svg("<title>Café</title>"), "latin1") });
    await page.getByText("latin.svg cannot be read: line 2").waitFor();
    assert.equal(await page.inputValue("#text"), HALVES);
    await pick(page, { "notes.svg": "no markup" });
    await page.getByText("notes.svg cannot be drawn").waitFor();
    assert.equal(await page.evaluate(() => view.drawing), null);
  });

  test("a file of megabytes is edited a part at a time, and saved whole", async () => {
    const page = await desktop();
    const text = svg(`${`<!--${"-x".repeat(500)}-->\n`.repeat(5000)}<rect width="200" height="100" fill="red"/>`);
    await pick(page, { "large.svg": text });
    await page.getByText("Draw it anyway").waitFor();
    await page.click("#view");
    assert.equal(await page.textContent("#gutter .found"), "5002");
    assert.ok((await page.inputValue("#text")).length <= 100_000);
    assert.ok((await page.locator("#editor *").count()) < 300);
    await retype(page, "red", "blue");
    await page.click("#apply");
    await page.waitForFunction(() => view.drawing.find("rect").getAttribute("fill") === "blue");
    const { name, data } = await saved(page, "#save-svg");
    assert.equal(name, "large.svg");
    assert.ok(data.toString() === text.replace("red", "blue"));
  });

  test("the PNG is the whole document", async () => {
    // Browsers refuse gzip in several members.
    const members = [HALVES.slice(0, 50), HALVES.slice(50)].map((part) => gzipSync(part));
    const page = await showing({ "halves.svgz": Buffer.concat(members) });
    await page.click("#zoom-in");
    const { name, data } = await saved(page, "#save-png");
    const { width, height, pixels } = await Picture.decode(data);
    assert.deepEqual([name, width, height, ...pixels.subarray(0, 3)], ["halves.png", 200, 100, ...RED]);
  });

  test("a pan reports the times of its own frames, and the page then rests", async () => {
    const page = await showing({ "halves.svg": HALVES });
    await page.evaluate(() => {
      window.times = [];
      view.addEventListener("frame", ({ frame }) => !view.fitted && window.times.push(frame.cpuMs));
    });
    await page.click("#run");
    await page.getByText("A pan of").waitFor();
    const times = (await page.evaluate(() => window.times)).sort((a, b) => a - b);
    assert.match(await page.textContent("#method"), new RegExp(`^A pan of ${times.length} frames`));
    const shown = async (id) => Number(await page.textContent(id));
    const median = (times[(times.length - 1) >> 1] + times[times.length >> 1]) / 2;
    assertClose([await shown("#median")], [median], 0.06);
    assertClose([await shown("#worst")], [times.at(-1)], times.at(-1) < 99 ? 0.06 : 0.5);
    assert.match(await page.textContent("#passes"), /update.*place.*edges.*shade/);
    assert.match(await page.textContent("#counters"), /Paths encoded0/);
    assert.equal(await page.evaluate(() => view.fitted && wakeUps()), 0);
  });

  test("the heat map lies where the work is, with its scale", async () => {
    const page = await showing({ "pile.svg": svg('<rect x="100" width="100" height="100" opacity=".01"/>'.repeat(6)) });
    await page.getByLabel("Overdraw").check();
    await page.waitForSelector("#heat");
    assert.equal(await page.textContent("#legend-most"), "6");
    const [cold, hot] = await colours(page, "#view", [50, 40], [150, 40]);
    assert.ok(cold[0] < 128 && hot[0] > 240, `${cold} and ${hot}`);
    await page.getByLabel("Off").check();
    assert.equal(await page.isVisible("#legend"), false);
  });

  test("a back end that cannot be had is explained, and the switch goes back", async () => {
    const page = await desktop();
    await page.getByLabel("Tile").click();
    await page.waitForSelector("[value=auto]:checked");
    assert.match(await page.textContent("#toast"), /WebGPU/);
    assert.match(await page.textContent("#drawn-by"), /^CPU \(.*\)$/);
  });

  test("fonts and images that come with a file are used in both pictures", async () => {
    const lawn = await parse(svg('<rect width="200" height="100" fill="green"/>'));
    const page = await showing({
      "my lawn.png": await (await lawn.render()).toPng(),
      "mono.woff2": await readFile(
        new URL("../../../build/web/playground/fonts/jetbrains-mono.woff2", import.meta.url),
      ),
      // Each letter of this font is 0.6 em wide, so the third bar stands at 30 + 1.5 em.
      "poster.svg": svg(`<image href="images/my%20lawn.png" width="200" height="100"/>
        <text x="30" y="80" font-family="JetBrains Mono" font-size="80" fill="red">  <tspan>|</tspan>i|</text>`),
    });
    assert.equal(await page.textContent("#verdict"), "No problems");
    for (const pane of PANES) assert.deepEqual(await colours(page, pane, [10, 50], [150, 50]), [GREEN, RED], pane);
  });
});

test("on a phone everything fits the screen, a pinch zooms, and tabs reach the panels", async () => {
  const page = await openPlayground({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });
  await loading(page, () => pick(page, { "halves.svg": HALVES }));
  const { x, y } = await page.locator("#browser").boundingBox();
  const { zoom } = await page.evaluate(() => view.view);
  await touch(
    page,
    [
      [x + 150, y + 99],
      [x + 210, y + 99],
    ],
    [
      [x + 120, y + 99],
      [x + 240, y + 99],
    ],
  );
  await page.waitForFunction((zoom) => Math.abs(view.view.zoom - 2 * zoom) < 1e-3, zoom);

  for (const [tab, shown] of [
    ["source", "#text"],
    ["frames", "#run"],
    ["picture", "#browser"],
  ]) {
    await page.tap(`[name=tab][value=${tab}]`);
    assert.ok((await page.isVisible(shown)) && (await page.isVisible("#view")), tab);
    const outside = await page.evaluate(() =>
      [...document.querySelectorAll("button, label, .card")]
        .filter(
          (element) => element.getBoundingClientRect().right > 390 || element.getBoundingClientRect().bottom > 844,
        )
        .map((element) => element.outerHTML),
    );
    assert.deepEqual(outside, [], tab);
  }
});
