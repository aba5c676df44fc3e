//! The subjects on which the search's design and constants were chosen.

use pairwise_core::Condition;

use crate::subject::{Subject, program};

const FLAG: &[i64] = &[0, 1];

pub(crate) fn subjects() -> Vec<Subject> {
    vec![triangle(), dates(), collisions(), nest(), loans(), connection()]
}

fn triangle() -> Subject {
    let program = program! {
        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[a, b, c] = inputs else { return -1 };
            if a <= 0 || b <= 0 || c <= 0 {
                return 0;
            }
            if a + b <= c || a + c <= b || b + c <= a {
                return 1;
            }
            if a == b && b == c {
                2
            } else if a == b || b == c || a == c {
                3
            } else if a * a + b * b == c * c || a * a + c * c == b * b || b * b + c * c == a * a {
                4
            } else {
                5
            }
        }
    };
    let sides = &[-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, 20, 50, 100][..];
    Subject::new("triangle", program, &[sides; 3])
}

fn dates() -> Subject {
    let program = program! {
        fn is_leap(year: i64) -> bool {
            year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
        }

        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[year, month, day, hour, minute, second] = inputs else { return -1 };
            let days = match month {
                1 | 3 | 5 | 7 | 8 | 10 | 12 => 31,
                4 | 6 | 9 | 11 => 30,
                2 if is_leap(year) => 29,
                2 => 28,
                _ => return 1,
            };
            if year < 1 || day < 1 || day > days {
                return 2;
            }
            if year == 1582 && month == 10 && day > 4 && day < 15 {
                return 3;
            }
            if hour == 24 {
                return if minute == 0 && second == 0 { 0 } else { 4 };
            }
            if hour > 23 || minute > 59 {
                return 5;
            }
            if second == 60 {
                let is_midnight = hour == 23 && minute == 59;
                let may_leap = is_midnight && day == days && (month == 6 || month == 12);
                return if may_leap && year >= 1972 { 0 } else { 6 };
            }
            0
        }
    };
    let values: [&[i64]; 6] = [
        &[0, 1, 1582, 1900, 1971, 2000, 2023, 2024],
        &[0, 1, 2, 3, 4, 6, 9, 10, 12, 13],
        &[0, 1, 4, 5, 14, 15, 28, 29, 30, 31, 32],
        &[0, 1, 12, 23, 24, 25],
        &[0, 1, 30, 59, 60],
        &[0, 1, 59, 60],
    ];
    Subject::new("dates", program, &values)
}

/// Whether to advise an aircraft to climb or to descend.
fn collisions() -> Subject {
    let program = program! {
        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[gap, trusted, reports, own, rate, other, layer, up, down, intent, equipped, heavy] = inputs else {
                return -1;
            };
            if trusted == 0 || rate > 600 || gap <= 600 {
                return 0;
            }
            if equipped == 1 && (reports == 0 || intent != 0) {
                return 0;
            }
            let margin = match layer {
                0 => 400,
                1 => 500,
                2 => 640,
                _ => 740,
            };
            let prefers_up = if heavy == 1 { up + 100 > down } else { up > down };
            let (climb, descend) = if prefers_up {
                (own < other && down < margin, own > other && gap >= 700 && up >= margin)
            } else {
                (own < other && gap >= 700 && up >= margin, own > other && up < margin)
            };
            if climb && heavy == 1 && layer == 3 && rate == 600 {
                return 3;
            }
            if descend && own <= 1000 && layer == 0 && (equipped == 0 || down < 400) {
                return 4;
            }
            if climb { 1 } else if descend { 2 } else { 0 }
        }
    };
    let room = &[0, 399, 400, 499, 500, 639, 640, 739, 740, 840][..];
    let (heights, gaps) = (&[1000, 3000, 9000][..], &[299, 300, 600, 601, 700][..]);
    let (rates, layers, intents) = (&[0, 600, 601][..], &[0, 1, 2, 3][..], &[0, 1, 2][..]);
    let values =
        [gaps, FLAG, FLAG, heights, rates, heights, layers, room, room, intents, FLAG, FLAG];
    Subject::new("collisions", program, &values)
}

/// Six guards, and two inputs that none of them reads.
fn nest() -> Subject {
    let program = program! {
        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[a, b, _, c, d, e, _, f] = inputs else { return -1 };
            let mut depth = 0;
            if d == 3 {
                depth += 1;
                if a == 7 {
                    depth += 1;
                    if f == 0 {
                        depth += 1;
                        if b == 5 {
                            depth += 1;
                            if e == 2 {
                                depth += 1;
                                if c == 6 {
                                    depth += 1;
                                }
                            }
                        }
                    }
                }
            }
            depth
        }
    };
    Subject::new("nest", program, &[&[0, 1, 2, 3, 4, 5, 6, 7][..]; 8])
}

/// A score that no single condition leads to, under rules.
fn loans() -> Subject {
    let program = program! {
        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[age, income, debt, years, defaults, owner, amount, term, guarantor] = inputs else {
                return -1;
            };
            if age < 18 || income == 0 && guarantor == 0 {
                return 0;
            }
            let mut score = 0;
            if income > 4 * debt {
                score += 2;
            }
            if years >= 5 {
                score += 1;
            }
            if owner == 1 {
                score += 1;
            }
            if amount < income {
                score += 1;
            }
            score -= defaults;
            match score {
                5 if term == 30 && age + term > 75 => if guarantor == 1 { 4 } else { 1 },
                5 => 5,
                3 | 4 => if amount > 5 * income && term < 10 && debt > 0 { 1 } else { 3 },
                ..=-3 if guarantor == 1 && amount <= 5 => 2,
                _ => 0,
            }
        }
    };
    let values: [&[i64]; 9] = [
        &[17, 18, 30, 45, 70],
        &[0, 10, 30, 60, 200],
        &[0, 5, 20, 100],
        &[0, 1, 5, 20],
        &[0, 1, 2, 3],
        FLAG,
        &[5, 50, 150, 500],
        &[1, 5, 10, 20, 30],
        FLAG,
    ];
    Subject::new("loans", program, &values)
        .require(Condition::one_of(0, [0, 1]).implies(Condition::one_of(3, [0, 1])))
        .require(Condition::is(1, 0).implies(Condition::is(3, 0)))
        .require(Condition::is(6, 3).implies(Condition::is(5, 1)))
}

/// Seven events, in a loop, through the states of a connection.
fn connection() -> Subject {
    let program = program! {
        pub(super) fn run(events: &[i64]) -> i64 {
            let (mut state, mut sent, mut index) = (0, 0, 0);
            while index < events.len() {
                state = match (state, events[index]) {
                    (0, 0) => 1,
                    (1, 1) => 2,
                    (2, 2) => 3,
                    (3, 3) => {
                        sent += 1;
                        3
                    }
                    (3, 4) if sent > 0 => 4,
                    (4, 1) => 5,
                    (5, 6) => return sent,
                    (_, 5) => 0,
                    (_, 7) => state,
                    _ => return -state,
                };
                index += 1;
            }
            state
        }
    };
    Subject::new("connection", program, &[&[0, 1, 2, 3, 4, 5, 6, 7][..]; 7])
}
