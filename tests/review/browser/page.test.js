// The review page in Chromium, used as a player would: by keys and mouse on a desk, and by touch on a phone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** @import { KeyInput, Page, Viewport } from "puppeteer-core" */

const DESK = { width: 1280, height: 800 };
const PHONE = { width: 360, height: 740, isMobile: true, hasTouch: true };

const CHESS = `[White "<b>Ann</b>"] [Black "Bo"] [WhiteElo "1650"] [Result "1-0"]
1. e4 { [%clk 0:04:58] </script><img src=x> } e5 { [%clk 0:04:51] } ( 1... c5! { Sharper. } 2. Nf3 ( 2. c3 ) )
2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0`;
const PROMOTION = "6k1/1P3ppp/8/8/8/8/r7/6K1 w - - 0 1 moves g1h1";
const SHOGI = "4k4/9/4P4/9/9/9/4p4/9/4K4 b G2Pg 1 moves G*1e G*5h";
const DRAUGHTS = `[FEN "W:W28,32,33,38,45:B1,2,17,19"] [Result "0-2"] 1. 28-22 17x39 0-2`;

const folder = mkdtempSync(join(tmpdir(), "marid-pages-"));
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--no-sandbox"],
  pipe: true,
  timeout: 120_000,
});
/** @type {unknown[]} */
const errors = [];
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(errors, []);
});

/**
 * Annotates a game, and opens one of its pages.
 * @param {string} record
 * @param {Viewport} viewport
 * @param {string[]} flags
 */
async function open(record, viewport, name = "game-1.html", flags = []) {
  const pages = mkdtempSync(join(folder, "pages-"));
  const call = ["--no-config", "annotate", "-", "--depth=6", "--html", pages, ...flags];
  execFileSync(process.env.MARID ?? "marid", call, { input: record, stdio: "pipe" });
  const page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => errors.push(message.text()));
  await page.setViewport(viewport);
  await page.goto(new URL(name, pathToFileURL(`${pages}/`)).href);
  return page;
}

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = (page, selector) => page.$eval(selector, (found) => found.textContent ?? "");

/** @type {(page: Page) => Promise<string>} */
const pieces = (page) => page.$eval("#pieces", (found) => found.innerHTML);

/** @type {(page: Page) => Promise<number>} */
const width = (page) => page.evaluate(() => document.documentElement.scrollWidth);

/**
 * Presses keys, and gives the move that is then current.
 * @param {Page} page
 * @param {...KeyInput} keys
 */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return text(page, "[aria-current]");
}

/**
 * Where the centre of a square is on the screen.
 * @param {Page} page
 * @param {number} column From the first player's left.
 * @param {number} row From the far side.
 * @returns {Promise<[number, number]>}
 */
function spot(page, column, row) {
  return page.$eval(
    ".board > g",
    (surface, x, y) => {
      surface.scrollIntoView({ block: "nearest" });
      const point = new DOMPoint(x, y).matrixTransform(surface.getScreenCTM() ?? undefined);
      return /** @type {[number, number]} */ ([point.x, point.y]);
    },
    100 * column + 50,
    100 * row + 50,
  );
}

/** @type {(page: Page, name: string) => Promise<[number, number]>} */
const square = (page, name) => spot(page, "abcdefgh".indexOf(name[0]), 8 - Number(name[1]));

