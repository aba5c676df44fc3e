//! Tests that cover every pair of values in few cases.
