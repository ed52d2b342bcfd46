//! What enters and leaves the bodies that are triggers.

use serde::Serialize;

use super::body::touching_where;
use super::{Body, BroadPhase, Role};
use crate::Result;
use crate::error::ensure;

/// A body has entered or left a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TriggerEvent {
    /// The trigger's key.
    pub trigger: u64,
    /// The body's key.
    pub body: u64,
    /// Whether it touches the trigger now.
    pub entered: bool,
}

/// Remembers what touches each body whose role is [`Role::Trigger`]. Triggers ignore each other.
#[derive(Clone, Debug, Default)]
pub struct Triggers {
    broad: BroadPhase,
    /// The keys of each trigger and body that touch, in order.
    inside: Vec<[u64; 2]>,
}

impl Triggers {
    /// What has changed since the last call: those that left, then those that entered, each in order.
    ///
    /// `keys` has a number for each body, which is its own from call to call. If it is empty, a body's key is
    /// its index. A body that is gone has left. Only the present places count, so a body that passes right
    /// through between two calls is not seen: [`sweep`](crate::continuous::sweep) sees it.
    pub fn update(&mut self, bodies: &[Body<'_>], keys: &[u64]) -> Result<Vec<TriggerEvent>> {
        ensure!(
            keys.is_empty() || keys.len() == bodies.len(),
            "there are {} bodies, but keys for {}",
            bodies.len(),
            keys.len()
        );
        let mut seen = hashbrown::HashSet::with_capacity(keys.len());
        for key in keys {
            ensure!(seen.insert(key), "two bodies have the key {key}");
        }
        let is_passive = |role| role != Role::Trigger;
        let pairs = touching_where(&mut self.broad, bodies, is_passive, |a, b| a != b)?;
        let key = |index: usize| keys.get(index).copied().unwrap_or(index as u64);
        let named = |&[a, b]: &[usize; 2]| if is_passive(bodies[a].role) { [b, a] } else { [a, b] }.map(key);
        let mut now: Vec<_> = pairs.iter().map(named).collect();
        now.sort_unstable();
        let mut events = Vec::new();
        for (pairs, others, entered) in [(&self.inside, &now, false), (&now, &self.inside, true)] {
            let changed = pairs.iter().filter(|pair| others.binary_search(pair).is_err());
            events.extend(changed.map(|&[trigger, body]| TriggerEvent { trigger, body, entered }));
        }
        self.inside = now;
        Ok(events)
    }
}
