"""Prints chess endings of the kinds in which a lead often fails to win, for `marid datagen --openings`.

Games seldom reach them, so a network that has seen only games takes the lead at face value.

    python drawish.py COUNT > drawish.fen
"""

import random
import sys
from collections.abc import Iterable

import chess

PAWN_SQUARES = range(chess.A2, chess.A8)


def put(board: chess.Board, symbols: Iterable[str], squares: Iterable[chess.Square]) -> None:
    """Puts each piece on any of the squares that is empty."""
    empty = [square for square in squares if board.piece_at(square) is None]
    random.shuffle(empty)
    for symbol, square in zip(symbols, empty, strict=False):
        board.set_piece_at(square, chess.Piece.from_symbol(symbol))


def rook_pawns(board: chess.Board) -> None:
    """White has rook's pawns, perhaps with the wrong bishop, and Black's king is near their corner."""
    put(board, "P" * random.choice([1, 1, 2]), chess.SquareSet(chess.BB_FILE_H & ~chess.BB_BACKRANKS))
    put(board, "k", (square for square in chess.SQUARES if chess.square_distance(square, chess.H8) <= 2))
    put(board, random.choice(["", "", "", "p", "pp", "Pp"]), PAWN_SQUARES)
    put(board, random.choice(["KB", "KB", "KB", "KB", "K", "KN", "KBb", "KRr"]), chess.SQUARES)


def bishops(board: chess.Board) -> None:
    """Each side has a bishop, mostly of opposite colours, and White has more pawns."""
    put(board, "Pp" * random.choice([0, 0, 1, 2, 3]) + "P" * random.randint(1, 3), PAWN_SQUARES)
    put(board, "B", chess.SquareSet(random.choice([chess.BB_DARK_SQUARES, chess.BB_LIGHT_SQUARES])))
    is_dark = bool(board.bishops & chess.BB_DARK_SQUARES)
    is_opposite = random.random() < 0.8
    put(board, "b", chess.SquareSet(chess.BB_LIGHT_SQUARES if is_dark == is_opposite else chess.BB_DARK_SQUARES))
    put(board, "k", range(chess.A5, chess.H8 + 1))
    put(board, "K", chess.SQUARES)


def blocked(board: chess.Board) -> None:
    """The pawns block one another across the board, and White has more pieces behind them."""
    rank, file = random.randint(2, 4), random.randint(0, 1)
    while file < 8:
        put(board, "P", [chess.square(file, rank)])
        put(board, "p", [chess.square(file, rank + 1)])
        step = random.choice([1, 2, 2])
        # Pawns side by side could capture.
        rank = rank if step == 2 else random.choice([other for other in (rank - 1, rank + 1) if 1 <= other <= 5])
        file += step
    white, black = random.choice([("B", ""), ("B", ""), ("", ""), ("N", ""), ("R", "b"), ("B", "b"), ("BB", "b")])
    put(board, "K" + white, range(chess.A1, chess.A3))
    put(board, "k" + black, range(chess.A7, chess.H8 + 1))


def ending() -> chess.Board:
    """A legal position of any of the kinds."""
    while True:
        board = chess.Board(None)
        random.choice([rook_pawns, bishops, blocked])(board)
        board.turn = random.choice(chess.COLORS)
        if board.is_valid() and not board.is_game_over():
            return board


if __name__ == "__main__":
    random.seed(1)
    for _ in range(int(sys.argv[1])):
        print(ending().fen())
