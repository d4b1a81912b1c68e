"""How often each UCI_Elo takes an undefended queen: free_queens.py MARID GAMES.pgn POSITIONS ELO...

Half of the positions stood in the games. In the others, a queen of a position from the games has just moved to where
it hangs. In all, Stockfish takes it. The status is 1 if a rating takes fewer than 95 in 100.
"""

import random
import sys
from collections.abc import Iterator

import chess
import chess.engine
import chess.pgn


def takes_free_queen(board: chess.Board, move: chess.Move | None) -> bool:
    return (
        move is not None
        and board.piece_type_at(move.to_square) == chess.QUEEN
        and not board.is_attacked_by(not board.turn, move.to_square)
    )


def with_queen_moved(board: chess.Board) -> Iterator[chess.Board]:
    for move in list(board.generate_legal_moves(board.queens)):
        after = board.copy(stack=False)
        after.push(move)
        yield after


def positions(path: str, count: int, judge: chess.engine.SimpleEngine) -> list[chess.Board]:
    """One position from each game, as played and after a queen's move by turns."""
    found: list[chess.Board] = []
    rng = random.Random(1)
    with open(path, encoding="latin-1") as games:
        while len(found) < count and (game := chess.pgn.read_game(games)):
            board, boards = game.board(), []
            for move in game.mainline_moves():
                board.push(move)
                boards.append(board.copy(stack=False))
            if len(found) % 2 and boards:
                boards = list(with_queen_moved(rng.choice(boards)))
            boards = [it for it in boards if any(takes_free_queen(it, mv) for mv in it.generate_legal_captures())]
            if boards and takes_free_queen(board := rng.choice(boards), judge.play(board, chess.engine.Limit(depth=8)).move):
                found.append(board)
    return found


def main() -> int:
    marid, path, count, *ratings = sys.argv[1:]
    with chess.engine.SimpleEngine.popen_uci("stockfish", timeout=120) as judge:
        boards = positions(path, int(count), judge)
    shares = []
    with chess.engine.SimpleEngine.popen_uci([marid, "--no-config"], timeout=120) as engine:
        for rating in ratings:
            engine.configure({"Hash": 1, "UCI_LimitStrength": True, "UCI_Elo": int(rating)})
            moves = [engine.play(board, chess.engine.Limit(depth=99), game=object()).move for board in boards]
            taken = sum(map(takes_free_queen, boards, moves))
            print(f"{rating}: {taken} of {len(boards)}", flush=True)
            shares.append(taken / int(count))
    return int(min(shares) < 0.95)


if __name__ == "__main__":
    sys.exit(main())
