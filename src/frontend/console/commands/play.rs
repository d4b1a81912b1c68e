//! Playing a game.

use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};

use super::{ConsoleCommand, Usage, command, number};
use crate::engine::{Choice, GameKind, Limits};
use crate::frontend::console::{Console, EngineRole, entry, reading, style};
use crate::frontend::player::Activity;
use crate::frontend::session::{RESIGN, RESIGN_MOVES};
use crate::game::Side;
use crate::record::End;

pub const COMMANDS: &[ConsoleCommand] = &[
    command(
        &["new", "newgame"],
        "[GAME] [POSITION]",
        new,
        "Start a game, in which you move first: `new shogi`. A position may be a handicap, as in `new PI82HI22KA`.",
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
        "Resign. With numbers, let Marid resign when it has been PAWNS behind for MOVES moves; 0 is never.",
    ),
    command(&["declare"], "", declare, "Claim the win with an entered king, in shogi."),
    command(&["name"], "NAME", name, "Give your name, for the record."),
];

const HINT_TIME: Duration = Duration::from_millis(500);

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
    console.begin(record)
}

fn go(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_in_play()?;
    console.ensure_choice()?;
    console.assume(EngineRole::Player(console.mover()));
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
    console.assume(EngineRole::Player(side));
    (console.bottom, console.is_stale) = (!side, true);
    if side == console.mover() { go(console, &[]) } else { Ok(()) }
}

fn force(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.assume(EngineRole::Referee);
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
        if console.record.verdict().is_some() || console.screen.is_interrupted() {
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

fn hint(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_choice()?;
    let mv = match analysed_move(console) {
        Some(mv) => mv,
        None => {
            console.rest();
            let limits = Limits { move_time: Some(HINT_TIME), ..console.limits.fixed_limits() };
            let answer = console.session.engine.think(console.request(limits))?;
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
    words.extend(console.record.verdict().map(|verdict| format!("({})", console.describe(&verdict))));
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
