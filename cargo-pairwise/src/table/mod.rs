//! Tables of rows: written as TSV, JSON or Markdown, and read as spreadsheets save them.

pub(crate) mod read;
mod write;

pub(crate) use self::write::{Format, Table};
