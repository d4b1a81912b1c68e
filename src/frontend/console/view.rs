//! Showing the game: the board, the clocks, the prompt and the result.

use std::time::Duration;

use super::board::Board;
use super::completion::Vocabulary;
use super::game_record::{GameResult, MoveNotations, number_of};
use super::options::{BEEP, CHARACTERS, Characters, MARK_LAST_MOVE};
use super::pv_table::Columns;
use super::style::{self, Appearance};
use super::terminal::Prompt;
use super::{Console, EngineRole};
use crate::engine::GameKind;
use crate::frontend::NAME;
use crate::frontend::options::{SCORE_VIEW, SHOW_WDL, ScoreView};
use crate::game::{Outcome, Reason, Side};
use crate::text::single_line;

impl Console<'_> {
    pub(super) fn look(&self) -> Appearance {
        let characters = self.session.options.get(&CHARACTERS);
        let colour = characters != Characters::Ascii && self.screen.has_colour();
        let unicode = colour || characters == Characters::Unicode;
        // Scripts read scores in pawns, whatever the game.
        let has_whole_scores = self.record.layout().has_whole_scores && (unicode || self.screen.is_live());
        Appearance { unicode, colour, has_whole_scores }
    }

    /// Whose lead scores are.
    pub(super) fn view(&self) -> Side {
        if self.session.options.get(&SCORE_VIEW) == ScoreView::White { Side::First } else { self.mover() }
    }

    pub(super) fn columns(&self) -> Columns<'_> {
        let width = if self.screen.is_live() { self.screen.columns() } else { usize::MAX };
        let shows_chances = self.session.options.get(&SHOW_WDL);
        Columns { record: self.record.as_ref(), look: self.look(), view: self.view(), width, shows_chances }
    }

    pub(super) fn welcome(&mut self) {
        if self.screen.is_live() {
            let games = GameKind::ALL.map(GameKind::name).join("|");
            let advice = match self.file {
                Some(_) => "Type a move, ? for the legal ones, undo, help or quit.".to_owned(),
                None => format!("Type a move, ? for the legal ones, skill 0-20, new {games}, or help."),
            };
            self.screen.show(&[self.look().paint(NAME, "bold")]);
            self.say_wrapped(&format!("{advice} Ctrl-C makes Marid move now."));
            self.settings.notices.iter().for_each(|notice| self.screen.say(notice));
        } else {
            self.settings.notices.iter().for_each(|notice| self.screen.complain(notice));
        }
    }

    pub(super) fn say_wrapped(&mut self, text: &str) {
        self.screen.show(&style::fill(single_line(text).split(' '), " ", self.screen.columns()));
    }

    pub(super) fn say_list(&mut self, title: &str, items: &[String]) {
        let items = std::iter::once(title).chain(items.iter().map(String::as_str));
        self.screen.show(&style::fill(items, "  ", self.screen.columns()));
    }

    pub(super) fn question(&self) -> Prompt {
        let (look, players) = (self.look(), self.record.players());
        let turn = format!("{} {}", players[self.mover()], number_of(&self.record.label()).unwrap_or(1));
        let prompt = match (&self.editor, self.player.role) {
            (Some(editor), _) => format!("edit {}> ", players[editor.side]),
            (None, _) if self.record.result().is_some() => "Game over> ".to_owned(),
            (None, EngineRole::Analyst) => format!("{turn} (analyze)> "),
            (None, EngineRole::Referee) => format!("{turn} (force)> "),
            (None, EngineRole::Player(_)) => format!("{turn}> "),
        };
        let typable = |mv: MoveNotations| if mv.human.is_ascii() { mv.human } else { mv.native };
        let moves = self.record.legal_moves().into_iter().map(typable).collect();
        let options = self.session.all_options().map(|(spec, _)| *spec).collect();
        let painted = look.paint(&prompt, "bold");
        ((prompt, painted), Vocabulary { moves, options })
    }

    pub(super) fn show_board(&mut self) {
        let (look, (grid, before)) = (self.look(), self.record.grids());
        let before = before.filter(|_| self.editor.is_none() && self.session.options.get(&MARK_LAST_MOVE));
        let grid = self.editor.as_ref().map_or(&grid, |editor| &editor.grid);
        let seat = |side: Side| {
            let text = format!("{} {}", if side == grid.mover { '>' } else { ' ' }, self.seat(side));
            look.paint(text.trim_end(), if side == grid.mover { "bold" } else { "" })
        };
        let notes = [seat(!self.bottom), self.last_move().unwrap_or_default(), seat(self.bottom)];
        let board = Board { layout: self.record.layout(), grid, before: before.as_ref(), bottom: self.bottom, look };
        self.screen.show(&[vec![String::new()], board.lines(notes), vec![String::new()]].concat());
        self.is_stale = false;
    }

    fn last_move(&self) -> Option<String> {
        let (look, last) = (self.look(), self.record.past().pop().filter(|_| self.editor.is_none())?);
        let is_check = self.record.is_in_check() && self.record.result().is_none();
        Some(format!("  {}{}", look.numbered(&last, look.name(&last)), if is_check { ", check" } else { "" }))
    }

    /// A side, with its clock and its player. Without a time control the clock shows the time used.
    pub(super) fn seat(&self, side: Side) -> String {
        let is_running = side == self.mover() && self.record.result().is_none();
        let running = Duration::from_secs(if is_running { self.turn_began.elapsed().as_secs() } else { 0 });
        let clock = match self.limits.clock(side).map(|clock| clock.reading(self.record.game().plies())) {
            Some(clock) => {
                let byoyomi = (!clock.byoyomi.is_zero()).then(|| format!(" + {} s", clock.byoyomi.as_secs_f64()));
                format!("{}{} left", style::time(clock.remaining.saturating_sub(running)), byoyomi.unwrap_or_default())
            }
            None => {
                let times = self.record.timings().into_iter().filter(|it| it.0 == side).filter_map(|it| it.1.spent);
                format!("{} used", style::time(times.fold(running, Duration::saturating_add)))
            }
        };
        let player = single_line(self.player(side).unwrap_or_default());
        format!("{:<5}  {clock}  {player}", self.record.players()[side]).trim_end().to_owned()
    }

    /// Who plays a side now, or else who did in the record.
    fn player(&self, side: Side) -> Option<&str> {
        let recorded = self.record.tags().get(self.record.player_tags()[side]).filter(|&name| name != "?");
        match self.player.role {
            EngineRole::Player(own) if own == side => recorded.or(Some(NAME)),
            EngineRole::Player(_) => recorded.filter(|&name| name != NAME).or(self.opponent.as_deref()),
            EngineRole::Referee | EngineRole::Analyst => recorded,
        }
    }

    /// Tells of the move that the engine is about to play.
    pub(super) fn announce(&mut self, mv: &str) {
        let look = self.look();
        for mv in self.record.spell(&[mv.to_owned()]) {
            self.screen.show(&[format!("Marid plays {}", look.paint(&look.numbered(&mv, &look.typable(&mv)), "bold"))]);
        }
        if self.session.options.get(&BEEP) {
            self.screen.beep();
        }
    }

    pub(super) fn describe(&self, verdict: &GameResult) -> String {
        let players = self.record.players();
        let result = match verdict.result {
            Outcome::Win => format!("{} wins", players[Side::First]),
            Outcome::Loss => format!("{} wins", players[Side::Second]),
            Outcome::Draw => "a draw".to_owned(),
        };
        verdict.cause.as_ref().map_or(result.clone(), |cause| format!("{result} by {cause}"))
    }

    pub(super) fn show_result(&mut self, verdict: &GameResult) {
        if self.is_stale && self.screen.is_live() {
            self.show_board();
        }
        let points = self.record.layout().results[verdict.result as usize];
        self.screen.show(&[self.look().paint(&format!("Game over: {} ({points}).", self.describe(verdict)), "bold")]);
    }

    pub(super) fn may_declare(&self) -> bool {
        self.record.game().ending().is_some_and(|ending| ending.reason == Reason::Declaration)
    }

    /// The book's moves here with their shares, unless no book is in use.
    pub(super) fn book_moves(&mut self) -> Option<Vec<String>> {
        let (look, moves) = (self.look(), self.session.book_moves(&self.record.game().setup())?);
        let write =
            |(mv, note): (String, String)| Some(look.name(self.record.spell(&[mv]).first()?).to_owned() + &note);
        Some(moves.into_iter().filter_map(write).collect())
    }
}
