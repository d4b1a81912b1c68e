//! Files of training data, read in blocks so that memory does not grow with them.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::game::{Game, Score};
use crate::nnue::Nnue;
use crate::nnue::data::{DataFormat, Example, VisitGame};
use crate::tools::corpus::{self, Corpus, ScoredGame};

/// Some games of one file.
#[derive(Debug)]
pub struct DataBlock<'a, G: Game> {
    path: &'a Path,
    bytes: Range<u64>,
    read: fn(&[u8], VisitGame<'_, G>) -> Result<()>,
}

impl<G: Game> DataBlock<'_, G> {
    pub fn bytes(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    pub fn visit(&self, visit: VisitGame<'_, G>) -> Result<()> {
        let mut read = || (self.read)(&corpus::read_block(self.path, &self.bytes)?, visit);
        read().with_context(|| format!("{}, from byte {}", self.path.display(), self.bytes.start))
    }
}

/// The public format that a file's name stands for. Marid's own files may have any name.
pub fn public_format<G: Nnue>(path: &Path) -> Option<DataFormat<G>> {
    let is_named = |format: &DataFormat<G>| files::has_extension(path, format.extensions);
    G::DATA_FORMATS.iter().copied().find(is_named).filter(|_| corpus::game_of(path).is_err())
}

/// The blocks of all the files.
pub fn index<G: Nnue>(paths: &[PathBuf]) -> Result<Vec<DataBlock<'_, G>>> {
    let mut blocks = Vec::new();
    for path in paths {
        let (ranges, read) = match public_format::<G>(path) {
            Some(format) => {
                let index = || (format.index)(&File::open(path)?);
                (index().with_context(|| path.display().to_string())?, format.read)
            }
            None => {
                let corpus = Corpus::open(path)?;
                ensure!(corpus.game == G::NAME, "the files are not all of one game");
                (corpus.blocks, read_own::<G> as _)
            }
        };
        blocks.extend(ranges.into_iter().map(|bytes| DataBlock { path, bytes, read }));
    }
    Ok(blocks)
}

fn read_own<G: Game>(block: &[u8], visit: VisitGame<'_, G>) -> Result<()> {
    let mut examples = Vec::new();
    for body in corpus::bodies(block) {
        let game = ScoredGame::<G>::from_body(body).context("a game cannot be read")?;
        // A later random move makes the result meaningless.
        let last_random = game.turns.iter().rposition(|turn| turn.score.is_none());
        let example = |(ply, (position, mv, score)): (usize, (G, G::Move, Option<Score>))| {
            let outcome = (Some(ply) > last_random).then(|| game.outcome.relative_to(position.mover()));
            Some(Example { position, best: Some(mv), score: score?, outcome })
        };
        examples.clear();
        examples.extend(game.replay().enumerate().filter_map(example));
        visit(crc32fast::hash(body), &examples);
    }
    Ok(())
}
