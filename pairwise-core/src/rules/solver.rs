//! Mends a row until it obeys the rules, or proves that no row can.
//!
//! Generators ask millions of small questions: "may this cell of a good row take that value?" So the
//! solver starts from the good row and looks only at the rules that a change can break. Each broken
//! rule yields a clause, which forces or suggests another change. A dead end teaches it a new clause,
//! as in a SAT solver. A general SAT crate would assign every variable for each question, and would
//! add to every user's cold build.

use super::clause::BitClause;
use super::rule::{Rule, Threat};
use crate::collect::{IteratorExt, VecExt};
use crate::model::FREE;
use crate::model::condition::{Node, contains};
use crate::{Condition, Error, Model};

/// What a question's dead ends may add up to before its work counts as hard.
const EASY_CONFLICTS: usize = 16 * LONG_CONFLICT;
/// A dead end counts as 1 if it teaches a clause this short. That happens for each member of a
/// group of alternatives that is tried in vain, and is no sign of a puzzle.
const SHORT_CLAUSE: usize = 3;
const LONG_CONFLICT: usize = 64;
/// The most work, in rules looked at, for one hard question. All of them together get that and
/// some more for each rule: a large model has many questions, and some of them are a little hard.
const MAX_HARD_WORK: u64 = 100_000_000;
const HARD_WORK_A_RULE: u64 = 50_000;
/// The most entries in `threatened`.
const MAX_THREATS: usize = 30_000_000;
/// Learned clauses are all forgotten once there are this many.
const MAX_LEARNED: usize = 2_000;
/// How many broken rules are compared to find the one with the fewest ways out.
const MAX_COMPARED: usize = 100;

/// A narrowing of one parameter's domain.
struct Step {
    parameter: usize,
    /// Where its clause begins in `reasons`, which has none for a guess.
    reason: usize,
}

pub(crate) struct Solver {
    /// The model's rules, split at each "and", then the learned ones.
    rules: Vec<Rule>,
    pub(crate) given: usize,
    sizes: Box<[usize]>,
    /// For each parameter and value, the given rules that a change to it can break.
    threatened: Box<[Box<[Vec<Threat>]>]>,
    /// For each parameter, the learned rules that name it.
    learned: Box<[Vec<Threat>]>,
    /// Whether a rule names the parameter.
    pub(crate) constrained: Box<[bool]>,
    /// The values still open, in the clause's layout. Between questions: the valid values.
    domain: Box<[u64]>,
    /// When each parameter was last in a dead end. Guesses go to the latest.
    activity: Box<[u64]>,
    clause: BitClause,
    /// Rules that may be broken, and those that were found to have several ways out. All others
    /// are obeyed.
    suspects: Vec<usize>,
    undecided: Vec<usize>,
    is_suspect: Vec<bool>,
    /// Parameters that the current question sets.
    pinned: Box<[bool]>,
    trail: Vec<Step>,
    earlier_domains: Vec<u64>,
    reasons: Vec<(usize, u64)>,
    /// Each cell that the last question changed, with the value that it had.
    pub(crate) changed: Vec<(usize, usize)>,
    /// Rules looked at so far.
    pub(crate) work: u64,
    hard_work: u64,
}

impl Solver {
    pub(crate) fn new(model: &Model, rules: &[Condition]) -> Result<Self, Error> {
        let sizes = model.sizes();
        let clause = BitClause::new(&sizes);
        let mut domain: Box<[u64]> = clause.bits.clone();
        for (parameter, values) in model.parameters.iter().enumerate() {
            for (index, value) in values.iter().enumerate() {
                domain[clause.first_word[parameter] + index / 64] |=
                    u64::from(!value.invalid) << (index % 64);
            }
        }
        let mut split = Vec::new();
        for rule in rules {
            match &rule.0 {
                Node::All(parts) => split.push_all(parts),
                _ => split.push(rule),
            }
        }
        let mut solver = Self {
            rules: Vec::new(),
            given: split.len(),
            threatened: sizes.iter().map_to_vec(|&size| vec![Vec::new(); size].into()).into(),
            learned: vec![Vec::new(); sizes.len()].into(),
            constrained: vec![false; sizes.len()].into(),
            domain,
            activity: vec![0; sizes.len()].into(),
            clause,
            suspects: Vec::new(),
            undecided: Vec::new(),
            is_suspect: vec![false; split.len() + MAX_LEARNED],
            pinned: vec![false; sizes.len()].into(),
            trail: Vec::new(),
            earlier_domains: Vec::new(),
            reasons: Vec::new(),
            changed: Vec::new(),
            work: 0,
            hard_work: 0,
            sizes: sizes.into(),
        };
        let mut threats = 0;
        for (index, rule) in split.iter().enumerate() {
            solver.rules.push(Rule::new(rule, &solver.sizes));
            threats += solver.watch(rule, index);
            if threats > MAX_THREATS {
                return Err(Error::TooHard);
            }
        }
        Ok(solver)
    }

