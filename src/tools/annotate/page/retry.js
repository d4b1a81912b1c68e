// Retrying one player's errors: the position comes back, and the user looks for a better move.

import { game, say } from "./data.js";
import { button, byId, element } from "./dom.js";
import { mainLine, Position } from "./tree.js";

/** @import { Board } from "./board.js" */
/** @import { Attempt, Path, Side } from "./data.js" */

/** @typedef {{before: Position, played: Position, attempts: Attempt[]}} Exercise */

/**
 * The errors of one player.
 * @param {Side} side
 * @returns {Exercise[]}
 */
export function exercisesOf(side) {
  return mainLine.flatMap((played) => {
    const { parent: before, ply } = played;
    return before && ply.judgement && ply.side === side ? [{ before, played, attempts: ply.judgement.attempts }] : [];
  });
}

export class Retry {
  #board;
  #exercises;
  #onEnd;
  #index = 0;
  #solved = 0;

  /**
   * @param {Board} board
   * @param {Exercise[]} exercises
   * @param {(position: Position) => void} onEnd Goes back to the game.
   */
  constructor(board, exercises, onEnd) {
    this.#board = board;
    this.#exercises = exercises;
    this.#onEnd = onEnd;
    this.#ask();
  }

  get #exercise() {
    return this.#exercises[this.#index];
  }

  stop() {
    this.#onEnd(this.#exercise.played);
  }

  /**
   * @param {Node[]} message
   * @param {HTMLElement[]} choices
   */
  #tell(message, choices) {
    const count = element("span", "score", `${this.#index + 1} / ${this.#exercises.length}`);
    const stop = button("stop", () => this.stop(), say("back"));
    const actions = element("div", "actions", ...choices, stop);
    byId("note").replaceChildren(element("h2", "", say("retry"), count), ...message, actions);
  }

  #ask() {
    const { before, played, attempts } = this.#exercise;
    this.#board.show(before, played.ply.path ? [{ path: played.ply.path, kind: "bad" }] : []);
    const paths = attempts.flatMap(({ ply }) => (ply.path ? [ply.path] : []));
    this.#board.accept(paths, (path) => this.#take(path));
    const question = element("p", "", say("find", played.title(), game.sides[played.ply.side]));
    this.#tell([question], [this.#answerButton(), button("next", () => this.#next(), say("skip"))]);
  }

  /**
   * Promotions, and captures in draughts, may share their squares.
   * @param {Path} path
   */
  #take(path) {
    const fitting = this.#exercise.attempts.filter(({ ply }) => JSON.stringify(ply.path) === JSON.stringify(path));
    if (fitting.length === 1) return this.#grade(fitting[0]);
    const choices = fitting.map((attempt) => button("choice", () => this.#grade(attempt), attempt.ply.text));
    this.#tell([element("p", "", say("which"))], choices);
  }

  /** @param {Attempt} attempt */
  #grade(attempt) {
    if (attempt.grade === "best" || attempt.grade === "good") {
      this.#solved += 1;
      return this.#reveal(attempt, attempt.grade);
    }
    const { ply, score, grade, reply } = attempt;
    this.#board.show(new Position(ply, this.#exercise.before), reply ? [{ path: reply.path, kind: "bad" }] : []);
    const verdict = element("p", "grade bad", say(`${grade}Move`, ply.text, score));
    const answer = reply ? [element("p", "", say("reply", reply.text))] : [];
    this.#tell([verdict, ...answer], [button("again main", () => this.#ask(), say("again")), this.#answerButton()]);
  }

  #answerButton() {
    const best = this.#exercise.attempts.find(({ grade }) => grade === "best");
    return button("answer", () => best && this.#reveal(best, "answer"), say("showAnswer"));
  }

  /**
   * @param {Attempt} attempt
   * @param {string} kind
   */
  #reveal({ ply, score }, kind) {
    const { before } = this.#exercise;
    const { line: [best] = [], score: bestScore = "" } = before.ply.analysis ?? {};
    this.#board.show(new Position(ply, before));
    const verdict = element("p", "grade good", say(`${kind}Move`, ply.text, score));
    const better = kind === "good" ? [element("p", "", say("answerMove", best.text, bestScore))] : [];
    this.#tell([verdict, ...better], [button("next main", () => this.#next(), say("next"))]);
  }

  #next() {
    if (this.#index + 1 === this.#exercises.length) {
      return this.#tell([element("p", "grade", say("solved", this.#solved, this.#exercises.length))], []);
    }
    this.#index += 1;
    this.#ask();
  }
}
