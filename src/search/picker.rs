//! Move ordering, with staged generation: the TT move, good captures (by MVV and capture history, tested by SEE), the
//! killer, quiet moves by history and threats, and bad captures.

use std::collections::VecDeque;

use super::history::{Context, History};
use super::scored_moves::ScoredMoves;
use super::{Parameters, Tactics};
use crate::game::{Game, MoveClass, MoveCode};

/// A capture may lose a centipawn for this much of its ordering score, and still count as good.
const SEE_DIVISOR: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TtMove,
    GenerateTactical,
    GoodTactical,
    GenerateQuiet,
    Quiet,
    BadTactical,
}

/// Room for one node's moves. The search keeps these and lends them out, so that no node allocates or clears any.
#[derive(Debug)]
pub(super) struct MoveBuffer<G: Game> {
    waiting: ScoredMoves<G::Move>,
    losing: VecDeque<G::Move>,
}

pub(super) struct MovePicker<'a, G: Tactics> {
    position: &'a G,
    stage: Stage,
    tt_move: Option<G::Move>,
    killer: MoveCode,
    context: Context<G>,
    wants_quiets: bool,
    buffer: Box<MoveBuffer<G>>,
}

/// The buffers that no picker is using.
pub(super) type MoveBuffers<G> = Vec<Box<MoveBuffer<G>>>;

impl<'a, G: Tactics> MovePicker<'a, G> {
    #[inline]
    pub fn new(
        position: &'a G,
        tt_move: Option<G::Move>,
        killer: MoveCode,
        context: Context<G>,
        buffers: &mut MoveBuffers<G>,
    ) -> Self {
        let mut buffer = buffers
            .pop()
            .unwrap_or_else(|| Box::new(MoveBuffer { waiting: ScoredMoves::new(), losing: VecDeque::new() }));
        buffer.losing.clear();
        Self { position, stage: Stage::TtMove, tt_move, killer, context, wants_quiets: true, buffer }
    }

    /// Gives the buffer back.
    #[inline]
    pub fn finish(self, buffers: &mut MoveBuffers<G>) {
        buffers.push(self.buffer);
    }

    /// From now on only tactical moves come.
    #[inline]
    pub fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Whether the last move came after all the tactical ones that seem sound.
    #[inline]
    pub fn is_past_good_tactics(&self) -> bool {
        self.stage > Stage::GoodTactical
    }

    /// Each stage falls through to the next when it has nothing more.
    #[inline]
    pub fn next(&mut self, history: &History<G>, parameters: &Parameters) -> Option<G::Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateTactical;
            if let Some(mv) = self.tt_move.filter(|&mv| self.wants_quiets || self.position.is_tactical(mv)) {
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateTactical {
            self.generate_tactical(history, parameters.mvv_weight);
        }
        if self.stage == Stage::GoodTactical
            && let Some(mv) = self.take_good_tactical().or_else(|| self.take_killer())
        {
            return Some(mv);
        }
        if self.stage == Stage::GenerateQuiet && self.wants_quiets {
            self.generate_quiet(history, parameters);
        }
        if self.stage == Stage::Quiet
            && self.wants_quiets
            && let Some(mv) = self.take_quiet()
        {
            return Some(mv);
        }
        self.stage = Stage::BadTactical;
        self.buffer.losing.pop_front()
    }

    fn generate_tactical(&mut self, history: &History<G>, mvv_weight: i32) {
        let position = self.position;
        let rank = |mv| mvv_weight * position.gain(mv) + history.capture_history(position, mv);
        self.buffer.waiting.refill(|moves| position.generate(MoveClass::Tactical, |mv| moves.push(mv)), rank);
        self.stage = Stage::GoodTactical;
    }

    fn generate_quiet(&mut self, history: &History<G>, p: &Parameters) {
        let (position, context) = (self.position, &self.context);
        let (history, checks) = (history.quiet_history(position, context), position.check_test());
        let rank = |mv| {
            let is_sound_check = checks(mv) && position.see_at_least(mv, -p.check_bonus_margin);
            history(mv)
                + p.check_bonus * i32::from(is_sound_check)
                + p.escape_weight * position.escape(&context.attacks, mv)
        };
        self.buffer.waiting.refill(|moves| position.generate(MoveClass::Quiet, |mv| moves.push(mv)), rank);
        self.stage = Stage::Quiet;
    }

    #[inline]
    fn take_good_tactical(&mut self) -> Option<G::Move> {
        loop {
            let (mv, rank) = self.buffer.waiting.take_best()?;
            if Some(mv) == self.tt_move {
                continue;
            }
            if self.position.see_at_least(mv, -rank / SEE_DIVISOR) {
                return Some(mv);
            }
            self.buffer.losing.push_back(mv);
        }
    }

    #[inline]
    fn take_killer(&mut self) -> Option<G::Move> {
        self.stage = Stage::GenerateQuiet;
        let killer = self.wants_quiets.then(|| self.position.decode(self.killer))?;
        killer.filter(|&mv| Some(mv) != self.tt_move && !self.position.is_tactical(mv))
    }

    #[inline]
    fn take_quiet(&mut self) -> Option<G::Move> {
        loop {
            let (mv, _) = self.buffer.waiting.take_best()?;
            if Some(mv) != self.tt_move && G::encode(mv) != self.killer {
                return Some(mv);
            }
        }
    }
}
