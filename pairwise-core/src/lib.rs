//! Covering arrays under constraints.
