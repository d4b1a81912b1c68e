//! A CSA server on loopback, with the client that plays on it. Its rules are those of another library.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rsshogi::board::{MoveList, Position, position_from_sfen};
use tempfile::TempDir;

use crate::common::{Finished, marid};

pub const PASSWORD: &str = "floodgate-1-0,open-sesame";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_mins(2);

pub struct Server {
    listener: TcpListener,
    client: Child,
    /// The client's working directory.
    pub home: TempDir,
}

impl Server {
    /// Listens, and starts a client with these flags.
    pub fn start(flags: &[&str]) -> Self {
        let (listener, home) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
        listener.set_nonblocking(true).unwrap();
        let mut command = marid(&["connect", &listener.local_addr().unwrap().to_string(), "--name=us", "--dir=games"]);
        let variable = if flags.contains(&"--password-file") { "another" } else { PASSWORD };
        command.args(flags).env("MARID_PASSWORD", variable).current_dir(&home);
        let client = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { listener, client, home }
    }

    /// The next connection, after its `LOGIN`.
    pub fn accept(&self) -> Seat {
        let started = Instant::now();
        let stream = loop {
            match self.listener.accept() {
                Err(error) if error.kind() == ErrorKind::WouldBlock && started.elapsed() < PATIENCE => {
                    sleep(Duration::from_millis(10));
                }
                accepted => break accepted.expect("the client connects").0,
            }
        };
        stream
            .set_nonblocking(false)
            .and(stream.set_read_timeout(Some(PATIENCE)))
            .and(stream.set_nodelay(true))
            .unwrap();
        let mut seat = Seat { reader: BufReader::new(stream), splits_lines: false };
        assert_eq!(seat.hear(), format!("LOGIN us {PASSWORD}"));
        seat
    }

    pub fn admit(&self) -> Seat {
        let mut seat = self.accept();
        seat.say("LOGIN:us OK");
        seat
    }

    /// Waits for the client to exit.
    pub fn finish(&mut self) -> Finished {
        let stdout = std::io::read_to_string(self.client.stdout.take().unwrap()).unwrap();
        let stderr = std::io::read_to_string(self.client.stderr.take().unwrap()).unwrap();
        Finished { status: self.client.wait().unwrap().code(), stdout, stderr }
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.home.path().join(path)).unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.client.kill();
        let _ = self.client.wait();
    }
}

/// The server's end of a connection.
pub struct Seat {
    reader: BufReader<TcpStream>,
    /// Whether lines end in CRLF, and go out in pieces.
    pub splits_lines: bool,
}

impl Seat {
    /// A client may hang up on what it is told.
    pub fn say(&mut self, lines: &str) {
        let text = format!("{lines}\n").replace('\n', if self.splits_lines { "\r\n" } else { "\n" });
        for piece in text.as_bytes().chunks(if self.splits_lines { 3 } else { usize::MAX }) {
            let _ = self.reader.get_mut().write_all(piece);
            sleep(Duration::from_micros(if self.splits_lines { 300 } else { 0 }));
        }
    }

    /// The next line, which may be a keep-alive, unless the client has hung up.
    pub fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        match self.reader.read_line(&mut line) {
            Ok(0) => None,
            Err(error) if error.kind() == ErrorKind::ConnectionReset => None,
            read => read.map(|_| Some(line.trim_end_matches('\n').to_owned())).expect("the client speaks"),
        }
    }

    pub fn hear(&mut self) -> String {
        std::iter::from_fn(|| self.line()).find(|line| !line.is_empty()).expect("the client stays")
    }

    /// Passes over what the client says until it hangs up.
    pub fn await_hang_up(mut self) {
        while self.line().is_some() {}
    }

    /// Offers a game, and returns the answer. A move that crossed the end of the last game is passed over.
    pub fn offer(&mut self, terms: &str, position: &str) -> String {
        let start = "BEGIN Game_Summary\nProtocol_Version:1.2\nFormat:Shogi 1.0\nName+:one\nName-:two\nNovelty:1";
        self.say(&format!("{start}\n{terms}\nBEGIN Position\n{position}\nEND Position\nEND Game_Summary"));
        std::iter::repeat_with(|| self.hear()).find(|line| !line.starts_with(['+', '-', '%'])).unwrap()
    }

    pub fn begin(&mut self, terms: &str, position: &str) {
        assert_eq!(self.offer(terms, position), "AGREE");
        self.say("START:game");
    }
}

/// A game from the usual start.
pub struct Board {
    position: Position,
    pub moves: Vec<String>,
}

impl Board {
    pub fn new() -> Self {
        let start = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
        Self { position: position_from_sfen(start).unwrap(), moves: Vec::new() }
    }

    pub fn sign(&self) -> char {
        ['+', '-'][self.moves.len() % 2]
    }

    pub fn legal_moves(&self) -> Vec<String> {
        let mut moves = MoveList::new();
        rsshogi::movegen::generate_legal_all(&self.position, &mut moves);
        let write = |text: String| {
            let mv = rsshogi::board::move_from_usi(&self.position, &text).unwrap();
            format!("{}{}", self.sign(), mv.to_csa().unwrap().trim_start_matches(['+', '-']))
        };
        moves.iter().map(|mv| write(mv.to_usi())).collect()
    }

    pub fn play(&mut self, mv: &str) {
        assert!(self.legal_moves().iter().any(|legal| legal == mv), "{mv} is illegal after {:?}", self.moves);
        self.position.apply_move32(self.position.move_from_csa(mv));
        self.moves.push(mv.to_owned());
    }
}