    /// Lists `rule` under each value that makes a leaf of `condition` false, and counts those.
    fn watch(&mut self, condition: &Condition, rule: usize) -> usize {
        match &condition.0 {
            Node::In { parameter, values, negated } => {
                self.constrained[*parameter] = true;
                let threat = Threat::new(&self.rules[rule], rule, &|other| other != *parameter);
                let mut added = 0;
                for (value, rules) in self.threatened[*parameter].iter_mut().enumerate() {
                    let is_listed = rules.last().is_some_and(|last| last.rule == threat.rule);
                    if contains(values, value) == *negated && !is_listed {
                        rules.push(threat);
                        added += 1;
                    }
                }
                added
            }
            Node::All(parts) | Node::Any(parts) => {
                parts.iter().map(|part| self.watch(part, rule)).sum()
            }
        }
    }

    pub(crate) fn has_rules(&self) -> bool {
        self.given > 0
    }

    /// Whether a whole row obeys the rules.
    pub(crate) fn accepts(&self, row: &[usize]) -> bool {
        self.rules[..self.given].iter().all(|rule| rule.eval(row))
    }

    /// Whether `row`, which obeys the rules, still would with this one cell changed.
    pub(crate) fn accepts_change(
        &mut self,
        row: &mut [usize],
        parameter: usize,
        value: usize,
    ) -> bool {
        if !self.constrained[parameter] {
            return true;
        }
        let (rules, threatened): (&[Rule], &mut [Threat]) =
            (&self.rules, &mut self.threatened[parameter][value]);
        let before = row[parameter];
        row[parameter] = value;
        let mut obeyed = 0;
        while obeyed < threatened.len() && !threatened[obeyed].is_real(rules, row) {
            obeyed += 1;
        }
        row[parameter] = before;
        self.work += obeyed as u64;
        obeyed == threatened.len()
    }

    /// Gives any `row` the cells of `fixed` that are not free, and makes it obey the rules.
    pub(crate) fn solve(&mut self, fixed: &[usize], row: &mut [usize]) -> Result<bool, Error> {
        for parameter in 0..row.len() {
            if fixed[parameter] != FREE {
                row[parameter] = fixed[parameter];
            } else if !contains(&self.domain[self.clause.words_of(parameter)], row[parameter]) {
                row[parameter] = self.next_open_value(parameter, 0);
            }
        }
        self.changed.clear();
        self.suspects.push_all(0..self.rules.len());
        self.is_suspect[..self.rules.len()].fill(true);
        self.mend(usize::MAX, fixed, row)
    }

    /// Sets `cells` in a `row` that obeys the rules, and changes as few of its other cells as it
    /// takes to obey them again. When no row has `cells`, `row` stays as it was.
    pub(crate) fn change(
        &mut self,
        row: &mut [usize],
        cells: &[(usize, usize)],
    ) -> Result<bool, Error> {
        self.change_within(usize::MAX, &[], row, cells)
    }

    /// Like [`change`](Self::change), but keeps the cells that are not free in `fixed`, and says no
    /// when the answer is not easily found. Generators can always try another row instead.
    pub(crate) fn try_change(
        &mut self,
        fixed: &[usize],
        row: &mut [usize],
        cells: &[(usize, usize)],
    ) -> bool {
        matches!(self.change_within(EASY_CONFLICTS, fixed, row, cells), Ok(true))
    }

    fn change_within(
        &mut self,
        most_conflicts: usize,
        fixed: &[usize],
        row: &mut [usize],
        cells: &[(usize, usize)],
    ) -> Result<bool, Error> {
        self.changed.clear();
        for &(parameter, value) in cells {
            self.pinned[parameter] = true;
            if row[parameter] != value {
                self.set(row, parameter, value);
            }
        }
        let mended =
            if self.suspects.is_empty() { Ok(true) } else { self.mend(most_conflicts, fixed, row) };
        for &(parameter, _) in cells {
            self.pinned[parameter] = false;
        }
        if !matches!(mended, Ok(true)) {
            self.revert(row);
        }
        mended
    }

