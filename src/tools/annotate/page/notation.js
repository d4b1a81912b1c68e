// Moves as buttons: the list of the game with its variations, and the note on one move.

import { game, say } from "./data.js";
import { button, element } from "./dom.js";
import { lineFrom, mainLine } from "./tree.js";

/** @import { Analysis } from "./data.js" */
/** @import { Position } from "./tree.js" */

/** @param {string[]} comments */
const paragraphs = (comments) => comments.map((comment) => element("p", "comment", comment));

/** @param {Analysis} analysis */
function wdlBar({ wdl }) {
  const bar = element("div", "wdl");
  for (const [index, name] of [game.sides[0], say("draw"), game.sides[1]].entries()) {
    const percent = Math.round(wdl[index] / 10);
    const part = element("span", "", percent >= 9 ? `${percent}%` : "");
    part.style.width = `${wdl[index] / 10}%`;
    part.title = `${name} ${percent}%`;
    bar.append(part);
  }
  return bar;
}

export class Notation {
  /** @type {WeakMap<Position, HTMLElement>} */
  buttons = new WeakMap();
  #go;

  /** @param {(position: Position) => void} go Shows a position. */
  constructor(go) {
    this.#go = go;
  }

  /** The game in two columns, broken by the record's comments and variations. */
  list() {
    const rows = mainLine.slice(1).flatMap((position) => {
      const { side, number, text, marks, analysis, judgement, comments } = position.ply;
      const score = element("span", "score", analysis?.score ?? "");
      const className = `side-${side} ${judgement?.severity ?? ""}`;
      const cell = this.#button(position, className, element("span", "number", number), text + marks, score);
      return [cell, ...paragraphs(comments), ...this.#variations(position, position)];
    });
    return [...paragraphs(game.start.comments), ...rows];
  }

  /**
   * What there is to say of a move of the game.
   * @param {Position} position
   */
  note(position) {
    const { parent, ply } = position;
    const heading = element("h2", "", parent ? position.title() : say("start"));
    if (ply.judgement) heading.append(" ", element("span", ply.judgement.severity, say(ply.judgement.severity)));
    heading.append(element("span", "score", ply.analysis?.score ?? ""));
    return [
      heading,
      ...(ply.analysis ? [wdlBar(ply.analysis)] : []),
      ...(ply.judgement?.cause ? [element("p", ply.judgement.severity, ply.judgement.cause)] : []),
      ...(ply.judgement && parent ? this.#engineLine("better", parent, position) : []),
      ...this.#engineLine(ply.judgement ? "refutation" : "bestLine", position, position),
    ];
  }

  /**
   * @param {Position} position
   * @param {string} className
   * @param {...(Node | string)} children
   */
  #button(position, className, ...children) {
    const made = button(`move ${className}`, () => this.#go(position), ...children);
    this.buttons.set(position, made);
    return made;
  }

  /**
   * @param {string} kind
   * @param {Position} from
   * @param {Position} origin
   */
  #engineLine(kind, from, origin) {
    const { line = [], score = "" } = from.ply.analysis ?? {};
    const title = element("b", "", kind === "better" ? `${say(kind)} (${score})` : say(kind));
    const moves = this.#line(lineFrom(line, from, origin), origin);
    return moves.length > 0 ? [element("div", `line ${kind}`, title, " ", ...moves)] : [];
  }

  /**
   * What the record has in place of a move.
   * @param {Position} position
   * @param {Position} origin
   * @returns {HTMLElement[]}
   */
  #variations({ ply, parent = mainLine[0] }, origin) {
    return ply.variations.flatMap(({ comments, plies, after }) => [
      element("div", "variation", ...paragraphs(comments), ...this.#line(lineFrom(plies, parent, origin), origin)),
      ...paragraphs(after),
    ]);
  }

  /**
   * @param {Position[]} line
   * @param {Position} origin
   */
  #line(line, origin) {
    let isAfterBreak = true;
    return line.flatMap((position) => {
      const { side, text, marks, comments } = position.ply;
      const isNumbered = isAfterBreak || (side === 0 && !game.numbersEachPly);
      const remarks = [...paragraphs(comments), ...this.#variations(position, origin)];
      isAfterBreak = remarks.length > 0;
      return [this.#button(position, "", isNumbered ? position.title() : text + marks), ...remarks];
    });
  }
}
