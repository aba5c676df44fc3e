//! Which generators suit a part.

use super::part::Part;
use crate::collect::IteratorExt;

/// Rules that name so many parameters, and are so many once split at each "and", are a tangle.
const TANGLED_PARAMETERS: usize = 128;
const TANGLED_RULES: usize = 256;
/// The most parameters that the usual search serves well.
const USUAL_PARAMETERS: usize = 1_000;

/// Any part but a usual one is *large*, and asks for pairs at most.
#[derive(PartialEq)]
pub(super) enum Class {
    Usual,
    /// Its pairs are too many for the usual search.
    Wide,
    /// Its rules are too many for the usual greedy and the usual search.
    Tangled,
}

impl Class {
    pub(super) fn of(part: &Part) -> Self {
        let solver = &part.checker.solver;
        let named = solver.constrained.iter().count_where(|&&is_named| is_named);
        let is_paired = part.paired();
        let paired = (0..is_paired.len()).filter_to_vec(|&parameter| is_paired[parameter]);
        // The large planner has a bit for any two paired values, which many small groups would waste.
        let values: usize = paired.iter().map(|&parameter| part.sizes[parameter]).sum();
        let is_sparse = (values as u128).pow(2) > 16 * part.extent.combinations;
        // Optional parameters come from nested structs, whose suites must not need a feature.
        if part.strength() != 2 || is_sparse || part.model.has_optional() {
            Self::Usual
        } else if named >= TANGLED_PARAMETERS && solver.given >= TANGLED_RULES {
            Self::Tangled
        } else if paired.len() > USUAL_PARAMETERS {
            Self::Wide
        } else {
            Self::Usual
        }
    }
}
