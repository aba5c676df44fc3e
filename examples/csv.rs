//! Writes a record with the `csv` crate and reads it back. This finds a real bug, so it fails:
//!
//! ```text
//! cargo test --example csv
//! ```
//!
//! With `double_quote = false` the writer escapes quotes with a backslash but does not escape the
//! backslash itself, so `C:\dir` comes back as `C:dir`.

#![cfg_attr(not(test), allow(dead_code, unused_imports))]

use csv::{QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use pairwise::pairwise_test;

#[pairwise_test]
fn roundtrip(
    #[values(b',', b';', b'\t')] delimiter: u8,
    #[values(QuoteStyle::Always, QuoteStyle::Necessary, QuoteStyle::NonNumeric)] style: QuoteStyle,
    #[values(Terminator::CRLF, Terminator::Any(b'\n'), Terminator::Any(b'|'))]
    terminator: Terminator,
    double_quote: bool,
    #[values(None, Some(b'#'))] comment: Option<u8>,
    #[values("plain", "", "a,b;c", "say \"hi\"", "two\nlines", "#1", "42", "C:\\dir")] field: &str,
) -> Result<(), Box<dyn std::error::Error>> {
    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(style)
        .terminator(terminator)
        .double_quote(double_quote)
        .escape(b'\\')
        .comment(comment)
        .from_writer(Vec::new());
    writer.write_record([field, "end"])?;
    let bytes = writer.into_inner()?;

    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .delimiter(delimiter)
        .terminator(terminator)
        .double_quote(double_quote)
        .escape((!double_quote).then_some(b'\\'))
        .comment(comment)
        .from_reader(&bytes[..]);
    let record = reader.records().next().ok_or("no record")??;
    assert_eq!(record, vec![field, "end"]);
    Ok(())
}

fn main() {
    println!("This example is a test suite. Run it with `cargo test --example csv`.");
}
