//! The search for causes, against simulated bodies and brute force.

mod budgets;
mod forms;
mod random;
mod state;
#[cfg(feature = "switches")]
mod switches;
mod world;
