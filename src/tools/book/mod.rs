//! Building books, writing them out as text, and widening them by search.

mod build;
mod dump;
mod filter;
mod games;
pub mod lines;
mod widen;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use build::{Build, BuildTotals, is_written_in};
pub use dump::{Dump, dump};
pub use filter::Filter;
pub use widen::Widening;

use crate::book::{BookFormat, Bookable, Storage};
use crate::files::has_extension;

/// Whether a file is a book for `G`, going by its name or else by how it starts.
pub fn is_book<G: Bookable>(path: &Path) -> bool {
    has_extension(path, &[G::Format::EXTENSION])
        || has_extension(path, G::Format::READ_ONLY_EXTENSIONS)
        || starts_as_book::<G>(path)
}

/// The same, whatever its name.
pub fn starts_as_book<G: Bookable>(path: &Path) -> bool {
    let mut head = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(Storage::HEAD_BYTES).read_to_end(&mut head)).is_ok()
        && G::Format::recognises(&head)
}
