//! What `#[conditions]` leaves in the code under test, and the reading of it.
//!
//! Each side of a condition has a probe with a flag, which it clears if it is set. Only the process that
//! explores sets any, and that process runs no other test. So tests that run in parallel write
//! nothing and pollute nothing, and the threads that a body starts count as the body does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use pairwise_core::explore::Branch;
use pairwise_report::exploration::Missing;

use crate::platform::lock;

/// One probe. In a debug build every function is a call, so the usual way through it makes just one.
#[doc(hidden)]
#[macro_export]
macro_rules! __pairwise_probe {
    ($side:ident, $($place:expr),*) => {{
        static PROBE: $crate::__private::Probe =
            $crate::__private::Probe::new($crate::__private::Side::$side, $($place),*);
        $crate::__before_main!(PROBE.register());
        if PROBE.awaited.load(::core::sync::atomic::Ordering::Relaxed) {
            PROBE.awaited.store(false, ::core::sync::atomic::Ordering::Relaxed);
        }
    }};
}

/// The side of a branch that a probe is on.
#[derive(Clone, Copy)]
pub enum Side {
    /// A condition was true, or the pattern of an `if let` or a `let … else` matched.
    True,
    /// The opposite.
    False,
    /// A `match` arm, or a pattern whose failure no code can see.
    Matched,
}

/// File, line and column.
type Place = (&'static str, usize, usize);

/// A place in probed code.
pub struct Probe {
    /// Set while no run has come here since the last reading.
    pub awaited: AtomicBool,
    side: Side,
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
        side: Side,
        text: &'static str,
        at: Place,
        item: Place,
        branch: usize,
    ) -> Self {
        Probe { awaited: AtomicBool::new(false), side, text, at, item, branch }
    }

    /// To be called before `main`, so that code which never runs is known too.
    pub fn register(&'static self) {
        lock(&REGISTRY).push(self);
    }

    /// Equal for the copies that a `macro_rules!` macro makes of one condition, which count as one.
    fn key(&self) -> (Place, usize, &str, Place, u8) {
        (self.item, self.branch, self.text, self.at, self.side as u8)
    }
}

static REGISTRY: Mutex<Vec<&Probe>> = Mutex::new(Vec::new());

/// One side that a run can be seen to reach.
pub(super) struct Watched {
    pub(super) probe: &'static Probe,
    /// What to say if no run does.
    pub(super) missing: Missing,
    /// The number of its marked item.
    pub(super) unit: usize,
    pub(super) branch: usize,
    copies: Vec<&'static Probe>,
}

/// Every probe of this binary, whether it has run or not, in an order that the linker has no say in.
pub struct Probes {
    pub(super) sides: Vec<Watched>,
    /// The same sides, as the search takes them.
    pub branches: Vec<Branch>,
}

impl Probes {
    /// Reads the registry.
    #[must_use]
    pub fn all() -> Self {
        let mut installed = lock(&REGISTRY).clone();
        installed.sort_by_key(|probe| probe.key());
        let mut probes = Probes { sides: Vec::new(), branches: Vec::new() };
        let mut unit = 0;
        for copies in installed.chunk_by(|a, b| a.key() == b.key()) {
            let (probe, previous) = (copies[0], probes.sides.last().map(|last| last.probe));
            let is_new_unit = previous.is_some_and(|previous| previous.item != probe.item);
            unit += usize::from(is_new_unit);
            if is_new_unit || previous.is_none_or(|previous| previous.branch != probe.branch) {
                probes.branches.push(Branch { sides: 0, unit });
            }
            let missing = match probe.side {
                Side::True => Missing::True,
                Side::False => Missing::False,
                Side::Matched => Missing::Match,
            };
            let branch = probes.branches.len() - 1;
            probes.branches[branch].sides += 1;
            probes.sides.push(Watched { probe, missing, unit, branch, copies: copies.to_vec() });
        }
        probes
    }

    /// Starts to note the sides that are reached.
    pub fn watch(&self) {
        self.take();
    }

    /// The sides reached since the last call, in order.
    pub fn take(&self) -> Vec<usize> {
        let mut seen = Vec::new();
        for (index, side) in self.sides.iter().enumerate() {
            for copy in &side.copies {
                if !copy.awaited.swap(true, Ordering::Relaxed) {
                    seen.push(index);
                }
            }
        }
        seen.dedup();
        seen
    }
}
