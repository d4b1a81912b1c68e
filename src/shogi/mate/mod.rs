//! Mating.
