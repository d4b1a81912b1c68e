//! Annotating games.
