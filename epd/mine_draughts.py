"""Mines draughts.epd: combinations from Marid's games against itself, judged by a second Hub engine.

mine_draughts.py marid 'dame hub' > draughts.epd
"""

import random
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator

import draughts

POSITIONS = 12
RANDOM_PLIES = 6
LEAST_PIECES = 12
# In hundredths of a man.
WINNING = 90
LEVEL = 20


class Engine:
    """A Hub engine."""

    def __init__(self, command: str) -> None:
        self.process = subprocess.Popen(
            shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        self.ask("hub\ninit", "ready")

    def ask(self, lines: str, answer: str) -> str:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(lines + "\n")
        heard = []
        for line in self.process.stdout:
            heard.append(line)
            if line.startswith(answer):
                return "".join(heard)
        raise EOFError("the engine has exited")

    def think(self, board: draughts.BaseBoard, level: str) -> tuple[draughts.Move, int]:
        """Its move, and the mover's score."""
        squares = "".join("WwebB"[piece + 2] for piece in board.position)
        mover = "W" if board.turn == draughts.Color.WHITE else "B"
        heard = self.ask(f"pos pos={mover}{squares}\nlevel {level}\ngo think", "done")
        chosen = [int(square) - 1 for square in re.split("[-x]", re.findall(r"done move=(\S+)", heard)[0])]
        move = next(move for move in board.legal_moves if describe(move) == chosen[:2] + sorted(chosen[2:]))
        return move, round(100 * float(re.findall(r" score=(\S+)", heard)[-1]))


def describe(move: draughts.Move) -> list[int]:
    return [move.square_list[0], move.square_list[-1], *sorted(move.captured_list)]


def after(board: draughts.BaseBoard, move: draughts.Move) -> draughts.BaseBoard:
    child = board.copy()
    child.push(move)
    return child


def must_capture(board: draughts.BaseBoard) -> bool:
    return any(move.captured_list for move in board.legal_moves)


def game(marid: Engine, rng: random.Random) -> Iterator[draughts.BaseBoard]:
    """The positions of a game that is shallow enough to have mistakes."""
    board = draughts.Board()
    for _ in range(RANDOM_PLIES):
        board.push(rng.choice(list(board.legal_moves)))
    while not board.game_over and sum(piece != 0 for piece in board.position) >= LEAST_PIECES:
        yield board
        board.push(marid.think(board, "depth=2")[0])


def combination(board: draughts.BaseBoard, marid: Engine, judge: Engine) -> draughts.Move | None:
    """The sacrifice that wins a level position, if it is the only move that does."""
    if must_capture(board) or abs(marid.think(board, "depth=3")[1]) > WINNING:
        return None
    best, score = marid.think(board, "nodes=10000")
    if score < WINNING or not must_capture(after(board, best)):
        return None

    def worth(move: draughts.Move) -> int:
        return -judge.think(after(board, move), "depth=9")[1]

    others = (move for move in board.legal_moves if describe(move) != describe(best))
    return best if worth(best) >= WINNING and all(worth(move) <= LEVEL for move in others) else None


def fen(board: draughts.BaseBoard) -> str:
    def side(sign: int) -> str:
        pieces = enumerate(board.position, 1)
        return ",".join(f"K{square}" if abs(piece) == 2 else str(square) for square, piece in pieces if piece * sign > 0)

    return f"{'W' if board.turn == draughts.Color.WHITE else 'B'}:W{side(-1)}:B{side(1)}"


def main() -> None:
    marid, judge, rng = Engine(sys.argv[1]), Engine(sys.argv[2]), random.Random(1)
    print("# Combinations: one sacrifice wins a level position. See README.md.")
    found = 0
    while found < POSITIONS:
        for board in game(marid, rng):
            if best := combination(board, marid, judge):
                found += 1
                start, end = (square + 1 for square in describe(best))
                print(f'{fen(board)} bm {start}-{end}; id "combination {found}";', flush=True)
                break


if __name__ == "__main__":
    main()
