//! Analysing a position, and looking inside the engine.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};

use super::{ConsoleCommand, Usage, command, evaluation, number};
use crate::clock::duration;
use crate::engine::{Event, Solution, with_game};
use crate::frontend::console::options::LINE_WIDTH;
use crate::frontend::console::{Console, EngineRole, entry, style};
use crate::game::{Game, MAX_PERFT_DEPTH, Notation, Side};
use crate::record::{Recorded, quote};
use crate::search::{HASH, Tactics};
use crate::study::{CELL, Draw, Gridded};

pub const COMMANDS: &[ConsoleCommand] = &[
    command(
        &["analyze", "analyse"],
        "",
        analyze,
        "Analyse, following moves and takebacks, until `exit` or Ctrl-C. In a script each position gets one move's limits.",
    ),
    command(&["exit"], "", exit, "End the analysis. Marid then plays neither side."),
    command(
        &["mpv", "multipv"],
        "[num] N | width CENTIPAWNS",
        multi_pv,
        "Show the N best lines, and only those within a width of the best; a width of 0 is any.",
    ),
    command(&["exclude"], "MOVE...|all", |it, words| restrict(it, words, true), "Keep moves out of the search here."),
    command(&["include"], "MOVE...|all", |it, words| restrict(it, words, false), "Let excluded moves back in."),
    command(&["stats", "."], "", statistics, "Show the figures of the latest search."),
    command(
        &["eval"],
        "[TERM] [opening|middlegame|endgame]",
        evaluation::show,
        "Show the three evaluations, and the classic one's terms: all of them or those named, now or in another phase.",
    ),
    command(&["swap", "see"], "MOVE", swap, "Show what a move wins once both sides have recaptured at will."),
    command(&["swap-all"], "SIDE SQUARE", swap_all, "The same for each capture that a side has on a square."),
    command(
        &["dfpn"],
        "[go] [SECONDS] | hash SIZE",
        dfpn,
        "Look for a forced mate, for 30 seconds or as long as given. The solver's table has the size of `hash`.",
    ),
    command(&["perft"], "[-v] DEPTH", perft, "Count the legal lines of so many plies; with -v, for each move."),
    command(
        &["perf"],
        "[THOUSANDS]",
        perf,
        "Time the move generator here, over 100 thousand calls or as many as given.",
    ),
    command(&["bk"], "", book, "Name the opening book, and list its moves here."),
];

const MATE_TIME: Duration = Duration::from_secs(30);
/// More than any exchange wins or loses.
const GREATEST_EXCHANGE: i32 = 10_000;

fn analyze(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.set_role(EngineRole::Analyst);
    Ok(())
}

fn exit(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    ensure!(console.player.role == EngineRole::Analyst, "No analysis is running; `quit` leaves Marid.");
    console.set_role(EngineRole::Referee);
    Ok(())
}

fn multi_pv(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        ["width", centipawns] => console.set_and_echo(LINE_WIDTH.spec, centipawns),
        ["num", count] | [count] => console.set_and_echo(console.option("MultiPV")?.0, count),
        _ => bail!(Usage),
    }
}

fn restrict(console: &mut Console<'_>, arguments: &[&str], excludes: bool) -> Result<()> {
    let (record, look) = (console.record.duplicate(), console.look());
    let moves: Vec<String> = match arguments {
        ["all"] => record.game().legal_moves(),
        texts => texts.iter().map(|text| entry::read_move(record.as_ref(), text, look)).collect::<Result<_>>()?,
    };
    let is_excluded = |mv: &String| if moves.contains(mv) { excludes } else { console.player.excluded.contains(mv) };
    let excluded: Vec<_> = record.legal_moves().into_iter().filter(|mv| is_excluded(&mv.native)).collect();
    let names: Vec<String> = excluded.iter().map(|mv| look.name(mv).to_owned()).collect();
    console.stop_search();
    console.player.excluded = excluded.into_iter().map(|mv| mv.native).collect();
    console.say_list(if names.is_empty() { "No move is excluded." } else { "Excluded:" }, &names);
    Ok(())
}

fn statistics(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    let info = console.player.latest.clone().context("Nothing has been searched yet.")?;
    let percent = |thousandths: u32| format!("{:.1}%", f64::from(thousandths) / 10.0);
    let chances = info.chances.map(|chances| chances.map(percent).join(", ") + " for the side that was to move");
    let rows = [
        ("depth", Some(format!("{}, and {} at the furthest", info.depth, info.selective_depth))),
        ("nodes", Some(info.nodes.to_string())),
        ("time", Some(format!("{:.3} s", info.time.as_secs_f64()))),
        ("speed", Some(format!("{} nodes a second", info.speed()))),
        ("branching", Some(format!("{:.2} a ply", (info.nodes as f64).powf(1.0 / f64::from(info.depth.max(1)))))),
        ("hash", Some(format!("{} full", percent(info.fullness as u32)))),
        ("expansions", (info.expansions > 0).then(|| info.expansions.to_string())),
        ("table hits", Some(info.table_hits.to_string())),
        ("win, draw, loss", chances),
    ];
    console
        .screen
        .show(&rows.into_iter().filter_map(|(name, it)| Some(format!("{name:<16} {}", it?))).collect::<Vec<_>>());
    Ok(())
}

/// The search only asks whether an exchange reaches a threshold, so its value is the last one that it does.
fn exchange_value<G: Tactics>(position: &G, mv: G::Move) -> i32 {
    let thresholds: Vec<i32> = (-GREATEST_EXCHANGE..=GREATEST_EXCHANGE).collect();
    thresholds.partition_point(|&threshold| position.see_at_least(mv, threshold)) as i32 - GREATEST_EXCHANGE - 1
}

