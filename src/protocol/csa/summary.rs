//! The terms of a game, as a server offers them.

use std::time::Duration;

use super::count;
use crate::game::Side;
use crate::protocol::words::seconds;

/// One player's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CsaTimeControl {
    /// What the server counts in.
    pub unit: Duration,
    /// The main time.
    pub total: Duration,
    /// What each move may take when that is gone.
    pub byoyomi: Duration,
    /// What is added before each move.
    pub increment: Duration,
    /// How long each move is free before the clock starts.
    pub delay: Duration,
    /// The least that a move is charged.
    pub least: Duration,
    /// Whether part of a unit is charged as a whole one, and not as none.
    pub rounds_up: bool,
}

impl CsaTimeControl {
    /// The length of so many units.
    pub fn time_of(&self, units: f64) -> Duration {
        seconds(self.unit.as_secs_f64() * units)
    }

    fn parse(block: &SummaryBlock) -> Result<Self, String> {
        let unit =
            block.get("Time_Unit").map_or(Some(Duration::from_secs(1)), unit).ok_or("Time_Unit is unreadable")?;
        let control = Self { unit, rounds_up: block.get("Time_Roundup") == Some("YES"), ..Self::default() };
        let time = |key| {
            let units = block.get(key).map_or(Some(0.0), count);
            units.map(|units| control.time_of(units)).ok_or_else(|| format!("{key} is unreadable"))
        };
        Ok(Self {
            total: time("Total_Time")?,
            byoyomi: time("Byoyomi")?,
            increment: time("Increment")?,
            delay: time("Delay")?,
            least: time("Least_Time_Per_Move")?,
            ..control
        })
    }
}

/// `1sec`, `10msec` or `min`.
fn unit(text: &str) -> Option<Duration> {
    let (number, name) = text.split_at(text.find(char::is_alphabetic)?);
    let (_, length) = [("min", 60.0), ("sec", 1.0), ("msec", 0.001)].into_iter().find(|unit| unit.0 == name)?;
    Some(seconds(if number.is_empty() { 1.0 } else { count(number)? } * length)).filter(|unit| !unit.is_zero())
}

/// A `Game_Summary`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The game's name.
    pub id: String,
    /// The players' names, by [`Side`].
    pub names: [String; 2],
    /// The client's side.
    pub side: Side,
    /// The plies after which the game is drawn; 0 is no limit.
    pub max_moves: u32,
    /// Whether a win may be declared.
    pub allows_declaration: bool,
    /// By [`Side`].
    pub times: [CsaTimeControl; 2],
    /// The first position and the moves played so far, as in a CSA record.
    pub position: String,
}

/// Keys with their values, of which the last counts.
#[derive(Default)]
struct SummaryBlock<'a>(Vec<(&'a str, &'a str)>);

impl<'a> SummaryBlock<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|entry| entry.0 == key).map(|entry| entry.1).filter(|value| !value.is_empty())
    }
}

impl Summary {
    /// Reads the lines between `BEGIN Game_Summary` and its `END`. Unknown keys and blocks are passed over.
    pub fn parse(lines: &[String]) -> Result<Self, String> {
        let (mut terms, mut times, mut position) =
            (SummaryBlock::default(), <[SummaryBlock; 2]>::default(), String::new());
        let mut block = None;
        for line in lines {
            let entry = line.split_once(':').map(|(key, value)| (key.trim(), value.trim()));
            match (line.split_once(' '), block) {
                (Some(("BEGIN", name)), _) => block = Some(name.trim()),
                (Some(("END", _)), _) => block = None,
                (_, None) => terms.0.extend(entry),
                (_, Some("Time")) => times.iter_mut().for_each(|time| time.0.extend(entry)),
                (_, Some("Time+")) => times[Side::First].0.extend(entry),
                (_, Some("Time-")) => times[Side::Second].0.extend(entry),
                (_, Some("Position")) if line.starts_with(['P', '+', '-', 'T']) => {
                    position.extend([line.split('\'').next().unwrap_or_default(), "\n"]);
                }
                _ => {}
            }
        }
        if terms.get("Format").is_some_and(|format| !format.starts_with("Shogi")) {
            return Err("the game is not shogi".to_owned());
        }
        let text = |key| terms.get(key).unwrap_or_default().to_owned();
        Ok(Self {
            id: text("Game_ID"),
            names: ["Name+", "Name-"].map(text),
            side: match terms.get("Your_Turn") {
                Some("+") => Side::First,
                Some("-") => Side::Second,
                _ => return Err("Your_Turn is not given".to_owned()),
            },
            max_moves: terms.get("Max_Moves").map_or(Some(0.0), count).ok_or("Max_Moves is unreadable")? as u32,
            allows_declaration: terms.get("Declaration").is_some_and(|rule| rule.starts_with("Jishogi")),
            times: [CsaTimeControl::parse(&times[Side::First])?, CsaTimeControl::parse(&times[Side::Second])?],
            position,
        })
    }
}
