//! Orders faces by splitting them near the median of their longest extent, at whole nodes.

use rayon::prelude::*;

use super::boxes::WIDTH;
use super::rounding::Rounded;
use super::slivers::NO_HUB;
use crate::cloth::objects::Objects;

/// Fewer faces than this are not worth a second thread.
const GRAIN: usize = 2048;

/// A face with a hub is placed at this fraction of the way from the hub to its centroid. That keeps its fan
/// in one subtree, even beside another fan, as on the two sides of a thin disc.
const FAN_SCALE: f32 = 1.0 / 32.0;

#[derive(Clone, Copy)]
struct Item {
    /// A multiple of the face's centroid, as [`ordered_bits`] bits, which compare faster.
    centroid: [i32; 3],
    face: u32,
}

/// `hubs` has one for each face, or is empty.
pub(super) fn by_medians(objects: &Objects, frames: &[Vec<Rounded>], hubs: &[u32]) -> Vec<u32> {
    let item = |(face, &[a, b, c]): (usize, &[u32; 3])| {
        let mut centroid = [0.0_f32; 3];
        let hub = hubs.get(face).filter(|&&hub| hub != NO_HUB);
        for points in frames {
            let (a, b, c) = (points[a as usize], points[b as usize], points[c as usize]);
            for k in 0..3 {
                let sum = a[k] + b[k] + c[k];
                let at_hub = hub.map(|&hub| 3.0 * points[hub as usize][k]);
                centroid[k] += at_hub.map_or(sum, |at_hub| at_hub + FAN_SCALE * (sum - at_hub));
            }
        }
        Item { centroid: centroid.map(|value| ordered_bits(value.to_bits() as i32)), face: face as u32 }
    };
    let mut items: Vec<Item> = objects.faces.par_iter().enumerate().with_min_len(GRAIN).map(item).collect();
    split(&mut items, objects.cloth_faces);
    items.iter().map(|item| item.face).collect()
}

/// Turns the bits of a float into an integer that sorts as it does, and back. In fixed point, one far
/// vertex would round all others to one value.
#[inline(always)]
fn ordered_bits(bits: i32) -> i32 {
    bits ^ (bits >> 31 & i32::MAX)
}

/// The first `cloth` items are the cloth's. They stay before the obstacles', which move independently.
fn split(items: &mut [Item], cloth: usize) {
    if items.len() <= WIDTH {
        return;
    }
    let child = WIDTH.pow((items.len() - 1).ilog(WIDTH));
    let middle = items.len().div_ceil(child).div_ceil(2) * child;
    if middle < cloth {
        select(&mut items[..cloth], middle);
    } else if middle > cloth {
        select(&mut items[cloth..], middle - cloth);
    }
    let (low, high) = items.split_at_mut(middle);
    let (low_cloth, high_cloth) = (cloth.min(middle), cloth.saturating_sub(middle));
    if middle < GRAIN {
        split(low, low_cloth);
        split(high, high_cloth);
    } else {
        rayon::join(|| split(low, low_cloth), || split(high, high_cloth));
    }
}

/// Brings the `count` items that are least along the longest axis to the front.
fn select(items: &mut [Item], count: usize) {
    let (mut min, mut max) = ([i32::MAX; 3], [i32::MIN; 3]);
    // The stride is odd, so as not to keep in step with the rows of a grid.
    for item in items.iter().step_by((items.len() / 24) | 1) {
        for k in 0..3 {
            (min[k], max[k]) = (min[k].min(item.centroid[k]), max[k].max(item.centroid[k]));
        }
    }
    let value = |rank: i32| f32::from_bits(ordered_bits(rank) as u32);
    let axis = (0..3).max_by_key(|&k| (value(max[k]) - value(min[k])).to_bits()).unwrap_or(0);
    match items.len() {
        0..=16 => sort_by_ranks::<16>(items, axis),
        17..=32 => sort_by_ranks::<32>(items, axis),
        _ => _ = items.select_nth_unstable_by_key(count, |item| item.centroid[axis]),
    }
}

/// Sorts up to `N` items, a power of two, by counting the lesser ones. It has no branch to mispredict.
fn sort_by_ranks<const N: usize>(items: &mut [Item], axis: usize) {
    let (mut keys, mut unsorted) = ([i32::MAX; N], [items[0]; N]);
    unsorted[..items.len()].copy_from_slice(items);
    // The last bits give way to the item's place, so that no two keys are equal.
    for (place, (key, item)) in (0..).zip(keys.iter_mut().zip(&*items)) {
        *key = item.centroid[axis] & -(N as i32) | place;
    }
    for (key, item) in keys.iter().zip(unsorted).take(items.len()) {
        items[keys.iter().map(|other| u32::from(other < key)).sum::<u32>() as usize] = item;
    }
}
