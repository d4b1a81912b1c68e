//! Files of training games, which `datagen` appends to and `train` reads. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::game::{Game, MoveCode, Notation, Outcome, Score};

const MAGIC: &[u8; 8] = b"MARIDGMS";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 28;
/// A game's length, the complement of its length, and its checksum.
const FRAME_BYTES: usize = 8;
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

    fn to_frame(&self) -> Result<Vec<u8>> {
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

    /// Reads one of the bodies that [`Corpus::games`] lists.
    pub fn from_body(body: &[u8]) -> Option<Self> {
        let (&[outcome, length], rest) = body.split_first_chunk()?;
        let (start, turns) = rest.split_at_checked(length.into())?;
        let turn = |&[a, b, c, d]: &[u8; 4]| Turn {
            code: MoveCode(u16::from_le_bytes([a, b])),
            score: Some(i16::from_le_bytes([c, d])).filter(|&score| score != UNSCORED).map(|score| Score(score.into())),
        };
        Some(Self {
            start: G::read(str::from_utf8(start).ok()?, &G::Rules::default()).ok()?,
            turns: turns.as_chunks().0.iter().map(turn).collect(),
            outcome: *[Outcome::Loss, Outcome::Draw, Outcome::Win].get(usize::from(outcome))?,
        })
    }
}

fn header(game: &str) -> Vec<u8> {
    let mut header = [&MAGIC[..], &VERSION.to_le_bytes(), game.as_bytes()].concat();
    header.resize(HEADER_BYTES, 0);
    header
}

/// A file of training games, in memory.
#[derive(Debug)]
pub struct Corpus {
    game: String,
    frames: Vec<u8>,
}

impl Corpus {
    /// Reads a file and checks every game in it. A last game that a kill cut short is left out.
    pub fn read(path: &Path) -> Result<Self> {
        let parse = || Self::parse(&File::open(path)?);
        parse().with_context(|| path.display().to_string())
    }

    fn parse(mut file: &File) -> Result<Self> {
        let mut bytes = Vec::new();
        file.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        ensure!(bytes.len() == HEADER_BYTES && bytes.starts_with(MAGIC), "this is not a file of training games");
        ensure!(bytes[8..12] == VERSION.to_le_bytes(), "the file's format is newer than this program");
        file.read_to_end(&mut bytes)?;
        let game = String::from_utf8_lossy(&bytes[12..HEADER_BYTES]).trim_end_matches('\0').to_owned();
        let mut rest = &bytes[HEADER_BYTES..];
        while let Some((&[a, b, c, d, ref checksum @ ..], after)) = rest.split_first_chunk::<FRAME_BYTES>() {
            let body = after.split_at_checked(u16::from_le_bytes([a, b]).into());
            if [a, b] != [!c, !d] || body.is_some_and(|(body, _)| crc32fast::hash(body).to_le_bytes() != *checksum) {
                bail!("the game at byte {} is damaged", bytes.len() - rest.len());
            }
            let Some((_, next)) = body else { break };
            rest = next;
        }
        bytes.truncate(bytes.len() - rest.len());
        bytes.drain(..HEADER_BYTES);
        Ok(Self { game, frames: bytes })
    }

    /// The name of the game that was played.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Writes the games: as a file of their own if they `are_first`, and otherwise to follow others.
    pub fn write(&self, file: &mut dyn Write, are_first: bool) -> std::io::Result<()> {
        file.write_all(&if are_first { header(&self.game) } else { Vec::new() })?;
        file.write_all(&self.frames)
    }

    /// The games, still packed.
    pub fn games(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = self.frames.as_slice();
        std::iter::from_fn(move || {
            let (&[a, b, ..], after) = rest.split_first_chunk::<FRAME_BYTES>()?;
            let body;
            (body, rest) = after.split_at_checked(u16::from_le_bytes([a, b]).into())?;
            Some(body)
        })
    }
}

/// A file of training games, open for adding more.
#[derive(Debug)]
pub struct CorpusWriter {
    file: File,
    /// How many scored positions the file holds.
    pub positions: u64,
}

impl CorpusWriter {
    /// Creates the file, or goes on after its last whole game.
    pub fn open<G: Game>(path: &Path) -> Result<Self> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock().context("another program is writing to the file")?;
        if file.metadata()?.len() == 0 {
            file.write_all(&header(G::NAME))?;
            file.rewind()?;
        }
        let corpus = Corpus::parse(&file)?;
        ensure!(corpus.game == G::NAME, "the file holds games of {}, not {}", corpus.game, G::NAME);
        file.set_len((HEADER_BYTES + corpus.frames.len()) as u64)?;
        file.seek(SeekFrom::End(0))?;
        let games = corpus.games().filter_map(ScoredGame::<G>::from_body);
        Ok(Self { file, positions: games.map(|game| game.scored_positions()).sum() })
    }

    /// Adds a game, in one write.
    pub fn append<G: Game>(&mut self, game: &ScoredGame<G>) -> Result<()> {
        self.file.write_all(&game.to_frame()?)?;
        self.positions += game.scored_positions();
        Ok(())
    }
}
