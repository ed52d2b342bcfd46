//! Divides items evenly among the children of a node, so that a tree is balanced and its nodes are nearly full.

use super::WIDTH;
use crate::Vector;

/// An item on its way to a leaf.
pub(crate) struct Entry<T> {
    pub item: T,
    pub index: u32,
    /// Its place along the axis of the split at hand.
    key: f32,
}

/// Numbers the items.
pub(crate) fn entries<T>(items: impl Iterator<Item = T>) -> Vec<Entry<T>> {
    items.zip(0..).map(|(item, index)| Entry { item, index, key: 0.0 }).collect()
}

/// The sizes of the children of a node over `count` items, at least two, in ascending order.
pub(super) fn child_sizes(count: usize) -> impl Iterator<Item = usize> {
    let children = count.div_ceil(WIDTH.pow((count - 1).ilog(WIDTH)));
    (0..children).map(move |child| (count + child) / children)
}

/// The entries of each child of a node over at least two.
pub(crate) fn split<T>(
    entries: &mut [Entry<T>],
    position: impl Fn(&T) -> Vector + Copy,
) -> Vec<&mut [Entry<T>]> {
    let (sizes, mut parts) = (Vec::from_iter(child_sizes(entries.len())), Vec::new());
    cut(entries, &sizes, position, &mut parts);
    parts
}

/// Cuts `entries` into runs of the given sizes, each time across the principal axis of their positions.
fn cut<'a, T>(
    entries: &'a mut [Entry<T>],
    sizes: &[usize],
    position: impl Fn(&T) -> Vector + Copy,
    parts: &mut Vec<&'a mut [Entry<T>]>,
) {
    if sizes.len() == 1 || sizes.len() == entries.len() {
        return parts.extend(entries.chunks_mut(sizes[0]));
    }
    let mean = entries.iter().map(|entry| position(&entry.item)).sum::<Vector>() / entries.len() as f64;
    let offsets = entries.iter().map(|entry| position(&entry.item) - mean);
    let mut covariance: nalgebra::Matrix3<f64> = offsets.map(|offset| offset * offset.transpose()).sum();
    // Repeated squaring leaves the main axis in every column.
    for _ in 0..4 {
        covariance /= covariance.trace().max(f64::MIN_POSITIVE);
        covariance *= covariance;
    }
    let axis = covariance.column(covariance.diagonal().imax()).into_owned();
    entries.iter_mut().for_each(|entry| entry.key = (position(&entry.item) - mean).dot(&axis) as f32);
    let (before, after) = sizes.split_at(sizes.len() / 2);
    let middle = before.iter().sum();
    entries.select_nth_unstable_by(middle, |a, b| a.key.total_cmp(&b.key).then(a.index.cmp(&b.index)));
    let (first, second) = entries.split_at_mut(middle);
    cut(first, before, position, parts);
    cut(second, after, position, parts);
}
