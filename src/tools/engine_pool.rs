//! An engine for each of rayon's threads.

use anyhow::Result;
use parking_lot::{Mutex, MutexGuard};

use crate::engine::Engine;

/// Engines for work that is shared among rayon's threads.
pub struct EnginePool(Vec<Mutex<Box<dyn Engine>>>);

impl EnginePool {
    /// Starts as many engines as there are threads.
    pub fn new(mut start: impl FnMut() -> Result<Box<dyn Engine>>) -> Result<Self> {
        (0..rayon::current_num_threads()).map(|_| start().map(Mutex::new)).collect::<Result<_>>().map(Self)
    }

    /// This thread's engine, at the start of a new game, so that results do not depend on which thread finds them.
    pub fn fresh(&self) -> MutexGuard<'_, Box<dyn Engine>> {
        let mut engine = self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()].lock();
        engine.new_game();
        engine
    }
}
