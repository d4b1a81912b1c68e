//! Building books, writing them out as text, and widening them by search.

mod build;
mod dump;
mod filter;
pub mod lines;
mod widen;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use build::{Build, BuildTotals, is_written_in};
pub use dump::{Dump, dump};
pub use filter::Filter;
pub use widen::Widening;

use crate::book::{BookFormat, Bookable};
use crate::files::has_extension;

/// How much of a file tells whether it is a book.
const HEAD_BYTES: u64 = 4096;

/// Whether a file is a book for `G`, going by its name or else by how it starts.
pub fn is_book<G: Bookable>(path: &Path) -> bool {
    let mut head = Vec::new();
    has_extension(path, &[G::Format::EXTENSION])
        || (path.is_file()
            && File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_ok()
            && G::Format::recognises(&head))
}
