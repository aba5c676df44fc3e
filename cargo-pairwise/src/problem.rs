//! Errors and warnings: what went wrong, where, what to do, and the exit status.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use pairwise_report::text::plain;

/// Exit statuses. From 2 up they are PICT's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exit {
    Success = 0,
    /// The command ran, and its answer is no: coverage is short, or there is nothing to show.
    Unmet = 1,
    Generation = 2,
    Usage = 3,
    Model = 4,
    Rules = 5,
    Table = 6,
}

/// A spot in a file, with enough of its line to show it.
#[derive(Debug)]
pub(crate) struct Place {
    pub(crate) path: String,
    pub(crate) line: usize,
    pub(crate) excerpt: String,
    pub(crate) marked: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) message: String,
    pub(crate) places: Vec<Place>,
    pub(crate) help: Option<String>,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), places: Vec::new(), help: None }
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Names `nearest` as what was meant or, without one, gives the general advice.
    pub(crate) fn suggest(self, nearest: Option<&str>, otherwise: &str) -> Self {
        match nearest {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self.help(otherwise),
        }
    }

    pub(crate) fn fail(self, exit: Exit) -> Failure {
        Failure::Problem(exit, Box::new(self))
    }

    /// Prints it as a warning, now.
    pub(crate) fn warn(&self) {
        tell(&self.render(Level::WARNING, &renderer()));
    }

    fn render(&self, level: Level<'_>, renderer: &Renderer) -> String {
        let mut group = Group::with_title(level.primary_title(plain(&self.message)));
        for place in &self.places {
            let mark = AnnotationKind::Primary.span(place.marked.clone());
            let snippet = Snippet::source(&place.excerpt).line_start(place.line);
            group = group.element(snippet.path(plain(&place.path)).annotation(mark));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(plain(help)));
        }
        renderer.render(&[group])
    }
}

/// Why a command stopped.
#[derive(Debug)]
pub(crate) enum Failure {
    Problem(Exit, Box<Problem>),
    Output(io::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Failure {
    /// Tells the user, and gives the status to exit with.
    pub(crate) fn announce(self) -> Exit {
        match self {
            Self::Output(error) => Problem::new(format!("cannot write the output: {error}"))
                .fail(Exit::Generation)
                .announce(),
            Self::Problem(exit, problem) => {
                tell(&problem.render(Level::ERROR, &renderer()));
                exit
            }
        }
    }
}

/// Warnings that have not been printed yet.
#[derive(Default)]
pub(crate) struct Warnings {
    kept: Vec<Problem>,
    left_out: usize,
}

impl Warnings {
    /// Later ones take one line each.
    const IN_FULL: usize = 10;
    /// Later ones are only counted.
    const KEPT: usize = 10_000;

    pub(crate) fn push(&mut self, warning: Problem) {
        if self.kept.len() < Self::KEPT {
            self.kept.push(warning);
        } else {
            self.left_out += 1;
        }
    }

    /// Whether the next one's help will be shown, and so is worth a search.
    pub(crate) fn shows_help(&self) -> bool {
        self.kept.len() < Self::IN_FULL
    }

    pub(crate) fn print(&mut self) {
        let Self { kept, left_out } = std::mem::take(self);
        for (index, warning) in kept.iter().enumerate() {
            let renderer = renderer().short_message(index >= Self::IN_FULL);
            tell(&warning.render(Level::WARNING, &renderer));
        }
        if left_out > 0 {
            tell(&format!("and {left_out} more warnings"));
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub(crate) fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn renderer() -> Renderer {
    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    if coloured { Renderer::styled() } else { Renderer::plain() }
}
