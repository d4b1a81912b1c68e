// The game, its variations and the engine's lines, as one tree of positions.

import { game } from "./data.js";

/** @import { Ply } from "./data.js" */

export class Position {
  /** The next position of the same line. @type {Position | undefined} */
  next;

  /**
   * @param {Ply} ply The move that led here.
   * @param {Position} [parent]
   * @param {Position} [origin] The move of the game from which a side line was reached.
   */
  constructor(ply, parent, origin) {
    this.ply = ply;
    this.parent = parent;
    this.origin = origin;
  }

  /** The numbers of the sprites on the board, lowest first. */
  sprites() {
    /** @type {Set<number>} */
    const shown = new Set();
    for (let /** @type {Position | undefined} */ at = this; at; at = at.parent) {
      for (const sprite of at.ply.changes) if (!shown.delete(sprite)) shown.add(sprite);
    }
    return [...shown].sort((one, other) => one - other);
  }

  /** The move with its number and marks. */
  title() {
    return `${this.ply.number} ${this.ply.text}${this.ply.marks}`;
  }
}

/**
 * The positions that follow one another from `parent`.
 * @param {Ply[]} plies
 * @param {Position} parent
 * @param {Position} [origin]
 */
export function lineFrom(plies, parent, origin) {
  /** @type {Position[]} */
  const line = [];
  for (const ply of plies) line.push(new Position(ply, line.at(-1) ?? parent, origin));
  for (const [index, position] of line.entries()) position.next = line[index + 1];
  return line;
}

const start = new Position(game.start);
/** The game's positions, by ply. */
export const mainLine = [start, ...lineFrom(game.plies, start)];
start.next = mainLine[1];
