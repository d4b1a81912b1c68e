//! A series of games, each under another time control and with another fault of the server.
//!
//! With `CSA_GAMES=N` it is a measurement: N games of full length, in which the client must not overstep its time.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::server::{Board, Seat, Server};
use crate::common::run;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fault {
    SplitLines,
    Rejection,
    EndInSearch,
    HangUp,
    /// It pauses, and sends lines that mean nothing.
    Stall,
    /// It says no more, and leaves the connection open.
    Silence,
    RefusedLogin,
}

const FAULTS: [Fault; 7] = {
    use Fault::{EndInSearch, HangUp, RefusedLogin, Rejection, Silence, SplitLines, Stall};
    [SplitLines, Rejection, EndInSearch, HangUp, Stall, Silence, RefusedLogin]
};

/// A fault in mid-game comes by this ply, before a random mover is mated.
const LAST_TROUBLE: usize = 10;

/// In units of so many milliseconds.
#[derive(Clone, Copy, Debug, Default)]
struct Control {
    unit: u64,
    total: u64,
    byoyomi: u64,
    increment: u64,
    delay: u64,
    least: u64,
    rounds_up: bool,
}

fn control(number: usize) -> Control {
    let none = Control { unit: 1, ..Control::default() };
    match number % 6 {
        0 => Control { total: 2000, byoyomi: 550, ..none },
        1 => Control { total: 2000, increment: 100, ..none },
        2 => Control { total: 5000, least: 10, ..none },
        3 => Control { total: 1000, delay: 550, ..none },
        4 => Control { unit: 100, total: 30, increment: 1, rounds_up: true, ..none },
        _ => Control { unit: 1000, byoyomi: 1, ..none },
    }
}

struct Series {
    server: Server,
    seat: Option<Seat>,
    max_moves: usize,
    rng: fastrand::Rng,
    /// For each of the client's moves, how many milliseconds it had to spare.
    margins: Vec<i64>,
}

struct Game {
    number: usize,
    board: Board,
    control: Control,
    /// The client's main time.
    remaining: u64,
    /// The moves with their times, as a summary gives them.
    echoes: String,
}

impl Game {
    fn sign(&self) -> char {
        ['+', '-'][self.number % 2]
    }

    /// Plays a move, and returns its echo and the mover's margin.
    fn play(&mut self, mv: &str, spent: Duration) -> (String, i64) {
        let Control { unit, byoyomi, increment, delay, least, rounds_up, .. } = self.control;
        let (spent, available) = (spent.as_millis() as u64, self.remaining + increment + byoyomi + delay);
        let units = if rounds_up { spent.div_ceil(unit) } else { spent / unit };
        let charge = units.saturating_sub(delay).max(least);
        if self.board.sign() == self.sign() {
            self.remaining = (self.remaining + increment).saturating_sub(charge);
        }
        self.board.play(mv);
        let echo = format!("{mv},T{charge}");
        self.echoes.extend(["\n", &echo]);
        (echo, (available * unit) as i64 - spent.max(units * unit).max(least * unit) as i64)
    }
}

impl Series {
    fn seat(&mut self) -> &mut Seat {
        self.seat.get_or_insert_with(|| self.server.admit())
    }

    fn offer(&mut self, game: &Game) {
        let Control { unit, total, byoyomi, increment, delay, least, rounds_up } = game.control;
        let unit = if unit == 1000 { "1sec".to_owned() } else { format!("{unit}msec") };
        let (number, sign, moves, roundup) =
            (game.number, game.sign(), self.max_moves, ["NO", "YES"][usize::from(rounds_up)]);
        let terms = format!(
            "Game_ID:{number}\nYour_Turn:{sign}\nMax_Moves:{moves}\nBEGIN Time\nTime_Unit:{unit}\nTotal_Time:{total}\n\
            Byoyomi:{byoyomi}\nIncrement:{increment}\nDelay:{delay}\nLeast_Time_Per_Move:{least}\n\
            Time_Roundup:{roundup}\nEND Time"
        );
        assert_eq!(self.seat().offer(&terms, &format!("PI\n+{}", game.echoes)), "AGREE");
    }

    fn start(&mut self, game: &Game, fault: Option<Fault>) {
        if fault == Some(Fault::RefusedLogin) {
            self.seat = None;
            self.server.accept().say("LOGIN:incorrect");
        } else if fault == Some(Fault::Rejection) {
            self.offer(game);
            self.seat().say("REJECT:game by two");
            assert_eq!(self.seat().hear(), "LOGOUT");
            self.seat = None;
        }
        self.seat().splits_lines = fault == Some(Fault::SplitLines);
        self.offer(game);
        self.seat().say("START:game");
    }

