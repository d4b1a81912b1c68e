// The board: showing a position from either side, and taking moves by mouse or touch.

import { game } from "./data.js";
import { byId } from "./dom.js";

/** @import { Path, Point, Side } from "./data.js" */
/** @import { Position } from "./tree.js" */
/** @typedef {{path: Path, kind: "good" | "bad"}} Arrow */

const HALF_CELL = 50;
const SLIDE_MS = 140;

/** @type {(one: Point, other: Point) => boolean} */
const isNear = (one, other) => Math.max(Math.abs(one.x - other.x), Math.abs(one.y - other.y)) < HALF_CELL;

/** @type {(at: Point) => string} */
const translation = ({ x, y }) => `translate(${x}px, ${y}px)`;

/** @type {(at: Point, kind: string) => string} */
const square = ({ x, y }, kind) =>
  `<rect class="${kind}" x="${x - HALF_CELL}" y="${y - HALF_CELL}" width="100" height="100"/>`;

/** @param {Arrow} arrow */
function drawArrow({ path: [from, to], kind }) {
  const [across, down] = [to.x - from.x, to.y - from.y];
  const [tip, angle] = [Math.hypot(across, down) - 8, (Math.atan2(down, across) * 180) / Math.PI];
  const outline = `M22 -9H${tip - 38}V-25L${tip} 0 ${tip - 38} 25V9H22z`;
  return `<path class="arrow ${kind}" transform="translate(${from.x} ${from.y}) rotate(${angle})" d="${outline}"/>`;
}

export class Board {
  /** @type {Side} */
  bottom = 0;
  #svg = /** @type {SVGSVGElement} */ (document.querySelector(".board"));
  #surface = /** @type {SVGGElement} */ (this.#svg.firstElementChild);
  /** @type {{at: Point, node: SVGElement}[]} */
  #sprites = [];
  /** The moves that may be made. @type {Path[]} */
  #paths = [];
  /** @type {(path: Path) => void} */
  #onMove = () => {};
  /** Where the chosen piece stands. @type {Point | undefined} */
  #chosen;
  /** @type {{at: Point, node: SVGElement} | undefined} */
  #dragged;

  constructor() {
    this.#svg.addEventListener("pointerdown", (event) => this.#press(event));
    this.#svg.addEventListener("pointermove", (event) => this.#drag(this.#pointOf(event)));
    this.#svg.addEventListener("pointerup", (event) => this.#release(this.#pointOf(event)));
    this.#svg.addEventListener("pointercancel", () => this.#putBack());
  }

  /** @param {Side} bottom */
  turn(bottom) {
    const { x, y, width, height } = this.#svg.viewBox.baseVal;
    this.bottom = bottom;
    this.#surface.setAttribute("transform", `rotate(${180 * bottom} ${x + width / 2} ${y + height / 2})`);
    byId("table").classList.toggle("turned", bottom === 1);
  }

  /**
   * Shows a position, and takes no moves in it.
   * @param {Position} position
   * @param {Arrow[]} arrows
   */
  show(position, arrows = []) {
    const sprites = position.sprites().map((number) => game.sprites[number]);
    byId("pieces").innerHTML = sprites.map(({ svg }) => `<g>${svg}</g>`).join("");
    this.#sprites = sprites.map(({ at }, index) => ({
      at,
      node: /** @type {SVGElement} */ (byId("pieces").children[index]),
    }));
    for (const { at, node } of this.#sprites) node.style.transform = translation(at);
    byId("last-move").innerHTML = position.ply.path?.map((at) => square(at, "moved")).join("") ?? "";
    byId("arrows").innerHTML = arrows.map(drawArrow).join("");
    this.accept([], () => {});
  }

  /**
   * Lets the piece that has just moved glide to its square.
   * @param {Path} path
   */
  slide([from, to]) {
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    this.#spriteAt(to)?.node.animate({ transform: [translation(from), translation(to)] }, SLIDE_MS);
  }

  /**
   * Takes one of these moves, by two taps or by dragging.
   * @param {Path[]} paths
   * @param {(path: Path) => void} onMove
   */
  accept(paths, onMove) {
    [this.#paths, this.#onMove, this.#dragged] = [paths, onMove, undefined];
    this.#svg.classList.toggle("open", paths.length > 0);
    this.#choose(undefined);
  }

  /** @param {Point} point */
  #spriteAt(point) {
    return this.#sprites.find(({ at }) => at.x === point.x && at.y === point.y);
  }

  /** @param {PointerEvent} event */
  #pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#surface.getScreenCTM()?.inverse());
  }

  #pathsOfChosen() {
    return this.#paths.filter(([from]) => this.#chosen && isNear(from, this.#chosen));
  }

  /** @param {Point | undefined} from */
  #choose(from) {
    this.#chosen = from;
    const targets = this.#pathsOfChosen().map(([, to]) => `<circle cx="${to.x}" cy="${to.y}" r="15"/>`);
    byId("targets").innerHTML = from ? square(from, "chosen") + [...new Set(targets)].join("") : "";
  }

  /**
   * Moves the chosen piece to `point`, and tells whether it could.
   * @param {Point} point
   */
  #moveTo(point) {
    const path = this.#pathsOfChosen().find(([, to]) => isNear(to, point));
    if (path) this.#onMove(path);
    return path !== undefined;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const point = this.#pointOf(event);
    if (event.button !== 0 || this.#moveTo(point)) return;
    this.#choose(this.#paths.find(([from]) => isNear(from, point))?.[0]);
    this.#dragged = this.#chosen && this.#spriteAt(this.#chosen);
    if (this.#dragged) {
      byId("pieces").append(this.#dragged.node);
      this.#svg.setPointerCapture(event.pointerId);
    }
  }

  /** @param {Point} point */
  #drag(point) {
    if (this.#dragged) this.#dragged.node.style.transform = translation(point);
  }

  /** @param {Point} point */
  #release(point) {
    if (this.#putBack()) this.#moveTo(point);
  }

  /** Ends a drag, and tells whether there was one. */
  #putBack() {
    const dragged = this.#dragged;
    if (dragged) this.#drag(dragged.at);
    this.#dragged = undefined;
    return dragged !== undefined;
  }
}
