//! The search for causes, against simulated bodies and brute force.

mod budgets;
mod forms;
mod random;
mod state;
mod world;
