//! The same code with and without probes, under strict lints. Both must do the same.

#![cfg(test)]
#![forbid(non_upper_case_globals, unsafe_code)]
#![deny(warnings)]

use std::cell::RefCell;

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

fn note(event: impl ToString) {
    EVENTS.with_borrow_mut(|events| events.push(event.to_string()));
}

/// Notes when it is made and when it is dropped.
struct Loud(&'static str, bool);

fn loud(name: &'static str, value: bool) -> Loud {
    note(name);
    Loud(name, value)
}

impl Loud {
    fn get(&self) -> bool {
        self.1
    }

    fn option(&self) -> Option<&Self> {
        self.1.then_some(self)
    }
}

impl Drop for Loud {
    fn drop(&mut self) {
        note(format!("drop {}", self.0));
    }
}

/// Each test compares the events of the two copies of `run`, for every input.
macro_rules! same {
    ($(mod $name:ident $code:tt)*) => {$(
        mod $name {
            use crate::*;
            mod plain $code
            #[pairwise::conditions]
            mod probed $code

            #[pairwise::pairwise_test(strength = all, explore)]
            fn same(a: bool, b: bool, c: bool) {
                let [plain, probed] = [plain::run, probed::run].map(|run| {
                    run(a, b, c);
                    EVENTS.take()
                });
                assert!(!plain.is_empty());
                assert_eq!(plain, probed);
            }
        }
    )*};
}

same! {
    mod order_and_drops {
        use crate::*;

        pub fn run(a: bool, b: bool, c: bool) {
            let value = loud("a", a).get() && !(loud("b", b).get() || !loud("c", c).get());
            note(value);
            if loud("if", a).get() { note("then") } else if loud("else", b).get() { note("else if") }
            let mut again = c;
            while loud("while", again).get() {
                again = false;
            }
            note(match loud("scrutinee", a).get() {
                true if loud("guard", b).get() => loud("first", c).get(),
                true => { let _local = loud("local", a); loud("tail", b).get() }
                false => 'arm: { if c { break 'arm true } loud("last", b).get() }
            });
        }
    }

    mod patterns {
        use crate::*;

        pub fn run(a: bool, b: bool, c: bool) {
            if let Some(first) = loud("a", a).option() {
                note(first.0);
            } else if let Some(second) = loud("b", b).option() {
                note(second.0);
            } else {
                note("neither");
            }
            (if let Some(_) = loud("alone", c).option() { note("some") }, note("after"));
            let mut again = b;
            while let Some(_) = loud("while", again).option() {
                again = false;
            }
            let Some(kept) = loud("let", c).option().map(|loud| loud.0) else { return note("none") };
            note(kept);
        }
    }

    mod borrows_and_moves {
        use crate::*;

        #[derive(PartialEq)]
        struct Point { x: bool }

        struct Falsy(bool);

        impl std::ops::Not for Falsy {
            type Output = bool;
            fn not(self) -> bool { !self.0 }
        }

        pub fn run(a: bool, b: bool, c: bool) {
            let cell = RefCell::new(a);
            if *cell.borrow() && std::mem::replace(&mut *cell.borrow_mut(), b) {
                *cell.borrow_mut() = c;
            }
            let (set, late);
            if b && { set = 1; c } { note(set) }
            if !(a || { late = 2; c }) { note(late) }
            let extended = match a { true => &loud("extended", b), false => &loud("other", c) };
            let owned = Some(String::from("text"));
            match owned { Some(text) if text.len() > usize::from(c) * 9 => drop(text), _ => note("kept") }
            let slice: &[u8] = match b { true => &[1, 2], false => &[1, 2, 3][..] };
            if (Point { x: a } == Point { x: b } && !Falsy(c)) { note(slice.len()) }
            if (Point { x: b } == Point { x: c }) { note(extended.0) }
            let _ = a || return note("left");
            note(match c { true => match b { true => 1, false => 2 }.to_string(), false => (1 + 1).to_string() });
        }
    }

    mod constants {
        use crate::*;

        const BOTH: bool = cfg!(unix) && usize::BITS > 8;
        static PICK: u8 = if BOTH { 1 } else { 2 };
        const ZERO: u8 = 0;
        enum Level { Low = if BOTH { 1 } else { 2 } }
        struct Flag<const ON: bool = { BOTH || ZERO > 0 }>([u8; if BOTH { 1 } else { 2 }]);

        const fn least(a: u8, b: u8) -> u8 { if a < b { a } else { b } }

        trait Sized8 { const WIDE: bool = BOTH && PICK_ONE; fn wide(a: bool) -> bool { a && Self::WIDE } }
        const PICK_ONE: bool = match ZERO { 0 => true, _ => false };

        impl<const ON: bool> Sized8 for Flag<ON> { const WIDE: bool = ON || BOTH; }
        impl<const ON: bool> Flag<ON> { const fn is_on(&self) -> bool { ON && self.0.len() > 0 } }

        pub fn run(a: bool, b: bool, c: bool) {
            let flag = Flag::<{ BOTH && ZERO == 0 }>([0; if BOTH { 1 } else { 2 }]);
            note(const { least(1, 2) > 0 && BOTH } && flag.is_on() && <Flag>::wide(a));
            note(if ZERO != 0 { PICK / ZERO } else { Level::Low as u8 });
            if cfg!(any()) || b && c { note("both") }
            #[cfg(any())]
            if missing { note("absent") }
            #[cfg(any())]
            let Some(_) = missing else { return };
            match a { #[cfg(any())] true => missing, _ => note("any") }
        }
    }

    mod generics_and_futures {
        use crate::*;
        use std::future::{Future, ready};
        use std::task::{Context, Waker};

        struct Pair<T>(T, T);

        impl<T: PartialOrd> Pair<T> {
            #[pairwise::conditions]
            fn rises(&self) -> bool { let check = || self.0 < self.1 || self.0 == self.1; check() }
        }

        async fn both(a: bool, b: bool) -> Option<bool> {
            let first = ready(a).await && loud("b", ready(b).await).get();
            if ready(Some(first)).await? { Some(true) } else { None }
        }

        fn finish(future: impl Future<Output = Option<bool>> + Send) -> String {
            format!("{:?}", std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())))
        }

        pub fn run(a: bool, b: bool, c: bool) {
            note(Pair(a, c).rises());
            note(Pair(u8::from(b), 0).rises());
            note(finish(both(a, b)));
        }
    }

    mod macros {
        use crate::*;

        pub fn run(a: bool, b: bool, c: bool) {
            if matches!((a, b), (true, _) if c) || b && !matches!(c, true) { note("matched") }
            note(stringify!(a && b));
            note(format!("{}", a || b));
            let _ = a || !a || unreachable!();
        }
    }
}