/// Shows the exchange after each move of `side` that `fits`, and tells whether there was one.
fn show_exchanges<G: Tactics + Recorded>(
    console: &mut Console<'_>,
    side: Side,
    fits: impl Fn(&G, G::Move, &str) -> bool,
) -> Result<bool> {
    let line = console.line::<G>()?;
    let position = if side == console.mover() { Some(*line.position()) } else { line.position().passed() };
    let position = position.context("The side to move must see to this position first.")?;
    let mut is_found = false;
    for mv in position.legal_moves() {
        let (native, human) = (position.write_move(mv, Notation::Native, line.rules()), position.write_human(mv));
        if fits(&position, mv, &native) {
            let name = if console.look().unicode || human.is_ascii() { human } else { native };
            let value = console.look().amount(exchange_value(&position, mv));
            console.screen.say(&format!("{name}: {value} for {}", console.record.players()[side]));
            is_found = true;
        }
    }
    Ok(is_found)
}

fn swap(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let [text] = arguments else { bail!(Usage) };
    let (mv, side) = (entry::read_move(console.record.as_ref(), text, console.look())?, console.mover());
    with_game!(console.session.game, G => show_exchanges::<G>(console, side, |_, _, native| native == mv)).map(drop)
}

fn swap_all(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let [side, name] = arguments else { bail!(Usage) };
    let side = entry::side_named(console.record.as_ref(), side)?;
    let square =
        console.record.layout().square_named(name).with_context(|| format!("There is no square {}.", quote(name)))?;
    let is_found = with_game!(console.session.game, G => {
        show_exchanges::<G>(console, side, |position, mv, _| captures_on(position, mv, square))?
    });
    if !is_found {
        console.screen.say(&format!(
            "{} has no capture on {name}: {}",
            console.record.players()[side],
            console.look().amount(0)
        ));
    }
    Ok(())
}

/// Whether a move takes something, and either takes it on `square` or lands there.
fn captures_on<G: Draw + Gridded>(position: &G, mv: G::Move, square: usize) -> bool {
    let (before, after, [_, to]) = (position.sketch().squares, position.play(mv).sketch().squares, position.arrow(mv));
    let is_taken =
        |at: usize| before[at].is_some_and(|(owner, _)| owner != position.mover()) && before[at] != after[at];
    let landing = (to.y / CELL) as usize * G::LAYOUT.columns.len() + (to.x / CELL) as usize;
    is_taken(square) || landing == square && (0..before.len()).any(is_taken)
}

fn dfpn(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let time = match arguments {
        ["hash", size] => return console.set_and_echo(HASH.spec, size),
        ["connect", ..] => return super::tools::replaced(console, arguments),
        [] | ["go"] => MATE_TIME,
        ["go", time] | [time] => duration(time).filter(|time| !time.is_zero()).ok_or(Usage)?,
        _ => bail!(Usage),
    };
    console.stop_search();
    console.session.solve(&console.record.game().setup(), Some(time))?;
    match console.await_end() {
        Event::Solved(Solution::Mate(moves)) => {
            let line = console.look().line(&console.record.spell(&moves)).join(" ");
            console.say_wrapped(&format!("Mate in {} plies: {line}", moves.len()).replace("in 1 plies", "in 1 ply"));
        }
        Event::Solved(Solution::NoMate) => console.screen.say("There is no mate by checks."),
        _ => console.screen.say("No mate was found in the time."),
    }
    Ok(())
}

fn perft(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let (["-v", depth] | [depth, "-v"] | [depth]) = arguments else { bail!(Usage) };
    let (depth, started) = (number(depth, 1..=MAX_PERFT_DEPTH)?, Instant::now());
    let counts = console.record.game().divide(depth, &|| console.screen.is_interrupted()).context("Interrupted.")?;
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    for (mv, count) in counts.iter().filter(|_| arguments.len() > 1) {
        console.screen.say(&format!("{mv}: {count}"));
    }
    let time = console.screen.is_live().then(|| format!(" in {:.2} s", started.elapsed().as_secs_f64()));
    console.screen.say(&format!("Nodes searched: {total}{}", time.unwrap_or_default()));
    Ok(())
}

fn perf(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    ensure!(arguments.len() <= 1, Usage);
    let (thousands, started) = (number(arguments.first().unwrap_or(&"100"), 1..=u32::MAX)?, Instant::now());
    let rounds = (0..thousands).take_while(|_| !console.screen.is_interrupted());
    let calls = 1000
        * with_game!(console.session.game, G => {
            let position = *console.line::<G>()?.position();
            rounds.map(|_| (0..1000).for_each(|_| _ = black_box(&black_box(&position).legal_moves()))).count()
        });
    let (moves, seconds) = (calls * console.record.game().legal_moves().len(), started.elapsed().as_secs_f64());
    let speed = style::count((moves as f64 / seconds) as u64);
    console.screen.say(&format!("{calls} calls made {moves} moves in {seconds:.3} s: {speed} moves a second."));
    Ok(())
}

fn book(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    let name = crate::text::single_line(&console.session.book_name());
    match console.book_moves() {
        None => console.screen.say("No book is in use."),
        Some(moves) if moves.is_empty() => console.screen.say(&format!("{name} has no move here.")),
        Some(moves) => console.say_list(&format!("{name}:"), &moves),
    }
    Ok(())
}
