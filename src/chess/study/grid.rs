//! The chess board in a terminal, and ZZZZZZ's way of writing a position.

use shakmaty::{Bitboard, File, Rank, Role, Setup, Square};

use crate::chess::board::color;
use crate::chess::{Chess, Rules};
use crate::game::{Game, PositionError};
use crate::study::{Grid, GridLayout, Gridded, PieceKind};

fn squares() -> impl Iterator<Item = Square> {
    Square::ALL.into_iter().map(Square::flip_vertical)
}

/// The start with this number of Scharnagl's: its digits place the bishops, the queen and the knights in turn.
fn chess960(number: usize) -> Result<Chess, PositionError> {
    let knights = (0..5).flat_map(|left| (left + 1..5).map(move |right| [left, right])).nth(number / 96);
    let mut rank = vec!['r', 'k', 'r'];
    knights.into_iter().flatten().for_each(|file| rank.insert(file, 'n'));
    rank.insert(number / 16 % 6, 'q');
    let mut bishops = [number % 4 * 2 + 1, number / 4 % 4 * 2];
    bishops.sort_unstable();
    bishops.into_iter().for_each(|file| rank.insert(file, 'b'));
    let black = String::from_iter(rank);
    let fen = format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq -", black.to_uppercase());
    Chess::read(&fen, &Rules { chess960: true })
}

impl Gridded for Chess {
    const LAYOUT: &'static GridLayout = &GridLayout {
        colours: ["white", "black"],
        columns: &["a", "b", "c", "d", "e", "f", "g", "h"],
        rows: &["8", "7", "6", "5", "4", "3", "2", "1"],
        square_name: |column, row| Some(Square::from_coords(File::ALL[column], Rank::ALL[7 - row]).to_string()),
        is_chequered: true,
        kinds: &[
            PieceKind::new(["P", "p"], ["♙", "♟"]),
            PieceKind::new(["N", "n"], ["♘", "♞"]),
            PieceKind::new(["B", "b"], ["♗", "♝"]),
            PieceKind::new(["R", "r"], ["♖", "♜"]),
            PieceKind::new(["Q", "q"], ["♕", "♛"]),
            PieceKind::new(["K", "k"], ["♔", "♚"]),
        ],
        held_kinds: 0,
        results: ["0-1", "1/2-1/2", "1-0"],
        has_whole_scores: false,
    };

    fn sketch(&self) -> Grid {
        let piece = |square| self.piece_at(square).map(|(side, role)| (side, role as usize - 1));
        Grid { squares: squares().map(piece).collect(), hands: Default::default(), mover: self.mover }
    }

    fn from_sketch(sketch: &Grid) -> Result<Self, PositionError> {
        let mut setup = Setup { turn: color(sketch.mover), ..Setup::empty() };
        for (square, (side, kind)) in squares().zip(&sketch.squares).filter_map(|(square, &it)| Some((square, it?))) {
            setup.board.set_piece_at(square, Role::ALL[kind].of(color(side)));
        }
        let homes = setup.board.kings() & File::E & Bitboard::BACKRANKS;
        setup.castling_rights = homes.into_iter().flat_map(|king| Bitboard::CORNERS & king.rank()).collect();
        Self::try_from_setup(setup)
    }

    /// Eight ranks, and then perhaps `white` or `black`, the castling rights and the en passant square, all parted by
    /// commas or slashes. Or `chess960`, with the number of a start unless any will do.
    fn read_typed(text: &str, rules: &Rules) -> Option<Result<Self, PositionError>> {
        if let Some(number) = text.to_ascii_lowercase().strip_prefix("chess960").map(str::trim) {
            let number = if number.is_empty() { Some(fastrand::usize(..960)) } else { number.parse().ok() };
            let wrong = || PositionError::Unreadable("the starts of Chess960 are numbered from 0 to 959".to_owned());
            return Some(number.filter(|&number| number < 960).ok_or_else(wrong).and_then(chess960));
        }
        let parts: Vec<&str> = text.trim_matches('/').split([',', '/']).map(str::trim).collect();
        let (ranks, terms) = parts.split_at_checked(8)?;
        if terms.len() > 3 || parts.iter().any(|part| part.contains(' ')) {
            return None;
        }
        let (mut mover, mut rights, mut passant) = ("w", "KQkq".to_owned(), "-");
        for &term in terms {
            match term.to_ascii_lowercase().as_str() {
                "white" | "w" => mover = "w",
                "black" | "b" => mover = "b",
                _ if term.parse::<Square>().is_ok() => passant = term,
                _ if term.len() == 4 && term.chars().all(|c| "KQkq-".contains(c)) => rights = term.replace('-', ""),
                _ => return None,
            }
        }
        let rights = if rights.is_empty() { "-" } else { &rights };
        Some(Self::read(&format!("{} {mover} {rights} {passant}", ranks.join("/")), rules))
    }
}