    /// After a refusal, parameters of which those that were set or fixed could not keep their values
    /// together. There are none if the solver gave up.
    #[cfg(feature = "large")]
    pub(crate) fn blamed(&self) -> impl Iterator<Item = usize> {
        self.clause.used.iter().map(|&word| self.clause.owner[word])
    }

    /// Takes the last question's changes back.
    pub(crate) fn revert(&mut self, row: &mut [usize]) {
        while let Some((parameter, before)) = self.changed.pop() {
            row[parameter] = before;
        }
    }

    fn set(&mut self, row: &mut [usize], parameter: usize, value: usize) {
        self.changed.push((parameter, row[parameter]));
        row[parameter] = value;
        if !self.constrained[parameter] {
            return;
        }
        let (all, is_suspect): (&[Rule], &mut [bool]) = (&self.rules, &mut self.is_suspect);
        for rules in [&mut self.threatened[parameter][value][..], &mut self.learned[parameter][..]]
        {
            self.work += rules.len() as u64;
            let mut index = 0;
            while index < rules.len() {
                let rule = rules[index].rule as usize;
                if rules[index].is_real(all, row) && !is_suspect[rule] {
                    is_suspect[rule] = true;
                    self.suspects.push(rule);
                }
                index += 1;
            }
        }
    }

    /// Cells past the end of `fixed` are free.
    fn mend(
        &mut self,
        most_conflicts: usize,
        fixed: &[usize],
        row: &mut [usize],
    ) -> Result<bool, Error> {
        let (mut conflicts, mut counted) = (0, self.work);
        let allowance = (self.hard_work + MAX_HARD_WORK)
            .min(MAX_HARD_WORK + HARD_WORK_A_RULE * self.given as u64);
        let verdict = loop {
            // Comparing rules pays only once the question has shown itself to be hard.
            let compared = (1 + conflicts / 16).min(MAX_COMPARED);
            let tightest = self.explain_tightest_broken_rule(compared, fixed, row);
            let Some((ways_out, parameter)) = tightest else {
                break Ok(true);
            };
            if ways_out > 0 {
                self.narrow(row, parameter, ways_out == 1);
                continue;
            }
            let Some(guessed) = self.back_out() else { break Ok(false) };
            conflicts += if self.clause.used.len() <= SHORT_CLAUSE { 1 } else { LONG_CONFLICT };
            if conflicts > most_conflicts {
                self.clause.clear();
                break Ok(false);
            }
            if conflicts > EASY_CONFLICTS {
                self.hard_work += self.work - counted;
                if self.hard_work > allowance {
                    break Err(Error::TooHard);
                }
            }
            counted = self.work;
            self.learn();
            self.narrow(row, guessed, true);
        };
        while let Some(step) = self.trail.pop() {
            self.widen(step.parameter);
        }
        self.reasons.clear();
        self.suspects.append(&mut self.undecided);
        while let Some(rule) = self.suspects.pop() {
            self.is_suspect[rule] = false;
        }
        verdict
    }

    /// Makes `clause` explain a broken rule: one that at most one parameter can mend if there is
    /// any, or else the tightest of the latest `compared`. Returns the number of those parameters
    /// and one of them, or `None` when no rule is broken.
    fn explain_tightest_broken_rule(
        &mut self,
        compared: usize,
        fixed: &[usize],
        row: &[usize],
    ) -> Option<(usize, usize)> {
        while let Some(&rule) = self.suspects.last() {
            match self.examine(rule, fixed, row) {
                None => self.is_suspect[rule] = false,
                Some(found) if found.0 <= 1 => return Some(found),
                Some(_) => self.undecided.push(rule),
            }
            self.suspects.pop();
        }
        let mut tightest: Option<(usize, usize, usize)> = None;
        let (mut index, mut left) = (self.undecided.len(), compared);
        while index > 0 && left > 0 {
            index -= 1;
            let rule = self.undecided[index];
            let Some((ways_out, parameter)) = self.examine(rule, fixed, row) else {
                self.is_suspect[rule] = false;
                self.undecided.swap_remove(index);
                continue;
            };
            if ways_out <= 1 {
                return Some((ways_out, parameter));
            }
            let rank =
                |ways_out: usize, parameter: usize| (ways_out, u64::MAX - self.activity[parameter]);
            if tightest.is_none_or(|best| rank(ways_out, parameter) < rank(best.0, best.1)) {
                tightest = Some((ways_out, parameter, rule));
            }
            left -= 1;
        }
        let (ways_out, parameter, rule) = tightest?;
        self.clause.explain(&self.rules[rule], row);
        Some((ways_out, parameter))
    }

