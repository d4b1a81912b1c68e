"""Writes one book of random games as .db, .ybb, .sbk and Apery's .bin, with cshogi's keys and packed positions.

Usage: shogi_books.py FOLDER GAMES PLIES [SFEN]
"""

import random
import struct
import sys
from dataclasses import dataclass, field
from pathlib import Path

import cshogi
import numpy as np


@dataclass
class Position:
    sfen: str
    packed: bytes
    apery_key: int
    # Each move, with the number of the position that it leads to.
    moves: dict[int, int] = field(default_factory=dict)


def play(games: int, plies: int, start: str) -> list[Position]:
    rng = random.Random(1)
    positions: list[Position] = []
    numbers: dict[bytes, int] = {}

    def number(board: cshogi.Board) -> int:
        packed = np.zeros(32, np.uint8)
        board.to_psfen(packed)
        if packed.tobytes() not in numbers:
            numbers[packed.tobytes()] = len(positions)
            positions.append(Position(board.sfen(), packed.tobytes(), board.book_key()))
        return numbers[packed.tobytes()]

    for _ in range(games):
        board = cshogi.Board(start)
        while board.move_number <= plies and (moves := list(board.legal_moves)):
            position, move = positions[number(board)], rng.choice(moves)
            board.push(move)
            position.moves[move] = number(board)
    return positions


def score(move: int) -> int:
    return move % 601 - 300


def db(positions: list[Position]) -> bytes:
    lines = []
    for position in positions:
        lines.append(f"sfen {position.sfen}")
        lines += [f"{cshogi.move_to_usi(move)} none {score(move)} 9 3" for move in position.moves]
    return "\n".join(lines).encode()


def ybb(positions: list[Position]) -> bytes:
    index, moves = b"YANE-BINBOOK-V1\0" + struct.pack("<QQ", len(positions), 1), b""
    for position in sorted(positions, key=lambda position: position.packed):
        index += position.packed + struct.pack("<QHH", len(moves), int(position.sfen.split()[3]), len(position.moves))
        for move in position.moves:
            moves += struct.pack("<HhH", cshogi.move16_to_psv(cshogi.move16(move)), score(move), 9)
    return index + moves


def apery(positions: list[Position]) -> bytes:
    entries = [(position.apery_key, move) for position in positions for move in position.moves]
    entries.sort(key=lambda entry: entry[0])
    return b"".join(struct.pack("<QHHi", key, cshogi.move16(move), 3, score(move)) for key, move in entries)


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def protobuf(tag: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(tag << 3) + varint(value)
    return varint(tag << 3 | 2) + varint(len(value)) + value


def sbk_move(usi: str) -> int:
    def square(text: str) -> int:
        return int(text[0]) << 4 | ord(text[1]) - ord("a") + 1

    origin = " PLNSGBR".index(usi[0]) << 24 if usi[1] == "*" else square(usi)
    return origin | square(usi[2:]) << 8 | usi.endswith("+") << 19


def sbk(positions: list[Position]) -> bytes:
    book = protobuf(1, b"") + protobuf(2, b"")
    for number, position in enumerate(positions):
        state = protobuf(1, number) + (b"" if number else protobuf(7, position.sfen.encode()))
        for move, child in position.moves.items():
            state += protobuf(9, protobuf(1, sbk_move(cshogi.move_to_usi(move))) + protobuf(3, 3) + protobuf(4, child))
        book += protobuf(3, state)
    return book


if __name__ == "__main__":
    played = play(int(sys.argv[2]), int(sys.argv[3]), sys.argv[4] if sys.argv[4:] else cshogi.STARTING_SFEN)
    for extension, write in {"db": db, "ybb": ybb, "bin": apery, "sbk": sbk}.items():
        (Path(sys.argv[1]) / f"random.{extension}").write_bytes(write(played))
