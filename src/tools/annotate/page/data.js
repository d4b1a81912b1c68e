// What `data.rs` writes into the page.

/** @typedef {0 | 1} Side The first player or the second. */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {[Point, Point]} Path Where a move begins and ends. */
/** @typedef {{at: Point, svg: string}} Sprite A piece or a mark, drawn round the origin. */

/**
 * @typedef {object} Ply A move and the position after it, or the first position.
 * @property {Side} side Who moved.
 * @property {string} number
 * @property {string} text
 * @property {string} marks
 * @property {Path | null} path
 * @property {number[]} changes The sprites that have come or gone since the position before.
 * @property {string[]} comments
 * @property {Variation[]} variations What the record has in place of this move.
 * @property {string} [clock]
 * @property {Analysis} [analysis] The main line has it.
 * @property {Judgement} [judgement] Its errors have it.
 */

/** @typedef {{comments: string[], plies: Ply[], after: string[]}} Variation A line between its comments. */

/**
 * @typedef {object} Analysis
 * @property {string} score
 * @property {[number, number, number]} wdl The first player's chances, in a thousand.
 * @property {Ply[]} line The best play from here.
 */

/**
 * @typedef {object} Judgement
 * @property {"inaccuracy" | "mistake" | "blunder"} severity
 * @property {string} cause The mate that was missed or allowed, if any.
 * @property {Attempt[]} attempts Every move that was legal.
 */

/**
 * @typedef {object} Attempt
 * @property {Ply} ply
 * @property {string} score
 * @property {"best" | "good" | "played" | "bad"} grade
 * @property {{text: string, path: Path} | null} reply
 */

/**
 * @typedef {object} Game
 * @property {Record<string, string>} words
 * @property {Sprite[]} sprites
 * @property {[string, string]} sides
 * @property {Side} bottom Whose side of the board is shown first.
 * @property {boolean} numbersEachPly
 * @property {Ply} start
 * @property {Ply[]} plies
 */

/** @type {Game} */
export const game = JSON.parse(document.getElementById("game")?.textContent ?? "");

/**
 * A phrase in the page's language.
 * @param {string} key
 * @param {...(string | number)} values What stands for `{0}`, `{1}` and so on.
 */
export function say(key, ...values) {
  return game.words[key].replace(/\{(\d)\}/g, (_, index) => String(values[index]));
}
