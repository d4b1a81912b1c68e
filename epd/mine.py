"""Makes the suites in this folder from games that Marid plays against itself. See README.md.

    python mine.py chess|shogi|checks MARID STOCKFISH FAIRY_STOCKFISH      (needs python-chess and cshogi)
"""

import itertools
import random
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import chess
import cshogi

MATE = 100_000
GAME_NODES = 2_000
# This share of the moves is searched one ply deep, which leaves tactics for the other side.
HASTY = 0.25
CHESS_GAMES, SHOGI_GAMES = 200, 40
# A claim must hold in a quick search and then in a deep one.
CHESS_NODES, SHOGI_NODES = (10_000, 600_000), (15_000, 300_000)

# A position or a move, with its score.
Scored = tuple[str, int]
Game = list[Scored]
# Gives the record of a position, if it makes a problem.
Prover = Callable[[str], str | None]


class Engine:
    def __init__(self, program: str, protocol: str) -> None:
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
        self.protocol = protocol
        self.ask(protocol, protocol + "ok")

    def ask(self, command: str, last: str) -> list[list[str]]:
        assert self.process.stdout
        print(command, file=self.process.stdin)
        lines = []
        for line in self.process.stdout:
            lines.append(line.split())
            if line.startswith(last):
                return lines
        raise EOFError("the engine has exited")

    def forget(self) -> None:
        self.ask(f"{self.protocol}newgame\nisready", "readyok")

    def search(self, position: str, limit: str, lines: int = 1) -> list[Scored]:
        """The best moves, each with its score. A mate in n, as the protocol counts, scores MATE - n."""
        command = f"setoption name MultiPV value {lines}\nposition {position}\ngo {limit}"
        best = {}
        for words in self.ask(command, "bestmove"):
            if "pv" in words and "multipv" in words and not {"lowerbound", "upperbound"} & set(words):
                after = dict(itertools.pairwise(words))
                mate = int(after["mate"]) if "mate" in words else None
                score = int(after["cp"]) if mate is None else (MATE if mate > 0 else -MATE) - mate
                best[int(after["multipv"])] = (after["pv"], score)
        return [best[rank] for rank in sorted(best)]


def self_play(
    marid: Engine,
    board: Any,
    keyword: str,
    describe: Callable[[Any], str],
    random_move: Callable[[Any], Any],
    is_over: Callable[[Any], bool],
) -> Game:
    """Each position of a game after a random opening, with Marid's score."""
    for _ in range(4):
        if not is_over(board):
            board.push(random_move(board))
    marid.forget()
    start, game = describe(board), []
    moves: list[str] = []
    while not is_over(board) and len(moves) < 200:
        limit = "depth 1" if random.random() < HASTY else f"nodes {GAME_NODES}"
        best = marid.search(f"{keyword} {start} moves {' '.join(moves)}", limit)
        if not best:
            break
        game.append((describe(board), best[0][1]))
        moves.append(best[0][0])
        (board.push_uci if keyword == "fen" else board.push_usi)(moves[-1])
    return game


def confirm(
    judge: Engine, position: str, budgets: Iterable[int], holds: Callable[..., bool], lines: int = 2
) -> Scored | None:
    """The best move and its score, if each search finds that move and `holds` is true of it and the scores."""
    found: Scored | None = None
    for nodes in budgets:
        judge.forget()
        best = judge.search(position, f"nodes {nodes}", lines)
        if len(best) < lines or not holds(best[0][0], *(score for _, score in best)) or found and found[0] != best[0][0]:
            return None
        found = best[0]
    return found


def is_obvious(board: chess.Board, move: chess.Move) -> bool:
    """Whether the move answers a check, promotes, or takes a piece at no risk."""
    if board.is_check() or move.promotion or board.is_en_passant(move):
        return True
    worth = lambda square: {1: 1, 2: 3, 3: 3, 4: 5, 5: 9}.get(board.piece_type_at(square) or 0, 0)
    is_sacrifice = worth(move.from_square) > worth(move.to_square) and board.attackers(not board.turn, move.to_square)
    return board.is_capture(move) and not is_sacrifice


def one_a_game(games: list[Game], candidates: Callable[[Game], Iterable[str]], prove: Prover, count: int) -> list[str]:
    def first(game: Game) -> str | None:
        return next(filter(None, map(prove, candidates(game))), None)

    return list(itertools.islice(filter(None, map(first, games)), count))


def turning_points(game: Game, gain: int) -> Iterator[str]:
    """The positions around which the mover's score rises by `gain`, from a game that was still open."""
    for before, now, after in zip(game, game[2:], game[4:]):
        if abs(before[1]) < gain * 1.5 and after[1] - before[1] >= gain:
            yield now[0]


def write(name: str, title: str, records: list[str]) -> None:
    lines = [f'{record} id "{name}.{number:02}";' for number, record in enumerate(records, 1)]
    Path(__file__).with_name(name + ".epd").write_text("\n".join([f"# {title}", *lines, ""]))
    print(name, len(lines), flush=True)


