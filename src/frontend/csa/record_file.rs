//! The record of a game, which grows by a write for each move, so that a kill loses none.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::game::{Outcome, Side};
use crate::record::{End, Record};
use crate::shogi::Shogi;
use crate::shogi::records::CSA;

/// How much of a game's name goes into that of its file.
const NAME_LETTERS: usize = 120;

#[derive(Debug)]
pub struct RecordFile {
    pub path: PathBuf,
    file: File,
}

impl RecordFile {
    /// Starts a new file in `directory`. Whatever the game's `name`, it is a plain file there, and replaces none.
    pub fn create(directory: &Path, name: &str, record: &Record<Shogi>, unit: Duration) -> io::Result<Self> {
        let plain = |c: char| if c.is_ascii_alphanumeric() || "+-".contains(c) { c } else { '_' };
        let name: String = name.chars().take(NAME_LETTERS).map(plain).collect();
        let create = |copy: u64| {
            let suffix = if copy == 1 { String::new() } else { format!(".{copy}") };
            let path = directory.join(format!("game-{name}{suffix}.csa"));
            File::create_new(&path).map(|file| Self { path, file })
        };
        let is_free = |file: &io::Result<Self>| !file.as_ref().is_err_and(|e| e.kind() == io::ErrorKind::AlreadyExists);
        let mut file = (1..u64::MAX).map(create).find(is_free).ok_or(io::ErrorKind::AlreadyExists)??;
        let mut text = (CSA.writer.write)(record);
        if let Some(rest) = text.strip_prefix("V2.2").filter(|_| unit.subsec_nanos() > 0) {
            // Only version 3 has fractions of a second.
            text = format!("'CSA encoding=UTF-8\nV3.0{rest}");
        }
        file.file.write_all(text.as_bytes()).map(|()| file)
    }

    /// Adds a move or an end, with its time and the engine's score and line.
    pub fn add(&mut self, action: &str, time: Option<Duration>, score_and_pv: Option<&str>) -> io::Result<()> {
        let time = time.map(|time| format!("T{}\n", time.as_millis() as f64 / 1000.0)).unwrap_or_default();
        let score_and_pv = score_and_pv.map(|score_and_pv| format!("'** {score_and_pv}\n")).unwrap_or_default();
        self.file.write_all(format!("{action}\n{time}{score_and_pv}").as_bytes())
    }
}

/// How a record ends, given the server's reason and the result of the client, which plays `side`.
pub fn end(reason: &str, result: Option<Outcome>, side: Side, mover: Side) -> End {
    let Some(result) = result else { return End::Interruption };
    match (reason, if side == mover { result } else { !result }) {
        ("RESIGN", Outcome::Loss) => End::Resignation,
        ("TIME_UP", Outcome::Loss) => End::Timeout,
        ("JISHOGI", Outcome::Win) => End::Declaration,
        ("JISHOGI", Outcome::Draw) => End::Impasse,
        ("SENNICHITE", Outcome::Draw) => End::Repetition,
        ("MAX_MOVES", Outcome::Draw) => End::MoveLimit,
        (_, Outcome::Draw) => End::Draw,
        (_, Outcome::Loss) => End::OwnFoul,
        (_, Outcome::Win) => End::OpponentsFoul,
    }
}
