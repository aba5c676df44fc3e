//! Plans for models with sub-models, which limit how many distinct rows a group of parameters has.

mod pools;
mod units;

pub use pools::generate;
pub use units::{MAX_CHOICES, Unit, requirement};
