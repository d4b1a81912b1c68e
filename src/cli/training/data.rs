//! The arguments that say what a network learns from.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{fraction, game_named};
use crate::engine::{GameKind, with_game};
use crate::nnue::Nnue;
use crate::tools::corpus;
use crate::tools::train::{Targets, public_format};

#[derive(Debug, Args)]
pub struct DataArguments {
    /// Files of one game: those of `datagen`, Stockfish's .binpack, .psv or .bin of packed SFENs, or .hcpe
    #[arg(required = true)]
    pub data: Vec<PathBuf>,
    /// The lead that counts as chances of 73%; with less, it attends more to level positions [default: the game's own]
    #[arg(long, value_name = "CENTIPAWNS", value_parser = clap::value_parser!(u16).range(1..))]
    scale: Option<u16>,
    /// How much a game's result counts beside the teacher's score
    #[arg(long, default_value_t = 0.1, value_name = "SHARE", value_parser = fraction)]
    result_weight: f32,
    /// How much the next position's target counts beside a position's own score, as in TD(λ)
    #[arg(long, default_value_t = 0.0, value_name = "SHARE", value_parser = fraction)]
    lambda: f32,
}

impl DataArguments {
    /// The game of the first file.
    pub fn game(&self) -> Result<GameKind> {
        let is_public = |&game: &GameKind| with_game!(game, G => public_format::<G>(&self.data[0]).is_some());
        let public = GameKind::ALL.into_iter().find(is_public);
        public.map_or_else(|| game_named(&corpus::game_of(&self.data[0])?), Ok)
    }

    pub fn targets<G: Nnue>(&self) -> Targets {
        Targets { scale: self.scale.unwrap_or(G::SCALE as u16), result_weight: self.result_weight, lambda: self.lambda }
    }
}