def chess_games(marid: Engine, count: int) -> list[Game]:
    random_move = lambda board: random.choice(list(board.legal_moves))
    is_over = lambda board: board.is_game_over() or board.is_repetition()
    return [self_play(marid, chess.Board(), "fen", chess.Board.fen, random_move, is_over) for _ in range(count)]


def shogi_games(marid: Engine, count: int) -> list[Game]:
    random_move = lambda board: random.choice(list(board.legal_moves))
    is_over = lambda board: board.is_game_over() or board.is_draw() == cshogi.REPETITION_DRAW
    return [self_play(marid, cshogi.Board(), "sfen", cshogi.Board.sfen, random_move, is_over) for _ in range(count)]


def mine_chess(marid: str, stockfish: str, _: str) -> None:
    games, judge = chess_games(Engine(marid, "uci"), CHESS_GAMES), Engine(stockfish, "uci")
    men = lambda fen: len(chess.Board(fen).piece_map())

    def best_move(holds: Callable[..., bool]) -> Prover:
        def prove(fen: str) -> str | None:
            board = chess.Board(fen)
            is_puzzle = lambda move, *scores: holds(*scores) and not is_obvious(board, chess.Move.from_uci(move))
            found = confirm(judge, "fen " + board.epd(), CHESS_NODES, is_puzzle)
            return board.epd(bm=chess.Move.from_uci(found[0])) if found else None

        return prove

    def mate(fen: str) -> str | None:
        epd = chess.Board(fen).epd()
        found = confirm(judge, "fen " + epd, CHESS_NODES[1:], lambda _, best: MATE - 7 <= best <= MATE - 2, 1)
        return f"{epd} dm {MATE - found[1]};" if found else None

    wins = lambda best, second: best >= 200 and second <= 100 and best - second >= 200
    decides = lambda best, second: best >= 250 and second <= 50 or best >= -50 and second <= -250
    middlegames = lambda game: (fen for fen in turning_points(game, 150) if men(fen) > 10)
    endings = lambda game: [fen for fen, score in game if abs(score) < 500 and men(fen) <= 10][:48:3]
    mating = lambda game: [fen for fen, score in game if score > MATE - 7][:1]
    write("tactics", "Chess: one move wins", one_a_game(games, middlegames, best_move(wins), 40))
    write("endgames", "Chess: one move wins or holds", one_a_game(games, endings, best_move(decides), 20))
    write("mates", "Chess: mate in so many moves", one_a_game(games, mating, mate, 25))


def mine_shogi(marid: str, _: str, fairy_stockfish: str) -> None:
    games, judge = shogi_games(Engine(marid, "usi"), SHOGI_GAMES), Engine(fairy_stockfish, "usi")

    def prove(sfen: str) -> str | None:
        mates = lambda _, best, second: MATE - 30 < best < MATE - 1 and second < MATE - 1000
        found = confirm(judge, "sfen " + sfen, SHOGI_NODES, mates)
        return f"{sfen} bm {found[0]};" if found else None

    last_moves = lambda game: [sfen for sfen, score in game[-11:-2] if score > 0]
    write("shogi", "Shogi: one move mates by force", one_a_game(games, last_moves, prove, 20))


def shogi_perft(board: cshogi.Board, depth: int) -> int:
    if depth == 1:
        return len(board.legal_moves)
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += shogi_perft(board, depth - 1)
        board.pop()
    return total


def mine_checks(marid: str, stockfish: str, _: str) -> None:
    fens = [fen for game in chess_games(Engine(marid, "uci"), 20) for fen, _ in game]
    sfens = random.sample([sfen for game in shogi_games(Engine(marid, "usi"), 6) for sfen, _ in game], 60)
    random.shuffle(fens)
    kinds: list[Callable[[chess.Board], bool]] = [
        chess.Board.has_legal_en_passant,
        chess.Board.is_check,
        lambda board: any(board.generate_castling_moves()),
        lambda board: any(move.promotion for move in board.legal_moves),
    ]
    special = [fen for kind in kinds for fen in itertools.islice((fen for fen in fens if kind(chess.Board(fen))), 5)]
    epds = [chess.Board(fen).epd() for fen in special + fens[len(special) - 80 :]]
    write("symmetry", "Chess and shogi, for marid eval-test", epds + sfens)

    judge = Engine(stockfish, "uci")
    counts = lambda position, deepest, count: position + "".join(f" ;D{n} {count(n)}" for n in range(1, deepest + 1)) + " ;"
    of_chess = lambda fen: counts(fen, 4, lambda n: judge.ask(f"position fen {fen}\ngo perft {n}", "Nodes")[-1][-1])
    of_shogi = lambda sfen: counts(sfen, 3, lambda n: shogi_perft(cshogi.Board(sfen), n))
    records = [*map(of_chess, (special + fens)[:20]), *map(of_shogi, sfens[:10])]
    write("perft", "Chess and shogi, for marid perft --file", records)


if __name__ == "__main__":
    random.seed(1)
    {"chess": mine_chess, "shogi": mine_shogi, "checks": mine_checks}[sys.argv[1]](*sys.argv[2:])
