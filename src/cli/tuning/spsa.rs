//! `tune`.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use clap::Args;
use parking_lot::Mutex;

use super::{TuningTarget, bookless};
use crate::cli::matches::MatchSettingsArguments;
use crate::cli::{Context, say};
use crate::engine::GameKind;
use crate::game::Side;
use crate::record::Recorded;
use crate::search::Searchable;
use crate::tools::journal::Journal;
use crate::tools::matches::Player;
use crate::tools::progress;
use crate::tools::tune::{self, Spsa, SpsaRound};

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: TuningTarget,
    /// How many games are played, rounded up to whole pairs
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    #[command(flatten)]
    pub settings: MatchSettingsArguments,
}

impl Arguments {
    pub fn run<G: Recorded + Searchable>(&self, context: &Context, game: GameKind) -> Result<()> {
        let (tunables, time_control) = (self.subject.tunables(game)?, self.subject.time_control()?);
        let (settings, words) = self.settings.build::<G>(context, game)?;
        let terms = [words, self.subject.terms(context, &tunables), vec![format!("{} games", self.games)]].concat();
        let (journal, earlier) =
            Journal::open::<SpsaRound>(self.settings.journal.as_deref(), "tune", terms, context.describe_options())?;
        let mut spsa = Spsa { tunables, rounds: self.games.div_ceil(2) as usize, seed: self.settings.seed };
        earlier.iter().for_each(|&round| spsa.learn(round));

        let done: HashSet<usize> = earlier.iter().map(|round| round.number).collect();
        let rounds = Mutex::new((0..spsa.rounds).filter(|number| !done.contains(number)));
        let bar = progress::bar(spsa.rounds as u64, "pairs").with_position(done.len() as u64);
        let state = Mutex::new((spsa, journal));
        let played = settings.on_boards(self.settings.boards(), || {
            let player = || bookless(context, game).map(|engine| Player { engine, time_control: time_control.clone() });
            let (mut one, mut other) = (player()?, player()?);
            for number in std::iter::from_fn(|| rounds.lock().next()) {
                let spsa = state.lock().0.clone();
                for (player, values) in [&mut one, &mut other].into_iter().zip(spsa.players(number)) {
                    tune::assign(player.engine.as_mut(), &spsa.tunables, &values)?;
                }
                let Some(games) = settings.play_pair(number, &mut one, &mut other)? else { break };
                let lead = Side::BOTH.iter().map(|&seat| games[seat].outcome_of(seat) as i32 - 1).sum();
                let (spsa, journal) = &mut *state.lock();
                spsa.learn(SpsaRound { number, lead });
                journal.add(&SpsaRound { number, lead })?;
                bar.inc(1);
            }
            Ok(())
        });
        drop(bar);
        played?;
        state.lock().0.tunables.iter().try_for_each(|tunable| say(&tunable.to_string()))?;
        ensure!(!settings.interrupt.is_raised(), "interrupted");
        Ok(())
    }
}
