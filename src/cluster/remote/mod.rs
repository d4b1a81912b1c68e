//! Another engine.
