//! From a section's text to a suite's indices.

use pairwise_core::collect::IteratorExt;
use pairwise_core::suite::KeptRow;

use super::file::{Line, Section};
use crate::description::{Parameter, Within};
use crate::fields::fingerprint;

/// A value's text as the file has it.
pub fn escaped(source: &str) -> String {
    source.replace('|', "||")
}

/// A suite's values, by their text.
pub struct Values<'a> {
    parameters: &'a [Parameter],
    /// The hash of a name and a value, with their indices, in rising order.
    cells: Vec<(u64, usize, usize)>,
}

fn hash(name: &str, value: &str) -> u64 {
    fingerprint(name).rotate_left(29) ^ fingerprint(value)
}

impl<'a> Values<'a> {
    /// Indexes the values of `parameters`.
    pub fn new(parameters: &'a [Parameter]) -> Self {
        let mut cells: Vec<(u64, usize, usize)> = Vec::new();
        for (parameter, Parameter { name, values, within, .. }) in parameters.iter().enumerate() {
            // The file leaves out a field that is absent.
            for (index, value) in
                values[..values.len() - usize::from(within.is_some())].iter().enumerate()
            {
                let hash = hash(name, &escaped(&value.source));
                cells.insert(cells.partition_point(|it| it.0 <= hash), (hash, parameter, index));
            }
        }
        Values { parameters, cells }
    }

    /// A hash of all the values, whatever their order.
    pub fn fingerprint(&self) -> u64 {
        self.cells.iter().fold(0, |all, cell| fingerprint(&format!("{all} {}", cell.0)))
    }

    fn find(&self, name: &str, value: &str) -> Option<usize> {
        let (hash, cells) = (hash(name, value), &self.cells[..]);
        let (mut low, mut high) = (0, cells.len());
        while low < high {
            let middle = (low + high) / 2;
            if cells[middle].0 < hash { low = middle + 1 } else { high = middle }
        }
        (low < cells.len() && cells[low].0 == hash).then_some(low)
    }

    /// The section that the suite starts from, among those with its key: the one that was made for
    /// its `model`, or else the nearest. There is none where they are of different suites.
    pub fn choose<'s, 't>(&self, all: &'s [Section<'t>], model: u64) -> Option<&'s Section<'t>> {
        let exact = all.iter().find(|section| section.model == Some(model));
        if exact.is_some() || all.len() < 2 {
            return exact.or(all.first());
        }
        let is_one_suite = all.iter().all(|section| section.suites == all[0].suites);
        all.iter().filter(|_| is_one_suite).min_by_key(|it| (self.distance(it), it.model.is_some()))
    }

    /// The values that the section lacks, and its cells that the suite lacks.
    pub fn distance(&self, section: &Section<'_>) -> usize {
        let (mut is_used, mut unknown) = (vec![false; self.cells.len()], 0);
        for (name, value) in section.lines.iter().flat_map_to_vec(|line| &line.cells) {
            match self.find(name, value) {
                Some(found) => is_used[found] = true,
                None => unknown += 1,
            }
        }
        unknown + is_used.iter().count_where(|is_used| !**is_used)
    }

    /// Whether `line` has the values of `row`, and no others.
    pub fn spells(&self, line: &Line<'_>, row: &[usize]) -> bool {
        let is_in_row = |found: usize| row[self.cells[found].1] == self.cells[found].2;
        let exists = |&(parameter, &value): &(&Parameter, &usize)| {
            parameter.within.is_none() || value + 1 < parameter.values.len()
        };
        line.cells.len() == self.parameters.iter().zip(row).count_where(exists)
            && line.cells.iter().all(|(name, value)| self.find(name, value).is_some_and(is_in_row))
    }

    /// The section's rows, as far as the suite still has their values.
    pub fn kept(&self, section: &Section<'_>) -> Vec<KeptRow> {
        let mut kept = Vec::new();
        for line in &section.lines {
            let (mut row, mut has_lost_a_value) = (vec![None; self.parameters.len()], false);
            for (place, &(name, value)) in line.cells.iter().enumerate() {
                let mut found = self.find(name, value);
                if found.is_none() && self.parameters.iter().any(|it| it.name == name) {
                    has_lost_a_value = true;
                } else if found.is_none() && line.cells.len() == row.len() {
                    // A new name in the place of an old one takes over its values.
                    let name = &self.parameters[place].name;
                    let is_new = line.cells.iter().all(|cell| cell.0 != name);
                    found = self.find(name, value).filter(|_| is_new);
                }
                if let Some(found) = found {
                    row[self.cells[found].1] = Some(self.cells[found].2);
                }
            }
            let mut cells = Vec::new();
            for (parameter, Parameter { values, within, .. }) in self.parameters.iter().enumerate()
            {
                if let Some(Within { parent, .. }) = within
                    && row[parent.0].is_some_and(|value| value != parent.1)
                {
                    row[parameter] = Some(values.len() - 1);
                }
                if let Some(value) = row[parameter] {
                    cells.push((parameter, value));
                }
            }
            kept.push(KeptRow { number: line.number, cells, has_lost_a_value });
        }
        kept
    }
}
