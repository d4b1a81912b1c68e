//! Files of training games, which `datagen` appends to and `train` reads. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::files::{AppendLog, Framing, LogReader};
use crate::game::{Game, MoveCode, Notation, Outcome, Score};

const MAGIC: &[u8; 8] = b"MARIDGMS";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 28;
/// A game's length, the complement of its length, and its checksum.
const FRAME_BYTES: usize = 8;
const FRAMING: Framing = Framing::Binary { header: HEADER_BYTES, head: FRAME_BYTES, body: body_length };
/// Training picks blocks at random, so they are small enough for a shuffle to hold hundreds.
const BLOCK_BYTES: u64 = 64 << 10;
const UNSCORED: i16 = i16::MIN;

/// A move of a training game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The move played.
    pub code: MoveCode,
    /// The teacher's score before the move, for the mover. A move made at random has none.
    pub score: Option<Score>,
}

/// A game with a score for each position.
#[derive(Clone, Debug)]
pub struct ScoredGame<G> {
    /// The first position.
    pub start: G,
    /// The moves.
    pub turns: Vec<Turn>,
    /// The first player's result.
    pub outcome: Outcome,
}

impl<G: Game> ScoredGame<G> {
    /// The number of positions that have a score.
    pub fn scored_positions(&self) -> u64 {
        self.turns.iter().filter(|turn| turn.score.is_some()).count() as u64
    }

    /// Each position with its move and its score.
    pub fn replay(&self) -> impl Iterator<Item = (G, G::Move, Option<Score>)> {
        self.turns.iter().scan(self.start, |position, turn| {
            let mv = position.decode(turn.code)?;
            Some((std::mem::replace(position, position.play(mv)), mv, turn.score))
        })
    }

    /// Replaces each score with one made from it and its position.
    pub fn rescore(&mut self, mut score: impl FnMut(&G, Score) -> Score) {
        let mut position = self.start;
        for turn in &mut self.turns {
            let Some(mv) = position.decode(turn.code) else { break };
            turn.score = turn.score.map(|old| score(&position, old));
            position = position.play(mv);
        }
    }

    /// The game as a file holds it.
    pub fn to_frame(&self) -> Result<Vec<u8>> {
        let start = self.start.write(Notation::Native);
        let mut body = vec![self.outcome as u8, u8::try_from(start.len())?];
        body.extend(start.bytes());
        for turn in &self.turns {
            body.extend(turn.code.0.to_le_bytes());
            body.extend(turn.score.map_or(UNSCORED, |score| score.0 as i16).to_le_bytes());
        }
        let length = u16::try_from(body.len()).context("the game is too long to store")?;
        Ok([&length.to_le_bytes()[..], &(!length).to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat())
    }

    /// Reads one of the bodies that [`bodies`] lists.
    pub fn from_body(body: &[u8]) -> Option<Self> {
        let (outcome, start, turns) = split(body)?;
        Some(Self { start: G::read(start, &G::Rules::default()).ok()?, turns: turns.collect(), outcome })
    }
}

fn split(body: &[u8]) -> Option<(Outcome, &str, impl Iterator<Item = Turn>)> {
    let (&[outcome, length], rest) = body.split_first_chunk()?;
    let (start, turns) = rest.split_at_checked(length.into())?;
    let turn = |&[a, b, c, d]: &[u8; 4]| Turn {
        code: MoveCode(u16::from_le_bytes([a, b])),
        score: Some(i16::from_le_bytes([c, d])).filter(|&score| score != UNSCORED).map(|score| Score(score.into())),
    };
    let outcome = *[Outcome::Loss, Outcome::Draw, Outcome::Win].get(usize::from(outcome))?;
    Some((outcome, str::from_utf8(start).ok()?, turns.as_chunks().0.iter().map(turn)))
}

/// What a file of games of `G` starts with.
pub fn header<G: Game>() -> Vec<u8> {
    let mut header = [&MAGIC[..], &VERSION.to_le_bytes(), G::NAME.as_bytes()].concat();
    header.resize(HEADER_BYTES, 0);
    header
}

fn body_length(frame: &[u8]) -> Option<usize> {
    let &[a, b, c, d] = frame.first_chunk()?;
    ([a, b] == [!c, !d]).then(|| u16::from_le_bytes([a, b]).into())
}

fn game_in(header: &[u8]) -> Result<String> {
    ensure!(header.len() == HEADER_BYTES && header.starts_with(MAGIC), "this is not a file of training games");
    ensure!(header[8..12] == VERSION.to_le_bytes(), "the file's format is newer than this program");
    Ok(String::from_utf8_lossy(&header[12..]).trim_end_matches('\0').to_owned())
}

/// The name of the game that a file holds games of.
pub fn game_of(path: &Path) -> Result<String> {
    let read = || game_in(LogReader::new(File::open(path)?, FRAMING)?.header());
    read().with_context(|| path.display().to_string())
}

/// Some of the bytes of a file.
pub fn read_block(path: &Path, block: &Range<u64>) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, vec![0; (block.end - block.start) as usize]);
    file.seek(SeekFrom::Start(block.start))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// The games of a block, still packed.
