//! One thread's hash table for evaluation results.

use crate::game::Key;
use crate::options::Size;

/// Remembers the last value computed for each slot.
#[derive(Debug)]
pub struct EvalCache<T> {
    slots: Vec<Option<(Key, T)>>,
}

impl<T: Copy> EvalCache<T> {
    /// A cache of about `size`, or of one slot if that much memory cannot be had.
    pub fn new(size: Size) -> Self {
        let wanted = (size.0 as usize / size_of::<Option<(Key, T)>>()).max(1);
        let mut slots = Vec::new();
        let length = if slots.try_reserve_exact(wanted).is_ok() { wanted } else { 1 };
        slots.resize(length, None);
        Self { slots }
    }

    /// The value for `key`, computed if it is not remembered.
    #[inline]
    pub fn get_or(&mut self, key: Key, compute: impl FnOnce() -> T) -> T {
        let slot = key.slot(self.slots.len());
        match self.slots[slot] {
            Some((known, value)) if known == key => value,
            _ => self.slots[slot].insert((key, compute())).1,
        }
    }
}
