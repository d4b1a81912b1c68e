"""A USI engine that plays the Inaniwa strategy: a wall on the back ranks, then instant waiting moves, to win on time.

It leaves the wall only where waiting would cost material. The USI engine named in its arguments tells it when that is.
"""

import random
import subprocess
import sys

import cshogi

WALL = {
    cshogi.BLACK: ["2h5h", "7i6h", "3i4h", "6i7h", "4i3h"],
    cshogi.WHITE: ["8b5b", "3a4b", "7a6b", "4a3b", "6a7b"],
}
BACK_RANK = {cshogi.BLACK: "i", cshogi.WHITE: "a"}
DEPTH = 5
# Waiting may cost this many centipawns.
TOLERANCE = 120
MATE = 100_000


class Adviser:
    """A shallow search that counts little but material."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.ask("usi\nsetoption name Evaluation value simple\nsetoption name OwnBook value false\nisready", "readyok")

    def ask(self, question: str, last: str) -> list[list[str]]:
        """The words of each line of the answer."""
        assert self.process.stdin and self.process.stdout
        print(question, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            lines.append(line.split())
            if line.startswith(last):
                return lines
        raise EOFError("the adviser has gone")

    def best(self, position: str, among: list[str]) -> tuple[str, int]:
        """The best of some moves, with its score."""
        lines = self.ask(f"{position}\ngo depth {DEPTH} searchmoves {' '.join(among)}", "bestmove")
        scores = [words[words.index("score") + 1 :] for words in lines if "score" in words]
        unit, value = scores[-1][:2] if scores else ("cp", "0")
        return lines[-1][1], int(value) if unit == "cp" else -MATE if value.startswith("-") else MATE


def waiting_moves(board: cshogi.Board, position: str, legal: list[str]) -> list[str]:
    """The next move of the wall, or else the steps along the back rank that repeat no position."""
    unplayed = [move for move in WALL[board.turn] if move not in position.split() and move in legal]
    if unplayed:
        return unplayed[:1]
    steps = [move for move in legal if move[1] == move[3] == BACK_RANK[board.turn]]
    return [move for move in steps if not repeats(board, move)] or steps


def repeats(board: cshogi.Board, move: str) -> bool:
    """Whether a move brings back an earlier position."""
    board.push_usi(move)
    verdict = board.is_draw()
    board.pop()
    return bool(verdict != cshogi.NOT_REPETITION)


def choose(adviser: Adviser, position: str) -> str:
    """The move to play after a USI `position` command."""
    board = cshogi.Board()
    board.set_position(position.removeprefix("position "))
    legal = [cshogi.move_to_usi(move) for move in board.legal_moves]
    if not legal:
        return "resign"
    best, score = adviser.best(position, legal)
    waiting = waiting_moves(board, position, legal)
    random.Random(position).shuffle(waiting)
    return next((move for move in waiting if adviser.best(position, [move])[1] >= score - TOLERANCE), best)


def main() -> None:
    """Speaks USI until the input ends."""
    adviser, position = Adviser(sys.argv[1:]), "position startpos"
    for line in sys.stdin:
        match line.split():
            case ["usi"]:
                print("id name Inaniwa\nusiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", *_]:
                position = line.strip()
            case ["go", *_]:
                print("bestmove", choose(adviser, position), flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main()
