//! Which tests of this binary one of nextest's filtersets is sure to select.

use pairwise_core::collect::IteratorExt;

/// Each doubles the readings of a filterset.
const MOST_UNKNOWNS: u32 = 6;

/// For each of `tests`, whether `text` surely selects it, given that it selects the test `running`.
/// The list is empty if it cannot select that test. `None` if the text is not understood.
///
/// A predicate on the package or the binary is the same for all these tests, and is not evaluated:
/// a test counts only if each answer that selects the running test selects it too.
pub(super) fn selects(text: &str, tests: &[String], running: Option<&str>) -> Option<Vec<bool>> {
    let tests = tests.iter().map(String::as_str).chain(running).collect_vec();
    let (mut sure, mut answers, mut readings) = (Vec::new(), 0, 1);
    while answers < readings {
        let mut reading = Reading { rest: text, tests: &tests, answers, unknowns: 0, depth: 0 };
        let selected = reading.union().filter(|_| reading.rest.trim().is_empty())?;
        if running.is_none() || selected.last() == Some(&true) {
            sure = if sure.is_empty() { selected } else { combine(sure, selected, |a, b| a && b) };
        }
        (answers, readings) = (answers + 1, 1 << reading.unknowns);
    }
    sure.truncate(tests.len() - usize::from(running.is_some()));
    Some(sure)
}

struct Reading<'a> {
    rest: &'a str,
    tests: &'a [&'a str],
    /// A bit for each predicate that is not evaluated.
    answers: u32,
    unknowns: u32,
    depth: usize,
}

impl Reading<'_> {
    fn union(&mut self) -> Option<Vec<bool>> {
        let mut set = self.intersection()?;
        while self.take(&["or ", "|", "+"]) {
            set = combine(set, self.intersection()?, |a, b| a || b);
        }
        Some(set)
    }

    fn intersection(&mut self) -> Option<Vec<bool>> {
        let mut set = self.operand()?;
        loop {
            let keep: fn(bool, bool) -> bool = match () {
                () if self.take(&["and ", "&"]) => |a, b| a && b,
                () if self.take(&["-"]) => |a, b| a && !b,
                () => return Some(set),
            };
            set = combine(set, self.operand()?, keep);
        }
    }

    fn operand(&mut self) -> Option<Vec<bool>> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth < 64)?;
        let set = if self.take(&["not ", "!"]) {
            self.operand()?.into_iter().map_to_vec(|is_in| !is_in)
        } else if self.take(&["("]) {
            self.union().filter(|_| self.take(&[")"]))?
        } else {
            self.predicate()?
        };
        self.depth -= 1;
        Some(set)
    }

    fn predicate(&mut self) -> Option<Vec<bool>> {
        let (name, rest) = self.rest.split_once('(')?;
        let (argument, rest) = rest.split_once(')').filter(|(inside, _)| !inside.contains('\\'))?;
        self.rest = rest;
        let answer = match name.trim() {
            "test" => {
                let patterns = patterns(argument.trim())?;
                let selects = |test: &&str| patterns.iter().any(|pattern| matches(pattern, test));
                return Some(self.tests.iter().map_to_vec(selects));
            }
            "all" => true,
            "none" => false,
            "package" | "deps" | "rdeps" | "kind" | "binary" | "binary_id" | "platform" => {
                self.unknowns = Some(self.unknowns + 1).filter(|&count| count <= MOST_UNKNOWNS)?;
                self.answers >> (self.unknowns - 1) & 1 == 1
            }
            _ => return None,
        };
        Some(vec![answer; self.tests.len()])
    }

    fn take(&mut self, signs: &[&str]) -> bool {
        let rest = signs.iter().find_map(|sign| self.rest.trim_start().strip_prefix(sign));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}

fn combine(a: Vec<bool>, b: Vec<bool>, keep: fn(bool, bool) -> bool) -> Vec<bool> {
    a.into_iter().zip(b).map_to_vec(|(a, b)| keep(a, b))
}

/// A name matcher as patterns in which `*` is any text. `None` for one that takes more than that.
fn patterns(matcher: &str) -> Option<Vec<String>> {
    let of_regex = |regex: &str| {
        let regex = regex.strip_prefix('^').map_or(format!(".*{regex}"), From::from);
        let regex = regex.strip_suffix('$').map_or(format!("{regex}.*"), From::from);
        let parts = regex.split(".*").collect_vec();
        if parts.concat().contains('*') { "?".to_owned() } else { parts.join("*") }
    };
    let patterns = match matcher.split_at_checked(1).unwrap_or(("", matcher)) {
        ("/", regex) => regex.strip_suffix('/')?.split('|').map_to_vec(of_regex),
        ("#", glob) => vec![glob.to_owned()],
        _ if matcher.contains('*') => return None,
        ("=", name) => vec![name.to_owned()],
        ("~", part) => vec![format!("*{part}*")],
        _ => vec![format!("*{matcher}*")],
    };
    let is_plain = |sign: char| sign.is_alphanumeric() || "_:#*".contains(sign);
    patterns.concat().chars().all(is_plain).then_some(patterns)
}

fn matches(pattern: &str, test: &str) -> bool {
    let Some((first, pattern)) = pattern.split_once('*') else { return pattern == test };
    let (middle, last) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = test.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after = |rest, part| Some(str::split_once(rest, part)?.1);
    inside.and_then(|inside| middle.split('*').try_fold(inside, after)).is_some()
}

#[cfg(test)]
#[test]
fn only_what_is_sure_is_selected() {
    let tests = ["deploys::local_1", "deploys::local_2", "deploys::live_1"].map(String::from);
    for (text, expected) in [
        ("test(deploys)", Some("111")),
        ("test(deploys) - test(live)", Some("110")),
        ("not test(_2) and (test(=deploys::local_1) or test(~live))", Some("101")),
        ("test(local) | test(live) & none()", Some("110")),
        ("test(/^deploys::l.*_1$|_2/)", Some("111")),
        ("test(#*::lo*l_*) + !all()", Some("110")),
        ("package(shop) & test(deploys)", Some("111")),
        ("binary(other) | test(local)", Some("110")),
        ("test(/^local/)", Some("")),
        ("test(/lo*cal/)", None),
        ("test(/(live|local)/)", None),
        ("test(#loca?)", None),
        ("default()", None),
        ("test(local", None),
        (&"(".repeat(9999), None),
    ] {
        let digits = |set: Vec<bool>| set.iter().map(|&is_in| ['0', '1'][is_in as usize]).collect();
        let found: Option<String> = selects(text, &tests, Some(&tests[0])).map(digits);
        assert_eq!(found.as_deref(), expected, "{text}");
    }
}
