//! What a network's file loses: the exact weights, and the optimiser's state. `docs/formats.md` gives the layout.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::model::Model;
use crate::files;
use crate::nnue::{Nnue, file};

const MAGIC: &[u8; 8] = b"MARIDCKP";
const VERSION: u32 = 1;

/// Where the checkpoint of a network is.
pub fn checkpoint_path(network: &Path) -> PathBuf {
    network.with_added_extension("checkpoint")
}

/// Writes the network and its checkpoint, and returns the network's bytes.
pub fn save<G: Nnue>(model: &mut Model, path: &Path) -> Result<Vec<u8>> {
    let network = model.to_network::<G>()?;
    files::save(path, |file| file.write_all(&network))?;
    // A device has no folder for another file.
    if path.is_file() {
        files::save(&checkpoint_path(path), |file| {
            let mut body = model.adam.steps.to_le_bytes().to_vec();
            model.state_mut().for_each(|values| body.extend(values.iter().flat_map(|value| value.to_le_bytes())));
            let words = [VERSION, crc32fast::hash(&network), crc32fast::hash(&body)].map(u32::to_le_bytes);
            [MAGIC, words.as_flattened(), &body].into_iter().try_for_each(|bytes| file.write_all(bytes))
        })?;
    }
    Ok(network)
}

/// Reads a network, and its checkpoint if that was written with it.
pub fn load<G: Nnue>(path: &Path) -> Result<Model> {
    let read = || {
        file::load(path).map_err(anyhow::Error::from).and_then(|bytes| Ok((Model::from_network::<G>(&bytes)?, bytes)))
    };
    let (mut model, network) = read().with_context(|| path.display().to_string())?;
    let path = checkpoint_path(path);
    match File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        file => file.map_err(Into::into).and_then(|file| restore(&mut model, &network, BufReader::new(file))),
    }
    .with_context(|| path.display().to_string())?;
    Ok(model)
}

fn restore(model: &mut Model, network: &[u8], mut file: impl Read) -> Result<()> {
    let mut header = [[0; 4]; 5];
    file.read_exact(header.as_flattened_mut())?;
    let [_, _, version, of_network, checksum] = header.map(u32::from_le_bytes);
    ensure!(header.as_flattened().starts_with(MAGIC), "this is not a checkpoint");
    ensure!(version == VERSION, "the file's format is newer than this program");
    if of_network != crc32fast::hash(network) {
        return Ok(());
    }
    let mut body = vec![[0; 4]; 1 + model.state_mut().map(|values| values.len()).sum::<usize>()];
    let is_whole = file.read_exact(body.as_flattened_mut()).is_ok() && crc32fast::hash(body.as_flattened()) == checksum;
    ensure!(is_whole, "the checkpoint is damaged; without it, training goes on from the network alone");
    model.adam.steps = i32::from_le_bytes(body[0]);
    model.state_mut().flatten().zip(&body[1..]).for_each(|(value, &bytes)| *value = f32::from_le_bytes(bytes));
    Ok(())
}
