//! Plain loops in place of the standard ways to fill a `Vec`.
//!
//! Each call of `collect`, `extend`, `retain` or `filter(..).count()` makes the compiler generate up
//! to twenty functions for that one closure, in every user's cold build. A call of these makes one.

/// What the crates that users build call on iterators.
pub trait IteratorExt: Iterator + Sized {
    /// `collect::<Vec<_>>()`.
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }

    /// `map(change).collect::<Vec<_>>()`.
    fn map_to_vec<T>(self, mut change: impl FnMut(Self::Item) -> T) -> Vec<T> {
        let mut items = Vec::with_capacity(self.size_hint().0);
        for item in self {
            items.push(change(item));
        }
        items
    }

    /// `filter(is_kept).collect::<Vec<_>>()`.
    fn filter_to_vec(self, mut is_kept: impl FnMut(&Self::Item) -> bool) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            if is_kept(&item) {
                items.push(item);
            }
        }
        items
    }

    /// `flat_map(parts).collect::<Vec<_>>()`.
    fn flat_map_to_vec<P: IntoIterator>(
        self,
        mut parts: impl FnMut(Self::Item) -> P,
    ) -> Vec<P::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push_all(parts(item));
        }
        items
    }

    /// `filter(counts).count()`.
    fn count_where(self, mut counts: impl FnMut(&Self::Item) -> bool) -> usize {
        let mut count = 0;
        for item in self {
            count += counts(&item) as usize;
        }
        count
    }
}

impl<I: Iterator> IteratorExt for I {}

/// What they call on a `Vec`.
pub trait VecExt<T> {
    /// `extend(items)`.
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);

    /// `retain(is_kept)`.
    fn keep_where(&mut self, is_kept: impl FnMut(&T) -> bool);
}

impl<T> VecExt<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }

    fn keep_where(&mut self, mut is_kept: impl FnMut(&T) -> bool) {
        let (items, mut kept) = (&mut self[..], 0);
        for index in 0..items.len() {
            if is_kept(&items[index]) {
                items.swap(kept, index);
                kept += 1;
            }
        }
        self.truncate(kept);
    }
}

#[cfg(test)]
#[test]
fn each_agrees_with_the_standard_way() {
    let (mut random, is_odd) = (crate::random::Random::new(1), |it: &usize| it % 2 == 1);
    for length in 0..40 {
        let list: Vec<usize> = (0..length).map(|_| random.below(9)).collect();
        let items = || list.iter().copied();
        let odd: Vec<usize> = items().filter(is_odd).collect();
        assert_eq!(items().collect_vec(), list);
        assert_eq!(items().map_to_vec(|it| it + 1), Vec::from_iter(items().map(|it| it + 1)));
        assert_eq!(
            items().flat_map_to_vec(|it| 0..it),
            Vec::from_iter(items().flat_map(|it| 0..it))
        );
        assert_eq!(
            (items().count_where(is_odd), &items().filter_to_vec(is_odd)),
            (odd.len(), &odd)
        );
        let mut edited = list.clone();
        edited.keep_where(is_odd);
        edited.push_all(items());
        assert_eq!(edited, [odd, list].concat());
    }
}
