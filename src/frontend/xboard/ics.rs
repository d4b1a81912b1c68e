//! Playing on an internet chess server, with XBoard as the go-between.

use super::Xboard;
use crate::engine::Info;
use crate::frontend::NAME;
use crate::game::Notation;
use crate::options::{Setting, choices};
use crate::search::MOVE_OVERHEAD;

choices! {
    /// Who hears the engine's thoughts.
    pub enum Audience {
        /// Nobody.
        Quiet = "quiet",
        /// The observers.
        Whisper = "whisper",
        /// The opponent too.
        Kibitz = "kibitz",
    }
}

pub const ICS: Setting<Audience> = Setting::new(
    "ICS",
    Audience::KIND,
    "On a chess server, `whisper` each move's line to the observers, or `kibitz` it to the opponent too.",
);
pub const SEEK_MINUTES: Setting<i32> =
    Setting::number("SeekMinutes", 5, [0, 999], "The time of the game that `ics-seek` asks a chess server for.");
pub const SEEK_INCREMENT: Setting<i32> = Setting::number("SeekIncrement", 2, [0, 999], "Its increment, in seconds.");

/// The `Move Overhead` on a server, unless the user has set one.
const SERVER_OVERHEAD: i32 = 200;
/// Servers cut a message at a few hundred characters.
const SHOWN_PLIES: usize = 10;
const NAME_LETTERS: usize = 40;
/// Each ten points of rating make a draw worth a centipawn less to the stronger player, up to this.
const MOST_CONTEMPT: i64 = 50;

/// What the GUI has said of the game's setting.
#[derive(Debug, Default)]
pub struct IcsState {
    /// Whether it is not a server. Old GUIs do not say.
    is_local: bool,
    pub opponent: Opponent,
}

#[derive(Debug, Default)]
pub struct Opponent {
    name: Option<String>,
    /// The engine's rating and the opponent's, where 0 is none.
    pub ratings: [u32; 2],
    pub is_computer: bool,
    is_greeted: bool,
}

impl Opponent {
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(name.chars().take(NAME_LETTERS).collect()).filter(|name: &String| !name.is_empty());
    }

    /// How many centipawns worse than usual the engine must stand to take a draw from this opponent.
    pub fn contempt(&self) -> i32 {
        let [own, other] = self.ratings.map(i64::from);
        if own == 0 || other == 0 { 0 } else { ((own - other) / 10).clamp(-MOST_CONTEMPT, MOST_CONTEMPT) as i32 }
    }

    fn introduction(&self) -> Option<String> {
        let [own, other] = self.ratings.map(|rating| if rating > 0 { format!(" ({rating})") } else { String::new() });
        let kind = if self.is_computer { "the computer " } else { "" };
        self.name.as_ref().map(|name| format!("{NAME}{own} against {kind}{name}{other}"))
    }
}

impl Xboard<'_> {
    pub(super) fn enter_server(&mut self, host: Option<&str>) {
        self.ics.is_local = host.is_none();
        let overhead = MOVE_OVERHEAD.spec;
        let is_chosen = self.settings.strongest(self.session.game, overhead).is_some()
            || self.chosen.iter().any(|(name, _)| overhead.answers_to(name));
        if host.is_some() && !is_chosen {
            self.set_option(overhead.name, &SERVER_OVERHEAD.to_string());
        }
    }

    pub(super) fn seek(&mut self) {
        let [minutes, increment] = [SEEK_MINUTES, SEEK_INCREMENT].map(|setting| self.session.options.get(&setting));
        self.link.send(&format!("tellics seek {minutes} {increment}"));
    }

    /// Tells the audience why a move is played, before it is made on the engine's board.
    pub(super) fn comment(&mut self, info: Option<&Info>) {
        let command = match self.session.options.get(&ICS) {
            Audience::Whisper if !self.ics.is_local => "tellothers",
            Audience::Kibitz if !self.ics.is_local => "tellall",
            _ => return,
        };
        let opponent = &mut self.ics.opponent;
        let introduction = opponent.introduction().filter(|_| !std::mem::replace(&mut opponent.is_greeted, true));
        let thought = info.map(|Info { depth, score, nodes, moves, .. }| {
            let pawns = format!("{:+.2}", score.pawns());
            let score = score.mate_moves().map_or(pawns, |moves| format!("mate {moves}"));
            let line = self.game.translate(&moves[..moves.len().min(SHOWN_PLIES)], Notation::Xboard).join(" ");
            format!("depth {depth}, score {score}, {nodes} nodes: {line}")
        });
        introduction.into_iter().chain(thought).for_each(|text| self.link.send(&format!("{command} {text}")));
    }
}
