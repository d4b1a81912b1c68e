//! The positions a game has passed through, kept to find repetitions.

use super::{Ending, Game, Key, Ply, Reason};

/// A game's rule on repeated positions.
#[derive(Clone, Copy, Debug)]
pub struct Repetition {
    /// The game ends when a position stands for this many times.
    pub occurrences: usize,
    /// Whether a side that checked throughout loses, where otherwise it is a draw.
    pub perpetual_check_loses: bool,
}

#[derive(Clone, Copy, Debug)]
struct KeyEntry {
    key: Key,
    in_check: bool,
}

const CENSUS_SLOTS: usize = 1024;

/// The positions from the start of a game to the present one.
#[derive(Clone, Debug)]
pub struct KeyHistory {
    steps: Vec<KeyEntry>,
    /// How many steps fall in each slot. A position alone in its slot is new, which saves looking back.
    census: Box<[u32; CENSUS_SLOTS]>,
}

impl Default for KeyHistory {
    fn default() -> Self {
        Self { steps: Vec::new(), census: Box::new([0; CENSUS_SLOTS]) }
    }
}

impl KeyHistory {
    /// Steps on to `position`.
    #[inline]
    pub fn push(&mut self, position: &impl Game) {
        self.census[position.key().slot(CENSUS_SLOTS)] += 1;
        self.steps.push(KeyEntry { key: position.key(), in_check: position.in_check() });
    }

    /// Steps back.
    #[inline]
    pub fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.census[step.key.slot(CENSUS_SLOTS)] -= 1;
        }
    }

    /// How the game ends if `position`, the last one pushed, is a repetition.
    ///
    /// The last `searched` plies are only being searched. One repetition inside them is enough, since whoever chose
    /// it can choose it again; positions that were really played must repeat as often as the rules say.
    #[inline]
    pub fn repetition<G: Game>(&self, position: &G, searched: Ply) -> Option<Ending> {
        if self.census[position.key().slot(CENSUS_SLOTS)] < 2 {
            return None;
        }
        let last = self.steps.len() - 1;
        let (_, span) = (4..=position.reversible_plies().min(last))
            .step_by(2)
            .filter(|back| self.steps[last - back].key == position.key())
            .enumerate()
            .find(|&(nearer, back)| back < searched || nearer + 2 >= G::REPETITION.occurrences)?;
        let perpetual = G::REPETITION.perpetual_check_loses.then(|| self.perpetual_check(span));
        Some(perpetual.flatten().unwrap_or(Ending::draw(Reason::Repetition)))
    }

    fn perpetual_check(&self, span: Ply) -> Option<Ending> {
        let always_checked = |skip| self.steps.iter().rev().take(span).skip(skip).step_by(2).all(|step| step.in_check);
        if always_checked(0) {
            Some(Ending::win(Reason::PerpetualCheck))
        } else {
            always_checked(1).then_some(Ending::loss(Reason::PerpetualCheck))
        }
    }
}
