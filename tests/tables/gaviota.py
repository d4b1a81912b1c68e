"""Writes a made-up Gaviota file of each shape into a directory, and prints what python-chess reads for positions."""

import lzma
import random
import struct
import sys
from itertools import accumulate
from pathlib import Path

import chess
import chess.gaviota

BLOCK = 1 << 14
# Blocks repeat after so many. It is a prime, so that no digit of an index can be wrong unnoticed.
PERIOD = 13


def packed(entries: bytes) -> bytes:
    """A block as Gaviota packs it, but ended by a marker rather than a length."""
    stream = lzma.compress(entries, lzma.FORMAT_ALONE, filters=[{"id": lzma.FILTER_LZMA1, "dict_size": 4096}])
    return bytes(2) + stream


def write(path: Path, entries: int, patterns: list[bytes], blocks: list[bytes]) -> None:
    whole, rest = divmod(entries, BLOCK)
    sides = [
        [blocks[(number + side) % PERIOD] for number in range(whole)] + [packed(patterns[side][:rest])] * (rest > 0)
        for side in (0, 1)
    ]
    start = 4 * (10 + 2 * len(sides[0]) + 1)
    bounds = list(accumulate(map(len, sides[0] + sides[1]), initial=start))
    head = struct.pack(f"<{10 + len(bounds)}I", 0, 0, BLOCK, 0, 0, 0, 0, 0, start, 2, *bounds)
    path.write_bytes(head + b"".join(sides[0] + sides[1]))


def position(name: str) -> chess.Board:
    """A legal position of this material, with either side as White."""
    while True:
        board = chess.Board(None)
        second = name.index("k", 1)
        for letter, square in zip(name[:second].upper() + name[second:], random.sample(chess.SQUARES, len(name))):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = random.choice(chess.COLORS)
        if board.is_valid():
            # With equal armies, both colours are in the file.
            return board.mirror() if random.random() < 0.5 else board


def main(directory: Path) -> None:
    random.seed(5)
    # Entries repeat after a prime number too, which keeps the files small.
    patterns = [(random.randbytes(61) * BLOCK)[:BLOCK] for _ in range(PERIOD)]
    blocks = [packed(pattern) for pattern in patterns]
    shapes = {key.pctoi: name for name, key in chess.gaviota.EGKEY.items()}
    for name in shapes.values():
        write(directory / f"{name}.gtb.cp4", chess.gaviota.EGKEY[name].maxindex, patterns, blocks)
    tables = chess.gaviota.PythonTablebase()
    tables.add_directory(str(directory))
    # Unpacking every entry of a block takes most of the time.
    unpacked = [[chess.gaviota.dtm_unpack(side, entry) for entry in range(256)] for side in (0, 1)]
    chess.gaviota.egtb_block_unpack = lambda side, n, bp: list(map(unpacked[side].__getitem__, bp[:n]))
    for name in shapes.values():
        for board in (position(name) for _ in range(250)):
            print(board.fen(), tables.probe_dtm(board), sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
