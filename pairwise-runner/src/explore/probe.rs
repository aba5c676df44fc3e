//! What `#[conditions]` leaves in the code under test, and the reading of it.
//!
//! A probe has a flag for each outcome, which it clears if it is set. Only the process that
//! explores sets any, and that process runs no other test. So tests that run in parallel write
//! nothing and pollute nothing, and the threads that a body starts count as the body does.

use std::sync::atomic::{AtomicBool, Ordering};

use pairwise_core::explore::Branch;

use super::Missing;

/// One probe: `[what Probe::new takes] condition`, or without a condition, a mark on a block.
#[doc(hidden)]
#[macro_export]
macro_rules! __pairwise_probe {
    (@define $kind:ident, $($place:expr),*) => {
        static __PAIRWISE_PROBE: $crate::__private::Probe = $crate::__private::Probe::new(
            $crate::__private::Kind::$kind, $($place),*
        );
        $crate::__private::submit! { $crate::__private::Installed(&__PAIRWISE_PROBE) }
    };
    ([$($probe:tt)*]) => {{
        $crate::__pairwise_probe!(@define $($probe)*);
        $crate::__pairwise_clear!(__PAIRWISE_PROBE, 0);
    }};
    // Unoptimised, these operators become jumps, where an `if` or a call would copy the value.
    ([$($probe:tt)*] $condition:expr) => {{
        $crate::__pairwise_probe!(@define $($probe)*);
        ($condition) && { $crate::__pairwise_clear!(__PAIRWISE_PROBE, 0); true }
            || { $crate::__pairwise_clear!(__PAIRWISE_PROBE, 1); false }
    }};
}

/// Clears a probe's flag. In a debug build even `AtomicBool::load` is a call, which would make
/// tight code ten times slower.
#[cfg(all(target_arch = "x86_64", target_pointer_width = "64", not(miri)))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pairwise_clear {
    ($probe:ident, $flag:literal) => {
        // SAFETY: the flags are a probe's first bytes, and these are a relaxed load and store.
        unsafe {
            ::core::arch::asm!(
                "cmp byte ptr [{probe} + {flag}], 0",
                "je 2f",
                "mov byte ptr [{probe} + {flag}], 0",
                "2:",
                probe = in(reg) &$probe,
                flag = const $flag,
                options(nostack),
            )
        }
    };
}

/// Clears a probe's flag. In a debug build even `AtomicBool::load` is a call, which would make
/// tight code ten times slower, so a plain variable spares other tests that.
#[cfg(not(all(target_arch = "x86_64", target_pointer_width = "64", not(miri))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pairwise_clear {
    ($probe:ident, $flag:literal) => {
        // SAFETY: see `Probes::watch`.
        if unsafe { $crate::__private::WATCHED } {
            $probe.clear($flag)
        }
    };
}

/// Whether this process reads its probes.
pub static mut WATCHED: bool = false;

/// What a probe watches.
#[derive(Clone, Copy)]
pub enum Kind {
    /// A `bool`.
    Condition,
    /// The side of an `if let` or a `let … else` on which the pattern matched.
    Matched,
    /// The other side.
    Unmatched,
    /// A `match` arm, or a pattern whose failure no code can see.
    Arm,
}

/// File, line and column.
type Place = (&'static str, usize, usize);

/// A place in probed code.
#[repr(C)]
pub struct Probe {
    /// Set while the outcome has not been seen since the last reading.
    flags: [AtomicBool; 2],
    kind: Kind,
    pub(super) text: &'static str,
    pub(super) at: Place,
    /// The place of the marked item's first probe.
    item: Place,
    /// The same for the probes of an item that are alternatives to each other.
    branch: usize,
}

impl Probe {
    /// A probe that nothing watches yet.
    #[must_use]
    pub const fn new(
        kind: Kind,
        text: &'static str,
        at: Place,
        item: Place,
        branch: usize,
    ) -> Self {
        let flags = [AtomicBool::new(false), AtomicBool::new(false)];
        Probe { flags, kind, text, at, item, branch }
    }

    /// Notes an outcome.
    pub fn clear(&self, flag: usize) {
        self.flags[flag].store(false, Ordering::Relaxed);
    }

    /// Equal for the copies that a `macro_rules!` macro makes of one condition, which count as one.
    fn key(&self) -> (Place, usize, &str, Place, u8) {
        (self.item, self.branch, self.text, self.at, self.kind as u8)
    }
}

/// An entry of the registry of probes.
pub struct Installed(pub &'static Probe);

inventory::collect!(Installed);

/// One thing that a run can be seen to do.
pub(super) struct Watched {
    pub(super) probe: &'static Probe,
    /// What to say if no run does.
    pub(super) missing: Missing,
    /// The number of its marked item.
    pub(super) unit: usize,
    pub(super) branch: usize,
    flags: Vec<&'static AtomicBool>,
}

/// Every probe of this binary, whether it has run or not, in an order that the linker has no say in.
pub struct Probes {
    pub(super) outcomes: Vec<Watched>,
    /// The outcomes, as the search takes them.
    pub branches: Vec<Branch>,
}

impl Probes {
    /// Reads the registry.
    #[must_use]
    pub fn all() -> Self {
        let mut installed: Vec<&Probe> =
            inventory::iter::<Installed>.into_iter().map(|entry| entry.0).collect();
        installed.sort_by_key(|probe| probe.key());
        let mut probes = Probes { outcomes: Vec::new(), branches: Vec::new() };
        let mut unit = 0;
        for copies in installed.chunk_by(|a, b| a.key() == b.key()) {
            let (probe, previous) = (copies[0], probes.outcomes.last().map(|last| last.probe));
            let is_new_unit = previous.is_some_and(|previous| previous.item != probe.item);
            unit += usize::from(is_new_unit);
            if is_new_unit || previous.is_none_or(|previous| previous.branch != probe.branch) {
                probes.branches.push(Branch { sides: 0, unit });
            }
            let sides: &[Missing] = match probe.kind {
                Kind::Condition => &[Missing::True, Missing::False],
                Kind::Matched => &[Missing::True],
                Kind::Unmatched => &[Missing::False],
                Kind::Arm => &[Missing::Match],
            };
            let branch = probes.branches.len() - 1;
            probes.branches[branch].sides += sides.len();
            for (side, &missing) in sides.iter().enumerate() {
                let flags = copies.iter().map(|copy| &copy.flags[side]).collect();
                probes.outcomes.push(Watched { probe, missing, unit, branch, flags });
            }
        }
        probes
    }

    /// Starts to note outcomes.
    ///
    /// # Safety
    /// No other thread may be running probed code.
    pub unsafe fn watch(&self) {
        // SAFETY: only probes read it.
        unsafe { WATCHED = true };
        self.take();
    }

    /// The outcomes seen since the last call, in order.
    pub fn take(&self) -> Vec<usize> {
        let mut seen = Vec::new();
        for (index, outcome) in self.outcomes.iter().enumerate() {
            for flag in &outcome.flags {
                if !flag.swap(true, Ordering::Relaxed) {
                    seen.push(index);
                }
            }
        }
        seen.dedup();
        seen
    }
}
