//! PICT's own command-line flags: `/o:3`, `-e:seeds.txt` and the rest.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::pict::Syntax;
use crate::problem::{Exit, Problem, Result, Warnings};
use crate::table::Format;

pub(crate) const HELP: &str = "\
PICT's flags, after `/` or `-`:
  /o:N, /o:max     Order of the combinations (default 2)
  /d:C             Separator of values: a character, `space` or `tab` (default ,)
  /a:C             Separator of aliases (default |)
  /n:C             Prefix of negative values (default ~)
  /e:FILE          Seed rows, which the plan starts with
  /r, /r:N         Another plan, from the clock or from N
  /c               Tell letter cases apart
  /s               Print statistics in place of the rows
  /f:text, /f:json PICT's output formats
  /p, /x, /v       Accepted; the plan is always complete";

#[derive(Debug, Default)]
pub(crate) struct Flags {
    pub(crate) syntax: Syntax,
    /// `usize::MAX` for `/o:max`.
    pub(crate) order: Option<usize>,
    pub(crate) seed_file: Option<PathBuf>,
    pub(crate) random_seed: Option<u64>,
    pub(crate) statistics: bool,
    pub(crate) format: Option<Format>,
}

/// Whether `argument` has the shape of a flag, which `/models/a.txt` has not.
pub(crate) fn is_flag(argument: &str) -> bool {
    matches!(argument.as_bytes(), [b'/' | b'-', _] | [b'/' | b'-', _, b':', ..])
}

impl Flags {
    pub(crate) fn parse(arguments: &[String], warnings: &mut Warnings) -> Result<Self> {
        let (mut flags, mut seen) = (Self::default(), Vec::new());
        for argument in arguments {
            let refuse = |why: &str, help: &str| {
                Problem::new(format!("`{argument}` {why}")).help(help).fail(Exit::Usage)
            };
            if !is_flag(argument) {
                return Err(refuse("is not an option", "see the options with `--help`"));
            }
            let letter = argument.as_bytes()[1].to_ascii_lowercase();
            if seen.contains(&letter) {
                return Err(refuse("repeats an option", "give each option once"));
            }
            seen.push(letter);
            let set = flags.set(letter, argument.get(3..), warnings);
            set.map_err(|help| refuse("is not understood", help))?;
        }
        Ok(flags)
    }

    /// `value` is what follows the colon. An error is the advice to give.
    fn set(
        &mut self,
        letter: u8,
        value: Option<&str>,
        warnings: &mut Warnings,
    ) -> std::result::Result<(), &'static str> {
        const SEPARATOR: &str = "give one character, `space` or `tab`, as in `/d:;`";
        match (letter, value) {
            (b'o', _) => {
                let order = value.and_then(|value| order(value, warnings));
                self.order = Some(order.ok_or("give a number from 1 up, as in `/o:3`, or `max`")?);
            }
            (b'd', _) => {
                self.syntax.value_separator = value.and_then(separator).ok_or(SEPARATOR)?
            }
            (b'a', _) => {
                self.syntax.alias_separator = value.and_then(separator).ok_or(SEPARATOR)?
            }
            (b'n', _) => {
                let prefix = value.and_then(|value| value.parse().ok());
                self.syntax.negative_prefix = prefix.ok_or("give one character, as in `/n:!`")?;
            }
            (b'e', None | Some("")) => return Err("name the file, as in `/e:seeds.txt`"),
            (b'e', Some(path)) => self.seed_file = Some(path.into()),
            (b'r', Some("")) => return Err("give a number, as in `/r:7`, or drop the colon"),
            (b'r', _) => {
                self.random_seed = Some(value.map_or_else(seed_from_clock, seed_from_text))
            }
            (b'f', Some(name)) if name.eq_ignore_ascii_case("text") => {
                self.format = Some(Format::Tsv)
            }
            (b'f', Some(name)) if name.eq_ignore_ascii_case("json") => {
                self.format = Some(Format::PictJson);
            }
            (b'f', _) => return Err("write `/f:text` or `/f:json`, or see `--format`"),
            (b'c', None) => self.syntax.case_sensitive = true,
            (b's', None) => self.statistics = true,
            (b'p' | b'v' | b'x', None) => {}
            (b'x', Some(tries)) if tries.parse::<u64>().is_ok() => {}
            (b'c' | b's' | b'p' | b'v', Some(_)) => return Err("this option takes no value"),
            _ => return Err("see the options with `--help`"),
        }
        Ok(())
    }
}

fn order(text: &str, warnings: &mut Warnings) -> Option<usize> {
    if text.eq_ignore_ascii_case("max") {
        return Some(usize::MAX);
    }
    let number = text.parse::<f64>().ok().filter(|number| (1.0..1e9).contains(number))?;
    // Up, so that the plan never covers less than was asked for.
    let order = number.ceil();
    if order != number {
        warnings.push(Problem::new(format!("the order {text} is not whole: using {order}")));
    }
    Some(order as usize)
}

fn separator(text: &str) -> Option<char> {
    match text.to_ascii_lowercase().as_str() {
        "space" => Some(' '),
        "tab" => Some('\t'),
        _ => text.parse().ok(),
    }
}

fn seed_from_clock() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64 % 1_000_000_000)
}

/// A number is itself. Other text, such as a commit's hash, gives a seed of its own.
fn seed_from_text(text: &str) -> u64 {
    let mix = |seed: u64, byte: u8| seed.wrapping_mul(257).wrapping_add(byte.into());
    text.parse().unwrap_or_else(|_| text.bytes().fold(0, mix))
}