    /// Plays a game, and returns its moves and the client's result.
    fn play(&mut self, number: usize) -> (Vec<String>, &'static str) {
        let (control, fault) = (control(number), FAULTS[number % FAULTS.len()]);
        let mut game = Game { number, board: Board::new(), control, remaining: control.total, echoes: String::new() };
        let (mut trouble_at, mut expected) = (self.rng.usize(2..=LAST_TROUBLE.min(self.max_moves / 2)), None);
        self.start(&game, Some(fault));
        let (ending, result) = loop {
            let (began, moves) = (Instant::now(), game.board.legal_moves());
            let is_clients = game.board.sign() == game.sign();
            if game.board.moves.len() >= self.max_moves {
                break ("#MAX_MOVES\n#CENSORED", "draw");
            } else if moves.is_empty() && !is_clients {
                break ("%TORYO,T0\n#RESIGN\n#WIN", "win");
            }
            let is_troubled = game.board.moves.len() >= trouble_at && is_clients == (fault != Fault::Stall);
            trouble_at = if is_troubled { usize::MAX } else { trouble_at };
            match fault {
                Fault::EndInSearch if is_troubled => break ("#CHUDAN", "interrupted"),
                Fault::HangUp | Fault::Silence if is_troubled => {
                    self.seat.take().filter(|_| fault == Fault::Silence).into_iter().for_each(Seat::await_hang_up);
                    self.start(&game, None);
                    continue;
                }
                Fault::Stall if is_troubled => {
                    self.seat().say("\n'a remark\n##[CHAT] hello\n+ 1\n\u{0}\u{7f}é");
                    sleep(Duration::from_millis(700));
                }
                _ => {}
            }
            let mv = if is_clients {
                let line = self.seat().hear();
                if line == "%TORYO" {
                    break ("%TORYO,T0\n#RESIGN\n#LOSE", "loss");
                }
                expected = line.split(' ').nth(2).map(str::to_owned);
                line.split(',').next().unwrap().to_owned()
            } else {
                // Half of the moves are those that the client ponders on.
                sleep(Duration::from_millis(self.rng.u64(..40)));
                let foreseen = expected.take().filter(|mv| moves.contains(mv) && self.rng.bool());
                foreseen.unwrap_or_else(|| self.rng.choice(moves).unwrap())
            };
            let (echo, margin) = game.play(&mv, began.elapsed());
            self.margins.extend(is_clients.then_some(margin));
            self.seat().say(&echo);
        };
        assert_eq!(trouble_at, usize::MAX, "the game ended before its fault");
        self.seat().say(ending);
        (game.board.moves, result)
    }
}

#[test]
fn every_game_is_played_and_saved_whatever_the_server_does() {
    let measured: Option<usize> = std::env::var("CSA_GAMES").ok().map(|games| games.parse().unwrap());
    let (games, max_moves) = measured.map_or((FAULTS.len(), 6), |games| (games, 120));
    let server = Server::start(&[&format!("--games={games}"), "--patience=3"]);
    let mut series = Series { server, seat: None, max_moves, rng: fastrand::Rng::with_seed(1), margins: Vec::new() };
    let played: Vec<_> = (0..games).map(|number| series.play(number)).collect();
    while series.seat().hear() != "LOGOUT" {}
    series.seat().say("LOGOUT:completed");

    let finished = series.server.finish();
    assert_eq!((finished.status, finished.stdout.lines().count()), (Some(0), games), "{finished:?}");
    for (line, (moves, result)) in finished.stdout.lines().zip(&played) {
        let file = line.rsplit('\t').next().unwrap();
        let record = series.server.read(file);
        let written: Vec<&str> = record.lines().filter(|line| line.starts_with(['+', '-']) && line.len() > 1).collect();
        assert!(line.starts_with(result) && written == *moves, "{line}: {record}");
        let path = series.server.home.path().join(file);
        assert_eq!(run(&["convert", path.to_str().unwrap(), "--to=kif"]).status, Some(0), "{record}");
    }
    if measured.is_some() {
        let (moves, least) = (series.margins.len(), series.margins.iter().min().unwrap());
        println!("{}{games} games, {moves} moves; the least time to spare was {least} ms", finished.stdout);
        assert!(*least > 0);
    }
}
