//! Problems, symmetry and diagrams.
