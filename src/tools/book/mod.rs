//! Building books.
