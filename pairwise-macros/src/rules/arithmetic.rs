//! One side of a comparison: a literal, an argument whose values are literals, or integer
//! arithmetic on those. Integers are exact, whatever the arguments' types.

use super::subject::Subjects;
use crate::error::{error, Result};
use crate::syntax::{peel, Kind, Literal, Token};

/// From the loosest binding to the tightest. `<` and `>` stand for the shifts.
const PRECEDENCE: [&[&str]; 6] =
    [&["|"], &["^"], &["&"], &["<", ">"], &["+", "-"], &["*", "/", "%"]];
const INTEGER_TYPES: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

pub(super) enum Term {
    Constant(Literal),
    Argument {
        parameter: usize,
        values: Vec<Literal>,
    },
    /// The operator's first character, and its operands.
    Operation(char, Box<[Term; 2]>),
}

impl Term {
    /// `purpose` names the comparison, for the error when a value is not a literal.
    pub(super) fn parse(tokens: &[Token], subjects: &Subjects, purpose: &str) -> Result<Term> {
        let tokens = peel(tokens);
        if let Some(literal) = Literal::parse(tokens) {
            return Ok(Term::Constant(literal));
        }
        let operand = |part: &[Token]| {
            let term = Term::parse(part, subjects, "arithmetic")?;
            match term.samples().iter().all(|sample| matches!(sample, Literal::Integer(_))) {
                true => Ok(term),
                false => Err(error(
                    part,
                    "arithmetic in a rule is for integers only: name the values that you mean",
                )),
            }
        };
        if let Some((left, operator, right)) = loosest_operator(tokens) {
            return Ok(Term::Operation(operator, Box::new([operand(left)?, operand(right)?])));
        }
        match tokens {
            [name] if name.kind == Kind::Word => {
                let subject = subjects.get(name)?;
                Ok(Term::Argument {
                    parameter: subject.parameter,
                    values: subject.literals(tokens, purpose)?,
                })
            }
            [minus, rest @ ..] if minus.is("-") && !rest.is_empty() => Ok(Term::Operation(
                '-',
                Box::new([Term::Constant(Literal::Integer(0)), operand(rest)?]),
            )),
            [_, .., cast, ty] if cast.is("as") && ty.is_any(&INTEGER_TYPES) => {
                Err(error(tokens, "integers in a rule are exact and have no type: remove the cast"))
            }
            _ => Err(error(
                tokens,
                "a rule is evaluated while compiling, so it cannot work this out: \
                 use arguments, literals and integer arithmetic",
            )),
        }
    }

    /// A literal of each kind that this may be.
    fn samples(&self) -> &[Literal] {
        match self {
            Term::Constant(literal) => std::slice::from_ref(literal),
            Term::Argument { values, .. } => values,
            Term::Operation(..) => &[Literal::Integer(0)],
        }
    }

    pub(super) fn is_comparable_with(&self, other: &Term) -> bool {
        let first = &self.samples()[0];
        self.samples().iter().chain(other.samples()).all(|sample| first.compare(sample).is_some())
    }

    pub(super) fn may_fail(&self) -> bool {
        matches!(self, Term::Operation(..))
    }

    pub(super) fn parameters(&self, found: &mut Vec<usize>) {
        match self {
            Term::Constant(_) => {}
            Term::Argument { parameter, .. } => found.push(*parameter),
            Term::Operation(_, operands) => {
                operands.iter().for_each(|operand| operand.parameters(found))
            }
        }
    }

    /// Its value when the parameters have the `chosen` values. `None` on division by zero or overflow.
    pub(super) fn value(&self, chosen: &[(usize, usize)]) -> Option<Literal> {
        let (operator, operands) = match self {
            Term::Constant(literal) => return Some(literal.clone()),
            Term::Argument { parameter, values } => {
                return chosen
                    .iter()
                    .find(|(p, _)| p == parameter)
                    .map(|&(_, v)| values[v].clone());
            }
            Term::Operation(operator, operands) => (operator, operands),
        };
        let (Literal::Integer(a), Literal::Integer(b)) =
            (operands[0].value(chosen)?, operands[1].value(chosen)?)
        else {
            return None;
        };
        let result = match operator {
            '+' => a.checked_add(b),
            '-' => a.checked_sub(b),
            '*' => a.checked_mul(b),
            '/' => a.checked_div(b),
            '%' => a.checked_rem(b),
            '<' => a.checked_mul(2i128.checked_pow(b.try_into().ok()?)?),
            '>' => a.checked_shr(b.try_into().ok()?),
            '&' => Some(a & b),
            '^' => Some(a ^ b),
            _ => Some(a | b),
        };
        result.map(Literal::Integer)
    }
}

/// Splits at the operator that is applied last.
fn loosest_operator(tokens: &[Token]) -> Option<(&[Token], char, &[Token])> {
    for operators in PRECEDENCE {
        for index in (1..tokens.len()).rev() {
            let token = &tokens[index];
            if !token.is_any(operators) || tokens[index - 1].kind == Kind::Punct {
                continue;
            }
            let is_shift = token.is_any(&["<", ">"]);
            let right = tokens
                .get(index + 1 + usize::from(is_shift)..)
                .filter(|right| !right.is_empty())?;
            if !is_shift || tokens[index + 1].is(&token.text) {
                return Some((&tokens[..index], token.text.chars().next()?, right));
            }
        }
    }
    None
}
