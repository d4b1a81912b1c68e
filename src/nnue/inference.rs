//! Evaluating with a network of any architecture, on the best instructions that the CPU has.

use std::fmt::Debug;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use crate::game::{Game, Score};

/// A kind of network.
pub trait Architecture<G>: Debug + Send + Sync + 'static {
    /// What one thread keeps from position to position.
    type Accumulators: Debug + Default + Send;

    /// The score for the mover. It must be inlined, to be compiled for each instruction set.
    fn forward<S: Simd>(&self, simd: S, accumulators: &mut Self::Accumulators, position: &G) -> Score;
}

/// A network with one thread's accumulators.
pub trait Inference<G>: Debug + Send {
    /// The network's score for the mover.
    fn evaluate(&mut self, position: &G) -> Score;
}

/// A loaded network, whatever its architecture.
pub type SharedNetwork<G> = Arc<dyn AnyNetwork<G>>;

/// What is left of an [`Architecture`] when its type is not known.
pub trait AnyNetwork<G>: Debug + Send + Sync {
    /// Readies it for one thread, which is to use the given instructions.
    fn inference(self: Arc<Self>, level: Level) -> Box<dyn Inference<G>>;
}

impl<G: Game, A: Architecture<G>> AnyNetwork<G> for A {
    fn inference(self: Arc<Self>, level: Level) -> Box<dyn Inference<G>> {
        Box::new(PerThread { network: self, accumulators: A::Accumulators::default(), level })
    }
}

#[derive(Debug)]
struct PerThread<G, A: Architecture<G>> {
    network: Arc<A>,
    accumulators: A::Accumulators,
    level: Level,
}

impl<G: Game, A: Architecture<G>> Inference<G> for PerThread<G, A> {
    fn evaluate(&mut self, position: &G) -> Score {
        dispatch!(self.level, simd => self.network.forward(simd, &mut self.accumulators, position))
    }
}
