//! `match`.

mod entrants;
mod venue;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use parking_lot::Mutex;

use super::{Context, say};

use crate::engine::{GameKind, with_game};
use crate::files;
use crate::network::Features;
use crate::record::{Format, Output, Recorded};
use crate::tools::contest::{Contest, Openings, Pair, Results, Sprt};
use crate::tools::journal::Journal;
use crate::tools::progress;
use entrants::{Entrant, EntrantArguments};
pub use venue::VenueArguments;

const DEFAULT_GAMES: usize = 100;
/// A sequential test nearly always ends long before this.
const SPRT_GAMES: usize = 1_000_000;
/// How often the records are written while the match goes on.
const SAVES_APART: Duration = Duration::from_mins(1);

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    entrants: EntrantArguments,
    /// How many games each opponent plays, rounded up to whole pairs [default: 100, or as many as --sprt needs]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Play until the first engine's lead is shown to be nearer one of these, in Elo. The status is 1 unless the higher
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    venue: VenueArguments,
    /// Save the games, in the format of the file's extension
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (game, entrants) = (self.venue.game(context), self.entrants.entrants(context)?);
        with_game!(game, G => self.play(&self.contest::<G>(context, game, &entrants)?, game, &entrants))
    }

    fn contest<G: Recorded + Features>(
        &self,
        context: &Context,
        game: GameKind,
        entrants: &[Entrant],
    ) -> Result<Contest<G>> {
        let (venue, mut terms) = self.venue.venue(context, game)?;
        terms.extend(entrants.iter().map(Entrant::describe));
        let mut results = Results::new(&entrants::names(entrants, game)?, self.sprt);
        let (journal, earlier) = Journal::open(self.venue.journal.as_deref(), "match", terms)?;
        earlier.into_iter().for_each(|pair| results.add(pair));
        self.out
            .iter()
            .try_for_each(|out| context.check_output(out, self.venue.openings.iter().chain(&self.venue.journal)))?;
        let games = self.games.map_or(self.sprt.map_or(DEFAULT_GAMES, |_| SPRT_GAMES), |games| games as usize);
        Ok(Contest { venue, rounds: games.div_ceil(2), results: Mutex::new(results), journal: Mutex::new(journal) })
    }

    fn play<G: Recorded>(&self, contest: &Contest<G>, game: GameKind, entrants: &[Entrant]) -> Result<()> {
        let bar = progress::bar((2 * contest.rounds * (entrants.len() - 1)) as u64, "games");
        let saved = Mutex::new(Instant::now());
        let report = |results: &Results, pair: &Pair| {
            bar.set_position(results.games() as u64);
            bar.set_message(results.standings[pair.opponent].brief());
            let mut saved = saved.lock();
            if saved.elapsed() >= SAVES_APART {
                self.save(results, &contest.venue.openings)?;
                *saved = Instant::now();
            }
            Ok(())
        };
        let seat = || entrants.iter().map(|entrant| Ok(entrant.start(game)?.0)).collect();
        let played = contest.run(self.venue.boards(), &seat, &report);
        drop(bar);

        let results = contest.results.lock();
        let saved = self.save(&results, &contest.venue.openings);
        self.print(&results).and(saved).and(played)?;
        ensure!(!contest.venue.interrupt.is_raised(), "interrupted after {} games", results.games());
        let has_passed = results.standings.iter().all(|standing| standing.verdict() == Some(true));
        ensure!(self.sprt.is_none() || has_passed, "the test was not passed");
        Ok(())
    }

    fn print(&self, results: &Results) -> Result<()> {
        if self.json {
            return say(&serde_json::json!({ "games": results.games(), "results": results.standings }).to_string());
        }
        results.standings.iter().try_for_each(|standing| say(&standing.to_string()))
    }

    fn save<G: Recorded>(&self, results: &Results, openings: &Openings<G>) -> Result<()> {
        let Some(out) = self.out.as_deref().filter(|_| results.games() > 0) else { return Ok(()) };
        let extension = Path::extension(out).and_then(|extension| extension.to_str()).unwrap_or_default();
        let writer = &Format::<G>::with_extension(extension).unwrap_or(&G::FORMATS[0]).writer;
        files::save(out, |file| {
            let mut output = Output::new(file, extension);
            results.records(openings).try_for_each(|record| output.push(writer, &(writer.write)(&record)))
        })
    }
}
