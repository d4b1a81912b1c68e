//! Solving mate problems.
