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

const SLOTS: usize = 1024;

/// The positions from the start of a game to the present one.
#[derive(Clone, Debug)]
pub struct KeyHistory {
    entries: Vec<KeyEntry>,
    /// How many entries fall in each slot. A position alone in its slot is new, which saves looking back.
    slot_counts: Box<[u32; SLOTS]>,
}

impl Default for KeyHistory {
    fn default() -> Self {
        Self { entries: Vec::new(), slot_counts: Box::new([0; SLOTS]) }
    }
}

impl KeyHistory {
    /// Steps on to `position`.
    #[inline]
    pub fn push(&mut self, position: &impl Game) {
        self.slot_counts[position.key().slot(SLOTS)] += 1;
        self.entries.push(KeyEntry { key: position.key(), in_check: position.in_check() });
    }

    /// Steps back.
    #[inline]
    pub fn pop(&mut self) {
        if let Some(entry) = self.entries.pop() {
            self.slot_counts[entry.key.slot(SLOTS)] -= 1;
        }
    }

    /// How the game ends if `position`, the last one pushed, is a repetition.
    ///
    /// The last `searched` plies are only being searched. One repetition inside them is enough, since whoever chose
    /// it can choose it again; positions that were really played must repeat as often as the rules say.
    #[inline]
    pub fn repetition<G: Game>(&self, position: &G, searched: Ply) -> Option<Ending> {
        if self.slot_counts[position.key().slot(SLOTS)] < 2 {
            return None;
        }
        let last = self.entries.len() - 1;
        debug_assert_eq!(self.entries[last].key, position.key());
        let (_, span) = (4..=position.reversible_plies().min(last))
            .step_by(2)
            .filter(|back| self.entries[last - back].key == position.key())
            .enumerate()
            .find(|&(nearer, back)| back < searched || nearer + 2 >= G::REPETITION.occurrences)?;
        let perpetual = G::REPETITION.perpetual_check_loses.then(|| self.perpetual_check(span));
        Some(perpetual.flatten().unwrap_or(Ending::draw(Reason::Repetition)))
    }

    fn perpetual_check(&self, span: Ply) -> Option<Ending> {
        let always_checked =
            |skip| self.entries.iter().rev().take(span).skip(skip).step_by(2).all(|entry| entry.in_check);
        if always_checked(0) {
            Some(Ending::win(Reason::PerpetualCheck))
        } else {
            always_checked(1).then_some(Ending::loss(Reason::PerpetualCheck))
        }
    }
}
