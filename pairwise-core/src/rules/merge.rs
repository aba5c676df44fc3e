//! Joins rules that differ in one place, which makes the solver's questions several times cheaper
//! when rules are long lists of forbidden combinations.

use crate::Condition;
use crate::collect::VecExt;
use crate::model::condition::Node;
use crate::sorting::first_equals;

/// Longer clauses seldom have a twin, and cost the most to look up.
const MAX_LEAVES: usize = 12;

/// "One of these parameters has one of these values", in parameter order.
type Leaves = Vec<(usize, u64)>;

/// Rules with the same meaning as `rule`. Where it has "A, or x in S" and "A, or x in T", they have
/// "A, or x in both S and T".
pub(crate) fn merged(rule: Condition) -> Vec<Condition> {
    let Node::All(parts) = rule.0 else { return vec![rule] };
    let (mut rules, mut clauses) = (Vec::new(), Vec::new());
    for part in parts {
        match leaves_of(&part) {
            Some(leaves) => clauses.push(leaves),
            None => rules.push(part),
        }
    }
    let longest = clauses.iter().map(Vec::len).max().unwrap_or(0);
    for place in (0..longest).rev() {
        let mut blanked = clauses.clone();
        for leaves in blanked.iter_mut().filter(|leaves| place < leaves.len()) {
            leaves[place].1 = 0;
        }
        let twins = first_equals(clauses.len(), &|a, b| blanked[a].cmp(&blanked[b]));
        for (index, &twin) in twins.iter().enumerate() {
            if twin < index && place < clauses[index].len() {
                clauses[twin][place].1 &= std::mem::take(&mut clauses[index])[place].1;
            }
        }
        clauses.keep_where(|leaves| !leaves.is_empty());
    }
    let leaf = |(parameter, word)| {
        Condition(Node::In { parameter, values: Box::new([word]), negated: false })
    };
    rules.push_all(clauses.into_iter().map(|leaves| Condition::any(leaves.into_iter().map(leaf))));
    rules
}

fn leaves_of(rule: &Condition) -> Option<Leaves> {
    let Node::Any(parts) = &rule.0 else { return None };
    let mut leaves = Leaves::new();
    for part in parts {
        match &part.0 {
            Node::In { parameter, values, negated: false }
                if values.len() == 1 && parts.len() <= MAX_LEAVES =>
            {
                leaves.insert(
                    leaves.partition_point(|leaf| leaf.0 < *parameter),
                    (*parameter, values[0]),
                );
            }
            _ => return None,
        }
    }
    (!leaves.is_empty()).then_some(leaves)
}
