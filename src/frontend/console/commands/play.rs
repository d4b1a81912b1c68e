//! Playing a game.

use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};

use super::{ConsoleCommand, Usage, command, number};
use crate::engine::{Answer, Choice, GameKind, Limits, Request};
use crate::frontend::console::{Console, EngineRole, entry, reading, style};
use crate::frontend::player::{Activity, accepts_draw};
use crate::frontend::session::{RESIGN, RESIGN_MOVES};
use crate::game::Side;
use crate::record::End;

pub const COMMANDS: &[ConsoleCommand] = &[
    command(
        &["new", "newgame"],
        "[GAME] [POSITION]",
        new,
        "Start a game, in which you move first: `new shogi`, `new chess960 [N]`. With `new 二枚落ち` Marid gives the handicap.",
    ),
    command(&["go"], "", go, "Marid takes the side to move, and moves."),
    command(&["move", "usermove"], "[MOVE]", make_move, "Play a move and get no reply; with none, the same as `go`."),
    command(&["white"], "", |console, _| take_side(console, "white"), "Marid plays White, which in shogi is gote."),
    command(&["black"], "", |console, _| take_side(console, "black"), "Marid plays Black, which in shogi is sente."),
    command(&["force"], "", force, "Marid plays neither side, and only checks the moves."),
    command(&["selfplay"], "[N]", selfplay, "Marid plays both sides: for N plies, to the end, or until Ctrl-C."),
    command(&["s"], "", move_now, "Play the best move of the analysis. While Marid thinks, Ctrl-C makes it move now."),
    command(&["?", "moves"], "", list_moves, "List the legal moves."),
    command(&["hint"], "", hint, "Suggest a move."),
    command(&["undo", "back", "takeback", "-"], "[N]", undo, "Take back one move, or N. Marid then waits."),
    command(&["remove"], "", |console, _| undo(console, &["2"]), "Take back a move of each side."),
    command(&["forward", "redo", "+"], "[N]", forward, "Play again what was taken back, or step on through a record."),
    command(&["game"], "", game, "List the moves so far."),
    command(
        &["resign"],
        "[PAWNS [MOVES]]",
        resign,
        "Resign. With numbers, let Marid resign when it has been PAWNS behind for MOVES moves; 0 is never, and 2000 is 20 pawns.",
    ),
    command(
        &["draw"],
        "",
        draw,
        "Offer a draw. Marid takes it when half a pawn down, or from move 40 no better than level.",
    ),
    command(&["declare"], "", declare, "Claim the win with an entered king, in shogi."),
    command(&["name"], "NAME", name, "Give your name, for the record."),
];

const HINT_TIME: Duration = Duration::from_millis(500);
/// Nobody means so many pawns, so from here up a threshold is in Bonanza's units.
const BONANZA_PAWN: u32 = 100;

fn new(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let named = arguments.first().and_then(|name| GameKind::named(name));
    let (game, position) = (named.unwrap_or(console.session.game), &arguments[usize::from(named.is_some())..]);
    let options = console.session.engine.options();
    let record = match position {
        [] => reading::start(game, options),
        [word] if word.chars().all(|c| c.is_ascii_alphabetic()) && !word.eq_ignore_ascii_case("pi") => {
            bail!("There is no game \"{word}\"; there are {}.", GameKind::ALL.map(GameKind::name).join(", "))
        }
        _ => reading::position(&position.join(" "), game, options)?,
    };
    console.ensure_replaceable()?;
    ensure!(named.is_none_or(|game| game == record.kind()), "That is a position of {}.", record.kind());
    if console.player.role == EngineRole::Referee {
        console.player.role = EngineRole::Player(Side::Second);
    }
    console.bottom = Side::First;
    console.begin(record)?;
    // After Bonanza's `new PI82HI22KA` it is for the user to say who moves.
    let gives_handicap = position.concat().contains('落') && console.player.side().is_some();
    if gives_handicap { go(console, &[]) } else { Ok(()) }
}

fn go(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_in_play()?;
    console.ensure_choice()?;
    console.set_role(EngineRole::Player(console.mover()));
    console.reply()
}

fn make_move(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => go(console, &[]),
        [text] => console.play(&console.read_turn(text)?),
        _ => bail!(Usage),
    }
}

fn take_side(console: &mut Console<'_>, name: &str) -> Result<()> {
    let side = entry::side_named(console.record.as_ref(), name)?;
    console.set_role(EngineRole::Player(side));
    (console.bottom, console.is_stale) = (!side, true);
    if side == console.mover() { go(console, &[]) } else { Ok(()) }
}

fn force(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.set_role(EngineRole::Referee);
    Ok(())
}

