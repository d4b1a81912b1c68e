// The page of a game: which position is shown, and the keys and buttons that change it.

import { Board } from "./board.js";
import { game, say } from "./data.js";
import { button, byId } from "./dom.js";
import { Notation } from "./notation.js";
import { exercisesOf, Retry } from "./retry.js";
import { mainLine } from "./tree.js";

/** @import { Side } from "./data.js" */
/** @import { Position } from "./tree.js" */

/** @type {Side[]} */
const SIDES = [0, 1];

const board = new Board();
const notation = new Notation(go);
let shown = mainLine[0];
/** The move of the game that the note is about. @type {Position | undefined} */
let noted;
/** @type {Retry | undefined} */
let retry;

/** The move of the game that is shown, or whose side line is. */
const anchor = () => shown.origin ?? shown;

/** @param {Position | undefined} position */
function go(position) {
  if (!position) return;
  const isStep = position.parent === shown;
  [shown, retry] = [position, undefined];
  const better = position.ply.judgement && position.parent?.ply.analysis?.line[0]?.path;
  board.show(position, better ? [{ path: better, kind: "good" }] : []);
  if (isStep && position.ply.path) board.slide(position.ply.path);
  document.body.className = position.origin ? "aside" : "";
  showNote();
  showClocks(anchor());
  markCurrent();
}

function showNote() {
  if (noted === anchor()) return;
  noted = anchor();
  const back = button("back", () => go(noted), say("back"));
  byId("note").replaceChildren(...notation.note(noted), back);
}

/** @param {Position} position A position of the game. */
function showClocks(position) {
  const played = mainLine.slice(1, mainLine.indexOf(position) + 1);
  for (const side of SIDES) {
    byId(`clock-${side}`).textContent = played.findLast(({ ply }) => ply.side === side)?.ply.clock ?? "";
  }
}

function markCurrent() {
  const [list, current] = [byId("moves"), notation.buttons.get(shown)];
  document.querySelector("[aria-current]")?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "step");
  const listed = current && list.contains(current) ? current : notation.buttons.get(anchor());
  list.scrollTop = (listed?.offsetTop ?? 0) - list.clientHeight / 2;
  byId("cursor").setAttribute("transform", `translate(${mainLine.indexOf(anchor())})`);
}

/** @param {Side} side */
function startRetry(side) {
  noted = undefined;
  document.body.className = "retrying";
  board.turn(side);
  showClocks(mainLine[0]);
  retry = new Retry(board, exercisesOf(side), go);
  byId("table").scrollIntoView({ block: "nearest" });
}

/** @param {Position} position */
const isError = (position) => position.ply.judgement !== undefined;

/** @param {string} selector */
const press = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click();

/** @type {Record<string, () => void>} */
const actions = {
  ArrowLeft: () => go(shown.parent),
  ArrowRight: () => go(shown.next),
  ArrowUp: () => go(mainLine.slice(0, mainLine.indexOf(anchor())).findLast(isError)),
  ArrowDown: () => go(mainLine.slice(mainLine.indexOf(anchor()) + 1).find(isError)),
  Home: () => go(mainLine[0]),
  End: () => go(mainLine.at(-1)),
  Escape: () => (retry ? retry.stop() : go(anchor())),
  b: () => press("#note .better .move, #note .bestLine .move"),
  r: () => press("#note .refutation .move"),
  f: () => board.turn(board.bottom === 0 ? 1 : 0),
};

addEventListener("keydown", (event) => {
  const isAllowed = !retry || ["Escape", "f"].includes(event.key);
  if (!actions[event.key] || !isAllowed || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[event.key]();
});
for (const control of document.querySelectorAll("[data-key]")) {
  control.addEventListener("click", actions[control.getAttribute("data-key") ?? ""]);
}
for (const side of SIDES) {
  byId(`retry-${side}`).addEventListener("click", () => startRetry(side));
  byId(`retry-${side}`).toggleAttribute("disabled", exercisesOf(side).length === 0);
}
byId("graph").addEventListener("click", (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  go(mainLine[Math.round(((event.clientX - left) / width) * game.plies.length)]);
});

const followLink = () => go(mainLine[Math.min(Number(location.hash.slice(1)), game.plies.length)] ?? mainLine[0]);
addEventListener("hashchange", followLink);
byId("moves").replaceChildren(...notation.list());
byId("moves").classList.toggle("each-ply", game.numbersEachPly);
board.turn(game.bottom);
followLink();
