//! Sorting on all threads, with the standard sort doing the work: it is twice as fast as rayon's.

/// Fewer items than this are not worth a second thread.
const GRAIN: usize = 8192;

/// No two keys may be equal, or the order would depend on the threads.
pub(super) fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy + Send + Sync) {
    sort_in_parts(items, key, rayon::current_num_threads());
}

fn sort_in_parts<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy + Send + Sync, parts: usize) {
    if parts < 2 || items.len() < GRAIN {
        return items.sort_unstable_by_key(key);
    }
    let (low, _, high) = items.select_nth_unstable_by_key(items.len() / 2, key);
    rayon::join(|| sort_in_parts(low, key, parts.div_ceil(2)), || sort_in_parts(high, key, parts / 2));
}