    /// If `rule` is broken, makes `clause` explain it and returns its [ways out](Self::ways_out).
    #[inline(always)]
    fn examine(&mut self, rule: usize, fixed: &[usize], row: &[usize]) -> Option<(usize, usize)> {
        self.work += 1;
        if self.rules[rule].eval(row) {
            return None;
        }
        self.clause.explain(&self.rules[rule], row);
        self.work += self.clause.used.len() as u64;
        Some(self.ways_out(fixed))
    }

    /// How many parameters could make `clause` true (exact up to one), and the most active of them.
    fn ways_out(&self, fixed: &[usize]) -> (usize, usize) {
        let (mut count, mut best) = (0, FREE);
        for &word in &self.clause.used {
            let parameter = self.clause.owner[word];
            let open =
                (parameter >= fixed.len() || fixed[parameter] == FREE) && !self.pinned[parameter];
            if open && parameter != best && self.domain[word] & self.clause.bits[word] != 0 {
                count += 1;
                if best == FREE || self.activity[parameter] > self.activity[best] {
                    best = parameter;
                }
            }
        }
        (count, best)
    }

    /// Keeps the values of `parameter` that make `clause` true, and gives the row one of them.
    fn narrow(&mut self, row: &mut [usize], parameter: usize, forced: bool) {
        self.trail.push(Step { parameter, reason: self.reasons.len() });
        if forced {
            for &word in &self.clause.used {
                self.reasons.push((word, self.clause.bits[word]));
            }
        }
        for word in self.clause.words_of(parameter) {
            self.earlier_domains.push(self.domain[word]);
            self.domain[word] &= self.clause.bits[word];
        }
        let value = self.next_open_value(parameter, row[parameter]);
        self.set(row, parameter, value);
    }

    fn widen(&mut self, parameter: usize) {
        for word in self.clause.words_of(parameter).rev() {
            self.domain[word] = self.earlier_domains.pop().unwrap_or_default();
        }
    }

    /// The first open value from `start` on, going round, so that repairs do not all pick value 0.
    fn next_open_value(&self, parameter: usize, start: usize) -> usize {
        let (domain, size) = (&self.domain[self.clause.words_of(parameter)], self.sizes[parameter]);
        let mut value = start;
        while !contains(domain, value) {
            value = if value + 1 < size { value + 1 } else { (value + 1) % size };
        }
        value
    }

    /// Undoes steps up to the guess that led to the dead end in `clause`, and turns `clause` into
    /// one that rules that guess out. Returns its parameter, or `None` if no guess is to blame.
    fn back_out(&mut self) -> Option<usize> {
        while let Some(Step { parameter, reason }) = self.trail.pop() {
            self.widen(parameter);
            self.work += 1;
            let mut words = self.clause.words_of(parameter);
            if words.any(|word| self.domain[word] & self.clause.bits[word] != 0) {
                self.activity[parameter] = self.work;
                if reason == self.reasons.len() {
                    return Some(parameter);
                }
                self.clause.resolve(parameter, &self.reasons[reason..]);
                self.work += self.clause.used.len() as u64;
            }
            self.reasons.truncate(reason);
        }
        None
    }

    /// Keeps `clause` as a rule. The given rules imply it, so every good row obeys it already.
    fn learn(&mut self) {
        if self.rules.len() == self.given + MAX_LEARNED {
            self.rules.truncate(self.given);
            self.suspects.append(&mut self.undecided);
            self.suspects.keep_where(|&rule| rule < self.given);
            self.is_suspect[self.given..].fill(false);
            self.learned.iter_mut().for_each(Vec::clear);
        }
        let rule = Rule::new(&self.clause.to_condition(), &self.sizes);
        for parameter in self.clause.parameters() {
            self.learned[parameter].push(Threat::new(&rule, self.rules.len(), &|p| p == parameter));
        }
        self.rules.push(rule);
    }
}
