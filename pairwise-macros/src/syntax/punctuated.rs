//! syn's own iterators over a list are boxed, and slow to compile for each type of element.

use syn::punctuated::Punctuated;

pub(crate) trait PunctuatedExt<T> {
    /// What `change` makes of each element.
    fn mapped<'a, U>(&'a self, change: impl FnMut(&'a T) -> U) -> Vec<U>
    where
        T: 'a;

    fn elements(&self) -> Vec<&T> {
        self.mapped(|element| element)
    }

    fn change_each(&mut self, change: fn(&mut T));
}

impl<T, P> PunctuatedExt<T> for Punctuated<T, P> {
    fn mapped<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> Vec<U>
    where
        T: 'a,
    {
        let mut all = Vec::new();
        while all.len() < self.len() {
            all.push(change(&self[all.len()]));
        }
        all
    }

    fn change_each(&mut self, change: fn(&mut T)) {
        for index in 0..self.len() {
            change(&mut self[index]);
        }
    }
}
