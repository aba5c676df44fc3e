//! A rule's condition: features joined with `!`, `&&`, `||` and parentheses.
//!
//! Names such as `io-util` and `c++20` are not Rust's, so no parser of Rust can read it.

use pairwise_core::Condition;

const MAX_DEPTH: usize = 64;

pub(super) enum Mistake<'a> {
    Unknown(&'a str),
    /// What was expected, and the text that stands in its place.
    Expected(&'static str, &'a str),
}

type Parsed<'a> = Result<Condition, Mistake<'a>>;

/// `feature` gives the condition under which a feature is on, if there is one of that name.
pub(super) fn parse<'a>(text: &'a str, feature: &dyn Fn(&str) -> Option<Condition>) -> Parsed<'a> {
    let mut parser = FeatureRuleParser { rest: text.trim(), feature };
    let condition = parser.either(0)?;
    if parser.rest.is_empty() {
        Ok(condition)
    } else {
        Err(Mistake::Expected("`&&` or `||`", parser.rest))
    }
}

struct FeatureRuleParser<'a, 'f> {
    rest: &'a str,
    feature: &'f dyn Fn(&str) -> Option<Condition>,
}

impl<'a> FeatureRuleParser<'a, '_> {
    fn eat(&mut self, sign: &str) -> bool {
        let rest = self.rest.strip_prefix(sign);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn either(&mut self, depth: usize) -> Parsed<'a> {
        let (mut branches, mut parts) = (Vec::new(), Vec::new());
        loop {
            parts.push(self.operand(depth)?);
            if !self.eat("&&") {
                branches.push(Condition::all(parts.drain(..)));
                if !self.eat("||") {
                    return Ok(Condition::any(branches));
                }
            }
        }
    }

    fn operand(&mut self, depth: usize) -> Parsed<'a> {
        if depth > MAX_DEPTH {
            return Err(Mistake::Expected("at most 64 levels of `(` and `!`", self.rest));
        }
        if self.eat("!") {
            return Ok(!self.operand(depth + 1)?);
        }
        if self.eat("(") {
            let inner = self.either(depth + 1)?;
            return if self.eat(")") {
                Ok(inner)
            } else {
                Err(Mistake::Expected("`)`", self.rest))
            };
        }
        let end = self.rest.find(|c: char| c.is_whitespace() || "!&|()=,".contains(c));
        let name = &self.rest[..end.unwrap_or(self.rest.len())];
        if name.is_empty() {
            return Err(Mistake::Expected("a feature", self.rest));
        }
        self.eat(name);
        (self.feature)(name).ok_or(Mistake::Unknown(name))
    }
}
