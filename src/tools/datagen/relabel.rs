//! Giving stored games another teacher's scores.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::Labeller;
use crate::endgame::Tabled;
use crate::files;
use crate::tools::corpus::{self, Corpus, ScoredGame};
use crate::tools::progress;

/// Writes the games of `inputs` to `out` with new scores, one labeller to a thread, and tells how many there are.
pub fn relabel<G: Tabled>(inputs: &[(PathBuf, Corpus)], out: &Path, labellers: &mut [Labeller<G>]) -> Result<u64> {
    let blocks: Vec<_> =
        inputs.iter().flat_map(|(path, corpus)| corpus.blocks.iter().map(move |block| (path, block))).collect();
    let (bar, mut positions) = (progress::bar(inputs.iter().map(|(_, corpus)| corpus.positions).sum(), "positions"), 0);
    files::save(out, |file| {
        file.write_all(&corpus::header::<G>())?;
        for blocks in blocks.chunks(labellers.len()) {
            let work = labellers.par_iter_mut().zip(blocks).map(|(labeller, &(path, block))| {
                relabel_block(&corpus::read_block(path, block)?, labeller).with_context(|| path.display().to_string())
            });
            let done = work.collect::<Result<Vec<_>>>().map_err(|error| io::Error::other(format!("{error:#}")))?;
            for game in done.iter().flatten() {
                file.write_all(&game.to_frame().map_err(io::Error::other)?)?;
                positions += game.scored_positions();
            }
            bar.set_position(positions);
        }
        Ok(())
    })?;
    Ok(positions)
}

fn relabel_block<G: Tabled>(block: &[u8], labeller: &mut Labeller<G>) -> Result<Vec<ScoredGame<G>>> {
    let relabel = |body| {
        let mut game = ScoredGame::from_body(body).context("a game cannot be read")?;
        labeller.label(&mut game).map(|()| game)
    };
    corpus::bodies(block).map(relabel).collect()
}