test("keys step through the game, its errors and the engine's lines", async () => {
  const page = await open(CHESS, DESK);
  assert.match(await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"), /e5/);
  assert.deepEqual([await text(page, "#clock-0"), await text(page, "#clock-1")], ["4:58", "4:51"]);
  assert.match(await press(page, "End", "ArrowRight"), /Qxf7#/);
  const mated = await pieces(page);
  assert.match(await press(page, "ArrowUp"), /Nf6\?\?/);
  assert.match(await text(page, "#note"), /Blunder.*It allows a mate in 1/);
  assert.equal(await press(page, "r"), "4. Qxf7#");
  assert.equal(await pieces(page), mated);
  assert.match(await press(page, "b"), /^3\.\.\. (?!Nf6)/);
  assert.match(await press(page, "ArrowRight"), /^4\. /);
  assert.match(await press(page, "Escape"), /Nf6\?\?/);
  assert.match(await press(page, "b", "ArrowLeft"), /Bc4/);
});

test("the record's variations, marks and comments are there, as text", async () => {
  const page = await open(CHESS, DESK, "game-1.html#2");
  assert.match(await text(page, "[aria-current]"), /e5/);
  assert.match(await text(page, "#moves"), /<\/script><img src=x>.*1\.\.\. c5!Sharper\./);
  assert.match(await text(page, ".player.side-0"), /<b>Ann<\/b> 1650/);
  await page.click(".variation .variation .move");
  assert.equal(await text(page, "[aria-current]"), "2. c3");
  assert.equal(await press(page, "ArrowLeft", "ArrowRight"), "2. Nf3");
});

test("an error is retried with the mouse, on a turned board", async () => {
  const page = await open(`[FEN "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1"] 1... Kg7 *`, DESK);
  const before = await square(page, "a8");
  await page.click("#retry-1");
  assert.ok((await square(page, "a8"))[1] > before[1]);
  await page.mouse.click(...(await square(page, "a8")));
  await page.mouse.click(...(await square(page, "b7")));
  assert.match(await text(page, "#note"), /Find a better move for Black/);
  await page.mouse.click(...(await square(page, "a8")));
  await page.mouse.click(...(await square(page, "a7")));
  assert.match(await text(page, "#note"), /Ra7 is not good enough.*The reply is/);
  await page.click(".again");
  await page.mouse.move(...(await square(page, "a8")));
  await page.mouse.down();
  await page.mouse.move(...(await square(page, "a1")), { steps: 3 });
  await page.mouse.up();
  assert.match(await text(page, "#note"), /Yes, Ra1# is the best move/);
  await page.click(".next");
  assert.match(await text(page, "#note"), /You found 1 of 1/);
  await page.click(".stop");
  assert.match(await text(page, "[aria-current]"), /Kg7\?/);
});

test("a promotion is dragged by touch, and then chosen", async () => {
  const page = await open(PROMOTION, PHONE);
  await page.tap("#retry-0");
  const [from, to] = [await square(page, "b7"), await square(page, "b8")];
  await page.touchscreen.touchStart(...from);
  await page.touchscreen.touchMove(...to);
  // The finger comes to rest, or Chromium takes the next tap for the end of a fling.
  await setTimeout(300);
  await page.touchscreen.touchEnd();
  assert.equal((await page.$$(".choice")).length, 4);
  await page.tap(".choice::-p-text(b8=R)");
  assert.match(await text(page, "#note"), /Yes, b8=R#/);
  assert.equal(await width(page), PHONE.width);
});

test("a shogi piece is dropped by touch, in Japanese", async () => {
  const page = await open(SHOGI, PHONE, "game-1.html", ["--language=ja"]);
  await page.tap("#retry-0");
  await page.tap('#pieces [href="#shogi-piece-6"]:not([transform])');
  await page.touchscreen.tap(...(await spot(page, 4, 1)));
  assert.match(await text(page, "#note"), /正解。▲５二金が最善手です/);
  assert.equal(await width(page), PHONE.width);
});

test("the played move of a draughts game is recognised, and the answer shown", async () => {
  const page = await open(DRAUGHTS, PHONE);
  await page.tap("#retry-0");
  await page.touchscreen.tap(...(await spot(page, 4, 5)));
  await page.touchscreen.tap(...(await spot(page, 3, 4)));
  assert.match(await text(page, "#note"), /28-22 is the move that was played.*The reply is 17x37/);
  await page.tap(".answer");
  assert.match(await text(page, "#note"), /The best move is/);
});

test("a player's worst moment leads to its move", async () => {
  const page = await open(CHESS, PHONE, "index.html", ["--player=Bo"]);
  assert.equal(await width(page), PHONE.width);
  await Promise.all([page.waitForNavigation(), page.tap("#worst a")]);
  assert.match(await text(page, "[aria-current]"), /Nf6\?\?/);
  assert.ok(await page.$("#table.turned"));
});
