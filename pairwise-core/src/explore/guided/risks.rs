//! Learns which values a row may take and still arrive at a side.

/// What is known of one parameter on the way to one side.
pub(super) struct ValueRisks {
    /// For each value, the rows that had it and arrived.
    arrivals: Vec<f64>,
    /// For each value, its share of the blame for the moves that did not arrive.
    blame: Vec<f64>,
    /// How many values have arrived.
    harmless: f64,
    /// How many of the others have been blamed, counting shares.
    harmful: f64,
}

impl ValueRisks {
    pub(super) fn new(values: usize) -> Self {
        ValueRisks {
            arrivals: vec![0.0; values],
            blame: vec![0.0; values],
            harmless: 0.0,
            harmful: 0.0,
        }
    }

    /// The start for a side that lies behind this one: what blocks the way here does there too.
    pub(super) fn handed_on(&self) -> Self {
        let mut risks = ValueRisks::new(self.blame.len());
        for value in (0..self.blame.len()).filter(|&value| self.arrivals[value] == 0.0) {
            risks.accuse(value, self.blame[value]);
        }
        risks
    }

    /// The chance that a row still arrives once it takes `value`: above 0 and below 1. An untried
    /// value is judged by the parameter's others, of which one must have arrived and so says nothing.
    pub(super) fn safety(&self, value: usize) -> f64 {
        let usual = (self.harmless - 0.5) / (self.harmless + self.harmful);
        (self.arrivals[value] + usual) / (self.trials(value) + 1.0)
    }

    pub(super) fn trials(&self, value: usize) -> f64 {
        self.arrivals[value] + self.blame[value]
    }

    pub(super) fn arrive(&mut self, value: usize) {
        if self.arrivals[value] == 0.0 {
            self.harmless += 1.0;
            self.harmful -= self.blame[value].min(1.0);
            self.blame[value] = 0.0;
        }
        self.arrivals[value] += 1.0;
    }

    pub(super) fn accuse(&mut self, value: usize, share: f64) {
        if self.arrivals[value] == 0.0 {
            self.harmful += share.min(1.0 - self.blame[value].min(1.0));
        }
        self.blame[value] += share;
    }
}
