//! Seeded random models, judged by brute force.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::generate;

type Random = Xoshiro256PlusPlus;
type Test = Box<dyn Fn(&[usize]) -> bool>;

/// Values are their own indices, and the value `negatives[p]` is the negative one of `p`.
struct Model {
    sizes: Vec<usize>,
    negatives: Vec<Option<usize>>,
    /// Members and order.
    sub_models: Vec<(Vec<usize>, usize)>,
    rules: Vec<(String, Test)>,
}

impl Model {
    fn random(random: &mut Random) -> Self {
        let count = random.random_range(3..=6);
        let sizes: Vec<usize> = (0..count).map(|_| random.random_range(2..=4)).collect();
        let negatives =
            sizes.iter().map(|size| random.random_ratio(1, 5).then_some(size - 1)).collect();
        let mut model = Self { sizes, negatives, sub_models: Vec::new(), rules: Vec::new() };
        for _ in 0..random.random_range(0..=3) {
            let members: Vec<usize> = (0..count).filter(|_| random.random_ratio(2, 5)).collect();
            if !members.is_empty() {
                let order = random.random_range(1..=members.len());
                model.sub_models.push((members, order));
            }
        }
        for _ in 0..random.random_range(0..=3) {
            let [(a, p), (b, q), (c, r)] = [0; 3].map(|_| model.condition(random, 2));
            model.rules.push(if random.random_ratio(1, 4) {
                (
                    format!("IF {a} THEN {b}\nELSE {c};"),
                    Box::new(move |row| if p(row) { q(row) } else { r(row) }),
                )
            } else {
                (format!("if {a} then {b};"), Box::new(move |row| !p(row) || q(row)))
            });
        }
        model
    }

    fn condition(&self, random: &mut Random, depth: usize) -> (String, Test) {
        let count = self.sizes.len();
        let p = random.random_range(0..count);
        let (q, v) =
            ((p + random.random_range(1..count)) % count, random.random_range(0..self.sizes[p]));
        let (negative, kind) =
            (self.negatives[p], random.random_range(0..if depth == 0 { 6 } else { 9 }));
        let mut part = || self.condition(random, depth - 1);
        match kind {
            0 => (format!("[P{p}] = {v}"), Box::new(move |row| row[p] == v)),
            1 => (format!("[p{p}]>={v}"), Box::new(move |row| row[p] >= v)),
            2 => (
                format!("[P{p}] NOT IN {{0, {v}}}"),
                Box::new(move |row| row[p] != 0 && row[p] != v),
            ),
            3 => (format!("[P{p}] <> [P{q}]"), Box::new(move |row| row[p] != row[q])),
            4 => (format!("[P{p}] < [P{q}]"), Box::new(move |row| row[p] < row[q])),
            5 => (format!("IsPositive(P{p})"), Box::new(move |row| Some(row[p]) != negative)),
            6 => {
                let (text, test) = part();
                (format!("NOT {text}"), Box::new(move |row| !test(row)))
            }
            _ => {
                let [(a, x), (b, y), (c, z)] = [part(), part(), part()];
                (format!("({a} OR {b} AND {c})"), Box::new(move |row| x(row) || y(row) && z(row)))
            }
        }
    }

    fn text(&self) -> String {
        let mut lines = Vec::new();
        for (p, &size) in self.sizes.iter().enumerate() {
            let value = |v| format!("{}{v}", if self.negatives[p] == Some(v) { "~" } else { "" });
            lines.push(format!("P{p}: {}", (0..size).map(value).collect::<Vec<_>>().join(", ")));
        }
        for (members, order) in &self.sub_models {
            let names: Vec<String> = members.iter().map(|p| format!("P{p}")).collect();
            lines.push(format!("{{ {} }} @ {order}", names.join(", ")));
        }
        lines.extend(self.rules.iter().map(|(text, _)| text.clone()));
        lines.join("\n")
    }

    fn negative_cells(&self, row: &[usize]) -> Vec<usize> {
        (0..row.len()).filter(|&p| self.negatives[p] == Some(row[p])).collect()
    }

    fn allowed_rows(&self) -> Vec<Vec<usize>> {
        let mut rows =
            choices(&self.sizes.iter().map(|&size| (0..size).collect()).collect::<Vec<_>>());
        rows.retain(|row| {
            self.negative_cells(row).len() <= 1 && self.rules.iter().all(|(_, test)| test(row))
        });
        rows
    }

