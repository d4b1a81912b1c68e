//! Large tables: getting the memory without risking the process, and reaching it fast.
#![allow(unsafe_code, reason = "huge pages and prefetching pay; see docs/performance.md")]

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;
use memmap2::MmapMut;

/// Asking the system how much is free takes longer than a table this small is worth.
const ALWAYS_AFFORDABLE: u64 = 128 << 20;
/// Linux gives huge pages only to whole, aligned stretches of this size, and aligns only mappings of a multiple of it.
const HUGE_PAGE: usize = 2 << 20;

/// Memory that was asked for and cannot be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} MB of memory cannot be had", .0.div_ceil(1 << 20))]
pub struct OutOfMemory(pub u64);

/// Refuses more than is free now. A system that overcommits would grant it, and kill the process when it is used.
pub fn ensure_available(bytes: u64) -> Result<(), OutOfMemory> {
    if bytes <= ALWAYS_AFFORDABLE {
        return Ok(());
    }
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let allowed = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    let is_unknown = system.total_memory() == 0;
    if is_unknown || bytes <= system.available_memory().min(allowed) { Ok(()) } else { Err(OutOfMemory(bytes)) }
}

/// A slice of zeroed `T`, in pages of its own: huge ones where the system offers them.
#[derive(Debug)]
pub struct Zeroed<T> {
    /// Never read through this handle, so that `T` may be atomics that threads write to.
    map: memmap2::MmapRaw,
    /// How many items there are. They fit in the mapping.
    count: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> Zeroed<T> {
    /// As many items as fit in `bytes`.
    pub fn new(bytes: u64) -> Result<Self, OutOfMemory> {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= 4096) };
        ensure_available(bytes)?;
        let length = usize::try_from(bytes).map_err(|_| OutOfMemory(bytes))?;
        let padded = length.checked_next_multiple_of(HUGE_PAGE).filter(|_| length >= HUGE_PAGE / 4);
        let map = MmapMut::map_anon(padded.unwrap_or(length)).map_err(|_| OutOfMemory(bytes))?;
        // Only advice: without huge pages the table is slower, and that is all.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map: map.into(), count: length / size_of::<T>(), items: PhantomData })
    }

    /// A table of a few megabytes at most. Where even those cannot be had, the process ends as it would for a `Vec`.
    pub fn small(count: usize) -> Self {
        Self::new((count * size_of::<T>()) as u64).unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>()))
    }
}

impl<T: Zeroable> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is private, writable and page-aligned, and lives as long as `self`. It starts as zeros,
        // which are a valid `T`, and changes only through the slices made here.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.count) }
    }
}

impl<T: Zeroable> DerefMut for Zeroed<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the exclusive borrow of `self` rules out any other slice.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.count) }
    }
}

/// Starts fetching `item` into the cache.
#[inline]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch has no effect but on timing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