fn count(arguments: &[&str], usual: usize) -> Result<usize> {
    match arguments {
        [] => Ok(usual),
        [count] => number(count, 1..=1_000_000),
        _ => bail!(Usage),
    }
}

fn selfplay(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    for _ in 0..count(arguments, usize::MAX)? {
        go(console, &[])?;
        if console.record.result().is_some() || console.screen.is_interrupted() {
            break;
        }
        if console.screen.is_live() {
            console.show_board();
        }
    }
    Ok(())
}

/// In a pipe, the search that this was meant for is over by now.
fn move_now(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    let Some(mv) = analysed_move(console) else { return Ok(()) };
    console.announce(&mv);
    console.play(&mv)
}

fn analysed_move(console: &Console<'_>) -> Option<String> {
    console.player.latest.as_ref().filter(|_| console.player.activity == Activity::Analysing)?.moves.first().cloned()
}

fn list_moves(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    let look = console.look();
    let mut moves: Vec<String> = console.record.legal_moves().iter().map(|mv| look.typable(mv)).collect();
    moves.sort();
    moves.extend(console.may_declare().then(|| "declare".to_owned()));
    let columns = moves.iter().map(|mv| style::width(mv)).max().context("There is no legal move.")?;
    let lines = style::fill(moves.iter().map(|mv| style::left(mv, columns)), "  ", console.screen.columns());
    lines.iter().for_each(|line| console.screen.say(line.trim_end()));
    Ok(())
}

fn quick_search(console: &mut Console<'_>, excluded: Vec<String>) -> Result<Answer> {
    console.stop_search();
    let limits = Limits { move_time: Some(HINT_TIME), ..console.limits.fixed };
    Ok(console.session.engine.think(Request { excluded, ..console.request(limits) })?)
}

fn hint(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_choice()?;
    let mv = match analysed_move(console) {
        Some(mv) => mv,
        None => {
            let answer = quick_search(console, console.player.excluded.clone())?;
            if let Choice::Move(mv) = answer.choice { mv } else { "declare".to_owned() }
        }
    };
    let name = console.record.spell(std::slice::from_ref(&mv)).first().map_or(mv, |mv| console.look().typable(mv));
    console.screen.say(&format!("Hint: {name}"));
    Ok(())
}

fn undo(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let (count, plies) = (count(arguments, 1)?, console.record.game().plies());
    if plies == 0 && console.record.reopen() {
        return console.changed();
    }
    if plies == 0 && !console.unreflected.is_empty() {
        return console.unreflect();
    }
    ensure!(plies > 0, "There is no move to take back.");
    ensure!(count <= plies, "Only {plies} can be taken back.");
    (0..count).for_each(|_| _ = console.record.undo());
    console.changed()
}

fn forward(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let played = (0..count(arguments, 1)?).take_while(|_| console.record.redo()).count();
    ensure!(played > 0, "No move comes after this position.");
    console.changed()
}

fn game(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    let mut words = console.look().line(&console.record.past());
    words.extend(console.record.result().map(|verdict| format!("({})", console.describe(&verdict))));
    words.extend(words.is_empty().then(|| "No move has been played.".to_owned()));
    console.screen.show(&style::fill(words, " ", console.screen.columns()));
    Ok(())
}

fn resign(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => {
            console.ensure_in_play()?;
            ensure!(!console.player.plays(console.mover()), "It is Marid's turn; resign on yours.");
            return console.end_game(End::Resignation);
        }
        [points] if let Ok(points @ BONANZA_PAWN..) = points.parse::<u32>() => {
            console.set_option(RESIGN.spec, &points.div_ceil(BONANZA_PAWN).to_string())?;
        }
        [pawns] => console.set_option(RESIGN.spec, pawns)?,
        [pawns, moves] => {
            RESIGN_MOVES.spec.parse(moves)?;
            console.set_option(RESIGN.spec, pawns)?;
            console.set_option(RESIGN_MOVES.spec, moves)?;
        }
        _ => bail!(Usage),
    }
    console.echo(RESIGN.spec)
}

/// Where Marid plays neither side, the players have agreed.
fn draw(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_in_play()?;
    if let Some(side) = console.player.side() {
        let score = quick_search(console, Vec::new())?.info.unwrap_or_default().score;
        if !accepts_draw(if side == console.mover() { score } else { -score }, console.record.game().plies(), 0) {
            console.screen.say("Marid declines the draw.");
            return Ok(());
        }
    }
    console.end_game(End::Draw)
}

fn declare(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_in_play()?;
    ensure!(console.may_declare(), "The rules allow no declaration here.");
    console.end_game(End::Declaration)
}

fn name(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    ensure!(!arguments.is_empty(), Usage);
    console.opponent = Some(arguments.join(" "));
    Ok(())
}
