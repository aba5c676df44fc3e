//! How a step of the search can end it.

use crate::Error;
use crate::explore::request::Stop;

/// A step that may end the search.
pub(super) type Step<T> = Result<T, Halt>;

pub(super) enum Halt {
    Stop(Stop),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Error(error)
    }
}
