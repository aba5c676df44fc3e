//! The user's command, with a gap for each `{Name}`.

use std::collections::HashSet;
use std::process::Command;

use pairwise_core::Row;

use crate::pict::Parameters;
use crate::problem::{Exit, Problem, Result};
use crate::text::shell_line;

enum Piece<'a> {
    Text(&'a str),
    Value(usize),
}

pub(super) struct Template<'a> {
    parameters: &'a Parameters<'a>,
    variables: Vec<(&'a str, Vec<Piece<'a>>)>,
    words: Vec<Vec<Piece<'a>>>,
}

impl<'a> Template<'a> {
    pub(super) fn parse(
        words: &'a [String],
        variables: &'a [(String, String)],
        parameters: &'a Parameters<'a>,
    ) -> Result<Self> {
        let variable =
            |(name, value): &'a (String, String)| Ok((&**name, pieces(value, parameters)?));
        Ok(Self {
            parameters,
            variables: variables.iter().map(variable).collect::<Result<_>>()?,
            words: words.iter().map(|word| pieces(word, parameters)).collect::<Result<_>>()?,
        })
    }

    /// The names of the parameters that the command never sees.
    pub(super) fn unused(&self) -> Vec<&'a str> {
        let mut names: Vec<_> = self.parameters.list.iter().map(|each| Some(each.name)).collect();
        for piece in self.words.iter().chain(self.variables.iter().map(|each| &each.1)).flatten() {
            if let Piece::Value(parameter) = piece {
                names[*parameter] = None;
            }
        }
        names.into_iter().flatten().collect()
    }

    /// Fails unless each row has a program that exists.
    pub(super) fn check_programs(&self, rows: &[Row]) -> Result<()> {
        let mut seen = HashSet::new();
        for row in rows {
            let Some(program) = self.words(row).into_iter().next() else {
                let problem = Problem::new("in some rows, the whole command comes out empty");
                return Err(problem.help("start it with a program's name").fail(Exit::Usage));
            };
            let own_path = self.variables(row).into_iter().rfind(|(name, _)| *name == "PATH");
            let path = own_path.map(|(_, path)| path.into()).or_else(|| std::env::var_os("PATH"));
            if seen.insert((program.clone(), path.clone()))
                && which::which_in(&program, path, std::env::current_dir()?).is_err()
            {
                return Err(Problem::new(format!("there is no program `{program}` to run"))
                    .help("no shell reads the command: give its words apart, and variables with `--env`")
                    .fail(Exit::Usage));
            }
        }
        Ok(())
    }

    pub(super) fn command(&self, row: &[usize]) -> Command {
        let mut words = self.words(row).into_iter();
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).envs(self.variables(row));
        command
    }

    /// The same command for a shell.
    pub(super) fn line(&self, row: &[usize]) -> String {
        let variables = self.variables(row).into_iter();
        let settings = variables.map(|(name, value)| format!("{name}={} ", shell_line(&[value])));
        settings.collect::<String>() + &shell_line(&self.words(row))
    }

    fn words(&self, row: &[usize]) -> Vec<String> {
        // An argument that was typed empty has no pieces, and stays.
        let word = |pieces: &Vec<Piece<'_>>| {
            Some(self.fill(pieces, row)).filter(|word| !word.is_empty() || pieces.is_empty())
        };
        self.words.iter().filter_map(word).collect()
    }

    fn variables(&self, row: &[usize]) -> Vec<(&'a str, String)> {
        self.variables.iter().map(|(name, pieces)| (*name, self.fill(pieces, row))).collect()
    }

    fn fill(&self, pieces: &[Piece<'_>], row: &[usize]) -> String {
        let text = |piece: &Piece<'_>| match *piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Value(at) => self.parameters.list[at].values[row[at]].names[0].to_owned(),
        };
        pieces.iter().map(text).collect()
    }
}

/// Braces around anything that could not be a name, as in JSON or a script, are just text.
fn pieces<'a>(word: &'a str, parameters: &Parameters<'_>) -> Result<Vec<Piece<'a>>> {
    let is_name = |text: &str| {
        let is_plain = |c: char| c.is_alphanumeric() || "_-. ".contains(c);
        let name = text.strip_prefix('$').unwrap_or(text);
        parameters.find(text).is_some()
            || (name.starts_with(char::is_alphabetic)
                && !name.ends_with(' ')
                && name.chars().all(is_plain))
    };
    let (mut pieces, mut rest) = (Vec::new(), word);
    while let Some(close) = rest.find('}') {
        let (head, tail) = rest.split_at(close + 1);
        rest = tail;
        let gap = head[..close].rsplit_once('{').filter(|(_, name)| is_name(name));
        let Some((before, name)) = gap else {
            pieces.push(Piece::Text(head));
            continue;
        };
        if let Some((text, after)) = before.strip_suffix('{').zip(tail.strip_prefix('}')) {
            pieces.extend([Piece::Text(text), Piece::Text(&head[before.len()..])]);
            rest = after;
            continue;
        }
        let parameter = parameters.find(name).ok_or_else(|| {
            Problem::new(format!(
                "the command has `{{{name}}}`, but the model has no such parameter"
            ))
            .suggest(
                parameters.nearest(name),
                &format!("for the braces themselves, write `{{{{{name}}}}}`"),
            )
            .fail(Exit::Usage)
        })?;
        pieces.extend([Piece::Text(before), Piece::Value(parameter)]);
    }
    pieces.extend((!rest.is_empty()).then_some(Piece::Text(rest)));
    Ok(pieces)
}
