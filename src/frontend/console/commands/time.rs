//! Limits and clocks. Each command says what all the limits now are.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::{ConsoleCommand, Usage, command, number};
use crate::clock::{GameClock, Period, Periods, TimeControl, duration};
use crate::engine::Limits;
use crate::frontend::console::Console;
use crate::game::Side;
use crate::record::quote;
use crate::search::{MAX_DEPTH, MOVE_OVERHEAD};

pub const COMMANDS: &[ConsoleCommand] = &[
    command(
        &["st", "timelimit"],
        "SECONDS",
        set_time,
        "Think this long on each move, in place of a clock; 0 is no limit.",
    ),
    command(&["sd", "maxdepth"], "DEPTH", set_depth, "Search no deeper than this; 0 is no limit."),
    command(
        &["level"],
        "MOVES MINUTES[:SECONDS] INCREMENT",
        level,
        "Start the clocks: so many moves in so long, with seconds added each move. 0 moves is the whole game.",
    ),
    command(
        &["clock"],
        "[CONTROL|off]",
        clock,
        "Show the clocks, or start them: 5m+3 has an increment, 10mb30 byoyomi, and 60/90m:40/1h two periods.",
    ),
    command(
        &["limit"],
        "depth N | nodes N | time MINUTES BYOYOMI [DEPTH] | time strict|extendable",
        limit,
        "Limit the search; 0 is no limit. Extendable time is an average, which a hard move may exceed fourfold.",
    ),
    command(
        &["time"],
        "remain FIRST SECOND | response MILLISECONDS | CENTISECONDS",
        time,
        "Set both clocks in seconds, or the time kept back from each move, or Marid's own clock.",
    ),
    command(&["otime", "otim"], "CENTISECONDS", |console, words| set_clock(console, words, false), "Set your clock."),
];

fn echo(console: &mut Console<'_>) -> Result<()> {
    console.stop_search();
    console.screen.say(&format!("Limits: {}.", console.limits));
    Ok(())
}

fn seconds(text: &str) -> Result<Duration> {
    duration(text).with_context(|| format!("{} is not a time from 0 to 10000000 seconds.", quote(text)))
}

/// A number of some unit that is so many seconds long.
fn in_units(text: &str, unit: f64) -> Result<Duration> {
    let time = text.parse::<f64>().ok().and_then(|count| duration(&(count * unit).to_string()));
    time.with_context(|| format!("{} is not a length of time.", quote(text)))
}

fn depth(text: &str) -> Result<Option<i32>> {
    Ok(Some(number(text, 0..=MAX_DEPTH)?).filter(|&depth| depth > 0))
}

pub fn set_time(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => {}
        [time] => {
            let time = Some(seconds(time)?).filter(|time| !time.is_zero());
            if time.is_some() {
                start_clocks(console, None);
            }
            console.limits.fixed.move_time = time;
        }
        _ => bail!(Usage),
    }
    echo(console)
}

pub fn set_depth(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => {}
        [text] => console.limits.fixed.depth = depth(text)?,
        _ => bail!(Usage),
    }
    echo(console)
}

fn start_clocks(console: &mut Console<'_>, periods: Option<Periods>) {
    if console.limits.clocks.is_some() {
        console.drop_control_tags();
    }
    console.limits.start_clocks(periods, console.record.game().plies());
    (console.limits.fixed.move_time, console.turn_began) = (None, Instant::now());
}

fn start_period(console: &mut Console<'_>, period: Period) -> Result<()> {
    ensure!(period.has_time(), "That gives no time at all.");
    start_clocks(console, Some(period.into()));
    Ok(())
}

fn level(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let ([moves, time] | [moves, time, _]) = arguments else { bail!(Usage) };
    let (minutes, more) = time.split_once(':').unwrap_or((time, "0"));
    let (time, increment) = (in_units(minutes, 60.0)? + seconds(more)?, seconds(arguments.get(2).unwrap_or(&"0"))?);
    start_period(console, Period { moves: number(moves, 0..=10_000)?, time, increment, ..Period::default() })?;
    echo(console)
}

fn clock(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => return show_clocks(console),
        ["off"] => start_clocks(console, None),
        words => {
            let text = words.join(" ");
            let TimeControl { periods, limits } =
                text.parse().map_err(|cause| anyhow!("{}: {cause}.", quote(&text)))?;
            start_clocks(console, periods);
            let Limits { depth, nodes, .. } = console.limits.fixed;
            console.limits.fixed = Limits { depth: limits.depth.or(depth), nodes: limits.nodes.or(nodes), ..limits };
        }
    }
    echo(console)
}

fn show_clocks(console: &mut Console<'_>) -> Result<()> {
    Side::BOTH.into_iter().for_each(|side| console.screen.say(&console.seat(side)));
    Ok(())
}

fn limit(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => {}
        ["depth", text] => console.limits.fixed.depth = depth(text)?,
        ["nodes", text] => console.limits.fixed.nodes = Some(number(text, 0..=u64::MAX)?).filter(|&nodes| nodes > 0),
        ["time", word @ ("strict" | "extendable")] => console.limits.is_extendable = *word == "extendable",
        ["time", minutes, byoyomi, rest @ ..] if rest.len() <= 1 => {
            let period = Period { time: in_units(minutes, 60.0)?, byoyomi: seconds(byoyomi)?, ..Period::default() };
            let depth = rest.first().map_or(Ok(console.limits.fixed.depth), |text| depth(text))?;
            start_period(console, period)?;
            console.limits.fixed.depth = depth;
        }
        _ => bail!(Usage),
    }
    echo(console)
}

fn clocks<'a>(console: &'a mut Console<'_>) -> Result<&'a mut [GameClock; 2]> {
    console.limits.clocks.as_mut().context("No clock is running; `level`, `clock` or `limit time` starts one.")
}

fn time(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => show_clocks(console),
        ["response", milliseconds] => console.set_and_echo(MOVE_OVERHEAD.spec, milliseconds),
        ["remain", first, second] => {
            let [one, other] = clocks(console)?;
            (one.left, other.left) = (seconds(first)?, seconds(second)?);
            console.turn_began = Instant::now();
            show_clocks(console)
        }
        _ => set_clock(console, arguments, true),
    }
}

fn set_clock(console: &mut Console<'_>, arguments: &[&str], is_own: bool) -> Result<()> {
    let [centiseconds] = arguments else { bail!(Usage) };
    let time = in_units(centiseconds, 0.01).map_err(|_| Usage)?;
    let own = console.player.side().unwrap_or(console.mover());
    clocks(console)?[if is_own { own } else { !own }].left = time;
    console.turn_began = Instant::now();
    show_clocks(console)
}
