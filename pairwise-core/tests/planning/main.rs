//! The checker, the generators and the measures, against brute force and published values.

mod brute_force;
mod properties;
