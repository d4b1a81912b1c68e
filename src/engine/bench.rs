//! A fixed amount of searching. Its node count identifies the engine's play, and its time measures the machine.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Engine, Limits, Request};
use crate::game::Setup;

/// One position in this many of the bench's game is searched.
const STRIDE: usize = 3;
const PLIES: usize = 96;
const PLAYING_NODES: u64 = 3000;

/// The nodes searched, and how long that took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    /// The nodes.
    pub nodes: u64,
    /// The time.
    pub time: Duration,
}

/// Has the engine play a quick game against itself, and searches positions from all its stages to `depth`.
pub fn run(engine: &mut dyn Engine, depth: i32) -> Result<Workload> {
    engine.prepare();
    let (mut setup, mut workload, started) = (Setup::default(), Workload::default(), Instant::now());
    for ply in 0..PLIES {
        let quick = Limits { nodes: Some(PLAYING_NODES), ..Limits::default() };
        let limits = if ply % STRIDE == 0 { Limits { depth: Some(depth), ..Limits::default() } } else { quick };
        let answer = engine.think(Request { setup: setup.clone(), limits, ..Request::default() })?;
        let Some(info) = answer.info else { break };
        workload.nodes += info.nodes;
        setup.moves.push(info.moves.into_iter().next().context("the engine gave no move")?);
    }
    Ok(Workload { time: started.elapsed(), ..workload })
}
