//! Other engines, run as child processes: one as a [`Remote`], or several as a [`Cluster`].

mod process;
mod remote;
mod team;

pub use process::Process;
pub use remote::Remote;
pub use team::{Cluster, MATE_WORKER, MEMBER, MemberList, MemberSpec};

use crate::engine::{GameKind, Request, with_game};
use crate::game::{Arbiter, Game, Line, Notation, Setup, SetupError};
use crate::options::{FromOptions, Options};

/// The rules, as `options` have them, applied to a game.
fn arbiter(game: GameKind, options: &Options, setup: &Setup) -> Result<Box<dyn Arbiter>, SetupError> {
    with_game!(game, G => Ok(Box::new(Line::<G>::from_setup(setup, <G as Game>::Rules::from_options(options))?)))
}

/// The legal moves that a request leaves to choose from.
fn candidates(request: &Request, game: &dyn Arbiter) -> Vec<String> {
    let spell = |moves: &[String]| -> Vec<String> {
        moves.chunks(1).flat_map(|mv| game.translate(mv, Notation::Native)).collect()
    };
    let (only, excluded, mut moves) = (spell(&request.only), spell(&request.excluded), game.legal_moves());
    moves.retain(|mv| (request.only.is_empty() || only.contains(mv)) && !excluded.contains(mv));
    moves
}