    /// The sets of parameters whose combinations a plan at `order` must cover.
    fn required_sets(&self, order: usize) -> Vec<Vec<usize>> {
        let mut units: Vec<Vec<usize>> =
            self.sub_models.iter().map(|(members, _)| members.clone()).collect();
        let grouped = units.concat();
        units.extend((0..self.sizes.len()).filter(|p| !grouped.contains(p)).map(|p| vec![p]));
        let across =
            subsets(&units, order.min(units.len())).into_iter().flat_map(|units| choices(&units));
        across
            .chain(self.sub_models.iter().flat_map(|(members, order)| subsets(members, *order)))
            .collect()
    }

    fn covered(&self, rows: &[Vec<usize>], set: &[usize]) -> BTreeSet<Vec<usize>> {
        let counts = |row: &&Vec<usize>| self.negative_cells(row).iter().all(|p| set.contains(p));
        rows.iter().filter(counts).map(|row| set.iter().map(|&p| row[p]).collect()).collect()
    }
}

/// Each way to take one item from each list.
fn choices(lists: &[Vec<usize>]) -> Vec<Vec<usize>> {
    lists.iter().fold(vec![Vec::new()], |heads, list| {
        heads
            .iter()
            .flat_map(|head| list.iter().map(|&item| [&head[..], &[item]].concat()))
            .collect()
    })
}

fn subsets<T: Clone>(items: &[T], size: usize) -> Vec<Vec<T>> {
    let masks = (0u32..1 << items.len()).filter(|mask| mask.count_ones() as usize == size);
    masks
        .map(|mask| {
            (0..items.len()).filter(|i| mask >> i & 1 == 1).map(|i| items[i].clone()).collect()
        })
        .collect()
}

#[test]
fn plans_obey_the_rules_and_lose_no_feasible_combination() {
    let mut planned = 0;
    for seed in 0..250 {
        let random = &mut Random::seed_from_u64(seed);
        let (model, order) = (Model::random(random), random.random_range(1..=3));
        let (text, allowed) = (model.text(), model.allowed_rows());
        let ran = generate(&text, &format!("--strength {order} --effort quick"));
        if allowed.iter().all(|row| !model.negative_cells(row).is_empty()) {
            assert_eq!(ran.status, 5, "{text}");
            continue;
        }
        assert_eq!(ran.status, 0, "order {order}\n{text}\n{}", ran.err);
        let index = |cell: &&str| cell.trim_start_matches('~').parse().unwrap();
        let rows: Vec<Vec<usize>> =
            ran.rows().iter().map(|row| row.iter().map(index).collect()).collect();
        assert!(rows.iter().all(|row| allowed.contains(row)), "{text}");
        for set in model.required_sets(order) {
            assert_eq!(
                model.covered(&rows, &set),
                model.covered(&allowed, &set),
                "{set:?}, order {order}\n{text}"
            );
        }
        planned += 1;
    }
    assert!(planned > 150);
}

#[test]
fn a_damaged_model_gives_a_plan_or_a_message() {
    const PIECES: [&str; 24] = [
        "[", "]", "(", ")", "{", "}", "\"", "\\", ";", ",", ":", "@", "$", "~", "|", "#", "\n",
        "\r", "<P0>", " NOT ", " LIKE ", "é", "\u{feff}", "1e999",
    ];
    let mut statuses = BTreeSet::new();
    for seed in 0..400 {
        let random = &mut Random::seed_from_u64(seed);
        let mut bytes = Model::random(random).text().into_bytes();
        for _ in 0..random.random_range(1..=3) {
            let start = random.random_range(0..bytes.len());
            let end = bytes.len().min(start + random.random_range(0..4));
            bytes.splice(start..end, PIECES[random.random_range(0..PIECES.len())].bytes());
        }
        let ran = generate(&bytes, "--effort quick");
        let is_sound = if ran.status == 0 {
            !ran.rows().is_empty()
        } else {
            ran.err.contains("error: ") && ran.out.is_empty()
        };
        assert!(is_sound, "{}\n{ran:?}", String::from_utf8_lossy(&bytes));
        statuses.insert(ran.status);
    }
    assert_eq!(statuses, BTreeSet::from([0, 4, 5]));
}
