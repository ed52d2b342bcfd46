//! Slow results, worked out when they are first wanted.

use std::collections::HashMap;
use std::hash::Hash;
use std::thread::{self, JoinHandle};

/// Results by key. One thread works at a time, so that scrubbing past many keys starts few jobs.
pub(crate) struct Lazy<K, V> {
    done: HashMap<K, V>,
    running: Option<(K, JoinHandle<V>)>,
}

impl<K: Copy + Eq + Hash, V: Send + 'static> Lazy<K, V> {
    pub fn new() -> Self {
        Self { done: HashMap::new(), running: None }
    }

    /// The result of `work` for `key`. Unless `wait` is set, `None` says to ask again later.
    pub fn get(&mut self, key: K, wait: bool, work: impl FnOnce() -> V + Send + 'static) -> Option<&V> {
        self.collect(wait);
        if self.running.is_none() && !self.done.contains_key(&key) {
            self.running = Some((key, thread::spawn(work)));
            self.collect(wait);
        }
        self.done.get(&key)
    }

    fn collect(&mut self, wait: bool) {
        if let Some((key, job)) = self.running.take_if(|(_, job)| wait || job.is_finished()) {
            self.done.insert(key, job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn works_once_and_blocks_only_when_asked() {
        let (release, gate) = std::sync::mpsc::channel();
        let mut lazy = Lazy::new();
        assert_eq!(lazy.get(1, false, move || gate.recv().unwrap()), None);
        assert_eq!(lazy.get(2, false, || -1), None);
        release.send(10).unwrap();
        assert_eq!(lazy.get(2, true, || 20), Some(&20));
        assert_eq!(lazy.get(1, false, || -1), Some(&10));
    }
}
