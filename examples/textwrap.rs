//! Three suites that test the `textwrap` crate through one struct. One finds a real bug, so it fails:
//!
//! ```text
//! cargo test --example textwrap
//! ```
//!
//! The first line of each later paragraph is wrapped as if it had the initial indent, and then gets
//! the subsequent one. So `"a\nfoo bar"`, at a width of 8 and indented by 4, has a line of 11 columns.

#![cfg_attr(not(test), allow(dead_code, unused_imports))]

use pairwise::{Domain, pairwise_test};
use textwrap::core::display_width;
use textwrap::wrap_algorithms::Penalties;
use textwrap::{LineEnding, Options, WordSeparator, WordSplitter, WrapAlgorithm};

#[derive(Domain, Debug)]
struct Layout {
    #[values(8, 12, 40)]
    width: usize,
    indent: Option<Indent>,
    break_words: bool,
    #[values(WordSeparator::AsciiSpace, WordSeparator::UnicodeBreakProperties)]
    separator: WordSeparator,
    hyphens: bool,
    algorithm: Algorithm,
    #[values(LineEnding::LF, LineEnding::CRLF)]
    ending: LineEnding,
}

#[derive(Domain, Debug)]
#[exclude(first == 0 && rest == 0)]
struct Indent {
    #[values(0, 4)]
    first: usize,
    #[values(0, 4)]
    rest: usize,
}

#[derive(Domain, Debug)]
enum Algorithm {
    FirstFit,
    Optimal {
        #[values(0, 1000)]
        line_penalty: usize,
        #[values(1, 4)]
        last_line_fraction: usize,
    },
}

#[derive(Domain, Debug)]
struct Text(
    #[values("", "a\nfoo bar", "a well-known fact", "größe 日本語 unbreakable")] &'static str,
);

impl Layout {
    fn options(&self) -> Options<'static> {
        let Indent { first, rest } = *self.indent.as_ref().unwrap_or(&Indent { first: 0, rest: 0 });
        let splitter =
            if self.hyphens { WordSplitter::HyphenSplitter } else { WordSplitter::NoHyphenation };
        let algorithm = match self.algorithm {
            Algorithm::FirstFit => WrapAlgorithm::FirstFit,
            Algorithm::Optimal { line_penalty, last_line_fraction } => {
                WrapAlgorithm::OptimalFit(Penalties {
                    nline_penalty: line_penalty,
                    short_last_line_fraction: last_line_fraction,
                    ..Penalties::new()
                })
            }
        };
        Options::new(self.width)
            .initial_indent(&"    "[..first])
            .subsequent_indent(&"    "[..rest])
            .break_words(self.break_words)
            .word_separator(self.separator)
            .word_splitter(splitter)
            .wrap_algorithm(algorithm)
            .line_ending(self.ending)
    }

    fn wrap(&self, text: &str) -> Vec<String> {
        let text = text.replace('\n', self.ending.as_str());
        textwrap::wrap(&text, self.options()).into_iter().map(String::from).collect()
    }
}

/// The optimal algorithm may let a line overflow, and so may a word that is not to be broken.
#[pairwise_test]
#[require(layout.break_words && layout.algorithm == Algorithm::FirstFit)]
#[strength(3, layout.width, layout.indent, text)]
fn fits(layout: Layout, Text(text): Text) {
    for line in layout.wrap(text) {
        assert!(display_width(&line) <= layout.width, "too wide: {line:?}");
    }
}

#[pairwise_test]
fn keeps_the_text(layout: Layout, Text(text): Text) {
    let letters = |text: &str| text.replace(char::is_whitespace, "");
    assert_eq!(letters(&layout.wrap(text).concat()), letters(text));
}

#[pairwise_test]
fn fills_as_it_wraps(layout: Layout, Text(text): Text) {
    let ending = layout.ending.as_str();
    let filled = textwrap::fill(&text.replace('\n', ending), layout.options());
    assert_eq!(filled, layout.wrap(text).join(ending));
}

fn main() {
    println!("This example is a set of test suites. Run it with `cargo test --example textwrap`.");
}
