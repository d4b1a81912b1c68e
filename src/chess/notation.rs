//! FEN and move notation, and the bridge to shakmaty, which validates positions and knows SAN.

use std::num::NonZeroU32;

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Bitboard, CastlingMode, Color, EnPassantMode, File, Position, PositionErrorKinds, Setup, Square};

use super::board::color;
use super::{Chess, Move, MoveKind, Rules};
use crate::game::{Game, MoveCode, Notation, PositionError};

impl Chess {
    /// The position as shakmaty describes one.
    #[allow(clippy::wrong_self_convention, reason = "a board is large to copy")]
    pub fn to_setup(&self) -> Setup {
        let mut setup = Setup::empty();
        for square in self.occupied() {
            if let Some((side, role)) = self.piece_at(square) {
                setup.board.set_piece_at(square, role.of(color(side)));
            }
        }
        setup.turn = color(self.mover);
        setup.castling_rights = self.castling;
        setup.ep_square = self.en_passant;
        setup.halfmoves = self.quiet_plies.into();
        setup.fullmoves = NonZeroU32::new(self.move_number).unwrap_or(NonZeroU32::MIN);
        setup
    }

    /// Builds a position, dropping castling and en passant rights that the pieces do not bear out.
    pub fn try_from_setup(setup: Setup) -> Result<Self, PositionError> {
        Ok(Self::from_setup(&validate(setup)?.to_setup(EnPassantMode::Legal)))
    }

    /// The same position on shakmaty's board.
    #[allow(clippy::wrong_self_convention, reason = "a board is large to copy")]
    pub fn to_shakmaty(&self) -> Result<shakmaty::Chess, PositionError> {
        validate(self.to_setup())
    }

    /// Our form of a move on shakmaty's board, if it is legal here.
    pub fn adopt(&self, mv: shakmaty::Move) -> Option<Move> {
        let special = match mv {
            shakmaty::Move::Castle { .. } => MoveKind::Castle,
            shakmaty::Move::EnPassant { .. } => MoveKind::EnPassant,
            _ => mv.promotion().map_or(MoveKind::None, MoveKind::Promotion),
        };
        self.decode(MoveCode(Move::new(mv.from()?, mv.to(), special).0))
    }
}

/// Accepts whatever can be played on from, even if no game leads to it.
fn validate(setup: Setup) -> Result<shakmaty::Chess, PositionError> {
    use shakmaty::PositionError as Flaws;
    setup
        .position(CastlingMode::Chess960)
        .or_else(Flaws::ignore_invalid_castling_rights)
        .or_else(Flaws::ignore_invalid_ep_square)
        .or_else(Flaws::ignore_too_much_material)
        .or_else(Flaws::ignore_impossible_check)
        .map_err(|flaws| PositionError::Impossible(describe(flaws.kinds()).to_owned()))
}

fn describe(flaws: PositionErrorKinds) -> &'static str {
    let causes = [
        (PositionErrorKinds::MISSING_KING | PositionErrorKinds::EMPTY_BOARD, "a king is missing"),
        (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
        (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on a back rank"),
        (PositionErrorKinds::OPPOSITE_CHECK, "the side that is not to move is in check"),
    ];
    causes.iter().find(|(kinds, _)| flaws.intersects(*kinds)).map_or("it is not chess", |(_, cause)| cause)
}

pub(super) fn read_fen(text: &str, rules: Rules) -> Result<Chess, PositionError> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    if fields.len() < 2 {
        return Err(PositionError::Unreadable("a FEN needs a board and a side to move".to_owned()));
    }
    let fen: Fen = fields.join(" ").parse().map_err(|error| PositionError::Unreadable(format!("{error}")))?;
    let mut setup = fen.into_setup();
    let names_files = fields.get(2).is_some_and(|rights| rights.contains(|c: char| !"KQkq-".contains(c)));
    if !(rules.chess960 || names_files || could_only_be_chess960(&setup)) {
        setup.castling_rights &= orthodox_rooks(&setup);
    }
    Chess::try_from_setup(setup)
}

/// The corners next to a king on its usual square.
fn orthodox_rooks(setup: &Setup) -> Bitboard {
    let at_home = |color: &Color| setup.board.king_of(*color) == Some(Square::from_coords(File::E, color.backrank()));
    Color::ALL.into_iter().filter(at_home).fold(Bitboard::EMPTY, |rooks, c| rooks | Bitboard::CORNERS & c.backrank())
}

/// Tells `KQkq` in a Chess960 game from `KQkq` left standing by mistake: in the first, every right has its rook, and
/// the two kings and a pair of those rooks face each other.
fn could_only_be_chess960(setup: &Setup) -> bool {
    let (rights, kings) = (setup.castling_rights, setup.board.kings());
    rights.is_subset(setup.board.rooks())
        && kings == kings.flip_vertical() & Bitboard::BACKRANKS
        && rights.intersects(rights.flip_vertical())
}

/// Names Chess960 castling rights by their files, as `KQkq` could be misread.
pub(super) fn write_fen(position: &Chess) -> String {
    let setup = position.to_setup();
    let orthodox = setup.castling_rights.is_subset(orthodox_rooks(&setup));
    let fen = Fen::try_from_setup(setup).unwrap_or_else(shakmaty::fen::LossyFenError::ignore).to_string();
    if orthodox {
        return fen;
    }
    let letter = |rook: Square| if rook <= Square::H1 { rook.file().upper_char() } else { rook.file().char() };
    let rights: String = position.castling.into_iter().map(letter).collect();
    fen.split(' ').enumerate().map(|(n, field)| if n == 2 { &rights } else { field }).collect::<Vec<_>>().join(" ")
}

/// Reads coordinates, with castling in either form, or else SAN.
pub(super) fn read_move(position: &Chess, text: &str) -> Option<Move> {
    if let Ok(UciMove::Normal { from, to, promotion }) = text.to_ascii_lowercase().parse() {
        let is_named = |mv: &Move| match mv.special() {
            MoveKind::Promotion(role) => mv.to() == to && promotion == Some(role),
            MoveKind::Castle if is_orthodox(*mv) && mv.castled_squares().0 == to => promotion.is_none(),
            _ => mv.to() == to && promotion.is_none(),
        };
        return position.legal_moves().into_iter().filter(|mv| mv.from() == from).find(is_named);
    }
    let san: SanPlus = text.replace('0', "O").parse().ok()?;
    position.adopt(san.san.to_move(&position.to_shakmaty().ok()?).ok()?)
}

pub(super) fn write_move(mv: Move, notation: Notation, rules: Rules) -> String {
    let (from, to) = (mv.from(), mv.to());
    match mv.special() {
        MoveKind::Promotion(role) => format!("{from}{to}{}", role.char()),
        MoveKind::Castle if !rules.chess960 && is_orthodox(mv) => format!("{from}{}", mv.castled_squares().0),
        MoveKind::Castle if notation == Notation::Xboard => if to > from { "O-O" } else { "O-O-O" }.to_owned(),
        _ => format!("{from}{to}"),
    }
}

fn is_orthodox(castling: Move) -> bool {
    castling.from().file() == File::E && Bitboard::CORNERS.contains(castling.to())
}
