//! Subjects that were written after the search's design and constants were fixed.
//! Do not tune on them: write new ones instead.

use pairwise_core::Condition;

use crate::subject::{Subject, program};

const FLAG: &[i64] = &[0, 1];

pub(crate) fn subjects() -> Vec<Subject> {
    vec![cache(), chess()]
}

/// Whether an HTTP cache may serve a stored response.
fn cache() -> Subject {
    let program = program! {
        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[method, status, control, shared, signed, age, life, stale, tag, online] = inputs else {
                return -1;
            };
            if method > 1 {
                return if status < 400 && method != 4 { 1 } else { 0 };
            }
            let may_store = match status {
                200 | 301 | 404 => true,
                206 => method == 0 && tag == 2,
                302 => life > 0,
                _ => false,
            };
            if !may_store || control == 1 || shared == 1 && (control == 2 || signed == 1 && control != 3) {
                return 0;
            }
            if control != 4 && age < life {
                return 2;
            }
            if online == 0 {
                if control == 5 || control == 4 {
                    return 3;
                }
                if stale > 0 && age - life <= stale {
                    return if shared == 1 && signed == 1 && status == 206 { 3 } else { 4 };
                }
                return 3;
            }
            match tag {
                0 => 0,
                1 if status == 301 && age == life && life > 60 => 6,
                _ => 5,
            }
        }
    };
    let (statuses, seconds) =
        (&[200, 206, 301, 302, 404, 500, 503][..], &[0, 1, 60, 600, 3600, 86_400][..]);
    let (methods, controls) = (&[0, 1, 2, 3, 4][..], &[0, 1, 2, 3, 4, 5][..]);
    let values = [
        methods,
        statuses,
        controls,
        FLAG,
        FLAG,
        seconds,
        seconds,
        &[0, 30, 600],
        &[0, 1, 2],
        FLAG,
    ];
    Subject::new("cache", program, &values)
        .require(Condition::is(2, 1).implies(Condition::is(6, 0)))
        .require(Condition::one_of(1, [5, 6]).implies(Condition::is(8, 0)))
}

/// Whether a move of a white piece is legal on an otherwise empty board.
fn chess() -> Subject {
    let program = program! {
        pub(super) fn run(inputs: &[i64]) -> i64 {
            let &[piece, file, rank, to_file, to_rank, target, moved, checked] = inputs else {
                return -1;
            };
            let (across, up) = (to_file - file, to_rank - rank);
            if across == 0 && up == 0 || target == 1 {
                return 0;
            }
            let (wide, tall) = (across * across, up * up);
            let is_legal = match piece {
                0 if across == 0 => target == 0 && (up == 1 || up == 2 && rank == 1 && moved == 0),
                0 => wide == 1 && up == 1 && (target == 2 || rank == 4),
                1 => wide + tall == 5,
                2 => wide == tall,
                3 => across == 0 || up == 0,
                4 => wide == tall || across == 0 || up == 0,
                _ if wide <= 1 && tall <= 1 => true,
                _ => rank == 0 && file == 4 && up == 0 && wide == 4 && moved == 0 && checked == 0 && target == 0,
            };
            if !is_legal {
                0
            } else if piece == 0 && to_rank == 7 {
                2
            } else {
                1
            }
        }
    };
    let line = &[0, 1, 2, 3, 4, 5, 6, 7][..];
    Subject::new(
        "chess",
        program,
        &[&[0, 1, 2, 3, 4, 5], line, line, line, line, &[0, 1, 2], FLAG, FLAG],
    )
}