#[cfg(feature = "let_chains")]
same! {
    mod let_chains {
        use crate::*;

        pub fn run(a: bool, b: bool, c: bool) {
            if loud("a", a).get() && let Some(held) = loud("b", b).option() && held.get() == c
                && let Some(_) = loud("c", c).option()
            {
                note("all");
            } else {
                note("not all");
            }
            let mut again = a;
            while let Some(_) = loud("while", again).option() && (b || c) {
                again = false;
            }
        }
    }
}

macro_rules! from_fragments {
    ($name:ident, $sum:expr, $either:expr) => {
        #[pairwise::conditions]
        fn $name(last: bool) -> (i32, bool) {
            if $either && last { ($sum * 2, !$either) } else { (-$sum, false) }
        }
    };
}
from_fragments!(fragments, 1 + 2, std::hint::black_box(true) || false);

#[test]
fn fragments_keep_their_brackets() {
    assert_eq!((fragments(true), fragments(false)), ((6, false), (-3, false)));
}

struct Limit(u8);

trait Bounds {
    #[pairwise::conditions(crate = ::pairwise)]
    fn holds(&self, value: u8) -> bool { value > 0 && value < self.limit() }
    fn limit(&self) -> u8;
}

impl Bounds for Limit {
    #[pairwise::conditions]
    fn limit(&self) -> u8 { if self.0 > 9 { 9 } else { self.0 } }
}

#[pairwise::conditions]
const fn is_small(value: u8) -> bool { value > 0 && value < 9 }

#[forbid(unreachable_code, unconditional_panic, arithmetic_overflow, unfulfilled_lint_expectations)]
mod strict {
    #[pairwise::conditions]
    #[expect(unused_parens)]
    pub fn guarded(ok: bool) -> u8 {
        const ZERO: u8 = 0;
        let _ = ok || std::process::exit(1);
        if ZERO > 0 && 1 / ZERO > 0 { return ZERO - 1 }
        if (ok) { 1 } else { 2 }
    }
}

#[test]
fn probes_raise_no_lint_and_hide_none_that_is_expected() {
    assert_eq!(strict::guarded(true), 1);
}

#[test]
fn methods_and_const_functions_can_be_marked_alone() {
    assert_eq!([0, 8, 9].map(|value| Limit(20).holds(value)), [false, const { is_small(8) }, false]);
}