pub fn bodies(mut block: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (frame, after) = block.split_at_checked(FRAME_BYTES)?;
        let body;
        (body, block) = after.split_at_checked(body_length(frame)?)?;
        Some(body)
    })
}

/// Where the games of a file are.
#[derive(Debug)]
pub struct Corpus {
    /// The name of the game that was played.
    pub game: String,
    /// Runs of whole games, each of which is quick to read.
    pub blocks: Vec<Range<u64>>,
    /// How many scored positions there are.
    pub positions: u64,
}

impl Corpus {
    /// Goes through a file and checks every game in it. A last game that a kill cut short is left out.
    pub fn open(path: &Path) -> Result<Self> {
        let scan = || Self::scan(&mut LogReader::new(&File::open(path)?, FRAMING)?);
        scan().with_context(|| path.display().to_string())
    }

    fn scan(log: &mut LogReader<&File>) -> Result<Self> {
        let mut corpus = Self { game: game_in(log.header())?, blocks: Vec::new(), positions: 0 };
        for entry in log {
            let entry = entry?;
            let (frame, body) = entry.split_at(FRAME_BYTES);
            let is_sound = frame.ends_with(&crc32fast::hash(body).to_le_bytes());
            ensure!(is_sound, "the game at byte {} is damaged", corpus.end());
            corpus.add(body);
        }
        Ok(corpus)
    }

    fn add(&mut self, body: &[u8]) {
        let (start, length) = (self.end(), (FRAME_BYTES + body.len()) as u64);
        match self.blocks.last_mut().filter(|block| block.end - block.start < BLOCK_BYTES) {
            Some(block) => block.end += length,
            None => self.blocks.push(start..start + length),
        }
        self.positions += split(body).map_or(0, |(.., turns)| turns.filter(|turn| turn.score.is_some()).count() as u64);
    }

    fn end(&self) -> u64 {
        self.blocks.last().map_or(HEADER_BYTES as u64, |block| block.end)
    }

    /// Copies the games of the file at `path`, which is this corpus: as a file of their own if they `are_first`, and
    /// otherwise to follow others.
    pub fn copy(&self, path: &Path, to: &mut dyn Write, are_first: bool) -> io::Result<()> {
        let (mut file, start) = (File::open(path)?, if are_first { 0 } else { HEADER_BYTES as u64 });
        file.seek(SeekFrom::Start(start))?;
        io::copy(&mut file.take(self.end() - start), to).map(drop)
    }
}

/// A file of training games, open for adding more.
#[derive(Debug)]
pub struct CorpusWriter {
    log: AppendLog,
    /// How many scored positions the file holds.
    pub positions: u64,
}

impl CorpusWriter {
    /// Creates the file, or goes on after its last whole game.
    pub fn open<G: Game>(path: &Path) -> Result<Self> {
        let (log, positions) = AppendLog::open(path, FRAMING, &header::<G>(), Duration::ZERO, |log| {
            let corpus = Corpus::scan(log)?;
            ensure!(corpus.game == G::NAME, "the file holds games of {}, not {}", corpus.game, G::NAME);
            Ok(corpus.positions)
        })?;
        Ok(Self { log, positions })
    }

    /// Adds a game, in one write.
    pub fn append<G: Game>(&mut self, game: &ScoredGame<G>) -> Result<()> {
        self.log.append(&game.to_frame()?)?;
        self.positions += game.scored_positions();
        Ok(())
    }
}
