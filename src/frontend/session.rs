//! What every front end keeps: an engine, the search it has running, and the options of playing a game.

use std::time::Duration;

use crossbeam_channel::Receiver;

use super::Settings;
use crate::book::{BOOK_FILE, OWN_BOOK, percentages};
use crate::engine::{Answer, Engine, Event, GameKind, Listener, Request};
use crate::game::{Score, Setup, SetupError};
use crate::options::{Kind, OptionError, Options, Setting, Spec, Value};

pub const PONDER: Setting<bool> =
    Setting::switch("Ponder", false, "Think on the opponent's time. In UCI and USI the GUI decides.")
        .alias(&["USI_Ponder"]);
pub const RESIGN: Setting<i32> = Setting::number(
    "Resign",
    0,
    [0, 1000],
    "Resign when this many pawns behind; 0 is never. UCI cannot resign, so there the engine says so and plays on.",
);
pub const RESIGN_MOVES: Setting<i32> =
    Setting::number("ResignMoves", 3, [1, 100], "For how many moves in a row it must be that far behind.");
pub const OPTIONS: &[Spec] = &[PONDER.spec, RESIGN.spec, RESIGN_MOVES.spec];

const PAWN: i32 = 100;

pub struct Session {
    pub game: GameKind,
    pub engine: Box<dyn Engine>,
    /// The options that are the front end's own.
    pub options: Options,
    /// The running search's events.
    pub events: Option<Receiver<Event>>,
    hopeless_moves: i32,
}

impl Session {
    /// Starts an engine for a front end that has `specs` of its own.
    pub fn open(game: GameKind, specs: &[Spec]) -> Result<Self, OptionError> {
        let options = Options::new(OPTIONS.iter().chain(specs).copied());
        Ok(Self { game, engine: game.engine()?, options, events: None, hopeless_moves: 0 })
    }

    /// Takes on the configured values, and returns a message for each that is refused.
    pub fn configure(&mut self, settings: &Settings) -> Vec<String> {
        let failure = settings.make_cluster(self.game, &mut self.engine).err().map(|error| error.to_string());
        let specs: Vec<Spec> = self.all_options().map(|(spec, _)| *spec).collect();
        let refusals = settings.apply(self.game, &specs, |name, value| self.set(name, value));
        if settings.strongest(self.game, BOOK_FILE.spec) > settings.strongest(self.game, OWN_BOOK.spec)
            && self.engine.options().get(&BOOK_FILE).is_some()
        {
            self.use_book();
        }
        refusals.into_iter().map(|(origin, error)| format!("{origin}: {error}")).chain(failure).collect()
    }

    /// Takes on those of the values chosen in another game that this one has, with a message for each that is refused.
    pub fn restore(&mut self, chosen: &[(impl AsRef<str>, String)]) -> Vec<String> {
        // A button was pressed once: `Save Hash` would now put an empty table in the place of the saved one.
        let is_button =
            |name: &str| self.all_options().any(|(spec, _)| spec.kind == Kind::Button && spec.answers_to(name));
        let values: Vec<_> = chosen.iter().filter(|(name, _)| !is_button(name.as_ref())).collect();
        let errors = values.into_iter().filter_map(|(name, value)| self.set(name.as_ref(), value).err());
        errors.filter(|error| !matches!(error, OptionError::Unknown(_))).map(|error| error.to_string()).collect()
    }

    /// The book's moves, each with what is shown after it: its mark and its share. There are none without a book.
    pub fn book_moves(&mut self, setup: &Setup) -> Option<Vec<(String, String)>> {
        let moves = self.engine.book_moves(setup)?;
        let shares = percentages(moves.iter().map(|&(_, stats)| stats));
        let noted = moves.into_iter().zip(shares);
        Some(noted.map(|((mv, stats), share)| (mv, format!("{} {share:.0}%", stats.mark.sign()))).collect())
    }

    /// What the book is called.
    pub fn book_name(&self) -> String {
        self.engine.options().get(&BOOK_FILE).map_or("The built-in book".to_owned(), |path| path.display().to_string())
    }

    pub fn use_book(&mut self) {
        // An engine without the option plays without a book.
        let _ = self.set(OWN_BOOK.spec.name, "true");
    }

    pub fn all_options(&self) -> impl Iterator<Item = &(Spec, Value)> {
        self.engine.options().iter().chain(self.options.iter())
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        match self.options.set(name, value) {
            Err(OptionError::Unknown(_)) => self.engine.set_option(name, value),
            result => result.map(drop),
        }
    }

    pub fn new_game(&mut self) {
        self.abandon();
        self.engine.new_game();
        self.hopeless_moves = 0;
    }

    pub fn search(&mut self, request: Request) -> Result<(), SetupError> {
        self.listen(|engine, listener| engine.search(request, listener))
    }

    pub fn solve(&mut self, setup: &Setup, time: Option<Duration>) -> Result<(), SetupError> {
        self.listen(|engine, listener| engine.solve(setup, time, listener))
    }

    fn listen(
        &mut self,
        start: impl FnOnce(&mut dyn Engine, Listener) -> Result<(), SetupError>,
    ) -> Result<(), SetupError> {
        let (sender, events) = crossbeam_channel::unbounded();
        // Sending fails only when the search has been abandoned.
        start(self.engine.as_mut(), Box::new(move |event| drop(sender.send(event))))?;
        self.events = Some(events);
        Ok(())
    }

    /// Ends the running search, and returns the events that have not been received yet.
    pub fn finish(&mut self) -> Vec<Event> {
        self.engine.stop();
        self.events.take().map(|events| events.try_iter().collect()).unwrap_or_default()
    }

    /// Ends the running search, whose answer is not wanted.
    pub fn abandon(&mut self) {
        self.finish();
    }

    /// Counts an answer toward resigning, and tells whether it is time.
    pub fn should_resign(&mut self, answer: &Answer) -> bool {
        let threshold = Score(-PAWN * self.options.get(&RESIGN)).max(-Score::MAX_ESTIMATE - 1);
        let is_hopeless = threshold < Score::DRAW && answer.info.as_ref().is_some_and(|info| info.score <= threshold);
        self.hopeless_moves = if is_hopeless { self.hopeless_moves + 1 } else { 0 };
        self.hopeless_moves >= self.options.get(&RESIGN_MOVES)
    }
}
