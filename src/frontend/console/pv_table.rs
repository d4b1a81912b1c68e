//! The table of a search's lines.

use super::game_record::GameRecord;
use super::style::{self, Appearance};
use crate::engine::Info;
use crate::game::{Bound, Side};

/// The lines that have come in and are yet to be shown.
#[derive(Debug, Default)]
pub struct PvTable {
    waiting: Vec<Info>,
    has_heading: bool,
}

/// How the lines are shown.
pub struct Columns<'a> {
    pub record: &'a dyn GameRecord,
    pub look: Appearance,
    /// Whose lead the score is.
    pub view: Side,
    /// A line is cut here.
    pub width: usize,
    /// Whether a line begins with the chances of a win, a draw and a loss.
    pub shows_chances: bool,
}

impl PvTable {
    /// With `is_brief`, the lines of an iteration take the place of earlier ones that nobody could have read.
    pub fn push(&mut self, info: Info, is_brief: bool) {
        if is_brief && info.rank == 1 {
            self.waiting.clear();
        }
        self.waiting.push(info);
    }

    pub fn take_rows(&mut self, columns: &Columns<'_>) -> Vec<String> {
        let needs_heading = !self.waiting.is_empty() && !std::mem::replace(&mut self.has_heading, true);
        let heading = needs_heading.then(|| {
            let line = format!("line (score for {})", columns.record.players()[columns.view]);
            columns.look.paint(&row(["depth", "score", "time", "nodes"], &line), "dim")
        });
        heading.into_iter().chain(self.waiting.drain(..).map(|info| columns.write(&info))).collect()
    }
}

impl Columns<'_> {
    fn is_turned(&self) -> bool {
        self.view != self.record.game().mover()
    }

    fn chances(&self, info: &Info) -> Option<String> {
        let [win, draw, loss] = info.chances.filter(|_| self.shows_chances)?.map(|thousandths| (thousandths + 5) / 10);
        Some(if self.is_turned() { format!("[{loss}/{draw}/{win}%]") } else { format!("[{win}/{draw}/{loss}%]") })
    }

    fn score(&self, info: &Info) -> String {
        let is_turned = self.is_turned();
        let sign = match (info.bound, is_turned) {
            (Bound::Lower, false) | (Bound::Upper, true) => ">",
            (Bound::Lower | Bound::Upper, _) => "<",
            _ => "",
        };
        format!("{sign}{}", self.look.score(if is_turned { -info.score } else { info.score }))
    }

    fn write(&self, info: &Info) -> String {
        let (score, time) = (self.score(info), format!("{:.2}", info.time.as_secs_f64()));
        let figures = match info.rank {
            1 => row([&info.depth.to_string(), &self.look.paint(&score, "bold"), &time, &style::count(info.nodes)], ""),
            rank => row([&format!("({rank})"), &score, "", ""], ""),
        };
        let moves = self.chances(info).into_iter().chain(self.look.line(&self.record.spell(&info.moves)));
        let line = style::fill(moves, " ", self.width.saturating_sub(style::width(&figures))).into_iter().next();
        figures + &line.unwrap_or_default()
    }
}

fn row([depth, score, time, nodes]: [&str; 4], line: &str) -> String {
    format!("{depth:>5} {} {time:>7} {nodes:>6}  {line}", style::right(score, 7))
}
